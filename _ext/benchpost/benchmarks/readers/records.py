"""JSON records: one object for each row."""

from __future__ import annotations

import json
import re
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from benchpost.benchmarks.model import Cell, error
from benchpost.benchmarks.options import PROVENANCE
from benchpost.benchmarks.readers import grid
from benchpost.benchmarks.readers.decimal_marks import with_decimal_points
from benchpost.benchmarks.stats import mean_of

if TYPE_CHECKING:
    from collections.abc import Iterator
    from pathlib import Path

    from benchpost.benchmarks.model import Table

MAX_DEPTH = 8

_SPACE = re.compile(r"\s*")


def load(text: str) -> Any:
    """Parse JSON or JSON Lines. Numbers stay text, so that ``31.50`` keeps its last digit."""
    decoder = json.JSONDecoder(
        parse_float=str, parse_int=str, parse_constant=str, object_pairs_hook=_object
    )
    values, at = [], 0
    try:
        while (space := _SPACE.match(text, at)) and space.end() < len(text):
            value, at = decoder.raw_decode(text, space.end())
            values.append(value)
    except json.JSONDecodeError as failure:
        message = f"invalid JSON: {failure.msg[0].lower()}{failure.msg[1:].removesuffix(' at')}"
        remedy = "correct it, or have the tool write the file again"
        raise error(message, remedy, Cell(line=failure.lineno)) from failure
    except RecursionError as failure:
        raise error(f"values nest more than {MAX_DEPTH} deep", "flatten them") from failure
    return values[0] if len(values) == 1 else values


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    members: dict[str, Any] = {}
    for key, value in pairs:
        if key in members:
            raise error(f'an object has the key "{key}" twice', "keep one of them")
        members[key] = value
    return members


def read(content: Any, path: Path, max_rows: int | None) -> Table:
    records, beside = _find_records(content)
    grid.check_rows(len(records), max_rows)
    rows = [_flattened(record) for record in records]
    names = list(dict.fromkeys(name for row in rows for name in row))
    if not names:
        raise error("the file has no results", "add some records")
    grid.check_size(len(rows) * len(names))
    table = grid.table_of(
        [Cell(grid.clean(name)) for name in names],
        [[_cell(row.get(name), path) for name in names] for row in rows],
    )
    provenance = {k: grid.clean(beside[k]) for k in PROVENANCE if isinstance(beside.get(k), str)}
    # JSON's own numbers have decimal points, whatever a string such as "0,1" suggests.
    if not any(x.quantity and "." in x.text for column in table.columns for x in column.cells):
        table = with_decimal_points(table, is_comma_separated=True)
    return replace(table, provenance=provenance)


def _are_records(values: Any) -> bool:
    return isinstance(values, list) and all(isinstance(value, dict) for value in values)


def _find_records(content: Any) -> tuple[list[dict[str, Any]], dict[str, Any]]:
    """The records, and whatever stands beside them in the enclosing object."""
    if _are_records(content):
        return content, {}
    if isinstance(content, dict):
        lists = {key: value for key, value in content.items() if value and _are_records(value)}
        if len(lists) == 1:
            return lists.popitem()[1], content
        if lists:
            names = " and ".join(f'"{key}"' for key in lists)
            raise error(f"{names} each hold records", "keep one list of records in the file")
        if _are_records(list(content.values())):
            return [{"": name, **record} for name, record in content.items()], {}
        if not any(isinstance(value, list | dict) for value in content.values()):
            return [content], {}  # JSON Lines with one line.
    remedy = "give a list of objects, or the JSON of hyperfine, pytest-benchmark, pyperf or "
    raise error("this JSON holds no records", remedy + "Google Benchmark")


def _flattened(record: dict[str, Any]) -> dict[str, Any]:
    members = list(_members(record, "", 1))
    return _object(members)


def _members(record: dict[str, Any], prefix: str, depth: int) -> Iterator[tuple[str, Any]]:
    if depth > MAX_DEPTH:
        raise error(f"values nest more than {MAX_DEPTH} deep", "flatten them")
    for key, value in record.items():
        if isinstance(value, dict):
            yield from _members(value, f"{prefix}{key}.", depth + 1)
        else:
            yield prefix + key.strip(), value


def _cell(value: Any, path: Path) -> Cell:
    if not isinstance(value, list):
        return grid.cell_of(_text(value), None, path)
    grid.check_size(len(value))
    cells = [grid.cell_of(_text(item), None, path) for item in value]
    runs = [cell.quantity for cell in cells if cell.quantity]
    is_one_kind = len({run.unit.dimension for run in runs}) == 1
    if not is_one_kind or any(cell.is_compound for cell in cells):
        return Cell(", ".join(cell.text for cell in cells), path=path)
    mean = mean_of([run.to(runs[0].unit).value for run in runs], runs[0].unit)
    return Cell("", mean, path=path, is_partial=len(runs) < len(cells))


def _text(value: Any) -> str:
    if isinstance(value, list | dict):
        raise error("a list holds lists or objects", "keep only the numbers of runs in a list")
    return "" if value is None else json.dumps(value) if isinstance(value, bool) else str(value)
