"""From a table as it was read to the table as it is shown: describe it, then compute."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from typing import TYPE_CHECKING, TypeVar

from benchpost.benchmarks import options as o
from benchpost.benchmarks.compute import comparisons, formulas, layout, reshape, summaries
from benchpost.benchmarks.describe import contest, labels, schema
from benchpost.benchmarks.model import Question, Topic, ask_about, error
from benchpost.benchmarks.read.redaction import forget_private_text
from benchpost.benchmarks.read.source import MAX_ROWS
from benchpost.util.problems import InputError

if TYPE_CHECKING:
    from collections.abc import Callable

    from benchpost.benchmarks.model import Doubt, Table
    from benchpost.benchmarks.options import Option, Options
    from benchpost.util.problems import Problem

T = TypeVar("T")

MAX_COLUMNS = 100


@dataclass
class Outcome:
    """What comes of a table if every question gets the answer that the hints suggest."""

    options: Options
    """With those answers."""
    doubts: list[Doubt] = field(default_factory=list)
    table: Table | None = None
    failure: InputError | None = None
    warnings: list[Problem] = field(default_factory=list)
    """Of typed numbers that do not follow from the table."""


def finish(
    table: Table,
    options: Options,
    warn: Callable[[Problem], None],
    reread: Callable[[Options], Table] | None = None,
) -> Table:
    """Apply the options, or raise ``InputError``: one ``Question`` if there are doubts."""
    outcome = follow_hints(table, options, reread)
    if outcome.doubts:
        raise Question(outcome.doubts, outcome.options.lines_for(outcome.doubts))
    for problem in outcome.warnings:
        warn(problem)
    if outcome.failure:
        raise outcome.failure
    assert outcome.table
    return outcome.table


def follow_hints(
    table: Table, options: Options, reread: Callable[[Options], Table] | None = None
) -> Outcome:
    """Apply the options, and start again with the suggested answer whenever a step asks."""
    outcome = Outcome(options)
    while not outcome.table and not outcome.failure:
        outcome.warnings = []
        try:
            if reread and outcome.options.text(o.RECORDS) != options.text(o.RECORDS):
                table, options = reread(outcome.options), outcome.options
            finished = _apply(table, outcome.options, outcome.warnings.append)
            if any(doubt.option == o.LABELS.name for doubt in outcome.doubts):
                labels.ask_to_regroup(finished, outcome.options)
            outcome.table = finished
        except Question as question:
            new = [doubt for doubt in question.doubts if doubt not in outcome.doubts]
            outcome.options = outcome.options.with_answers(new)
            outcome.doubts += new
            outcome.failure = None if new else question
        except InputError as failure:
            outcome.failure = failure
            if table.mismatch:
                message = f"{failure.problem.message} ({table.mismatch})"
                failure.problem = replace(failure.problem, message=message)
    return outcome


def _apply(table: Table, options: Options, warn: Callable[[Problem], None]) -> Table:
    def step(option: Option[T], apply: Callable[[Table, T], Table]) -> None:
        nonlocal table
        if option in options:
            with options.using(option) as value:
                table = apply(table, value)

    table = labels.label_files(table, options)
    words = (cell.text for column in table.columns for cell in column.cells if not cell.quantity)
    options = options.with_names_quoted({*(column.name for column in table.columns), *words})
    table = schema.describe_columns(table, options)
    step(o.FILTER, layout.filter_rows)
    table = schema.describe_rows(labels.apply_declared(table, options), options)
    step(o.SPREAD, summaries.set_spread)
    step(o.RUNS, reshape.merge_runs)
    step(o.PIVOT, reshape.pivot)
    table = labels.apply_default(table, is_computed=schema.is_computed(table, options))
    step(o.UNIT, schema.assume_units)
    step(o.ROWS, layout.choose_rows)
    _check_limit(table.height, MAX_ROWS, "rows", "choose fewer with :filter: or :rows:")
    table = schema.doubt_totals(labels.require_unique(table, options), options)

    for option in (o.MEAN, o.MEDIAN, o.GEOMEAN):
        step(option, partial(summaries.add_summary, kind=option.name, warn=warn))
    step(o.PERCENTILES, partial(summaries.add_percentiles, warn=warn))
    step(o.TEST, summaries.set_test)
    step(o.COMPUTE, partial(formulas.add_formulas, warn=warn))

    step(o.BASELINE, contest.set_baseline)
    table = contest.set_directions(table, options)
    if table.is_stepwise:  # The row above is the one that the reader sees above.
        step(o.SORT, layout.sort_rows)
    step(o.COMPARE, partial(comparisons.add_comparisons, warn=warn))
    table = comparisons.mark_best(table)
    comparisons.check_bold(table, warn)

    if not table.is_stepwise:
        step(o.SORT, layout.sort_rows)
    table = replace(table, has_chosen_order=o.SORT in options or o.ROWS in options)
    step(o.COLUMNS, layout.choose_columns)
    with options.using(o.UNIT) as units:
        table = layout.convert_units(table, units)
    step(o.DECIMALS, layout.set_decimals)
    _check_limit(len(table.shown), MAX_COLUMNS, "columns", "choose fewer with :columns:")
    _ask_about_directions(table)
    step(o.SUMMARY, summaries.add_footers)
    if o.CHART in options:
        _ask_for_chart(table, options)
    return forget_private_text(table)


def _ask_about_directions(table: Table) -> None:
    """Ask about the results whose direction the page shows or has computed with."""
    hows = (column.comparison for column in table.columns if column.comparison)
    compared = [table.column(how.source) for how in hows if how.form in o.DIRECTED_FORMS]
    shown = [c for c in table.results if not c.is_hidden and any(x.better for x in c.cells)]
    ask_about([*shown, *compared], Topic.ROLE, Topic.DIRECTION)


def _ask_for_chart(table: Table, options: Options) -> None:
    """Raise the chart's questions with the table's. Its other faults cost only the chart."""
    from benchpost.benchmarks.charts.plan import encode

    try:
        encode(table, options)
    except Question:
        raise
    except InputError:
        return


def as_read(table: Table) -> Table | None:
    """What to show when the options fail: the table itself, unless that is too large."""
    table = labels.label_files(table, o.Options())
    if table.height > MAX_ROWS or len(table.shown) > MAX_COLUMNS:
        return None
    with suppress(InputError):
        table = schema.describe_columns(table, o.Options())
    return forget_private_text(labels.apply_default(table, is_computed=False))


def _check_limit(count: int, limit: int, things: str, remedy: str) -> None:
    if count > limit:
        raise error(f"the table would show {count:,} {things}, and the limit is {limit:,}", remedy)
