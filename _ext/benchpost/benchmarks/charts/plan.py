"""From a table and its options to a ``Chart``."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from itertools import filterfalse
from typing import TYPE_CHECKING

from benchpost.benchmarks import lookup
from benchpost.benchmarks import options as o
from benchpost.benchmarks.charts import emphasis, fits, guides, positions
from benchpost.benchmarks.charts.encoding import MAX_SERIES, Encoding, is_result
from benchpost.benchmarks.charts.kinds import KINDS
from benchpost.benchmarks.charts.model import Axis, Chart, Panel, Point, texts_of
from benchpost.benchmarks.charts.positions import Spacing
from benchpost.benchmarks.model import (
    Better,
    Role,
    Topic,
    ask_about,
    comparable,
    describe_cell,
    direction_of,
    error,
)
from benchpost.benchmarks.present.legend import translate_column
from benchpost.benchmarks.rounding import style_of
from benchpost.benchmarks.units import NUMBER

if TYPE_CHECKING:
    from collections.abc import Iterable, Mapping, Sequence

    from benchpost.benchmarks.model import Column, Table
    from benchpost.benchmarks.options import Options
    from benchpost.benchmarks.units import Unit

MAX_PANELS = 12
_MOST_SQUEEZED = 5
"""A column whose values would fill less than one part in so many gets its own axis."""


def encode(table: Table, options: Options) -> Encoding:
    """What the options ask for, with a part for every label."""
    chart = options[o.CHART]
    kind = KINDS[chart.kind]
    for option in filter(options.__contains__, kind.refuses):
        with options.value(option).blamed():
            raise error(f"a {kind.name} chart takes no :{option.name}:", "remove it")
    given = Encoding(kind, chart.flags)
    with options.using(o.PANELS) as names:
        if names == ["columns"] and not lookup.matching_columns(table, "columns"):
            given = replace(given, columns_as="panels")
        else:
            given = replace(given, panels=_as_settings(table, names))
    with options.using(o.SERIES) as names:
        given = replace(given, series=_as_settings(table, names))
    with options.value(o.CHART).blamed():
        ask_about([table], Topic.DATA, Topic.TOTAL)
        x = [lookup.find_column(table, chart.over)] if chart.over else []
        x = x if kind.has_lines or not x else _as_settings(table, [chart.over])
        given = replace(given, x=x)
        values = lookup.find_charted(table, chart.columns) or _usual_columns(table, given)
        for column in values:
            if column.role == Role.LABEL or not column.is_numeric:
                raise error(f'column "{column.name}" holds no results to chart', "choose another")
        parts = [column.name for column in (*values, *x, *given.series, *given.panels)]
        if twice := [name for name in parts if parts.count(name) > 1]:
            message = f'"{twice[0]}" has two parts in the chart'
            raise error(message, 'name it only once in "of", "over", :series: and :panels:')
        results = [*values, *filter(is_result, x)]
        ask_about(results, Topic.UNIT, Topic.DIRECTION)
        ask_about([c for c in results if c not in values or direction_of(c.cells)], Topic.ROLE)
        return kind.encode(table, replace(given, values=values))


def _as_settings(table: Table, names: list[str]) -> list[Column]:
    """The columns that a chart groups by, which are thereby no results."""
    columns = lookup.find_columns(table, names)
    for column in filter(is_result, columns):
        if column.role == Role.RESULT and [each.name for each in table.results] == [column.name]:
            raise error(
                f'"{column.name}" is the only result, and not a label', "name another column"
            )
    return [column.with_role(Role.SETTING) if is_result(column) else column for column in columns]


def _usual_columns(table: Table, given: Encoding) -> list[Column]:
    """The results that are shown and, unless each has a panel, can share the first one's axis."""
    taken = {column.name for column in (*given.x, *given.series, *given.panels)}
    results = table.columns_across() if table.is_across else table.main_results
    results = [column for column in results if column.name not in taken]
    results = [column for column in results if not column.is_hidden] or results
    if not results:
        raise error("no column holds numbers to chart", "add one, or remove :chart:")
    if given.columns_as != "panels":
        results = [column for column in results if column.dimensions == results[0].dimensions]
    ask_about(results, Topic.ROLE)
    return results


