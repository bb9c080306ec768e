"""Axes: their scales and round ticks, and the grid and reference lines around a panel."""

from __future__ import annotations

import math
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from itertools import pairwise
from typing import TYPE_CHECKING

from benchpost.benchmarks.charts import marks
from benchpost.benchmarks.charts.canvas import (
    LINE,
    PAPER,
    SMALL,
    least_width,
    polyline,
    width_of,
    wrapped,
)
from benchpost.benchmarks.charts.positions import Spacing
from benchpost.benchmarks.rounding import digits, with_unit

if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

    from benchpost.benchmarks.charts.canvas import XY, Canvas, Slot
    from benchpost.benchmarks.charts.model import Axis, Chart, Rule

Ticks = list[tuple[float, str]]

_ROUND = (1, 2, 5)
_LARGE = ((1e12, "T"), (1e9, "B"), (1e6, "M"))
_TICK_GAP = 10
_LONGEST_STOP = 8
_MOST_STOPS = 16
_HOUR, _DAY = 3600, 86400
_SECONDS = (1, 10, 60, 300, 900, _HOUR, 3 * _HOUR, 6 * _HOUR, 12 * _HOUR)
_DAYS = (1, 2, 7, 14)
_MONTHS = (1, 2, 3, 6, 12, 24, 60, 120, 240, 600, 1200, 12000)
_MONDAY = 4 * _DAY
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)


@dataclass(frozen=True)
class Domain:
    low: float
    high: float
    ticks: Ticks
    is_log: bool = False

    def share(self, value: float) -> float:
        """How far along a value lies, from 0 to 1."""
        if self.high == self.low:
            return 0.5
        value = max(value, self.low)  # An error bar may reach below zero.
        if self.is_log:
            return math.log(value / self.low) / math.log(self.high / self.low)
        return (value - self.low) / (self.high - self.low)

    @property
    def widest_tick(self) -> float:
        return max((width_of(text, SMALL) for _, text in self.ticks), default=0)

    def fits(self, length: float) -> bool:
        """Whether the ticks' texts stay apart when side by side."""
        spans = [(self.share(at) * length, width_of(text, SMALL) / 2) for at, text in self.ticks]
        return all(a + half + _TICK_GAP <= b - other for (a, half), (b, other) in pairwise(spans))


@dataclass(frozen=True)
class Scale:
    domain: Domain
    start: float
    end: float

    def __call__(self, value: float) -> float:
        return self.start + self.domain.share(value) * (self.end - self.start)


def rounded(axis: Axis, most: int, *, has_zero: bool = False, is_tight: bool = False) -> Domain:
    """A domain of at most about ``most`` round steps. A tight one ends where its values do."""
    if axis.is_log:
        return _logarithmic(axis, most, is_below=has_zero and not is_tight, is_tight=is_tight)
    first, last = axis.limits
    low, high = (min(axis.low, 0), max(axis.high, 0)) if has_zero else (axis.low, axis.high)
    low, high = low if first is None else first, high if last is None else last
    if high - low <= max(abs(low), abs(high)) * 1e-9:
        margin = abs(high) / 10 or 1
        low, high = low - margin * (first is None and low != 0), high + margin
    power = math.floor(math.log10((high - low) / most))
    step = next(s for m in (*_ROUND, 10) if (s := m * 10.0**power) * most >= (high - low) * 0.999)
    if not is_tight:
        low = math.floor(low / step + 1e-9) * step if first is None else low
        high = math.ceil(high / step - 1e-9) * step if last is None else high
    steps = range(math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9) + 1)
    size = max(abs(low), abs(high))
    return Domain(low, high, [(n * step, _text(n * step, step, size, axis, size)) for n in steps])


def _text(value: float, step: float, size: float, axis: Axis, highest: float) -> str:
    """A tick with the decimals of its step, and a letter such as M for its ``size``."""
    is_plain = size < 1e6 or (axis.unit.is_suffix and axis.unit.symbol)
    scale, letter = (1.0, "") if is_plain else next(each for each in _LARGE if size >= each[0])
    letter = "G" if letter == "B" and "B" in axis.unit.powers else letter  # "2B" is two bytes.
    if not value:
        text = "0"
    elif 1e-5 <= size < 1e15:
        decimals = -math.floor(math.log10(step / scale) + 1e-9)
        text = digits(value / scale, decimals, is_grouped=highest >= 1e4) + letter
    else:
        text = f"{value:.10g}" if abs(value) < 1e-4 else f"{value:.10e}"
        mantissa, _, exponent = text.partition("e")
        mantissa = mantissa.rstrip("0").rstrip(".") if "." in mantissa else mantissa
        text = f"{mantissa}e{int(exponent)}".replace("-", "−")
    is_bare = not axis.unit.is_suffix or not (value or axis.unit.dimension)  # 0%, but not 0k.
    return text if is_bare else with_unit(text, axis.unit)


