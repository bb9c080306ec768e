"""``:compare:`` and the best values: each result against its baseline and its rivals."""

from __future__ import annotations

import math
import re
from dataclasses import replace
from itertools import product, starmap
from typing import TYPE_CHECKING

from benchpost.benchmarks import lookup, stats
from benchpost.benchmarks.compute.typed import add_derived, check_typed
from benchpost.benchmarks.describe.contest import baselines_of, candidate_baselines, has_baseline
from benchpost.benchmarks.model import (
    DASH,
    Better,
    Cell,
    Column,
    Role,
    Test,
    Topic,
    ask_about,
    comparable,
    describe_cell,
    error,
    gap_for,
)
from benchpost.benchmarks.options import DIRECTED_FORMS, MAX_DECIMALS
from benchpost.benchmarks.quantities import Quantity, parse_quantity
from benchpost.benchmarks.rounding import decimals_for, style_of
from benchpost.benchmarks.units import PERCENT, POINTS, TIMES, split_header
from benchpost.util.problems import Kind, Problem

if TYPE_CHECKING:
    from collections.abc import Callable, Iterator, Sequence

    from benchpost.benchmarks.model import Comparison, Place, Table

_SIGNED = ("gain", "change", "difference")
_BOLD = re.compile(r"[*_]?(?:\*\*|__)|<(?:b|strong)>", re.IGNORECASE)


def add_comparisons(
    table: Table, requests: list[tuple[Comparison, str]], *, warn: Callable[[Problem], None]
) -> Table:
    if not has_baseline(table):
        raise error("there is nothing to compare with", "name a row or column in :baseline:")
    usual = table.columns_across() if table.is_across else table.main_results
    for how, name in requests:
        named = lookup.find_results(table, [how.source]) if how.source else []
        ask_about([] if named else usual, Topic.ROLE)
        sources = [c for c in named or usual if not _is_base(table, c)] or named
        if not sources:
            _reject_table(table)
        for source in sources:
            column = _column(table, replace(how, source=source.name), name)
            if len(sources) > 1:
                title = _title(source, sources)
                column = replace(column, name=f"{title} {name}", heading=Cell(title), group=name)
            stems = (source.name, split_header(source.name)[0])
            column = replace(column, aliases=tuple(f"{stem} {name}" for stem in stems))
            if how.is_inline and not lookup.namesake(table, column.name):
                table, column = _inlined(table, column, source, warn)
            table = add_derived(table, column, warn)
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
    cells = tuple(check_typed(table, remarks, x, row, warn) for row, x in enumerate(column.cells))
    plain = (
        replace(x, text=x.text.removesuffix(x.remark).strip(), remark="") if q else x
        for x, q in pairs
    )
    table = table.updated([source.with_cells(plain)])
    return table, replace(column, cells=cells, is_hidden=True)


def _reject_table(table: Table) -> None:
    for column in table.columns:
        for row in range(table.height if column.role == Role.RESULT else 0):
            comparable(table, [(column, row)])  # Names a compound cell, if that is the reason.
    raise error("no column holds numbers to compare", "add one, or correct :labels:")


def _column(table: Table, how: Comparison, name: str) -> Column:
    source = table.column(how.source)
    pairs = [((source, row), base) for row, base in enumerate(baselines_of(table, source))]
    if table.mismatch and not any(
        base and base[1] != row and source.cells[row].quantity and base[0].cells[base[1]].quantity
        for (_, row), base in pairs
    ):
        message = f'no result of "{source.name}" can be compared'
        raise error(message, 'give the files the same headers, or name a column: "change of Time"')
    column = compare_all(table, how, name, pairs)
    return _against_best(table, column, source) if table.is_against_best else column


def _against_best(table: Table, column: Column, source: Column) -> Column:
    """Mark the candidates as baselines, and as partial what some of them have no result for."""
    candidates = candidate_baselines(table, source)
    rivals = table.keys(table.split_labels()[1])
    count = len(
        {(base.name, table.is_across or rivals[row]) for x in candidates for base, row in x}
    )

    def marked(row: int, cell: Cell) -> Cell:
        if any(_is_same((source, row), base) for base in candidates[row]):
            return replace(cell, is_baseline=True)
        is_whole = sum(bool(base.cells[at].quantity) for base, at in candidates[row]) == count
        return cell if is_whole or not cell.quantity else replace(cell, is_partial=True)

    return column.with_cells(starmap(marked, enumerate(column.cells)))


