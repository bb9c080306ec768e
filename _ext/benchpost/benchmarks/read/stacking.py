"""Make one table of several files, with columns that say which file each row is from."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from benchpost.benchmarks.model import DASH, FILE, PATH, Cell, Column, Role, error, listed
from benchpost.benchmarks.read.source import check_size, parse_cell

if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence

    from benchpost.benchmarks.model import Table

_MOST_LISTED = 3  # Of the values that the files give for one item of provenance.


@dataclass(frozen=True)
class Part:
    """One file's table."""

    table: Table
    name: str
    fields: Mapping[str, str] = field(default_factory=dict)
    """What each ``{Name}`` of the pattern matched."""
    is_listed: bool = False
    """Whether the author gave its name, and did not only match it."""
    path: str = ""
    """Its place in the folder, if ``name`` is that of a folder with several files."""


def stack(parts: Sequence[Part]) -> Table:
    """The rows of all parts."""
    parts, notices = _without_copies(parts)
    fields = list(dict.fromkeys(name for part in parts for name in part.fields))
    origins = fields + [PATH] * any(part.path for part in parts)
    is_taken = any(column.name == FILE for column in parts[0].table.columns) or FILE in fields
    origins += [FILE] * (len(parts) > 1 or not is_taken)
    is_listed = len(parts) > 1 and any(part.is_listed for part in parts)
    tables = [_with_origin(part, origins, fields, is_alone=len(parts) == 1) for part in parts]
    table = _joined(tables)
    return replace(
        table.updated(
            replace(c, role=Role.LABEL) for c in table.columns if is_listed and c.name == FILE
        ),
        reader=", ".join(dict.fromkeys(each.reader for each in tables)),
        is_declared=all(each.is_declared for each in tables),
        record_ids=(),
        file_labels=tuple(origins),
        mismatch=_mismatch(parts),
        notices=tuple(dict.fromkeys([*(x for each in tables for x in each.notices), *notices])),
        doubts=tuple(dict.fromkeys(doubt for each in tables for doubt in each.doubts)),
    )


def _without_copies(parts: Sequence[Part]) -> tuple[list[Part], list[str]]:
    """A record that its tool also wrote to a summary counts once, unless each file is listed."""
    seen: set[object] = set()
    kept, notices = [], []
    for part in parts:
        owner = (part.name if part.is_listed or part.path else "", *part.fields.values())
        keys = [(owner, record) for record in part.table.record_ids]
        rows = [row for row, key in enumerate(keys) if key not in seen]
        seen.update(keys)
        if len(rows) == len(keys):
            kept.append(part)
            continue
        notices.append(f'left out the records of "{part.path or part.name}" that another file has')
        kept += [replace(part, table=part.table.take(rows))] if rows else []
    return kept, notices


def _with_origin(part: Part, origins: list[str], fields: list[str], *, is_alone: bool) -> Table:
    """The table with a column for each fact about its file."""
    table, added = part.table, []
    own = {column.name: column for column in table.columns}
    path = table.columns[0].cells[0].path
    for name in origins[: len(fields)]:
        cell = parse_cell(part.fields.get(name, ""), None, path)
        if name in own and own[name].role == Role.UNKNOWN:
            if other := next((x for x in own[name].cells if x.text != cell.text), None):
                message = f'"{name}" is "{cell.text}" in the path and "{other.text}" in the file'
                raise error(message, f"give {{{name}}} another name", other)
        elif name in own and own[name].role in (Role.LABEL, Role.RESULT):
            raise error(f'a column is already named "{name}"', f"give {{{name}}} another name")
        own.pop(name, None)
        added.append(Column(name, (cell,) * table.height, Role.LABEL))
    for name in origins[len(fields) :]:
        if name in own or name in fields:
            raise error(f'a column is already named "{name}"', "rename it, or read one file")
        cell = Cell(part.name if name == FILE else part.path, path=path)
        added.append(Column(name, (cell,) * table.height, Role.SETTING, is_hidden=True))
    taken = {name.casefold() for name in (*own, *fields)}
    for key in ("commit", "date"):
        if key in table.provenance and key not in taken and not is_alone:
            cells = (Cell(table.provenance[key], path=path),) * table.height
            column = Column(key.capitalize(), cells, Role.DETAIL, is_revision=key == "commit")
            added.append(replace(column, is_hidden=True))
    return table.with_columns([*own.values(), *added])


def _joined(tables: Sequence[Table]) -> Table:
    if len(tables) == 1:
        return tables[0]
    by_name = [{column.name: column for column in table.columns} for table in tables]
    columns: dict[str, Column] = {}
    for each in by_name:
        columns |= {name: column for name, column in each.items() if name not in columns}
    check_size(len(columns) * sum(table.height for table in tables))

    def joined(first: Column) -> Column:
        gap = Cell(DASH if first.role == Role.RESULT else "")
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


def _mismatch(parts: Sequence[Part]) -> str:
    """The headers that the first file and the first unlike one do not share."""
    headers: dict[str, dict[str, None]] = {}
    for part in parts:
        headers.setdefault(part.name, {}).update({c.name: None for c in part.table.shown})
    (first, own), *others = headers.items()
    for other, names in others if not parts[0].table.is_declared else ():
        sides = {
            first: [x for x in own if x not in names],
            other: [x for x in names if x not in own],
        }
        if said := [f'only "{file}" has {listed(only)}' for file, only in sides.items() if only]:
            return ", and ".join(said)
    return ""
