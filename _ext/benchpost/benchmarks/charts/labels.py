"""Find room for labels among points and lines."""

from __future__ import annotations

import math
from dataclasses import dataclass, field
from itertools import product
from typing import TYPE_CHECKING

from benchpost.benchmarks.charts.canvas import SMALL, polyline, width_of
from benchpost.benchmarks.charts.marks import RADIUS

if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

    from benchpost.benchmarks.charts.canvas import XY, Box, Canvas

_SIDES = ((0, -1), (0, 1), (1, 0), (-1, 0), (-1, -1), (1, 1), (1, -1), (-1, 1))
_NEAR = RADIUS + 3
_DISTANCES = (_NEAR, 17, 29, 43, 60, 80)
_HALF_HEIGHT = SMALL * 0.42
CELL = 3  # In pixels. Room is kept track of in squares of this size.


@dataclass
class Room:
    """The part of a plot that nothing has been drawn in."""

    corner: XY
    opposite: XY
    taken: set[tuple[int, int]] = field(default_factory=set)
    points: list[XY] = field(default_factory=list)

    def take_point(self, at: XY) -> None:
        """Keep labels off a marker."""
        self.points.append(at)
        self.taken.update(_cells(at, RADIUS - 1, RADIUS - 1))

    def take_line(self, start: XY, end: XY) -> None:
        """Keep labels off a line."""
        count = int(math.dist(start, end) / CELL) + 1
        for step in range(count + 1):
            x, y = (a + (b - a) * step / count for a, b in zip(start, end, strict=True))
            self.taken.add((int(x // CELL), int(y // CELL)))

    def take_box(self, box: Box) -> None:
        """Keep labels out of a rectangle."""
        left, top, right, bottom = box
        dx, dy = (right - left) / 2, (bottom - top) / 2
        self.taken.update(_cells((left + dx, top + dy), dx, dy))

    def boxes(self) -> list[Box]:
        """All that is taken."""
        return [(x * CELL, y * CELL, (x + 1) * CELL, (y + 1) * CELL) for x, y in self.taken]

    def sides_for(self, labels: Sequence[tuple[XY, str]]) -> list[XY]:
        """The sides, those first where most of a curve's labels fit: one side reads best."""

        def misses(side: XY) -> int:
            return sum(not self._centre(at, text, side, _NEAR) for at, text in labels)

        return sorted(_SIDES, key=misses)

    def label(
        self,
        canvas: Canvas,
        at: XY,
        text: str,
        sides: Sequence[XY],
        reach: float,
        colour: str | None,
    ) -> bool:
        """Write beside a point, or within ``reach`` with a leader. False if there is no room."""
        for distance, side in product((x for x in _DISTANCES if x <= max(reach, _NEAR)), sides):
            if centre := self._centre(at, text, side, distance):
                self.taken.update(_cells(centre, width_of(text, SMALL) / 2 + 3, _HALF_HEIGHT + 2))
                canvas.text(
                    "point-label", centre, text, "middle", size=SMALL, is_muted=True, colour=colour
                )
                if distance != _NEAR:
                    edge = _edge(at, side, distance)
                    canvas.stroke("leader", polyline((at, edge)), stroke_opacity=0.35)
                    self.take_line(at, edge)
                return True
        return False

    def _centre(self, at: XY, text: str, side: XY, distance: float) -> XY | None:
        """Where the label would be, if it fits and could not be taken for another point's."""
        dx, dy = width_of(text, SMALL) / 2, _HALF_HEIGHT
        (left, top), (right, bottom), edge = self.corner, self.opposite, _edge(at, side, distance)
        x, y = edge[0] + side[0] * dx, edge[1] + side[1] * dy
        if not (left + dx <= x <= right - dx and top + dy <= y <= bottom - dy):
            return None
        if not self.taken.isdisjoint(_cells((x, y), dx, dy)):
            return None
        reach = (dx + _NEAR, dy + _NEAR)
        near = (p for p in self.points if abs(p[0] - x) < reach[0] and abs(p[1] - y) < reach[1])
        return None if any(point != at for point in near) else (x, y)


def _edge(at: XY, side: XY, distance: float) -> XY:
    reach = distance * (0.8 if all(side) else 1)
    return at[0] + side[0] * reach, at[1] + side[1] * reach


def _cells(centre: XY, dx: float, dy: float) -> Iterator[tuple[int, int]]:
    x, y = centre
    for column in range(int((x - dx) // CELL), int((x + dx) // CELL) + 1):
        for row in range(int((y - dy) // CELL), int((y + dy) // CELL) + 1):
            yield column, row


def spread_out(wanted: Sequence[float], gap: float, low: float, high: float) -> list[float]:
    """Heights as near as can be to the sorted ``wanted``, but ``gap`` apart and within bounds."""
    clusters: list[list[float]] = []

    def start(cluster: list[float]) -> float:
        length = gap * (len(cluster) - 1)
        return max(low, min(sum(cluster) / len(cluster) - length / 2, high - length))

    for height in wanted:
        clusters.append([height])
        while len(clusters) > 1 and (
            start(clusters[-2]) + gap * len(clusters[-2]) > start(clusters[-1])
        ):
            clusters[-2:] = [clusters[-2] + clusters[-1]]
    return [start(cluster) + gap * index for cluster in clusters for index in range(len(cluster))]
