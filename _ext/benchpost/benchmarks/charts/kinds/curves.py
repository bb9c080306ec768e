"""Line charts and scatter plots: points on two axes, joined or not."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from itertools import groupby, pairwise
from operator import attrgetter
from typing import TYPE_CHECKING

from benchpost.benchmarks.charts import axes, callouts, encoding, fits, marks
from benchpost.benchmarks.charts.axes import Domain, Scale, across
from benchpost.benchmarks.charts.canvas import SIZE, SMALL, least_width, polyline, width_of
from benchpost.benchmarks.charts.labels import Room, spread_out
from benchpost.benchmarks.charts.model import Kind
from benchpost.benchmarks.charts.positions import Spacing
from benchpost.benchmarks.model import Better, error

if TYPE_CHECKING:
    from collections.abc import Sequence

    from benchpost.benchmarks.charts.canvas import XY, Canvas, Slot
    from benchpost.benchmarks.charts.model import Axis, Chart, Panel, Point
    from benchpost.benchmarks.model import Table

_INSET = 10  # Keeps the outermost markers off the axis.
_LEADER = 18
_PIXELS_PER_MARKER = 14
_PIXELS_PER_TIP = 5
_MOST_LABELS = 60
_MOST_NAMES = 12


@dataclass(frozen=True)
class _Plot:
    x: Scale
    y: Scale

    def at(self, point: Point, spreads: int = 0) -> XY:
        return self.x(point.x or 0), self.y((point.value or 0) + spreads * (point.spread or 0))


_is_drawn = attrgetter("is_drawn")


def _by_series(panel: Panel) -> dict[str, list[Point]]:
    return panel.grouped(lambda point: point.series)


def is_dense(chart: Chart, width: float) -> bool:
    """Whether lines have too many points for a marker at each."""
    longest = max(len(points) for panel in chart.panels for points in _by_series(panel).values())
    room = width if len(chart.panels) == 1 else min(width, 340)
    is_line = chart.kind.name == "line" and chart.flags.isdisjoint(("frontier", "fit"))
    return is_line and longest * _PIXELS_PER_MARKER > room


def has_dashes(chart: Chart, width: float) -> bool:
    """Whether lines share a panel, with no markers to tell them apart."""
    return is_dense(chart, width) and any(len(_by_series(panel)) > 1 for panel in chart.panels)


def has_end_names(chart: Chart, width: float) -> bool:
    """Whether the lines end at the right, with room there for their names."""
    if len(chart.panels) > 1 or not chart.is_joined or not chart.x.stops or not all(chart.series):
        return False
    ends = [
        max((point.x or 0 for point in points if _is_drawn(point)), default=None)
        for points in _by_series(chart.panels[0]).values()
    ]
    is_short = max(map(width_of, chart.series)) <= width * 0.22
    domain = Domain(chart.x.low, chart.x.limits[1] or chart.x.high, [], chart.x.is_log)
    return is_short and all(end is not None and domain.share(end) > 0.95 for end in ends)


def _has_zero(axis: Axis) -> bool:
    """Zero is shown unless it would squeeze the values into less than half of the axis."""
    return not axis.is_log and (0 <= axis.low <= axis.high / 2 or axis.low / 2 <= axis.high <= 0)


def draw_curves(canvas: Canvas, chart: Chart, panel: Panel, slot: Slot) -> float:
    """Draw a panel, and return where it ends below."""
    is_named = has_end_names(chart, canvas.width)
    longest = max(width_of(name, is_bold=name in chart.highlighted) for name in chart.series)
    right = slot.right - (longest + _LEADER - _INSET if is_named else 0)
    y, left = axes.upright_axis(canvas, panel.y, slot, right, has_zero=_has_zero(panel.y))
    x, bottom = _x_axis(canvas, chart.x, slot, y, (left, right))
    axes.grid_line(canvas, (left, y.start), (right, y.start), is_edge=True)
    plot, dense = _Plot(x, y), is_dense(chart, canvas.width)
    is_dashed = has_dashes(chart, canvas.width)
    lines = axes.draw_rules(canvas, chart, panel.y, y, (left, right), is_upright=False)
    lines += axes.draw_rules(canvas, chart, chart.x, x, (y.end, y.start), is_upright=True)
    if best := sorted(plot.at(point) for point in panel.points if point.is_frontier):
        marks.frontier(canvas, "frontier", polyline(_frontier(chart, best)))
    # What is highlighted lies on top.
    curves = dict(sorted(_by_series(panel).items(), key=lambda item: item[0] in chart.highlighted))
    for series, points in curves.items():
        pen = marks.pen_of(chart, series)
        runs = [list(run) for is_drawn, run in groupby(points, _is_drawn) if is_drawn]
        lines += _draw_spread(canvas, plot, runs, pen.colour, is_band=dense or chart.is_history)
        if chart.is_joined and runs:
            path = "".join(polyline(map(plot.at, run)) for run in runs)
            marks.line(canvas, "line", path, pen, is_dashed=is_dashed)
            lines += [pair for run in runs for pair in pairwise(map(plot.at, run))]
        if chart.equations:
            lines.append(fits.segment([plot.at(p) for run in runs for p in run], y.end, y.start))
            marks.line(canvas, "fit", polyline(lines[-1]), pen, is_dashed=False)
    if chart.setting or chart.label_title or any(point.note for point in panel.points):
        # Labels may reach as far as the names of the lines.
        room = Room((left, slot.top), (right + (_LEADER - _INSET) * is_named, y.start))
        for point in filter(_is_drawn, panel.points):
            room.take_point(plot.at(point))
        for start, end in lines:
            room.take_line(start, end)
        _draw_notes(canvas, panel, plot, replace(slot, left=left, width=right - left), room)
        _draw_labels(canvas, chart, panel, plot, room)
    for points in curves.values():
        _draw_points(canvas, chart, plot, points, is_dense=dense)
    if is_named:
        _draw_end_names(canvas, chart, plot, curves)
    return bottom


def _frontier(chart: Chart, points: list[XY]) -> list[XY]:
    """A path through the points. Off a curve it is a staircase, which no beaten point can cross."""
    path = [points[0], points[0]]
    for before, after in pairwise(points):
        corner = (after[0], before[1]) if chart.x.better == Better.LOWER else (before[0], after[1])
        path += [after] if chart.is_joined else [corner, after]
    return path


def _x_axis(canvas: Canvas, axis: Axis, slot: Slot, y: Scale, span: XY) -> tuple[Scale, float]:
    left, right = span
    if axis.spacing == Spacing.ORDER:
        step = (right - left) / len(axis.stops)
        domain = Domain(axis.low, axis.high, list(axis.stops))
        is_cramped = any(least_width(name, SMALL) > step - 4 for _, name in axis.stops)
        if len(axis.stops) <= _MOST_NAMES or not is_cramped:
            inset = min(step / 2, max(_INSET, domain.widest_tick / 2 + 12))
            x = Scale(domain, left + inset, right - inset)
            names = [(x(position), name) for position, name in axis.stops]
            return x, axes.names_below(canvas, slot, names, step, y.start)
        # Names that are long and many, as commits are: every so many stand for the rest.
        inset = min(max(_INSET, domain.widest_tick / 2), (right - left) / 3)
        length = right - left - 2 * inset
        stride = math.ceil((domain.widest_tick + 16) * (len(axis.stops) - 1) / length)
        x = Scale(replace(domain, ticks=domain.ticks[::-stride][::-1]), left + inset, right - inset)
    else:
        inset = _INSET
        for _ in range(2):  # The second time, with room for half of the last tick.
            domain = across(
                axis,
                right - left - _INSET - inset,
                has_zero=_has_zero(axis),
                is_tight=bool(axis.stops),
            )
            x = Scale(domain, left + _INSET, right - inset)
            overhang = (x(at) + width_of(text, SMALL) / 2 - slot.right for at, text in domain.ticks)
            if (more := max(overhang, default=0)) <= 0:
                break
            inset += math.ceil(more)
    return x, axes.lying_axis(canvas, x, slot, y.end, y.start)


def _draw_spread(
    canvas: Canvas, plot: _Plot, runs: Sequence[Sequence[Point]], colour: str, *, is_band: bool
) -> list[tuple[XY, XY]]:
    """Draw a band or error bars, and return the ends of the bars."""
    bars = []
    for run in runs:
        if is_band and len(run) > 1 and any(point.spread for point in run):
            outline = [plot.at(p, 1) for p in run] + [plot.at(p, -1) for p in reversed(run)]
            canvas.add("path", "band", d=f"{polyline(outline)}z", fill=colour, fill_opacity=0.22)
        else:
            bars += [(plot.at(point, -1), plot.at(point, 1)) for point in run if point.spread]
        for point in (point for point in run if point.x_spread):
            x, y = point.x or 0, plot.at(point)[1]
            bars.append(((plot.x(x - point.x_spread), y), (plot.x(x + point.x_spread), y)))
    for start, end in bars:
        marks.whisker(canvas, start, end, colour)
    return bars


def _draw_points(
    canvas: Canvas, chart: Chart, plot: _Plot, points: list[Point], *, is_dense: bool
) -> None:
    """Markers; on a dense line, only what shows under the pointer, and points that stand alone."""
    drawn, last = [False, *map(_is_drawn, points), False], (-math.inf, 0.0)
    for index, point in enumerate(points, 1):
        if not drawn[index]:
            continue
        at, pen = plot.at(point), marks.pen_of(chart, point.series, is_muted=point.is_muted)
        if not is_dense or point.note or not (drawn[index - 1] or drawn[index + 1]):
            is_beaten = "frontier" in chart.flags and not point.is_frontier
            marks.marker(canvas, "point", at, pen, point.tip, is_hollow=is_beaten)
        elif abs(at[0] - last[0]) >= _PIXELS_PER_TIP or not drawn[index + 1]:
            last, colour = at, pen.colour
            canvas.add(
                "circle", "spot", tip=point.tip, cx=at[0], cy=at[1], r=5, fill=colour, opacity=0
            )


def _draw_notes(canvas: Canvas, panel: Panel, plot: _Plot, slot: Slot, room: Room) -> None:
    notes, gap = [], marks.RADIUS + 2
    for point in (point for point in panel.points if point.note):
        (x, top), (_, bottom) = plot.at(point, 1), plot.at(point, -1)
        notes.append(((x, top - gap, x, bottom + gap), point.note))
    for box in callouts.draw_in_plot(canvas, slot, notes, room.boxes(), plot.y.start):
        room.take_box(box)


def _draw_labels(canvas: Canvas, chart: Chart, panel: Panel, plot: _Plot, room: Room) -> None:
    """Label the points where there is room: the frontier first, then the ends of curves."""
    points = list(filter(_is_drawn, panel.points))
    ends = {id(each[end]) for each in _by_series(panel).values() for end in (0, -1)}
    points = [point for point in points if point.labelled(point.setting)]
    points.sort(key=lambda point: (not point.is_frontier, point.is_muted, id(point) not in ends))
    if len(points) > _MOST_LABELS:
        canvas.lacks_labels = True
        points = [point for point in points if point.is_frontier or id(point) in ends]
    canvas.unlabelled += [point.tip for point in points[_MOST_LABELS:] if point.is_frontier]
    labels = [(p, plot.at(p), p.labelled(p.setting)) for p in points[:_MOST_LABELS]]
    sides = {
        name: room.sides_for([(at, text) for point, at, text in labels if point.series == name])
        for name in chart.series
    }
    for point, at, text in labels:
        (dx, dy), *_ = allowed = sides[point.series]
        may_stray = point.is_frontier or not chart.is_joined
        # Across the curve, a label may seem another's.
        if not may_stray and (point.label or id(point) not in ends):
            allowed = [(x, y) for x, y in allowed if x * dx + y * dy > 0]
        reach = math.inf if may_stray else _LEADER * bool(point.label)
        if not room.label(canvas, at, text, allowed, reach, marks.ink_of(chart, point)):
            canvas.lacks_labels = True
            canvas.unlabelled += [point.tip] * point.is_frontier


def _draw_end_names(
    canvas: Canvas, chart: Chart, plot: _Plot, curves: dict[str, list[Point]]
) -> None:
    last = {n: plot.at(list(filter(_is_drawn, points))[-1]) for n, points in curves.items()}
    left = max(x for x, _ in last.values()) + _LEADER
    order = sorted(last, key=lambda series: last[series][1])
    heights = spread_out([last[n][1] for n in order], SIZE + 3, plot.y.end, plot.y.start - 4)
    for series, height in zip(order, heights, strict=True):
        x, y = last[series]
        if abs(height - y) > 2:
            leader = polyline(((x + marks.RADIUS + 1, y), (left - 3, height)))
            canvas.stroke("leader", leader, marks.pen_of(chart, series).colour)
        canvas.text("series-name", (left, height), series, is_bold=series in chart.highlighted)


def _encode_line(table: Table, given: encoding.Encoding) -> encoding.Encoding:
    if not given.x or not encoding.is_result(given.x[0]):
        return encoding.along_label(table, given)
    labels = [label for label in given.unused(table) if label.varies]
    # With no setting to follow, the points are named by the last label and joined in its order.
    ordered = encoding.ordered_label(labels)
    setting = [ordered] if ordered else labels[-1:]
    return replace(given, setting=setting, is_joined=True).with_rest_as_series(table)


LINE_CHART = Kind("line", 5000, _encode_line, draw_curves, has_lines=True)


def _encode_scatter(table: Table, given: encoding.Encoding) -> encoding.Encoding:
    if not given.x:
        example = f"scatter of {given.values[0].title} over Name"
        raise error("a scatter plot needs a column for its x axis", f'write "{example}"')
    if encoding.is_result(given.x[0]):
        return encoding.along_result(table, given)
    return replace(encoding.along_label(table, given), is_joined=False, is_history=False)


SCATTER = Kind("scatter", 2000, _encode_scatter, draw_curves, has_lines=True)
