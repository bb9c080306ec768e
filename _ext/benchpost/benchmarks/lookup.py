"""Find rows and columns by the names and conditions that authors give."""

from __future__ import annotations

import math
import operator
import unicodedata
from dataclasses import replace
from fnmatch import fnmatchcase
from typing import TYPE_CHECKING

from benchpost.benchmarks.model import (
    Role,
    Topic,
    ask_about,
    describe_cell,
    error,
    listed,
    remembered,
)
from benchpost.benchmarks.options import cut, is_quoted, split, unquote
from benchpost.benchmarks.ordering import infinity_in, parse_version
from benchpost.benchmarks.quantities import Quantity, parse_quantity
from benchpost.benchmarks.units import NUMBER, split_header
from benchpost.util.problems import did_you_mean

if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Sequence

    from benchpost.benchmarks.model import Column, Table
    from benchpost.benchmarks.options import Declaration
    from benchpost.util.problems import InputError

_ORDERINGS = {"<=": operator.le, ">=": operator.ge, "<": operator.lt, ">": operator.gt}


def fold(name: str) -> str:
    """A name without what should not matter: letter case, spacing and a direction's arrow."""
    plain = unicodedata.normalize("NFKC", name).replace("↑", "").replace("↓", "")
    return " ".join(plain.casefold().split())


def unknown(kind: str, name: str, known: Iterable[str]) -> InputError:
    """The error for a name that is not among the known ones."""
    names = [each for each in dict.fromkeys(known) if each]
    otherwise = f"choose from {listed(names)}" if names else "give one that name"
    return error(f'there is no {kind} "{name}"', did_you_mean(name, names, otherwise))


def _tests(written: str) -> list[Callable[[str], bool]]:
    """Ever looser ways for a name to match. The first that finds anything is used."""
    name = unquote(written)
    folded = fold(name)
    tests: list[Callable[[str], bool]] = [name.__eq__, lambda text: fold(text) == folded]
    if "*" in name and not is_quoted(written):
        pattern = folded.replace("[", "[[]").replace("?", "[?]")
        tests.append(lambda text: fnmatchcase(fold(text), pattern))
    return tests


def matching_columns(table: Table, written: str) -> list[Column]:
    """The columns with this name, or those of a pattern (``Run *``) or a range (``A .. C``)."""
    exact, loose, *pattern = _tests(written)
    searches = [(t, n) for t in (exact, loose) for n in (_own_names, _measure_names, _other_names)]
    for test, names in (*searches, (exact, _shared_names), (loose, _shared_names)):
        if found := [column for column in table.columns if any(map(test, names(column)))]:
            return found
    first, last = cut(written, "..")
    if first and last:
        start, end = sorted(table.columns.index(find_column(table, n)) for n in (first, last))
        return list(table.columns[start : end + 1])
    values = [column for column in table.shown if column.role != Role.LABEL]
    return [column for column in values for test in pattern if test(column.name)]


def _own_names(column: Column) -> list[str]:
    return [column.name]


def _measure_names(column: Column) -> list[str]:
    return [column.measure, split_header(column.measure)[0]] if column.measure else []


@remembered
def _other_names(column: Column) -> list[str]:
    grouped = (
        f"{name}, {column.title}" for name in (column.group, *_measure_names(column)) if name
    )
    shown = [column.heading.text] if column.heading else []
    return [split_header(column.name)[0], column.title, *shown, *grouped]


def _shared_names(column: Column) -> list[str]:
    """Names that find a column only if no column has them as its own."""
    return [*column.aliases, column.group] if column.group else list(column.aliases)


def namesake(table: Table, name: str) -> Column | None:
    """The column that a derived one of this name would replace."""
    wanted = fold(split_header(name)[0])
    return next((c for c in table.columns if fold(split_header(c.name)[0]) == wanted), None)


def without_namesakes(found: list[Column]) -> list[Column]:
    """``Time`` means ``Time (ms)``, and not its comparison, which stands under that title too."""
    titles = {column.name: column.title for column in found}
    return [c for c in found if not c.comparison or titles.get(c.comparison.source) != c.title]


def find_column(table: Table, written: str) -> Column:
    found = without_namesakes(matching_columns(table, written))
    if not found:
        raise unknown("column", unquote(written), (c.name for c in table.columns))
    if len(found) > 1:
        message = f'"{unquote(written)}" could be any of {len(found)} columns'
        raise error(message, f'name one, such as "{found[0].name}"')
    return found[0]


def find_columns(table: Table, items: Iterable[str]) -> list[Column]:
    found = (matching_columns(table, item) or [find_column(table, item)] for item in items)
    return list({column.name: column for columns in found for column in columns}.values())


def find_charted(table: Table, items: Iterable[str]) -> list[Column]:
    """The listed columns, without the comparisons that stand under the same titles."""
    found = (c for item in items for c in without_namesakes(find_columns(table, [item])))
    return list({column.name: column for column in found}.values())


def was_dropped(table: Table, written: str) -> bool:
    """Whether ``:runs:`` or ``:pivot:`` has dropped a column of this name."""
    names = [each for name in table.dropped for each in (name, split_header(name)[0])]
    return any(test(name) for test in _tests(written) for name in names)


def declared_columns(table: Table, declaration: Declaration) -> list[Column]:
    """The columns that a declaration names. An inherited one may name none."""
    if declaration.is_inherited or was_dropped(table, declaration.name):
        return matching_columns(table, declaration.name)
    return find_columns(table, [declaration.name])


def is_pattern(written: str) -> bool:
    """Whether a name is a pattern or a range."""
    return not is_quoted(written) and ("*" in written or ".." in written)


