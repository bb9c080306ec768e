"""``:baseline:``: what each result is compared with."""

from __future__ import annotations

from dataclasses import replace
from itertools import pairwise
from typing import TYPE_CHECKING

from benchpost.benchmarks import lookup, syntax
from benchpost.benchmarks.model import Column, Role, error

if TYPE_CHECKING:
    from benchpost.benchmarks.model import Table

Place = tuple[Column, int]


def means_previous(table: Table, text: str) -> bool:
    """Whether the baseline is the row above, and not one that happens to have this name."""
    is_name = lookup.matching_rows(table, text) or lookup.matching_columns(table, text)
    return text.lower() == "previous" and not is_name


def with_baseline(table: Table, text: str) -> Table:
    """A name that leaves out some of a row's labels gives a baseline for each group."""
    if means_previous(table, text):
        return replace(table, is_stepwise=True, is_across=False, rival_labels=None)
    matched = lookup.matching_rows(table, text)
    if not matched:
        if not lookup.matching_columns(table, text):
            known = [*lookup.row_names(table), *(column.name for column in table.results)]
            raise lookup.unknown("row or column", syntax.unquote(text), known)
        columns = lookup.matching_columns(table, text)
        columns = [column for column in columns if not column.parent] or columns
        if len({column.measure for column in columns}) < len(columns):  # Else one for each.
            columns = [lookup.find_column(table, text)]
        if any(column.role == Role.LABEL or not column.is_numeric for column in columns):
            raise error(f'the baseline "{columns[0].name}" holds no results', "choose another")
        bases = (replace(c, is_baseline=True, role=Role.MEASUREMENT) for c in columns)
        return replace(table.updated(bases), is_across=True)
    first = next(iter(matched))
    table = replace(table, rival_labels=matched[first], is_across=False)
    for group, rows in table.rivals().items():
        if (count := sum(row in matched for row in rows)) > 1:
            remedy = f'name one, such as "{table.row_name(first)}"'
            raise error(f'the baseline "{text}" could be any of {count} rows', remedy)
        if not count:
            remedy = f'add that row, or write "{table.row_name(first)}" to compare all with it'
            raise error(f'the group "{", ".join(group)}" has no baseline "{text}"', remedy)

    def marked(column: Column) -> Column:
        cells = (replace(x, is_baseline=row in matched) for row, x in enumerate(column.cells))
        return replace(column, cells=tuple(cells))

    return table.updated(marked(table.labels[index]) for index in matched[first])


def has_baseline(table: Table) -> bool:
    is_column = any(column.is_baseline for column in table.columns)
    return is_column or table.is_stepwise or table.has_baseline_row


def baselines_of(table: Table, source: Column) -> list[Place | None]:
    """For each row, the cell with which this column's is compared."""
    if any(column.is_baseline for column in table.columns):
        return [(_baseline_column(table, source), row) for row in range(table.height)]
    bases: dict[int, int] = {}
    marks = table.labels[(table.rival_labels or (0,))[0]].cells
    for rows in table.rivals().values():
        if table.is_stepwise:
            bases |= {row: above for above, row in pairwise(rows)}
        else:
            bases |= dict.fromkeys(rows, next(row for row in rows if marks[row].is_baseline))
    return [(source, bases[row]) if row in bases else None for row in range(table.height)]


def _baseline_column(table: Table, source: Column) -> Column:
    """The baseline of the same measure: a P99 is compared with the baseline's P99."""
    bases = [column for column in table.columns if column.is_baseline]
    names = {base.name for base in bases}
    percentiles = [column for column in table.columns if column.parent in names]
    for base in (*bases, *percentiles):
        if base.measure == source.measure:
            return base
    if len(bases) > 1 or source.parent:
        remedy = 'name the columns to compare, as in "change of Time"'
        raise error(f'the baseline has nothing that goes with "{source.name}"', remedy)
    return bases[0]
