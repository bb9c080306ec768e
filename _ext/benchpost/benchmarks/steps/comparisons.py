"""``:baseline:`` and ``:compare:``: each result against another."""

from __future__ import annotations

import math
from dataclasses import replace
from typing import TYPE_CHECKING

from benchpost.base.problems import did_you_mean
from benchpost.benchmarks import lookup, stats, syntax
from benchpost.benchmarks.display.numbers import style_of
from benchpost.benchmarks.model import (
    Better,
    Cell,
    Column,
    Role,
    comparable,
    describe,
    error,
    gap_for,
)
from benchpost.benchmarks.quantities import Quantity
from benchpost.benchmarks.steps.scales import MAX_DECIMALS
from benchpost.benchmarks.steps.typed import namesake, with_derived
from benchpost.benchmarks.units import PERCENT, POINTS, TIMES

if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from benchpost.base.problems import Problem
    from benchpost.benchmarks.model import Table

FORMS = ("speedup", "gain", "relative", "ratio", "change", "difference")
_DIRECTED = ("speedup", "gain", "relative")
_SIGNED = ("gain", "change", "difference")

Place = tuple[Column, int]


def with_baseline(table: Table, text: str) -> Table:
    """A name that leaves out some of a row's labels gives a baseline for each group."""
    matched = lookup.matching_rows(table, text)
    if not matched:
        if not lookup.matching_columns(table, text):
            known = [*lookup.row_names(table), *(column.name for column in table.results)]
            raise lookup.unknown("row or column", syntax.unquote(text), known)
        column = lookup.find_column(table, text)
        if column.role == Role.LABEL or not column.is_numeric:
            raise error(f'the baseline "{column.name}" holds no results', "choose another")
        column = replace(column, is_baseline=True, role=Role.MEASUREMENT)
        return replace(table.updated([column]), is_across=True)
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


def added(table: Table, text: str, *, warn: Callable[[Problem], None]) -> Table:
    if not table.rival_labels and not any(column.is_baseline for column in table.columns):
        raise error("there is nothing to compare with", "name a row or column in :baseline:")
    requests = [_request(item) for item in syntax.split(text)]
    usual = table.columns_across() if table.is_across else table.main_results
    # A typed column that is about to be checked is not a result to compare.
    names = [name for _, _, name in requests]
    names += [f"{column.title} {name}" for column in usual for name in names]
    typed = {column.name for name in names if (column := namesake(table, name))}
    usual = [column for column in usual if column.name not in typed and not column.is_baseline]
    for form, source, name in requests:
        sources = lookup.find_columns(table, [source]) if source else usual
        if not sources:
            _refuse_to_compare(table)
        for column in sources:
            derived = _column(table, form, column, name)
            if len(sources) > 1:
                heading, long_name = Cell(column.title), f"{column.title} {name}"
                derived = replace(derived, name=long_name, heading=heading, group=name)
            table = with_derived(table, derived, warn)
    return table


def _refuse_to_compare(table: Table) -> None:
    for column in table.columns:
        for row in range(table.height if column.role == Role.MEASUREMENT else 0):
            comparable(table, [(column, row)])  # Names a compound cell, if that is the reason.
    raise error("no column holds numbers to compare", "add one, or correct :labels:")


def _request(item: str) -> tuple[str, str, str]:
    """``speedup of Time as Faster`` as its three parts."""
    rest, name = syntax.renaming(item)
    form, source = syntax.cut(rest, " of ")
    if form.lower() not in FORMS:
        remedy = did_you_mean(form, FORMS, f"choose from {', '.join(FORMS)}")
        raise error(f'"{form}" is not a way to compare', remedy)
    return form.lower(), source, name or form.capitalize()


def _column(table: Table, form: str, source: Column, name: str) -> Column:
    cells = [
        compared(table, form, (source, row), baseline)
        for row, baseline in enumerate(_baselines(table, source))
    ]
    column = Column(name, tuple(cells), Role.COMPARISON)
    return styled(column, form, source)


