"""Find the first error in a sample of JSON, YAML or TOML, which may be a deliberate fragment.

Each module has ``validate(text)``. It raises ``SampleError``.
"""

from __future__ import annotations


class SampleError(Exception):
    """What is wrong with a sample, on which of its lines (from 1), and what to do."""

    def __init__(self, line: int, message: str, remedy: str) -> None:
        super().__init__(line, message, remedy)
        self.line = line
        self.message = message
        self.remedy = remedy
