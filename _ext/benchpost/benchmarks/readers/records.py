"""JSON records: one object for each row."""

from __future__ import annotations

import json
import re
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from benchpost.benchmarks.model import Cell, Role, error
from benchpost.benchmarks.options import PROVENANCE
from benchpost.benchmarks.readers import delimited, grid, layouts
from benchpost.benchmarks.readers.decimal_marks import with_commas_in_text
from benchpost.benchmarks.stats import mean_of

if TYPE_CHECKING:
    from collections.abc import Iterator
    from pathlib import Path

    from benchpost.benchmarks.model import Table
    from benchpost.benchmarks.readers.source import Source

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


def read(content: Any, source: Source) -> Table:
    """A row for each record, and a column for each field."""
    if source.records:
        records = layouts.records_at(content, source.records)
        beside = content if isinstance(content, dict) else {}
    else:
        records, beside = layouts.records_in(content)
    grid.check_rows(len(records), source.max_rows)
    rows = [flattened(record) for record in records]
    names = list(dict.fromkeys(name for row in rows for name in row))
    if not names:
        raise error("the file has no results", "add some records")
    grid.check_size(len(rows) * len(names))
    table = grid.table_of(
        [Cell(grid.clean(name)) for name in names],
        [[_cell(name, row.get(name), source.path) for name in names] for row in rows],
    )
    provenance = {k: grid.clean(beside[k]) for k in PROVENANCE if isinstance(beside.get(k), str)}
    table = with_commas_in_text(table)
    unreadable = (
        replace(column, role=Role.DETAIL, is_hidden=True)
        for name, column in zip(names, table.columns, strict=True)
        if any(_is_nested(row.get(name)) for row in rows)
    )
    table = table.updated(unreadable)
    if not table.shown:
        raise error("the records hold only lists of lists or objects", "name one in :records:")
    return replace(delimited.without_index(table), provenance=provenance)


def flattened(record: dict[str, Any]) -> dict[str, Any]:
    """The record with the keys of nested objects joined, as in ``outer.inner``."""
    return _object(list(_members(record, "", 1)))


def _members(record: dict[str, Any], prefix: str, depth: int) -> Iterator[tuple[str, Any]]:
    for key, value in record.items():
        if isinstance(value, dict) and depth < MAX_DEPTH:
            yield from _members(value, f"{prefix}{key}.", depth + 1)
        else:
            yield prefix + key.strip(), value


def _is_nested(value: Any) -> bool:
    items = value if isinstance(value, list) else ()
    return isinstance(value, dict) or any(isinstance(item, list | dict) for item in items)


def _cell(name: str, value: Any, path: Path) -> Cell:
    if _is_nested(value):  # With its digits it is no gap, so to compute with it is an error.
        return Cell(f"[{len(value)} nested]", path=path)
    if not isinstance(value, list):
        return grid.cell_of(text_of(value), None, path)
    grid.check_size(len(value))
    cells = [grid.cell_of(text_of(item), None, path) for item in value]
    runs = [cell.quantity for cell in cells if cell.quantity]
    is_one_kind = len({run.unit.dimension for run in runs}) == 1
    if not is_one_kind or any(cell.is_compound for cell in cells):
        return Cell(", ".join(cell.text for cell in cells), path=path)
    mean = mean_of([run.to(runs[0].unit).value for run in runs], runs[0].unit)
    return Cell("", mean, path=path, is_partial=len(runs) < len(cells))


def text_of(value: Any) -> str:
    """A JSON value that is no list or object, as it was written."""
    return "" if value is None else json.dumps(value) if isinstance(value, bool) else str(value)
