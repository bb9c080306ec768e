"""Lying bars: single, grouped or stacked."""

from __future__ import annotations

from typing import TYPE_CHECKING

from benchpost.benchmarks.charts.drawing import bars, frame, marks
from benchpost.benchmarks.charts.drawing.rows import THICKNESS, draw_rows
from benchpost.benchmarks.charts.drawing.text import SMALL, width_of
from benchpost.benchmarks.charts.encoding import in_groups
from benchpost.benchmarks.charts.model import Kind

if TYPE_CHECKING:
    from benchpost.benchmarks.charts.drawing.canvas import Canvas, Slot
    from benchpost.benchmarks.charts.model import Chart, Panel

_GAP = 5


def _label_width(bar: bars.Bar) -> float:
    return width_of(bar.text, SMALL, is_bold=bar.is_best)


def _draw(canvas: Canvas, chart: Chart, panel: Panel, slot: Slot) -> float:
    groups = bars.bars_of(chart, panel)
    # The margins are those of all panels, so that equal lengths are equal values.
    every = [
        bar for p in chart.panels for group in bars.bars_of(chart, p).values() for bar in group
    ]
    before = max((_label_width(bar) + _GAP for bar in every if bar.total < 0), default=0)
    after = max((_label_width(bar) + _GAP for bar in every if bar.total >= 0), default=0)
    counts = {name: len(group) for name, group in groups.items()}
    rows = draw_rows(canvas, chart, panel, slot, counts, (before, after))
    x, half = rows.scale, THICKNESS / 2
    placed = [
        pair for name in groups for pair in zip(groups[name], rows.middles[name], strict=True)
    ]
    for bar, y in placed:
        bars.draw_segments(canvas, chart, bar, x, (y - half, y + half))
        if bar.spread:
            marks.whisker(canvas, (x(bar.total - bar.spread), y), (x(bar.total + bar.spread), y))
    frame.draw_rules(canvas, chart, panel.y, x, (rows.top, rows.bottom), is_upright=True)
    for bar, y in placed:
        width = _label_width(bar)
        centre = (x(bar.tip) + (_GAP + width / 2) * (-1 if bar.total < 0 else 1), y)
        frame.clear(canvas, centre, width, SMALL + 2)
        canvas.text("value", centre, bar.text, "middle", size=SMALL, is_bold=bar.is_best)
    return rows.end


KIND = Kind(
    "bar", bars.FLAGS, 200, in_groups, _draw, is_lying=True, starts_at_zero=True, reach=bars.reach
)
