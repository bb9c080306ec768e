"""Read a BibTeX file."""

from __future__ import annotations

from typing import TYPE_CHECKING

from pybtex import errors
from pybtex.database.input.bibtex import Parser

from benchpost.util import files
from benchpost.util.problems import Kind, Problem

if TYPE_CHECKING:
    from pathlib import Path

    from pybtex.database import Entry

MAX_MEGABYTES = 10


def read(path: Path) -> tuple[list[Entry], list[Problem]]:
    """The entries that can be read, and what is wrong with the others; raises ``InputError``."""
    text = files.read_text(path, MAX_MEGABYTES)
    with errors.capture() as faults:
        entries = list(Parser().parse_string(text).entries.values())
    remedy = "correct the entry"
    return entries, [
        Problem(Kind.CITATION, f"invalid BibTeX: {e}", remedy, getattr(e, "lineno", 1), path)
        for e in faults
    ]
