"""Lines with markers and error bars."""

from __future__ import annotations

import json
import math
import textwrap
from typing import TYPE_CHECKING

from benchpost.benchmarks.display.vega.parts import (
    Scheme,
    Spec,
    by_series,
    fixed_ticks,
    layer,
    value_encoding,
    whisker_ends,
)

if TYPE_CHECKING:
    from benchpost.benchmarks.display.chart import Chart

_HEIGHT = 220
_AXIS_LENGTH = 54  # In characters.
_MAX_TICKS, _MAX_MARKERS = 9, 24
_SHAPES = (
    *("circle", "square", "triangle-up", "diamond"),
    *("triangle-down", "cross", "triangle-right", "triangle-left"),
)


def line_layers(chart: Chart, scheme: Scheme) -> Spec:
    value_axis, origin = value_encoding(chart)
    y = {"field": "y", **value_axis}
    is_numeric = chart.points[0].x is not None
    axis: Spec = {"title": chart.category_title or None, "grid": False, "labelAngle": 0}
    axis |= {"labelOverlap": "greedy", "labelSeparation": 6, "tickColor": scheme.muted}
    if is_numeric:
        ticks = {point.x or 0.0: point.category for point in chart.points}
        axis |= (
            fixed_ticks(dict(sorted(ticks.items())))
            if len(ticks) <= _MAX_TICKS
            else {"tickCount": 6}
        )
        scale = {
            "type": "log" if chart.is_log_x else "linear",
            "zero": False,
            "nice": False,
            "padding": 10,
        }
        x = {"field": "x", "type": "quantitative", "scale": scale, "axis": axis}
    else:
        axis |= {"labelExpr": f"{json.dumps(_wrapped(chart.categories))}[datum.value]"}
        x = {"field": "x", "type": "ordinal", "axis": axis}
    order = {name: index for index, name in enumerate(chart.categories)}
    values = []
    for point in chart.points:
        low, high = whisker_ends(point, origin if chart.is_log else None)
        position = point.x if is_numeric else order[point.category]
        value = {"x": position, "y": point.value, "series": point.series}
        values.append(value | ({"low": low, "high": high} if point.spread else {}))
    colour = by_series(chart, scheme.colours)
    layers = [layer(values, {"type": "line", "strokeWidth": 2}, x=x, y=y, color=colour)]
    if spread := [value for value in values if "low" in value]:
        rule, low_y = {"type": "rule", "strokeWidth": 1.25}, y | {"field": "low"}
        layers.append(layer(spread, rule, x=x, y=low_y, y2={"field": "high"}, color=colour))
    # Shapes tell the lines apart without colour. On a dense line, a few of them are enough.
    step = math.ceil(len(order) / _MAX_MARKERS)
    marked = [v for v, p in zip(values, chart.points, strict=True) if not order[p.category] % step]
    marker = {"type": "point", "filled": True, "size": 64, "opacity": 1}
    layers.append(layer(marked, marker, x=x, y=y, color=colour, shape=by_series(chart, _SHAPES)))
    return {"height": _HEIGHT, "layer": layers}


def _wrapped(names: list[str]) -> list[list[str]]:
    width = max(8, _AXIS_LENGTH // len(names) - 2)
    return [textwrap.wrap(name, width, max_lines=3, placeholder="…") for name in names]
