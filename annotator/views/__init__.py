"""Pages. They only read: every change goes through the API, except signing in and joining."""
