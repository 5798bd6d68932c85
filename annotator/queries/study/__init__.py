"""A question's figures for publication. docs/statistics.md has the methods."""
