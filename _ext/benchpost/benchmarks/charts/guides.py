"""``:rule:`` and ``:range:``: reference lines, and the limits of an axis."""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from benchpost.benchmarks import lookup
from benchpost.benchmarks.charts.model import Rule
from benchpost.benchmarks.charts.positions import Spacing
from benchpost.benchmarks.model import error
from benchpost.benchmarks.options import RANGE, RULE, cut, parse_renaming, unquote
from benchpost.benchmarks.ordering import parse_instant
from benchpost.benchmarks.quantities import parse_quantity
from benchpost.benchmarks.rounding import digits, with_unit
from benchpost.benchmarks.units import NUMBER

if TYPE_CHECKING:
    from collections.abc import Callable

    from benchpost.benchmarks.charts.model import Axis, Chart
    from benchpost.benchmarks.model import Table
    from benchpost.benchmarks.options import Options

MAX_RULES = 4


def with_guides(chart: Chart, table: Table, options: Options) -> Chart:
    """The chart with its reference lines and limits."""
    with options.using(RULE) as items:
        if len(items) > MAX_RULES:
            raise error(f"a chart holds at most {MAX_RULES} rules", "remove some")
        for item, label in map(parse_renaming, items):
            chart = _changed(chart, table, item, partial(_with_rule, label=label))
    with options.using(RANGE) as items:
        for item in items:
            chart = _changed(chart, table, item, _with_limits)
        for panel in chart.panels if chart.kind.starts_at_zero else ():
            _check_zero(panel.y)
    return chart


def _changed(chart: Chart, table: Table, item: str, change: Callable[[Axis, str], Axis]) -> Chart:
    """Apply ``Column = text`` to that column's axis, and bare text to the axis of values."""
    name, text = cut(item, "=", last=True)
    if not text:
        if not (axis := chart.shared_y):
            raise error("the panels have different axes", f'say which, as in "Name = {item}"')
        column, text = axis.columns[0], name
    else:
        column = lookup.find_column(table, name).name
    if column in chart.x.columns and chart.kind.has_lines:
        return replace(chart, x=change(chart.x, text))
    if all(column not in panel.y.columns for panel in chart.panels):
        known = f'"{chart.panels[0].y.columns[0]}"'
        raise error(f'the chart has no scale of "{column}"', f"name one that it has, as {known}")
    panels = (
        replace(panel, y=change(panel.y, text)) if column in panel.y.columns else panel
        for panel in chart.panels
    )
    return replace(chart, panels=tuple(panels))


def _position(axis: Axis, text: str) -> float:
    """Where a typed number, date or name lies on an axis. A bare number is in the axis's unit."""
    text = unquote(text)
    if axis.spacing == Spacing.ORDER:
        stops = {name: position for position, name in axis.stops}
        if text not in stops:
            raise lookup.unknown(axis.title, text, stops)
        return stops[text]
    if axis.spacing == Spacing.TIME:
        if (time := parse_instant(text)) is None:
            raise error(f'"{text}" is not a date', "write it like 2025-03-01")
        return time
    if not (quantity := parse_quantity(text)):
        raise error(f'"{text}" is not a number', 'write a rule like "200 ms as Target"')
    if axis.unit.dimension and not quantity.unit.dimension:
        value = quantity.to(NUMBER).value
    elif quantity.unit.dimension == axis.unit.dimension:
        value = quantity.to(axis.unit).value
    else:
        unit = f"in {axis.unit.symbol}" if axis.unit.dimension else "without a unit"
        raise error(f'"{text}" does not fit an axis {unit}', f"give it {unit}")
    if axis.is_log and value <= 0:
        raise error(f'"{text}" has no place on a logarithmic axis', "give a number above zero")
    return value


def _with_rule(axis: Axis, text: str, label: str) -> Axis:
    value, text = _position(axis, text), unquote(text)
    if axis.unit.dimension and (quantity := parse_quantity(text)) and quantity.unit == NUMBER:
        text = with_unit(text, axis.unit)
    rule = Rule(value, f"{label} ({text})" if label else text)
    low, high = min(axis.low, value), max(axis.high, value)
    return replace(axis, low=low, high=high, rules=(*axis.rules, rule))


def _with_limits(axis: Axis, text: str) -> Axis:
    ends = cut(text, "..")
    if ".." not in text or not any(ends) or axis.spacing == Spacing.ORDER:
        remedy = 'on an axis of numbers or dates, write "0 .. 100", "0 .." or ".. 100"'
        raise error(f'"{text}" is not a range', remedy)
    low, high = (_position(axis, end) if end else None for end in ends)
    if low is not None and high is not None and low >= high:
        raise error(f'the range "{text}" is empty', "put the lower limit first")
    slack = max(abs(axis.low), abs(axis.high)) * 1e-12
    if (low is not None and axis.low < low - slack) or (
        high is not None and axis.high > high + slack
    ):
        reach = " to ".join(digits(end, None) for end in (axis.low, axis.high))
        reach = f", which runs from {reach}" if axis.spacing == Spacing.NUMBER else ""
        message = f'the range "{text}" would cut off part of the chart{reach}'
        raise error(message, "widen it, or leave rows out with :filter:")
    return replace(axis, limits=(low, high))


def _check_zero(axis: Axis) -> None:
    low, high = axis.limits
    if not axis.is_log and ((low or 0) > 0 or (high or 0) < 0):
        remedy = 'include 0 in the range, or show small differences with "scatter" or "line"'
        raise error("bars start at zero, or their lengths would mislead", remedy)
