"""``:pivot:``: turn the values of one label into columns."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from benchpost.benchmarks import lookup, syntax
from benchpost.benchmarks.column_names import split_suffix
from benchpost.benchmarks.model import DASH, Cell, Column, Role, error
from benchpost.benchmarks.readers.grid import check_size
from benchpost.benchmarks.steps.directions import stated_in
from benchpost.benchmarks.steps.reshape import is_measured, is_text, labelled, telling_apart

if TYPE_CHECKING:
    from benchpost.benchmarks.model import Table


def pivoted(table: Table, text: str) -> Table:
    """``Time, Memory by Tool`` makes a column of times and one of memory for each tool."""
    listed, key_name = syntax.cut(text, " by ", last=True)
    if not key_name:
        raise error(f'"{text}" does not say what to pivot', 'write it like "Time by Tool"')
    key = lookup.find_column(table, key_name)
    values = [c for c in lookup.find_results(table, lookup.items_of(table, listed)) if c is not key]
    if not values:
        raise error(f'"{key.name}" is pivoted by itself', 'write it like "Time by Tool"')
    labels = _labels(table, values, key)
    groups, names = table.rows_by(labels), table.rows_by([key])
    check_size(len(groups) * len(names) * len(values))
    found = table.rows_by([*labels, key])
    for row, *repeats in found.values():
        if repeats:
            place = ", ".join(column.cells[row].text for column in (*labels, key))
            remedy = "name the columns that tell them apart in :labels:, or merge them with :runs:"
            raise error(f'two rows hold the result for "{place}"', remedy, key.cells[repeats[0]])
    for (name,), rows in names.items():
        if not name or any(column.name == name for column in labels):
            message = f'"{name}" in column "{key.name}" cannot name a new column'
            raise error(message, "give it a name that no column has", key.cells[rows[0]])

    def wide(value: Column, name: str) -> Column:
        places = (found.get((*group, name)) for group in groups)
        cells = tuple(value.cells[place[0]] if place else Cell(DASH) for place in places)
        # The shared header shows the unit, which may yet be converted.
        title = split_suffix(value.title)[0] if value.unit else value.title
        group = f"{title} by {key.title}".strip() if key.is_numeric else title
        better = stated_in(value.name) or value.better
        column = Column(
            name, cells, group=group, unit=value.unit, better=better, measure=value.name
        )
        if len(values) == 1:
            return column
        return replace(column, name=f"{value.name} {name}", heading=Cell(name))

    firsts = [rows[0] for rows in groups.values()]
    labels = [replace(c, cells=tuple(c.cells[row] for row in firsts)) for c in labels]
    columns = (*labels, *(wide(value, name) for value in values for (name,) in names))
    table = replace(table, columns=columns, summaries=(), is_across=True, rival_labels=None)
    return labelled(table, labels)


def _labels(table: Table, values: list[Column], key: Column) -> list[Column]:
    used = {column.name for column in (*values, key)}
    others = [c for c in table.columns if c.name not in used and c.role != Role.UNIT]
    labels = [column for column in others if column.role == Role.LABEL]
    if labels and table.has_chosen_labels:
        return labels
    settings = [column for column in others if column.role == Role.SETTING]
    if labels and key.role == Role.LABEL:
        rest = [c for c in others if c.role != Role.LABEL and not c.is_hidden and is_text(c)]
        labels += telling_apart(table, [*labels, key], [*rest, *settings])
    else:
        # A tool's own name for a benchmark holds all its parameters, the key among them.
        parameters = settings if key.role == Role.SETTING and key.is_hidden else []
        candidates = parameters or sorted(
            others, key=lambda c: (is_measured(c), not is_text(c), c.role != Role.SETTING)
        )
        if not candidates:
            raise error("no column is left to name the rows", "add one, or do without :pivot:")
        plain = [column for column in candidates if not is_measured(column)]
        labels = telling_apart(table, [key], plain) or telling_apart(table, [key], candidates)[:1]
        labels = labels or candidates[:1]
    # A result at batch 8 must not stand beside one at batch 16, unless each tool has its own.
    shown = (c for c in settings if not c.is_hidden and telling_apart(table, [key], [c]))
    return labels + telling_apart(table, labels, shown)
