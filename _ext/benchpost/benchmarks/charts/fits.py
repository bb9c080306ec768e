"""The flag ``fit``: a least-squares line for each series, straight on the chart's own scales."""

from __future__ import annotations

import math
import re
import statistics
from dataclasses import replace
from typing import TYPE_CHECKING

from benchpost.benchmarks.charts.positions import Spacing
from benchpost.benchmarks.model import error

if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

    from benchpost.benchmarks.charts.canvas import XY
    from benchpost.benchmarks.charts.model import Axis, Chart, Point

_FEWEST_POINTS = 3


def with_fits(chart: Chart) -> Chart:
    """The chart with its equations. Lines from point to point would hide the fitted ones."""
    if chart.x.spacing != Spacing.NUMBER:
        message = f'a fit needs numbers on the x axis, and "{chart.x.title}" is not all numbers'
        raise error(message, 'remove "fit"')
    return replace(chart, is_joined=False, equations=tuple(_equations(chart)))


def _equations(chart: Chart) -> Iterator[str]:
    for panel in chart.panels:
        for series, points in panel.grouped(lambda point: point.series).items():
            name = ", ".join(filter(None, (panel.title, series)))
            drawn = [point for point in points if point.is_drawn]
            if len(drawn) < _FEWEST_POINTS or len({point.x for point in drawn}) == 1:
                message = f'"{name or panel.y.title}" has too few points for a fit'
                raise error(message, f"give it {_FEWEST_POINTS} or more, along the x axis")
            yield ": ".join(filter(None, (name, _equation(drawn, chart.x, panel.y))))


def _equation(points: Sequence[Point], x: Axis, y: Axis) -> str:
    xs = [math.log(p.x or 0) if x.is_log else p.x or 0 for p in points]
    ys = [math.log(p.value or 0) if y.is_log else p.value or 0 for p in points]
    slope, intercept = statistics.linear_regression(xs, ys)
    left, term = "ln y" if y.is_log else "y", "ln x" if x.is_log else "x"
    sign = "−" if intercept < 0 else "+"
    equation = f"{left} = {_written(slope)} {term} {sign} {_written(abs(intercept))}"
    if len(set(ys)) == 1:  # Nothing varies, so there is no share of it to explain.
        return equation
    return f"{equation}, R² = {statistics.correlation(xs, ys) ** 2:.3f}"


def _written(number: float) -> str:
    return re.sub(r"e\+?(-?)0*", r"e\1", f"{float(f'{number:.3g}'):zg}").replace("-", "−")


def segment(points: Sequence[XY], top: float, bottom: float) -> tuple[XY, XY]:
    """The ends of the line through points on the canvas, cut where it would leave the plot."""
    xs, ys = zip(*points, strict=True)
    slope, intercept = statistics.linear_regression(xs, ys)

    def end(x: float) -> XY:
        y = slope * x + intercept
        inside = min(max(y, top), bottom)
        return (x if math.isclose(y, inside) else (inside - intercept) / slope), inside

    return end(min(xs)), end(max(xs))
