"""The output of ``go test -bench``, as text or with ``-json``."""

from __future__ import annotations

import re
from collections import defaultdict
from typing import TYPE_CHECKING, Any, NamedTuple

from benchpost.benchmarks.model import FAILED, Better, Cell, Column, Table
from benchpost.benchmarks.read.source import check_size
from benchpost.benchmarks.read.tools import results
from benchpost.benchmarks.read.tools.results import Row, distinct, every, unit_named
from benchpost.benchmarks.stats import mean_of, median_of
from benchpost.benchmarks.units import NUMBER

if TYPE_CHECKING:
    from collections.abc import Iterator

    from benchpost.benchmarks.quantities import Quantity

_NAME = re.compile(r"Benchmark(?![a-z])\S*")
_VALUE = r"(?:[-+]?[\d.]+(?:e[-+]?\d+)?|NaN|[-+]Inf)"
_FIGURES = rf"\d+(?:[ \t]+{_VALUE}[ \t]+(?!{_VALUE}(?!\S))\S+)+"
_RESULT = re.compile(rf"^{_NAME.pattern}[ \t]+{_FIGURES}[ \t]*$", re.MULTILINE)
_LATE_FIGURES = re.compile(rf"\s*{_FIGURES}\s*")
_CONFIGURATION = re.compile(r"([a-z][^\sA-Z:]*):(?:[ \t]+(.*))?")
_FAILURE = re.compile(r"--- FAIL: (Benchmark\S*)")
_PROCESSORS = re.compile(r"(.+)-(\d+)")
_STANDARD = {
    "ns/op": ("Time", unit_named("ns"), Better.LOWER),
    "MB/s": ("Throughput", unit_named("MB/s"), Better.HIGHER),
    "B/op": ("Memory", unit_named("B"), Better.LOWER),
    "allocs/op": ("Allocations", NUMBER, Better.LOWER),
}


class _Key(NamedTuple):
    name: str
    configuration: tuple[tuple[str, str], ...]
    """The lines such as ``pkg: …`` that it ran under."""


def from_json(content: Any) -> Table | None:
    """Read the events of ``go test -json``, which hold each package's text in pieces."""
    events = content if isinstance(content, list) else []
    if not events or not all(isinstance(event, dict) and "Action" in event for event in events):
        return None
    pieces: dict[str, list[str]] = defaultdict(list)
    for event in events:
        pieces[event.get("Package", "")].append(event.get("Output", ""))
    return from_text("".join(piece for each in pieces.values() for piece in each))


def from_text(text: str) -> Table | None:
    """Read a row for each benchmark. The lines of ``-count`` are its runs."""
    if not _RESULT.search(text):
        return None
    check_size(len(text.split()))
    runs: dict[_Key, dict[str, list[Quantity]]] = {}
    failed: dict[_Key, None] = {}
    for key, figures in _results(text):
        if not figures:
            failed[key] = None
            continue
        by_unit = runs.setdefault(key, defaultdict(list))
        for value, symbol in zip(figures[::2], figures[1::2], strict=True):
            unit = _STANDARD[symbol][1] if symbol in _STANDARD else NUMBER
            by_unit[symbol] += filter(None, [results.printed(value, unit)])
    symbols = dict.fromkeys(symbol for by_unit in runs.values() for symbol in by_unit)
    measured = {symbol: _column(symbol, text) for symbol in symbols}
    names = _split_processors([key.name for key in runs])
    rows = [
        _described(key, *names[key.name]) | _measured(by_unit, measured, has_failed=key in failed)
        for key, by_unit in runs.items()
    ]
    # A failure is also reported under its parents' names, and without the number of processors.
    known = {*runs, *(key._replace(name=names[key.name][0]) for key in runs)}
    counts = dict.fromkeys(count for _, count in names.values())
    for key in (key for key in failed if key not in known):
        siblings = (other.name for other in failed if other.configuration == key.configuration)
        if not any(name.startswith(f"{key.name}/") for name in siblings):
            stem, _, count = key.name.rpartition("-")
            name, count = (stem, count) if count in counts else (key.name, next(iter(counts)))
            gaps: Row = {column.name: Cell(FAILED) for column in measured.values()}
            rows.append(_described(key, name, count) | gaps)
    results.fit_units(rows, "Time", "Median")
    settings = dict.fromkeys(name for key in runs for name, _ in key.configuration)
    columns = [
        results.setting("pkg"),
        results.label("Benchmark"),
        *map(results.setting, (*settings, "Processors")),
        *measured.values(),
        results.detail("Median", Better.LOWER),
        *results.other_details(rows),
    ]
    provenance = {
        "hardware": every(rows, "cpu"),
        "software": distinct(distinct((row.get("goos"), row.get("goarch")), "/") for row in rows),
        "commit": every(rows, "commit")[: results.COMMIT_LENGTH],
    }
    return results.table_of(columns, rows, provenance, main="Time")


