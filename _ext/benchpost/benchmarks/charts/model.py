"""What a chart shows, before anything has a place on the page."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from benchpost.benchmarks.charts.positions import Spacing
from benchpost.benchmarks.units import NUMBER

if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Mapping, Sequence

    from benchpost.benchmarks.charts.canvas import Canvas, Slot
    from benchpost.benchmarks.charts.encoding import Encoding
    from benchpost.benchmarks.model import Better, Table
    from benchpost.benchmarks.units import Unit


@dataclass(frozen=True)
class Rule:
    """A reference line."""

    value: float
    text: str


@dataclass(frozen=True)
class Axis:
    title: str
    columns: tuple[str, ...]
    low: float
    high: float
    """``low`` and ``high`` are the ends of what is drawn, in all panels that share the axis."""
    spacing: Spacing = Spacing.NUMBER
    unit: Unit = NUMBER
    better: Better | None = None
    is_log: bool = False
    stops: tuple[tuple[float, str], ...] = ()
    """The positions that a label gives, in order, with their texts."""
    limits: tuple[float | None, float | None] = (None, None)
    rules: tuple[Rule, ...] = ()


@dataclass(frozen=True, slots=True)
class Point:
    series: str
    category: str
    """What it has on the other axis, as that axis writes it."""
    x: float | None
    value: float | None
    text: str
    """The value as the table writes it, or the word for a gap."""
    number: str
    """The same without its unit."""
    name: str
    """All that tells it from the other points."""
    tip: str
    spread: float | None = None
    x_spread: float = 0
    samples: tuple[float, ...] = ()
    setting: str = ""
    row: str = ""
    is_best: bool = False
    is_frontier: bool = False


@dataclass(frozen=True)
class Panel:
    title: str
    y: Axis
    """The axis of values, even where bars lie down."""
    points: tuple[Point, ...]
    """In the order in which a line joins them."""

    def grouped(self, key: Callable[[Point], str]) -> dict[str, list[Point]]:
        """The points that agree in ``key``, in order of first appearance."""
        groups: dict[str, list[Point]] = {}
        for point in self.points:
            groups.setdefault(key(point), []).append(point)
        return groups


@dataclass(frozen=True)
class Chart:
    kind: Kind
    x: Axis
    panels: tuple[Panel, ...]
    series: tuple[str, ...]
    words: Mapping[str, str]
    flags: frozenset[str] = frozenset()
    setting: str = ""
    """The title of the columns that label the points."""
    is_joined: bool = False
    is_history: bool = False

    @property
    def points(self) -> list[Point]:
        return [point for panel in self.panels for point in panel.points]

    @property
    def shared_y(self) -> Axis | None:
        first = self.panels[0].y
        return first if all(panel.y == first for panel in self.panels) else None


def with_spreads(points: Sequence[Point], flags: frozenset[str]) -> Iterable[float]:
    """The values, and the ends of their error bars."""
    for point in points:
        if point.value is not None:
            yield from (point.value + sign * (point.spread or 0) for sign in (-1, 0, 1))


@dataclass(frozen=True)
class Kind:
    """All that differs from one kind of chart to the next."""

    name: str
    most_points: int
    encode: Callable[[Table, Encoding], Encoding]
    """Gives a part to each column that the author has not."""
    draw: Callable[[Canvas, Chart, Panel, Slot], float]
    """Draws a panel, and returns where it ends below."""
    has_lines: bool = False
    """Whether its marks are points and lines, which need a position on both axes."""
    is_lying: bool = False
    starts_at_zero: bool = False
    has_value_axis: bool = True
    reach: Callable[[Sequence[Point], frozenset[str]], Iterable[float]] = with_spreads
    """The values that the axis must hold."""
    finish: Callable[[Chart], Chart] = lambda chart: chart
    """Has the last word on a chart, and raises ``InputError`` if it cannot be drawn."""
