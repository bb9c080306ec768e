"""What upright and lying bars share: their segments, and what stands at their ends."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from benchpost.benchmarks.charts.drawing import frame, marks
from benchpost.benchmarks.charts.drawing.text import SMALL, width_of
from benchpost.benchmarks.charts.model import with_spreads
from benchpost.benchmarks.display.numbers import style_of
from benchpost.benchmarks.model import Cell, Column
from benchpost.benchmarks.quantities import Quantity

if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator, Sequence

    from benchpost.benchmarks.charts.drawing.canvas import XY, Canvas
    from benchpost.benchmarks.charts.drawing.scales import Scale
    from benchpost.benchmarks.charts.model import Chart, Panel, Point

FLAGS = ("stacked", "log", "log x", "log y")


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
            frame.clear(canvas, centre, width, SMALL + 2)
            canvas.text("value", centre, point.number, "middle", size=SMALL)


def reach(points: Sequence[Point], flags: frozenset[str]) -> Iterable[float]:
    """The values that the axis must hold."""
    if "stacked" not in flags:
        return with_spreads(points, flags)
    stacks: dict[str, list[Point]] = {}
    for point in points:
        stacks.setdefault(point.category, []).append(point)
    return [0, *(Bar(stack, "", "").tip for stack in stacks.values())]
