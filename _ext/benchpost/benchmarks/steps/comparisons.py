"""``:compare:``: each result against its baseline."""

from __future__ import annotations

import math
import re
from contextlib import suppress
from dataclasses import replace
from itertools import product
from typing import TYPE_CHECKING

from benchpost.benchmarks import lookup, stats, syntax
from benchpost.benchmarks.display.numbers import style_of
from benchpost.benchmarks.model import (
    DASH,
    Better,
    Cell,
    Column,
    Comparison,
    Role,
    Test,
    comparable,
    describe,
    error,
    gap_for,
)
from benchpost.benchmarks.quantities import Quantity, parse_quantity
from benchpost.benchmarks.steps.baselines import Place, baselines_of, has_baseline
from benchpost.benchmarks.steps.scales import MAX_DECIMALS
from benchpost.benchmarks.steps.typed import checked, namesake, with_derived
from benchpost.benchmarks.units import PERCENT, POINTS, TIMES, split_header
from benchpost.util.problems import InputError, did_you_mean

if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from benchpost.benchmarks.model import Table
    from benchpost.util.problems import Problem

FORMS = ("speedup", "gain", "relative", "ratio", "change", "reduction", "difference")
DIRECTED = ("speedup", "gain", "relative")
_SIGNED = ("gain", "change", "difference")
_INLINE = re.compile(r'(?:^| )inline(?= of | as |$)(?!(?:[^"]*"[^"]*")*[^"]*"[^"]*$)')


def added(table: Table, text: str, *, warn: Callable[[Problem], None]) -> Table:
    if not has_baseline(table):
        raise error("there is nothing to compare with", "name a row or column in :baseline:")
    items = re.sub(r", ?inline(?=,|$)", " inline", text)
    requests = [_request(item) for item in syntax.split(items)]
    usual = table.columns_across() if table.is_across else table.main_results
    # A typed column that is about to be checked is not a result to compare.
    names = [name for _, name in requests]
    names += [f"{column.title} {name}" for column in usual for name in names]
    typed = {column.name for name in names if (column := namesake(table, name))}
    usual = [column for column in usual if column.name not in typed and not column.is_baseline]
    for how, name in requests:
        named = lookup.find_results(table, [how.source]) if how.source else []
        sources = [c for c in named if not _is_base(table, c)] or named or usual
        if not sources:
            _refuse_to_compare(table)
        for source in sources:
            column = _column(table, replace(how, source=source.name), name)
            title = _title(source, sources)
            long_name = f"{title} {name}"
            if len(sources) > 1:
                column = replace(column, name=long_name, heading=Cell(title), group=name)
            column = replace(column, alias=f"{source.name} {name}")
            if how.is_inline and not namesake(table, column.name):
                table, column = _inlined(table, column, source, warn)
            table = with_derived(table, column, warn)
        if not named and not table.is_across and how.form not in DIRECTED:
            table = _with_settings_compared(table, how.form, name)
    return table


def _with_settings_compared(table: Table, form: str, name: str) -> Table:
    """Hidden columns such as ``GPUs ratio``, for a quote of "a quarter of the GPUs"."""
    for setting in table.shown:
        long_name = f"{setting.title} {name}"
        if setting.role == Role.SETTING and setting.is_numeric and not namesake(table, long_name):
            with suppress(InputError):  # Nobody has asked for it yet.
                column = _column(table, Comparison(form, setting.name), long_name)
                alias = f"{name}, {setting.title}"
                hidden = replace(column, alias=alias, is_hidden=True, is_derived=True)
                table = table.with_columns([*table.columns, hidden])
    return table


def _is_base(table: Table, column: Column) -> bool:
    return column.is_baseline or bool(column.parent and table.column(column.parent).is_baseline)


def _title(source: Column, sources: Sequence[Column]) -> str:
    """What tells the comparison of this column from the others."""
    if len({column.measure for column in sources}) == 1 or not source.measure:
        return source.title
    measure = split_header(source.measure)[0]
    is_alone = sum(column.measure == source.measure for column in sources) == 1
    return measure if is_alone else f"{measure} {source.title}"


