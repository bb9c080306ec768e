"""A chart as SVG: its legend, titles, panels and notes, laid out for a given width."""

from __future__ import annotations

import math
from functools import partial
from itertools import pairwise
from typing import TYPE_CHECKING

from benchpost.benchmarks.charts import captions, marks
from benchpost.benchmarks.charts.axes import rules_of
from benchpost.benchmarks.charts.canvas import (
    INK,
    LINE,
    PAPER,
    SIZE,
    SMALL,
    Canvas,
    Slot,
    escaped,
    polyline,
    width_of,
)
from benchpost.benchmarks.charts.kinds.curves import has_dashes, has_end_names, is_dense
from benchpost.benchmarks.charts.labels import CELL

if TYPE_CHECKING:
    from collections.abc import Callable, Iterator

    from benchpost.benchmarks.charts.model import Chart, Panel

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
    def series(name: str, x: float, y: float) -> None:
        pen = marks.pen_of(chart, name)
        if not chart.kind.has_lines:
            canvas.rect("swatch", (x + 2, y - 7), (x + _KEY, y + 7), fill=marks.fill(canvas, pen))
            return
        if chart.is_joined:
            path = polyline(((x, y), (x + _KEY, y)))
            marks.line(canvas, "swatch", path, pen, is_dashed=has_dashes(chart, canvas.width))
        if not is_dense(chart, canvas.width):
            marks.marker(canvas, "swatch", (x + _KEY / 2, y), pen)

    def frontier(x: float, y: float) -> None:
        marks.frontier(canvas, "swatch", polyline(((x + 7, y), (x + _KEY - 7, y))))

    def rule(index: int, x: float, y: float) -> None:
        marks.rule(canvas, "swatch", (x, y), (x + _KEY, y), index)

    if chart.kind.has_legend and not has_end_names(chart, canvas.width):
        yield from ((name, partial(series, name)) for name in chart.series if name)
    if "frontier" in chart.flags:
        yield chart.words["frontier"], frontier
    yield from ((each.text, partial(rule, n)) for n, each in enumerate(rules_of(chart)))


WIDE, NARROW = 720, 340
"""In pixels: a page's column, and a phone's."""

_TALLEST_WHOLE, _TALLEST_STRIP = 800, 540
_GUTTER = 24
_LEAST_PANEL = 220


def as_file(canvas: Canvas, top: int = 0, bottom: int | None = None) -> str:
    """A drawing, or a strip of it, that needs no page around it."""
    bottom = bottom or canvas.height
    size, view = f'width="{canvas.width}" height="{bottom - top}"', _view(canvas, top, bottom)
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" {size} {view} color="{INK}"'
        f' font-family="Inter, Helvetica, Arial, sans-serif">'
        "<style>@media screen and (forced-colors:none){.bp-hatch{display:none}}</style>"
        f'<rect y="{top}" {size} fill="{PAPER}"/>{canvas.markup(top, bottom)}</svg>'
    )


def as_strips(canvas: Canvas) -> list[str]:
    """A drawing that one page could hold only by shrinking it, cut between its rows; else none."""
    if canvas.height <= _TALLEST_WHOLE:
        return []
    edges = [0]
    for cut, following in pairwise([*map(round, canvas.cuts), canvas.height]):
        edges += [cut] if following - edges[-1] > _TALLEST_STRIP else []
    return [as_file(canvas, top, bottom) for top, bottom in pairwise([*edges, canvas.height])]


def as_element(canvas: Canvas, css_class: str, alt: str) -> str:
    """A drawing for inside HTML, where it takes the page's typeface and colours."""
    label = f'role="img" aria-label="{escaped(alt)}"'
    view = _view(canvas, 0, canvas.height)
    return f'<svg class="{css_class}" {label} {view}>{canvas.markup()}</svg>'


def _view(canvas: Canvas, top: int, bottom: int) -> str:
    box = f"0 {top} {canvas.width} {bottom - top}"
    return f'viewBox="{box}" font-size="{SIZE}" fill="currentColor"'


def draw(chart: Chart, width: int, id_prefix: str) -> Canvas:
    """Lay the chart out. Two drawings on one page need different prefixes for their ids."""
    canvas = Canvas(width, id_prefix)
    y, words = chart.shared_y, chart.words
    values = captions.axis_title(y, words) if y else ""
    above, below = values, captions.axis_title(chart.x, words)
    if chart.kind.is_lying:
        above, below = "", values
    top = draw_legend(canvas, chart, 2)
    top = canvas.paragraph(0, top, width, above, is_muted=True)
    top = _draw_panels(canvas, chart, top)
    top = canvas.paragraph(0, top, width, below, is_muted=True, is_centred=True)
    for note in captions.notes(chart, canvas):
        top = canvas.paragraph(0, top + 4, width, note, is_muted=True, size=SMALL)
    canvas.height = round(top + 4)
    return canvas


def _draw_heading(canvas: Canvas, chart: Chart, panel: Panel, slot: Slot) -> float:
    """A panel's title, and that of its axis unless all panels share one."""
    title, axis = panel.title, "" if chart.shared_y else captions.axis_title(panel.y, chart.words)
    if axis and title == panel.y.title:
        title, axis = axis, ""
    top = canvas.paragraph(slot.left, slot.top + 8 * bool(title), slot.width, title, is_bold=True)
    return canvas.paragraph(slot.left, top, slot.width, axis, is_muted=True)


def _headroom(canvas: Canvas, chart: Chart, panel: Panel, slot: Slot) -> float:
    """The room that a panel's annotations need above it."""
    trial = Canvas(canvas.width, "")
    if any(point.note for point in panel.points):
        chart.kind.draw(trial, chart, panel, slot)
    # In whole cells, so that the panel is laid out just as in the trial.
    return math.ceil(trial.overshoot / CELL) * CELL


def _draw_panels(canvas: Canvas, chart: Chart, top: float) -> float:
    count = len(chart.panels)
    wanted = 2 if count in (2, 4) or not chart.kind.has_lines else 3
    across = max(1, min(count, wanted, canvas.width // _LEAST_PANEL))
    width = (canvas.width - _GUTTER * (across - 1)) / across
    height = 300 if width > 2 * _LEAST_PANEL else 230 if count == 1 else 200
    for start in range(0, count, across):
        first_cut = len(canvas.cuts)
        row = [
            (index * (width + _GUTTER), panel)
            for index, panel in enumerate(chart.panels[start : start + across])
        ]
        top = max(_draw_heading(canvas, chart, panel, Slot(x, top, width, 0)) for x, panel in row)
        top += max(_headroom(canvas, chart, panel, Slot(x, top, width, height)) for x, panel in row)
        top = max(
            chart.kind.draw(canvas, chart, panel, Slot(left, top, width, height))
            for left, panel in row
        )
        canvas.cuts[first_cut:] = canvas.cuts[first_cut:] if len(row) == 1 else []
        canvas.cuts += [top] if start + across < count else []
    return top
