"""From files to a table, with all that their format declares."""
