"""From the table as it was read to the table as it is shown, one option at a time."""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from benchpost.benchmarks import lookup, syntax
from benchpost.benchmarks.model import Role, error
from benchpost.benchmarks.options import Option
from benchpost.benchmarks.redaction import forget_private_text
from benchpost.benchmarks.steps import (
    arrange,
    baselines,
    comparisons,
    directions,
    footers,
    formulas,
    pivot,
    reshape,
    roles,
    runs,
    scales,
    summaries,
)

if TYPE_CHECKING:
    from collections.abc import Callable

    from benchpost.benchmarks.model import Table
    from benchpost.benchmarks.options import Options
    from benchpost.util.problems import Problem

MAX_ROWS = 10_000
MAX_COLUMNS = 100

_MAKE_RIVALS = {"better", "baseline", "pivot", "labels"}
_COMPUTE = {"better", "baseline", "runs", "pivot", "compute", "summary", "chart", *summaries.KINDS}


def finish(table: Table, options: Options, warn: Callable[[Problem], None]) -> Table:
    """Apply the options. ``warn`` hears of typed numbers that are wrong; errors are raised."""

    def step(name: str, apply: Callable[[Table, str], Table], *, always: bool = False) -> None:
        nonlocal table
        if always or name in options:
            with options.get(name, Option("")).blamed() as text:
                table = apply(table, text)

    step("numbers", roles.with_leading_numbers)
    measured = _named_as_results(table, options)
    is_computed, is_across = bool(options.keys() & _COMPUTE), _is_across(table, options)
    table = roles.inferred(table, measured, is_computed=is_computed, is_across=is_across)
    step("filter", reshape.filtered)
    step("labels", reshape.with_labels)
    table = runs.with_runs_of_medians(table)
    step("spread", runs.with_spread)
    step("runs", runs.merged)
    step("pivot", pivot.pivoted)
    table = reshape.with_default_labels(table)
    step("unit", scales.with_units_assumed)
    step("rows", arrange.with_rows)
    _check_limit(table.height, MAX_ROWS, "rows", "choose fewer with :filter: or :rows:")
    reshape.check_labels(table)
    table = roles.with_versions_as_text(table)
    for kind in summaries.KINDS:
        step(kind, partial(summaries.added, kind=kind, warn=warn))
    step("percentiles", partial(runs.with_percentiles, warn=warn))
    step("test", runs.with_test)
    step("compute", partial(formulas.added, warn=warn))
    step("better", directions.with_directions, always=True)
    step("baseline", baselines.with_baseline)
    for name in ("better", "compare") if table.is_across else ():
        step(name, lambda table, _: roles.without_doubtful_rivals(table, measured))
    if table.is_stepwise:  # The row above is the one that the reader sees above.
        step("sort", arrange.sorted_by)
    step("compare", partial(comparisons.added, warn=warn))
    if not table.is_suite or options.keys() & _MAKE_RIVALS:
        table = directions.with_best_marked(table)
    if not table.is_stepwise:
        step("sort", arrange.sorted_by)
    step("columns", arrange.with_columns)
    step("unit", scales.with_units, always=True)
    step("decimals", scales.with_decimals)
    _check_limit(len(table.shown), MAX_COLUMNS, "columns", "choose fewer with :columns:")
    step("summary", footers.added)
    return forget_private_text(table)


def _named_as_results(table: Table, options: Options) -> set[str]:
    """The columns that an option treats as measurements by name, whatever they look like."""

    def text(name: str) -> str:
        return " ".join(options.get(name, Option("")).text.split())

    names = [name for name, way in syntax.assignments(text("better")) if way != "neither"]
    names += [*syntax.split(runs.request(text("runs"))[1]), text("baseline")]
    names += syntax.split(syntax.cut(text("pivot"), " by ", last=True)[0])
    plain = (name for name in names if name and "*" not in name and ".." not in name)
    return {column.name for name in plain for column in lookup.matching_columns(table, name)}


def _is_across(table: Table, options: Options) -> bool:
    """Whether an option compares or sums up the columns of each row."""
    better, baseline = (options.get(name, Option("")).text for name in ("better", "baseline"))
    names = {lookup.fold(column.name) for column in table.columns[1:]} - {""}
    is_summed_up = any(
        options[kind].text.strip() == "*" for kind in options.keys() & summaries.KINDS
    )
    return is_summed_up or " across" in better or lookup.fold(baseline) in names


def most_rows(options: Options) -> int | None:
    """The limit on a file's rows, unless an option may yet make them fewer."""
    return None if options.keys() & {"filter", "runs", "pivot", "rows"} else MAX_ROWS


def as_read(table: Table) -> Table | None:
    """What to show when the options fail: the table itself, unless that is too large."""
    if table.height > MAX_ROWS or len(table.shown) > MAX_COLUMNS:
        return None
    unknown = (column for column in table.columns if column.role == Role.UNKNOWN)
    table = table.updated(replace(column, role=Role.MEASUREMENT) for column in unknown)
    return reshape.with_default_labels(table)


def _check_limit(count: int, limit: int, things: str, remedy: str) -> None:
    if count > limit:
        raise error(f"the table would show {count:,} {things}, and the limit is {limit:,}", remedy)
