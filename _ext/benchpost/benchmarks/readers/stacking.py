"""Make one table of several files, and choose the labels that tell its rows apart."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from benchpost.benchmarks.model import DASH, Cell, Column, Role, error
from benchpost.benchmarks.readers import grid

if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence

    from benchpost.benchmarks.model import Table

FILE = "File"

_MOST_LISTED = 3  # Of the values that the files give for one item of provenance.
_SETTINGS_OF_A_LONE_ROW = 3


@dataclass(frozen=True)
class Part:
    """One file's table."""

    table: Table
    name: str
    fields: Mapping[str, str] = field(default_factory=dict)
    """What each ``{Name}`` of the pattern matched."""
    is_listed: bool = False
    """Whether the author gave the file's name or a name for it, and did not only match it."""


def stacked(parts: Sequence[Part], *, merges_runs: bool = False) -> Table:
    """The rows of all parts. Rows of different files differ in a label, ``File`` if need be."""
    is_from_tool = all(c.role != Role.UNKNOWN for part in parts for c in part.table.columns)
    fields = list(dict.fromkeys(name for part in parts for name in part.fields))
    # A lone record of nothing but results is named after its file.
    first = parts[0].table
    is_alone = len(parts) == 1 and bool(is_from_tool or first.height > 1 or _first_label(first, ()))
    table = _joined([_with_origin(part, fields, is_alone=is_alone) for part in parts])
    if is_alone and not fields and not is_from_tool:
        return table
    origin = [] if is_alone else [FILE]
    is_listed = bool(origin) and any(part.is_listed for part in parts)
    if is_from_tool:
        outer = fields + origin * is_listed
        inner = _with_needed_settings(table, outer)
    else:
        outer = fields
        has_rows = any(part.table.height > 1 for part in parts)
        is_named = not fields and (is_listed or not table.columns[0].is_numeric)
        inner = _first_label(table, fields) if has_rows or is_named else []
    if origin and FILE not in outer and not (inner + outer and _parts_files(table, inner + outer)):
        outer = [*outer, FILE]
    if is_from_tool and not inner + outer:
        inner = [c.name for c in table.columns if _is_setting(c)][:_SETTINGS_OF_A_LONE_ROW]
    table = _labelled(table, inner + outer, shows_file=not is_from_tool and not fields)
    if is_from_tool or outer:
        table = replace(_grouped(table, inner), is_suite=table.is_suite and not outer)
    return _with_repeats_numbered(table) if is_from_tool and not merges_runs else table


def _with_origin(part: Part, fields: Sequence[str], *, is_alone: bool) -> Table:
    """The table with a column for each fact about its file."""
    table, added = part.table, []
    own = {column.name: column for column in table.columns}
    path = table.columns[0].cells[0].path
    for name in fields:
        cell = grid.cell_of(part.fields.get(name, ""), None, path)
        if name in own and own[name].role == Role.UNKNOWN:
            other = next((x for x in own[name].cells if x.text != cell.text), None)
            if other:
                message = f'"{name}" is "{cell.text}" in the path and "{other.text}" in the file'
                raise error(message, f"give {{{name}}} another name", other)
        elif name in own and own[name].role in (Role.LABEL, Role.MEASUREMENT):
            raise error(f'a column is already named "{name}"', f"give {{{name}}} another name")
        own.pop(name, None)
        added.append(Column(name, (cell,) * table.height, Role.LABEL))
    if not is_alone:
        if FILE in own or FILE in fields:
            raise error(f'a column is already named "{FILE}"', "rename it, or read one file")
        added.append(Column(FILE, (Cell(part.name, path=path),) * table.height, Role.LABEL))
        taken = {name.casefold() for name in (*own, *fields)}
        for key in ("commit", "date"):
            if key in table.provenance and key not in taken:
                cells = (Cell(table.provenance[key], path=path),) * table.height
                added.append(Column(key.capitalize(), cells, Role.DETAIL, is_hidden=True))
    return table.with_columns([*own.values(), *added])


def _joined(tables: Sequence[Table]) -> Table:
    if len(tables) == 1:
        return tables[0]
    by_name = [{column.name: column for column in table.columns} for table in tables]
    columns: dict[str, Column] = {}
    for each in by_name:
        columns |= {name: column for name, column in each.items() if name not in columns}
    grid.check_size(len(columns) * sum(table.height for table in tables))

    def joined(first: Column) -> Column:
        gap = Cell(DASH if first.role == Role.MEASUREMENT else "")
        own = [each.get(first.name) for each in by_name]
        is_agreed = all(column.better == first.better for column in own if column)
        cells = (
            cell if is_agreed or not column else replace(cell, better=cell.better or column.better)
            for column, table in zip(own, tables, strict=True)
            for cell in (column.cells if column else (gap,) * table.height)
        )
        return replace(first, cells=tuple(cells), better=first.better if is_agreed else None)

    keys = dict.fromkeys(key for table in tables for key in table.provenance)
    provenance = {key: _summed_up(key, tables) for key in keys}
    return replace(
        tables[0],
        columns=tuple(map(joined, columns.values())),
        provenance={key: text for key, text in provenance.items() if text},
    )