def _logarithmic(axis: Axis, most: int, *, is_below: bool, is_tight: bool) -> Domain:
    """Ticks at 1, 2 and 5 if there is room, else at powers of ten. Bars start below their ends."""
    first, last = axis.limits
    low = first or axis.low * (0.9 if is_below or axis.low == axis.high else 1 + 1e-9)
    high = last or axis.high * (1 - 1e-9)
    bottom, top = math.floor(math.log10(low)), math.ceil(math.log10(high))
    values = [m * 10.0**power for power in range(bottom, top + 1) for m in _ROUND]
    values = _covering(values, low, high)
    if len(values) > most + 2:
        stride = math.ceil((top - bottom) / most)
        values = [10.0**power for power in range(bottom, top + stride, stride)]
    is_tight = is_tight and sum(axis.low <= value <= axis.high for value in values) > 1
    ends = (axis.low, axis.high) if is_tight else (values[0], values[-1])
    low, high = first or ends[0], last or ends[1]
    shown = [value for value in values if low * 0.999 <= value <= high * 1.001] or [low, high]
    return Domain(low, high, [(v, _text(v, v, v, axis, high)) for v in shown], is_log=True)


def _covering(values: Sequence[float], low: float, high: float) -> list[float]:
    start = max((value for value in values if value <= low), default=values[0])
    end = min((value for value in values if value >= high), default=values[-1])
    return [value for value in values if start <= value <= end]


def across(axis: Axis, length: float, *, has_zero: bool = False, is_tight: bool = False) -> Domain:
    """A domain whose ticks fit side by side: at the table's own settings, or else round."""
    first, last = axis.limits
    low, high = axis.low if first is None else first, axis.high if last is None else last
    if axis.spacing == Spacing.TIME:
        domains = (Domain(low, high, ticks) for ticks in _dates(low, high, length / 70))
        return next((each for each in domains if each.fits(length)), Domain(low, high, []))
    is_short = all(len(text) <= _LONGEST_STOP for _, text in axis.stops)
    doublings = [(at, text) for at, text in axis.stops if at > 0 and not math.log2(at) % 1]
    is_doubling = axis.is_log and len(doublings) > max(2, len(axis.stops) / 3)
    for ticks in (list(axis.stops), *((doublings, doublings[::2]) if is_doubling else ())):
        own = Domain(low, high, ticks, axis.is_log)
        if 0 < len(ticks) <= _MOST_STOPS and is_short and own.fits(length):
            return own
    for most in range(max(2, min(8, int(length / 55))), 0, -1):
        domain = rounded(axis, most, has_zero=has_zero, is_tight=is_tight)
        if domain.fits(length):
            break
    return domain


