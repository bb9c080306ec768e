"""Read results from files, telling each format by its content."""

from __future__ import annotations

import re
from dataclasses import replace
from typing import TYPE_CHECKING

from benchpost.base import files
from benchpost.base.problems import InputError
from benchpost.benchmarks.model import Cell, Column, Role, Table, error
from benchpost.benchmarks.readers import delimited, records, tools

if TYPE_CHECKING:
    from collections.abc import Sequence
    from pathlib import Path

MAX_MEGABYTES = 50

# JSON below a comment or inside a code fence is broken JSON, not CSV.
_JSON_START = re.compile(r'(?:\s*+(?://|/\*|#|```).*+)*+\s*(?:\{|\[\s*(?:[\[\]{"]|\Z))')


def read_file(path: Path, max_rows: int | None = None) -> Table:
    text = files.read_text(path, MAX_MEGABYTES).lstrip("\ufeff")
    try:
        if "\0" in text:
            raise error("the file is not UTF-8 text", "save it as CSV or JSON, in UTF-8")
        if not _JSON_START.match(text):
            return delimited.read(text, path, max_rows)
        content = records.load(text)
        return tools.read(content, path) or records.read(content, path, max_rows)
    except InputError as failure:
        problem = failure.problem
        raise InputError(replace(problem, path=path, line=problem.line or 1)) from failure


def stacked(tables: Sequence[tuple[str, Table]]) -> Table:
    """The rows of several named files, told apart by a further label, ``File``."""
    first = tables[0][1]
    columns: dict[str, Column] = {}
    for _, table in tables:
        columns |= {c.name: c for c in table.columns if c.name not in columns}
    if "File" in columns:
        raise error('a column is already named "File"', "rename it, or read one file")

    def cells(name: str, table: Table) -> tuple[Cell, ...]:
        return next((c.cells for c in table.columns if c.name == name), (Cell(),) * table.height)

    joined = [
        replace(column, cells=tuple(cell for _, table in tables for cell in cells(name, table)))
        for name, column in columns.items()
    ]
    names = tuple(Cell(name) for name, table in tables for _ in range(table.height))
    joined.insert(1, Column("File", names, Role.LABEL if first.labels else Role.MEASUREMENT))
    provenance = {
        key: "; ".join(dict.fromkeys(t.provenance[key] for _, t in tables if key in t.provenance))
        for key in dict.fromkeys(key for _, table in tables for key in table.provenance)
    }
    table = replace(first, columns=tuple(joined), provenance=provenance)
    return table.take([row for rows in table.rows_by(joined[:1]).values() for row in rows])
