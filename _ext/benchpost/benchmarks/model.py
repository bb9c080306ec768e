"""A table of results, as every reader makes it and every step passes it on.

A reader says what its tool knows of each column: its ``role``, the ``unit`` of each quantity, and
which way is ``better``. What nobody has said is ``Role.UNKNOWN``, and is settled by ``steps`` from
the options, the column's name (``ttft_ms``, ``Unit``) and its cells.
"""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from enum import Enum, auto
from typing import TYPE_CHECKING

from benchpost.benchmarks.column_names import is_named, split_suffix
from benchpost.benchmarks.units import split_header
from benchpost.util.problems import InputError, Kind, Problem

if TYPE_CHECKING:
    from collections.abc import Iterable, Mapping, Sequence
    from pathlib import Path

    from benchpost.benchmarks.quantities import Quantity
    from benchpost.benchmarks.units import Unit

DASH = "–"
FAILED = "failed"
"""The text of the gap that stands for a failed run: ``Cell(FAILED)``, in every measurement."""


class Better(Enum):
    LOWER = "↓"
    HIGHER = "↑"


class Role(Enum):
    """What a column is. Only measurements are averaged, compared or marked as best."""

    UNKNOWN = auto()
    """As read from a plain format. No finished table has such a column."""
    LABEL = auto()
    """Names the rows. Where the labels do not tell rows apart, unknown columns join them."""
    SETTING = auto()
    """An input of the run, such as a batch size. Rows that differ in one are never merged."""
    MEASUREMENT = auto()
    """A result: it has a best value, and is compared and charted."""
    DETAIL = auto()
    """Supports a result, as one run or the minimum does. It is compared only if named."""
    COMPARISON = auto()
    UNIT = auto()
    """Gave each row its unit. It is not shown, since the numbers may have been converted."""


class Test(Enum):
    """How to tell a difference from noise."""

    WELCH = "welch"
    MANN_WHITNEY = "mann-whitney"


@dataclass(frozen=True)
class Comparison:
    """How a column of comparisons was made."""

    form: str
    source: str
    """The name of the column that was compared."""
    is_inline: bool = False
    """Whether it is shown in brackets in the cells of its source."""


@dataclass(frozen=True, slots=True)
class Cell:
    """A quantity, a gap (``OOM``, a dash, nothing), or text with digits that is no one number."""

    text: str = ""
    quantity: Quantity | None = None
    line: int | None = None
    path: Path | None = None
    markup: str = ""
    """The source of a cell typed in the page. Text from a data file has none."""
    former_text: str = ""
    private_text: str = ""
    """The text before it was redacted. Options may name a row by it, and nothing shows it."""
    remark: str = ""
    """What follows the leading number."""
    better: Better | None = None
    """A reader sets it only where the rows of a column differ. ``steps`` fill in the rest."""
    is_baseline: bool = False
    """Set on the labels of a row that its rivals are compared with, and on its comparisons."""
    is_best: bool = False
    is_noise: bool = False
    is_partial: bool = False
    """Whether the quantity leaves out runs that failed or have no result."""

    @property
    def is_compound(self) -> bool:
        return self.quantity is None and any(map(str.isdigit, self.text))

    @property
    def is_gap(self) -> bool:
        return self.quantity is None and not self.is_compound


@dataclass(frozen=True)
class Column:
    name: str
    cells: tuple[Cell, ...]
    role: Role = Role.MEASUREMENT
    heading: Cell | None = None
    """What the header shows, if that is marked up or is not the name."""
    group: str = ""
    unit: Unit | None = None
    """The unit to show. Each quantity carries the unit that it is in, and is converted."""
    better: Better | None = None
    """The direction that its tool gives it. Only ``:better:`` with its name overrules that."""
    decimals: int | None = None
    is_signed: bool = False
    is_derived: bool = False
    is_baseline: bool = False
    is_hidden: bool = False
    """Whether it is left out unless ``:columns:`` names it."""
    measure: str = ""
    """The column that it was pivoted from. Across a row, only columns of one measure compete."""
    parent: str = ""
    """The column of whose runs it is a percentile."""
    alias: str = ""
    """A further name by which to find it."""
    comparison: Comparison | None = None

    @property
    def title(self) -> str:
        """The header's text, without a unit."""
        text = self.heading.text if self.heading else self.name
        has_unit = self.unit and self.is_numeric
        if not has_unit or self.role == Role.LABEL:
            return text
        stem, named = (text, None) if self.measure else split_suffix(text)
        return stem if named and named != self.unit else split_header(text)[0]

    def names_unit(self, unit: Unit) -> bool:
        """Whether the title says this unit already, as ``ttft_ms`` does."""
        return split_suffix(self.title)[1] == unit

    @property
    def is_numeric(self) -> bool:
        return any(cell.quantity for cell in self.cells)


@dataclass(frozen=True)
class Footer:
    """A row below the table that sums up its columns."""

    kind: str
    cells: Mapping[str, Cell]
    """By the name of their column."""
    name: str = ""
    """Its author's name for it."""
    rival: str = ""
    """Whose rows it sums up, if each group has a baseline."""


