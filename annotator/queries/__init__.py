"""Reads that several pages, routes or actions share."""
