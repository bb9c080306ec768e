"""Find rows and columns by the names that authors give."""

from __future__ import annotations

import unicodedata
from fnmatch import fnmatchcase
from typing import TYPE_CHECKING

from benchpost.benchmarks import syntax
from benchpost.benchmarks.model import Role, error
from benchpost.benchmarks.units import split_header
from benchpost.util.problems import did_you_mean

if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Sequence

    from benchpost.benchmarks.model import Cell, Column, Table
    from benchpost.util.problems import InputError

_NAMES_LISTED = 8


def fold(name: str) -> str:
    """A name without what should not matter: letter case, spacing and a direction's arrow."""
    plain = unicodedata.normalize("NFKC", name).replace("↑", "").replace("↓", "")
    return " ".join(plain.casefold().split())


def unknown(kind: str, name: str, known: Iterable[str]) -> InputError:
    names = [each for each in dict.fromkeys(known) if each]
    listed = ", ".join(f'"{each}"' for each in names[:_NAMES_LISTED])
    otherwise = f"choose from {listed}{', …' if len(names) > _NAMES_LISTED else ''}"
    otherwise = otherwise if names else "give one that name"
    return error(f'there is no {kind} "{name}"', did_you_mean(name, names, otherwise))


def _tests(written: str) -> list[Callable[[str], bool]]:
    """Ever looser ways for a name to match. The first that finds anything is used."""
    name = syntax.unquote(written)
    folded = fold(name)
    tests: list[Callable[[str], bool]] = [name.__eq__, lambda text: fold(text) == folded]
    if "*" in name and not syntax.is_quoted(written):
        pattern = folded.replace("[", "[[]").replace("?", "[?]")
        tests.append(lambda text: fnmatchcase(fold(text), pattern))
    return tests


def matching_columns(table: Table, written: str) -> list[Column]:
    """The columns with this name, or those of a pattern (``Run *``) or a range (``A .. C``)."""
    exact, loose, *pattern = _tests(written)
    for test in (exact, loose):
        for names in (_own_names, _measure_names, _other_names):
            if found := [c for c in table.columns if any(map(test, names(c)))]:
                return found
    for test in (exact, loose):
        if found := [c for c in table.columns if any(map(test, _family_names(c)))]:
            return found
    first, last = syntax.cut(written, "..")
    if first and last:
        start, end = sorted(table.columns.index(find_column(table, n)) for n in (first, last))
        return list(table.columns[start : end + 1])
    values = [column for column in table.shown if column.role != Role.LABEL]
    return [column for column in values for test in pattern if test(column.name)]


def _own_names(column: Column) -> list[str]:
    return [column.name]


def _other_names(column: Column) -> list[str]:
    grouped = [f"{column.group}, {column.title}"] if column.group else []
    shown = [column.heading.text] if column.heading else []
    measured = [f"{name}, {column.title}" for name in _measure_names(column)]
    return [split_header(column.name)[0], column.title, *shown, *grouped, *measured]


def _measure_names(column: Column) -> list[str]:
    return [column.measure, split_header(column.measure)[0]] if column.measure else []


def _family_names(column: Column) -> list[str]:
    """Names that find a column only if no column has them as its own."""
    names = [column.alias, column.group]
    if column.comparison and not column.group:  # As it would be named beside others.
        source = split_header(column.comparison.source)[0]
        names += [f"{source} {column.name}", f"{column.name}, {source}"]
    return [name for name in names if name]


def without_namesakes(found: list[Column]) -> list[Column]:
    """``Time`` means ``Time (ms)``, and not its comparison, which stands under that title too."""
    titles = {column.name: column.title for column in found}
    return [c for c in found if not c.comparison or titles.get(c.comparison.source) != c.title]


def find_column(table: Table, written: str) -> Column:
    found = without_namesakes(matching_columns(table, written))
    if not found:
        raise unknown("column", syntax.unquote(written), (c.name for c in table.columns))
    if len(found) > 1:
        message = f'"{syntax.unquote(written)}" could be any of {len(found)} columns'
        raise error(message, f'name one, such as "{found[0].name}"')
    return found[0]


def items_of(table: Table, text: str) -> list[str]:
    """The items of a list of columns. MyST takes the quotes off an option that is one name."""
    return [f'"{text}"'] if any(c.name == text for c in table.columns) else syntax.split(text)


def find_columns(table: Table, items: Iterable[str]) -> list[Column]:
    found = (
        c for item in items for c in matching_columns(table, item) or [find_column(table, item)]
    )
    return list({column.name: column for column in found}.values())


def find_results(table: Table, items: Iterable[str]) -> list[Column]:
    """The listed columns. A pattern or range passes over settings and units."""
    found: dict[str, Column] = {}
    for item in items:
        columns = find_columns(table, [item])
        results = [c for c in columns if c.role not in (Role.SETTING, Role.UNIT)]
        found |= {column.name: column for column in results or columns}
    return list(found.values())


def matching_cells(columns: Sequence[Column], written: str) -> dict[int, int]:
    """Each row that has this text in one of the columns, with the index of that column."""

    def matches(cell: Cell, test: Callable[[str], bool]) -> bool:
        return test(cell.text) or any(
            map(test, filter(None, (cell.former_text, cell.private_text)))
        )

    for test in _tests(written):
        found = {
            row: index
            for index, column in enumerate(columns)
            for row, cell in enumerate(column.cells)
            if matches(cell, test)
        }
        if found:
            return dict(sorted(found.items()))
    return {}


def matching_rows(table: Table, written: str) -> dict[int, tuple[int, ...]]:
    """The rows with this label, or with all of several, and which of their labels matched."""
    labels = table.labels
    if found := matching_cells(labels, written):
        return {row: (index,) for row, index in found.items()}
    parts = syntax.split(written)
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
        raise unknown("row", syntax.unquote(written), row_names(table))
    if len(rows) > 1:
        message = f'"{syntax.unquote(written)}" could be any of {len(rows)} rows'
        raise error(message, f'name one in full, such as "{table.row_name(rows[0])}"')
    return rows[0]