def _summed_up(key: str, tables: Sequence[Table]) -> str:
    values = list(dict.fromkeys(t.provenance[key] for t in tables if key in t.provenance))
    if len(values) <= _MOST_LISTED or key not in ("date", "commit"):
        return "; ".join(values)
    return f"{min(values)} – {max(values)}" if key == "date" else ""  # See the column "Commit".


def _named(table: Table, names: Sequence[str]) -> list[Column]:
    by_name = {column.name: column for column in table.columns}
    return [by_name[name] for name in names]


def _is_setting(column: Column) -> bool:
    return column.role == Role.SETTING and not column.is_hidden


def _with_needed_settings(table: Table, outer: Sequence[str]) -> list[str]:
    """A tool's labels, and each setting that tells further rows apart, in the tool's order."""
    names = [c.name for c in table.labels if c.name not in (*outer, FILE)]
    count = len(table.rows_by(_named(table, [*names, *outer])))
    for column in filter(_is_setting, table.columns):
        if count < (more := len(table.rows_by(_named(table, [*names, *outer, column.name])))):
            names, count = [*names, column.name], more
    if "Commit" in names and "Date" not in names:  # Commits do not sort, or say when they were.
        names += [c.name for c in table.columns if c.name == "Date" and _is_setting(c)]
    return [column.name for column in table.columns if column.name in names]


def _first_label(table: Table, fields: Sequence[str]) -> list[str]:
    """The first column that holds no fractions or units, as in a single plain file."""
    for column in table.columns:
        quantities = filter(None, (cell.quantity for cell in column.cells))
        is_first = column is table.columns[0]
        if column.name not in (*fields, FILE) and not column.is_hidden:
            is_measured = any(q.value % 1 or q.spread is not None for q in quantities)
            if not column.is_numeric or (is_first and not is_measured):
                return [column.name]
    return []


def _parts_files(table: Table, names: Sequence[str]) -> bool:
    """Whether rows with the same labels are all from one file."""
    labels = _named(table, names)
    return len(table.rows_by(labels)) == len(table.rows_by([*labels, *_named(table, [FILE])]))


def _labelled(table: Table, names: Sequence[str], *, shows_file: bool) -> Table:
    """The table with these labels. A setting is shown if it varies and no label says the same."""
    labels = [replace(column, role=Role.LABEL) for column in _named(table, names)]
    said = [table.keys([label]) for label in labels]

    def unchosen(column: Column) -> Column:
        if column.name == FILE and column.role == Role.LABEL:
            return replace(column, role=Role.SETTING, is_hidden=not shows_file)
        texts = table.keys([column])
        is_idle = _is_setting(column) and (len(set(texts)) == 1 or texts in said)
        return replace(column, is_hidden=True) if is_idle else column

    others = [unchosen(column) for column in table.columns if column.name not in names]
    others.sort(key=lambda column: not _is_setting(column))
    return table.with_columns([*labels, *others])


def _grouped(table: Table, names: Sequence[str]) -> Table:
    """The table with the rows that share their first labels together, and commits by date."""
    is_history = {"Commit", "Date"} <= set(names)
    groups = _named(table, [n for n in names if not (is_history and n in ("Commit", "Date"))])
    dates = table.keys(_named(table, ["Date"] * is_history))
    first_seen: dict[tuple[str, ...], int] = {}
    places = [
        [first_seen.setdefault(key[: depth + 1], row) for depth in range(len(key))]
        for row, key in enumerate(table.keys(groups))
    ]
    return table.take(sorted(range(table.height), key=lambda row: (places[row], dates[row])))


def _with_repeats_numbered(table: Table) -> Table:
    """A further label, ``Run``, if a tool was run more than once with the same settings."""
    seen: Counter[tuple[str, ...]] = Counter()
    cells = []
    for key in table.keys(table.labels):
        seen[key] += 1
        cells.append(grid.cell_of(str(seen[key]), None, None))
    if len(seen) == table.height or any(column.name == "Run" for column in table.columns):
        return table
    at, run = len(table.labels), Column("Run", tuple(cells), Role.LABEL)
    columns = (*table.columns[:at], run, *table.columns[at:])
    return replace(table, columns=columns, is_suite=True)
