"""A table of results, with the schema of each column: its role, its unit and its direction.

A reader fills in what its format declares, and ``describe`` the rest, from units and options.
Where a name suggests something else, the column also gets a ``Doubt``. That changes nothing, but
a step that would rely on the doubted fact calls ``ask_about``, which stops to ask the author.
"""

from __future__ import annotations

import weakref
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from functools import wraps
from typing import TYPE_CHECKING, TypeAlias, TypeVar

from benchpost.benchmarks.quantities import lightweight
from benchpost.benchmarks.units import split_ending, split_header
from benchpost.util.problems import InputError, Kind, Problem

if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Mapping, Sequence
    from pathlib import Path

    from benchpost.benchmarks.quantities import Quantity
    from benchpost.benchmarks.units import Unit

_Frozen = TypeVar("_Frozen", "Column", "Table")
_Result = TypeVar("_Result")

DASH = "–"
FAILED = "failed"
"""The text of the gap that stands for a failed run."""
FILE, PATH = "File", "Path"
"""The columns that name each item of ``:data:``, and each file within an item that is a folder."""


class Better(Enum):
    LOWER = "↓"
    HIGHER = "↑"


class Role(Enum):
    """What a column is. Only results are averaged, compared or marked as best."""

    UNKNOWN = auto()
    """As read from a plain format. No described table has such a column."""
    LABEL = auto()
    """Names the rows."""
    SETTING = auto()
    """An input of the run, such as a batch size. It becomes a label if it tells rows apart."""
    RESULT = auto()
    DETAIL = auto()
    """Supports a result, as one run or the minimum does. It is compared only if named."""
    COMPARISON = auto()


class Test(Enum):
    """How to tell a difference from noise."""

    WELCH = "welch"
    MANN_WHITNEY = "mann-whitney"


class Topic(Enum):
    """What a doubt is about."""

    ROLE = auto()
    UNIT = auto()
    DIRECTION = auto()
    ORDER = auto()
    """Whether a column holds numbers or versions."""
    SERIES = auto()
    """Whether each value of a label deserves a line of its own."""
    DATA = auto()
    """Whether the table holds the file's results, and only those of runs that succeeded."""
    TOTAL = auto()
    """Whether a row sums up the others."""


@dataclass(frozen=True)
class Doubt:
    """Something that only the author can settle, with the answer that a hint suggests."""

    topic: Topic
    reason: str
    subject: str
    """The column, row or field."""
    option: str
    answer: str
    """An item for that option, or for one such as ``labels`` its whole value."""
    otherwise: str = ""
    """What to write if the suggestion is wrong, where that is not plain."""
    role: Role | None = None
    """The role that the answer gives the column."""


class Question(InputError):  # noqa: N818  (it is an InputError)
    """Doubts that must be settled before the table can be shown."""

    def __init__(self, doubts: Iterable[Doubt], lines: Sequence[str] = ()) -> None:
        self.doubts = tuple(dict.fromkeys(doubts))
        subjects: dict[str, dict[str, None]] = {}
        for doubt in self.doubts:
            subjects.setdefault(doubt.reason, {})[doubt.subject] = None
        message = "; ".join(f"{reason} ({listed(names)})" for reason, names in subjects.items())
        others = " and ".join(dict.fromkeys(x.otherwise for x in self.doubts if x.otherwise))
        if lines:
            remedy = "check these guesses, and set them as the table's options:\n"
            remedy += "".join(f"    {line}\n" for line in lines)
            remedy += f"If one is wrong, {others}" if others else ""
        else:
            answers = (f'"{doubt.answer}" to its :{doubt.option}:' for doubt in self.doubts)
            remedy = f"go to the table and, if this guess is right, add {', '.join(answers)}"
            remedy += f"; if not, {others}" if others else ""
        super().__init__(Problem(Kind.BENCHMARK, message, remedy))


@dataclass(frozen=True)
class Comparison:
    """How a column of comparisons was made."""

    form: str
    source: str
    """The name of the column that was compared."""
    is_inline: bool = False
    """Whether it is shown in brackets in the cells of its source."""


