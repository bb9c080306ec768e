"""A data file, its limits, and the table of text that all plain formats come to."""

from __future__ import annotations

import gzip
import re
import unicodedata
import zlib
from dataclasses import dataclass, replace
from functools import lru_cache
from io import BytesIO
from typing import TYPE_CHECKING

from benchpost.benchmarks.model import Cell, Column, Role, Table, error
from benchpost.benchmarks.quantities import parse_quantity
from benchpost.benchmarks.units import BILLION, BYTE, NUMBER, infer_rate_unit, split_header
from benchpost.util import files
from benchpost.util.problems import InputError

if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from pathlib import Path

    from benchpost.benchmarks.units import Unit

MAX_MEGABYTES = 50
MAX_CELLS = 1_000_000
MAX_ROWS = 10_000

_GZIP_START = b"\x1f\x8b"
_COLOUR_CODE = re.compile("\x1b\\[[0-9;]*m")
_INVISIBLE = re.compile("[\0-\x08\x0e-\x1b\x7f\u200b\u200e\u200f\u2060\ufeff\ud800-\udfff]")
_parse = lru_cache(maxsize=4096)(parse_quantity)


@dataclass(frozen=True)
class Source:
    """A file to read, with the options that bear on reading it."""

    path: Path
    max_rows: int | None = None
    reader: str = ""
    records: str = ""
    """Which of the file's tables to read: a path into JSON, a sheet or a heading."""
    wants_history: bool = False
    """Whether a file with the results of many commits gives them all, or the latest."""
    note_dependency: Callable[[Path], None] = lambda _: None
    note_size: Callable[[int], None] = lambda _: None
    """Hears how many bytes the file unpacks to."""

    def content(self) -> bytes:
        """The file's bytes, unpacked if it is gzipped."""
        data = files.read_bytes(self.path, MAX_MEGABYTES)
        if data.startswith(_GZIP_START):
            try:
                data = gzip.GzipFile(fileobj=BytesIO(data)).read(MAX_MEGABYTES * files.MEGABYTE + 1)
            except (OSError, EOFError, zlib.error) as failure:
                raise error("the gzip file is damaged or cut short", "pack it again") from failure
        self.check_unpacked(len(data))
        return data

    def check_unpacked(self, size: int) -> None:
        """Refuse a file that unpacks to this many bytes, if that is too many."""
        if size > MAX_MEGABYTES * files.MEGABYTE:
            message = f"unpacked, the file is over the limit of {MAX_MEGABYTES} MB"
            raise error(message, "split or shorten it")
        self.note_size(size)

    def companion(self, path: Path) -> str | None:
        """The text of a file that the tool keeps near this one, if it is there."""
        is_there = files.is_file(path)
        self.note_dependency(path if is_there else path.parent)
        return files.read_text(path, MAX_MEGABYTES) if is_there else None

    def refuse_records(self) -> None:
        """Refuse ``:records:`` for a format that holds one table."""
        if self.records:
            remedy = "remove it: it is for JSON, workbooks, Markdown and HTML"
            raise error("this file has no parts for :records: to choose from", remedy)


def decode(data: bytes) -> str:
    """Bytes as text; raises ``InputError`` if they are none."""
    text, problem = files.decode(data)
    if "\0" in text:
        remedy = "save it as CSV or JSON in UTF-8 or as .xlsx, or name your own reader in :reader:"
        raise error("the file is not UTF-8 text", remedy)
    if problem:
        raise InputError(problem)
    return text.lstrip("\ufeff")


def without_colour(text: str) -> str:
    """The text without the colour codes of a terminal."""
    return _COLOUR_CODE.sub("", text)


def clean(text: str) -> str:
    if text.isascii() and text.isprintable() and " " not in text:  # As most numbers are.
        return text
    visible = _INVISIBLE.sub("", without_colour(text))
    return " ".join(unicodedata.normalize("NFC", visible).split())


def parse_cell(text: str, line: int | None = None, path: Path | None = None) -> Cell:
    text = clean(text)
    return Cell(text, _parse(text), line, path)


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
    columns = zip(header, zip(*rows, strict=True), strict=True)
    return Table(tuple(_column(*column) for column in columns))


def _column(heading: Cell, cells: tuple[Cell, ...]) -> Column:
    unit = split_header(heading.text)[1]
    units = {cell.quantity.unit for cell in cells if cell.quantity}
    if unit and unit.symbol == "min" and unit not in units:
        unit = None  # It may be a minimum, which is for ``describe`` to settle.
    if any(each and each.dimension == BYTE.dimension for each in (unit, *units)):
        # Beside 4KB, 512B is not 512 billion.
        cells = tuple(map(_in_bytes, cells))
    cells = assume_unit(cells, unit) if unit else cells
    marked_up = heading if heading.markup else None
    return Column(heading.text, cells, Role.UNKNOWN, unit, heading=marked_up)


def _in_bytes(cell: Cell) -> Cell:
    if cell.quantity and cell.quantity.unit == BILLION:
        return replace(cell, quantity=replace(cell.quantity, unit=BYTE))
    return cell


def assume_unit(cells: Sequence[Cell], unit: Unit) -> tuple[Cell, ...]:
    """The cells with a unit for each number that has none."""

    def assumed(cell: Cell) -> Cell:
        if not (quantity := cell.quantity):
            return cell
        if rate := infer_rate_unit(quantity.unit, unit):
            return replace(cell, quantity=replace(quantity, unit=rate).to(unit))
        if quantity.unit.dimension or not unit.dimension:
            return cell
        if unit.dimension == BYTE.dimension and quantity.unit != NUMBER:
            return cell  # Under "GB", 40G is not forty billion of them.
        return replace(cell, quantity=replace(quantity.to(NUMBER), unit=unit))

    return tuple(map(assumed, cells))
