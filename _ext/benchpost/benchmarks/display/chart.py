"""``:chart:``: which numbers a chart shows, and the words that stand in for it."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from benchpost.base.problems import did_you_mean
from benchpost.benchmarks import lookup, syntax
from benchpost.benchmarks.display.numbers import style_of
from benchpost.benchmarks.model import DASH, Cell, Column, Role, comparable, describe, error
from benchpost.benchmarks.quantities import Quantity
from benchpost.benchmarks.units import NUMBER

if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence

    from benchpost.benchmarks.model import Table
    from benchpost.benchmarks.units import Unit

MAX_SERIES = 8
MAX_POINTS = {"bar": 200, "line": 5000}
_FLAGS = ("log", "log x", "log y", "stacked")
_POINTS_DESCRIBED = 12


@dataclass(frozen=True)
class Point:
    category: str
    series: str
    text: str
    """The value as the table writes it, or the word for a gap."""
    value: float | None
    spread: float | None = None
    x: float | None = None
    is_best: bool = False


@dataclass(frozen=True)
class Chart:
    kind: str
    points: tuple[Point, ...]
    category_title: str
    value_title: str
    is_log: bool = False
    is_log_x: bool = False
    totals: tuple[str, ...] = ()
    """For each category, if the bars are stacked."""

    @property
    def series(self) -> list[str]:
        return list(dict.fromkeys(point.series for point in self.points))

    @property
    def categories(self) -> list[str]:
        return list(dict.fromkeys(point.category for point in self.points))


def chart_of(table: Table, text: str, words: Mapping[str, str]) -> Chart:
    """Read an option such as ``bar`` or ``line of A, B, log x``."""
    first, *items = syntax.split(text) or [""]
    kind, name = syntax.cut(first, " of ")
    if kind not in MAX_POINTS:
        remedy = did_you_mean(
            kind, MAX_POINTS, 'write "bar" or "line", then any of: ' + ", ".join(_FLAGS)
        )
        raise error(f'"{kind}" is not a kind of chart', remedy)
    flags, names = set(items) & set(_FLAGS), [item for item in items if item not in _FLAGS]
    if names and not name:
        remedy = did_you_mean(names[0], _FLAGS, f'to choose columns, write "{kind} of {names[0]}"')
        raise error(f'"{names[0]}" is not a setting of charts', remedy)
    if "stacked" in flags and (kind == "line" or len(flags) > 1):
        raise error("only bars on a plain scale can be stacked", "remove one of the settings")
    columns = lookup.find_columns(table, [name, *names]) if name else _usual_columns(table)
    is_log_x = kind == "line" and "log x" in flags
    is_log = bool(flags & {"log", "log y"}) or (kind == "bar" and "log x" in flags)
    axis = _axis_labels(table, columns, kind)
    points, unit = _points(table, columns, kind, is_log=is_log, is_stacked="stacked" in flags)
    if is_log_x and not all(point.x and point.x > 0 for point in points):
        raise error(f'"{axis[0].name}" is not all numbers above zero', 'remove "log x"')
    groups = {column.group for column in columns}
    title = columns[0].title if len(columns) == 1 else groups.pop() if len(groups) == 1 else ""
    log = words["log"]
    chart = Chart(
        kind,
        tuple(points),
        _titled(", ".join(column.title for column in axis), log if is_log_x else ""),
        _titled(title, unit.symbol, log if is_log else ""),
        is_log,
        is_log_x,
        _totals(points, unit) if "stacked" in flags else (),
    )
    if len(chart.series) > MAX_SERIES or len(points) > MAX_POINTS[kind]:
        message = f"a {kind} chart holds at most {MAX_SERIES} series and {MAX_POINTS[kind]} values"
        raise error(message, f'show fewer rows, or choose columns with "{kind} of Name"')
    return chart


def _titled(title: str, *remarks: str) -> str:
    said = ", ".join(filter(None, remarks))
    return f"{title} ({said})" if title and said else title or said


def _usual_columns(table: Table) -> list[Column]:
    """The results that are shown and can share an axis with the first."""
    results = table.columns_across() if table.is_across else table.main_results
    results = [column for column in results if not column.is_hidden] or results
    if not results:
        raise error("no column holds numbers to chart", "add one, or remove :chart:")

    def dimensions(column: Column) -> set[str]:
        return {cell.quantity.unit.dimension for cell in column.cells if cell.quantity}

    return [column for column in results if dimensions(column) == dimensions(results[0])]


def _axis_labels(table: Table, columns: Sequence[Column], kind: str) -> list[Column]:
    """The labels that run along the axis. The others tell the series apart."""
    labels = table.labels
    if kind == "line":
        return [c for c in labels if all(cell.quantity for cell in c.cells)][-1:] or labels[:1]
    is_repeated = len(table.rows_by(labels[-1:])) <= min(MAX_SERIES, table.height - 1)
    return labels[:-1] if len(labels) > 1 and len(columns) == 1 and is_repeated else labels


def _points(
    table: Table, columns: Sequence[Column], kind: str, *, is_log: bool, is_stacked: bool
) -> tuple[list[Point], Unit]:
    axis = _axis_labels(table, columns, kind)
    places = [(column, row) for row in range(table.height) for column in columns]
    quantities = comparable(table, places)
    styles = {column.name: style_of(column) for column in columns}
    first = next(filter(None, quantities), None)
    if not first or any(column.role == Role.LABEL for column in columns):
        raise error(f'column "{columns[0].name}" holds no results to chart', "choose another")
    unit = styles[columns[0].name].unit or first.unit
    categories = _names(table, axis, is_bare=kind == "line")
    others = _names(table, [c for c in table.labels if all(c is not each for each in axis)])
    positions = _positions(axis)
    points = []
    for (column, row), quantity in zip(places, quantities, strict=True):
        cell, shown = column.cells[row], quantity and quantity.to(unit)
        if shown and ((is_log and shown.value <= 0) or (is_stacked and shown.value < 0)):
            message = f"{describe(table, column, row)} is not above zero"
            raise error(message, f'remove "{"log" if is_log else "stacked"}" from :chart:', cell)
        written = cell.quantity and styles[column.name].written(cell.quantity)
        point = Point(
            ", ".join(categories[row]),
            ", ".join((*others[row], *([column.title] if len(columns) > 1 else []))),
            written.text(has_spread=False) if written else cell.text or DASH,
            shown.value if shown else None,
            shown.spread if shown else None,
            positions[row] if positions else None,
            cell.is_best,
        )
        points.append(point)
    return points, unit


def _names(table: Table, labels: Sequence[Column], *, is_bare: bool = False) -> list[list[str]]:
    """Each row's labels. Away from its header, "8" says nothing: it becomes "GPUs 8"."""

    def name(column: Column, cell: Cell) -> str:
        is_number = cell.quantity and cell.quantity.unit == NUMBER
        return f"{column.title} {cell.text}".strip() if is_number and not is_bare else cell.text

    return [[name(c, c.cells[row]) for c in labels] for row in range(table.height)]


