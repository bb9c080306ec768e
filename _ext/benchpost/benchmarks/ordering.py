"""The order of labels: numbers, versions, dates, sizes such as ``125m``, and other names."""

from __future__ import annotations

import math
import re
from datetime import UTC, datetime
from typing import TYPE_CHECKING

from packaging.version import InvalidVersion, Version

from benchpost.benchmarks.model import error
from benchpost.util.dates import parse_date
from benchpost.util.problems import InputError

if TYPE_CHECKING:
    from collections.abc import Collection

    from benchpost.benchmarks.model import Column

Rank = tuple[float | str | Version, ...]

_SIZE = re.compile(
    r"(?<![\d.])(?P<number>\d{1,6}(?:\.\d+)?) ?(?P<ending>[kmgt]i?b|[kmgtb])(?![a-z\d])",
    re.ASCII | re.IGNORECASE,
)
_INFINITE = {"inf": math.inf, "infinity": math.inf, "∞": math.inf, "-inf": -math.inf}
_COMPACT_DATE = re.compile(r"((?:19|20)\d\d)(0[1-9]|1[0-2])([0-3]\d)")
_DAY = re.compile(r"\d{4}-\d\d-\d\d")
_YEAR_LAST = re.compile(r"(\d\d?)[/.-](\d\d?)[/.-](\d{4}|\d\d(?<=/\d\d))(?: (\d\d?):(\d\d))?")


def infinity_in(text: str) -> float | None:
    """The value of ``inf`` and its other spellings."""
    return _INFINITE.get(text.lower().removeprefix("+").replace("−", "-"))


def parse_version(text: str) -> Version | None:
    try:
        return Version(text[:100])
    except InvalidVersion:
        return None


def looks_like_versions(texts: Collection[str]) -> bool:
    """True if the texts hold ``3.9.1``, or ``3.10`` beside ``3.9``, as no decimals are written."""
    if any(re.search(r"\d\.\d+\.\d|\b[vV] ?\d+\.\d", text) for text in texts):
        return True
    pairs = [pair for text in texts for pair in re.findall(r"(\d+)\.(\d+)", text)]
    if any(major == "0" or re.fullmatch(r"0\d|\d{3,}", minor) for major, minor in pairs):
        return False
    minors = {minor for _, minor in pairs}
    return any(re.fullmatch("[1-9]0", x) for x in minors) and any(len(x) == 1 for x in minors)


def natural_ranks(names: Collection[str], *, are_versions: bool = False) -> dict[str, Rank]:
    """A key for each name, by which ``GPU 2`` is before ``GPU 10``, and ``125m`` before ``1b``."""
    endings = {match["ending"].lower() for name in names for match in _SIZE.finditer(name)}
    powers = {"k": 1, "m": 2, "g": 3, "t": 4, "b": 3 * all(len(each) == 1 for each in endings)}
    number = r"(0\.\d+|\d{1,18})" if are_versions else r"(\d{1,18}(?:\.\d+)?)"

    def in_full(match: re.Match[str]) -> str:
        return f"{float(match['number']) * 1000 ** powers[match['ending'][0].lower()]:.0f}"

    def rank(name: str) -> Rank:
        pieces = re.split(number, _SIZE.sub(in_full, name) if len(endings) > 1 else name)
        return tuple(float(x) if at % 2 else x.casefold() for at, x in enumerate(pieces))

    return {name: rank(name) for name in names}


def parse_instant(text: str) -> float | None:
    """The time that a date stands for, or None if the text is no certain date."""
    if match := _COMPACT_DATE.fullmatch(text):
        text = "-".join(match.groups())
    try:
        return parse_date(text).instant.timestamp()
    except InputError as failure:
        if _DAY.fullmatch(text):
            raise error(failure.problem.message, failure.problem.remedy) from failure
        return None


def instants_of(column: Column) -> list[float] | None:
    """The time of each cell, if all are dates. 2048.5 is a number, though it could be a month."""
    if column.is_revision:
        return None
    if all(matches := [_YEAR_LAST.fullmatch(cell.text) for cell in column.cells]):
        return _instants_with_year_last(column, [match for match in matches if match])
    times = []
    for cell in column.cells:
        is_number = cell.quantity and not _COMPACT_DATE.fullmatch(cell.text)
        if is_number or (time := parse_instant(cell.text)) is None:
            return None
        times.append(time)
    return times


def _instants_with_year_last(column: Column, matches: list[re.Match[str]]) -> list[float] | None:
    """Dates as spreadsheets save them. One such as 5/17/2024 shows the order for all."""
    dates = [[int(part or 0) for part in match.groups()] for match in matches]
    readings = []
    for month, day in ((0, 1), (1, 0)):
        try:
            parts = [(d[2] + 2000 * (d[2] < 100), d[month], d[day], d[3], d[4]) for d in dates]
            readings.append([datetime(*each, tzinfo=UTC).timestamp() for each in parts])
        except ValueError:
            continue
    if readings and readings[0] != readings[-1]:
        message = f'in "{column.name}", "{matches[0][0]}" may start with the day or the month'
        raise error(message, "write the dates like 2025-03-01", column.cells[0])
    return readings[0] if readings else None
