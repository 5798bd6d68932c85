"""Running jobs: the wrapper around each one, and the two kinds of worker."""
