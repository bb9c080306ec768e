"""From rows of text to a table: the part that all plain formats share."""

from __future__ import annotations

import re
from dataclasses import replace
from functools import lru_cache
from typing import TYPE_CHECKING

from benchpost.benchmarks.model import Cell, Column, Table, error
from benchpost.benchmarks.quantities import parse_quantity
from benchpost.benchmarks.units import BILLION, BYTE, NUMBER, split_header

if TYPE_CHECKING:
    from collections.abc import Sequence
    from pathlib import Path

    from benchpost.benchmarks.units import Unit

MAX_CELLS = 1_000_000

_INVISIBLE = re.compile("[\0-\x08\x0e-\x1b\x7f\u200b\u200e\u200f\u2060\ufeff\ud800-\udfff]")
_parse = lru_cache(maxsize=4096)(parse_quantity)


def clean(text: str) -> str:
    return " ".join(_INVISIBLE.sub("", text).split())


def cell_of(text: str, line: int | None, path: Path | None, markup: str = "") -> Cell:
    text = clean(text)
    return Cell(text, _parse(text), line, path, markup)


def check_size(cells: int) -> None:
    if cells > MAX_CELLS:
        raise error(f"there are more than {MAX_CELLS:,} values", "sum them up in a smaller file")


def table_of(header: Sequence[Cell], rows: Sequence[Sequence[Cell]]) -> Table:
    if not rows:
        raise error("the table has no rows", "add results below its header", header[0])
    for row in rows:
        if len(row) != len(header):
            message = f"this row has {len(row)} cells and the header has {len(header)}"
            remedy = "add or remove cells, and quote or escape a separator inside one"
            raise error(message, remedy, row[0])
    seen = set()
    for heading in header:
        if heading.text in seen:
            named = f'are named "{heading.text}"' if heading.text else "have no name"
            raise error(f"two columns {named}", "give each a name of its own", heading)
        seen.add(heading.text)
    return Table(tuple(map(_column, header, zip(*rows, strict=True))))


def _column(heading: Cell, cells: tuple[Cell, ...]) -> Column:
    if unit := split_header(heading.text)[1]:
        cells = relabelled(cells, NUMBER, unit)
    if any(cell.quantity and cell.quantity.unit.dimension == BYTE.dimension for cell in cells):
        cells = relabelled(cells, BILLION, BYTE)  # Beside 4KB, 512B is not 512 billion.
    return Column(heading.text, cells, heading=heading if heading.markup else None, unit=unit)


def relabelled(cells: Sequence[Cell], old: Unit, new: Unit) -> tuple[Cell, ...]:
    """The cells with one unit read as another, and their numbers unchanged."""
    return tuple(
        replace(cell, quantity=replace(cell.quantity, unit=new))
        if cell.quantity and cell.quantity.unit == old
        else cell
        for cell in cells
    )
