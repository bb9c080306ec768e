"""A grid of values, each shaded by its size."""

from __future__ import annotations

import math
from dataclasses import replace
from typing import TYPE_CHECKING

from benchpost.benchmarks.charts import axes
from benchpost.benchmarks.charts.axes import Domain
from benchpost.benchmarks.charts.canvas import LINE, SMALL, width_of, wrapped
from benchpost.benchmarks.charts.model import Kind
from benchpost.benchmarks.options import ANNOTATE, HIGHLIGHT, RULE, SERIES

if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence

    from benchpost.benchmarks.charts.canvas import XY, Canvas, Slot
    from benchpost.benchmarks.charts.encoding import Encoding
    from benchpost.benchmarks.charts.model import Axis, Chart, Panel, Point
    from benchpost.benchmarks.model import Table

ABOVE_ZERO, BELOW_ZERO = "#1478bd", "#d55e00"

_PALEST, _DEEPEST = 0.05, 0.62  # The text stays legible on these, on light and dark pages.
_ROW, _BLOCK_GAP = 28, 14
_NAME_SHARE = 0.35


def _encode(table: Table, given: Encoding) -> Encoding:
    """The grid's rows are labels. Its columns are the table's, or the values of a label."""
    if given.has_columns_as_series:
        given = replace(given, columns_as="x")
    elif not given.x and len(labels := given.unused(table)) > 1:
        given = replace(given, x=labels[-1:])
    return replace(given, rows=given.unused(table))


def _values(points: Sequence[Point], flags: frozenset[str]) -> Iterable[float]:
    return (point.value for point in points if point.value is not None)


def _shade(axis: Axis, value: float) -> tuple[str, float]:
    """A colour and its opacity. Values of both signs shade away from zero, in two colours."""
    first, last = axis.limits
    low, high = axis.low if first is None else first, axis.high if last is None else last
    if low < 0:
        share = abs(value) / max(-low, high)
    else:
        share = Domain(low, high, [], axis.is_log).share(value)
    return BELOW_ZERO if value < 0 else ABOVE_ZERO, _PALEST + share * (_DEEPEST - _PALEST)


def _draw(canvas: Canvas, chart: Chart, panel: Panel, slot: Slot) -> float:
    rows = panel.grouped(lambda point: point.row)
    present = {point.category for point in panel.points}
    along = sorted(chart.points, key=lambda point: point.x or 0)
    columns = [name for name in dict.fromkeys(p.category for p in along) if name in present]
    margin = min(max(width_of(name, SMALL) for name in rows) + 1, slot.width * _NAME_SHARE)
    left = slot.left + margin + 7
    least = max(width_of(p.labelled(p.number), SMALL, is_bold=p.is_best) for p in panel.points) + 6
    # Columns that do not fit continue in a block below.
    blocks = math.ceil(len(columns) / max(1, (slot.right - left) // max(least, 16)))
    count = math.ceil(len(columns) / blocks)
    step, top = (slot.right - left) / count, slot.top + 6
    for start in range(0, len(columns), count):
        top += _BLOCK_GAP if start else 0
        lefts = {name: left + n * step for n, name in enumerate(columns[start : start + count])}
        for name, points in rows.items():
            lines = wrapped(name, margin, SMALL)
            height = max(_ROW, len(lines) * SMALL * LINE + 6)
            for index, line in enumerate(lines):
                y = top + height / 2 + (index - (len(lines) - 1) / 2) * SMALL * LINE
                canvas.text("row-name", (left - 7, y), line, "end", size=SMALL, is_muted=True)
            for point in points:
                if (x := lefts.get(point.category)) is not None:
                    _draw_cell(
                        canvas, panel.y, point, (x + step / 2, top + height / 2), step, height
                    )
            top += height
            canvas.cuts.append(top)
        names = [(x + step / 2, name) for name, x in lefts.items()]
        top = axes.names_below(canvas, slot, names, step, top)
    return top


def _draw_cell(
    canvas: Canvas, axis: Axis, point: Point, centre: XY, width: float, height: float
) -> None:
    (x, y), dx, dy = centre, width / 2 - 1, height / 2 - 1
    colour, opacity = (ABOVE_ZERO, 0) if point.value is None else _shade(axis, point.value)
    corners = (x - dx, y - dy), (x + dx, y + dy)
    canvas.rect("cell", *corners, point.tip, fill=colour, fill_opacity=opacity)
    canvas.text(
        "value", centre, point.labelled(point.number), "middle", size=SMALL, is_bold=point.is_best
    )


HEATMAP = Kind(
    "heatmap", 1000, _encode, _draw, refuses=(SERIES, RULE, HIGHLIGHT, ANNOTATE), reach=_values
)
