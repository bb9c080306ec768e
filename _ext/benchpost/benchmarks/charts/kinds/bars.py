"""Charts with a row or a column for each name: lying and upright bars."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import partial
from itertools import product
from statistics import median
from typing import TYPE_CHECKING

from benchpost.benchmarks.charts import axes, callouts, marks
from benchpost.benchmarks.charts.axes import Scale, across
from benchpost.benchmarks.charts.canvas import LINE, SIZE, SMALL, Canvas, polyline, width_of
from benchpost.benchmarks.charts.encoding import in_groups
from benchpost.benchmarks.charts.model import Kind, texts_of, with_spreads
from benchpost.benchmarks.model import Cell, Column, error
from benchpost.benchmarks.quantities import Quantity
from benchpost.benchmarks.rounding import style_of

if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator, Mapping, Sequence

    from benchpost.benchmarks.charts.canvas import XY, Box, Slot
    from benchpost.benchmarks.charts.model import Chart, Panel, Point


@dataclass(frozen=True)
class Bar:
    points: Sequence[Point]
    """One, or those of a stack."""
    text: str = ""
    number: str = ""
    """The same without its unit."""

    @property
    def single(self) -> Point | None:
        return self.points[0] if len(self.points) == 1 else None

    @property
    def is_best(self) -> bool:
        return bool(self.single and self.single.is_best and self.single.label is None)

    @property
    def is_gap(self) -> bool:
        return any(point.value is None for point in self.points)

    @property
    def note(self) -> str:
        return "; ".join(point.note for point in self.points if point.note)

    @property
    def total(self) -> float:
        return sum(point.value or 0 for point in self.points)

    @property
    def spread(self) -> float:
        return (self.single and self.single.spread) or 0

    @property
    def tip(self) -> float:
        """The value beyond which its label stands."""
        return self.total + (-self.spread if self.total < 0 else self.spread)

    @property
    def text_width(self) -> float:
        return width_of(self.text, SMALL, is_bold=self.is_best)

    def segments(self) -> Iterator[tuple[Point, float, float]]:
        """Each point that has a value, with the values at which it starts and ends."""
        end = 0.0
        for point in self.points:
            if point.value is not None:
                yield point, end, (end := end + point.value)


def bars_of(chart: Chart, panel: Panel) -> dict[str, list[Bar]]:
    """The bars of each category. A stack shows its total, or the word for its gap."""
    groups = panel.grouped(lambda point: point.category)
    if "stacked" not in chart.flags:
        return {
            name: [Bar([p], p.labelled(p.text), p.labelled(p.number)) for p in each]
            for name, each in groups.items()
        }
    sums = [Cell("", Quantity(Bar(each).total, panel.y.unit)) for each in groups.values()]
    style, bars = style_of(Column("", tuple(sums))), {}
    for (name, points), total in zip(groups.items(), sums, strict=True):
        text, number, _ = texts_of(total, style)
        if chart.label_title:
            text = number = ", ".join(dict.fromkeys(p.label for p in points if p.label))
        gap = next((point.text for point in points if point.value is None), "")
        bars[name] = [Bar(points, gap or text, gap or number)]
    return bars


def draw_segments(canvas: Canvas, chart: Chart, bar: Bar, scale: Scale, sides: XY) -> None:
    """Draw a bar along ``scale`` and between ``sides``. A stack's parts show their values."""
    for point, start, end in bar.segments():
        along = scale(start), scale(end)
        (x, x2), (y, y2) = (along, sides) if chart.kind.is_lying else (sides, along)
        paint = marks.fill(canvas, marks.pen_of(chart, point.series, is_muted=point.is_muted))
        canvas.rect("bar", (x, y), (x2, y2), point.tip, fill=paint)
        width, centre = width_of(point.number, SMALL) + 3, ((x + x2) / 2, (y + y2) / 2)
        if not bar.single and width + 6 <= abs(x2 - x) and abs(y2 - y) >= SMALL + 6:
            axes.clear(canvas, centre, width, SMALL + 2)
            canvas.text("value", centre, point.number, "middle", size=SMALL)


def _ink(chart: Chart, bar: Bar) -> str | None:
    return marks.ink_of(chart, bar.single) if bar.single else None


