"""Find the mistakes in a site: all that a build warns of, and what the rules add."""
