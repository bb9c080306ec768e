"""Settle what each column is and which unit it has, where its reader did not know."""

from __future__ import annotations

import re
from dataclasses import replace
from itertools import pairwise
from typing import TYPE_CHECKING

from benchpost.benchmarks import lookup, syntax
from benchpost.benchmarks.column_names import is_named, mentions, split_suffix, subject_of_unit
from benchpost.benchmarks.model import FAILED, Cell, Role, error
from benchpost.benchmarks.ordering import holds_versions, infinity_in
from benchpost.benchmarks.quantities import split_leading
from benchpost.benchmarks.readers.grid import with_unit_assumed
from benchpost.benchmarks.units import NUMBER, any_unit, known_unit

if TYPE_CHECKING:
    from collections.abc import Collection, Sequence

    from benchpost.benchmarks.model import Column, Table

_LEADING = "leading"
_FAILURE = re.compile(
    r"(?:fail(?:ed|ure)?|error(?:ed)?|crash(?:ed)?|time[d _-]*out|oom"
    r"|out of memory|killed|aborted)\b",
    re.IGNORECASE,
)
_SUCCESS = re.compile(
    r"ok|pass(?:ed)?|success(?:ful)?|succeeded|completed?|finished|done|", re.IGNORECASE
)
_YES, _NO = ("true", "yes"), ("false", "no")
_NO_ERROR = {"", "none", "null"}


def with_leading_numbers(table: Table, text: str) -> Table:
    """``:numbers: leading`` reads ``6.7 (-25.6%)`` as 6.7, and keeps the rest as a remark."""
    for name, word in syntax.assignments(text):
        if word != _LEADING:
            raise error(
                f'"{word}" is not a way to read numbers', 'write "leading" or "Name = leading"'
            )
        others = [column for column in table.columns[1:] if column.role != Role.LABEL]
        columns = lookup.find_columns(table, [name]) if name else filter(_is_annotated, others)
        table = table.updated(map(_with_leading_numbers, columns))
    return table


def _is_annotated(column: Column) -> bool:
    """Among names such as ``A100``, ``8x H100`` is one more name."""
    texts = [cell.text for cell in column.cells if not cell.is_gap]
    return 2 * sum(bool(split_leading(text)) for text in texts) > len(texts)


def _with_leading_numbers(column: Column) -> Column:
    def read(cell: Cell) -> Cell:
        found = split_leading(cell.text)
        return replace(cell, quantity=found[0], remark=found[1]) if found and found[1] else cell

    cells = tuple(map(read, column.cells))
    return replace(column, cells=with_unit_assumed(cells, column.unit) if column.unit else cells)


def inferred(
    table: Table, measured: Collection[str], *, is_computed: bool, is_across: bool
) -> Table:
    """The table with a role for each column. The author has named some as ``measured``.

    In a table that ``is_computed`` with, the results of a run that failed become gaps. One that
    ``is_across`` compares or sums up the columns of each row.
    """
    unknown = [column for column in table.columns if column.role == Role.UNKNOWN]
    if is_across:
        measured = {*measured, *_rivals_named_as_settings(table)}
    columns = [
        replace(column, role=Role.MEASUREMENT)
        if column.name in measured
        else _with_role(column, is_first=column is table.columns[0])
        for column in unknown
    ]
    if not table.updated(columns).results:  # Then what looks like a setting is the result.
        numeric = (c for c in columns if c.is_numeric and c.name != table.columns[0].name)
        last = [c for c in numeric if not holds_versions(c)][-1:]
        columns += [replace(column, role=Role.MEASUREMENT) for column in last]
    names = {column.name for column in unknown}
    table = _with_row_units(table.updated(columns), names)
    table = table.updated(_with_named_unit(c, names) for c in table.columns if c.name in names)
    for column in unknown if is_computed else ():
        is_result = column.name in measured or [c.name for c in table.results] == [column.name]
        table = table if is_result else _without_failures(table, column, names)
    return table


def _rivals_named_as_settings(table: Table) -> list[str]:
    """Two columns such as ``Threads`` and ``Processes`` are results, if no other column is."""
    numeric = [column for column in table.columns[1:] if column.is_numeric]
    roles = {_with_role(c, is_first=False).role for c in numeric if c.role == Role.UNKNOWN}
    is_all = roles == {Role.SETTING} and not table.results
    return [c.name for c in numeric if is_all and c.role == Role.UNKNOWN and not holds_versions(c)]


