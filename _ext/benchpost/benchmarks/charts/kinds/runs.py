"""Charts of the runs themselves: box plots and cumulative distributions."""

from __future__ import annotations

import statistics
from dataclasses import replace
from typing import TYPE_CHECKING

from benchpost.benchmarks.charts import axes, marks
from benchpost.benchmarks.charts.axes import Scale
from benchpost.benchmarks.charts.canvas import LINE, SIZE, SMALL, polyline, width_of
from benchpost.benchmarks.charts.encoding import in_groups
from benchpost.benchmarks.charts.kinds.bars import THICKNESS, draw_rows
from benchpost.benchmarks.charts.model import Axis, Kind
from benchpost.benchmarks.model import error
from benchpost.benchmarks.options import ANNOTATE, VALUES
from benchpost.benchmarks.rounding import decimals_for, digits, with_unit
from benchpost.benchmarks.stats import percentile_of
from benchpost.benchmarks.units import PERCENT

if TYPE_CHECKING:
    from collections.abc import Iterable, Mapping, Sequence

    from benchpost.benchmarks.charts.canvas import Canvas, Slot
    from benchpost.benchmarks.charts.encoding import Encoding
    from benchpost.benchmarks.charts.model import Chart, Panel, Point
    from benchpost.benchmarks.model import Table


_FENCE = 1.5  # In interquartile ranges.
_FEW_RUNS = 12


def _runs(points: Sequence[Point], flags: frozenset[str]) -> Iterable[float]:
    for point in points:
        if point.value is not None:
            if not point.samples:
                remedy = 'give each run with :runs: or :mean:, or write "bar" to show the spread'
                raise error(f'the chart needs the runs of "{point.name}", not only a mean', remedy)
            if "log y" in flags and min(point.samples) <= 0:
                raise error(f'a run of "{point.name}" is not above zero', 'remove "log"')
            yield from point.samples


def _retitled(chart: Chart) -> Chart:
    """The runs are kept in a column such as "Mean", but are not means."""
    kinds = ("mean", "median", "geomean")
    titles = {*kinds, *(chart.words[f"summary {kind}"].lower() for kind in kinds)}
    panels = (
        replace(panel, y=replace(panel.y, title=chart.words["each run"]))
        if panel.y.title.lower() in titles
        else panel
        for panel in chart.panels
    )
    return replace(chart, panels=tuple(panels))


def _written(value: float, panel: Panel) -> str:
    return with_unit(digits(float(f"{value:.4g}"), None), panel.y.unit).strip()


def _draw_boxes(canvas: Canvas, chart: Chart, panel: Panel, slot: Slot) -> float:
    groups = panel.grouped(lambda point: point.category)
    alone = {name: [[p] for p in points] for name, points in groups.items()}
    rows = draw_rows(canvas, chart, panel, slot, alone, (4, 4))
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
    texts = (_written(each, panel) for each in (median, low, high))
    tip = f"{point.name}: {chart.words['quartiles'].format(*texts, len(runs))}"
    marks.whisker(canvas, (x(min(usual[0], low)), y), (x(max(usual[-1], high)), y))
    paint = marks.fill(canvas, marks.pen_of(chart, point.series, is_muted=point.is_muted))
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
    refuses=(VALUES,),
    reach=_runs,
    finish=_retitled,
)


_PERCENTILES = {50: 1, 90: 10, 99: 100}
"""Each with the fewest runs that can tell it."""
_SHARES = Axis("", (), 0, 100, unit=PERCENT)
_KEY = 22


def _encode_cdf(table: Table, given: Encoding) -> Encoding:
    if given.x:
        raise error("a cdf has the runs on its x axis", 'remove "over"')
    return given.with_rest_as_series(table)


def _draw_key(
    canvas: Canvas,
    chart: Chart,
    panel: Panel,
    slot: Slot,
    percentiles: Mapping[str, Mapping[int, float]],
) -> float:
    """The legend, as a table of each series' percentiles. Returns where it ends below."""
    every = [value for found in percentiles.values() for value in found.values()]
    decimals = decimals_for(min(filter(None, map(abs, every)), default=1), 3)
    texts = {value: digits(value, decimals) for value in every}
    percents = sorted({percent for found in percentiles.values() for percent in found})
    step = max(width_of(text, SMALL) for text in ("P99", *texts.values())) + 14
    start = slot.left + _KEY + 6
    room = min(max(map(width_of, percentiles)), slot.right - start - step * len(percents))
    room = max(room, 2 * SIZE)
    rights = {percent: start + room + step * n for n, percent in enumerate(percents, 1)}
    for percent, right in rights.items():
        at = right, slot.top + 2 + SIZE * LINE / 2
        canvas.text("", at, f"P{percent}", "end", size=SMALL, is_muted=True)
    top = slot.top + 2 + SIZE * LINE
    for point in panel.points:
        pen, y = marks.pen_of(chart, point.series), top + SIZE * LINE / 2
        marks.line(
            canvas, "swatch", polyline(((slot.left, y), (start - 6, y))), pen, is_dashed=False
        )
        marks.marker(canvas, "swatch", (slot.left + _KEY / 2, y), pen)
        for percent, value in percentiles[point.series].items():
            canvas.text("value", (rights[percent], y), texts[value], "end", size=SMALL)
        if point.value is None:
            canvas.text("value", (start + room + 14, y), point.text, size=SMALL)
        top = max(top + SIZE * LINE, canvas.paragraph(start, top, room + 1, point.series))
    return top


def _draw_cdf(canvas: Canvas, chart: Chart, panel: Panel, slot: Slot) -> float:
    percentiles = {
        point.series: {
            percent: percentile_of(point.samples, percent, panel.y.unit).value
            for percent, fewest in _PERCENTILES.items()
            if len(point.samples) >= fewest
        }
        for point in panel.points
    }
    top = _draw_key(canvas, chart, panel, slot, percentiles)
    top = canvas.paragraph(slot.left, top + 6, slot.width, chart.words["share"], is_muted=True)
    slot = replace(slot, top=top)
    y, left = axes.upright_axis(canvas, _SHARES, slot, slot.right, has_zero=True)
    domain = axes.across(panel.y, slot.right - left - 2 * _KEY, is_tight=True)
    x = Scale(domain, left + 10, slot.right - domain.widest_tick / 2)
    bottom = axes.lying_axis(canvas, x, slot, y.end, y.start)
    axes.draw_rules(canvas, chart, panel.y, x, (y.end, y.start), is_upright=True)
    for point in sorted(panel.points, key=lambda point: not point.is_muted):
        pen, runs = marks.pen_of(chart, point.series), sorted(point.samples)
        # One step for each half pixel, however many runs there are.
        steps = {round(x(run) * 2) / 2: y(100 * n / len(runs)) for n, run in enumerate(runs, 1)}
        starts = zip(steps.items(), [y(0), *steps.values()], strict=False)
        if corners := [xy for (at, end), start in starts for xy in ((at, start), (at, end))]:
            marks.line(canvas, "line", polyline(corners), pen, is_dashed=False)
        for percent, value in percentiles[point.series].items():
            tip = f"{point.name} P{percent}: {_written(value, panel)}".strip()
            marks.marker(canvas, "point", (x(value), y(percent)), pen, tip)
    return bottom


CDF = Kind(
    "cdf",
    96,
    _encode_cdf,
    _draw_cdf,
    is_lying=True,
    has_legend=False,
    refuses=(VALUES, ANNOTATE),
    reach=_runs,
    finish=_retitled,
)
