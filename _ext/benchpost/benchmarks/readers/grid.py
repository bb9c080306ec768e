"""From rows of text to a table: the part that all plain formats share."""

from __future__ import annotations

import re
import unicodedata
from dataclasses import replace
from functools import lru_cache
from typing import TYPE_CHECKING

from benchpost.benchmarks.model import Cell, Column, Role, Table, error
from benchpost.benchmarks.quantities import parse_quantity
from benchpost.benchmarks.units import BILLION, BYTE, NUMBER, counting, split_header

if TYPE_CHECKING:
    from collections.abc import Sequence
    from pathlib import Path

    from benchpost.benchmarks.units import Unit

MAX_CELLS = 1_000_000

_COLOUR_CODE = re.compile("\x1b\\[[0-9;]*m")
_INVISIBLE = re.compile("[\0-\x08\x0e-\x1b\x7f\u200b\u200e\u200f\u2060\ufeff\ud800-\udfff]")
_parse = lru_cache(maxsize=4096)(parse_quantity)


def without_colour(text: str) -> str:
    """The text without the colour codes of a terminal."""
    return _COLOUR_CODE.sub("", text)


def clean(text: str) -> str:
    visible = _INVISIBLE.sub("", without_colour(text))
    return " ".join(unicodedata.normalize("NFC", visible).split())


def cell_of(text: str, line: int | None, path: Path | None, markup: str = "") -> Cell:
    text = clean(text)
    return Cell(text, _parse(text), line, path, markup)


def check_size(cells: int) -> None:
    if cells > MAX_CELLS:
        raise error(f"there are more than {MAX_CELLS:,} values", "sum them up in a smaller file")


def check_rows(count: int, limit: int | None) -> None:
    if limit and count > limit:
        raise error(f"there are more than {limit:,} rows", "choose fewer with :filter: or :runs:")


def table_of(header: Sequence[Cell], rows: Sequence[Sequence[Cell]]) -> Table:
    """A table whose columns all have ``Role.UNKNOWN``."""
    if not rows:
        raise error("the table has no rows", "add results below its header", header[0])
    for row in rows:
        if len(row) != len(header):
            count = f"{len(row)} cells" if len(row) > 1 else "one cell"
            message = f"this row has {count} and the header has {len(header)}"
            remedy = "add or remove cells, and quote or escape a separator inside one"
            raise error(message, remedy, row[0])
    seen = set()
    for heading in header:
        if heading.text in seen:
            named = f'are named "{heading.text}"' if heading.text else "have no name"
            raise error(
                f"two columns {named}", "give each its own name, in one header row", heading
            )
        seen.add(heading.text)
    has_maximum = any(re.search(r"[(\[]max[)\]]", text, re.IGNORECASE) for text in seen)
    columns = zip(header, zip(*rows, strict=True), strict=True)
    return Table(tuple(_column(*column, has_maximum=has_maximum) for column in columns))


def _column(heading: Cell, cells: tuple[Cell, ...], *, has_maximum: bool) -> Column:
    unit = split_header(heading.text)[1]
    units = {cell.quantity.unit for cell in cells if cell.quantity}
    if unit and unit.symbol == "min" and (has_maximum or not units & {NUMBER, unit}):
        unit = None  # Above "12 ms" or beside "Latency (max)", "Latency (min)" is a minimum.
    if any(each and each.dimension == BYTE.dimension for each in (unit, *units)):
        # Beside 4KB, 512B is not 512 billion.
        cells = tuple(_in(cell, BYTE) if _unit_of(cell) == BILLION else cell for cell in cells)
    cells = with_unit_assumed(cells, unit) if unit else cells
    marked_up = heading if heading.markup else None
    return Column(heading.text, cells, Role.UNKNOWN, marked_up, unit=unit)


def _unit_of(cell: Cell) -> Unit | None:
    return cell.quantity.unit if cell.quantity else None


def _in(cell: Cell, unit: Unit) -> Cell:
    return replace(cell, quantity=cell.quantity and replace(cell.quantity, unit=unit))


def with_unit_assumed(cells: Sequence[Cell], unit: Unit) -> tuple[Cell, ...]:
    """The cells with a unit for each number that has none."""

    def assumed(cell: Cell) -> Cell:
        if cell.quantity and (rate := counting(cell.quantity.unit, unit)):
            return replace(cell, quantity=replace(cell.quantity, unit=rate).to(unit))
        if not cell.quantity or cell.quantity.unit.dimension or not unit.dimension:
            return cell
        if cell.quantity.unit != NUMBER and unit.dimension == BYTE.dimension:
            return cell  # Under "GB", 40G is not forty billion of them.
        return _in(replace(cell, quantity=cell.quantity.to(NUMBER)), unit)

    return tuple(map(assumed, cells))