def compare_all(
    table: Table, how: Comparison, name: str, pairs: Sequence[tuple[Place, Place | None]]
) -> Column:
    """A column of comparisons. A baseline that is missing leaves a gap, unless they all are."""
    gaps = [not base or base[0].cells[base[1]].is_gap for _, base in pairs]
    may_lack = not all(gaps) or (table.is_stepwise and len(pairs) > 1)
    cells = (
        Cell(DASH, is_baseline=not base or _is_same(base, place))
        if not base or (is_gap and may_lack)
        else compare(table, how.form, place, base)
        for (place, base), is_gap in zip(pairs, gaps, strict=True)
    )
    column = Column(name, tuple(cells), Role.COMPARISON, comparison=how)
    return _styled(column, how.form, pairs[0][0][0])


def _is_same(one: Place, other: Place) -> bool:
    return (one[0].name, one[1]) == (other[0].name, other[1])


def _styled(column: Column, form: str, source: Column) -> Column:
    """Round a column of comparisons as that form usually is."""
    column = replace(column, is_signed=form in _SIGNED)
    if form in ("speedup", "ratio"):
        # A thousand times slower is not 0.00×.
        least = min((abs(q.value) for q in column.quantities if q.value), default=1)
        decimals = 2 if least >= 0.01 else decimals_for(least, 2)
        return replace(column, decimals=min(decimals, MAX_DECIMALS))
    if form != "difference":
        return replace(column, decimals=1)
    style = style_of(source)
    if style.unit is None or any(q.decimals is not None for q in column.quantities):
        return column
    unit = None if style.unit == PERCENT else style.unit
    return replace(column, unit=unit, decimals=style.decimals)


def compare(table: Table, form: str, place: Place, baseline: Place) -> Cell:
    """One result against its baseline, with its spread and whether it is only noise."""
    cell, base_cell = place[0].cells[place[1]], baseline[0].cells[baseline[1]]
    base, value = comparable(table, [baseline, place])
    if not base:
        message = f"the baseline {describe_cell(table, *baseline)} is missing"
        raise error(message, "fill it in, or choose another baseline", base_cell)
    if not value:
        return gap_for([cell])
    if is_itself := _is_same(place, baseline):
        value = base = Quantity(base.value, base.unit, decimals=base.decimals, slack=(0, 0))
    if form in DIRECTED_FORMS:
        _check_directed(table, form, place, baseline)
    is_inverse = form in DIRECTED_FORMS and cell.better == Better.LOWER
    if form != "difference" and not (base.value and (value.value or not is_inverse)):
        return Cell(DASH, is_baseline=is_itself)
    by_rank = table.test == Test.MANN_WHITNEY
    if by_rank and any((q.runs or 0) > 1 and not q.samples for q in (value, base)):
        message = f"{describe_cell(table, *place)} or its baseline does not hold its runs"
        raise error(message, "give every run, or remove :test:", cell)

    def result(value: Quantity, base: Quantity) -> Quantity:
        if form == "difference":
            return _difference(value, base)
        return _ratio(form, *((base, value) if is_inverse else (value, base)))

    corners = [
        result(Quantity(one), Quantity(other)).value
        for one, other in product(value.bounds, base.bounds)
        if form == "difference" or (one if is_inverse else other)
    ]
    quantity = result(value, base)
    if typed := _typed_comparison(table, place, baseline):
        (column, row), how = typed, typed[0].comparison
        if how and (how.form, how.source, row) == (form, place[0].name, place[1]):
            return replace(column.cells[row], remark="")
        quantity = replace(result(*_implied_by(table, typed, place, value, base)), decimals=None)
    return Cell(
        quantity=quantity.within(corners),
        is_baseline=is_itself,
        is_noise=bool(stats.is_within_noise(value, base, by_rank=by_rank)),
        is_partial=cell.is_partial or base_cell.is_partial,
    )


def _typed_comparison(table: Table, one: Place, other: Place) -> Place | None:
    """The typed figure that the table shows for these two cells, in either order."""
    for column in (column for column in table.columns if column.comparison):
        for (source, row), base in ((one, other), (other, one)):
            quantity = column.cells[row].quantity
            if quantity and quantity.is_as_typed and table.source_of(column).name == source.name:
                found = baselines_of(table, source)[row]
                if found and _is_same(found, base):
                    return column, row
    return None


