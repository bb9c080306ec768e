"""lm-evaluation-harness: its JSON, and the table that it prints."""

from __future__ import annotations

import re
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from benchpost.benchmarks.model import DASH, Better, Cell
from benchpost.benchmarks.read.tools import results
from benchpost.benchmarks.read.tools.results import Json, Row

if TYPE_CHECKING:
    from collections.abc import Iterator, Mapping

    from benchpost.benchmarks.model import Table
    from benchpost.benchmarks.quantities import Quantity
    from benchpost.benchmarks.read.source import Source

_NO_METRICS = ("alias", "name", "sample_len", "sample_count", "samples", " ")
# Before version 0.4.3, the file does not say which way is better.
_LOWER = re.compile(r"ppl|\w*perplexity|bits_per_byte|ter|brier_score")
_HIGHER = re.compile(r"acc\w*|em|exact\w*|f1|mcc|mc[12]|bleu\w*|chrf|rouge\w+|pass@\d+")
_HEADER = re.compile(r"^\| *Tasks? *\| *Version *\|.*\| *Stderr *\|$", re.MULTILINE)
_PRETRAINED = re.compile(r"\b(?:pretrained|model)['\"]?[=:] ?['\"]?([^,)'\"\s]+)")


def from_json(content: Any, source: Source) -> Table | None:
    """Read a row for each metric of each task."""
    tasks = content.get("results") if isinstance(content, dict) else None
    if not isinstance(tasks, dict) or not all(isinstance(task, dict) for task in tasks.values()):
        return None
    keys = (key for task in tasks.values() for key in task)
    has_versions = any(task in (content.get("versions") or ()) for task in tasks)
    if not has_versions and not any(re.search("_stderr,|,none$", key) for key in keys):
        return None
    config = content.get("config") or {}
    gpu = re.search(r"^(?:GPU models.*: *)?GPU 0: (.+)", content.get("pretty_env_info") or "", re.M)
    version, date = content.get("lm_eval_version"), content.get("date")
    provenance = {
        "model": content.get("model_name") or _model_in(str(config.get("model_args"))),
        "hardware": gpu and gpu[1],
        "software": version and f"lm-eval {version}",
        "date": date and results.moment(float(date))[: results.DATE_LENGTH],
    }
    rows = [row for task in tasks for row in _rows(task, content)]
    return _table([row | {"Model": provenance["model"]} for row in rows], source, provenance)


def _rows(task: str, content: Json) -> Iterator[Row]:
    config, metrics = content.get("config") or {}, content["results"][task]
    stated = (content.get("higher_is_better") or {}).get(task) or {}
    groups = content.get("group_subtasks") or {}
    for key, value in metrics.items():
        metric, comma, filter_ = key.partition(",")
        if key in _NO_METRICS or metric.endswith("_stderr") or isinstance(value, list | dict):
            continue
        stderr = results.figure(metrics.get(f"{metric}_stderr{comma}{filter_}"), decimals=4)
        way = {True: Better.HIGHER, False: Better.LOWER, None: None}[stated.get(metric)]
        quantity = _with_stderr(results.figure(value, decimals=4), stderr)
        yield {
            "Task": task,
            "Metric": metric,
            "Filter": filter_,
            "n-shot": (content.get("n-shot") or {}).get(task, config.get("num_fewshot")),
            "Limit": config.get("limit"),
            "Group": next((group for group, members in groups.items() if task in members), DASH),
            "Version": (content.get("versions") or {}).get(task),
            "Value": Cell("" if quantity else DASH, quantity, better=way or _usual_way(metric)),
            "Stderr": stderr,
        }


def from_text(text: str, source: Source) -> Table | None:
    """Read the tables of tasks in a log. That of groups repeats some of their rows."""
    rows: list[Row] = []
    for header in _HEADER.finditer(text):
        names = [name.strip() for name in header[0].split("|")[1:-1]]
        first_line, task, filter_ = text.count("\n", 0, header.end()) + 3, "", ""
        for number, line in enumerate(text[header.end() :].split("\n")[2:], first_line):
            if not line.startswith("|"):
                break
            texts = [each.strip() for each in line.split("|")[1:-1]]
            if len(texts) != len(names):
                raise results.unreadable("lm-eval", number)
            cells = dict(zip(names, texts, strict=True))
            task, filter_ = texts[0].lstrip("- ") or task, cells.get("Filter") or filter_
            if cells["Value"] and cells["Metric"] != "alias":
                way = next((way for way in Better if way.value in texts), None)
                stderr = results.printed(cells["Stderr"])
                quantity = _with_stderr(results.printed(cells["Value"]), stderr)
                value = Cell("", quantity, number, better=way or _usual_way(cells["Metric"]))
                rows.append(
                    {**cells, "Task": task, "Filter": filter_, "Value": value, "Stderr": stderr}
                )
    return _table(rows, source, {"model": _model_in(text)}) if rows else None


def _with_stderr(value: Quantity | None, stderr: Quantity | None) -> Quantity | None:
    value = results.with_spread(value, stderr)
    return value and replace(value, standard_error=value.spread)


def _model_in(arguments: str) -> str:
    return results.distinct(_PRETRAINED.findall(arguments))


def _usual_way(metric: str) -> Better | None:
    if _LOWER.fullmatch(metric):
        return Better.LOWER
    return Better.HIGHER if _HIGHER.fullmatch(metric) else None


def _table(rows: list[Row], source: Source, provenance: Mapping[str, object]) -> Table:
    has_stderr = any(row["Stderr"] for row in rows)
    columns = [
        *map(results.label, ("Task", "Metric")),
        *map(results.setting, ("Filter", "n-shot", "Model", "Limit")),
        results.result("Value", None, "Value ± standard error" if has_stderr else ""),
        *map(results.detail, ("Stderr", "Group", "Version")),
    ]
    return results.table_of(columns, rows, source, provenance, main="Value")
