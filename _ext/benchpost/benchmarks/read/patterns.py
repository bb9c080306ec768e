"""Find the files of a folder, a glob or a path with ``{Name}`` in it."""

from __future__ import annotations

import os
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from benchpost.benchmarks.model import error
from benchpost.benchmarks.ordering import natural_ranks
from benchpost.benchmarks.quantities import parse_quantity

if TYPE_CHECKING:
    from collections.abc import Callable, Iterator, Sequence

MAX_FILES = 2_000
MAX_NAMES = 100_000
"""Of files and folders to look through."""

_MAX_WILDCARDS = 6
_WILDCARD = re.compile(r"(\{[^{}/]+\}|\*+|\?|\[!?[\w.-]+\])")
_NO_RESULTS = re.compile(
    r"(?:readme|licen[cs]e).*|thumbs\.db|desktop\.ini"
    r"|.*\.(?:png|jpe?g|gif|svg|webp|pdf|html|css|py|sh|ipynb|ya?ml|toml|rst)",
    re.IGNORECASE,
)
_LEFT_BY_EDITORS = re.compile(r"\..*|~\$.*|.*~|__pycache__|_build")


@dataclass(frozen=True)
class Match:
    """A file of ``:data:``, and how it was found."""

    path: Path
    fields: dict[str, str] = field(default_factory=dict)
    """What each ``{Name}`` stands for in its path."""
    label: str = ""
    """The name that follows ``as``."""
    is_listed: bool = False
    folder: Path | None = None
    """The one that holds it, if that was listed to be compared with others."""


def is_pattern(text: str) -> bool:
    """Whether the text has a wildcard or a ``{Name}``."""
    return bool(_WILDCARD.search(text))


class Finder:
    """Finds files in natural order. ``note_folder`` hears of each folder that it lists."""

    def __init__(self, note_folder: Callable[[Path], None]) -> None:
        self._note_folder = note_folder
        self._listings: dict[Path, list[os.DirEntry[str]]] = {}
        self._names_seen = 0

    def matching(self, start: Path, pattern: str) -> list[Match]:
        """The result files that fit a pattern, and those in the folders that fit it."""
        found: dict[Path, Match] = {}
        for match in self._matches(Match(start), [part for part in pattern.split("/") if part]):
            found.setdefault(match.path, match)
        return [match for match in found.values() if not _is_companion(match.path, found)]

    def _matches(self, at: Match, parts: Sequence[str]) -> Iterator[Match]:
        if not parts:
            if os.path.isdir(at.path):  # noqa: PTH112  (which takes any name, however long)
                yield from (Match(path, at.fields) for path in self._results_in(at.path))
            elif os.path.isfile(at.path):  # noqa: PTH113
                yield at
        elif parts[0] == "**":
            yield from self._matches(at, parts[1:])
            for entry in self._entries(at.path):
                if entry.is_dir(follow_symlinks=False):
                    yield from self._matches(Match(Path(entry.path), at.fields), parts)
        elif not is_pattern(parts[0]):
            path = at.path / parts[0]
            if os.path.exists(path):  # noqa: PTH110
                yield from self._matches(Match(path, at.fields), parts[1:])
            else:
                self._note_folder(at.path)
        else:
            names_no_type = len(parts) == 1 and parts[0].endswith(("*", "}"))
            for entry in self._entries(at.path):
                fields = _fields(parts[0], entry.name)
                if fields is None or (names_no_type and _NO_RESULTS.fullmatch(entry.name)):
                    continue
                if all(fields.get(name, text) == text for name, text in at.fields.items()):
                    yield from self._matches(Match(Path(entry.path), at.fields | fields), parts[1:])

    def _results_in(self, folder: Path) -> Iterator[Path]:
        entries = self._entries(folder)
        if any(entry.name == "new" for entry in entries):
            # Criterion keeps its samples, plots and earlier runs beside the latest estimates.
            self._note_folder(folder / "new")
            if (estimates := folder / "new" / "estimates.json").is_file():
                yield estimates
                return
        for entry in entries:
            if entry.is_dir(follow_symlinks=False):
                yield from self._results_in(Path(entry.path))
            elif entry.is_file() and not _NO_RESULTS.fullmatch(entry.name):
                yield Path(entry.path)

    def _entries(self, folder: Path) -> list[os.DirEntry[str]]:
        if folder not in self._listings:
            try:
                entries = [e for e in os.scandir(folder) if not _LEFT_BY_EDITORS.fullmatch(e.name)]
            except NotADirectoryError:
                return []
            except OSError as failure:
                self._note_folder(folder)
                message = f'cannot list the folder "{folder.name}" ({failure.strerror})'
                raise error(message, "check its name and permissions") from failure
            self._note_folder(folder)
            ranks = natural_ranks([entry.name for entry in entries], are_versions=True)
            self._listings[folder] = sorted(entries, key=lambda e: (ranks[e.name], e.name))
            self._names_seen += len(entries)
            if self._names_seen > MAX_NAMES:
                message = f"there are more than {MAX_NAMES:,} files and folders to look through"
                raise error(message, "name a folder that holds only results")
        return self._listings[folder]


