"""Charts with a row or a column for each name: lying bars, upright bars and box plots."""

from __future__ import annotations

import statistics
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from benchpost.benchmarks.charts import axes, marks
from benchpost.benchmarks.charts.axes import Scale, across, rounded
from benchpost.benchmarks.charts.canvas import LINE, SIZE, SMALL, Canvas, polyline, width_of
from benchpost.benchmarks.charts.encoding import in_groups
from benchpost.benchmarks.charts.model import Kind, with_spreads
from benchpost.benchmarks.model import Cell, Column, error
from benchpost.benchmarks.quantities import Quantity
from benchpost.benchmarks.rounding import style_of, with_unit

if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator, Mapping, Sequence

    from benchpost.benchmarks.charts.canvas import XY, Slot
    from benchpost.benchmarks.charts.model import Chart, Panel, Point


@dataclass(frozen=True)
class Bar:
    points: Sequence[Point]
    """One, or those of a stack."""
    text: str
    number: str
    """The same without its unit."""

    @property
    def single(self) -> Point | None:
        return self.points[0] if len(self.points) == 1 else None

    @property
    def is_best(self) -> bool:
        return bool(self.single and self.single.is_best)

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
        return {name: [Bar([p], p.text, p.number) for p in each] for name, each in groups.items()}
    sums = [Quantity(Bar(each, "", "").total, panel.y.unit) for each in groups.values()]
    style, bars = style_of(Column("", tuple(Cell(quantity=each) for each in sums))), {}
    for (name, points), total in zip(groups.items(), sums, strict=True):
        written = style.written(total)
        text = written.text(has_spread=False)
        number = text if written.unit.is_suffix else written.number
        gap = next((point.text for point in points if point.value is None), "")
        bars[name] = [Bar(points, gap or text, gap or number)]
    return bars


def draw_segments(canvas: Canvas, chart: Chart, bar: Bar, scale: Scale, sides: XY) -> None:
    """Draw a bar along ``scale`` and between ``sides``. A stack's parts show their values."""
    for point, start, end in bar.segments():
        along = scale(start), scale(end)
        (x, x2), (y, y2) = (along, sides) if chart.kind.is_lying else (sides, along)
        paint = marks.fill(canvas, chart.series.index(point.series))
        canvas.rect("bar", (x, y), (x2, y2), point.tip, fill=paint)
        width, centre = width_of(point.number, SMALL) + 3, ((x + x2) / 2, (y + y2) / 2)
        if not bar.single and width + 6 <= abs(x2 - x) and abs(y2 - y) >= SMALL + 6:
            axes.clear(canvas, centre, width, SMALL + 2)
            canvas.text("value", centre, point.number, "middle", size=SMALL)


def reach(points: Sequence[Point], flags: frozenset[str]) -> Iterable[float]:
    """The values that the axis must hold."""
    if "stacked" not in flags:
        return with_spreads(points, flags)
    stacks: dict[str, list[Point]] = {}
    for point in points:
        stacks.setdefault(point.category, []).append(point)
    return [0, *(Bar(stack, "", "").tip for stack in stacks.values())]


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
                axes.clear(names, (left + width / 2, top + SIZE * LINE / 2), width, SIZE * LINE)
            top = names.paragraph(left, top, slot.width - 1, name) + 1
        middles[name] = [top + (index + 0.5) * _ROW for index in range(count)]
        top += count * _ROW + _GROUP_GAP
    bottom = top - _GROUP_GAP + 3
    below = axes.lying_axis(canvas, scale, slot, slot.top + 4, bottom)
    canvas.elements += names.elements
    return Rows(scale, middles, slot.top + 4, bottom, below)


_SIDE_GAP = 5


def _label_width(bar: Bar) -> float:
    return width_of(bar.text, SMALL, is_bold=bar.is_best)


def _draw_bars(canvas: Canvas, chart: Chart, panel: Panel, slot: Slot) -> float:
    groups = bars_of(chart, panel)
    # The margins are those of all panels, so that equal lengths are equal values.
    every = [bar for p in chart.panels for group in bars_of(chart, p).values() for bar in group]
    before = max((_label_width(bar) + _SIDE_GAP for bar in every if bar.total < 0), default=0)
    after = max((_label_width(bar) + _SIDE_GAP for bar in every if bar.total >= 0), default=0)
    counts = {name: len(group) for name, group in groups.items()}
    rows = draw_rows(canvas, chart, panel, slot, counts, (before, after))
    x, half = rows.scale, THICKNESS / 2
    placed = [
        pair for name in groups for pair in zip(groups[name], rows.middles[name], strict=True)
    ]
    for bar, y in placed:
        draw_segments(canvas, chart, bar, x, (y - half, y + half))
        if bar.spread:
            marks.whisker(canvas, (x(bar.total - bar.spread), y), (x(bar.total + bar.spread), y))
    axes.draw_rules(canvas, chart, panel.y, x, (rows.top, rows.bottom), is_upright=True)
    for bar, y in placed:
        width = _label_width(bar)
        centre = (x(bar.tip) + (_SIDE_GAP + width / 2) * (-1 if bar.total < 0 else 1), y)
        axes.clear(canvas, centre, width, SMALL + 2)
        canvas.text("value", centre, bar.text, "middle", size=SMALL, is_bold=bar.is_best)
    return rows.end


BAR = Kind("bar", 200, in_groups, _draw_bars, is_lying=True, starts_at_zero=True, reach=reach)


_MOST_GROUPS, _MOST_BARS = 24, 64
_THICKEST = 72
_FILLED = 0.8
_GAP = 3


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


def _number_width(bar: Bar) -> float:
    return width_of(bar.number, SMALL, is_bold=bar.is_best)


