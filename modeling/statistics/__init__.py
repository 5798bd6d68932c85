"""The figures that a study reports. docs/statistics.md gives each method and its limits."""
