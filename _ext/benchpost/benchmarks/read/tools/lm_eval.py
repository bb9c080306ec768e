"""lm-evaluation-harness: its JSON, and the table that it prints."""

from __future__ import annotations

import re
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from benchpost.benchmarks.model import DASH, Better, Cell, Table
from benchpost.benchmarks.read.source import parse_cell
from benchpost.benchmarks.read.tools import results
from benchpost.benchmarks.read.tools.results import Json, Row

if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator, Mapping

    from benchpost.benchmarks.quantities import Quantity

_NO_METRICS = ("alias", "name", "sample_len", "sample_count", "samples", " ")
# Before version 0.4.3, the file does not say which way is better.
_LOWER = re.compile(r"ppl|\w*perplexity|bits_per_byte|ter|brier_score")
_HIGHER = re.compile(r"acc\w*|em|exact\w*|f1|mcc|mc[12]|bleu\w*|chrf|rouge\w+|pass@\d+")
_TASKS, _GROUPS = (
    re.compile(rf"^\| *{first} *\| *Version *\|.*\| *Stderr *\|$", re.MULTILINE)
    for first in ("Tasks?", "Groups")
)
_INDENT = re.compile(r" *- |")
_PRETRAINED = re.compile(r"\b(?:pretrained|model)['\"]?[=:] ?['\"]?([^,)'\"\s]+)")


def from_json(content: Any) -> Table | None:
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
        "date": date and results.moment(float(date)),
    }
    groups = _groups_by_indent((name, task.get("alias", "")) for name, task in tasks.items())
    groups |= {x: name for name, own in (content.get("group_subtasks") or {}).items() for x in own}
    rows = [row | {"Model": provenance["model"]} for task in tasks for row in _rows(task, content)]
    return _table(rows, provenance, groups)


def _groups_by_indent(tasks: Iterable[tuple[str, str]]) -> dict[str, str]:
    """Each task's group, from its name and its printed name, which is indented below the group."""
    groups: dict[str, str] = {}
    above: list[tuple[int, str]] = []
    for name, printed in tasks:
        depth = len(_INDENT.findall(printed)[0])
        above = [*(each for each in above if each[0] < depth), (depth, name)]
        if len(above) > 1:
            groups[name] = above[-2][1]
    return groups


def _rows(task: str, content: Json) -> Iterator[Row]:
    config, metrics = content.get("config") or {}, content["results"][task]
    stated = (content.get("higher_is_better") or {}).get(task) or {}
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
            "Version": (content.get("versions") or {}).get(task),
            "Value": Cell("" if quantity else DASH, quantity, better=way or _usual_way(metric)),
            "Stderr": stderr,
        }


def from_text(text: str) -> Table | None:
    """Read the tables of tasks in a log. That of groups repeats their rows, if they are there."""
    rows: list[Row] = []
    printed: list[tuple[str, str]] = []
    for header in list(_TASKS.finditer(text)) or _GROUPS.finditer(text):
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
            printed += [(task, line[1:])] if texts[0] else []
            if cells["Value"] and cells["Metric"] != "alias":
                way = next((way for way in Better if way.value in texts), None)
                stderr = results.printed(cells["Stderr"])
                quantity = _with_stderr(results.printed(cells["Value"]), stderr)
                value = Cell("", quantity, number, better=way or _usual_way(cells["Metric"]))
                rows.append(
                    {**cells, "Task": task, "Filter": filter_, "Value": value, "Stderr": stderr}
                )
    groups = _groups_by_indent(printed)
    return _table(rows, {"model": _model_in(text)}, groups) if rows else None


def _with_stderr(value: Quantity | None, stderr: Quantity | None) -> Quantity | None:
    value = results.with_spread(value, stderr)
    return value and replace(value, standard_error=value.spread)


def _model_in(arguments: str) -> str:
    return results.distinct(_PRETRAINED.findall(arguments))


def _usual_way(metric: str) -> Better | None:
    if _LOWER.fullmatch(metric):
        return Better.LOWER
    return Better.HIGHER if _HIGHER.fullmatch(metric) else None


def _table(rows: list[Row], provenance: Mapping[str, object], groups: Mapping[str, str]) -> Table:
    scored = {(row["Task"], row["Metric"], row["Filter"]) for row in rows}
    for row in rows:
        chain = [task := str(row["Task"])]
        while (group := groups.get(chain[-1])) and group not in chain:
            chain.append(group)
        totals = tuple(x for x in chain[1:] if (x, row["Metric"], row["Filter"]) in scored)
        row |= {"Task": replace(parse_cell(task), part_of=totals), "Group": groups.get(task, DASH)}
    has_stderr = any(row["Stderr"] for row in rows)
    columns = [
        *map(results.label, ("Task", "Metric")),
        *map(results.setting, ("Filter", "n-shot", "Model", "Limit")),
        results.result("Value", None, "Value ± standard error" if has_stderr else ""),
        *map(results.detail, ("Stderr", "Group", "Version")),
    ]
    return results.table_of(columns, rows, provenance, main="Value")
