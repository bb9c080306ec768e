"""A table as CSV for readers to download: unrounded, and with no cell that is a formula."""

from __future__ import annotations

import csv
import io
from typing import TYPE_CHECKING

from benchpost.benchmarks.model import Role
from benchpost.benchmarks.rounding import style_of
from benchpost.benchmarks.units import NUMBER, TIMES, states_unit

if TYPE_CHECKING:
    from collections.abc import Iterator

    from benchpost.benchmarks.model import Cell, Column, Table

_FORMULA_STARTS = (*"=+-@", *"＝＋－＠")


def to_csv(table: Table) -> bytes:
    """The columns that are shown. The file has a BOM if Excel would misread it without one."""
    columns = table.exported
    titles = [column.title for column in columns]
    series = [
        each
        for column in columns
        for each in _series(column, needs_group=titles.count(column.title) > 1)
    ]
    buffer = io.StringIO()
    # A spreadsheet that splits at semicolons must not find a formula after one.
    has_semicolon = any(";" in text for each in series for text in each)
    writer = csv.writer(buffer, quoting=csv.QUOTE_ALL if has_semicolon else csv.QUOTE_MINIMAL)
    writer.writerows(zip(*series, strict=True))
    text = buffer.getvalue()
    return text.encode("utf-8" if text.isascii() else "utf-8-sig")


def _series(column: Column, *, needs_group: bool) -> Iterator[list[str]]:
    """A column's header and values, then those of its spread if it has one."""
    title = f"{column.group} {column.title}".strip() if needs_group else column.title
    quantities = [cell.quantity for cell in column.cells]
    units = [quantity.unit for quantity in quantities if quantity]
    if column.role == Role.LABEL or not units:
        yield [_inert(title), *map(_as_text, column.cells)]
        return
    unit = style_of(column).unit or min(units, key=lambda each: each.scale)
    if len({each.dimension for each in units}) > 1:
        named = [f" {q.unit.symbol}".rstrip() if q else "" for q in quantities]
        suffix = ""
    else:
        unit = unit if unit.dimension else NUMBER
        quantities = [quantity and quantity.to(unit) for quantity in quantities]
        is_said = unit in (NUMBER, TIMES) or states_unit(column.title, unit)
        named, suffix = [""] * len(quantities), "" if is_said else f" ({unit.symbol})"
    rows = list(zip(column.cells, quantities, named, strict=True))
    yield [
        _inert(title + suffix),
        *(_number(q.value, name) if q else _as_text(cell) for cell, q, name in rows),
    ]
    if any(q and q.spread is not None for q in quantities):
        yield [
            _inert(f"{title} spread{suffix}"),
            *(_number(q.spread, name) if q and q.spread is not None else "" for _, q, name in rows),
        ]


def _number(value: float, unit: str) -> str:
    return _inert(f"{value:.15g}{unit}") if unit else f"{value:.15g}"


def _as_text(cell: Cell) -> str:
    is_plain_number = (
        cell.quantity and cell.quantity.unit == NUMBER and cell.quantity.spread is None
    )
    return cell.text if is_plain_number else _inert(cell.text)


def _inert(text: str) -> str:
    return f"'{text}" if text.startswith(_FORMULA_STARTS) and text != "-" else text