def reach(points: Sequence[Point], flags: frozenset[str]) -> Iterable[float]:
    """The values that the axis must hold."""
    if "stacked" not in flags:
        return with_spreads(points, flags)
    stacks: dict[str, list[Point]] = {}
    for point in points:
        stacks.setdefault(point.category, []).append(point)
    return [0, *(Bar(stack).tip for stack in stacks.values())]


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
    groups: Mapping[str, Sequence[Sequence[Point]]],
    margins: tuple[float, float],
) -> Rows:
    """Draw the names and the grid, with ``margins`` free at its sides.

    ``groups`` has the points of each row. Long names stand above their rows, so that they take no
    width from them, and annotations stand below.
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
    for name, rows in groups.items():
        canvas.cuts += [top - _GROUP_GAP / 2] if middles else []
        if is_beside:
            names.text("row-name", (left - 10, top + len(rows) * _ROW / 2), name, "end")
        else:
            if (width := width_of(name)) <= slot.width:
                axes.clear(names, (left + width / 2, top + SIZE * LINE / 2), width, SIZE * LINE)
            top = names.paragraph(left, top, slot.width - 1, name) + 1
        middles[name] = []
        for points in rows:
            middles[name].append(top + _ROW / 2)
            top += _ROW
            for point in (point for point in points if point.note):
                before = sum(each.value or 0 for each in points[: points.index(point)])
                middle = (scale(before) + scale(before + (point.value or 0))) / 2
                x = middle if has_zero else scale(median(point.samples))
                top = callouts.draw_below_row(names, point.note, (x, top), left, slot.right)
        top += _GROUP_GAP
    bottom = top - _GROUP_GAP + 3
    below = axes.lying_axis(canvas, scale, slot, slot.top + 4, bottom)
    canvas.elements += names.elements
    return Rows(scale, middles, slot.top + 4, bottom, below)


_SIDE_GAP = 5


def _draw_bars(canvas: Canvas, chart: Chart, panel: Panel, slot: Slot) -> float:
    groups = bars_of(chart, panel)
    # The margins are those of all panels, so that equal lengths are equal values.
    every = [bar for p in chart.panels for group in bars_of(chart, p).values() for bar in group]
    before = max((bar.text_width + _SIDE_GAP for bar in every if bar.total < 0), default=0)
    after = max((bar.text_width + _SIDE_GAP for bar in every if bar.total >= 0), default=0)
    points = {name: [bar.points for bar in group] for name, group in groups.items()}
    rows = draw_rows(canvas, chart, panel, slot, points, (before, after))
    x, half = rows.scale, THICKNESS / 2
    placed = [
        pair for name in groups for pair in zip(groups[name], rows.middles[name], strict=True)
    ]
    for bar, y in placed:
        draw_segments(canvas, chart, bar, x, (y - half, y + half))
        if bar.spread:
            marks.whisker(canvas, (x(bar.total - bar.spread), y), (x(bar.total + bar.spread), y))
    axes.draw_rules(canvas, chart, panel.y, x, (rows.top, rows.bottom), is_upright=True)
    for bar, y in (pair for pair in placed if pair[0].text):
        width = bar.text_width
        centre = (x(bar.tip) + (_SIDE_GAP + width / 2) * (-1 if bar.total < 0 else 1), y)
        axes.clear(canvas, centre, width, SMALL + 2)
        ink = _ink(chart, bar)
        canvas.text(
            "value", centre, bar.text, "middle", size=SMALL, is_bold=bar.is_best, colour=ink
        )
    return rows.end


BAR = Kind("bar", 200, in_groups, _draw_bars, is_lying=True, starts_at_zero=True, reach=reach)


_MOST_GROUPS, _MOST_BARS = 24, 64
_THICKEST = 72
_FILLED = 0.8
_GROUP_SPACE = 0.6  # In bars.
_GAP = 3
_SMALLEST = 10


def _checked(chart: Chart) -> Chart:
    for panel in chart.panels:
        groups = bars_of(chart, panel)
        if len(groups) > _MOST_GROUPS or sum(map(len, groups.values())) > _MOST_BARS:
            message = f"a phone has room for {_MOST_BARS} upright bars in {_MOST_GROUPS} groups"
            raise error(message, 'write "bar" to lay them down, or divide them with :panels:')
    return chart


def _slots(chart: Chart, groups: dict[str, list[Bar]]) -> list[str]:
    """The series that each have their own place in a group; none if no group has two bars."""
    present = {bar.points[0].series for group in groups.values() for bar in group}
    is_grouped = any(len(group) > 1 for group in groups.values())
    return [name for name in chart.series if name in present] if is_grouped else []


@dataclass(frozen=True)
class _Values:
    """How the values above upright bars are set."""

    size: float
    has_muted: bool
    is_turned: bool = False
    is_lifted: bool = False
    """Whether one may stand above the taller bars beside its own."""

    def shows(self, bar: Bar) -> bool:
        # Without its word, a gap would pass for zero.
        is_wanted = self.has_muted or not all(point.is_muted for point in bar.points)
        return bool(bar.number) and (is_wanted or bar.is_gap)

    def length(self, bar: Bar) -> float:
        return width_of(bar.number, self.size, is_bold=bar.is_best)


@dataclass(frozen=True)
class _Columns:
    y: Scale
    left: float
    right: float
    names: list[tuple[float, str]]
    bars: list[tuple[Bar, float]]
    """Each with its middle."""
    half: float
    """Half of a bar's width."""
    room: float
    """The distance from one bar to the next."""

    def box(self, bar: Bar, x: float, values: _Values) -> Box:
        """Where a bar's value stands, if it is centred on ``x``."""
        width, height = values.length(bar), values.size
        width, height = (height - 2, width) if values.is_turned else (width, height)
        top = self.y(bar.tip) + (_GAP if bar.total < 0 else -_GAP - height)
        return x - width / 2, top, x + width / 2, top + height

    def outline(self, bar: Bar, x: float) -> Box:
        top, bottom = sorted((self.y(0), self.y(bar.tip)))
        return x - self.half, top, x + self.half, bottom

    def places(self, values: _Values) -> list[tuple[Bar, float, Box]] | None:
        """A place for each value, centred or else flush with its bar, if all of them have one."""
        bars = [self.outline(bar, x) for bar, x in self.bars]
        taken, placed = list(bars), []
        for bar, x in (pair for pair in self.bars if values.shows(pair[0])):
            left, _, right, _ = self.box(bar, x, values)
            excess = max((right - left) / 2 - self.half, 0)
            boxes = [self.box(bar, x + shift, values) for shift in (0, -excess, excess)]
            boxes = [_lifted(b, bars) for b in boxes] if values.is_lifted else boxes
            inside = (box for box in boxes if self.left - 4 <= box[0] and box[2] <= self.right)
            if not (box := next((b for b in inside if _is_free(b, taken)), None)):
                return None
            taken.append((box[0] - 2, box[1], box[2] + 2, box[3]))
            placed.append((bar, x, box))
        return placed