def _is_companion(path: Path, found: dict[Path, Match]) -> bool:
    """Whether this describes asv's machines or benchmarks, or repeats a vLLM sweep's runs."""
    if path.name == "summary.csv":
        return any(p.name == "run=0.json" and p.is_relative_to(path.parent) for p in found)
    if path.name == "benchmarks.json":
        return any(p.name == "machine.json" and p.parent.parent == path.parent for p in found)
    return path.name == "machine.json" and len(found) > 1


def _fields(pattern: str, name: str) -> dict[str, str] | None:
    """What each ``{Name}`` stands for in a file's name, or None if the name does not fit."""
    pieces = _WILDCARD.split(pattern)
    keys = [piece[1:-1].strip() for piece in pieces[1::2] if piece.startswith("{")]
    if sum(piece[0] in "{*" for piece in pieces[1::2]) > _MAX_WILDCARDS:
        message = f'"{pattern}" has more than {_MAX_WILDCARDS} wildcards'
        raise error(message, "spell out some of them")
    if len(set(keys)) < len(keys) or not all(keys):
        raise error(f'"{pattern}" has a name twice, or an empty one', "give each its own")
    if not (shortest := re.fullmatch(_expression(pieces, "(.+?)"), name, re.DOTALL)):
        return None
    longest = re.fullmatch(_expression(pieces, "(.+)"), name, re.DOTALL) or shortest
    readings = [shortest.groups(), longest.groups()]
    if "*" not in pattern and readings[0] != readings[1]:
        # In c8_trt_llm, the reading with the number 8 is the one that was meant.
        counts = [sum(bool(parse_quantity(text)) for text in reading) for reading in readings]
        if counts[0] == counts[1]:
            key, one, other = next(x for x in zip(keys, *readings, strict=True) if x[1] != x[2])
            message = f'in "{name}", {{{key}}} could be "{one}" or "{other}"'
            raise error(message, "spell out more of the name, or part its fields by another sign")
        readings.sort(key=lambda reading: -counts[reading != shortest.groups()])
    return dict(zip(keys, readings[0], strict=True))


def _expression(pieces: Sequence[str], for_field: str) -> str:
    def wildcard(piece: str) -> str:
        if piece.startswith("["):
            ranges = re.findall(r"(.)(?:-(.))?", piece[1:-1].removeprefix("!"))
            signs = "".join(chr(x) for a, z in ranges for x in range(ord(a), ord(z or a) + 1))
            return f"[{'^' * piece.startswith('[!')}/{re.escape(signs)}]"
        return {"{": for_field, "*": ".*", "?": "."}[piece[0]]

    return "".join(wildcard(x) if at % 2 else re.escape(x) for at, x in enumerate(pieces))
