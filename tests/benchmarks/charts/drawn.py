"""Draw a chart, and read it back as a reader would: by its ticks."""

import math
import re
from dataclasses import dataclass
from itertools import combinations
from xml.etree import ElementTree

from benchpost.benchmarks.charts import svg
from benchpost.benchmarks.charts.canvas import SIZE, width_of
from benchpost.benchmarks.charts.plan import chart_of
from benchpost.benchmarks.options import CHART_OPTIONS, Options, Value
from benchpost.benchmarks.present.legend import words_for
from tests.benchmarks.tables import make

WORDS = words_for("en")
LINES = {option.name: line for line, option in enumerate(CHART_OPTIONS, 101)}
"""The line of each of a chart's options."""


def table_of(*rows):
    return "\n".join("| " + " | ".join(map(str, row)) + " |" for row in rows)


def plan(source, chart, **options):
    given = {"chart": chart} | {name: options.pop(name) for name in LINES if name in options}
    given = Options().overridden({name: Value(text, LINES[name]) for name, text in given.items()})
    return chart_of(make(source, **options), given, WORDS)


def standalone_svg(chart, width=svg.WIDE):
    return svg.as_file(svg.draw(chart, width, "bp"))


def drawn(source, chart, width=svg.WIDE, **options):
    return Drawn(standalone_svg(plan(source, chart, **options), width))


def number(text):
    return float(re.sub(r"[^\d.e-]", "", text.replace("−", "-")))


@dataclass
class Mark:
    element: ElementTree.Element

    def __getitem__(self, name):
        return float(self.element.get(name))

    @property
    def text(self):
        """Its own, or what it shows under the pointer."""
        return "".join(self.element.itertext())

    @property
    def size(self):
        return float(self.element.get("font-size", SIZE))

    @property
    def at(self):
        """The middle of a marker or rectangle, or the anchor of a text."""
        if self.element.tag.endswith("text"):
            return self["x"], self["y"] - 0.36 * self.size
        if self.element.tag.endswith("rect"):
            return self["x"] + self["width"] / 2, self["y"] + self["height"] / 2
        return tuple(map(float, re.findall(r"-?[\d.]+", self.element.get("transform"))))

    @property
    def strokes(self):
        """The corners of each unbroken part of a path."""
        parts = self.element.get("d").rstrip("z").split("M")[1:]
        return [[tuple(map(float, xy.split())) for xy in part.split("L")] for part in parts]

    @property
    def box(self):
        """Left, top, right and bottom of a text that lies level or stands upright."""
        is_bold = bool(self.element.get("font-weight"))
        length, half = width_of(self.text, self.size, is_bold=is_bold), self.size * 0.4
        before = length * {"middle": 0.5, "end": 1}.get(self.element.get("text-anchor"), 0)
        x, y = self.at
        if "rotate(-90" in self.element.get("transform", ""):
            return x - half, y + before - length, x + half, y + before
        return x - before, y - half, x - before + length, y + half


class Drawn:
    def __init__(self, source):
        self.source, self.root = source, ElementTree.fromstring(source)
        self.words = [Mark(each) for each in self.root.findall("{*}text")]
        self.texts = [mark.text for mark in self.words]

    def __call__(self, role):
        return [Mark(each) for each in self.root if f"bp-{role}" in each.get("class", "").split()]

    def said(self, role):
        return [mark.text for mark in self(role)]

    def x(self, pixels, *, is_log=False):
        return self._value("x-tick", 0, pixels, is_log)

    def y(self, pixels, *, is_log=False):
        return self._value("y-tick", 1, pixels, is_log)

    def _value(self, role, index, pixels, is_log):
        ticks = [(tick.at[index], number(tick.text)) for tick in self(role)]
        (a, low), (b, high) = ticks[0], max(ticks, key=lambda tick: tick[1])
        share = (pixels - a) / (b - a)
        return low * (high / low) ** share if is_log else low + share * (high - low)

    def values(self, corners):
        """Each point's x and y, in one flat list."""
        return [value for x, y in corners for value in (self.x(x), self.y(y))]

    def faults(self):
        """The texts that run off the picture or into each other."""
        level = [m for m in self.words if "rotate(-45" not in m.element.get("transform", "")]
        boxes = [(mark.text, mark.box) for mark in level]
        width, height = (float(self.root.get(name)) for name in ("width", "height"))
        assert all(math.isfinite(edge) for _, box in boxes for edge in box)
        clipped = [
            text
            for text, (left, top, right, bottom) in boxes
            if min(left, top) < -1 or right > width + 1 or bottom > height + 1
        ]
        return clipped + [
            (text, other)
            for (text, a), (other, b) in combinations(boxes, 2)
            if min(a[2], b[2]) - max(a[0], b[0]) > 0.5 and min(a[3], b[3]) - max(a[1], b[1]) > 0.5
        ]
