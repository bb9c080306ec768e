"""Read a YAML list so that one broken item does not take the others with it."""

from __future__ import annotations

import re
from bisect import bisect_right
from dataclasses import replace
from itertools import pairwise

from benchpost.util import yamltree
from benchpost.util.problems import InputError, Kind, Problem
from benchpost.util.yamltree import Items, Value

MAX_ATTEMPTS = 5

_ITEM = re.compile(r" *-(?=\s|$)")
_ANCHOR = re.compile(r"&([\w-]+)")


def load_list(text: str, kind: Kind) -> tuple[Value, list[Problem]]:
    """The document without the top-level items that cannot be read, and why they cannot."""
    problems: list[Problem] = []
    lines = text.split("\n")
    starts = _item_starts(lines)
    for _ in range(MAX_ATTEMPTS):
        repeats: list[Problem] = []
        try:
            value = yamltree.load("\n".join(lines), kind, on_repeated_key=repeats.append)
        except InputError as error:
            # An open quote is noticed only in a later item, so each is tried alone.
            for problem in _faults_of_items(lines, starts, kind) or [error.problem]:
                problems.append(problem)
                _blank_item(lines, starts, (problem.line or 1) - 1)
        else:
            return value, problems + repeats
    return Items(), problems


def _item_starts(lines: list[str]) -> list[int]:
    """The index of each item's first line, between those of the file's start and end."""
    dashes = {n: match.end() for n, line in enumerate(lines) if (match := _ITEM.match(line))}
    outermost = min(dashes.values(), default=0)
    return sorted({0, len(lines), *(n for n, column in dashes.items() if column == outermost)})


def _faults_of_items(lines: list[str], starts: list[int], kind: Kind) -> list[Problem]:
    problems = []
    anchors: set[str] = set()
    for start, end in pairwise(starts):
        item = "\n".join(lines[start:end])
        try:
            yamltree.load(item, kind, first_line=start + 1, on_repeated_key=lambda _: None)
        except InputError as error:
            if error.problem.message.removeprefix("unknown alias *") not in anchors:
                line = min(error.problem.line or end, end)
                remedy = _unseen_cause(item) or error.problem.remedy
                problems.append(replace(error.problem, line=line, remedy=remedy))
                continue
        anchors.update(_ANCHOR.findall(item))
    return problems


def _unseen_cause(item: str) -> str:
    """The remedy for a fault that an editor does not show."""
    if re.search(r"^ *\t", item, re.MULTILINE):
        return "indent with spaces, not tabs"
    return "replace the no-break space with a plain one" if re.search(r"[-:]\xa0", item) else ""


def _blank_item(lines: list[str], starts: list[int], index: int) -> None:
    """Empty the item that holds a line, leaving the other lines their numbers."""
    after = min(bisect_right(starts, index), len(starts) - 1)
    start, end = starts[after - 1], starts[after]
    lines[start:end] = [""] * (end - start)
