"""``:data:``: find the files that a page names, and read them as one table."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from benchpost.base.files import is_file
from benchpost.base.problems import did_you_mean
from benchpost.benchmarks import readers, steps, syntax
from benchpost.benchmarks.model import error
from benchpost.site.links.paths import names_in

if TYPE_CHECKING:
    from sphinx.environment import BuildEnvironment

    from benchpost.benchmarks.model import Table
    from benchpost.benchmarks.options import Options


def load(env: BuildEnvironment, options: Options) -> Table:
    """Read the files of ``:data:``, and have the current page rebuilt when they change."""
    with options["data"].blamed() as text:
        items = [text] if is_file(_path_of(env, text)) else syntax.split(text) or [text]
        named = [(syntax.unquote(old), new) for old, new in map(syntax.renaming, items)]
        paths = [_path_of(env, name) for name, _ in named]
        for path in paths:
            env.note_dependency(path)
        tables = [
            (label or path.stem, _read_file(name, path, options))
            for (name, label), path in zip(named, paths, strict=True)
        ]
        return readers.stacked(tables) if len(tables) > 1 else tables[0][1]


def _path_of(env: BuildEnvironment, name: str) -> Path:
    return Path(env.relfn2path(name)[1])


def _read_file(name: str, path: Path, options: Options) -> Table:
    if "://" in name:
        raise error("a build does not fetch data", "save the file beside the page")
    if not is_file(path):
        beside = names_in(path.parent)
        otherwise = "give its path from the page, or from the source folder after a /"
        raise error(f'there is no file "{name}"', did_you_mean(path.name, beside, otherwise))
    return readers.read_file(path, steps.most_rows(options))
