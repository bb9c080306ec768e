"""A chart in words: its titles, its notes and its alternative text."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from benchpost.benchmarks.model import Better
from benchpost.benchmarks.present import legend
from benchpost.benchmarks.units import states_unit

if TYPE_CHECKING:
    from collections.abc import Iterator, Mapping, Sequence

    from benchpost.benchmarks.charts.canvas import Canvas
    from benchpost.benchmarks.charts.model import Axis, Chart, Point
    from benchpost.benchmarks.model import Table

_OF_RUNS = ("box", "cdf")
_MOST_NAMED = 6
_LONGEST_NOTE = 110  # In characters.


def axis_title(axis: Axis, words: Mapping[str, str]) -> str:
    """Such as "Latency (ms, log scale) · lower is better"."""
    # A unit such as % stands at each tick, and a title such as ttft_ms has its own.
    is_said = axis.unit.is_suffix or states_unit(axis.title, axis.unit)
    unit = "" if is_said else axis.unit.symbol
    remarks = ", ".join(filter(None, (unit, words["log"] if axis.is_log else "")))
    title = axis.title.rstrip("↑↓ ")
    title = f"{title} ({remarks})" if title and remarks else title or remarks
    direction = words[f"{axis.better.name.lower()} on axis"] if axis.better else ""
    return " · ".join(filter(None, (title, direction)))


def notes(chart: Chart, canvas: Canvas) -> Iterator[str]:
    """What the marks cannot say: what labels them, and which points have no place."""
    if len(chart.equations) > 1:
        yield from (chart.words["fit"].format(""), *chart.equations)
    else:
        yield from map(chart.words["fit"].format, chart.equations)
    if set(chart.label_columns) - set(chart.columns) and not canvas.lacks_labels:
        yield chart.words["values"].format(chart.label_title)
    if canvas.unlabelled:
        yield chart.words["on frontier"].format(
            legend.join_some(canvas.unlabelled, _MOST_NAMED, chart.words)
        )
    if canvas.lacks_labels:
        yield chart.words["partly labelled"].format(chart.label_title or chart.setting)
    elif not chart.label_title and any(point.setting[:1].isdigit() for point in chart.points):
        yield chart.words["labelled"].format(chart.setting)
    if chart.kind.has_lines:
        gaps = [point.tip for point in chart.points if not point.is_drawn]
        if gaps:
            most = max(1, _LONGEST_NOTE // max(map(len, gaps)))
            yield chart.words["undrawn"].format(legend.join_some(gaps, most, chart.words))


def sentences(chart: Chart, table: Table) -> list[str]:
    """For a caption: what the marks stand for, and the table's notes on the columns shown."""
    words = chart.words
    if chart.kind.name in _OF_RUNS:
        return [words["boxes"]] if chart.kind.name == "box" else []
    shown = {*chart.columns, *chart.label_columns}
    is_compared = any(table.column(name).comparison for name in chart.label_columns)
    directions = {words[key] for key in ("lower", "higher", "arrows")}  # The axis says these.
    baseline = [x for x in legend.reading(table, words) if is_compared and x not in directions]
    shown |= set() if chart.x.stops else set(chart.x.columns)
    table = replace(table, footers=()).with_columns(
        replace(
            column, is_hidden=False, cells=tuple(replace(x, is_best=False) for x in column.cells)
        )
        for column in table.columns
        if column.name in shown
    )
    has_whiskers = chart.kind.name != "heatmap" and "stacked" not in chart.flags
    has_whiskers = has_whiskers and any(p.spread or p.x_spread for p in chart.points)
    said = [*baseline, *legend.notes(table, words)]
    return [words["whiskers"], *said] if has_whiskers else [s for s in said if s[0] != "±"]


def alt_text(chart: Chart) -> str:
    """What kind of chart it is and of what, then its finding."""
    words = chart.words
    titles = dict.fromkeys(panel.y.title for panel in chart.panels)
    subject = ", ".join(filter(None, titles)) or ", ".join(chart.panels[0].y.columns)
    if chart.x.title:
        subject = words["over" if chart.kind.has_lines else "by"].format(subject, chart.x.title)
    remarks = [words["fit"].format(equation) for equation in chart.equations]
    remarks += [f"{point.note}: {_said(point)}" for point in chart.points if point.note]
    ended = (remark + words["stop"] for remark in remarks)
    return " ".join([words[chart.kind.name].format(subject), *_finding(chart), *ended])


def _finding(chart: Chart) -> Iterator[str]:
    words = chart.words
    if "frontier" in chart.flags:
        best = [_said(point) for point in chart.points if point.is_frontier]
        yield words["on frontier"].format(legend.join_some(best, _MOST_NAMED, words))
    elif chart.is_joined:
        yield legend.join_some(list(_trends(chart)), _MOST_NAMED, words) + words["stop"]
    else:
        for axis in dict.fromkeys(panel.y for panel in chart.panels):
            points = [p for panel in chart.panels if panel.y == axis for p in panel.points]
            yield from _extremes(chart, points, axis)


def _trends(chart: Chart) -> Iterator[str]:
    """Where each line starts and ends, and its peak or trough if that lies between."""
    words = chart.words
    for panel in chart.panels:
        for series, points in panel.grouped(lambda point: point.series).items():
            if not (drawn := [p for p in points if p.is_drawn]):
                continue
            first, last = drawn[0], drawn[-1]
            text = words["trend"].format(first.text, first.category, last.text, last.category)
            for word, pick in (("peak", max), ("trough", min)):
                turn = pick((first, last, *drawn), key=lambda point: point.value or 0)
                if turn is not first and turn is not last:
                    text += words[word].format(turn.text, turn.category)
            name = ", ".join(filter(None, (panel.title, series)))
            yield f"{name}: {text}" if name else text[0].upper() + text[1:]


def _extremes(chart: Chart, points: Sequence[Point], axis: Axis) -> Iterator[str]:
    """The highest and the lowest, the better of them first."""
    known = [point for point in points if point.value is not None]
    ends = [("highest", max), ("lowest", min)][:: -1 if axis.better == Better.LOWER else 1]
    for word, pick in ends[: len(known)]:
        phrase = chart.words[f"{word} mean" if chart.kind.name in _OF_RUNS else word]
        yield phrase.format(_said(pick(known, key=lambda point: point.value or 0)))


def _said(point: Point) -> str:
    return f"{point.text} ({point.name})" if point.name else point.text
