"""What Jekyll would make of a folder, by the rules of Jekyll 4."""