@lightweight
class Cell:
    """A quantity, a gap (``OOM``, a dash, nothing), or text with digits that is no one number."""

    text: str = ""
    quantity: Quantity | None = None
    line: int | None = None
    path: Path | None = None
    markup: str = ""
    """The source of a cell typed in the page. Text from a data file has none."""
    former_text: str = ""
    """The text before ``:rows:`` renamed it."""
    private_text: str = ""
    """The text before it was redacted. Options may name a row by it, and nothing shows it."""
    part_of: tuple[str, ...] = ()
    """The labels of the rows that sum up this one, as a group of lm-eval does its tasks."""
    remark: str = ""
    """What follows the leading number."""
    better: Better | None = None
    """A reader sets it only where the rows of a column differ. ``describe`` fills in the rest."""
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

    @property
    def marks(self) -> str:
        return "†" * self.is_noise + "‡" * self.is_partial


@dataclass(frozen=True)
class Column:
    name: str
    cells: tuple[Cell, ...]

    # What it is.
    role: Role = Role.RESULT
    unit: Unit | None = None
    """The unit to show. Each quantity carries the unit that it is in, and is converted."""
    better: Better | None = None
    """The direction that its tool gives it. Only ``:better:`` with its name overrules that."""
    is_revision: bool = False
    """Whether it names versions or commits, which are no numbers."""
    is_repeat: bool = False
    """Whether it numbers repeated runs."""
    follows: str = ""
    """The label that determines this one, as a commit does its date."""
    ends_in_unit: bool = False
    """Whether the author has confirmed that an ending such as ``_s`` is its unit."""
    holds_units: bool = False
    """Whether it gave each row its unit. It is never shown, as the numbers may be converted."""
    is_baseline: bool = False
    doubts: tuple[Doubt, ...] = ()

    # Where it comes from, if it was not read.
    is_derived: bool = False
    family: str = ""
    """The name that it shares with the other columns of a summary, all being of one kind."""
    aggregate: str = ""
    """What it is of those, if it is their summary: ``mean``, ``median`` or ``geomean``."""
    measure: str = ""
    """The column that it was pivoted from. Across a row, only columns of one measure compete."""
    parent: str = ""
    """The column of whose runs it is a percentile."""
    comparison: Comparison | None = None

    # How it is shown.
    heading: Cell | None = None
    """What the header shows, if that is marked up or is not the name."""
    group: str = ""
    aliases: tuple[str, ...] = ()
    """Further names by which to find it, such as ``Time speedup`` for ``Speedup``."""
    decimals: int | None = None
    is_signed: bool = False
    is_hidden: bool = False
    """Whether it is left out unless ``:columns:`` names it."""

    @property
    def title(self) -> str:
        """The header's text, without a unit that is shown beside it or is no longer true."""
        text = self.heading.text if self.heading else self.name
        if not self.unit or not self.is_numeric or self.role == Role.LABEL:
            return text
        ending = None if self.measure else split_ending(text)
        if ending and (ending.is_certain or self.ends_in_unit) and ending.unit != self.unit:
            return ending.stem
        return split_header(text)[0]

    @property
    def is_numeric(self) -> bool:
        return any(cell.quantity for cell in self.cells)

    @property
    def quantities(self) -> list[Quantity]:
        return [cell.quantity for cell in self.cells if cell.quantity]

    @property
    def dimensions(self) -> set[str]:
        return {quantity.unit.dimension for quantity in self.quantities}

    @property
    def varies(self) -> bool:
        return len({cell.text for cell in self.cells}) > 1

    @property
    def holds_ratios(self) -> bool:
        return self.comparison.form != "difference" if self.comparison else self.dimensions == {"×"}

    def cells_at(self, rows: Iterable[int]) -> list[Cell]:
        return [self.cells[row] for row in rows]

    def with_cells(self, cells: Iterable[Cell]) -> Column:
        return replace(self, cells=tuple(cells))

    def shown_in(self, unit: Unit) -> Column:
        is_rescaled = self.unit and self.unit != unit  # Then its old rounding no longer fits.
        return replace(self, unit=unit, decimals=None if is_rescaled else self.decimals)

    def with_doubts(self, *doubts: Doubt) -> Column:
        return replace(self, doubts=(*self.doubts, *doubts))

    def with_role(self, role: Role) -> Column:
        """The column with a role that is beyond doubt."""
        doubts = tuple(doubt for doubt in self.doubts if doubt.topic != Topic.ROLE)
        return replace(self, role=role, doubts=doubts)


