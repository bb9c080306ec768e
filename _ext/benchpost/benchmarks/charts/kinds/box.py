"""Box plots of runs: the quartiles, Tukey's whiskers, and the runs themselves."""

from __future__ import annotations

import statistics
from dataclasses import replace
from typing import TYPE_CHECKING

from benchpost.benchmarks.charts.drawing import frame, marks
from benchpost.benchmarks.charts.drawing.canvas import polyline
from benchpost.benchmarks.charts.drawing.rows import THICKNESS, draw_rows
from benchpost.benchmarks.charts.drawing.text import SMALL
from benchpost.benchmarks.charts.encoding import in_groups
from benchpost.benchmarks.charts.model import Kind
from benchpost.benchmarks.display.numbers import with_unit
from benchpost.benchmarks.model import error

if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence

    from benchpost.benchmarks.charts.drawing.canvas import Canvas, Slot
    from benchpost.benchmarks.charts.drawing.scales import Scale
    from benchpost.benchmarks.charts.model import Chart, Panel, Point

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


def _draw(canvas: Canvas, chart: Chart, panel: Panel, slot: Slot) -> float:
    groups = panel.grouped(lambda point: point.category)
    counts = {name: len(points) for name, points in groups.items()}
    rows = draw_rows(canvas, chart, panel, slot, counts, (4, 4))
    for name, points in groups.items():
        for point, y in zip(points, rows.middles[name], strict=True):
            if point.value is None:
                canvas.text("value", (rows.scale.start + 4, y), point.text, size=SMALL)
            else:
                _draw_box(canvas, chart, panel, point, rows.scale, y)
    frame.draw_rules(canvas, chart, panel.y, rows.scale, (rows.top, rows.bottom), is_upright=True)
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


KIND = Kind(
    "box",
    ("log", "log x", "log y"),
    100,
    in_groups,
    _draw,
    is_lying=True,
    reach=_runs,
    finish=_retitled,
)
