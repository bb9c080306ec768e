"""From the table as it was read to the table as it is shown, one option at a time."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from benchpost.benchmarks.model import error
from benchpost.benchmarks.options import Option
from benchpost.benchmarks.steps import (
    arrange,
    comparisons,
    directions,
    formulas,
    reshape,
    roles,
    scales,
    summaries,
)

if TYPE_CHECKING:
    from collections.abc import Callable

    from benchpost.base.problems import Problem
    from benchpost.benchmarks.model import Table
    from benchpost.benchmarks.options import Options

MAX_ROWS = 10_000
MAX_COLUMNS = 100

_MAKE_RIVALS = {"better", "baseline", "pivot", "labels"}


def finish(table: Table, options: Options, warn: Callable[[Problem], None]) -> Table:
    """Apply the options. ``warn`` hears of typed numbers that are wrong; errors are raised."""

    def step(name: str, apply: Callable[[Table, str], Table], *, always: bool = False) -> None:
        nonlocal table
        if always or name in options:
            with options.get(name, Option("")).blamed() as text:
                table = apply(table, text)

    table = roles.inferred(table)
    step("filter", reshape.filtered)
    step("labels", reshape.with_labels)
    step("runs", reshape.with_runs_merged)
    step("pivot", reshape.pivoted)
    table = reshape.with_default_labels(table)
    step("unit", scales.with_units_assumed)
    step("rows", arrange.with_rows)
    _check_limit(table.height, MAX_ROWS, "rows", "choose fewer with :filter: or :rows:")
    reshape.check_labels(table)
    for kind in summaries.KINDS:
        step(kind, partial(summaries.added, kind=kind, warn=warn))
    step("compute", partial(formulas.added, warn=warn))
    step("better", directions.with_directions, always=True)
    step("baseline", comparisons.with_baseline)
    step("compare", partial(comparisons.added, warn=warn))
    if not table.is_suite or options.keys() & _MAKE_RIVALS:
        table = directions.with_best_marked(table)
    step("sort", arrange.sorted_by)
    step("columns", arrange.with_columns)
    step("unit", scales.with_units, always=True)
    step("decimals", scales.with_decimals)
    _check_limit(len(table.shown), MAX_COLUMNS, "columns", "choose fewer with :columns:")
    return table


def most_rows(options: Options) -> int | None:
    """The limit on a file's rows, unless an option may yet make them fewer."""
    return None if options.keys() & {"filter", "runs", "pivot", "rows"} else MAX_ROWS


def as_read(table: Table) -> Table | None:
    """What to show when the options fail: the table itself, unless that is too large."""
    if table.height > MAX_ROWS or len(table.shown) > MAX_COLUMNS:
        return None
    return reshape.with_default_labels(roles.inferred(table))


def _check_limit(count: int, limit: int, things: str, remedy: str) -> None:
    if count > limit:
        raise error(f"the table would show {count:,} {things}, and the limit is {limit:,}", remedy)
