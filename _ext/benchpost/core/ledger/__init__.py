"""What is up to date, by content, so that an incremental build equals a clean one.

Sphinx goes by file dates, rewrites a page only when its own source changes, and deletes nothing.
Here ``sources`` decides which pages to read and ``pages`` which to write, ``record`` remembers what
each output file was made from, and ``manifest`` which files of the output folder are ours.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from benchpost.core.ledger import copies, pages, record, sources, warnings
from benchpost.core.ledger.pages import PAGE_INPUTS
from benchpost.core.ledger.record import (
    claim,
    is_current,
    of,
    rewrite_next_time,
    write_output,
    write_slow_output,
)

if TYPE_CHECKING:
    from sphinx.application import Sphinx

__all__ = [
    "PAGE_INPUTS",
    "claim",
    "is_current",
    "of",
    "rewrite_next_time",
    "write_output",
    "write_slow_output",
]


def register(app: Sphinx) -> None:
    for module in (record, sources, pages, copies, warnings):
        module.register(app)
