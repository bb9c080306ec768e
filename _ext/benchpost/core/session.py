"""Run Sphinx inside a command."""

from __future__ import annotations

import gc
import re
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from benchpost.base.problems import InputError, Kind, Problem

if TYPE_CHECKING:
    from collections.abc import Iterator

    from sphinx.errors import SphinxError

_NO_HOME_PAGE = re.compile(r"master document \((.+)\)\. The master document must be within")


@contextmanager
def sphinx_session(source: Path) -> Iterator[None]:
    """Surrounds the life of a Sphinx application. What stops a build becomes an ``InputError``."""
    from sphinx.errors import SphinxError
    from sphinx.util.docutils import docutils_namespace, patch_docutils

    try:
        with patch_docutils(source), docutils_namespace():
            yield
    except SphinxError as error:
        raise InputError(_fatal(error, source / "conf.py")) from error


def _fatal(error: SphinxError, conf: Path) -> Problem:
    text = str(error).strip()
    if missing := _NO_HOME_PAGE.search(text):
        remedy = f"write {Path(missing[1]).stem}.md, and keep it out of exclude_patterns"
        return Problem(Kind.SETTING, "the site has no home page", remedy, 1, conf)
    lines = re.findall(r'conf\.py"?, line (\d+)', text)
    message = f"the site cannot be built: {text.splitlines()[-1] if text else error.category}"
    remedy = "correct it, or run sphinx-build -T for the details"
    return Problem(Kind.SETTING, message.rstrip("."), remedy, int(lines[-1]) if lines else 1, conf)


def tune_collector() -> None:
    """Collect every few pages, while their objects are still in the processor's cache.

    Those that last are seldom revisited.
    """
    gc.set_threshold(10_000, 10, 100)
