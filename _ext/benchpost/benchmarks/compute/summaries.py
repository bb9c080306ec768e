"""One number for several: the means and percentiles of a row, and the rows at a table's foot."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from benchpost.benchmarks import lookup, stats
from benchpost.benchmarks.compute.typed import add_derived
from benchpost.benchmarks.describe.contest import stated_in
from benchpost.benchmarks.model import (
    Cell,
    Column,
    Footer,
    Role,
    Test,
    Topic,
    ask_about,
    comparable,
    describe_cell,
    direction_of,
    error,
    gap_for,
)
from benchpost.benchmarks.quantities import Quantity
from benchpost.benchmarks.stats import AGGREGATORS
from benchpost.benchmarks.units import split_header

if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from benchpost.benchmarks.model import Place, Table
    from benchpost.util.problems import Problem

_GIVE_RUNS = "give every run, and sum them up with :runs:, :mean: or :median:"
# Whether each percentage rises or falls with the ratio that it stands for.
_SHARES = {"gain": 1, "change": 1, "reduction": -1}


def summarise(table: Table, places: Sequence[Place], kind: str) -> Cell:
    """The mean or the like of some cells. Gaps are left out, and the result says so."""
    quantities = comparable(table, places)
    cells = [column.cells[row] for column, row in places]
    if not (found := [quantity for quantity in quantities if quantity]):
        return gap_for(cells)
    # One cell stands for its own runs. Among several, each counts once.
    is_one_set = len(places) == 1 and found[0].samples
    values, unit = found[0].samples if is_one_set else [q.value for q in found], found[0].unit
    if kind == "mean":
        result = stats.mean_of(values, unit)
    elif kind == "median":
        result = stats.median_of(values, unit)
    elif kind != "geomean" or min(values) > 0:
        result = Quantity(AGGREGATORS[kind](values), unit)
    else:
        pairs = zip(places, quantities, strict=True)
        column, row = min(pairs, key=lambda pair: pair[1].value if pair[1] else 1)[0]
        message = f"{describe_cell(table, column, row)} is not above zero"
        raise error(message, "take the mean or median of such numbers", column.cells[row])
    if not is_one_set:
        ends = zip(*(quantity.bounds for quantity in found), strict=True)
        result = result.within(
            AGGREGATORS[kind](e) for e in ends if kind != "geomean" or min(e) > 0
        )
    result = stats.with_interval(result) if table.has_intervals else result
    is_partial = len(found) < len(cells) or any(cell.is_partial for cell in cells)
    better = direction_of(cells)
    return Cell("", result, cells[0].line, cells[0].path, better=better, is_partial=is_partial)


def _without_spread(cell: Cell) -> Cell:
    """The summary of different tasks, whose scatter is no noise."""
    found = cell.quantity
    return replace(cell, quantity=found and Quantity(found.value, found.unit, slack=found.slack))


# Along a row


def add_summary(
    table: Table,
    request: tuple[list[tuple[list[str], str]], bool],
    *,
    kind: str,
    warn: Callable[[Problem], None],
) -> Table:
    """``:mean:``, ``:median:`` or ``:geomean:``: a column for each set of columns."""
    made: list[str] = []
    are_runs = request[1] and kind != "geomean"
    for names, given_name in request[0]:
        name = given_name or kind.capitalize()
        if typed := lookup.namesake(table, name):
            table = table.updated([typed := typed.with_role(typed.role)])
        found = lookup.find_results(table, names)
        sources = [column for column in found if column.name not in made and column is not typed]
        if name in made or not sources:
            remedy = 'list the columns and name the result, as in "Run 1, Run 2 as Time"'
            raise error(f'"{name}" is made twice, or of itself', remedy)
        if label := next((c for c in sources if c.role == Role.LABEL), None):
            remedy = "leave it out, or name the label columns with :labels:"
            raise error(f'column "{label.name}" names the rows, and holds no results', remedy)
        cells = (summarise(table, [(c, row) for c in sources], kind) for row in range(table.height))
        ways, family = {c.better or stated_in(c.name) for c in sources}, sources[0].family or name
        column = Column(
            name,
            tuple(cells if are_runs else map(_without_spread, cells)),
            better=ways.pop() if len(ways) == 1 else None,
            family=family,
            aggregate=kind,
        )
        table = table.updated(
            replace(c, family=family, role=Role.DETAIL if are_runs else c.role) for c in sources
        )
        table = add_derived(table, column, warn)
        made.append(name)
    earlier = [column.name for column in table.results if column.name in table.summaries]
    return replace(table, summaries=tuple(earlier or made))


def set_spread(table: Table, kind: str) -> Table:
    """``ci95`` makes each ± a confidence interval, in these cells and in all that are derived."""
    if kind == "sd":
        return table

    def changed(column: Column, row: int) -> Cell:
        cell = column.cells[row]
        if cell.quantity and cell.quantity.spread is not None and not cell.quantity.runs:
            message = f"{describe_cell(table, column, row)} does not say how many runs it sums up"
            raise error(message, "give the runs themselves, or remove :spread:", cell)
        return replace(cell, quantity=cell.quantity and stats.with_interval(cell.quantity))

    columns = (c.with_cells(changed(c, row) for row in range(table.height)) for c in table.columns)
    return replace(table.with_columns(columns), has_intervals=True)


def set_test(table: Table, test: Test) -> Table:
    """Choose the test behind the mark for noise, and make sure that it can be made."""
    found = [quantity for column in table.results for quantity in column.quantities]
    if test == Test.WELCH and not any(q.statistic == "mean" and (q.runs or 0) > 1 for q in found):
        remedy = 'add :runs: or :mean:, or write ":test: mann-whitney" for medians'
        raise error("Welch's test needs means of several runs, and there are none", remedy)
    if test == Test.MANN_WHITNEY and not any(len(q.samples) > 1 for q in found):
        raise error(
            "the Mann–Whitney test needs the runs themselves, and there are none", _GIVE_RUNS
        )
    return replace(table, test=test)


def add_percentiles(
    table: Table, request: tuple[list[str], list[str]], *, warn: Callable[[Problem], None]
) -> Table:
    """``50, 99`` or ``50, 99 of Latency`` adds a column for each."""
    with_runs = (c for c in table.main_results if any(q.samples for q in c.quantities))
    if not (sources := lookup.find_results(table, request[1]) or list(with_runs)):
        raise error("percentiles need the runs themselves, and there are none", _GIVE_RUNS)
    for percent in request[0]:
        name = f"P{percent}"
        for source in sources:
            cells = (_percentile(table, source, row, float(percent)) for row in range(table.height))
            column = Column(name, tuple(cells), Role.DETAIL, source.unit, source.better)
            measure = f"{split_header(source.measure)[0]} {name}".strip()
            column = replace(column, measure=measure, parent=source.name)
            if len(sources) > 1:
                heading = Cell(source.title)
                column = replace(
                    column, name=f"{source.name} {name}", heading=heading, group=measure
                )
            else:
                column = replace(column, aliases=(f"{source.title} {name}",))
            table = add_derived(table, column, warn)
    return table


def _percentile(table: Table, source: Column, row: int, percent: float) -> Cell:
    cell = source.cells[row]
    if cell.is_gap:
        return gap_for([cell])
    if not cell.quantity or not cell.quantity.samples:
        message = f"{describe_cell(table, source, row)} does not hold its runs"
        raise error(message, "give every run, or take percentiles of other columns", cell)
    result = stats.percentile_of(cell.quantity.samples, percent, cell.quantity.unit)
    result = stats.with_interval(result) if table.has_intervals else result
    return replace(cell, text="", markup="", quantity=result)


# Down a column


def add_footers(table: Table, requests: list[tuple[str, list[str], str]]) -> Table:
    """``:summary:``: a row at the foot for each request, and for each rival that has several."""
    ask_about([table], Topic.TOTAL)
    footers = []
    for kind, names, name in requests:
        columns = lookup.find_results(table, names) or _usual_columns(table, kind)
        if not columns or any(c.role == Role.LABEL or not c.is_numeric for c in columns):
            raise error(f"there are no results to take the {kind} of", "name columns of numbers")
        columns += [each for c in columns for each in table.inlined(c) if kind == "geomean"]
        unshared = {column.name: unshared_rows(table, column, kind) for column in columns}
        left_out = tuple(dict.fromkeys(x for rows in unshared.values() for x in rows.values()))
        for rival, rows in rivals_in_groups(table).items():
            cells = {}
            for column in columns:
                if places := [(column, row) for row in rows if not column.cells[row].is_baseline]:
                    cells[column.name] = summarise_rows(table, places, kind, unshared[column.name])
            footers += [Footer(kind, cells, name, rival, left_out)] if cells else []
    return replace(table, footers=tuple(footers))


def _usual_columns(table: Table, kind: str) -> list[Column]:
    """Ratios have a geometric mean, but no sum, and their plain mean depends on the baseline."""

    def fits(column: Column) -> bool:
        if column.holds_ratios and kind in ("mean", "sum"):
            return False
        if column.comparison:
            return column.holds_ratios or kind != "geomean"
        return column.role == Role.RESULT

    columns = [column for column in table.shown if column.is_numeric and fits(column)]
    ask_about(columns, Topic.ROLE)
    return columns


def rivals_in_groups(table: Table) -> dict[str, list[int]]:
    """The rows of each rival, if the same ones meet in group after group. Else all, unnamed."""
    rivals = table.rows_by(table.split_labels()[1])
    if len(table.groups()) == 1 or len(rivals) in (1, table.height) or table.is_across:
        return {"": list(range(table.height))}
    return {", ".join(key): rows for key, rows in rivals.items()}


def unshared_rows(table: Table, column: Column, kind: str) -> dict[int, str]:
    """The rows that a mean or sum must leave out, since not all rivals have a result there.

    Each comes with the name of its group, or its own.
    """
    source = table.source_of(column)
    if kind in ("min", "max"):
        return {}
    if table.is_across:
        rivals = [c for c in table.columns_across() if c.measure == source.measure]
        names = {rival.name for rival in rivals}
        rivals += [c for c in table.columns if c.comparison and c.comparison.source in names]
        rivals = [
            c for c in rivals if c.is_numeric and bool(c.comparison) <= bool(column.comparison)
        ]
        gaps = (r for r in range(table.height) if any(c.cells[r].is_gap for c in rivals))
        return {row: table.row_name(row) for row in gaps if source.name in names}
    rivals_rows = rivals_in_groups(table).values()
    # A rival that has no result at all is not one that the others must be matched with.
    present = [rows for rows in rivals_rows if any(x.quantity for x in source.cells_at(rows))]
    known = {r for rows in present for r in rows if source.cells[r].quantity}
    known = {row for row in known if column.cells[row].quantity or column.cells[row].is_baseline}
    return {
        row: ", ".join(key)
        for key, rows in table.groups().items()
        if len(rivals_rows) > 1 and len(known.intersection(rows)) < len(present)
        for row in rows
    }


def summarise_rows(
    table: Table, places: Sequence[Place], kind: str, unshared: dict[int, str]
) -> Cell:
    """One number for cells of different rows. Gaps are left out, and the result says so."""
    how = places[0][0].comparison
    if kind == "sum" and how and how.form != "difference":
        raise error(f"values of {how.form} have no sum", 'take their "geomean" or "median"')
    if kind in ("min", "max"):
        return _extreme(table, places, kind)
    if len(set(unshared)) == table.height:
        message = (
            f'no row has a result of "{places[0][0].name}" for all rivals, to take a {kind} of'
        )
        raise error(message, "leave out the rival that lacks results, with :filter: or :columns:")
    sign = _SHARES.get(how.form, 0) if how and kind == "geomean" else 0

    def plain(cell: Cell) -> Cell:
        """Without its runs, and a change as the ratio that it stands for."""
        found = cell.quantity
        value = found and (100 + sign * found.value if sign else found.value)
        return replace(cell, quantity=found and Quantity(value or 0.0, found.unit))

    columns = {c.name: c for c, _ in places}
    columns = {name: c.with_cells(map(plain, c.cells)) for name, c in columns.items()}
    left_out = {*unshared, *table.rows_in_totals()}
    places = [(columns[column.name], row) for column, row in places if row not in left_out]
    total = _without_spread(summarise(table, places, kind))
    if not (found := total.quantity):
        return total
    return replace(
        total,
        quantity=Quantity(sign * (found.value - 100), found.unit) if sign else found,
        is_noise=all(c.cells[row].is_noise for c, row in places if c.cells[row].quantity),
        is_partial=total.is_partial or bool(unshared),
    )


def _extreme(table: Table, places: Sequence[Place], kind: str) -> Cell:
    cells = [column.cells[row] for column, row in places]
    values = {at: q.value for at, q in enumerate(comparable(table, places)) if q}
    if not values:
        return gap_for(cells)
    extreme = AGGREGATORS[kind](list(values.values()))
    ties = [cells[index] for index, value in values.items() if value == extreme]
    is_partial = len(values) < len(cells) or any(cell.is_partial for cell in ties)
    cell = min(ties, key=lambda cell: cell.is_noise)
    return replace(cell, text="", markup="", remark="", is_best=False, is_partial=is_partial)
