"""Serve ``benchpost_public_files`` at their own paths, so that their addresses never change.

``benchpost_moved_files`` does the same for files that no longer lie where they are served.
Sphinx's ``html_extra_path`` drops a folder's name, and hides its files from the pages.
"""

from __future__ import annotations

import os
import re
from pathlib import Path
from typing import TYPE_CHECKING

from sphinx.util.osutil import copyfile

from benchpost.core import ledger, pipeline
from benchpost.core.builders import is_website
from benchpost.core.compat import builder_of
from benchpost.core.ledger.copies import CopiedFile, copies
from benchpost.core.pages import IS_UNPUBLISHED
from benchpost.core.pipeline import Phase
from benchpost.core.reporting import report
from benchpost.core.settings import setting_problem
from benchpost.core.state import known_from

if TYPE_CHECKING:
    from collections.abc import Iterator

    from sphinx.application import Sphinx
    from sphinx.builders import Builder
    from sphinx.environment import BuildEnvironment

_SETTING = "benchpost_public_files"
_MOVED = "benchpost_moved_files"


@known_from(Phase.SURVEY)
def public_candidates(env: BuildEnvironment) -> list[CopiedFile]:
    """The files that the two settings name. Pages are left out: they have their own address."""
    found = []
    for _, address, name in _entries(env):
        top = Path(os.path.normpath(env.srcdir / name))
        for path in _visible_files(top) if _is_usable(env, top) and address else ():
            if path.suffix not in env.config.source_suffix:
                found.append(CopiedFile(Path(address, path.relative_to(top)).as_posix(), path, top))
    return found


@known_from(Phase.CATALOGUE)
def public_files(env: BuildEnvironment) -> dict[str, Path]:
    """The files to copy, by their path in the website."""
    found: dict[str, Path] = {}
    for file in public_candidates(env):
        if not env.events.emit_firstresult(IS_UNPUBLISHED, file.path):
            found.setdefault(file.address, file.path)
    return found


def _entries(env: BuildEnvironment) -> Iterator[tuple[str, str, str]]:
    """Each entry's setting, its path in the website ("" if it has none), and its source."""
    for name in env.config[_SETTING]:
        yield _SETTING, os.path.relpath(env.srcdir / name, env.srcdir), name
    for url, name in env.config[_MOVED].items():
        is_in_website = not re.search(r"(?:^|/)\.\.?(?:/|$)|//|[\\\x00-\x1f]", url)
        yield _MOVED, url.strip("/") if is_in_website else "", str(name)


def _public_pictures(env: BuildEnvironment) -> dict[str, str]:
    """The path in the website of each public file that a page shows."""
    files = reversed(public_files(env).items())
    served = {path.relative_to(env.srcdir).as_posix(): name for name, path in files}
    return {path: name for path, name in served.items() if path in env.images}


def has_own_file(env: BuildEnvironment, name: str) -> bool:
    """Whether the user supplies the file at this path of the website."""
    return name in copies(env) or name in public_files(env)


def _is_usable(env: BuildEnvironment, path: Path) -> bool:
    holds_output = builder_of(env).outdir.is_relative_to(path)
    return env.srcdir in path.parents and path.exists() and not holds_output


def _visible_files(top: Path) -> Iterator[Path]:
    """Hidden files and folders are rarely meant for readers, unless they are named."""
    if top.is_file():
        yield top
    for parent, folders, names in os.walk(top):
        folders[:] = sorted(name for name in folders if name[0] != "." and name != "_drafts")
        yield from filter(Path.is_file, (Path(parent, n) for n in sorted(names) if n[0] != "."))


def _share_pictures(app: Sphinx, env: BuildEnvironment) -> None:
    """Have pages show a public picture from its own path, so that it is not stored twice."""
    if is_website(app.builder):
        for path, name in _public_pictures(env).items():
            env.images[path] = (env.images[path][0], f"../{name}")  # From _images.


def _make_folders(app: Sphinx, builder: Builder) -> None:
    """Sphinx copies a page's pictures, but expects their folder to be there."""
    if is_website(builder):
        for path in _public_pictures(app.env).values():
            (app.outdir / path).parent.mkdir(parents=True, exist_ok=True)


def _copy(app: Sphinx) -> None:
    if not is_website(app.builder):
        return
    for setting, address, name in _entries(app.env):
        if not _is_usable(app.env, Path(os.path.normpath(app.srcdir / name))):
            message = f'{setting} lists "{name}", which is no file or folder of the site'
            remedy = "give a path inside the source folder"
            report(None, setting_problem(app, setting, message, remedy))
        elif not address:
            message = f'{setting} gives "{name}" an address that is no path in the website'
            remedy = 'write it from the root of the site, such as "/2020/name/"'
            report(None, setting_problem(app, setting, message, remedy))
    record = ledger.of(app.env)
    for name, path in public_files(app.env).items():
        is_identical = record.is_copy_of(name, path)
        if ledger.claim(app, name, is_identical=is_identical) and not is_identical:
            (app.outdir / name).parent.mkdir(parents=True, exist_ok=True)
            copyfile(path, app.outdir / name, force=True)


def register(app: Sphinx) -> None:
    pipeline.SHARE_PUBLIC_PICTURES.connect(app, _share_pictures)
    app.connect("write-started", _make_folders)
    pipeline.WRITE_FILES.connect(app, _copy)
