"""The output of ``go test -bench``, as text or with ``-json``."""

from __future__ import annotations

import re
from collections import defaultdict
from statistics import median
from typing import TYPE_CHECKING, Any

from benchpost.benchmarks.model import FAILED, Better, Cell
from benchpost.benchmarks.quantities import Quantity
from benchpost.benchmarks.readers import grid
from benchpost.benchmarks.readers.tools import results
from benchpost.benchmarks.readers.tools.results import Row, unit_named
from benchpost.benchmarks.stats import mean_of
from benchpost.benchmarks.units import NUMBER

if TYPE_CHECKING:
    from collections.abc import Iterator

    from benchpost.benchmarks.model import Column, Table
    from benchpost.benchmarks.readers.source import Source

_NAME = re.compile(r"Benchmark(?![a-z])\S*")
_FIGURES = r"\d+(?:[ \t]+(?:[-+]?[\d.]+(?:e[-+]?\d+)?|NaN|[-+]Inf)[ \t]+[^\d\s]\S*)+"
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

_Key = tuple[str, tuple[tuple[str, str], ...]]
"""A benchmark's name, and the configuration that it ran with."""


def from_json(content: Any, source: Source) -> Table | None:
    """Read the events of ``go test -json``, which hold the text in pieces."""
    events = content if isinstance(content, list) else []
    if not events or not all(isinstance(event, dict) and "Action" in event for event in events):
        return None
    return from_text("".join(event.get("Output", "") for event in events), source)


def from_text(text: str, source: Source) -> Table | None:
    """Read a row for each benchmark. The lines of ``-count`` are its runs."""
    if not _RESULT.search(text):
        return None
    grid.check_size(len(text.split()))
    runs: dict[_Key, dict[str, list[Quantity]]] = {}
    for key, figures in _results(text):
        by_unit = runs.setdefault(key, defaultdict(list))
        grid.check_rows(len(runs), source.max_rows)
        for value, symbol in zip(figures[::2], figures[1::2], strict=True):
            unit = _STANDARD[symbol][1] if symbol in _STANDARD else NUMBER
            by_unit[symbol] += filter(None, [results.printed(value, unit)])
    symbols = dict.fromkeys(symbol for by_unit in runs.values() for symbol in by_unit)
    measured = {symbol: _column(symbol, text) for symbol in symbols}
    failed = set(_FAILURE.findall(text))
    # A failure is also reported under its parents' names, and without the number of processors.
    parts = {(name, _without_processors(name)[0]) for name, _ in runs}
    suffixes = {_without_processors(name)[1] for name, _ in runs}
    rows = [
        _described(name, dict(configuration), has_suffix="" not in suffixes)
        | _measured(by_unit, measured, has_failed=name in failed)
        for (name, configuration), by_unit in runs.items()
    ]
    for name in sorted(failed - {each for pair in parts for each in pair}):
        if not any(other.startswith(f"{name}/") for other in failed):
            row = _described(name, dict(list(runs)[-1][1]), has_suffix="" not in suffixes)
            row["Processors"] = row["Processors"] or rows[0]["Processors"]
            rows.append(row | {column.name: Cell(FAILED) for column in measured.values()})
    results.with_times_fitted(rows, "Time", "Median")
    keys = dict.fromkeys(key for _, configuration in runs for key, _ in configuration)
    columns = [
        results.setting("pkg"),
        results.label("Benchmark"),
        *map(results.setting, (*keys, "Processors")),
        *measured.values(),
        results.detail("Median", Better.LOWER),
        *results.other_details(rows),
    ]

    def every(*names: str) -> str:
        return results.distinct(results.distinct(map(row.get, names), "/") for row in rows)

    provenance = {"hardware": every("cpu"), "software": every("goos", "goarch")}
    provenance["commit"] = every("commit")[: results.COMMIT_LENGTH]
    return results.table_of(columns, rows, source, provenance, main="Time")


def _results(text: str) -> Iterator[tuple[_Key, list[str]]]:
    """Each run's key, and its values and units in turn."""
    configuration: dict[str, str] = {}
    name = ""
    for number, line in enumerate(text.split("\n"), 1):
        words = line.split()
        if _RESULT.fullmatch(line):
            name = ""
            yield (words[0], tuple(configuration.items())), words[2:]
        elif words and _NAME.fullmatch(words[0]):
            if len(words) > 1 and words[1].isdigit() and words[-1] != "FAIL":
                raise results.unreadable("go test", number)
            name = words[0]
        elif _LATE_FIGURES.fullmatch(line) and "/op" in line:  # The benchmark printed something.
            if not name:
                raise results.unreadable("go test", number)
            yield (name, tuple(configuration.items())), words[1:]
        elif (match := _CONFIGURATION.fullmatch(line)) and not name and match[1] != "panic":
            configuration[match[1]] = match[2] or ""


def _without_processors(name: str) -> tuple[str, str]:
    match = _PROCESSORS.fullmatch(name)
    return (match[1], match[2]) if match else (name, "")


def _described(name: str, configuration: dict[str, str], *, has_suffix: bool) -> Row:
    """Unless all names end in a number, as on one processor they do not, it is part of the name."""
    name, processors = _without_processors(name) if has_suffix else (name, "")
    name = name.removeprefix("Benchmark").lstrip("_") or name
    function, *parts = name.split("/")
    row: Row = {key: value for key, _, value in (part.partition("=") for part in parts) if value}
    row |= {"Function": function, "Argument": "/".join(parts)}
    return row | configuration | {"Benchmark": name, "Processors": processors}


def _column(symbol: str, text: str) -> Column:
    name, _, way = _STANDARD.get(symbol, (symbol, None, None))
    stated = re.search(rf"^Unit {re.escape(symbol)} .*\bbetter=(higher|lower)", text, re.MULTILINE)
    heading = f"{name}/op" if symbol in _STANDARD and symbol.endswith("/op") else ""
    return results.measurement(name, Better[stated[1].upper()] if stated else way, heading)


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
                row |= {"Median": Quantity(median(values), mean.unit), "Runs": str(len(runs))}
    return row
