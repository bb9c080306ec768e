"""The differences that were found, and their forms as text, Markdown and JSON."""

from __future__ import annotations

import json
import re
from dataclasses import dataclass
from enum import Enum
from itertools import groupby
from typing import TYPE_CHECKING

from benchpost.diff.words import plain
from benchpost.util.console import one_line, shown_path

if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Iterator, Sequence
    from pathlib import Path

JSON_VERSION = 1
MAX_LINES_OF_A_KIND = 10
MAX_LINES_OF_RESULTS = 100
_MAX_EXCERPT = 70
_NOTHING = "Nothing changes for readers.\n"

_RESULTS, _LOST, _PUBLIC, _OTHER = "Results", "Lost", "Newly public", "Other changes"


class Change(Enum):
    """The kinds of difference, the gravest first, each with its heading and its label."""

    CLAIM = _RESULTS, "claim"
    VERDICT = _RESULTS, "verdict"
    QUOTE = _RESULTS, "quote"
    CELL = _RESULTS, "cell"
    LOST_ADDRESS = _LOST, "address"
    LOST_ANCHOR = _LOST, "anchor"
    LOST_TEXT = _LOST, "text"
    LOST_PICTURE = _LOST, "picture"
    LOST_FORMULA = _LOST, "formula"
    LOST_CODE = _LOST, "code"
    LOST_TABLE = _LOST, "table"
    LOST_LINK = _LOST, "link"
    LOST_AUTHOR = _LOST, "author"
    LOST_DATE = _LOST, "date"
    LOST_NAVIGATION = _LOST, "navigation"
    NEW_PAGE = _PUBLIC, "page"
    NEW_FILE = _PUBLIC, "file"
    RAW_MARKUP = _OTHER, "raw markup"
    CHANGED = _OTHER, "changed"
    ADDED = _OTHER, "added"
    MOVED = _OTHER, "moved"

    def __init__(self, heading: str, label: str) -> None:
        self.heading, self.label = heading, label


@dataclass(frozen=True)
class Difference:
    """One thing that changes for readers."""

    kind: Change
    path: Path
    """The page's source, or the built file if it has none."""
    line: int
    message: str
    cause: str = ""
    """Differences of one kind and cause share a line. By default, the message is the cause."""
    details: tuple[str, ...] = ()

    @property
    def place(self) -> str:
        return f"{shown_path(self.path)}:{self.line}"


def excerpt(text: str, limit: int = _MAX_EXCERPT) -> str:
    """The start of a text, in quotation marks."""
    text = plain(text)
    return f'"{text}"' if len(text) <= limit else f'"{text[: limit - 1].rstrip()}…"'


def _in_order(differences: Iterable[Difference]) -> list[Difference]:
    rank = {kind: index for index, kind in enumerate(Change)}
    return sorted(differences, key=lambda one: (rank[one.kind], one.path, one.line))


def _lines(differences: Iterable[Difference]) -> Iterator[tuple[str, str, tuple[str, ...]]]:
    """The heading, text and details of each line of a report."""
    for kind, found in groupby(_in_order(differences), key=lambda one: one.kind):
        by_cause: dict[object, list[Difference]] = {}
        for one in found:
            by_cause.setdefault((one.cause or one.message, one.details), []).append(one)
        groups = list(by_cause.values())
        limit = MAX_LINES_OF_RESULTS if kind.heading == _RESULTS else MAX_LINES_OF_A_KIND
        for first, *others in groups[:limit]:
            count = f" (and {len(others)} more like it)" if others else ""
            text = f"{first.place}: {kind.label}: {first.message}{count}"
            yield kind.heading, one_line(text), tuple(map(one_line, first.details))
        if rest := sum(map(len, groups[limit:])):
            yield kind.heading, f"{kind.label}: {rest} more, which --format json lists", ()


def _sections(differences: Iterable[Difference]) -> Iterator[tuple[str, str]]:
    for heading, lines in groupby(_lines(differences), key=lambda line: line[0]):
        yield heading, "\n".join("\n    ".join([text, *details]) for _, text, details in lines)


def _text(differences: Sequence[Difference]) -> str:
    sections = (
        f"{heading}\n{'-' * len(heading)}\n{body}\n" for heading, body in _sections(differences)
    )
    return "\n".join(sections) or _NOTHING


def _markdown(differences: Sequence[Difference]) -> str:
    """The pages' words go in fenced blocks, where GitHub makes no links, mentions or markup."""
    parts = ["## What changes for readers\n"]
    for heading, body in _sections(differences):
        fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", body))])
        parts.append(f"### {heading}\n\n{fence}text\n{body}\n{fence}\n")
    return "\n".join(parts if differences else [*parts, _NOTHING])


def _json(differences: Sequence[Difference]) -> str:
    listed = [
        {
            "kind": one.kind.name.lower(),
            "path": shown_path(one.path),
            "line": one.line,
            "message": one.message,
            "details": one.details,
        }
        for one in _in_order(differences)
    ]
    return json.dumps({"version": JSON_VERSION, "differences": listed}, indent=2) + "\n"


FORMATS: dict[str, Callable[[Sequence[Difference]], str]] = {
    "text": _text,
    "markdown": _markdown,
    "json": _json,
}