def _dates(low: float, high: float, most: float) -> Iterator[Ticks]:
    """Ever sparser ticks at round times."""

    def at(seconds: float, form: str) -> tuple[float, str]:
        return seconds, (_EPOCH + timedelta(seconds=seconds)).strftime(form)

    is_within_days = high - low < 2 * _DAY and (low % _DAY or high % _DAY)
    clock = [(s, "%m-%d %H:%M" if s >= 60 else "%H:%M:%S") for s in _SECONDS if is_within_days]
    if low == high:
        yield [at(low, "%Y-%m-%d")]
    for step, form in (*clock, *((days * _DAY, "%Y-%m-%d") for days in _DAYS)):
        if (high - low) / step <= most and high - low < 3 * 30 * _DAY:
            steps = range(math.ceil((low - _MONDAY) / step), int((high - _MONDAY) // step) + 1)
            yield [at(_MONDAY + n * step, form) for n in steps]
    start, end = ((_EPOCH + timedelta(seconds=each)).year for each in (low, high))
    for step in _MONTHS:
        if (high - low) / (step * 30 * _DAY) <= most:
            months = (divmod(n, 12) for n in range(start * 12, end * 12 + 12) if not n % step)
            times = (datetime(year, month + 1, 1, tzinfo=UTC).timestamp() for year, month in months)
            yield [
                at(time, "%Y" if step >= 12 else "%Y-%m") for time in times if low <= time <= high
            ]


TICK_ROW = 24
"""The height that a row of ticks takes below a plot."""

_GRID, _EDGE = 0.13, 0.55
_MOST_LINES = 3
_LONGEST_TURNED = 110


def upright_axis(
    canvas: Canvas, axis: Axis, slot: Slot, right: float, *, has_zero: bool, headroom: float = 12
) -> tuple[Scale, float]:
    """Draw the ticks and grid of a y axis. Returns its scale, and where the plot starts."""
    domain = rounded(axis, round(slot.height / 42), has_zero=has_zero)
    scale = Scale(domain, slot.top + headroom + slot.height - TICK_ROW, slot.top + headroom)
    left = slot.left + domain.widest_tick + 7
    for value, text in domain.ticks:
        canvas.text("y-tick", (left - 7, scale(value)), text, "end", size=SMALL, is_muted=True)
        grid_line(canvas, (left, scale(value)), (right, scale(value)))
    return scale, left


def lying_axis(canvas: Canvas, scale: Scale, slot: Slot, top: float, bottom: float) -> float:
    """Draw the ticks and grid of an x axis, and return where they end below."""
    for value, text in scale.domain.ticks:
        grid_line(canvas, (scale(value), top), (scale(value), bottom + 4))
        _tick(canvas, slot, (scale(value), bottom + 13), text)
    return bottom + TICK_ROW


def _tick(canvas: Canvas, slot: Slot, at: XY, text: str) -> None:
    half = width_of(text, SMALL) / 2
    x = min(max(at[0], slot.left + half), slot.right - half)
    canvas.text("x-tick", (x, at[1]), text, "middle", size=SMALL, is_muted=True)


def grid_line(canvas: Canvas, start: XY, end: XY, *, is_edge: bool = False) -> None:
    """A faint line, or the firmer one that marks stand on."""
    role, opacity = ("edge", _EDGE) if is_edge else ("grid", _GRID)
    canvas.stroke(role, polyline((start, end)), stroke_opacity=opacity)


def names_below(
    canvas: Canvas, slot: Slot, names: Sequence[tuple[float, str]], step: float, top: float
) -> float:
    """Draw names that are ``step`` apart: wrapped, or else turned. Returns where they end."""
    lines = [wrapped(name, step - 4, SMALL) for _, name in names]
    is_whole = all(least_width(name, SMALL) <= step - 4 for _, name in names)
    if is_whole and (count := max(map(len, lines))) <= _MOST_LINES:
        for (x, _), each in zip(names, lines, strict=True):
            for index, line in enumerate(each):
                _tick(canvas, slot, (x, top + 13 + index * SMALL * LINE), line)
        return top + TICK_ROW + (count - 1) * SMALL * LINE
    slant = math.sqrt(0.5)
    has_room = all(x - width_of(name, SMALL) * slant - 4 >= slot.left for x, name in names)
    angle, longest = 45 if has_room and step * slant > SMALL * 1.1 else 90, 0.0
    for x, name in names:
        each = wrapped(name, _LONGEST_TURNED, SMALL) if angle == 90 else [name]
        each = each if len(each) * SMALL * LINE <= step else [name]
        for index, line in enumerate(each):
            at = (x + (index - (len(each) - 1) / 2) * SMALL * LINE, top + 8)
            canvas.text("x-tick", at, line, "end", size=SMALL, is_muted=True, angle=angle)
            longest = max(longest, width_of(line, SMALL))
    return top + 16 + longest * (slant if angle == 45 else 1)


def rules_of(chart: Chart) -> list[Rule]:
    """All reference lines, in the order of the legend."""
    every = (*(panel.y for panel in chart.panels), chart.x)
    return list(dict.fromkeys(rule for axis in every for rule in axis.rules))


def draw_rules(
    canvas: Canvas, chart: Chart, axis: Axis, scale: Scale, span: XY, *, is_upright: bool
) -> list[tuple[XY, XY]]:
    """Draw an axis's reference lines across ``span``, and return their ends."""
    drawn = []
    for rule in axis.rules:
        at = scale(rule.value)
        start, end = ((at, each) if is_upright else (each, at) for each in span)
        marks.rule(canvas, "rule", start, end, rules_of(chart).index(rule))
        drawn.append((start, end))
    return drawn


def clear(canvas: Canvas, centre: XY, width: float, height: float) -> None:
    """Cover the lines behind a label."""
    (x, y), dx, dy = centre, width / 2 + 1, height / 2
    canvas.rect("paper", (x - dx, y - dy), (x + dx, y + dy), fill=PAPER, rx=2)