def _with_role(column: Column, *, is_first: bool) -> Column:
    if _holds_series(column):
        return replace(column, role=Role.SETTING, cells=tuple(map(_as_list, column.cells)))
    quantities = [cell.quantity for cell in column.cells if cell.quantity]
    has_spread = any(quantity.spread is not None for quantity in quantities)
    is_count = not has_spread and all(q.unit.dimension in ("", "B") for q in quantities)
    is_whole = is_count and not any(q.to(NUMBER).value % 1 for q in quantities)
    is_fractional = re.search(r"rate|lr|dropout|top.?p", column.name, re.IGNORECASE)
    is_setting = is_named(column.name, "setting") and (is_whole or (is_count and is_fractional))
    has_infinity = any(infinity_in(cell.text) for cell in column.cells)
    is_setting = is_setting or (has_infinity and is_named(column.name, "perhaps setting"))
    if holds_versions(column, is_label=is_first) or (quantities and is_setting):
        return replace(column, role=Role.SETTING)
    is_detail = is_named(column.name, "spread") or (
        is_whole and is_named(column.name, "run", "run count")
    )
    return replace(column, role=Role.DETAIL if quantities and is_detail else Role.MEASUREMENT)


def _holds_series(column: Column) -> bool:
    """Whether its lists of numbers are shapes, sweeps or the like, and not repeated runs."""
    lists = [x.quantity.samples for x in column.cells if x.quantity and x.quantity.samples]
    if not lists or max(map(len, lists)) < 2:
        return False
    is_whole = not any(value % 1 for each in lists for value in each)
    is_sweep = all(
        len(each) > 2 and all(b == 2 * a > 0 for a, b in pairwise(each)) for each in lists
    )
    return is_named(column.name, "series", "setting") or (is_whole and is_sweep)


def _as_list(cell: Cell) -> Cell:
    if not cell.quantity or not cell.quantity.samples:
        return cell
    text = ", ".join(f"{value:.15g}" for value in cell.quantity.samples)
    return replace(cell, text=text, quantity=None, is_partial=False)


def _with_named_unit(column: Column, names: Collection[str]) -> Column:
    stem, unit = split_suffix(column.name)
    # Beside "vit_b" and "sales_eu", "vit_s" and "sales_us" are no times.
    if unit and any(f"{stem}_{ending}" in names for ending in ("b", "m", "l", "eu", "uk")):
        return column
    units = {cell.quantity.unit for cell in column.cells if cell.quantity}
    if not unit or column.unit or NUMBER not in units:
        return column
    if any(each.dimension not in ("", unit.dimension) for each in units):
        return column
    return replace(column, cells=with_unit_assumed(column.cells, unit), unit=unit)


def _with_row_units(table: Table, names: Collection[str]) -> Table:
    """A column such as ``Unit`` or ``time_unit`` gives the bare numbers of each row their unit."""
    for source in table.columns:
        if source.name not in names or not is_named(source.name, "unit") or source.is_numeric:
            continue
        texts = {cell.text for cell in source.cells}
        if not any(map(known_unit, filter(None, texts))):
            continue
        columns = _measured_in(source, [c for c in table.columns if c.name in names])
        units = [
            any_unit(cell.text) or any_unit("-".join(cell.text.split())) for cell in source.cells
        ]
        for cell, unit in zip(source.cells, units, strict=True):
            if columns and not unit and any(map(str.isalnum, cell.text)):
                raise error(
                    f'"{cell.text}" is not a unit', 'write it like "ms" or "tokens/s"', cell
                )
        for column in columns:
            pairs = zip(column.cells, units, strict=True)
            cells = (with_unit_assumed([x], unit)[0] if unit else x for x, unit in pairs)
            is_margin = column.name.casefold() == "error" and len(columns) > 1
            role = Role.DETAIL if is_margin else column.role
            spent = replace(source, role=Role.UNIT, is_hidden=True)
            table = table.updated([replace(column, cells=tuple(cells), role=role), spent])
    return table


