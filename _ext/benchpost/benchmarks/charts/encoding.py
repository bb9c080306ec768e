"""Which column plays which part in a chart: the axes, the series, the panels and the labels."""

from __future__ import annotations

from dataclasses import dataclass, replace
from operator import attrgetter
from typing import TYPE_CHECKING

from benchpost.benchmarks.charts import positions
from benchpost.benchmarks.model import Role, Topic, ask_about, error

if TYPE_CHECKING:
    from collections.abc import Sequence

    from benchpost.benchmarks.charts.model import Kind
    from benchpost.benchmarks.model import Column, Table

MAX_SERIES = 8


@dataclass(frozen=True)
class Encoding:
    kind: Kind
    flags: frozenset[str]
    values: Sequence[Column] = ()
    x: Sequence[Column] = ()
    series: Sequence[Column] = ()
    panels: Sequence[Column] = ()
    rows: Sequence[Column] = ()
    """What names the rows of a grid."""
    setting: Sequence[Column] = ()
    """What labels each point of a curve."""
    aliases: Sequence[Column] = ()
    """Other names for a place in history, as a commit is for its date."""
    columns_as: str = "series"
    """The part of the value columns' own titles: "series", "panels" or "x"."""
    is_joined: bool = False
    is_history: bool = False

    @property
    def has_columns_as_series(self) -> bool:
        return self.columns_as == "series" and len(self.values) > 1

    def title_of(self, column: Column) -> str:
        """A value column's title, with its group's if another has the same."""
        is_repeated = sum(each.title == column.title for each in self.values) > 1
        if not is_repeated:
            return column.title
        return f"{column.group}, {column.title}" if column.group else column.name

    def unused(self, table: Table) -> list[Column]:
        """The labels that have no part yet."""
        parts = (self.x, self.series, self.panels, self.setting, self.aliases)
        used = {column.name for part in parts for column in part}
        return [column for column in table.labels if column.name not in used]

    def with_rest_as_series(self, table: Table) -> Encoding:
        """Every label that is left and that varies tells series apart, so no two points merge."""
        rest = [column for column in self.unused(table) if column.varies]
        return replace(self, series=[*self.series, *rest])


def is_result(column: Column) -> bool:
    """Whether a column holds measured numbers, and not names, settings or dates."""
    is_input = column.role in (Role.LABEL, Role.SETTING)
    return not is_input and column.is_numeric and not positions.is_dated(column)


def _is_historic(column: Column) -> bool:
    return column.is_revision or positions.is_dated(column)


def in_groups(table: Table, given: Encoding) -> Encoding:
    """For bars and boxes: a group for each row, or for each value of all labels but the last."""
    if given.x:
        return given.with_rest_as_series(table)
    labels = given.unused(table)
    if not labels and given.has_columns_as_series:
        return replace(given, columns_as="x")
    if len(labels) > 1 and not given.series and not given.has_columns_as_series:
        count = len(table.rows_by(labels[-1:]))
        if count <= min(MAX_SERIES, table.height - 1):
            return replace(given, x=labels[:-1], series=labels[-1:])
    return replace(given, x=labels)


def ordered_label(labels: Sequence[Column]) -> Column | None:
    """The label that a line would follow: a date, else a commit, else the last of numbers."""
    varying = [column for column in labels if column.varies]
    for candidates in ([column for column in varying if not column.is_repeat], varying, labels):
        for test in (positions.is_dated, attrgetter("is_revision"), positions.is_mostly_numbers):
            if found := next(filter(test, reversed(candidates)), None):
                return found
    return None


def along_label(table: Table, given: Encoding) -> Encoding:
    """For a line whose x axis is a setting, a name, a date or a commit."""
    ask_about([*given.x, *given.unused(table)], Topic.ORDER)
    if given.x or len(given.unused(table)) > 1:
        ask_about((label for label in given.unused(table) if label.varies), Topic.SERIES)
    if not given.x:
        if not (labels := given.unused(table)):
            raise error("no label is left for the x axis", 'name one, as in "line of A over B"')
        given = replace(given, x=[ordered_label(labels) or labels[0]])
    (x,) = given.x
    if _is_historic(x):
        aliases = [
            label
            for label in given.unused(table)
            if _is_historic(label)
            and len(table.rows_by([label, x])) in (len(table.rows_by([c])) for c in (label, x))
        ]
        aliases += [label for label in given.unused(table) if label.is_repeat]
        given = replace(given, aliases=aliases, is_history=True)
    return replace(given, is_joined=True).with_rest_as_series(table)


def along_result(table: Table, given: Encoding) -> Encoding:
    """For a trade-off, whose axes are both results: a curve if one setting varies along it."""
    labels = [label for label in given.unused(table) if label.varies]
    ask_about(labels, Topic.ORDER)
    setting = ordered_label(labels)
    if setting and (len(labels) == 1 or not given.series):
        curves = replace(given, setting=[setting], is_joined=True).with_rest_as_series(table)
        count = len(table.rows_by([*curves.series, *curves.panels]))
        if count < table.height and len(table.rows_by(curves.series)) <= MAX_SERIES:
            return curves
    return replace(given, setting=labels)
