"""Results by commit: those of asv, and the ``data.js`` of github-action-benchmark."""

from __future__ import annotations

import itertools
import math
import re
from dataclasses import replace
from datetime import datetime
from typing import TYPE_CHECKING, Any

from benchpost.benchmarks.model import FAILED, Better, Cell, Table
from benchpost.benchmarks.read import records
from benchpost.benchmarks.read.source import check_size
from benchpost.benchmarks.read.tools import results
from benchpost.benchmarks.read.tools.results import Json, Row, unit_named
from benchpost.benchmarks.units import BYTE, NUMBER, SECOND, fitting_unit

if TYPE_CHECKING:
    from collections.abc import Iterator

    from benchpost.benchmarks.read.source import Source
    from benchpost.benchmarks.units import Unit

_COMMIT_LENGTH = 8  # As in the names of asv's files.
_UNIT_OF_PREFIX = {"time": "seconds", "timeraw": "seconds", "mem": "bytes", "peakmem": "bytes"}
_PREFIX = re.compile(r"(?i:(timeraw|time|peakmem|mem))[A-Z_]")
_RANGE = re.compile(r"(?:±|\+/-|stddev:) *(\d[\d,]*\.?\d*(?:e[-+]?\d+)?) *(%?)")
_BIGGER_IS_BETTER = ("benchmarkjs", "pytest", "customBiggerIsBetter")


def from_asv(content: Any, source: Source) -> Table | None:
    """Read a row for each benchmark and set of parameters of one commit."""
    if not isinstance(content, dict) or not {"commit_hash", "params", "results"} <= content.keys():
        return None
    text = source.companion(source.path.parent.parent / "benchmarks.json")
    known, machine = records.load(text) if text else {}, content["params"]
    shared: Row = {
        "Commit": Cell(content["commit_hash"][:_COMMIT_LENGTH]),
        "Date": results.moment(float(content["date"]) / 1000),
        "Machine": machine.get("machine"),
        "Python": content.get("python"),
        "Environment": content.get("env_name")
        or ", ".join(f"{k} {v or ''}".strip() for k, v in content.get("requirements", {}).items()),
    }
    rows = []
    for name, entry in content["results"].items():
        if "result_columns" in content:
            entry = dict(zip(content["result_columns"], entry or (), strict=False))
        fields = entry if isinstance(entry, dict) else {"result": entry}
        fields = {"version": content.get("benchmark_version", {}).get(name)} | fields
        rows += [row | shared for row in _asv_rows(name, fields, known.get(name, {}))]
    provenance = {
        "hardware": machine.get("cpu"),
        "software": results.distinct((f"Python {content.get('python')}", machine.get("os"))),
        "commit": content["commit_hash"][:_COMMIT_LENGTH],
        "date": shared["Date"],
    }
    columns = [
        results.label("Benchmark"),
        results.setting("Machine"),
        replace(results.setting("Python"), is_revision=True),
        results.setting("Environment"),
        *results.history(),
        results.result("Value", None),
        *results.other_details(rows),
    ]
    return results.table_of(columns, rows, provenance, main="Value")


def _asv_rows(name: str, fields: Json, known: Json) -> Iterator[Row]:
    prefix = _PREFIX.match(name.rpartition(".")[2])
    symbol = known.get("unit") or _UNIT_OF_PREFIX.get(prefix[1].lower() if prefix else "", "unit")
    unit = NUMBER if symbol == "unit" else unit_named(symbol)
    params = [[value.strip("'") for value in values] for values in fields.get("params") or ()]
    check_size(count := math.prod(map(len, params)))
    names = known.get("param_names") or [f"param{index + 1}" for index in range(len(params))]

    # Like asv, do not set a result beside those of a benchmark whose own code has changed since.
    is_outdated = fields.get("version") not in (None, known.get("version", fields.get("version")))

    def each(key: str) -> list[Any]:
        value = fields.get(key)
        return value if isinstance(value, list) else [value] * count

    found = (each(key) for key in ("result", "stats", "stats_q_25", "stats_q_75"))
    for values, result, stats, *quartiles in zip(itertools.product(*params), *found, strict=True):
        value = results.figure(result, unit)
        if stats:  # The first format.
            quartiles[:] = stats.get("q_25"), stats.get("q_75")
        if value and all(quartiles):  # asv prints half the interquartile range after ±.
            value = replace(value, spread=(float(quartiles[1]) - float(quartiles[0])) / 2)
        if value and unit in (SECOND, BYTE):
            value = value.to(fitting_unit(value.value, unit))
        gap = "" if value else FAILED if result is None else "skipped"
        if is_outdated:
            value, gap = None, "outdated"
        yield {
            **dict(zip(names, values, strict=False)),
            "Benchmark": f"{name}({', '.join(values)})" if values else name,
            "Function": name,
            # What a "track" benchmark counts may be good or bad.
            "Value": Cell(gap, value, better=Better.LOWER if unit in (SECOND, BYTE) else None),
        }


def from_action(content: Any, source: Source) -> Table | None:
    """Read each suite's latest results or, if the page asks for them, those of all commits."""
    if not isinstance(content, dict) or not {"lastUpdate", "entries"} <= content.keys():
        return None
    rows: list[Row] = []
    for suite, runs in content["entries"].items():
        last_runs = {run["commit"]["id"]: run for run in runs}
        for run in last_runs.values() if source.wants_history else runs[-1:]:
            commit = run["commit"]
            seconds = float(run["date"]) / 1000
            if commit.get("timestamp"):
                seconds = datetime.fromisoformat(commit["timestamp"]).timestamp()
            shared: Row = {"Suite": suite, "Date": results.moment(seconds)}
            shared["Commit"] = Cell(commit["id"][:_COMMIT_LENGTH])
            shared["Message"] = (commit.get("message") or "").partition("\n")[0]
            rows += [_action_row(bench, run["tool"]) | shared for bench in run["benches"]]
    columns = [
        results.setting("Suite"),
        results.label("Benchmark"),
        *results.history(),
        results.result("Value", None),
        results.detail("Message"),
    ]
    provenance: Json = {}
    if len({row["Commit"] for row in rows}) == 1:
        provenance = {"commit": commit["id"][:_COMMIT_LENGTH], "date": shared["Date"]}
    return results.table_of(columns, rows, provenance, main="Value")


def _action_row(bench: Json, tool: str) -> Row:
    # For Go, old releases of the action put the line's further figures after the unit.
    unit = unit_named(bench["unit"].partition("\t")[0].strip())
    value = results.figure(bench["value"], unit)
    match = _RANGE.fullmatch(str(bench.get("range") or ""))
    # For pytest, the value is a rate and the range is in seconds.
    if value and match and tool != "pytest":
        spread = float(match[1].replace(",", ""))
        value = replace(value, spread=abs(value.value) * spread / 100 if match[2] else spread)
    return {"Benchmark": bench["name"], "Value": Cell("", value, better=_way(tool, unit))}


def _way(tool: str, unit: Unit) -> Better:
    """The action has one direction for each tool, which is wrong for the rates of Go and JMH."""
    is_rate = unit.dimension.endswith("/s") and not tool.startswith("custom")
    return Better.HIGHER if is_rate or tool in _BIGGER_IS_BETTER else Better.LOWER
