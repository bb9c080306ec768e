"""What a chart shows, before anything has a place on the page."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

from benchpost.benchmarks.charts.positions import Spacing
from benchpost.benchmarks.model import DASH
from benchpost.benchmarks.units import NUMBER

if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Mapping, Sequence

    from benchpost.benchmarks.charts.canvas import Canvas, Slot
    from benchpost.benchmarks.charts.encoding import Encoding
    from benchpost.benchmarks.model import Better, Cell, Table
    from benchpost.benchmarks.options import Option
    from benchpost.benchmarks.rounding import Style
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


class Texts(NamedTuple):
    text: str
    number: str
    """Without the unit, where an axis says it."""
    with_spread: str


def texts_of(cell: Cell, style: Style) -> Texts:
    """A cell as its table writes it, with its marks."""
    if not cell.quantity:
        return Texts(*[cell.text or DASH] * 3)
    written = style.written(cell.quantity)
    text = written.text(has_spread=False)
    number = text if written.unit.is_suffix or not style.unit else written.number
    return Texts(*(each + cell.marks for each in (text, number, written.text(has_spread=True))))


@dataclass(frozen=True, slots=True)
class Point:
    place: tuple[str, int]
    """The name of its column, and its row."""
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
    is_muted: bool = False
    label: str | None = None
    """What ``:values:`` prints on it, in place of its value."""
    note: str = ""
    """What ``:annotate:`` says of it."""

    @property
    def is_drawn(self) -> bool:
        return self.x is not None and self.value is not None

    def labelled(self, usual: str) -> str:
        """What to print on it. A gap keeps its word."""
        return usual if self.label is None or self.value is None else self.label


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
    label_title: str = ""
    label_columns: tuple[str, ...] = ()
    """What ``:values:`` prints."""
    equations: tuple[str, ...] = ()

    def with_points(self, change: Callable[[Point], Point]) -> Chart:
        panels = (replace(panel, points=tuple(map(change, panel.points))) for panel in self.panels)
        return replace(self, panels=tuple(panels))

    @cached_property
    def columns(self) -> list[str]:
        """The names of the columns whose values it draws."""
        return list(dict.fromkeys(name for panel in self.panels for name in panel.y.columns))

    @cached_property
    def highlighted(self) -> list[str]:
        """The series that have a point which stands out."""
        vivid = {point.series for point in self.points if not point.is_muted}
        has_muted = any(point.is_muted for point in self.points)
        return [name for name in self.series if name in vivid and has_muted]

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
    has_legend: bool = True
    refuses: tuple[Option[Any], ...] = ()
    reach: Callable[[Sequence[Point], frozenset[str]], Iterable[float]] = with_spreads
    """The values that the axis must hold."""
    finish: Callable[[Chart], Chart] = lambda chart: chart
    """Has the last word on a chart, and raises ``InputError`` if it cannot be drawn."""