def _totals(points: Sequence[Point], unit: Unit) -> tuple[str, ...]:
    """The sum of each stack, unless it has a gap."""
    stacks: dict[str, list[float | None]] = {}
    for point in points:
        stacks.setdefault(point.category, []).append(point.value)
    sums = [
        None if None in each else Quantity(sum(filter(None, each)), unit)
        for each in stacks.values()
    ]
    style = style_of(Column("", tuple(Cell(quantity=total) for total in sums)))
    return tuple(style.written(total).text(has_spread=False) if total else "" for total in sums)


def _positions(axis: Sequence[Column]) -> list[float]:
    """Where each row lies on a numeric axis, if its label is a number."""
    quantities = [cell.quantity for cell in axis[0].cells if cell.quantity]
    if len(quantities) < len(axis[0].cells) or len({q.unit.dimension for q in quantities}) > 1:
        return []
    return [quantity.to(quantities[0].unit).value for quantity in quantities]


def alt_text(chart: Chart, words: Mapping[str, str]) -> str:
    """The values themselves if they are few, else where each series starts and ends."""
    opening = words[chart.kind].format(chart.value_title or ", ".join(chart.series))
    points, closing = list(chart.points), ""
    if len(points) > _POINTS_DESCRIBED:
        by_series = ([p for p in points if p.series == name] for name in chart.series)
        points = [point for each in by_series for point in dict.fromkeys((each[0], each[-1]))]
        closing = f" {words['more']}"
    values = (f"{', '.join(filter(None, (p.category, p.series)))}: {p.text}" for p in points)
    return f"{opening} {'; '.join(values)}.{closing}"