def styled(column: Column, form: str, source: Column) -> Column:
    """Round a column of comparisons as that form usually is."""
    column = replace(column, is_signed=form in _SIGNED)
    if form in ("speedup", "ratio"):
        # A thousand times slower is not 0.00×.
        sizes = (abs(cell.quantity.value) for cell in column.cells if cell.quantity)
        least = min(filter(None, sizes), default=1)
        decimals = 2 if least >= 0.01 else 1 - math.floor(math.log10(least))
        return replace(column, decimals=min(decimals, MAX_DECIMALS))
    if form != "difference":
        return replace(column, decimals=1)
    style = style_of(source)
    if style.unit is None or any(
        cell.quantity and cell.quantity.decimals is not None for cell in column.cells
    ):
        return column
    return replace(
        column, unit=None if style.unit == PERCENT else style.unit, decimals=style.decimals
    )


def _baselines(table: Table, source: Column) -> Sequence[Place]:
    if base := next((column for column in table.columns if column.is_baseline), None):
        return [(base, row) for row in range(table.height)]
    marks = table.labels[(table.rival_labels or (0,))[0]].cells
    bases: dict[int, int] = {}
    for rows in table.rivals().values():
        bases |= dict.fromkeys(rows, next(row for row in rows if marks[row].is_baseline))
    return [(source, bases[row]) for row in range(table.height)]


def compared(table: Table, form: str, place: Place, baseline: Place) -> Cell:
    """One result against its baseline, with its spread and whether it is only noise."""
    cell, base_cell = place[0].cells[place[1]], baseline[0].cells[baseline[1]]
    base, value = comparable(table, [baseline, place])
    if not base:
        message = f"the baseline {describe(table, *baseline)} is missing"
        raise error(message, "fill it in, or choose another baseline", base_cell)
    if not value:
        return gap_for([cell])
    is_itself = place[0].name == baseline[0].name and place[1] == baseline[1]
    if is_itself:
        value = base = replace(base, spread=None)
    if form == "difference":
        result = _difference(value, base)
    else:
        if not base.value:
            message = f"the baseline {describe(table, *baseline)} is zero"
            raise error(message, 'choose another baseline, or compare by "difference"', base_cell)
        if form in _DIRECTED:
            _check_directed(table, form, place, baseline)
        is_inverse = form in _DIRECTED and cell.better == Better.LOWER
        result = _ratio(form, *((base, value) if is_inverse else (value, base)))
    return Cell(
        quantity=result,
        is_noise=stats.is_within_noise(value, base),
        is_partial=cell.is_partial or base_cell.is_partial,
    )


def _check_directed(table: Table, form: str, place: Place, baseline: Place) -> None:
    if not place[0].cells[place[1]].better:
        message = f'{form} needs to know which way is better for "{place[0].name}"'
        raise error(message, 'add ":better: lower" or ":better: higher"')
    for column, row in (place, baseline):
        cell = column.cells[row]
        is_divisor = cell.better == Better.LOWER
        if cell.quantity and (cell.quantity.value < 0 or (is_divisor and not cell.quantity.value)):
            message = f"{describe(table, column, row)} is not above zero, so it has no {form}"
            raise error(message, 'compare by "difference"', cell)


def _difference(value: Quantity, base: Quantity) -> Quantity:
    places = [q.decimals for q in (value, base) if q.decimals is not None]
    return Quantity(
        value.value - base.value,
        POINTS if base.unit == PERCENT else base.unit,
        stats.difference_spread(value, base),
        decimals=max(places) if len(places) == 2 else None,
    )


def _ratio(form: str, above: Quantity, below: Quantity) -> Quantity:
    ratio, spread = above.value / below.value, stats.ratio_spread(above, below)
    if form in ("speedup", "ratio"):
        return Quantity(ratio, TIMES, spread)
    # From −10 to −5 is a rise, although the ratio is below 1.
    share = ratio if form == "relative" else (above.value - below.value) / abs(below.value)
    return Quantity(100 * share, PERCENT, None if spread is None else 100 * spread)
