"""Read pages in any Unicode encoding, and report bad bytes and oversized files."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from benchpost.core import compat
from benchpost.core.pages import MAX_PAGE_MEGABYTES, megabytes_allowed
from benchpost.core.reporting import report
from benchpost.util import files
from benchpost.util.problems import InputError

if TYPE_CHECKING:
    from sphinx.application import Sphinx
    from sphinx.environment import BuildEnvironment


def read_leniently(app: Sphinx, env: BuildEnvironment, docnames: list[str]) -> None:
    """Accept UTF-16 with a byte-order mark, and bad bytes, unless ``source_encoding`` is set."""
    if not compat.is_set_by_user(app.config, "source_encoding"):
        env.settings["input_encoding"] = compat.LENIENT_ENCODING


def check_source(app: Sphinx, docname: str, source: list[str]) -> None:
    """Report a page that is too large or holds a bad byte."""
    might_be_too_large = len(source[0]) * 4 > MAX_PAGE_MEGABYTES * files.MEGABYTE
    if not might_be_too_large and "\ufffd" not in source[0]:
        return
    try:
        path = Path(app.env.doc2path(docname))
        _, problem = files.decode(files.read_bytes(path, megabytes_allowed(path)))
    except InputError as error:
        source[0], problem = "", error.problem
    if problem:
        report(app.env, problem)
