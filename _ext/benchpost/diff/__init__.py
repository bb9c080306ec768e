"""``benchpost diff``: what changes for readers between two built sites.

Both sides are read as HTML, by the same code, so no generator or theme needs to be known.
"""