def _measured_in(source: Column, columns: list[Column]) -> list[Column]:
    """The columns to which a column of units belongs."""
    bare = [
        column
        for column in columns
        if any(cell.quantity and cell.quantity.unit == NUMBER for cell in column.cells)
        and not (column.unit or split_suffix(column.name)[1])
        and (column.role == Role.MEASUREMENT or is_named(column.name, "spread"))
        and not is_named(column.name, "comparison")
    ]
    if subject := subject_of_unit(source.name):
        return [column for column in bare if mentions(column.name, subject)] or [
            column for column in bare if is_named(column.name, "statistic")
        ]
    if any(is_named(column.name, "statistic") for column in bare):
        return [column for column in bare if is_named(column.name, "statistic", "spread")]
    return [column for column in bare if not is_named(column.name, "perhaps setting")] or bare


def _failures(column: Column) -> list[bool]:
    """For each row, whether this column says that its run failed."""
    texts = [cell.text.lower() for cell in column.cells]
    if is_named(column.name, "exit code") and all(re.fullmatch(r"-?\d*", x) for x in texts):
        return [text not in ("", "0") for text in texts]
    if is_named(column.name, "success") and set(texts) <= {*_YES, *_NO, "1", "0", ""}:
        return [text in (*_NO, "0") for text in texts]
    # Under "failed", a 1 may count one request of many.
    if is_named(column.name, "failure") and set(texts) <= {*_YES, *_NO, ""}:
        return [text in _YES for text in texts]
    if column.name.casefold() == "error" and not column.is_numeric and _NO_ERROR & {*texts}:
        return [any(map(str.isalpha, text)) and text not in {*_NO_ERROR, "n/a"} for text in texts]
    if is_named(column.name, "verdict") and not column.is_numeric:
        is_plain = all(_FAILURE.match(text) or _SUCCESS.fullmatch(text) for text in texts)
        return [bool(_FAILURE.match(text)) for text in texts] if is_plain else []
    if is_named(column.name, "status"):
        failures = [bool(_FAILURE.match(text)) for text in texts]
        return failures if any(failures) or all(map(_SUCCESS.fullmatch, texts)) else []
    return []


def _without_failures(table: Table, verdict: Column, names: Collection[str]) -> Table:
    if verdict.name == table.columns[0].name or not (failures := _failures(verdict)):
        return table
    table = table.updated([replace(verdict, role=Role.DETAIL)])

    def emptied(column: Column) -> Column:
        pairs = zip(column.cells, failures, strict=True)
        cells = (Cell(FAILED, None, x.line, x.path) if is_bad else x for x, is_bad in pairs)
        return replace(column, cells=tuple(cells))

    results = (c for c in table.results if c.name in names and c is not table.columns[0])
    return table.updated(emptied(c) for c in results if not is_named(c.name, "perhaps setting"))


def with_versions_as_text(table: Table) -> Table:
    """A version is no number to round, convert or plot."""
    inputs = (column for column in table.columns if column.role in (Role.LABEL, Role.SETTING))
    return table.updated(
        replace(column, cells=tuple(replace(cell, quantity=None) for cell in column.cells))
        for column in inputs
        if holds_versions(column)
    )


def _is_like(column: Column, values: Sequence[float]) -> bool:
    """Whether it holds whole numbers that keep close to these, row by row, as a rival's do."""
    pairs = [(x.quantity.value, v) for x, v in zip(column.cells, values, strict=True) if x.quantity]
    return all(not own % 1 and value / 2 <= own <= value * 2 for own, value in pairs)


def without_doubtful_rivals(table: Table, measured: Collection[str]) -> Table:
    """Refuse to let a column that runs 8, 16, 32 compete with the others unasked."""

    def is_sweep(column: Column) -> bool:
        values = [
            x.quantity.value for x in column.cells if x.quantity and not x.quantity.unit.symbol
        ]
        is_powers = all(v >= 1 and not v % 1 and int(v).bit_count() == 1 for v in values)
        if len(values) < table.height or not is_powers:
            return False
        others = (rival for rival in rivals if rival is not column)
        is_alone = len(set(values)) > 2 and not any(_is_like(each, values) for each in others)
        return is_alone or is_named(column.name, "perhaps setting")

    rivals = [column for column in table.columns_across() if not column.measure]
    sweeps = [column for column in rivals if is_sweep(column)]
    doubtful = [c for c in sweeps if not (c.is_baseline or c.is_derived or c.name in measured)]
    if doubtful and len(rivals) - len(sweeps) > 1:
        name = doubtful[0].name
        remedy = (
            f'add "{name} = neither" to :better: if it is, or else "{name} = lower" or "higher"'
        )
        raise error(f'"{name}" would compete with the results, but looks like a setting', remedy)
    return table