Place: TypeAlias = tuple[Column, int]
"""A cell, by its column and its row."""


@dataclass(frozen=True)
class Footer:
    """A row below the table that sums up its columns."""

    kind: str
    cells: Mapping[str, Cell]
    """By the name of their column."""
    name: str = ""
    """Its author's name for it."""
    rival: str = ""
    """Whose rows it sums up, if the same rivals meet in several groups."""
    left_out: tuple[str, ...] = ()
    """The groups or rows that it leaves out, since not all rivals have a result there."""


@dataclass(frozen=True)
class Table:
    columns: tuple[Column, ...]

    # Where it comes from.
    provenance: Mapping[str, str] = field(default_factory=dict)
    reader: str = ""
    is_declared: bool = False
    """Whether a tool's format says what every column is."""
    record_ids: tuple[str, ...] = ()
    """One for each row of a file, if its tool may write one record to several files."""
    file_labels: tuple[str, ...] = ()
    """The columns that were added to say which file each row is from."""
    mismatch: str = ""
    """How the headers of its files differ."""
    dropped: tuple[str, ...] = ()
    """The columns that ``:runs:`` or ``:pivot:`` had no place for."""
    notices: tuple[str, ...] = ()
    """For the author: what was left out or hidden."""
    doubts: tuple[Doubt, ...] = ()

    # What competes with what.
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
    is_against_best: bool = False
    """Whether several rivals are marked as the baseline, and the best of them counts."""

    has_chosen_order: bool = False
    """Whether the author has put the rows in order, so that a chart must not."""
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
    def settings(self) -> list[Column]:
        return [column for column in self.columns if column.role == Role.SETTING]

    @property
    def shown(self) -> list[Column]:
        return [column for column in self.columns if not column.is_hidden]

    @property
    def results(self) -> list[Column]:
        return [c for c in self.columns if c.role == Role.RESULT and c.is_numeric]

    @property
    def main_results(self) -> list[Column]:
        return [c for c in self.results if c.name in self.summaries] or self.results

    def columns_across(self) -> list[Column]:
        """The columns that compete within a row: a summary does not compete with its parts."""
        main = self.main_results
        has_baseline = any(column.is_baseline for column in self.results)
        if len(main) > 1 and has_baseline == any(column.is_baseline for column in main):
            return main
        return [c for c in self.results if c.name not in self.summaries or c.is_baseline]

    def column(self, name: str) -> Column:
        """The column with exactly this name."""
        return next(column for column in self.columns if column.name == name)

    def source_of(self, column: Column) -> Column:
        """The column that a comparison compares. Any other is its own source."""
        return self.column(column.comparison.source) if column.comparison else column

    def inlined(self, source: Column) -> list[Column]:
        """The comparisons that are shown in the cells of a column."""
        made = ((column, column.comparison) for column in self.columns if column.is_hidden)
        return [c for c, how in made if how and how.is_inline and how.source == source.name]

    @property
    def exported(self) -> list[Column]:
        """The columns that are shown, each followed by the comparisons in its cells."""
        return [each for column in self.shown for each in (column, *self.inlined(column))]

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

    def split_labels(self) -> tuple[list[Column], list[Column]]:
        """The labels that name the groups, and those that name the rivals within a group."""
        labels = self.labels
        leaders = {labels[at].follows or labels[at].name for at in self.rival_labels or (-1,)}
        rivals = [label for label in labels if (label.follows or label.name) in leaders]
        return [c for c in labels if (c.follows or c.name) not in leaders], rivals

    def groups(self) -> dict[tuple[str, ...], list[int]]:
        """The sets of rows that compete with each other."""
        return self.rows_by(self.split_labels()[0])

    def rows_in_totals(self) -> set[int]:
        """The rows that another row of the table sums up, and that a summary would count twice."""
        cells = [each for column in self.labels for each in enumerate(column.cells)]
        names = {cell.former_text or cell.text for _, cell in cells}
        return {row for row, cell in cells if not names.isdisjoint(cell.part_of)}

    def take(self, rows: Sequence[int]) -> Table:
        return self.with_columns(
            column.with_cells(column.cells_at(rows)) for column in self.columns
        )

    def with_columns(self, columns: Iterable[Column]) -> Table:
        return replace(self, columns=tuple(columns))

    def updated(self, columns: Iterable[Column]) -> Table:
        """The table with these columns in place of those of the same names."""
        by_name = {column.name: column for column in columns}
        return self.with_columns(by_name.get(column.name, column) for column in self.columns)

    def with_doubts(self, *doubts: Doubt) -> Table:
        return replace(self, doubts=(*self.doubts, *doubts))