def _pitch(chart: Chart, panel: Panel, width: float) -> tuple[float, float]:
    """The distance from one bar to the next, and the width that a label may take."""
    groups = bars_of(chart, panel)
    step, count = width / len(groups), len(_slots(chart, groups))
    pitch = min(step * _FILLED / (count or 1), _THICKEST)
    return pitch, pitch if count else step


def _draw_columns(canvas: Canvas, chart: Chart, panel: Panel, slot: Slot) -> float:
    groups = bars_of(chart, panel)
    every = [bar for p in chart.panels for group in bars_of(chart, p).values() for bar in group]
    width = slot.width - rounded(panel.y, 5, has_zero=True).widest_tick - 12
    room = min(_pitch(chart, each, width)[1] for each in chart.panels)
    longest = max(map(_number_width, every))
    is_turned, has_values = longest > room - 1, room >= SMALL - 0.5
    extent = (longest if is_turned else SMALL) + _GAP if has_values else 0
    y, left = axes.upright_axis(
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
        draw_segments(canvas, chart, bar, y, (x - half, x + half))
        if bar.spread:
            marks.whisker(canvas, (x, y(bar.total - bar.spread)), (x, y(bar.total + bar.spread)))
    axes.grid_line(canvas, (left, y(0)), (slot.right, y(0)), is_edge=True)
    axes.draw_rules(canvas, chart, panel.y, y, (left, slot.right), is_upright=False)
    bottom = y.start
    for bar, x in placed:
        # Without its word, a gap would pass for zero.
        if has_values or not any(bar.segments()):
            size = (SMALL - 2, _number_width(bar)) if is_turned else (_number_width(bar), SMALL + 2)
            centre = (x, y(bar.tip) + (_GAP + size[1] / 2) * (1 if bar.total < 0 else -1))
            if has_values:
                axes.clear(canvas, centre, *size)
            font, angle = min(SMALL, max(room, 7)), 90 * is_turned
            canvas.text(
                "value", centre, bar.number, "middle", size=font, is_bold=bar.is_best, angle=angle
            )
            bottom = max(bottom, centre[1] + size[1] / 2)
    return axes.names_below(canvas, slot, names, step, bottom)


COLUMN = Kind(
    "column",
    200,
    in_groups,
    _draw_columns,
    starts_at_zero=True,
    reach=reach,
    finish=_checked,
)


_FENCE = 1.5  # In interquartile ranges.
_FEW_RUNS = 12


def _runs(points: Sequence[Point], flags: frozenset[str]) -> Iterable[float]:
    for point in points:
        if point.value is not None:
            if not point.samples:
                remedy = 'give each run with :runs: or :mean:, or write "bar" to show the spread'
                raise error(f'a box plot needs the runs of "{point.name}", not only a mean', remedy)
            if "log y" in flags and min(point.samples) <= 0:
                raise error(f'a run of "{point.name}" is not above zero', 'remove "log"')
            yield from point.samples


def _retitled(chart: Chart) -> Chart:
    """The runs are kept in a column such as "Mean", but are not means."""
    panels = (
        replace(panel, y=replace(panel.y, title=chart.words["each run"]))
        if panel.y.title.lower() in ("mean", "median", "geomean")
        else panel
        for panel in chart.panels
    )
    return replace(chart, panels=tuple(panels))


def _draw_boxes(canvas: Canvas, chart: Chart, panel: Panel, slot: Slot) -> float:
    groups = panel.grouped(lambda point: point.category)
    counts = {name: len(points) for name, points in groups.items()}
    rows = draw_rows(canvas, chart, panel, slot, counts, (4, 4))
    for name, points in groups.items():
        for point, y in zip(points, rows.middles[name], strict=True):
            if point.value is None:
                canvas.text("value", (rows.scale.start + 4, y), point.text, size=SMALL)
            else:
                _draw_box(canvas, chart, panel, point, rows.scale, y)
    axes.draw_rules(canvas, chart, panel.y, rows.scale, (rows.top, rows.bottom), is_upright=True)
    return rows.end


def _draw_box(canvas: Canvas, chart: Chart, panel: Panel, point: Point, x: Scale, y: float) -> None:
    runs, half = sorted(point.samples), THICKNESS / 2 - 1
    low, median, high = (
        statistics.quantiles(runs, method="inclusive") if len(runs) > 1 else runs * 3
    )
    reach = _FENCE * (high - low)
    usual = [run for run in runs if low - reach <= run <= high + reach]
    texts = (with_unit(f"{float(f'{each:.4g}'):g}", panel.y.unit) for each in (median, low, high))
    tip = f"{point.name}: {chart.words['quartiles'].format(*texts, len(runs))}"
    marks.whisker(canvas, (x(min(usual[0], low)), y), (x(max(usual[-1], high)), y))
    paint = marks.fill(canvas, chart.series.index(point.series))
    canvas.rect("box", (x(low), y - half), (x(high), y + half), tip, fill=paint, opacity=0.6)
    middle = polyline(((x(median), y - half - 1), (x(median), y + half + 1)))
    canvas.stroke("median", middle, stroke_width=2)
    # A box of a few runs says little, so then each of them is shown.
    shown = runs if len(runs) <= _FEW_RUNS else [r for r in runs if not usual[0] <= r <= usual[-1]]
    for at in dict.fromkeys(round(x(run), 1) for run in shown):
        canvas.add("circle", "run", cx=at, cy=y, r=2, fill_opacity=0.65)


BOX = Kind(
    "box",
    100,
    in_groups,
    _draw_boxes,
    is_lying=True,
    reach=_runs,
    finish=_retitled,
)
