"""``:highlight:``, ``:values:`` and ``:annotate:``: what a chart points out."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from benchpost.benchmarks import lookup
from benchpost.benchmarks.charts.model import texts_of
from benchpost.benchmarks.model import Role, error
from benchpost.benchmarks.options import ANNOTATE, HIGHLIGHT, VALUES, unquote
from benchpost.benchmarks.present.legend import translate_column
from benchpost.benchmarks.rounding import style_of

if TYPE_CHECKING:
    from collections.abc import Sequence

    from benchpost.benchmarks.charts.model import Chart, Point
    from benchpost.benchmarks.model import Column, Table
    from benchpost.benchmarks.options import Options

MAX_ANNOTATIONS = 4


def with_emphasis(chart: Chart, table: Table, options: Options, names: Sequence[Column]) -> Chart:
    """The chart with its highlights, labels and annotations. ``names`` tell its rows apart."""
    with options.using(HIGHLIGHT) as items:
        if items:
            chosen = {p.place for item in items for p in _find_points(chart, table, names, item)}
            chart = chart.with_points(lambda p: replace(p, is_muted=p.place not in chosen))
    with options.using(VALUES) as items:
        if items:
            chart = _with_labels(chart, table, lookup.find_charted(table, items))
    with options.using(ANNOTATE) as annotations:
        if len(annotations) > MAX_ANNOTATIONS:
            raise error(f"a chart holds at most {MAX_ANNOTATIONS} annotations", "remove some")
        texts = {_find_point(chart, table, names, parts).place: text for parts, text in annotations}
        if len(texts) < len(annotations):
            raise error("a mark has two annotations", "join their texts")
    return chart.with_points(lambda p: replace(p, note=texts.get(p.place, ""))) if texts else chart


def _find_points(chart: Chart, table: Table, names: Sequence[Column], written: str) -> list[Point]:
    """The points of the rows with this label, or else of the columns with this name."""
    rows = lookup.matching_cells(names, written)
    columns = [] if rows else [column.name for column in lookup.matching_columns(table, written)]
    if found := [p for p in chart.points if p.place[0] in columns or p.place[1] in rows]:
        return found
    known = [table.column(name).title for name in chart.columns if len(chart.columns) > 1]
    known += [cell.text for column in reversed(names) for cell in column.cells]
    raise lookup.unknown("series or row", unquote(written), known)


def _find_point(chart: Chart, table: Table, names: Sequence[Column], parts: list[str]) -> Point:
    """The one point that has all of these names. Of several, a highlighted one is meant."""
    written = ", ".join(parts)
    rows = lookup.matching_rows(table, written)
    found = [point for point in chart.points if point.place[1] in rows]
    if not found:
        each = [set(_find_points(chart, table, names, part)) for part in parts]
        found = [point for point in chart.points if all(point in points for points in each)]
    found = [point for point in found if not point.is_muted] or found
    if len(found) != 1:
        column, row = (found or chart.points)[0].place
        example = table.row_name(row) + f", {table.column(column).title}" * (len(chart.columns) > 1)
        raise error(f'"{written}" names {len(found)} marks', f'name one, such as "{example}"')
    if not found[0].is_drawn:
        raise error(f'"{written}" has no result to point at', "annotate another mark")
    return found[0]


def _with_labels(chart: Chart, table: Table, columns: list[Column]) -> Chart:
    """Label the marks. A comparison goes to those of the column that it compares."""
    owners = {
        name: column
        for column in columns
        for name in {column.name, table.source_of(column).name}
        if name in chart.columns
    }
    if not owners:
        drawn = dict.fromkeys(point.place[0] for point in chart.points if not point.is_muted)
        if len(columns) > 1:
            raise error("a mark has room for one value", "name one column")
        if len(drawn) > 1 and "stacked" not in chart.flags:
            message = f'"{columns[0].name}" could belong to any of {len(drawn)} columns'
            raise error(message, "say which with :highlight:")
        owners = dict.fromkeys(drawn, columns[0])
    shown = {
        column.name: translate_column(table, column, chart.words) for column in owners.values()
    }
    labels = {
        name: _labels(column, is_on_axis=name in chart.columns) for name, column in shown.items()
    }
    title = ", ".join(dict.fromkeys(column.group or column.title for column in shown.values()))

    def labelled(point: Point) -> Point:
        name, row = point.place
        label = labels[owners[name].name][row] if name in owners else ""
        is_news = label and owners[name].name != name
        tip = f"{point.tip} · {title} {label}" if is_news else point.tip
        is_wanted = not chart.highlighted or point.series in chart.highlighted
        return replace(point, label=label if is_wanted else "", tip=tip)

    return replace(chart.with_points(labelled), label_title=title, label_columns=tuple(shown))


def _labels(column: Column, *, is_on_axis: bool) -> list[str]:
    """Each cell as the table writes it. A baseline's comparison with itself says nothing."""
    if column.role == Role.LABEL:
        return [cell.text for cell in column.cells]
    texts = (texts_of(cell, style_of(column)) for cell in column.cells)
    return [
        ""
        if cell.is_baseline or not (cell.quantity or cell.text)
        else each.number
        if is_on_axis
        else each.text
        for cell, each in zip(column.cells, texts, strict=True)
    ]