def remembered(compute: Callable[[_Frozen], _Result]) -> Callable[[_Frozen], _Result]:
    """Keep a function's result for as long as its column or table lives.

    ``functools.cache`` would hash every cell on each call, and keep the table alive.
    """
    results: dict[int, _Result] = {}

    @wraps(compute)
    def recall(subject: _Frozen) -> _Result:
        if id(subject) not in results:
            results[id(subject)] = compute(subject)
            weakref.finalize(subject, results.pop, id(subject))
        return results[id(subject)]

    return recall


def ask_about(subjects: Iterable[Column | Table], *topics: Topic) -> None:
    """Raise a ``Question`` if any of them has a doubt on one of these topics."""
    if doubts := [doubt for each in subjects for doubt in each.doubts if doubt.topic in topics]:
        raise Question(doubts)


def error(message: str, remedy: str, at: Cell | None = None) -> InputError:
    """An error at a cell. One without a place is put at the option that led to it."""
    line, path = (at.line, at.path) if at else (None, None)
    return InputError(Problem(Kind.BENCHMARK, message, remedy, line, path))


def listed(names: Iterable[str], most: int = 8) -> str:
    """The first few names in quotes, for a message."""
    quoted = [f'"{name}"' for name in names]
    return ", ".join(quoted[:most] + ["…"] * (len(quoted) > most))


def describe_cell(table: Table, column: Column, row: int) -> str:
    """A cell with its row and column, for a message."""
    cell = column.cells[row]
    number = f"{cell.quantity.value:g} {cell.quantity.unit.symbol}".strip() if cell.quantity else ""
    return f'"{cell.text or number}" (row "{table.row_name(row)}", column "{column.name}")'


def comparable(table: Table, places: Iterable[Place]) -> list[Quantity | None]:
    """The quantities at these places in the unit of the first, with None for each gap."""
    found: list[Quantity | None] = []
    first: Quantity | None = None
    for column, row in places:
        cell = column.cells[row]
        if cell.is_compound:
            remedy = 'put one number in the cell, or write ":numbers: leading" to use its first'
            raise error(f"{describe_cell(table, column, row)} is not one number", remedy, cell)
        first = first or cell.quantity
        if first and cell.quantity and cell.quantity.unit.dimension != first.unit.dimension:
            other = f"in {first.unit.symbol}" if first.unit.symbol else "without a unit"
            message = f"the unit of {describe_cell(table, column, row)} clashes with values {other}"
            remedy = 'give them units of one kind, or leave it out (":better: Name = neither")'
            raise error(message, remedy, cell)
        found.append(cell.quantity.to(first.unit) if first and cell.quantity else None)
    return found


def direction_of(cells: Iterable[Cell]) -> Better | None:
    """The direction of these cells' numbers, if they have the same."""
    ways = {cell.better for cell in cells if cell.quantity}
    return ways.pop() if len(ways) == 1 else None


def gap_for(cells: Iterable[Cell]) -> Cell:
    """What stands for a result that these cells cannot give: their own word, or a dash."""
    words = {cell.text for cell in cells if cell.is_gap and cell.text}
    return Cell(words.pop() if len(words) == 1 else DASH)
