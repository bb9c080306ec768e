"""Named rows beside an axis of values: what lying bars and box plots share."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from benchpost.benchmarks.charts.drawing import frame
from benchpost.benchmarks.charts.drawing.canvas import Canvas
from benchpost.benchmarks.charts.drawing.scales import Scale, across
from benchpost.benchmarks.charts.drawing.text import LINE, SIZE, width_of

if TYPE_CHECKING:
    from collections.abc import Mapping

    from benchpost.benchmarks.charts.drawing.canvas import Slot
    from benchpost.benchmarks.charts.model import Chart, Panel

THICKNESS = 20

_ROW, _GROUP_GAP = THICKNESS + 2, 10
_NAME_SHARE = 0.3


@dataclass(frozen=True)
class Rows:
    scale: Scale
    middles: dict[str, list[float]]
    """The height of each row, by the name of its group."""
    top: float
    bottom: float
    end: float
    """Where the ticks end below."""


def draw_rows(
    canvas: Canvas,
    chart: Chart,
    panel: Panel,
    slot: Slot,
    counts: Mapping[str, int],
    margins: tuple[float, float],
) -> Rows:
    """Draw the names and the grid, with ``margins`` free at its sides.

    Long names stand above their rows, so that they take no width from them.
    """
    widest = max(width_of(point.category) for point in chart.points)
    is_beside = widest <= slot.width * _NAME_SHARE
    left = slot.left + (widest + 10 if is_beside and widest else 1)
    start, end = left + margins[0], slot.right - margins[1]
    has_zero = chart.kind.starts_at_zero
    domain = across(
        panel.y, end - start, has_zero=has_zero, is_tight=has_zero and not panel.y.is_log
    )
    scale = Scale(domain, start, min(end, slot.right - domain.widest_tick / 2))
    names, top = Canvas(canvas.width, ""), slot.top + 6
    middles: dict[str, list[float]] = {}
    for name, count in counts.items():
        canvas.cuts += [top - _GROUP_GAP / 2] if middles else []
        if is_beside:
            names.text("row-name", (left - 10, top + count * _ROW / 2), name, "end")
        else:
            if (width := width_of(name)) <= slot.width:
                frame.clear(names, (left + width / 2, top + SIZE * LINE / 2), width, SIZE * LINE)
            top = names.paragraph(left, top, slot.width - 1, name) + 1
        middles[name] = [top + (index + 0.5) * _ROW for index in range(count)]
        top += count * _ROW + _GROUP_GAP
    bottom = top - _GROUP_GAP + 3
    below = frame.lying_axis(canvas, scale, slot, slot.top + 4, bottom)
    canvas.elements += names.elements
    return Rows(scale, middles, slot.top + 4, bottom, below)