def _results(text: str) -> Iterator[tuple[_Key, list[str]]]:
    """Each run's key, and its values and units in turn. A failure has none."""
    configuration: dict[str, str] = {}
    name = ""
    unplaced: list[str] = []
    for number, line in enumerate(text.split("\n"), 1):
        words, settings = line.split(), tuple(configuration.items())
        if _RESULT.fullmatch(line):
            name = ""
            yield _Key(words[0], settings), words[2:]
        elif failure := _FAILURE.search(line):
            name = ""
            unplaced.append(failure[1])
        elif words[:1] == ["FAIL"] and len(words) > 1:
            # Go prints "pkg:" before a package's first result, and so not if all of them fail.
            own = configuration | {"pkg": words[1]} if "pkg: " in text else configuration
            yield from ((_Key(each, tuple(own.items())), []) for each in unplaced)
            unplaced = []
        elif words and _NAME.fullmatch(words[0]):
            if len(words) > 1 and words[1].isdigit() and words[-1] != "FAIL":
                raise results.unreadable("go test", number)
            name = words[0]
        elif _LATE_FIGURES.fullmatch(line) and "/op" in line:  # The benchmark printed something.
            if not name:
                raise results.unreadable("go test", number)
            yield _Key(name, settings), words[1:]
            name = ""
        elif (match := _CONFIGURATION.fullmatch(line)) and not name and match[1] != "panic":
            configuration[match[1]] = match[2] or ""
    yield from ((_Key(each, tuple(configuration.items())), []) for each in unplaced)


def _split_processors(names: list[str]) -> dict[str, tuple[str, str]]:
    """Each name without its number of processors, and that number. On one processor it has none."""
    parts = {name: match.groups() for name in names if (match := _PROCESSORS.fullmatch(name))}
    if len(parts) == len(set(names)):
        return {name: (stem, count) for name, (stem, count) in parts.items()}
    # With "-cpu 1,2", every benchmark runs again under a number. Else a number is part of a name.
    known = set(names)
    bare = {name for name in known if name not in parts or parts[name][0] not in known}
    counts = {
        n for _, n in parts.values() if 2 * sum(f"{x}-{n}" in known for x in bare) > len(bare)
    }
    return {
        name: (parts[name][0], parts[name][1])
        if name not in bare and parts[name][1] in counts
        else (name, "1" if counts else "")
        for name in names
    }


def _described(key: _Key, name: str, processors: str) -> Row:
    name = name.removeprefix("Benchmark").lstrip("_") or name
    function, *parts = name.split("/")
    row: Row = {field: value for field, _, value in (x.partition("=") for x in parts) if value}
    row |= {"Function": function, "Argument": "/".join(parts)}
    return row | dict(key.configuration) | {"Benchmark": name, "Processors": processors}


def _column(symbol: str, text: str) -> Column:
    name, _, way = _STANDARD.get(symbol, (symbol, None, None))
    stated = re.search(rf"^Unit {re.escape(symbol)} .*\bbetter=(higher|lower)", text, re.MULTILINE)
    heading = f"{name}/op" if symbol in _STANDARD and symbol.endswith("/op") else ""
    return results.result(name, Better[stated[1].upper()] if stated else way, heading)


def _measured(
    by_unit: dict[str, list[Quantity]], columns: dict[str, Column], *, has_failed: bool
) -> Row:
    row: Row = {}
    for symbol, runs in by_unit.items():
        if runs:
            values = [run.value for run in runs]
            mean = mean_of(values, runs[0].unit) if len(runs) > 1 else runs[0]
            row[columns[symbol].name] = Cell("", mean, is_partial=True) if has_failed else mean
            if symbol == "ns/op":
                row |= {"Median": median_of(values, mean.unit), "Runs": str(len(runs))}
    return row