def _inlined(
    table: Table, column: Column, source: Column, warn: Callable[[Problem], None]
) -> tuple[Table, Column]:
    """Hide a comparison, to show it in its source. One that was typed there is checked and goes."""
    source = table.column(source.name)
    typed = [parse_quantity(cell.remark.strip("()")) for cell in source.cells]
    typed = [
        found if found and own.quantity and found.unit == own.quantity.unit else None
        for found, own in zip(typed, column.cells, strict=True)
    ]
    pairs = list(zip(source.cells, typed, strict=True))
    remarks = replace(
        source, cells=tuple(Cell((q and x.remark) or "", q, x.line, x.path) for x, q in pairs)
    )
    cells = tuple(checked(table, remarks, x, row, warn) for row, x in enumerate(column.cells))
    plain = (
        replace(x, text=x.text.removesuffix(x.remark).strip(), remark="") if q else x
        for x, q in pairs
    )
    table = table.updated([replace(source, cells=tuple(plain))])
    return table, replace(column, cells=cells, is_hidden=True)


def _refuse_to_compare(table: Table) -> None:
    for column in table.columns:
        for row in range(table.height if column.role == Role.MEASUREMENT else 0):
            comparable(table, [(column, row)])  # Names a compound cell, if that is the reason.
    raise error("no column holds numbers to compare", "add one, or correct :labels:")


def _request(item: str) -> tuple[Comparison, str]:
    """``speedup of Time as Faster``, perhaps with ``inline``, as the comparison and its name."""
    without = _INLINE.sub("", item)
    is_name = without.endswith((" of", " as")) or " of as " in without
    is_inline = without != item and not is_name
    rest, name = syntax.renaming(without if is_inline else item)
    form, source = syntax.cut(rest, " of ")
    if form.lower() not in FORMS:
        remedy = did_you_mean(form, FORMS, f"choose from {', '.join(FORMS)}")
        raise error(f'"{form}" is not a way to compare', remedy)
    return Comparison(form.lower(), source, is_inline), name or form.capitalize()


def _column(table: Table, how: Comparison, name: str) -> Column:
    source = table.column(how.source)

    bases = baselines_of(table, source)
    gaps = [not base or base[0].cells[base[1]].is_gap for base in bases]

    def cell(row: int, base: Place | None) -> Cell:
        # Where the baseline ran out of memory, there is no comparison. If it always did, say so.
        if not base or (gaps[row] and (table.is_stepwise or not all(gaps))):
            return Cell(DASH, is_baseline=not base or base == (source, row))
        return compared(table, how.form, (source, row), base)

    cells = tuple(cell(row, base) for row, base in enumerate(bases))
    return styled(Column(name, cells, Role.COMPARISON, comparison=how), how.form, source)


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
        value = base = Quantity(base.value, base.unit, decimals=base.decimals, slack=(0, 0))
    if form != "difference" and not base.value:
        message = f"the baseline {describe(table, *baseline)} is zero"
        raise error(message, 'choose another baseline, or compare by "difference"', base_cell)
    if form in DIRECTED:
        _check_directed(table, form, place, baseline)
    by_rank = table.test == Test.MANN_WHITNEY
    if by_rank and any((q.runs or 0) > 1 and not q.samples for q in (value, base)):
        message = f"{describe(table, *place)} or its baseline does not hold its runs"
        raise error(message, "give every run, or remove :test:", cell)
    is_inverse = form in DIRECTED and cell.better == Better.LOWER

    def result(value: Quantity, base: Quantity) -> Quantity:
        if form == "difference":
            return _difference(value, base)
        return _ratio(form, *((base, value) if is_inverse else (value, base)))

    corners = (
        result(Quantity(one), Quantity(other)).value
        for one, other in product(value.bounds, base.bounds)
        if form == "difference" or (one if is_inverse else other)
    )
    return Cell(
        quantity=result(value, base).within(corners),
        is_baseline=is_itself,
        is_noise=stats.is_within_noise(value, base, by_rank=by_rank),
        is_partial=cell.is_partial or base_cell.is_partial,
    )


def _check_directed(table: Table, form: str, place: Place, baseline: Place) -> None:
    way, base_way = (column.cells[row].better for column, row in (place, baseline))
    if way and base_way and way != base_way:
        message = f"{describe(table, *place)} and its baseline are better in opposite directions"
        raise error(message, 'compare by "ratio" or "change", or correct :better:')
    if not way:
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
    share = -share if form == "reduction" else share
    return Quantity(100 * share, PERCENT, None if spread is None else 100 * spread)
