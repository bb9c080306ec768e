"""Run Sphinx inside a command."""

from __future__ import annotations

import gc
import io
import sys
from contextlib import contextmanager
from typing import TYPE_CHECKING

from benchpost.core.failures import root_cause

if TYPE_CHECKING:
    from collections.abc import Iterator
    from pathlib import Path


@contextmanager
def sphinx_session(source: Path) -> Iterator[None]:
    """Surround the life of a Sphinx application. It fails with ``InputError`` or ``OSError``."""
    from sphinx.util.docutils import docutils_namespace, patch_docutils

    try:
        with patch_docutils(source), docutils_namespace():
            yield
    except Exception as error:
        raise root_cause(error, source) from None


def escape_unprintable() -> None:
    """Print an escape sequence for a character that the console's encoding lacks."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")


def tune_collector() -> None:
    """Collect only when there are more new objects than most pages make, and seldom old ones."""
    gc.set_threshold(50_000, 50, 100)
