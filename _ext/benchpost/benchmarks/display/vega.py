"""A chart as a Vega-Lite specification, for a light or a dark page."""

from __future__ import annotations

import json
import math
import textwrap
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from benchpost.benchmarks.display.numbers import digits

if TYPE_CHECKING:
    from benchpost.benchmarks.display.chart import Chart, Point

_Spec = dict[str, Any]

# Narrow, so that the text is still legible when a phone scales the chart down.
_WIDTH = 400
_LINE_HEIGHT = 250
_FONT_SIZE = 13
_NAME_HEIGHT, _BAR_HEIGHT, _BAR_GAP, _GROUP_GAP = 20, 17, 2, 9
_NAME_LENGTH = 62
_LEGEND_LENGTH = 48
_MAX_TICKS, _MAX_MARKERS = 9, 24
_SHAPES = (
    *("circle", "square", "triangle-up", "diamond"),
    *("triangle-down", "cross", "triangle-right", "triangle-left"),
)


@dataclass(frozen=True)
class Scheme:
    text: str
    muted: str
    grid: str
    colours: tuple[str, ...]
    """From Okabe and Ito's palette, which readers with colour blindness can tell apart."""


LIGHT = Scheme(
    "#1f2328",
    "#5a5c63",
    "#e4e4e8",
    ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#444444", "#b5a900"),
)
DARK = Scheme(
    "#dcdde0",
    "#9ca0a5",
    "#303335",
    ("#56b4e9", "#e69f00", "#009e73", "#cc79a7", "#2b84c4", "#d55e00", "#cccccc", "#f0e442"),
)


def specification(chart: Chart, scheme: Scheme) -> str:
    labels = {"labelFontSize": _FONT_SIZE, "labelColor": scheme.muted}
    axis = {
        **labels,
        "titleFontSize": _FONT_SIZE, "titleColor": scheme.muted, "titleFontWeight": "normal",
        "gridColor": scheme.grid, "domainColor": scheme.muted, "tickColor": scheme.grid,
        "titlePadding": 8, "labelPadding": 4,
    }
    legend = {
        **labels,
        "labelColor": scheme.text, "labelLimit": _WIDTH, "title": None, "orient": "top",
        "columns": _legend_columns(chart), "columnPadding": 16, "offset": 12,
    }
    config = {
        "font": "Inter, Helvetica, Arial, sans-serif",
        "view": {"stroke": None},
        "axis": axis,
        "legend": legend,
        "text": {"fontSize": _FONT_SIZE, "color": scheme.text},
        "rule": {"color": scheme.text},
        "aria": False,
    }
    body = _bars(chart, scheme) if chart.kind == "bar" else _lines(chart, scheme)
    # Inter is wider than the font that the text is measured with.
    padding = {"left": 8, "top": 4, "right": 16, "bottom": 4}
    return json.dumps(
        {"width": _WIDTH, "background": None, "padding": padding, "config": config, **body}
    )


def draw(spec: str) -> str:
    import vl_convert  # Takes half a second.

    return vl_convert.vegalite_to_svg(spec, allowed_base_urls=[])