def chart_of(table: Table, options: Options, words: Mapping[str, str]) -> Chart:
    """The chart that the options ask for. Raises ``InputError`` at the option that is at fault."""
    encoding = encode(table, options)
    parts = (encoding.values, encoding.x, encoding.series, encoding.panels, encoding.setting)
    values, across, hues, facets, along = (
        [translate_column(table, column, words) for column in part] for part in parts
    )
    shown = replace(encoding, values=values, x=across, series=hues, panels=facets, setting=along)
    kind, flags = encoding.kind, encoding.flags
    with options.value(o.CHART).blamed():
        if (count := table.height * len(encoding.values)) > kind.most_points:
            message = (
                f"a {kind.name} chart holds at most {kind.most_points:,} values, not {count:,}"
            )
            raise error(message, f'show fewer rows, or choose columns with "{kind.name} of Name"')
        x, rows = _rows(table, shown)
        panels = _panels(table, shown, rows)
        ranks = positions.ranks(table, encoding.series)
        points = sorted(
            (p for each in panels for p in each.points), key=lambda p: ranks[p.place[1]]
        )
        series = dict.fromkeys(point.series for point in points)
        for things, count, most in (
            ("series", len(series), MAX_SERIES),
            ("panels", len(panels), MAX_PANELS),
        ):
            if count > most:
                remedy = "choose fewer rows with :filter:, or divide them with :panels:"
                raise error(f"a chart holds at most {most} {things}, not {count}", remedy)
        setting = _join(column.title for column in along)
        chart = Chart(kind, x, tuple(panels), tuple(series), words, flags, setting)
        chart = replace(chart, is_joined=encoding.is_joined, is_history=encoding.is_history)
        chart = kind.finish(chart)
        chart = with_frontier(chart) if "frontier" in flags else chart
        chart = fits.with_fits(chart) if "fit" in flags else chart
    names = [*table.labels, *encoding.panels, *encoding.series, *filterfalse(is_result, encoding.x)]
    chart = emphasis.with_emphasis(chart, table, options, names)
    return guides.with_guides(chart, table, options)


@dataclass(frozen=True)
class _Row:
    """What a row's labels make of it."""

    index: int
    panel: str
    series: str
    category: str
    place: str
    """The category in full, for where no axis says what it is."""
    setting: str
    row: str
    name: str
    x: float | None
    x_spread: float


def _join(parts: Iterable[str]) -> str:
    return ", ".join(filter(None, parts))


def _names(table: Table, labels: Sequence[Column], *, is_bare: bool = False) -> list[str]:
    """Each row's labels. Away from its header, "8" says nothing: it becomes "GPUs 8"."""

    def name(column: Column, row: int) -> str:
        cell = column.cells[row]
        is_number = cell.quantity and cell.quantity.unit == NUMBER
        return f"{column.title} {cell.text}".strip() if is_number and not is_bare else cell.text

    return [_join(name(column, row) for column in labels) for row in range(table.height)]


