"""Derive numbers from a described table. Nothing here asks what a column is."""
