"""The grid, ticks and reference lines around a panel's marks."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

from benchpost.benchmarks.charts.drawing import marks
from benchpost.benchmarks.charts.drawing.canvas import PAPER, polyline
from benchpost.benchmarks.charts.drawing.scales import Scale, rounded
from benchpost.benchmarks.charts.drawing.text import LINE, SMALL, least_width, width_of, wrapped

if TYPE_CHECKING:
    from collections.abc import Sequence

    from benchpost.benchmarks.charts.drawing.canvas import XY, Canvas, Slot
    from benchpost.benchmarks.charts.model import Axis, Chart, Rule

TICK_ROW = 24
"""The height that a row of ticks takes below a plot."""

_GRID, _EDGE = 0.13, 0.55
_MOST_LINES = 3
_LONGEST_TURNED = 110


def upright_axis(
    canvas: Canvas, axis: Axis, slot: Slot, right: float, *, has_zero: bool, headroom: float = 12
) -> tuple[Scale, float]:
    """Draw the ticks and grid of a y axis. Returns its scale, and where the plot starts."""
    domain = rounded(axis, round(slot.height / 42), has_zero=has_zero)
    scale = Scale(domain, slot.top + headroom + slot.height - TICK_ROW, slot.top + headroom)
    left = slot.left + domain.widest_tick + 7
    for value, text in domain.ticks:
        canvas.text("y-tick", (left - 7, scale(value)), text, "end", size=SMALL, is_muted=True)
        grid_line(canvas, (left, scale(value)), (right, scale(value)))
    return scale, left


def lying_axis(canvas: Canvas, scale: Scale, slot: Slot, top: float, bottom: float) -> float:
    """Draw the ticks and grid of an x axis, and return where they end below."""
    for value, text in scale.domain.ticks:
        grid_line(canvas, (scale(value), top), (scale(value), bottom + 4))
        _tick(canvas, slot, (scale(value), bottom + 13), text)
    return bottom + TICK_ROW


def _tick(canvas: Canvas, slot: Slot, at: XY, text: str) -> None:
    half = width_of(text, SMALL) / 2
    x = min(max(at[0], slot.left + half), slot.right - half)
    canvas.text("x-tick", (x, at[1]), text, "middle", size=SMALL, is_muted=True)


def grid_line(canvas: Canvas, start: XY, end: XY, *, is_edge: bool = False) -> None:
    """A faint line, or the firmer one that marks stand on."""
    role, opacity = ("edge", _EDGE) if is_edge else ("grid", _GRID)
    canvas.stroke(role, polyline((start, end)), stroke_opacity=opacity)


def names_below(
    canvas: Canvas, slot: Slot, names: Sequence[tuple[float, str]], step: float, top: float
) -> float:
    """Draw names that are ``step`` apart: wrapped, or else turned. Returns where they end."""
    lines = [wrapped(name, step - 4, SMALL) for _, name in names]
    is_whole = all(least_width(name, SMALL) <= step - 4 for _, name in names)
    if is_whole and (count := max(map(len, lines))) <= _MOST_LINES:
        for (x, _), each in zip(names, lines, strict=True):
            for index, line in enumerate(each):
                _tick(canvas, slot, (x, top + 13 + index * SMALL * LINE), line)
        return top + TICK_ROW + (count - 1) * SMALL * LINE
    slant = math.sqrt(0.5)
    has_room = all(x - width_of(name, SMALL) * slant - 4 >= slot.left for x, name in names)
    angle, longest = 45 if has_room and step * slant > SMALL * 1.1 else 90, 0.0
    for x, name in names:
        each = wrapped(name, _LONGEST_TURNED, SMALL) if angle == 90 else [name]
        each = each if len(each) * SMALL * LINE <= step else [name]
        for index, line in enumerate(each):
            at = (x + (index - (len(each) - 1) / 2) * SMALL * LINE, top + 8)
            canvas.text("x-tick", at, line, "end", size=SMALL, is_muted=True, angle=angle)
            longest = max(longest, width_of(line, SMALL))
    return top + 16 + longest * (slant if angle == 45 else 1)


def rules_of(chart: Chart) -> list[Rule]:
    """All reference lines, in the order of the legend."""
    axes = (*(panel.y for panel in chart.panels), chart.x)
    return list(dict.fromkeys(rule for axis in axes for rule in axis.rules))


def draw_rules(
    canvas: Canvas, chart: Chart, axis: Axis, scale: Scale, span: XY, *, is_upright: bool
) -> list[tuple[XY, XY]]:
    """Draw an axis's reference lines across ``span``, and return their ends."""
    drawn = []
    for rule in axis.rules:
        at = scale(rule.value)
        start, end = ((at, each) if is_upright else (each, at) for each in span)
        marks.rule(canvas, "rule", start, end, rules_of(chart).index(rule))
        drawn.append((start, end))
    return drawn


def clear(canvas: Canvas, centre: XY, width: float, height: float) -> None:
    """Cover the lines behind a label."""
    (x, y), dx, dy = centre, width / 2 + 1, height / 2
    canvas.rect("paper", (x - dx, y - dy), (x + dx, y + dy), fill=PAPER, rx=2)
