"""Read and write the Markdown that the converters of all generators have in common."""
