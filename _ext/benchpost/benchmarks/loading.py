"""``:data:``: find the files that a page names, and read them as one table."""

from __future__ import annotations

import os
import re
from collections import Counter
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from sphinx.util.logging import getLogger

from benchpost.benchmarks import patterns, readers, steps, syntax
from benchpost.benchmarks.model import Cell, Role, error
from benchpost.benchmarks.options import PROVENANCE
from benchpost.benchmarks.readers import grid
from benchpost.benchmarks.redaction import redact
from benchpost.site.links.paths import names_in
from benchpost.util.files import MEGABYTE, is_file
from benchpost.util.problems import did_you_mean

if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from sphinx.environment import BuildEnvironment

    from benchpost.benchmarks.model import Table
    from benchpost.benchmarks.options import Options

logger = getLogger(__name__)

MAX_TOTAL_MEGABYTES = 200

_OF_HISTORY = re.compile(r"\b(?:commit|date)\b", re.IGNORECASE)


@dataclass(frozen=True)
class _File:
    match: patterns.Match
    label: str
    """The name that follows ``as``."""
    is_listed: bool


def load(env: BuildEnvironment, options: Options) -> Table:
    """Read the files of ``:data:``, and have the current page rebuilt when they change."""
    with options["data"].blamed() as text:
        items = [text] if is_file(_path_of(env, text)) else syntax.split(text) or [text]
        finder = patterns.Finder(env.note_dependency)
        found = (file for item in items for file in _files(env, finder, item))
        files = list({(file.match.path, file.label): file for file in found}.values())
        if len(files) > patterns.MAX_FILES:
            message = f"there are {len(files):,} files, and the limit is {patterns.MAX_FILES:,}"
            raise error(message, "match fewer, or join them")
        for file in files:
            env.note_dependency(file.match.path)
        source = _source(env, options)
        parts: list[readers.Part] = []
        cells = 0
        for file, name in zip(files, _names(files), strict=True):
            table = readers.read(replace(source, path=file.match.path))
            grid.check_size(cells := cells + table.height * len(table.columns))
            if parts and not file.is_listed:
                _check_alike(parts[0], table, file.match.path)
            is_listed = file.is_listed or bool(file.label)
            parts.append(readers.Part(table, name, file.match.fields, is_listed))
        table, hidden = redact(readers.stacked(parts, merges_runs="runs" in options))
    for note in hidden:
        logger.info("%s: %s", env.doc2path(env.docname, base=False), note)
    return table


def _path_of(env: BuildEnvironment, name: str) -> Path:
    return Path(env.relfn2path(name)[1])


def _files(env: BuildEnvironment, finder: patterns.Finder, item: str) -> list[_File]:
    written, label = syntax.renaming(item)
    name = syntax.unquote(written)
    path = _path_of(env, name)
    if "://" in name:
        raise error("a build does not fetch data", "save the file beside the page")
    if is_file(path):
        return [_File(patterns.Match(path), label, is_listed=True)]
    is_folder = os.path.isdir(path)  # noqa: PTH112  (which takes any name, however long)
    if is_folder:
        matches = finder.matching(path, "")
    elif patterns.is_pattern(name):
        matches = finder.matching(_path_of(env, "/" if name.startswith("/") else "."), name)
    else:
        env.note_dependency(path)
        otherwise = "give its path from the page, or from the source folder after a /"
        remedy = did_you_mean(path.name, names_in(path.parent), otherwise)
        raise error(f'there is no file "{name}"', remedy)
    if not matches:
        message = f'the folder "{name}" has no results' if is_folder else f'no file fits "{name}"'
        raise error(message, "add some files, or correct the path")
    return [_File(match, label, is_listed=False) for match in matches]


def _source(env: BuildEnvironment, options: Options) -> readers.Source:
    records = syntax.unquote(options["records"].text.strip()) if "records" in options else ""
    shaping = [o.text for name, o in options.items() if name not in (*PROVENANCE, "data", "notes")]
    is_compared = bool(options.keys() & {"baseline", "chart"})
    wants_history = is_compared or any(map(_OF_HISTORY.search, shaping))
    most_rows = steps.most_rows(options)
    return readers.Source(Path(), most_rows, records, wants_history, env.note_dependency, _budget())


def _budget() -> Callable[[int], None]:
    """A function that adds up the sizes of files, and refuses too large a sum."""
    total = 0

    def add(size: int) -> None:
        nonlocal total
        if (total := total + size) > MAX_TOTAL_MEGABYTES * MEGABYTE:
            message = f"together, the files are over the limit of {MAX_TOTAL_MEGABYTES} MB"
            raise error(message, "match fewer, or shorten them")

    return add


def _names(files: Sequence[_File]) -> list[str]:
    """Each file's stem or, where stems are alike, the part of its path that differs."""
    paths = [Path(os.path.normpath(file.match.path)) for file in files if not file.label]
    stems = [Path(path.name.removesuffix(".gz")).stem for path in paths]
    names = stems
    if len(set(stems)) < len(stems):
        root = os.path.commonpath([path.parent for path in paths])
        folders = [path.parent.relative_to(root) for path in paths]
        while len({folder.name for folder in folders}) == 1 and folders[0].name:
            folders = [folder.parent for folder in folders]
        ends = stems if len(set(stems)) > 1 else [""] * len(stems)
        names = [(folder / end).as_posix() for folder, end in zip(folders, ends, strict=True)]
        counts = Counter(names)
        names = [
            name if counts[name] == 1 and name != "." else path.relative_to(root).as_posix()
            for name, path in zip(names, paths, strict=True)
        ]
    unnamed = iter(names)
    return [file.label or next(unnamed) for file in files]


def _check_alike(first: readers.Part, table: Table, path: Path) -> None:
    """Refuse a file that was matched by accident, such as the settings of a sweep."""
    kinds = [
        {(column.name, column.role == Role.UNKNOWN) for column in each.columns}
        for each in (first.table, table)
    ]
    if kinds[0].isdisjoint(kinds[1]):
        message = f'this file holds other things than "{first.name}"'
        raise error(message, "use a pattern that fits only one kind", Cell(line=1, path=path))
