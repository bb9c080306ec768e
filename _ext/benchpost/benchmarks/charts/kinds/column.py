"""Upright bars: single, grouped or stacked."""

from __future__ import annotations

from typing import TYPE_CHECKING

from benchpost.benchmarks.charts.drawing import bars, frame, marks
from benchpost.benchmarks.charts.drawing.scales import rounded
from benchpost.benchmarks.charts.drawing.text import SMALL, width_of
from benchpost.benchmarks.charts.encoding import in_groups
from benchpost.benchmarks.charts.model import Kind
from benchpost.benchmarks.model import error

if TYPE_CHECKING:
    from benchpost.benchmarks.charts.drawing.canvas import Canvas, Slot
    from benchpost.benchmarks.charts.model import Chart, Panel

_MOST_GROUPS, _MOST_BARS = 24, 64
_THICKEST = 72
_FILLED = 0.8
_GAP = 3


def _checked(chart: Chart) -> Chart:
    for panel in chart.panels:
        groups = bars.bars_of(chart, panel)
        if len(groups) > _MOST_GROUPS or sum(map(len, groups.values())) > _MOST_BARS:
            message = f"a phone has room for {_MOST_BARS} upright bars in {_MOST_GROUPS} groups"
            raise error(message, 'write "bar" to lay them down, or divide them with :panels:')
    return chart


def _slots(chart: Chart, groups: dict[str, list[bars.Bar]]) -> list[str]:
    """The series that each have their own place in a group; none if no group has two bars."""
    present = {bar.points[0].series for group in groups.values() for bar in group}
    is_grouped = any(len(group) > 1 for group in groups.values())
    return [name for name in chart.series if name in present] if is_grouped else []


def _label_width(bar: bars.Bar) -> float:
    return width_of(bar.number, SMALL, is_bold=bar.is_best)


def _pitch(chart: Chart, panel: Panel, width: float) -> tuple[float, float]:
    """The distance from one bar to the next, and the width that a label may take."""
    groups = bars.bars_of(chart, panel)
    step, count = width / len(groups), len(_slots(chart, groups))
    pitch = min(step * _FILLED / (count or 1), _THICKEST)
    return pitch, pitch if count else step


def _draw(canvas: Canvas, chart: Chart, panel: Panel, slot: Slot) -> float:
    groups = bars.bars_of(chart, panel)
    every = [
        bar for p in chart.panels for group in bars.bars_of(chart, p).values() for bar in group
    ]
    width = slot.width - rounded(panel.y, 5, has_zero=True).widest_tick - 12
    room = min(_pitch(chart, each, width)[1] for each in chart.panels)
    longest = max(map(_label_width, every))
    is_turned, has_values = longest > room - 1, room >= SMALL - 0.5
    extent = (longest if is_turned else SMALL) + _GAP if has_values else 0
    y, left = frame.upright_axis(
        canvas, panel.y, slot, slot.right, has_zero=True, headroom=max(12, extent + 4)
    )
    step, slots = (slot.right - left) / len(groups), _slots(chart, groups)
    pitch, _ = _pitch(chart, panel, slot.right - left)
    names = [(left + (index + 0.5) * step, name) for index, name in enumerate(groups)]
    placed = [
        (
            bar,
            x + (slots.index(bar.points[0].series) - (len(slots) - 1) / 2) * pitch if slots else x,
        )
        for x, name in names
        for bar in groups[name]
    ]
    half = pitch / 2 - min(1, pitch / 10)
    for bar, x in placed:
        bars.draw_segments(canvas, chart, bar, y, (x - half, x + half))
        if bar.spread:
            marks.whisker(canvas, (x, y(bar.total - bar.spread)), (x, y(bar.total + bar.spread)))
    frame.grid_line(canvas, (left, y(0)), (slot.right, y(0)), is_edge=True)
    frame.draw_rules(canvas, chart, panel.y, y, (left, slot.right), is_upright=False)
    bottom = y.start
    for bar, x in placed:
        # Without its word, a gap would pass for zero.
        if has_values or not any(bar.segments()):
            size = (SMALL - 2, _label_width(bar)) if is_turned else (_label_width(bar), SMALL + 2)
            centre = (x, y(bar.tip) + (_GAP + size[1] / 2) * (1 if bar.total < 0 else -1))
            if has_values:
                frame.clear(canvas, centre, *size)
            font, angle = min(SMALL, max(room, 7)), 90 * is_turned
            canvas.text(
                "value", centre, bar.number, "middle", size=font, is_bold=bar.is_best, angle=angle
            )
            bottom = max(bottom, centre[1] + size[1] / 2)
    return frame.names_below(canvas, slot, names, step, bottom)


KIND = Kind(
    "column",
    bars.FLAGS,
    200,
    in_groups,
    _draw,
    starts_at_zero=True,
    reach=bars.reach,
    finish=_checked,
)
