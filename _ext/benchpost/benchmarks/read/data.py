"""``:data:``: find the files that a table names, and read them as one."""

from __future__ import annotations

import os
import re
from collections import Counter
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING

from benchpost.benchmarks import lookup
from benchpost.benchmarks import options as o
from benchpost.benchmarks.model import Cell, error, listed
from benchpost.benchmarks.read import formats, patterns
from benchpost.benchmarks.read.custom import CustomReader
from benchpost.benchmarks.read.patterns import Match
from benchpost.benchmarks.read.redaction import redact
from benchpost.benchmarks.read.source import MAX_ROWS, Source, check_size
from benchpost.benchmarks.read.stacking import Part, stack
from benchpost.util.files import MEGABYTE, is_file
from benchpost.util.problems import did_you_mean

if TYPE_CHECKING:
    from collections.abc import Callable, Mapping, Sequence

    from benchpost.benchmarks.model import Table
    from benchpost.benchmarks.options import Options

MAX_TOTAL_MEGABYTES = 200

_OF_HISTORY = re.compile(r"\b(?:commit|date)\b", re.IGNORECASE)


@dataclass(frozen=True)
class Project:
    """What reading needs to know of the site, if there is one."""

    path_of: Callable[[str], Path] = Path
    """The file that a name in ``:data:`` stands for."""
    note_dependency: Callable[[Path], None] = lambda _: None
    readers: Mapping[str, object] = field(default_factory=dict)
    conf_folder: Path = Path()


def load(project: Project, options: Options) -> Table:
    """Read the files of ``:data:``. All text from result files passes through here."""
    source, read = _source(project, options), _reader(project, options)
    with options.using(o.DATA) as items:
        if is_file(project.path_of(options.text(o.DATA))) or not items:  # Whatever its name holds.
            items = [(o.quote(options.text(o.DATA)), "")]
        files = _find_files(project, items)
        parts: list[Part] = []
        cells = 0
        for file, name, path in zip(files, _names(files), _paths(files), strict=True):
            table = read(replace(source, path=file.path))
            check_size(cells := cells + table.height * len(table.columns))
            if parts and not file.is_listed:
                _check_alike(parts[0], table, file.path)
            is_listed = file.is_listed or bool(file.label)
            is_listed |= bool(file.folder) and o.BASELINE in options
            parts.append(Part(table, name, file.fields, is_listed, path))
        return redact(stack(parts))


def _reader(project: Project, options: Options) -> Callable[[Source], Table]:
    with options.using(o.READER) as name:
        if name in project.readers:
            target, folder = project.readers[name], project.conf_folder
            return CustomReader(name, target, folder, project.note_dependency).read
        if name and name not in formats.READERS:
            raise lookup.unknown("reader", name, [*project.readers, *formats.READERS])
        return formats.read


def _source(project: Project, options: Options) -> Source:
    shaping = [options.text(x) for x in (*o.TABLE_OPTIONS, *o.CHART_OPTIONS) if x is not o.DATA]
    is_compared = o.BASELINE in options or o.CHART in options
    may_shrink = any(option in options for option in (o.FILTER, o.RUNS, o.PIVOT, o.ROWS))
    total = 0

    def note_size(size: int) -> None:
        nonlocal total
        if (total := total + size) > MAX_TOTAL_MEGABYTES * MEGABYTE:
            message = f"together, the files are over the limit of {MAX_TOTAL_MEGABYTES} MB"
            raise error(message, "match fewer, or shorten them")

    return Source(
        Path(),
        max_rows=None if may_shrink else MAX_ROWS,
        reader=options[o.READER],
        records=options[o.RECORDS],
        wants_history=is_compared or any(map(_OF_HISTORY.search, shaping)),
        note_dependency=project.note_dependency,
        note_size=note_size,
    )


def _find_files(project: Project, items: list[tuple[str, str]]) -> list[Match]:
    finder, found = patterns.Finder(project.note_dependency), {}
    for written, label in items:
        for file in _files_of(project, finder, o.unquote(written), label):
            is_compared = len(items) > 1 and not file.fields
            found[file.path, label] = file if is_compared else replace(file, folder=None)
    if len(found) > patterns.MAX_FILES:
        message = f"there are {len(found):,} files, and the limit is {patterns.MAX_FILES:,}"
        raise error(message, "match fewer, or join them")
    for path, _ in found:
        project.note_dependency(path)
    return list(found.values())


def _files_of(project: Project, finder: patterns.Finder, name: str, label: str) -> list[Match]:
    path = project.path_of(name)
    if "://" in name:
        raise error("a build does not fetch data", "save the file beside the page")
    if is_file(path):
        return [Match(path, label=label, is_listed=True)]
    if os.path.isdir(path):  # noqa: PTH112  (which takes any name, however long)
        folder, matches = path, finder.matching(path, "")
    elif patterns.is_pattern(name):
        start = project.path_of("/" if name.startswith("/") else ".")
        folder, matches = None, finder.matching(start, name)
    else:
        project.note_dependency(path)
        neighbours = os.listdir(path.parent) if os.access(path.parent, os.R_OK | os.X_OK) else []  # noqa: PTH208
        otherwise = "give its path from the page, or from the source folder after a /"
        raise error(f'there is no file "{name}"', did_you_mean(path.name, neighbours, otherwise))
    if not matches:
        message = f'the folder "{name}" has no results' if folder else f'no file fits "{name}"'
        raise error(message, "add some files, or correct the path")
    return [replace(match, label=label, folder=folder) for match in matches]


def _stem(path: Path) -> str:
    return Path(path.name.removesuffix(".gz")).stem


def _names(files: Sequence[Match]) -> list[str]:
    """The name of each file or listed folder or, where those are alike, the part that differs."""
    places = [Path(os.path.abspath(f.folder or f.path)) for f in files]  # noqa: PTH100
    stems = {
        path: path.name if file.folder else _stem(path)
        for path, file in zip(places, files, strict=True)
        if not file.label
    }
    names = stems
    if len(set(stems.values())) < len(stems):
        root = os.path.commonpath([path.parent for path in stems])
        folders = {path: path.parent.relative_to(root) for path in stems}
        while len({x.name for x in folders.values()}) == 1 and next(iter(folders.values())).name:
            folders = {path: folder.parent for path, folder in folders.items()}
        has_ends = len(set(stems.values())) > 1
        names = {path: (folders[path] / (stems[path] * has_ends)).as_posix() for path in stems}
        counts = Counter(names.values())
        names = {
            path: name if counts[name] == 1 and name != "." else path.relative_to(root).as_posix()
            for path, name in names.items()
        }
    return [file.label or names[path] for path, file in zip(places, files, strict=True)]


def _paths(files: Sequence[Match]) -> list[str]:
    """Each file's place in its listed folder, if any of those has several."""
    counts = Counter(file.folder for file in files if file.folder)
    if max(counts.values(), default=0) < 2:
        return [""] * len(files)
    inner = [f.path.relative_to(f.folder or f.path.parent) for f in files]
    return [(path.parent / _stem(path)).as_posix() for path in inner]


def _check_alike(first: Part, table: Table, path: Path) -> None:
    """Refuse a file that was matched by accident, such as the settings of a sweep."""
    own, other = ([column.name for column in each.columns] for each in (table, first.table))
    if table.is_declared != first.table.is_declared or set(own).isdisjoint(other):
        message = f'this file holds other things ({listed(own, 3)}) than "{first.name}"'
        remedy = "use a pattern that fits only one kind"
        raise error(f"{message} ({listed(other, 3)})", remedy, Cell(line=1, path=path))
