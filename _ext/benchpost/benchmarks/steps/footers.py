"""``:summary:``: rows at the foot of a table, and the summaries that ``[*]`` quotes."""

from __future__ import annotations

import math
import re
from dataclasses import replace
from typing import TYPE_CHECKING

from benchpost.benchmarks import lookup, syntax
from benchpost.benchmarks.model import Footer, Role, comparable, error
from benchpost.benchmarks.quantities import Quantity
from benchpost.benchmarks.steps.summaries import AGGREGATES, summary, without_spread

if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

    from benchpost.benchmarks.model import Cell, Column, Table
    from benchpost.benchmarks.steps.baselines import Place

_TOTAL = re.compile(
    r"(?:grand )?totals?|sum|all|overall|average|avg\.?|(?:geo\.? ?|geometric )?mean|median"
    r"|合计|总计|合計|平均值?",
    re.IGNORECASE,
)
# Whether each percentage rises or falls with the ratio that it stands for.
_SHARES = {"gain": 1, "change": 1, "reduction": -1}


def added(table: Table, text: str) -> Table:
    """``geomean``, or ``mean of A, B as Average, max of C``."""
    footers, groups, typed = [], _groups(table), typed_totals(table)
    for kind, names, name in _requests(text):
        columns = lookup.find_results(table, names) or _usual_columns(table, kind)
        if not columns or any(c.role == Role.LABEL or not c.is_numeric for c in columns):
            raise error(f"there are no results to take the {kind} of", "name columns of numbers")
        columns += [
            each for column in columns for each in table.inlined(column) if kind == "geomean"
        ]
        for rival, rows in groups.items():
            cells = {}
            for column in columns:
                kept = [r for r in rows if r not in typed and not column.cells[r].is_baseline]
                if kept:
                    cells[column.name] = summed_up(table, [(column, row) for row in kept], kind)
            footers += [Footer(kind, cells, name, rival)] if cells else []
    return replace(table, footers=tuple(footers))


def _requests(text: str) -> Iterator[tuple[str, list[str], str]]:
    requests: list[tuple[str, list[str], list[str]]] = []
    for item in syntax.split(text):
        rest, name = syntax.renaming(item)
        kind, first = syntax.cut(rest, " of ")
        if kind in AGGREGATES:
            requests.append((kind, [first] if first else [], [name]))
        elif requests and requests[-1][1]:
            requests[-1][1].append(rest)
            requests[-1][2].append(name)
        else:
            raise lookup.unknown("summary", kind, AGGREGATES)
    return ((kind, columns, names[-1]) for kind, columns, names in requests)


def _usual_columns(table: Table, kind: str) -> list[Column]:
    """Ratios have a geometric mean, but no sum, and their plain mean depends on the baseline."""

    def fits(column: Column) -> bool:
        if not column.comparison:
            return column.role == Role.MEASUREMENT and column.is_numeric
        is_difference = column.comparison.form == "difference"
        return kind != "geomean" if is_difference else kind not in ("mean", "sum")

    return [column for column in table.shown if fits(column) and column.is_numeric]


def _groups(table: Table) -> dict[str, list[int]]:
    """Where the same rivals meet in group after group, each has a summary of its own."""
    labels, varying = table.labels, table.rival_labels or (len(table.labels) - 1,)
    rivals = table.rows_by([labels[index] for index in varying])
    if len(table.rivals()) == 1 or len(rivals) in (1, table.height) or table.is_across:
        return {"": list(range(table.height))}
    return {", ".join(key): rows for key, rows in rivals.items()}


def typed_totals(table: Table) -> set[int]:
    """The rows that sum up the others already, by their name and by their numbers."""
    named = {row for row, key in enumerate(table.keys()) if any(map(_TOTAL.fullmatch, key))}
    others = [row for row in range(table.height) if row not in named]

    def is_total(column: Column, row: int) -> bool:
        cells = [column.cells[each].quantity for each in (row, *others)]
        if not cells[0] or len({q.unit.dimension for q in cells if q}) > 1:
            return False
        own, *rest = (q.value * q.unit.scale for q in cells if q)
        kinds = ["mean", "median", "sum", *["geomean"] * (min(rest, default=0) > 0)]
        low, high = (end * cells[0].unit.scale for end in cells[0].bounds)
        totals = [AGGREGATES[kind](rest) for kind in kinds if len(rest) > 1]
        return any(
            low <= total <= high or math.isclose(own, total, rel_tol=0.01) for total in totals
        )

    return {row for row in named if any(is_total(column, row) for column in table.results)}


def summed_up(table: Table, places: Sequence[Place], kind: str) -> Cell:
    """One number for cells of different rows. Gaps are left out, and the result says so."""
    how = places[0][0].comparison
    if kind == "sum" and how and how.form != "difference":
        raise error(f"values of {how.form} have no sum", 'take their "geomean" or "median"')
    cells = [column.cells[row] for column, row in places]
    if kind in ("min", "max") and any(found := comparable(table, places)):
        values = {index: quantity.value for index, quantity in enumerate(found) if quantity}
        extreme = AGGREGATES[kind](list(values.values()))
        ties = [cells[index] for index, value in values.items() if value == extreme]
        is_partial = len(values) < len(cells) or any(cell.is_partial for cell in ties)
        cell = min(ties, key=lambda cell: cell.is_noise)
        return replace(cell, text="", markup="", remark="", is_best=False, is_partial=is_partial)
    sign = _SHARES.get(how.form, 0) if how and kind == "geomean" else 0

    def plain(cell: Cell) -> Cell:
        """Without its runs, and a change as the ratio that it stands for."""
        found = cell.quantity
        value = found and (100 + sign * found.value if sign else found.value)
        return replace(cell, quantity=found and Quantity(value or 0.0, found.unit))

    columns = {column.name: column for column, _ in places}
    columns = {name: replace(c, cells=tuple(map(plain, c.cells))) for name, c in columns.items()}
    total = without_spread(summary(table, [(columns[c.name], row) for c, row in places], kind))
    if sign and total.quantity:
        total = replace(
            total, quantity=Quantity(sign * (total.quantity.value - 100), total.quantity.unit)
        )
    return replace(
        total,
        is_noise=all(cell.is_noise for cell in cells if cell.quantity) and bool(total.quantity),
    )
