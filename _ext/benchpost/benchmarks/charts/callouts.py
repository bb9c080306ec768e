"""Set the text of an annotation where it covers no data, with an arrow to its mark."""

from __future__ import annotations

from typing import TYPE_CHECKING

from benchpost.benchmarks.charts import axes, marks
from benchpost.benchmarks.charts.canvas import LINE, SIZE, width_of, wrapped

if TYPE_CHECKING:
    from collections.abc import Iterable

    from benchpost.benchmarks.charts.canvas import XY, Box, Canvas, Slot

_ARROW, _CLEARANCE = 16, 4


def draw_in_plot(
    canvas: Canvas, slot: Slot, notes: Iterable[tuple[Box, str]], data: list[Box], floor: float
) -> list[Box]:
    """Draw each note above its mark, or below if clearly nearer. Returns the room they take."""
    taken: list[Box] = []
    texts = []
    for (left, top, right, bottom), note in notes:
        x = (left + right) / 2
        start, _, end, height = _box(note, (x, 0), slot.left, slot.right)
        near = [box for box in (*data, *taken) if box[0] < end + 2 and start - 2 < box[2]]
        above = min([top - _ARROW, *(box[1] - _CLEARANCE for box in near)])
        below = max([bottom + _ARROW, *(box[3] + _CLEARANCE for box in near)])
        is_below = below + height <= floor and below - bottom + _CLEARANCE < top - above
        tail, head, y = (below, bottom, below) if is_below else (above, top, above - height)
        marks.pointer(canvas, (x, tail), (x, head))
        taken += [(start, y, end, y + height), (x - 1, min(tail, head), x + 1, max(tail, head))]
        texts.append((note, (x, y)))
        canvas.overshoot = max(canvas.overshoot, slot.top + _CLEARANCE - y)
    for note, at in texts:  # Last, so that no arrow strikes them out.
        _write(canvas, note, at, slot.left, slot.right)
    return taken


def draw_below_row(canvas: Canvas, note: str, at: XY, left: float, right: float) -> float:
    """Draw a note under a lying bar or box, and return where it ends."""
    start = at[0], at[1] + 11
    marks.pointer(canvas, start, at)
    return _write(canvas, note, start, left, right) + 3


def _box(note: str, at: XY, left: float, right: float) -> Box:
    """Where a note stands that hangs from ``at``, and stays between ``left`` and ``right``."""
    lines = wrapped(note, right - left, is_bold=True)
    half = max(width_of(line, is_bold=True) for line in lines) / 2
    x = min(max(at[0], left + half), right - half)
    return x - half, at[1], x + half, at[1] + len(lines) * SIZE * LINE


def _write(canvas: Canvas, note: str, at: XY, left: float, right: float) -> float:
    start, top, end, bottom = _box(note, at, left, right)
    for index, line in enumerate(wrapped(note, right - left, is_bold=True)):
        centre = (start + end) / 2, top + (index + 0.5) * SIZE * LINE
        axes.clear(canvas, centre, width_of(line, is_bold=True), SIZE)
        canvas.text("note", centre, line, "middle", is_bold=True)
    return bottom