def _lifted(box: Box, bars: Iterable[Box]) -> Box:
    left, top, right, bottom = box
    tops = (bar[1] - _GAP for bar in bars if left < bar[2] and bar[0] < right and bar[1] < bottom)
    rise = bottom - min(tops, default=bottom)
    return left, top - rise, right, bottom - rise


def _is_free(box: Box, taken: Iterable[Box]) -> bool:
    left, top, right, bottom = box
    return not any(left < r and x < right and top < b and y < bottom for x, y, r, b in taken)


def _lay_out(canvas: Canvas, chart: Chart, panel: Panel, slot: Slot, headroom: float) -> _Columns:
    """Draw the axis of values, and find each bar's place."""
    y, left = axes.upright_axis(canvas, panel.y, slot, slot.right, has_zero=True, headroom=headroom)
    groups = bars_of(chart, panel)
    step, slots = (slot.right - left) / len(groups), _slots(chart, groups)
    count = len(slots) or 1
    pitch = min(max(step * _FILLED / count, step / (count + _GROUP_SPACE)), _THICKEST)
    offsets = {name: (index - (len(slots) - 1) / 2) * pitch for index, name in enumerate(slots)}
    names = [(left + (index + 0.5) * step, name) for index, name in enumerate(groups)]
    bars = [(b, x + offsets.get(b.points[0].series, 0)) for x, name in names for b in groups[name]]
    half = pitch / 2 - min(1, pitch / 10)
    return _Columns(y, left, slot.right, names, bars, half, pitch if slots else step)


