"""Read ``:chart:``, ``:series:`` and ``:panels:``."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from benchpost.benchmarks import lookup, syntax
from benchpost.benchmarks.charts.encoding import Encoding, is_measured
from benchpost.benchmarks.charts.kinds import KINDS
from benchpost.benchmarks.model import Role, error
from benchpost.util.problems import did_you_mean

if TYPE_CHECKING:
    from benchpost.benchmarks.charts.model import Kind
    from benchpost.benchmarks.model import Column, Table
    from benchpost.benchmarks.options import Options

_FLAGS = tuple(dict.fromkeys(flag for kind in KINDS.values() for flag in kind.flags))
_EACH_COLUMN = "columns"


@dataclass(frozen=True)
class Request:
    kind: Kind
    flags: frozenset[str]
    encoding: Encoding


def request_of(table: Table, options: Options) -> Request:
    """What the options ask for, with a part for every label."""
    given = Encoding(())
    if "panels" in options:
        with options["panels"].blamed() as text:
            if text == _EACH_COLUMN and not lookup.matching_columns(table, text):
                given = replace(given, columns_as="panels")
            else:
                given = replace(given, panels=_labels(table, text))
    if "series" in options:
        with options["series"].blamed() as text:
            given = replace(given, series=_labels(table, text))
    with options["chart"].blamed() as text:
        kind, names, over, flags = _parse(text)
        x = [lookup.find_column(table, over)] if over else []
        values = lookup.find_columns(table, names) or _usual_columns(table, x, given)
        for column in values:
            if column.role == Role.LABEL or not column.is_numeric:
                raise error(f'column "{column.name}" holds no results to chart', "choose another")
        parts = [column.name for column in (*values, *x, *given.series, *given.panels)]
        if twice := [name for name in parts if parts.count(name) > 1]:
            message = f'"{twice[0]}" has two parts in the chart'
            raise error(message, 'name it only once in "of", "over", :series: and :panels:')
        return Request(kind, flags, kind.encode(table, replace(given, values=values, x=x)))


def _parse(text: str) -> tuple[Kind, list[str], str, frozenset[str]]:
    """``line of A, B over X, log y`` as its kind, its columns, its x column and its flags."""
    items = syntax.split(text) or [""]
    flags = {item for item in items[1:] if item in _FLAGS}
    rest = ", ".join([items[0], *(item for item in items[1:] if item not in flags)])
    rest, over = syntax.cut(rest, " over ", last=True)
    head, columns = syntax.cut(rest, " of ")
    name, *strays = syntax.split(head) or [""]
    if name not in KINDS:
        remedy = did_you_mean(name, KINDS, f"choose from {', '.join(KINDS)}")
        raise error(f'"{name}" is not a kind of chart', remedy)
    kind, (over, *after) = KINDS[name], syntax.split(over) or [""]
    for stray in strays + after:
        remedy = did_you_mean(stray, _FLAGS, f'to choose columns, write "{name} of {stray}"')
        raise error(f'"{stray}" is not a setting of charts', remedy)
    for flag in sorted(flags - set(kind.flags)):
        kinds = " and ".join(each.name for each in KINDS.values() if flag in each.flags)
        raise error(f'only {kinds} charts take "{flag}"', "remove it")
    if "log" in flags or ("log x" in flags and not kind.has_lines):
        flags = flags - {"log"} | {"log y"}
    if {"stacked", "log y"} <= flags:
        raise error("only bars on a plain scale can be stacked", "remove one of the settings")
    return kind, syntax.split(columns), over, frozenset(flags)


def _labels(table: Table, text: str) -> list[Column]:
    columns = lookup.find_columns(table, lookup.items_of(table, text))
    for column in filter(is_measured, columns):
        raise error(f'"{column.name}" is a result, not a label', "name it in :labels: too")
    return columns


def _usual_columns(table: Table, x: list[Column], given: Encoding) -> list[Column]:
    """The results that are shown and, unless each has a panel, can share the first one's axis."""
    results = table.columns_across() if table.is_across else table.main_results
    results = [column for column in results if all(column.name != each.name for each in x)]
    results = [column for column in results if not column.is_hidden] or results
    if not results:
        raise error("no column holds numbers to chart", "add one, or remove :chart:")
    if given.columns_as == "panels":
        return results
    return [column for column in results if _dimensions(column) == _dimensions(results[0])]


def _dimensions(column: Column) -> set[str]:
    return {cell.quantity.unit.dimension for cell in column.cells if cell.quantity}
