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
from benchpost.benchmarks.charts.model import Axis, Chart, Panel, Point
from benchpost.benchmarks.charts.positions import Spacing
from benchpost.benchmarks.model import (
    DASH,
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
    from collections.abc import Iterable, Iterator, Mapping, Sequence

    from benchpost.benchmarks.charts.model import Kind
    from benchpost.benchmarks.model import Column, Table
    from benchpost.benchmarks.options import Options
    from benchpost.benchmarks.units import Unit

MAX_PANELS = 12
_MOST_SQUEEZED = 5
"""A column whose values would fill less than one part in so many gets its own axis."""


@dataclass(frozen=True)
class Request:
    kind: Kind
    flags: frozenset[str]
    encoding: Encoding


def encode(table: Table, options: Options) -> Request:
    """What the options ask for, with a part for every label."""
    given = Encoding(())
    with options.using(o.PANELS) as names:
        if names == ["columns"] and not lookup.matching_columns(table, "columns"):
            given = replace(given, columns_as="panels")
        else:
            given = replace(given, panels=_as_settings(table, names))
    with options.using(o.SERIES) as names:
        given = replace(given, series=_as_settings(table, names))
    with options.using(o.CHART) as chart:
        ask_about([table], Topic.DATA, Topic.TOTAL)
        kind, x = KINDS[chart.kind], [lookup.find_column(table, chart.over)] if chart.over else []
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
        return Request(kind, chart.flags, kind.encode(table, replace(given, values=values)))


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
    request = encode(table, options)
    kind, encoding = request.kind, request.encoding
    parts = (encoding.values, encoding.x, encoding.series, encoding.panels, encoding.setting)
    values, across, hues, facets, along = (
        [translate_column(table, column, words) for column in part] for part in parts
    )
    shown = replace(encoding, values=values, x=across, series=hues, panels=facets, setting=along)
    request = replace(request, encoding=shown)
    for option in filter(options.__contains__, kind.refuses):
        with options.value(option).blamed():
            raise error(f"a {kind.name} chart takes no :{option.name}:", "remove it")
    with options.value(o.CHART).blamed():
        if (count := table.height * len(encoding.values)) > kind.most_points:
            message = (
                f"a {kind.name} chart holds at most {kind.most_points:,} values, not {count:,}"
            )
            raise error(message, f'show fewer rows, or choose columns with "{kind.name} of Name"')
        x, rows = _rows(table, request)
        panels = _panels(table, request, rows)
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
        chart = Chart(kind, x, tuple(panels), tuple(series), words, request.flags, setting)
        chart = replace(chart, is_joined=encoding.is_joined, is_history=encoding.is_history)
        chart = kind.finish(chart)
        chart = with_frontier(chart) if "frontier" in request.flags else chart
        chart = fits.with_fits(chart) if "fit" in request.flags else chart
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
    order: float


def _join(parts: Iterable[str]) -> str:
    return ", ".join(filter(None, parts))


def _names(table: Table, labels: Sequence[Column], *, is_bare: bool = False) -> list[str]:
    """Each row's labels. Away from its header, "8" says nothing: it becomes "GPUs 8"."""

    def name(column: Column, row: int) -> str:
        cell = column.cells[row]
        is_number = cell.quantity and cell.quantity.unit == NUMBER
        return f"{column.title} {cell.text}".strip() if is_number and not is_bare else cell.text

    return [_join(name(column, row) for column in labels) for row in range(table.height)]


def _rows(table: Table, request: Request) -> tuple[Axis, list[_Row]]:
    """The x axis and the rows, in the order in which they are drawn."""
    kind, encoding = request.kind, request.encoding
    title, better = _join(column.title for column in encoding.x), None
    spreads = [0.0] * table.height
    if has_result := bool(encoding.x) and is_result(encoding.x[0]):
        (column,) = encoding.x
        unit = _unit(table, [(column, row) for row in range(table.height)])
        better = direction_of(column.cells)
        shown = [cell.quantity and cell.quantity.to(unit) for cell in column.cells]
        values = [quantity.value if quantity else None for quantity in shown]
        spreads = [quantity.spread or 0 if quantity else 0 for quantity in shown]
        found = positions.Positions(Spacing.NUMBER, values, unit)
        categories = [text for text, _, _ in _texts(column)]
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
    is_log = kind.has_lines and "log x" in request.flags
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
        (each or 0.0 for each in order),
        strict=True,
    )
    rows = [_Row(index, *part) for index, part in enumerate(parts)]
    for labels in (encoding.series, () if kind.has_lines else encoding.x, encoding.rows):
        rows = _in_order(rows, positions.ranks(table, labels))
    rows = _in_order(rows, positions.ranks(table, encoding.panels))
    if kind.has_lines:
        series = list(dict.fromkeys((row.panel, row.series) for row in rows))
        rank = {key: index for index, key in enumerate(series)}
        rows.sort(key=lambda row: (rank[row.panel, row.series], row.order))
    return replace(axis, stops=() if has_result else tuple(sorted(stops.items()))), rows


