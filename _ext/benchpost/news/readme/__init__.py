"""The news in a README."""