def _implied_by(
    table: Table, typed: Place, place: Place, value: Quantity, base: Quantity
) -> tuple[Quantity, Quantity]:
    """The two values, with one moved within its rounding so that they give the typed figure."""
    (column, row), source = typed, table.source_of(typed[0])
    figure, is_swapped = column.cells[row].quantity, not _is_same(place, (source, row))
    assert figure is not None and column.comparison is not None  # noqa: PT018
    form, (own, other) = column.comparison.form, (base, value) if is_swapped else (value, base)
    share = figure.in_base_units
    ratio = {"gain": 1 + share, "change": 1 + share, "reduction": 1 - share}.get(form, share)
    if form == "difference":
        own = replace(own, value=other.value + share / own.unit.scale)
    elif ratio > 0 and other.value > 0:
        is_inverse = form in DIRECTED_FORMS and source.cells[row].better == Better.LOWER
        own = replace(own, value=other.value / ratio if is_inverse else other.value * ratio)
    return (other, own) if is_swapped else (own, other)


def _check_directed(table: Table, form: str, place: Place, baseline: Place) -> None:
    way, base_way = (column.cells[row].better for column, row in (place, baseline))
    if way and base_way and way != base_way:
        message = (
            f"{describe_cell(table, *place)} and its baseline are better in opposite directions"
        )
        raise error(message, 'compare by "ratio" or "change", or correct :better:')
    if not way:
        name = place[0].measure or place[0].name
        message = f'{form} needs to know which way is better for "{name}"'
        raise error(message, f'add "{name} = lower" or "{name} = higher" to :better:')
    for column, row in (place, baseline):
        cell = column.cells[row]
        if cell.quantity and cell.quantity.value < 0:
            message = f"{describe_cell(table, column, row)} is below zero, so it has no {form}"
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


def mark_best(table: Table) -> Table:
    """Mark the best value of each contest, unless all of its values are the same."""
    directed = [c for c in table.results if any(cell.better for cell in c.cells)]
    if table.is_suite or not directed:
        return table
    if table.is_across:
        ask_about(table.columns_across(), Topic.ROLE, Topic.DIRECTION)
    else:
        ask_about([table], Topic.TOTAL)
    cells = {column.name: list(column.cells) for column in table.results}
    for contest, way in product(_contests(table), Better):
        places = [(column, row) for column, row in contest if column.cells[row].better == way]
        if len({q.unit.dimension for c, row in places if (q := c.cells[row].quantity)}) > 1:
            ask_about((column for column, _ in places), Topic.DIRECTION)
        quantities = zip(places, comparable(table, places), strict=True)
        values = [(place, quantity.value) for place, quantity in quantities if quantity]
        best = (min if way == Better.LOWER else max)((v for _, v in values), default=0.0)
        winners = [place for place, value in values if math.isclose(value, best, rel_tol=1e-12)]
        for column, row in winners if len(winners) < len(values) else ():
            cells[column.name][row] = replace(column.cells[row], is_best=True)
    return table.updated(column.with_cells(cells[column.name]) for column in table.results)


def check_bold(table: Table, warn: Callable[[Problem], None]) -> None:
    """Report a value that was typed in bold, where the table marks another as the best."""
    if not any(_BOLD.match(cell.markup) for column in table.results for cell in column.cells):
        return
    for contest in _contests(table):
        best = [(column, row) for column, row in contest if column.cells[row].is_best]
        for column, row in contest if best else ():
            cell = column.cells[row]
            if cell.quantity and not cell.is_best and _BOLD.match(cell.markup):
                message = f"{describe_cell(table, column, row)} is typed in bold"
                message += f", but the best value is {describe_cell(table, *best[0])}"
                remedy = "remove the bold: the table marks the best value itself"
                warn(Problem(Kind.BENCHMARK_MISMATCH, message, remedy, cell.line, cell.path))


def _contests(table: Table) -> Iterator[list[Place]]:
    """The sets of cells that each have one best value."""
    if table.is_across:
        columns = table.columns_across()
        for measure in dict.fromkeys(column.measure for column in columns):
            rivals = [column for column in columns if column.measure == measure]
            yield from ([(column, row) for column in rivals] for row in range(table.height))
    else:
        groups = table.groups().values()
        yield from ([(column, row) for row in rows] for column in table.results for rows in groups)
