"""The Pareto frontier: the points that no other beats on one axis without losing on the other."""

from __future__ import annotations

import math
from dataclasses import replace
from typing import TYPE_CHECKING

from benchpost.benchmarks.model import Better, error

if TYPE_CHECKING:
    from benchpost.benchmarks.charts.model import Axis, Chart, Panel


def with_frontier(chart: Chart) -> Chart:
    """The chart with each panel's frontier marked, over all of its series."""
    return replace(chart, panels=tuple(_marked(panel, chart.x) for panel in chart.panels))


def _sign(axis: Axis) -> int:
    if not axis.better:
        name = axis.columns[0]
        remedy = f'if it is a result, add "{name} = lower" or "{name} = higher" to :better:'
        raise error(f'a frontier needs to know which way "{name}" is better', remedy)
    return 1 if axis.better == Better.LOWER else -1


def _marked(panel: Panel, x: Axis) -> Panel:
    across, up = _sign(x), _sign(panel.y)
    costs = [
        None if point.x is None or point.value is None else (point.x * across, point.value * up)
        for point in panel.points
    ]
    frontier, least = set(), math.inf
    for cost in sorted(filter(None, costs)):
        if cost[1] < least:
            frontier.add(cost)
            least = cost[1]
    pairs = zip(panel.points, costs, strict=True)
    return replace(panel, points=tuple(replace(p, is_frontier=c in frontier) for p, c in pairs))
