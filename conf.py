"""Sphinx settings for Benchpost's own site."""

import sys
from pathlib import Path

sys.path.append(str(Path(__file__).parent / "_ext"))

project = "Benchpost"
author = "The Benchpost developers"
copyright = author
extensions = ["benchpost", "examples", "manual"]
exclude_patterns = ["CHANGELOG.md", "README.md", "_ext", "benchmarks", "tests"]
html_favicon = "_static/favicon.svg"
html_static_path = ["_static"]
