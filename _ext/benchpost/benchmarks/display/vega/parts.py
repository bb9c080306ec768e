"""What bar and line charts share."""

from __future__ import annotations

import json
import math
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from benchpost.benchmarks.display.numbers import digits

if TYPE_CHECKING:
    from benchpost.benchmarks.display.chart import Chart, Point

Spec = dict[str, Any]


@dataclass(frozen=True)
class Scheme:
    text: str
    muted: str
    grid: str
    colours: tuple[str, ...]
    """From Okabe and Ito's palette, which readers with colour blindness can tell apart."""


def by_series(chart: Chart, choices: tuple[str, ...]) -> Spec:
    names = chart.series
    scale = {"domain": names, "range": choices[: len(names)]}
    return {"field": "series", "type": "nominal", "scale": scale} | (
        {} if any(names) else {"legend": None}
    )


def layer(values: list[Spec], mark: Spec, **encoding: Spec) -> Spec:
    return {"data": {"values": values}, "mark": mark, "encoding": encoding}


def value_encoding(chart: Chart) -> tuple[Spec, float]:
    """The encoding of values, and the value at which a bar starts."""
    axis: Spec = {
        "title": chart.value_title or None,
        "tickCount": 4,
        "domain": False,
        "labelFlush": False,
    }
    values = [point.value for point in chart.points if point.value is not None]
    if not chart.is_log:
        return {"type": "quantitative", "axis": axis, "scale": {"zero": True}}, 0.0
    highest = max(point.value + (point.spread or 0) for point in chart.points if point.value)
    low, high = math.ceil(math.log10(min(values))) - 1, math.ceil(math.log10(highest))
    powers = range(low, high + 1, math.ceil((high - low + 1) / 6))
    axis |= fixed_ticks(
        {10.0**n: digits(10.0**n, -n, is_grouped=True) if abs(n) < 7 else f"1e{n}" for n in powers}
    )
    scale = {"type": "log", "domain": [10.0**low, 10.0**high], "nice": False}
    return {"type": "quantitative", "axis": axis, "scale": scale}, 10.0**low


def fixed_ticks(labels: dict[float, str]) -> Spec:
    values = list(labels)
    index = f"indexof({json.dumps(values)}, datum.value)"
    return {"values": values, "labelExpr": f"{json.dumps(list(labels.values()))}[{index}]"}


def whisker_ends(point: Point, floor: float | None) -> tuple[float, float]:
    value, spread = point.value or 0.0, point.spread or 0.0
    return value - spread if floor is None else max(floor, value - spread), value + spread
