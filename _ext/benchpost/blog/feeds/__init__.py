"""Atom and JSON feeds of the posts, with their full content."""