def find_results(table: Table, items: Iterable[str]) -> list[Column]:
    """The listed columns. A pattern or range passes over settings."""
    found: dict[str, Column] = {}
    for item in items:
        columns = find_columns(table, [item])
        if is_pattern(item):
            ask_about((column for column in columns if column.is_numeric), Topic.ROLE)
        results = [column for column in columns if column.role != Role.SETTING]
        found |= {column.name: column for column in results or columns}
    return list(found.values())


def matching_cells(columns: Sequence[Column], written: str) -> dict[int, int]:
    """Each row that has this text in one of the columns, with the index of that column."""
    indices = list(enumerate(map(_rows_by_text, columns)))
    name, found = unquote(written), dict[int, int]()
    for number, texts in indices:  # Nearly every name is exact, which takes no search.
        found |= dict.fromkeys(texts.get(name, ()), number)
    for test in _tests(written)[1:]:
        found = found or {
            row: number
            for number, texts in indices
            for text, rows in texts.items()
            if test(text)
            for row in rows
        }
    return dict(sorted(found.items()))


@remembered
def _rows_by_text(column: Column) -> dict[str, list[int]]:
    """The rows that each text names, also as it was before renaming or redaction."""
    rows: dict[str, list[int]] = {}
    for row, cell in enumerate(column.cells):
        for text in (cell.text, *filter(None, (cell.former_text, cell.private_text))):
            rows.setdefault(text, []).append(row)
    return rows


def matching_rows(table: Table, written: str) -> dict[int, tuple[int, ...]]:
    """The rows with this label, or with all of several, and which of their labels matched."""
    labels = table.labels
    if found := matching_cells(labels, written):
        return {row: (index,) for row, index in found.items()}
    parts = split(written)
    if is_quoted(written) and not is_pattern(name := unquote(written)):  # A full name in a list.
        parts = split(name)
    if len(parts) == len(labels):  # A full name goes label by label, so "8, 16" is not "16, 8".
        each = [matching_cells([c], part) for c, part in zip(labels, parts, strict=True)]
        if rows := [row for row in each[0] if all(row in other for other in each)]:
            return dict.fromkeys(rows, tuple(range(len(labels))))
    each = [matching_cells(labels, part) for part in parts] or [{}]
    matched = {
        row: tuple(sorted({other[row] for other in each}))
        for row in each[0]
        if all(row in other for other in each)
    }
    return {row: indices for row, indices in matched.items() if len(indices) == len(parts)}


def row_names(table: Table) -> list[str]:
    parts = [cell.text for column in reversed(table.labels) for cell in column.cells]
    return [*parts, *map(", ".join, table.keys())]


def find_row(table: Table, written: str) -> int:
    rows = list(matching_rows(table, written))
    if not rows:
        raise unknown("row", unquote(written), row_names(table))
    if len(rows) > 1:
        message = f'"{unquote(written)}" could be any of {len(rows)} rows'
        raise error(message, f'name one in full, such as "{table.row_name(rows[0])}"')
    return rows[0]


def rows_where(table: Table, condition: Declaration, *, must_occur: bool) -> list[int]:
    """The rows that meet a condition. If its values ``must_occur``, one that does not is a typo."""
    column, rows = find_column(table, condition.name), range(table.height)
    if condition.sign not in _ORDERINGS:
        equal: set[int] = set()
        for value in split(condition.value, " or "):
            if not (found := _rows_equal(column, value)) and must_occur:
                raise unknown(
                    f"{column.name} called", unquote(value), (x.text for x in column.cells)
                )
            equal.update(found)
        return [row for row in rows if (row in equal) == (condition.sign == "=")]
    ask_about([column], Topic.ORDER, Topic.UNIT)
    if not column.is_revision:
        return [row for row in rows if _is_ordered(table, column, row, condition)]
    if not (limit := parse_version(unquote(condition.value))):
        remedy = f"put one such as 3.10 after {condition.sign}"
        raise error(f'"{condition.value}" is not a version', remedy)
    versions = enumerate(parse_version(cell.text) for cell in column.cells)
    return [row for row, each in versions if each and _ORDERINGS[condition.sign](each, limit)]


def _rows_equal(column: Column, value: str) -> list[int]:
    if (rows := list(matching_cells([column], value))) or not (wanted := parse_quantity(value)):
        return rows
    ask_about([column], Topic.ORDER, Topic.UNIT)
    return [
        row
        for row, cell in enumerate(column.cells)
        if cell.quantity
        and (not wanted.value or cell.quantity.unit.dimension == wanted.unit.dimension)
        and math.isclose(cell.quantity.in_base_units, wanted.in_base_units)
    ]


def _is_ordered(table: Table, column: Column, row: int, condition: Declaration) -> bool:
    cell, is_ordered = column.cells[row], _ORDERINGS[condition.sign]
    limit = parse_quantity(condition.value)
    if infinite := infinity_in(condition.value):
        limit = Quantity(infinite, cell.quantity.unit if cell.quantity else NUMBER)
    if not limit:
        raise error(f'"{condition.value}" is not a number', f"put a number after {condition.sign}")
    if infinite := infinity_in(cell.text):
        return bool(is_ordered(infinite, limit.value))
    if column.unit and not limit.unit.dimension:
        limit = replace(limit.to(NUMBER), unit=column.unit)
    if cell.is_gap:
        return False
    if not cell.quantity or cell.quantity.unit.dimension != limit.unit.dimension:
        message = f'{describe_cell(table, column, row)} cannot be compared with "{condition.value}"'
        raise error(message, "give both as one number, in units of one kind")
    found = cell.quantity.to(limit.unit).value
    return bool(is_ordered(limit.value if math.isclose(found, limit.value) else found, limit.value))