@dataclass(frozen=True)
class Table:
    columns: tuple[Column, ...]
    provenance: Mapping[str, str] = field(default_factory=dict)
    better: Better | None = None
    """The direction of the measurements that have none of their own. ``:better:`` replaces it."""
    is_suite: bool = False
    """Whether the rows are unrelated benchmarks, of which none is the best."""
    summaries: tuple[str, ...] = ()
    """The columns that sum up the others, and so are the ones to compare."""
    is_across: bool = False
    """Whether columns compete within each row, and not rows within each column."""
    rival_labels: tuple[int, ...] | None = None
    """Rows compete if they differ only in these labels. None stands for the last label."""
    has_chosen_labels: bool = False
    is_stepwise: bool = False
    """Whether the baseline of each row is the rival above it."""
    has_intervals: bool = False
    """Whether ± is a 95% confidence interval."""
    test: Test = Test.WELCH
    footers: tuple[Footer, ...] = ()

    @property
    def height(self) -> int:
        return len(self.columns[0].cells)

    @property
    def labels(self) -> list[Column]:
        return [column for column in self.columns if column.role == Role.LABEL]

    @property
    def shown(self) -> list[Column]:
        return [column for column in self.columns if not column.is_hidden]

    @property
    def results(self) -> list[Column]:
        return [c for c in self.columns if c.role == Role.MEASUREMENT and c.is_numeric]

    @property
    def main_results(self) -> list[Column]:
        return [c for c in self.results if c.name in self.summaries] or self.results

    def columns_across(self) -> list[Column]:
        """The columns that compete within a row: a summary does not compete with its parts."""
        main = self.main_results
        has_baseline = any(column.is_baseline for column in self.results)
        if len(main) > 1 and has_baseline == any(column.is_baseline for column in main):
            return _without_comparisons(main)
        parts = [c for c in self.results if c.name not in self.summaries or c.is_baseline]
        return _without_comparisons(parts)

    def column(self, name: str) -> Column:
        """The column with exactly this name."""
        return next(column for column in self.columns if column.name == name)

    def inlined(self, source: Column) -> list[Column]:
        """The comparisons that are shown in the cells of a column."""
        made = ((column, column.comparison) for column in self.columns if column.is_hidden)
        return [c for c, how in made if how and how.is_inline and how.source == source.name]

    @property
    def has_baseline_row(self) -> bool:
        return any(cell.is_baseline for column in self.labels for cell in column.cells)

    def keys(self, labels: Sequence[Column] | None = None) -> list[tuple[str, ...]]:
        """Each row's text in the given columns, by default its labels."""
        columns = self.labels if labels is None else labels
        return [tuple(c.cells[row].text for c in columns) for row in range(self.height)]

    def row_name(self, row: int) -> str:
        return ", ".join(c.cells[row].text for c in self.labels or self.columns[:1])

    def rows_by(self, labels: Sequence[Column]) -> dict[tuple[str, ...], list[int]]:
        """The rows that agree in the given columns, in order of first appearance."""
        rows: dict[tuple[str, ...], list[int]] = {}
        for row, key in enumerate(self.keys(labels)):
            rows.setdefault(key, []).append(row)
        return rows

    def rivals(self) -> dict[tuple[str, ...], list[int]]:
        """The groups of rows that compete with each other."""
        varying = self.rival_labels or (len(self.labels) - 1,)
        return self.rows_by([c for index, c in enumerate(self.labels) if index not in varying])

    def take(self, rows: Sequence[int]) -> Table:
        return self.with_columns(
            replace(column, cells=tuple(column.cells[row] for row in rows))
            for column in self.columns
        )

    def with_columns(self, columns: Iterable[Column]) -> Table:
        return replace(self, columns=tuple(columns))

    def updated(self, columns: Iterable[Column]) -> Table:
        """The table with these columns in place of their namesakes."""
        by_name = {column.name: column for column in columns}
        return self.with_columns(by_name.get(column.name, column) for column in self.columns)


def _without_comparisons(columns: list[Column]) -> list[Column]:
    """A speedup that was typed beside two timings is no third timing."""
    plain = [c for c in columns if c.is_baseline or c.measure or not is_named(c.name, "comparison")]
    return plain if len(plain) > 1 else columns


def error(message: str, remedy: str, at: Cell | None = None) -> InputError:
    """An error at a cell. One without a place is put at the option that led to it."""
    line, path = (at.line, at.path) if at else (None, None)
    return InputError(Problem(Kind.BENCHMARK, message, remedy, line, path))


def comparable(table: Table, places: Iterable[tuple[Column, int]]) -> list[Quantity | None]:
    """The quantities at these places in the unit of the first, with None for each gap."""
    found: list[Quantity | None] = []
    first: Quantity | None = None
    for column, row in places:
        cell = column.cells[row]
        if cell.is_compound:
            remedy = 'put one number in the cell, or write ":numbers: leading" to use its first'
            raise error(f"{describe(table, column, row)} is not one number", remedy, cell)
        first = first or cell.quantity
        if first and cell.quantity and cell.quantity.unit.dimension != first.unit.dimension:
            other = f"in {first.unit.symbol}" if first.unit.symbol else "without a unit"
            message = f"the unit of {describe(table, column, row)} clashes with values {other}"
            remedy = 'give them units of one kind, or leave it out (":better: Name = neither")'
            raise error(message, remedy, cell)
        found.append(cell.quantity.to(first.unit) if first and cell.quantity else None)
    return found


def describe(table: Table, column: Column, row: int) -> str:
    cell = column.cells[row]
    number = f"{cell.quantity.value:g} {cell.quantity.unit.symbol}".strip() if cell.quantity else ""
    return f'"{cell.text or number}" (row "{table.row_name(row)}", column "{column.name}")'


def gap_for(cells: Iterable[Cell]) -> Cell:
    """What stands for a result that these cells cannot give: their own word, or a dash."""
    words = {cell.text for cell in cells if cell.is_gap and cell.text}
    return Cell(words.pop() if len(words) == 1 else DASH)
