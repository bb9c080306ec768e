"""Horizontal bars: single, grouped or stacked."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from benchpost.benchmarks.display.vega.parts import (
    Scheme,
    Spec,
    by_series,
    layer,
    value_encoding,
    whisker_ends,
)

if TYPE_CHECKING:
    from benchpost.benchmarks.display.chart import Chart, Point

_NAME_HEIGHT, _BAR_HEIGHT, _BAR_GAP, _GROUP_GAP = 20, 17, 2, 9
_NAME_LENGTH = 64


@dataclass
class _BarLayout:
    """Each name stands above its bars, so that a long one takes no width from them."""

    origin: float
    is_log: bool
    height: int = 0
    names: list[Spec] = field(default_factory=list)
    bars: list[Spec] = field(default_factory=list)
    whiskers: list[Spec] = field(default_factory=list)
    labels: list[Spec] = field(default_factory=list)

    def add_name(self, name: str) -> None:
        text = name if len(name) <= _NAME_LENGTH else f"{name[: _NAME_LENGTH - 1]}…"
        self.names.append({"y": self.height + _NAME_HEIGHT / 2, "text": text})
        self.height += _NAME_HEIGHT

    def add_bar(self, points: list[Point], label: str) -> None:
        """One bar, with a segment for each point."""
        top, middle, end = self.height, self.height + _BAR_HEIGHT / 2, self.origin
        for point in points:
            if point.value is not None:
                start, end = end, point.value if self.is_log else end + point.value
                box = {"x": start, "x2": end, "y": top, "y2": top + _BAR_HEIGHT}
                self.bars.append(box | {"series": point.series})
        is_single = len(points) == 1
        if is_single and points[0].spread:
            low, end = whisker_ends(points[0], self.origin if self.is_log else None)
            self.whiskers.append({"x": low, "x2": end, "y": middle})
        is_best = is_single and points[0].is_best
        self.labels.append(
            {"x": max(end, self.origin), "y": middle, "text": label, "best": is_best}
        )
        self.height += _BAR_HEIGHT + _BAR_GAP


def bar_layers(chart: Chart, scheme: Scheme) -> Spec:
    value_axis, origin = value_encoding(chart)
    layout = _BarLayout(origin, chart.is_log)
    for index, category in enumerate(chart.categories):
        layout.add_name(category)
        points = [point for point in chart.points if point.category == category]
        if chart.totals:
            layout.add_bar(points, chart.totals[index])
        for point in () if chart.totals else points:
            layout.add_bar([point], point.text)
        layout.height += _GROUP_GAP
    names, bars, whiskers, labels = layout.names, layout.bars, layout.whiskers, layout.labels
    x, x2, text = {"field": "x", **value_axis}, {"field": "x2"}, {"field": "text"}
    y = {"field": "y", "type": "quantitative", "scale": None, "axis": None}
    caps = [{"x": each[end], "y": each["y"]} for each in whiskers for end in ("x", "x2")]
    colour = by_series(chart, scheme.colours)
    left = {"type": "text", "align": "left", "baseline": "middle"}
    layers = [
        layer(
            bars,
            {"type": "rect", "cornerRadius": 2},
            x=x,
            x2=x2,
            y=y,
            y2={"field": "y2"},
            color=colour,
        ),
        layer(whiskers, {"type": "rule", "strokeWidth": 1.25}, x=x, x2=x2, y=y),
        layer(
            caps,
            {"type": "rule", "strokeWidth": 1.25, "yOffset": -4, "y2Offset": 4},
            x=x,
            y=y,
            y2={"field": "y"},
        ),
        layer(names, left, x={"value": 0}, y=y, text=text),
    ]
    for weight, is_best in (("normal", False), ("bold", True)):
        chosen = [label for label in labels if label["best"] == is_best]
        mark = left | {
            "dx": 6,
            "fontWeight": weight,
            "color": scheme.text if is_best else scheme.muted,
        }
        layers.append(layer(chosen, mark, x=x, y=y, text=text))
    return {
        "height": layout.height,
        "layer": [each for each in layers if each["data"]["values"]],
    }