def _rows(table: Table, encoding: Encoding) -> tuple[Axis, list[_Row]]:
    """The x axis and the rows, in the order in which they are drawn."""
    kind, title, better = encoding.kind, _join(column.title for column in encoding.x), None
    spreads = [0.0] * table.height
    if has_result := bool(encoding.x) and is_result(encoding.x[0]):
        (column,) = encoding.x
        unit = _unit(table, [(column, row) for row in range(table.height)])
        better = direction_of(column.cells)
        shown = [cell.quantity and cell.quantity.to(unit) for cell in column.cells]
        values = [quantity.value if quantity else None for quantity in shown]
        spreads = [quantity.spread or 0 if quantity else 0 for quantity in shown]
        found = positions.Positions(Spacing.NUMBER, values, unit)
        categories = [texts_of(cell, style_of(column)).text for cell in column.cells]
        places = [f"{title} {text}" for text in categories]
    else:
        places = _names(table, encoding.x)
        is_bare = not kind.is_lying and len(encoding.x) == 1
        categories = _names(table, encoding.x, is_bare=is_bare)
        along = sorted(range(table.height), key=positions.ranks(table, encoding.x).__getitem__)
        found = positions.in_order(places, (places[row] for row in along))
        if kind.has_lines:
            lines = table.rows_by([*encoding.panels, *encoding.series]).values()
            found = positions.of_line(table, encoding.x[0], lines)
    known = [value for value in found.values if value is not None]
    is_log = kind.has_lines and "log x" in encoding.flags
    if is_log and (found.spacing != Spacing.NUMBER or min(known) <= 0):
        raise error(f'"{encoding.x[0].name}" is not all numbers above zero', 'remove "log x"')
    ends = [
        x + side * s for x, s in zip(found.values, spreads, strict=True) if x for side in (-1, 1)
    ]
    known += [end for end in ends if end > 0 or min(known) < 0]
    stops = {x: text for x, text in zip(found.values, categories, strict=True) if x is not None}
    names = tuple(column.name for column in encoding.x)
    axis = Axis(title, names, min(known), max(known), found.spacing, found.unit, better, is_log)
    is_by_setting = encoding.is_joined and len(encoding.setting) == 1
    order = positions.of_label(encoding.setting[0]).values if is_by_setting else found.values
    parts = zip(
        _names(table, encoding.panels),
        _names(table, encoding.series),
        categories,
        places,
        _names(table, encoding.setting, is_bare=len(encoding.setting) == 1),
        _names(table, encoding.rows),
        _names(table, [*encoding.rows, *encoding.setting, *encoding.aliases]),
        found.values,
        spreads,
        strict=True,
    )
    rows = [_Row(index, *part) for index, part in enumerate(parts)]
    levels = (encoding.panels, encoding.rows, () if kind.has_lines else encoding.x, encoding.series)
    ranks = [positions.ranks(table, labels) for labels in levels]
    rows.sort(key=lambda row: [each[row.index] for each in ranks])
    if kind.has_lines:
        series = list(dict.fromkeys((row.panel, row.series) for row in rows))
        rank = {key: index for index, key in enumerate(series)}
        rows.sort(key=lambda row: (rank[row.panel, row.series], order[row.index] or 0))
    return replace(axis, stops=() if has_result else tuple(sorted(stops.items()))), rows


def _unit(table: Table, places: Sequence[tuple[Column, int]]) -> Unit:
    first = next(filter(None, comparable(table, places)), None)
    unit = style_of(places[0][0]).unit
    if first and (not unit or unit.dimension != first.unit.dimension):
        return first.unit
    return unit or NUMBER


def _panels(table: Table, encoding: Encoding, rows: Sequence[_Row]) -> list[Panel]:
    """The panels. They share an axis if their values have one kind of unit and one direction."""
    is_by_column = encoding.columns_as == "panels" and len(encoding.values) > 1
    cells: dict[str, list[tuple[Column, _Row]]] = {}
    for row in rows:
        for column in encoding.values:
            title = _join((row.panel, encoding.title_of(column) if is_by_column else ""))
            cells.setdefault(title, []).append((column, row))
    sharing: dict[object, dict[str, list[tuple[Column, _Row]]]] = {}
    for title, places in cells.items():
        known = [cell for column, row in places if (cell := column.cells[row.index]).quantity]
        dimension = next((cell.quantity.unit.dimension for cell in known if cell.quantity), None)
        sharing.setdefault((dimension, direction_of(known)), {})[title] = places
    # A panel of nothing but gaps has no scale of its own.
    gaps = sharing.pop((None, None), {})
    next(iter(sharing.values())).update(gaps)
    panels: dict[str, Panel] = {}
    for group in sharing.values():
        shared = _on_axis(table, encoding, group)
        for name in shared[0].y.columns if is_by_column and _is_flattened(shared) else ():
            own = {title: places for title, places in group.items() if places[0][0].name == name}
            shared += _on_axis(table, encoding, own)
        panels |= {panel.title: panel for panel in shared}
    return [panels[title] for title in cells]


