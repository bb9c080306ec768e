"""Which column plays which part in a chart: the axes, the series, the panels and the labels."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from benchpost.benchmarks.charts import positions
from benchpost.benchmarks.model import Role, error

if TYPE_CHECKING:
    from collections.abc import Sequence

    from benchpost.benchmarks.model import Column, Table

MAX_SERIES = 8
_REPEAT = "Run"  # The label by which readers tell repeated runs apart.


@dataclass(frozen=True)
class Encoding:
    values: Sequence[Column]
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
        rest = [column for column in self.unused(table) if varies(column)]
        return replace(self, series=[*self.series, *rest])


def varies(column: Column) -> bool:
    return len({cell.text for cell in column.cells}) > 1


def is_measured(column: Column) -> bool:
    """Whether a column holds results, and not names, settings or dates."""
    is_input = column.role in (Role.LABEL, Role.SETTING)
    is_result = not is_input and column.is_numeric and not positions.is_revision(column)
    return is_result and not positions.is_dated(column)


def in_groups(table: Table, given: Encoding) -> Encoding:
    """For bars and boxes: a group for each row, or for each value of all labels but the last."""
    if given.x:
        if is_measured(given.x[0]):
            message = f'"{given.x[0].name}" is a result, and cannot name the bars'
            raise error(message, 'write "scatter" or "line", or name it in :labels:')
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
    varying = [column for column in labels if varies(column)]
    for candidates in ([column for column in varying if column.name != _REPEAT], varying, labels):
        for test in (positions.is_dated, positions.is_revision, positions.is_setting):
            if found := next(filter(test, reversed(candidates)), None):
                return found
    return None


def along_label(table: Table, given: Encoding) -> Encoding:
    """For a line whose x axis is a setting, a name, a date or a commit."""
    if not given.x:
        if not (labels := given.unused(table)):
            raise error("no label is left for the x axis", 'name one, as in "line of A over B"')
        given = replace(given, x=[ordered_label(labels) or labels[0]])
    (x,) = given.x
    if positions.is_dated(x) or positions.is_revision(x):
        aliases = [
            label
            for label in given.unused(table)
            if (positions.is_dated(label) or positions.is_revision(label))
            and len(table.rows_by([label, x])) in (len(table.rows_by([c])) for c in (label, x))
        ]
        aliases += [label for label in given.unused(table) if label.name == _REPEAT]
        given = replace(given, aliases=aliases, is_history=True)
    return replace(given, is_joined=True).with_rest_as_series(table)


def along_result(table: Table, given: Encoding) -> Encoding:
    """For a trade-off, whose axes are both results: a curve if one setting varies along it."""
    labels = [label for label in given.unused(table) if varies(label)]
    setting = ordered_label(labels)
    if setting and (len(labels) == 1 or not given.series):
        curves = replace(given, setting=[setting], is_joined=True).with_rest_as_series(table)
        count = len(table.rows_by([*curves.series, *curves.panels]))
        if count < table.height and len(table.rows_by(curves.series)) <= MAX_SERIES:
            return curves
    return replace(given, setting=labels)
