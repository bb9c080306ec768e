"""One legend for all panels: the series, the frontier and the reference lines."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from benchpost.benchmarks.charts.drawing import marks
from benchpost.benchmarks.charts.drawing.canvas import polyline
from benchpost.benchmarks.charts.drawing.curves import has_dashes, has_end_names, is_dense
from benchpost.benchmarks.charts.drawing.frame import rules_of
from benchpost.benchmarks.charts.drawing.text import LINE, SIZE, width_of

if TYPE_CHECKING:
    from collections.abc import Callable, Iterator

    from benchpost.benchmarks.charts.drawing.canvas import Canvas
    from benchpost.benchmarks.charts.model import Chart

_KEY, _GAP, _BETWEEN = 22, 6, 18


def draw_legend(canvas: Canvas, chart: Chart, top: float) -> float:
    """Draw the entries in rows, and return where they end below."""
    left, bottom = 0.0, top
    for text, draw_key in _entries(canvas, chart):
        width = _KEY + _GAP + width_of(text)
        if left and left + width > canvas.width:
            left, top = 0, bottom + 3
        draw_key(left, top + SIZE * LINE / 2)
        start = left + _KEY + _GAP
        bottom = max(bottom, canvas.paragraph(start, top, canvas.width - start, text))
        left += width + _BETWEEN
    return bottom + 8 if left else bottom


def _entries(canvas: Canvas, chart: Chart) -> Iterator[tuple[str, Callable[[float, float], None]]]:
    def series(index: int, x: float, y: float) -> None:
        if not chart.kind.has_lines:
            canvas.rect("swatch", (x + 2, y - 7), (x + _KEY, y + 7), fill=marks.fill(canvas, index))
            return
        if chart.is_joined:
            path = polyline(((x, y), (x + _KEY, y)))
            marks.line(canvas, "swatch", path, index, is_dashed=has_dashes(chart, canvas.width))
        if not is_dense(chart, canvas.width):
            marks.marker(canvas, "swatch", (x + _KEY / 2, y), index)

    def frontier(x: float, y: float) -> None:
        marks.frontier(canvas, "swatch", polyline(((x + 7, y), (x + _KEY - 7, y))))

    def rule(index: int, x: float, y: float) -> None:
        marks.rule(canvas, "swatch", (x, y), (x + _KEY, y), index)

    if not has_end_names(chart, canvas.width):
        yield from ((name, partial(series, n)) for n, name in enumerate(chart.series) if name)
    if "frontier" in chart.flags:
        yield chart.words["frontier"], frontier
    yield from ((each.text, partial(rule, n)) for n, each in enumerate(rules_of(chart)))
