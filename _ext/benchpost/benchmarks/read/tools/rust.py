"""``cargo bench`` and criterion: what they print, and criterion's JSON."""

from __future__ import annotations

import re
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from benchpost.benchmarks.model import FAILED, Better, Cell, Table
from benchpost.benchmarks.quantities import Quantity
from benchpost.benchmarks.read import records
from benchpost.benchmarks.read.tools import results
from benchpost.benchmarks.read.tools.results import Json, Row, unit_named
from benchpost.benchmarks.stats import with_margin
from benchpost.benchmarks.units import SECOND, Unit

if TYPE_CHECKING:
    from benchpost.benchmarks.read.source import Source

_NANOSECOND = unit_named("ns")
_PICOSECOND = Unit("ps", SECOND.dimension, 1e-12)
_ELEMENTS = {"elem/s": 1.0, "Kelem/s": 1e3, "Melem/s": 1e6, "Gelem/s": 1e9}
_LIBTEST = re.compile(
    r"test (?P<name>.+?) \.\.\. bench: *(?P<value>[\d,.]+) (?P<unit>\S+) "
    r"\(\+/- (?P<range>[\d,.]+)\)(?: = (?P<rate>[\d,.]+) MB/s)?"
)
_FAILURE = re.compile(r"test (.+?) \.\.\. FAILED")
_INTERVAL = r"\[ *([\d.]+) +(\S+) +([\d.]+) +(\S+) +([\d.]+) +(\S+)\]"  # Units are padded.
_TIME = re.compile(rf"time: +{_INTERVAL}")
_THROUGHPUT = re.compile(rf"thrpt: +{_INTERVAL}")
_BROKEN = re.compile(r"\bbench: +\d|time: +\[\d[^%]*$")
_BOUNDS = ("Lower bound", "Time", "Upper bound")


def from_text(text: str) -> Table | None:
    """Read a row for each benchmark in a log."""
    if not _TIME.search(text) and not ("... bench:" in text and _LIBTEST.search(text)):
        return None
    rows: list[Row] = []
    previous = ""
    for number, line in enumerate(map(str.strip, text.split("\n")), 1):
        if match := _LIBTEST.fullmatch(line):
            rows.append(_libtest_row(match))
        elif match := _TIME.search(line):
            # A long name has a line of its own.
            name = line[: match.start()].strip() or previous
            rows.append({"Benchmark": name, **dict(zip(_BOUNDS, _interval(match), strict=True))})
        elif rows and (match := _THROUGHPUT.match(line)):
            rows[-1]["Throughput"] = _interval(match)[1]
        elif match := _FAILURE.fullmatch(line):
            rows.append({"Benchmark": match[1].strip(), "Time": Cell(FAILED)})
        elif _BROKEN.search(line):
            raise results.unreadable("cargo bench", number)
        previous = line or previous
    return _table(rows)


def _libtest_row(match: re.Match[str]) -> Row:
    """Criterion writes this format too, and the two mean different things by "+/-"."""
    unit = unit_named(match["unit"].removesuffix("/iter"))
    time = results.printed(match["value"], unit)
    way = Better.HIGHER if unit.dimension.endswith("/s") else None
    time = results.with_spread(time, results.printed(match["range"], unit))
    return {
        "Benchmark": match["name"].strip(),
        "Time": Cell("", time, better=way) if way else time,
        "Throughput": results.printed(match["rate"] or "", unit_named("MB/s")),
    }


def _interval(match: re.Match[str]) -> list[Quantity | None]:
    groups = match.groups()
    return list(map(results.printed, groups[::2], map(_unit, groups[1::2])))


def _unit(symbol: str) -> Unit:
    if symbol in _ELEMENTS:
        return replace(unit_named("elem/s"), symbol=symbol, scale=_ELEMENTS[symbol])
    return _PICOSECOND if symbol == "ps" else unit_named(symbol)


def from_json(content: Any, source: Source) -> Table | None:
    """Read an ``estimates.json``, or the messages of ``cargo criterion``."""
    entries = content if isinstance(content, list) else [content]
    if not all(isinstance(entry, dict) for entry in entries):
        return None
    if messages := [entry for entry in entries if entry.get("reason") == "benchmark-complete"]:
        return _table(list(map(_message_row, messages)))
    if isinstance(content, dict) and {"mean", "median_abs_dev", "std_dev"} <= content.keys():
        return _table([_estimates_row(content, source)])
    return None


def _message_row(message: Json) -> Row:
    def value(statistic: str, key: str = "estimate") -> Quantity | None:
        return results.figure(message[statistic][key], _unit(message[statistic]["unit"]))

    row: Row = {"Benchmark": message["id"], "Mean": value("mean"), "Median": value("median")}
    for name, key in zip(_BOUNDS, ("lower_bound", "estimate", "upper_bound"), strict=True):
        row[name] = value("typical", key)
    amounts = {each["unit"]: each["per_iteration"] for each in message.get("throughput") or ()}
    return row | {"Throughput": _throughput(amounts, value("typical"))}


def _estimates_row(estimates: Json, source: Source) -> Row:
    text = source.companion(source.path.with_name("benchmark.json"))
    benchmark = records.load(text) if text else {}
    typical = estimates.get("slope") or estimates["mean"]  # The one that criterion prints.
    interval, time = typical["confidence_interval"], typical["point_estimate"]
    values = dict(
        zip(_BOUNDS, (interval["lower_bound"], time, interval["upper_bound"]), strict=True)
    )
    values |= {name.capitalize(): estimates[name]["point_estimate"] for name in ("mean", "median")}
    return {
        "Benchmark": benchmark.get("full_id") or source.path.parent.parent.name,
        **{name: results.figure(value, _NANOSECOND) for name, value in values.items()},
        "Throughput": _throughput(
            benchmark.get("throughput") or {}, results.figure(time, _NANOSECOND)
        ),
    }


def _throughput(amounts: Json, time: Quantity | None) -> Quantity | None:
    symbols = {"bytes": "MiB/s", "bytesdecimal": "MB/s", "elements": "Melem/s"}
    for kind, amount in amounts.items():
        if kind.lower() in symbols and time and time.value:
            unit = _unit(symbols[kind.lower()])
            return Quantity(float(amount) / time.to(SECOND).value / unit.scale, unit)
    return None


def _table(rows: list[Row]) -> Table:
    parts = ("Group", "Function", "Argument")
    for row in rows:
        row |= dict(zip(parts, str(row["Benchmark"]).split("/", 2), strict=False))
        low, time, high = map(row.get, _BOUNDS)
        if isinstance(low, Quantity) and isinstance(time, Quantity) and isinstance(high, Quantity):
            margin = (high.to(time.unit).value - low.to(time.unit).value) / 2
            row["Time"] = with_margin(time, margin, 0.95)  # Criterion's default.
    results.fit_units(rows, "Time", "Lower bound", "Upper bound", "Mean", "Median")
    columns = [
        results.label("Benchmark"),
        results.result("Time", Better.LOWER),
        *(
            results.detail(f"{end} bound", Better.LOWER, is_shown=True)
            for end in ("Lower", "Upper")
        ),
        results.result("Throughput", Better.HIGHER),
        *(results.detail(name, Better.LOWER) for name in ("Mean", "Median")),
        *map(results.detail, parts),
    ]
    return results.table_of(columns, rows, {}, main="Time")
