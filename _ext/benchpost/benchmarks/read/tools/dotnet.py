"""BenchmarkDotNet: its JSON, CSV and Markdown reports."""

from __future__ import annotations

import re
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from benchpost.benchmarks.model import FAILED, Better, Cell, Table
from benchpost.benchmarks.quantities import Quantity, parse_quantity
from benchpost.benchmarks.read.tools import results
from benchpost.benchmarks.read.tools.results import Json, Row, unit_named
from benchpost.benchmarks.stats import with_margin
from benchpost.benchmarks.units import BYTE

if TYPE_CHECKING:
    from collections.abc import Iterable


_NANOSECOND = unit_named("ns")
_TIMES = {"Median": "Median", "Min": "Min", "Max": "Max", "StdDev": "StandardDeviation"}
_JOB = re.compile(r": (.+?)(?: \[.*\])?$")
_ENVIRONMENT = re.compile(r"^(BenchmarkDotNet)[ =](v[\w.-]+),.*\n(.+?)(?:, \d+ CPU.*)?$", re.M)
_HOST = re.compile(r"^ *\[Host\] *: ([^(,\n]+)", re.MULTILINE)
_BINARY = {"KB": "KiB", "MB": "MiB", "GB": "GiB"}  # Its kilobyte has 1,024 bytes.


def from_json(content: Any) -> Table | None:
    """Read a row for each method, job and set of parameters."""
    if not isinstance(content, dict) or not {"HostEnvironmentInfo", "Benchmarks"} <= content.keys():
        return None
    host, entries = content["HostEnvironmentInfo"], content["Benchmarks"]
    rows = [_row(entry) for entry in entries]
    results.fit_units(rows, "Mean", "Error", *_TIMES)
    processor = host.get("ProcessorName")
    runtime = host.get("RuntimeVersion", "").partition(" (")[0]
    date = re.search(r"-(\d{4})(\d\d)(\d\d)-\d{6}$", content.get("Title", ""))
    provenance = {
        "hardware": processor.get("Value") if isinstance(processor, dict) else processor,
        "software": results.distinct(
            (f"BenchmarkDotNet {host['BenchmarkDotNetVersion']}", runtime)
        ),
        "date": date and "-".join(date.groups()),
    }
    parameters = (name for entry in entries for name in _parameters(entry))
    return _table(rows, ("Type", "Method", *parameters, "Job"), provenance)


def _parameters(entry: Json) -> dict[str, str]:
    pairs = re.split(r"&(?=\w+=)", entry.get("Parameters") or "")
    return {name: value for name, _, value in (pair.partition("=") for pair in pairs) if name}


def _row(entry: Json) -> Row:
    job = _JOB.search(entry.get("DisplayInfo", ""))
    row: Row = {**_parameters(entry), "Type": entry.get("Type"), "Job": job and job[1]}
    row["Namespace"] = entry.get("Namespace")
    row["Method"] = (entry.get("MethodTitle") or entry["Method"]).strip("'")
    if not (stats := entry.get("Statistics")):
        return row | {"Mean": Cell(FAILED)}
    samples = tuple(map(float, stats.get("OriginalValues", ())))
    runs = int(stats.get("N", len(samples))) or None
    spread = None if runs == 1 else float(stats["StandardDeviation"])
    allocated = (entry.get("Memory") or {}).get("BytesAllocatedPerOperation")
    return row | {
        "Mean": Quantity(float(stats["Mean"]), _NANOSECOND, spread, runs, samples),
        "Error": results.figure(stats.get("ConfidenceInterval", {}).get("Margin"), _NANOSECOND),
        "Allocated": results.figure(allocated, BYTE, decimals=0),
        **{name: results.figure(stats.get(key), _NANOSECOND) for name, key in _TIMES.items()},
    }


def from_rows(rows: list[Json], text: str) -> Table | None:
    """Read the CSV, or the Markdown table with the environment above it."""
    names = list(rows[0])
    if "Method" not in names or "Mean" not in names or "Error" not in names:
        return None
    means = filter(None, (parse_quantity(row["Mean"]) for row in rows))
    is_timed = any(mean.unit.dimension == _NANOSECOND.dimension for mean in means)
    if not is_timed or not ("StdDev" in names or "BenchmarkDotNet" in text):
        return None
    found = _ENVIRONMENT.search(text)
    software = (found and f"{found[1]} {found[2]}", *map(str.strip, _HOST.findall(text)))
    provenance = {"hardware": found and found[3], "software": results.distinct(software)}
    printed = [_printed_row(row) for row in rows if row["Method"]]
    return _table(printed, names[: names.index("Mean")], provenance)


def _printed_row(texts: Json) -> Row:
    row: Row = texts | {"Method": texts["Method"].strip("'")}
    mean = results.with_spread(*(parse_quantity(texts.get(n, "")) for n in ("Mean", "StdDev")))
    if mean and (margin := parse_quantity(texts["Error"])):  # Half of the 99.9% interval.
        mean = with_margin(mean, margin.to(mean.unit).value, 0.999)
    row["Mean"] = mean or Cell(FAILED)
    if texts.get("Allocated") == "-":
        row["Allocated"] = Quantity(0, BYTE, decimals=0)
    elif allocated := parse_quantity(texts.get("Allocated", "")):
        symbol = allocated.unit.symbol
        row["Allocated"] = replace(allocated, unit=unit_named(_BINARY.get(symbol, symbol)))
    return row


def _table(rows: list[Row], settings: Iterable[str], provenance: Json) -> Table:
    columns = [
        *(results.label(name) if name == "Method" else results.setting(name) for name in settings),
        results.setting("Namespace", is_shown=False),
        results.result("Mean", Better.LOWER),
        results.detail("Ratio", is_shown=True),
        results.result("Allocated", Better.LOWER),
        *(results.detail(name, Better.LOWER) for name in _TIMES),
        *results.other_details(rows),
    ]
    return results.table_of(columns, rows, provenance, main="Mean")
