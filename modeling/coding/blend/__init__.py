"""The default coder: phrases, descriptions and regressions, weighed on held-out reports."""
