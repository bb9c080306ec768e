"""How each series looks. Shapes, dashes and hatching tell them apart without colour."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from benchpost.benchmarks.charts.canvas import PAPER, polyline, short

if TYPE_CHECKING:
    from benchpost.benchmarks.charts.canvas import XY, Canvas
    from benchpost.benchmarks.charts.model import Chart, Point

COLOURS = ("#1478bd", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#808080", "#b5a900")
"""After Okabe and Ito's palette for readers with colour blindness; for light and dark pages."""
ACCENT = "#1d4ed8"
"""Where no page gives it. The stylesheet puts the site's own in place of this value."""
_MUTED = ("#7a8190", "#b59a5a", "#5c947f", "#a87897", "#6fa0c2", "#b07350", "#4f5560", "#94964a")
_FADED = "b3"  # An opacity, so that they recede on a dark page as on a light one.
RADIUS = 4.5

_SHAPES = (
    "M-4 0a4 4 0 1 0 8 0a4 4 0 1 0-8 0z",
    "M-3.6-3.6h7.2v7.2h-7.2z",
    "M0-4.8l4.6 8.2h-9.2z",
    "M0-5l5 5-5 5-5-5z",
    "M0 4.8l4.6-8.2h-9.2z",
    "M-1.5-4.5h3v3h3v3h-3v3h-3v-3h-3v-3h3z",
    "M4.8 0l-8.2 4.6v-9.2z",
    "M-4.8 0l8.2 4.6v-9.2z",
)
_DASHES = (None, "7 3", "2 2.5", "9 3 2 3", "4 4", "13 3", "2 5", "9 3 2 3 2 3")
_RISING, _FALLING = "M-1 1l2-2M0 8l8-8M7 9l2-2", "M-1 7l2 2M0 0l8 8M7-1l2 2"
_HATCHES = (
    *("", _RISING, "M1.2 2h1.6M5.2 6h1.6", _FALLING),
    *(_RISING + _FALLING, "M0 4h8", "M4 0v8", "M0 4h8M4 0v8"),
)
_RULE_DASHES = ("6 4", "1.5 3", "10 3 2 3", None)


class Pen(NamedTuple):
    series: int
    """Chooses the shape, the dashes and the hatching."""
    colour: str


def pen_of(chart: Chart, series: str, *, is_muted: bool = False) -> Pen:
    """The look of a series, or of those of its points that are muted."""
    vivid = chart.highlighted
    # What is highlighted comes first, and so has no hatching or dashes.
    order = sorted(chart.series, key=lambda name: name not in vivid)
    index = order.index(series)
    if vivid and (is_muted or series not in vivid):
        return Pen(index, _MUTED[(index - len(vivid)) % len(order)] + _FADED)
    # Several need the palette, since the site's accent may be any one of its colours.
    return Pen(index, ACCENT if len(vivid) == 1 else COLOURS[index])


def ink_of(chart: Chart, point: Point) -> str | None:
    """The accent, for the label of a mark that has it. Other colours are too pale for text."""
    colour = pen_of(chart, point.series, is_muted=point.is_muted).colour
    return colour if colour == ACCENT else None


def fill(canvas: Canvas, pen: Pen) -> str:
    """The paint of a bar. A screen hides its hatching."""
    if not (hatch := _HATCHES[pen.series]):
        return pen.colour
    name = f"{canvas.id_prefix}-{pen.series}-{pen.colour[1:]}"
    canvas.definitions[name] = (
        f'<pattern id="{name}" width="8" height="8" patternUnits="userSpaceOnUse">'
        f'<rect x="-1" y="-1" width="10" height="10" fill="{pen.colour}"/>'
        f'<path class="bp-hatch" d="{hatch}" stroke="{PAPER}" stroke-opacity=".55"'
        ' stroke-width="1.3"/></pattern>'
    )
    return f"url(#{name})"


def marker(
    canvas: Canvas, role: str, at: XY, pen: Pen, tip: str = "", *, is_hollow: bool = False
) -> None:
    """A point, in its series' shape."""
    canvas.add(
        "path",
        f"{role} bp-paper" if is_hollow else role,
        tip=tip,
        d=_SHAPES[pen.series],
        transform=f"translate({short(at[0])} {short(at[1])})",
        fill=PAPER if is_hollow else pen.colour,
        stroke=pen.colour if is_hollow else None,
        stroke_width=1.4 if is_hollow else None,
    )


def line(canvas: Canvas, role: str, path: str, pen: Pen, *, is_dashed: bool) -> None:
    """A series' line. One without markers needs dashes of its own."""
    dashes = _DASHES[pen.series] if is_dashed else None
    style = {"stroke_dasharray": dashes, "stroke_linejoin": "round"}
    canvas.stroke(
        role, path, pen.colour, stroke_width=2.4 if pen.colour == ACCENT else 1.8, **style
    )


def pointer(canvas: Canvas, start: XY, end: XY) -> None:
    """An upright arrow from an annotation to its mark."""
    (x, y), back = end, 4 if start[1] > end[1] else -4
    head = polyline(((x - 3, y + back), end, (x + 3, y + back)))
    canvas.stroke("pointer", polyline((start, end)) + head, stroke_opacity=0.7)


def rule(canvas: Canvas, role: str, start: XY, end: XY, index: int) -> None:
    """A reference line."""
    dashes = _RULE_DASHES[index]
    canvas.stroke(role, polyline((start, end)), stroke_width=1.2, stroke_dasharray=dashes)


def frontier(canvas: Canvas, role: str, path: str) -> None:
    """A broad, faint stroke, to go under the points of a frontier."""
    ends = {"stroke_linecap": "round", "stroke_linejoin": "round"}
    canvas.stroke(role, path, stroke_width=13, stroke_opacity=0.13, **ends)


def whisker(canvas: Canvas, start: XY, end: XY, colour: str = "currentColor") -> None:
    """An upright or lying error bar, with a cap at each end."""
    dx, dy = (3, 0) if start[0] == end[0] else (0, 3)
    caps = (polyline(((x - dx, y - dy), (x + dx, y + dy))) for x, y in (start, end))
    canvas.stroke("whisker", polyline((start, end)) + "".join(caps), colour, stroke_width=1.2)