def _choose_values(chart: Chart, layouts: Sequence[_Columns]) -> _Values:
    """Level if they can be: if need be smaller, only where highlighted, or lifted. Else turned."""
    sizes, room = (SMALL, _SMALLEST), min(each.room for each in layouts)
    styles = [_Values(size, has_muted) for has_muted, size in product((True, False), sizes)]
    turned = _Values(min(SMALL, max(room, 7)), not chart.highlighted, is_turned=True)
    # With more than one in a group, it would be hard to tell whose a lifted value is.
    if all(sum(turned.shows(bar) for bar, _ in x.bars) <= len(x.names) for x in layouts):
        styles += [_Values(size, False, is_lifted=True) for size in sizes]
        styles += [_Values(_SMALLEST, False, is_turned=True, is_lifted=True)] * (room < _SMALLEST)
    fitting = (style for style in styles if all(x.places(style) is not None for x in layouts))
    return next(fitting, turned)


def _draw_columns(canvas: Canvas, chart: Chart, panel: Panel, slot: Slot) -> float:
    # All panels set their values alike, and leave the same room for them.
    trials = [_lay_out(Canvas(canvas.width, ""), chart, each, slot, 0) for each in chart.panels]
    values = _choose_values(chart, trials)
    is_legible = values.size >= _SMALLEST
    canvas.lacks_labels |= bool(chart.label_title) and not is_legible

    def is_shown(bar: Bar) -> bool:
        return values.shows(bar) and (bar.is_gap or is_legible)

    lengths = (values.length(bar) for each in trials for bar, _ in each.bars if is_shown(bar))
    extent = max(lengths, default=SMALL) if values.is_turned else SMALL
    layout = _lay_out(canvas, chart, panel, slot, extent + _GAP + 4)
    y, left, half = layout.y, layout.left, layout.half
    for bar, x in layout.bars:
        draw_segments(canvas, chart, bar, y, (x - half, x + half))
        if bar.spread:
            marks.whisker(canvas, (x, y(bar.total - bar.spread)), (x, y(bar.total + bar.spread)))
    axes.grid_line(canvas, (left, y(0)), (slot.right, y(0)), is_edge=True)
    axes.draw_rules(canvas, chart, panel.y, y, (left, slot.right), is_upright=False)
    centred = [(bar, x, layout.box(bar, x, values)) for bar, x in layout.bars if is_shown(bar)]
    is_centred = values.is_turned and not values.is_lifted
    placed = centred if is_centred else layout.places(values) or centred
    for bar, x, box in placed:
        _draw_value(canvas, bar, (x, y(bar.tip)), box, values, _ink(chart, bar))
    tops = {x: box[1] for _, x, box in placed}
    notes = [
        ((x, min(tops.get(x, y(bar.tip)), y(0)) - 2, x, y.start), bar.note)
        for bar, x in layout.bars
        if bar.note
    ]
    data = [*(layout.outline(bar, x) for bar, x in layout.bars), *(box for *_, box in placed)]
    plot = replace(slot, left=left, width=slot.right - left)
    callouts.draw_in_plot(canvas, plot, notes, data, y.start)
    bottom = max([y.start, *(box[3] for box in data)])
    return axes.names_below(canvas, slot, layout.names, plot.width / len(layout.names), bottom)


def _draw_value(
    canvas: Canvas, bar: Bar, tip: XY, box: Box, values: _Values, ink: str | None
) -> None:
    left, top, right, bottom = box
    centre, angle = ((left + right) / 2, (top + bottom) / 2), 90 * values.is_turned
    if tip[1] - bottom > 2 * _GAP:
        path = polyline((tip, (tip[0], bottom + 1)))
        canvas.stroke("leader", path, ink or "currentColor", stroke_opacity=0.5)
    axes.clear(canvas, centre, right - left - 2, bottom - top)
    write = partial(canvas.text, size=values.size, is_bold=bar.is_best, angle=angle, colour=ink)
    write("value", centre, bar.number, "middle")


COLUMN = Kind(
    "column", 200, in_groups, _draw_columns, starts_at_zero=True, reach=reach, finish=_checked
)
