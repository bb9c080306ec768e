"""Serve ``benchpost_public_files`` at their own paths, so that their addresses never change.

Sphinx's ``html_extra_path`` drops a folder's name, and hides its files from the pages.
"""

from __future__ import annotations

import os
from pathlib import Path
from typing import TYPE_CHECKING

from sphinx.util.osutil import copyfile

from benchpost.core import ledger, pipeline
from benchpost.core.builders import is_website
from benchpost.core.reporting import report
from benchpost.core.settings import setting_problem

if TYPE_CHECKING:
    from collections.abc import Iterator

    from sphinx.application import Sphinx

_SETTING = "benchpost_public_files"


def _files(app: Sphinx) -> Iterator[Path]:
    for name in app.config[_SETTING]:
        path = Path(os.path.normpath(app.srcdir / name))
        if app.srcdir not in path.parents or not path.exists() or app.outdir.is_relative_to(path):
            message = f'{_SETTING} lists "{name}", which is no file or folder of the site'
            remedy = "give a path inside the source folder"
            report(None, setting_problem(app, _SETTING, message, remedy))
            continue
        # Hidden files are rarely meant for readers, unless they are named.
        yield from filter(Path.is_file, [path, *sorted(path.rglob("[!.]*"))])


def _copy(app: Sphinx) -> None:
    if not is_website(app.builder):
        return
    for path in _files(app):
        name = path.relative_to(app.srcdir)
        if path.suffix in app.config.source_suffix:  # It may be a draft.
            continue
        ledger.claim(app, name)
        (app.outdir / name).parent.mkdir(parents=True, exist_ok=True)
        copyfile(path, app.outdir / name, force=True)


def register(app: Sphinx) -> None:
    pipeline.WRITE_FILES.connect(app, _copy)