def _is_flattened(panels: Sequence[Panel]) -> bool:
    """Whether the axis that panels share would press one column's values against zero."""
    peaks: dict[str, float] = {}
    for point in (point for panel in panels for point in panel.points if point.value):
        peaks[point.place[0]] = max(peaks.get(point.place[0], 0), abs(point.value or 0))
    is_far = bool(peaks) and min(peaks.values()) * _MOST_SQUEEZED < max(peaks.values())
    return is_far and not panels[0].y.is_log


def _on_axis(
    table: Table, encoding: Encoding, cells: Mapping[str, Sequence[tuple[Column, _Row]]]
) -> list[Panel]:
    """Panels that share an axis."""
    places = [(column, row.index) for each in cells.values() for column, row in each]
    unit, is_log = _unit(table, places), "log y" in encoding.flags
    for column, row in places:
        value = quantity.value if (quantity := column.cells[row].quantity) else 1
        if (is_log and value <= 0) or ("stacked" in encoding.flags and value < 0):
            remedy = f'remove "{"log" if is_log else "stacked"}" from :chart:'
            raise error(
                f"{describe_cell(table, column, row)} is not above zero", remedy, column.cells[row]
            )
    points = {
        title: [_point(encoding, title, row, c, unit) for c, row in each]
        for title, each in cells.items()
    }
    reach = [
        value for each in points.values() for value in encoding.kind.reach(each, encoding.flags)
    ]
    reach = [value for value in reach if value > 0 or not is_log]
    # A wide spread must not give a time or a size a negative axis.
    drawn = (v for each in points.values() for p in each for v in (p.value or 0, *p.samples))
    reach = reach if any(value < 0 for value in drawn) else [max(value, 0) for value in reach]
    columns = {column.name: column for column, _ in places}
    names = {column.title if len(columns) == 1 else column.group for column in columns.values()}
    axis = Axis(names.pop() if len(names) == 1 else "", tuple(columns), min(reach), max(reach))
    better = direction_of(column.cells[row] for column, row in places)
    axis = replace(axis, unit=unit, better=better, is_log=is_log)
    return [Panel(title, axis, tuple(each)) for title, each in points.items()]


def _point(encoding: Encoding, panel: str, row: _Row, column: Column, unit: Unit) -> Point:
    cell = column.cells[row.index]
    text, number, in_full = texts_of(cell, style_of(column))
    shown = cell.quantity and cell.quantity.to(unit)
    own = {encoding.columns_as: encoding.title_of(column)} if len(encoding.values) > 1 else {}
    series, place = _join((row.series, own.get("series", ""))), _join((row.place, own.get("x", "")))
    name = _join((panel, series, row.name, place))
    return Point(
        (column.name, row.index),
        series,
        _join((row.category, own.get("x", ""))),
        row.x,
        shown.value if shown else None,
        text,
        number,
        name,
        f"{name}: {in_full}" if name else in_full,
        shown.spread if shown else None,
        row.x_spread,
        shown.samples if shown else (),
        row.setting,
        row.row,
        cell.is_best,
    )


def with_frontier(chart: Chart) -> Chart:
    """The chart with each panel's frontier marked, over all of its series."""
    return replace(chart, panels=tuple(_marked(panel, chart.x) for panel in chart.panels))


def _sign(axis: Axis) -> int:
    if not axis.better:
        name = axis.columns[0]
        remedy = f'if it is a result, add "{name} = lower" or "{name} = higher" to :better:'
        raise error(f'a frontier needs to know which way "{name}" is better', remedy)
    return 1 if axis.better == Better.LOWER else -1


def _marked(panel: Panel, x: Axis) -> Panel:
    across, up = _sign(x), _sign(panel.y)
    costs = [
        None if point.x is None or point.value is None else (point.x * across, point.value * up)
        for point in panel.points
    ]
    frontier, least = set(), math.inf
    for cost in sorted(filter(None, costs)):
        if cost[1] < least:
            frontier.add(cost)
            least = cost[1]
    pairs = zip(panel.points, costs, strict=True)
    return replace(panel, points=tuple(replace(p, is_frontier=c in frontier) for p, c in pairs))
