"""Sphinx settings for Benchpost's own site."""

project = "Benchpost"
author = "The Benchpost developers"
extensions = ["benchpost"]
exclude_patterns = ["README.md", "_ext", "benchmarks", "tests"]
