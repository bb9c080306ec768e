"""JMH: its JSON and CSV, and the summary that it prints."""

from __future__ import annotations

import re
from dataclasses import replace
from itertools import takewhile
from typing import TYPE_CHECKING, Any

from benchpost.benchmarks.model import Better, Cell, Table
from benchpost.benchmarks.quantities import Quantity
from benchpost.benchmarks.read.tools import results
from benchpost.benchmarks.read.tools.results import Json, Row, unit_named
from benchpost.benchmarks.stats import mean_of, with_margin

if TYPE_CHECKING:
    from collections.abc import Iterable


_ERROR, _CONFIDENCE = "Error (99.9%)", 0.999
_HEADER = re.compile(r"Benchmark +((?:\(\S+\) +)*)Mode +Cnt +Score +Error +Units *")
_FIGURE = r"-?\d+(?:[.,]\d+)?|NaN|≈ \S+"
_RESULT = re.compile(
    rf"(?P<name>\S+) (?P<params>.*?)\b(?P<mode>thrpt|avgt|sample|ss) +(?:(?P<count>\d+) +)?"
    rf"(?P<score>{_FIGURE})(?: +[±?] +(?P<error>{_FIGURE}))? +(?P<unit>\S+) *"
)
_SECONDARY = re.compile(":·?")


def from_json(content: Any) -> Table | None:
    """Read a row for each benchmark, mode and set of parameters."""
    first = content[0] if isinstance(content, list) and content else None
    if not isinstance(first, dict) or not {"benchmark", "mode", "primaryMetric"} <= first.keys():
        return None
    rows = []
    for entry in content:
        metric = entry["primaryMetric"]
        score, unit = _score(metric), unit_named(metric["scoreUnit"])
        samples = [float(value) for fork in metric.get("rawData", ()) for value in fork]
        if score and samples:
            score = replace(mean_of(samples, unit), value=score.value)
        row: Row = {"Benchmark": entry["benchmark"], **entry.get("params", {})}
        row |= {"Mode": entry["mode"], "Threads": entry.get("threads"), "Score": score}
        row |= {_ERROR: results.figure(metric.get("scoreError"), unit)}
        secondary = entry.get("secondaryMetrics", {})
        rows.append(row | {name.lstrip("·"): _score(each) for name, each in secondary.items()})
    software = results.distinct(
        f"{name} {entry[key]}"
        for name, key in (("JMH", "jmhVersion"), ("JDK", "jdkVersion"))
        for entry in content
        if key in entry
    )
    return _table(rows, (name for e in content for name in e.get("params", ())), software)


def _score(metric: Json) -> Quantity | None:
    return results.figure(metric["score"], unit_named(metric["scoreUnit"]))


def from_rows(rows: list[Json], text: str) -> Table | None:
    """Read the CSV."""
    error = next((name for name in rows[0] if name.startswith("Score Error (99")), "")
    if not error or not {"Benchmark", "Mode", "Score", "Unit"} <= rows[0].keys():
        return None
    params = {name: name.removeprefix("Param: ") for name in rows[0] if name.startswith("Param: ")}
    found: list[Row] = []
    for row in rows:
        unit = unit_named(row["Unit"])
        described = {params.get(name, name): value for name, value in row.items()}
        score, margin = (results.figure(row[n], unit) for n in ("Score", error))
        _add(found, described, score, margin)
    return _table(found, params.values(), "")


def from_text(text: str) -> Table | None:
    """Read the summaries in a log."""
    rows: list[Row] = []
    params: list[str] | None = None
    all_params: list[str] = []
    for number, line in enumerate(text.split("\n"), 1):
        if header := _HEADER.fullmatch(line := line.removeprefix("[info] ")):  # From sbt.
            params = [name.strip("()") for name in header[1].split()]
            all_params += params
        elif params is not None and (match := _RESULT.fullmatch(line)):
            values = match["params"].split()
            if len(values) != len(params):  # A value has a space in it.
                values = re.split(" {2,}", match["params"].strip())
            if len(values) != len(params):
                raise results.unreadable("JMH", number)
            described: Row = {n: v for n, v in zip(params, values, strict=True) if v != "N/A"}
            described |= {"Benchmark": match["name"], "Mode": match["mode"]}
            score, margin = (_printed(match[name], match["unit"]) for name in ("score", "error"))
            _add(rows, described | {"Samples": match["count"]}, score, margin)
        elif params is not None and re.search(r" (?:thrpt|avgt|sample|ss)\b", line):
            raise results.unreadable("JMH", number)
        elif not line.strip():
            params = None
    versions = re.findall(r"# (?:JMH version: (\S+)|VM version: (JDK [^,\s]+))", text)
    software = results.distinct(jdk or f"JMH {jmh}" for jmh, jdk in versions)
    return _table(rows, all_params, software) if rows else None


def _printed(text: str | None, unit: str) -> Cell | Quantity | None:
    if text and text.startswith("≈"):  # Too small for three decimals, as in "≈ 10⁻⁴".
        return Cell(f"{text} {unit}")
    return results.printed((text or "").replace(",", "."), unit_named(unit))


def _add(
    rows: list[Row], described: Row, score: Cell | Quantity | None, margin: Cell | Quantity | None
) -> None:
    """Add a row, or give the last one a secondary result such as ``run:gc.alloc.rate``."""
    _, *secondary = _SECONDARY.split(str(described["Benchmark"]), maxsplit=1)
    if secondary and rows:
        rows[-1][secondary[0].rpartition("·")[2]] = score
    else:
        rows.append(described | {"Score": score, _ERROR: margin})


def _table(rows: list[Row], params: Iterable[str], software: str) -> Table:
    names = [str(row["Benchmark"]).split(".") for row in rows]
    levels = zip(*(parts[:-2] for parts in names), strict=False)
    package = len(list(takewhile(lambda level: len(set(level)) == 1, levels)))  # JMH omits it too.
    for row, parts in zip(rows, names, strict=True):
        row |= {"Benchmark": ".".join(parts[package:]), "Method": row.get("Method", parts[-1])}
        if isinstance(score := row["Score"], Quantity):
            if isinstance(margin := row[_ERROR], Quantity):
                runs = int(str(row.get("Samples") or score.runs or 0))
                score = with_margin(score, margin.value, _CONFIDENCE, runs)
            way = Better.HIGHER if row["Mode"] == "thrpt" else Better.LOWER
            row["Score"] = Cell("", score, better=way)
    columns = [
        results.label("Benchmark"),
        *map(results.setting, (*params, "Mode", "Threads")),
        results.result("Score", None),
        results.detail(_ERROR, is_shown=True),
        results.detail("gc.alloc.rate.norm", Better.LOWER, is_shown=True),
        *results.other_details(rows),
    ]
    return results.table_of(columns, rows, {"software": software}, main="Score")
