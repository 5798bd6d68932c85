"""From a file to records: staged out of sight, revealed at once, and undone if need be."""