def _legend_columns(chart: Chart) -> int:
    names = chart.series
    if sum(len(name) + 4 for name in names) <= _LEGEND_LENGTH + 8:
        return len(names)
    return max(1, _LEGEND_LENGTH // (max(map(len, names)) + 4))


def _by_series(chart: Chart, choices: tuple[str, ...]) -> _Spec:
    names = chart.series
    scale = {"domain": names, "range": choices[: len(names)]}
    return {"field": "series", "type": "nominal", "scale": scale} | (
        {} if any(names) else {"legend": None}
    )


def _layer(values: list[_Spec], mark: _Spec, **encoding: _Spec) -> _Spec:
    return {"data": {"values": values}, "mark": mark, "encoding": encoding}


def _value_axis(chart: Chart) -> tuple[_Spec, float]:
    """The encoding of values, and the value at which a bar starts."""
    axis: _Spec = {"title": chart.value_title or None, "tickCount": 5, "domain": False}
    values = [point.value for point in chart.points if point.value is not None]
    if not chart.is_log:
        return {"type": "quantitative", "axis": axis, "scale": {"zero": True}}, 0.0
    highest = max(point.value + (point.spread or 0) for point in chart.points if point.value)
    low, high = math.ceil(math.log10(min(values))) - 1, math.ceil(math.log10(highest))
    powers = range(low, high + 1, math.ceil((high - low + 1) / 6))
    axis |= _ticks(
        {10.0**n: digits(10.0**n, -n, is_grouped=True) if abs(n) < 7 else f"1e{n}" for n in powers}
    )
    scale = {"type": "log", "domain": [10.0**low, 10.0**high], "nice": False}
    return {"type": "quantitative", "axis": axis, "scale": scale}, 10.0**low


def _ticks(labels: dict[float, str]) -> _Spec:
    values = list(labels)
    index = f"indexof({json.dumps(values)}, datum.value)"
    return {"values": values, "labelExpr": f"{json.dumps(list(labels.values()))}[{index}]"}


def _whiskers(point: Point, floor: float | None) -> tuple[float, float]:
    value, spread = point.value or 0.0, point.spread or 0.0
    return value - spread if floor is None else max(floor, value - spread), value + spread


def _bars(chart: Chart, scheme: Scheme) -> _Spec:
    """Each name stands above its bars, so that a long one takes no width from them."""
    value_axis, origin = _value_axis(chart)
    names, bars, whiskers, labels = [], [], [], []
    top = 0
    for category in chart.categories:
        name = category if len(category) <= _NAME_LENGTH else f"{category[: _NAME_LENGTH - 1]}…"
        names.append({"y": top + _NAME_HEIGHT / 2, "text": name})
        top += _NAME_HEIGHT
        start = origin
        points = [point for point in chart.points if point.category == category]
        for point in points:
            middle, end = top + _BAR_HEIGHT / 2, start
            if point.value is not None:
                end = start + point.value if chart.is_stacked else point.value
                bar = {"x": start, "x2": end, "y": top, "y2": top + _BAR_HEIGHT}
                bars.append(bar | {"series": point.series})
            if chart.is_stacked:
                start = end
                continue
            if point.spread:
                low, end = _whiskers(point, origin if chart.is_log else None)
                whiskers.append({"x": low, "x2": end, "y": middle})
            labels.append(
                {"x": max(end, origin), "y": middle, "text": point.text, "best": point.is_best}
            )
            top += _BAR_HEIGHT + _BAR_GAP
        top += _GROUP_GAP + (_BAR_HEIGHT if chart.is_stacked else 0)
    x, x2, text = {"field": "x", **value_axis}, {"field": "x2"}, {"field": "text"}
    y = {"field": "y", "type": "quantitative", "scale": None, "axis": None}
    caps = [{"x": each[end], "y": each["y"]} for each in whiskers for end in ("x", "x2")]
    colour = _by_series(chart, scheme.colours)
    left = {"type": "text", "align": "left", "baseline": "middle"}
    layers = [
        _layer(
            bars,
            {"type": "rect", "cornerRadius": 2},
            x=x,
            x2=x2,
            y=y,
            y2={"field": "y2"},
            color=colour,
        ),
        _layer(whiskers, {"type": "rule", "strokeWidth": 1.25}, x=x, x2=x2, y=y),
        _layer(
            caps,
            {"type": "rule", "strokeWidth": 1.25, "yOffset": -4, "y2Offset": 4},
            x=x,
            y=y,
            y2={"field": "y"},
        ),
        _layer(names, left, x={"value": 0}, y=y, text=text),
    ]
    for weight, is_best in (("normal", False), ("bold", True)):
        chosen = [label for label in labels if label["best"] == is_best]
        mark = left | {
            "dx": 6,
            "fontWeight": weight,
            "color": scheme.text if is_best else scheme.muted,
        }
        layers.append(_layer(chosen, mark, x=x, y=y, text=text))
    return {"height": top, "layer": [layer for layer in layers if layer["data"]["values"]]}


def _lines(chart: Chart, scheme: Scheme) -> _Spec:
    value_axis, origin = _value_axis(chart)
    y = {"field": "y", **value_axis}
    is_numeric = chart.points[0].x is not None
    axis: _Spec = {"title": chart.category_title or None, "grid": False, "labelAngle": 0}
    axis |= {"labelOverlap": "greedy", "labelSeparation": 6, "tickColor": scheme.muted}
    if is_numeric:
        ticks = {point.x or 0.0: point.category for point in chart.points}
        axis |= (
            _ticks(dict(sorted(ticks.items()))) if len(ticks) <= _MAX_TICKS else {"tickCount": 6}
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
        low, high = _whiskers(point, origin if chart.is_log else None)
        position = point.x if is_numeric else order[point.category]
        value = {"x": position, "y": point.value, "series": point.series}
        values.append(value | ({"low": low, "high": high} if point.spread else {}))
    colour = _by_series(chart, scheme.colours)
    layers = [_layer(values, {"type": "line", "strokeWidth": 2}, x=x, y=y, color=colour)]
    if spread := [value for value in values if "low" in value]:
        rule, low_y = {"type": "rule", "strokeWidth": 1.25}, y | {"field": "low"}
        layers.append(_layer(spread, rule, x=x, y=low_y, y2={"field": "high"}, color=colour))
    # Shapes tell the lines apart without colour. On a dense line, a few of them are enough.
    step = math.ceil(len(order) / _MAX_MARKERS)
    marked = [v for v, p in zip(values, chart.points, strict=True) if not order[p.category] % step]
    marker = {"type": "point", "filled": True, "size": 64, "opacity": 1}
    layers.append(_layer(marked, marker, x=x, y=y, color=colour, shape=_by_series(chart, _SHAPES)))
    return {"height": _LINE_HEIGHT, "layer": layers}


def _wrapped(names: list[str]) -> list[list[str]]:
    width = max(8, _NAME_LENGTH // len(names) - 2)
    return [textwrap.wrap(name, width, max_lines=3, placeholder="…") for name in names]
