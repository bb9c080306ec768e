"""llama-bench: its JSON, JSON Lines, CSV and Markdown."""

from __future__ import annotations

import re
from dataclasses import replace
from pathlib import PureWindowsPath
from typing import Any

from benchpost.benchmarks.model import Better, Table
from benchpost.benchmarks.read import records
from benchpost.benchmarks.read.tools import results
from benchpost.benchmarks.read.tools.results import Json, Row, distinct, every, unit_named

_RATE = unit_named("tokens/s")
_FOLLOW_FROM_OTHERS = re.compile(
    r"model_(?:size|n_params)|build_number|test_time|n_(?:prompt|gen|depth)|\w+_[nt]s|size|params"
)
_BUILD = re.compile(r"^build: (\w+) \((\d+)\)", re.MULTILINE)
_DEVICE = re.compile(r"^(?: *Device \d+:|ggml_vulkan: \d+ =) ([^,|\n]+?)(?:,| \|)", re.MULTILINE)


def from_json(content: Any) -> Table | None:
    """Read a row for each test."""
    tests = content if isinstance(content, list) else [content]
    marks = {"avg_ts", "stddev_ts", "n_prompt", "n_gen", "model_type"}
    if not tests or not isinstance(tests[0], dict) or not marks <= tests[0].keys():
        return None
    build = every(tests, "build_number")
    provenance = {
        "model": every(tests, "model_type"),
        "hardware": distinct((every(tests, "gpu_info"), every(tests, "cpu_info"))),
        "software": distinct((f"llama.cpp b{build}", every(tests, "backends"))),
        "commit": every(tests, "build_commit"),
        "date": max(test.get("test_time", "") for test in tests),
    }
    return _table([_row(test) for test in tests], "avg_ts", provenance)


def _row(test: Json) -> Row:
    counts = {"pp": int(test["n_prompt"]), "tg": int(test["n_gen"])}
    name = "+".join(f"{kind}{count}" for kind, count in counts.items() if count)
    depth = int(test.get("n_depth", 0))
    spread = results.figure(test["stddev_ts"], _RATE, decimals=2)
    rate = results.with_spread(results.figure(test["avg_ts"], _RATE, decimals=2), spread)
    if rate and (samples := tuple(map(float, test.get("samples_ts", ())))):
        rate = replace(rate, runs=len(samples), samples=samples)
    if rate and (rate.runs == 1 or not (rate.samples or rate.spread)):
        rate = replace(rate, spread=None)  # The tool writes 0 for a single run.
    return {
        "model_type": "",
        **{k: records.text_of(v) for k, v in test.items() if not isinstance(v, list | dict)},
        "model_filename": PureWindowsPath(test.get("model_filename", "")).name,
        "test": f"{name} @ d{depth}" if depth else name,
        "avg_ts": rate,
        "avg_ns": results.figure(test.get("avg_ns"), unit_named("ns")),
        "model_size": results.figure(test.get("model_size"), unit_named("B")),
    }


def from_rows(rows: list[Json], text: str) -> Table | None:
    """Read the CSV, or the Markdown table with the log around it."""
    if not {"model", "size", "params", "backend", "test", "t/s"} <= rows[0].keys():
        return from_json(rows)
    builds = _BUILD.findall(text)
    provenance = {
        "model": every(rows, "model"),
        "hardware": distinct(_DEVICE.findall(text)),
        "software": distinct(f"llama.cpp b{number}" for _, number in builds),
        "commit": distinct(commit for commit, _ in builds),
    }
    rated: list[Row] = [row | {"t/s": results.printed(row["t/s"], _RATE)} for row in rows]
    return _table(rated, "t/s", provenance)


def _table(rows: list[Row], rate: str, provenance: dict[str, str]) -> Table:
    names = dict.fromkeys(name for row in rows for name in row if name not in ("test", rate))
    details = [name for name in names if _FOLLOW_FROM_OTHERS.fullmatch(name)]
    columns = [
        *(results.setting(name) for name in names if name not in details),
        results.label("test"),
        results.result(rate, Better.HIGHER, "Speed"),
        *(results.detail(name, Better.LOWER if name == "avg_ns" else None) for name in details),
    ]
    return results.table_of(columns, rows, provenance, main=rate)