def _in_order(rows: list[_Row], ranks: Sequence[tuple[float, ...]]) -> list[_Row]:
    return sorted(rows, key=lambda row: ranks[row.index])


def _unit(table: Table, places: Sequence[tuple[Column, int]]) -> Unit:
    first = next(filter(None, comparable(table, places)), None)
    unit = style_of(places[0][0]).unit
    if first and (not unit or unit.dimension != first.unit.dimension):
        return first.unit
    return unit or NUMBER


def _texts(column: Column) -> Iterator[tuple[str, str, str]]:
    """Each cell as the table writes it, then without its unit, then with its spread."""
    style = style_of(column)
    for cell in column.cells:
        if not cell.quantity:
            yield (cell.text or DASH,) * 3
            continue
        written, marks = style.written(cell.quantity), cell.marks
        text = written.text(has_spread=False)
        number = text if written.unit.is_suffix or not style.unit else written.number
        yield text + marks, number + marks, written.text(has_spread=True) + marks


def _panels(table: Table, request: Request, rows: Sequence[_Row]) -> list[Panel]:
    """The panels. They share an axis if their values have one kind of unit and one direction."""
    encoding = request.encoding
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
    texts = {column.name: list(_texts(column)) for column in encoding.values}
    panels: dict[str, Panel] = {}
    for group in sharing.values():
        shared = _on_axis(table, request, group, texts)
        for name in shared[0].y.columns if is_by_column and _is_flattened(shared) else ():
            own = {title: places for title, places in group.items() if places[0][0].name == name}
            shared += _on_axis(table, request, own, texts)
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
    table: Table,
    request: Request,
    cells: Mapping[str, Sequence[tuple[Column, _Row]]],
    texts: Mapping[str, Sequence[tuple[str, str, str]]],
) -> list[Panel]:
    """Panels that share an axis."""
    places = [(column, row.index) for each in cells.values() for column, row in each]
    unit, is_log = _unit(table, places), "log y" in request.flags
    for column, row in places:
        value = quantity.value if (quantity := column.cells[row].quantity) else 1
        if (is_log and value <= 0) or ("stacked" in request.flags and value < 0):
            remedy = f'remove "{"log" if is_log else "stacked"}" from :chart:'
            raise error(
                f"{describe_cell(table, column, row)} is not above zero", remedy, column.cells[row]
            )
    points = {
        title: [_point(request, title, row, c, unit, texts[c.name][row.index]) for c, row in each]
        for title, each in cells.items()
    }
    reach = [value for each in points.values() for value in request.kind.reach(each, request.flags)]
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


def _point(
    request: Request, panel: str, row: _Row, column: Column, unit: Unit, texts: tuple[str, str, str]
) -> Point:
    cell, (text, number, in_full) = column.cells[row.index], texts
    shown = cell.quantity and cell.quantity.to(unit)
    encoding = request.encoding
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
