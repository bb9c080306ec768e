"""Tell decimal commas from thousands separators by the other numbers in the file."""

from __future__ import annotations

import re
from dataclasses import replace
from typing import TYPE_CHECKING

from benchpost.benchmarks.model import error
from benchpost.benchmarks.quantities import parse_quantity
from benchpost.benchmarks.readers import grid

if TYPE_CHECKING:
    from benchpost.benchmarks.model import Cell, Column, Table

_MARKED = re.compile(r"\d[.,]\d")
_SWAPPED = str.maketrans(",.", ".,")
_LIST_ADVICE = ', and write a list as "0, 1"'


def with_decimal_points(table: Table, *, is_comma_separated: bool) -> Table:
    """The table as if it had been written with decimal points."""
    proofs = [_proofs(column) for column in table.columns]
    in_file = {mark for proof in proofs[1:] for mark in proof}
    # A row's name, such as the version 3.11, has its point in any language.
    in_file |= proofs[0].keys() - set("" if is_comma_separated else ".")
    in_file = in_file or set("." if is_comma_separated else "")
    header, columns = [], []
    for column, proof in zip(table.columns, proofs, strict=True):
        if len(proof) > 1:
            message = f'column "{column.name}" has both "{proof["."].text}" and "{proof[","].text}"'
            raise error(message, "use one decimal mark throughout", proof[","])
        marks = set(proof) or in_file
        if len(marks) != 1 and not is_comma_separated:
            _refuse_ambiguous(column, doubted="," if not marks else ",.")
        elif is_comma_separated and not proof and marks == {","}:
            # The comma that was found may be that of a list, such as the devices "0,1".
            _refuse_ambiguous(column, doubted=".", advice=_LIST_ADVICE)
        header.append(grid.cell_of(column.name, None, None))
        columns.append([_swap(c) for c in column.cells] if marks == {","} else column.cells)
    if "," not in in_file or (is_comma_separated and "." in in_file):
        return table
    return grid.table_of(header, list(zip(*columns, strict=True)))


def with_commas_in_text(table: Table) -> Table:
    """The same for a format whose own numbers have points, whatever a text like "0,1" suggests."""
    has_points = any(x.quantity and "." in x.text for c in table.columns for x in c.cells)
    return table if has_points else with_decimal_points(table, is_comma_separated=True)


def _reads_with_comma(cell: Cell) -> bool:
    return bool(_MARKED.search(cell.text) and parse_quantity(cell.text.translate(_SWAPPED)))


def _proofs(column: Column) -> dict[str, Cell]:
    """For each decimal mark, a cell that is a number only with that mark."""
    proofs: dict[str, Cell] = {}
    for cell in column.cells:
        if not _MARKED.search(cell.text):
            continue
        if not cell.quantity and _reads_with_comma(cell):
            proofs.setdefault(",", cell)
        elif cell.quantity and "." not in proofs and not _reads_with_comma(cell):
            proofs["."] = cell
    return proofs


def _refuse_ambiguous(column: Column, doubted: str, advice: str = "") -> None:
    for cell in column.cells:
        if cell.quantity and any(mark in cell.text for mark in doubted) and _reads_with_comma(cell):
            whole, fraction = re.sub("[.,]", "", cell.text), cell.text.replace(",", ".")
            message = f'"{cell.text}" in column "{column.name}" could be {whole} or {fraction}'
            remedy = "save the file with decimal points and no thousands separators"
            raise error(message, remedy + advice, cell)


def _swap(cell: Cell) -> Cell:
    if not _reads_with_comma(cell):
        return cell
    text = cell.text.replace(".", "").replace(",", ".")
    return replace(cell, text=text, quantity=parse_quantity(text))
