"""Read a Sphinx site that uses ABlog."""
