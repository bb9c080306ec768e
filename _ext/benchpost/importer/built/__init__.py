"""``--built``: let the old site's HTML decide addresses, order and what is public."""
