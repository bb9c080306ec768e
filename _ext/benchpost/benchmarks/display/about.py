"""What a quote tells a reader who points at it."""

from __future__ import annotations

from typing import TYPE_CHECKING

from benchpost.benchmarks.display.numbers import style_of
from benchpost.benchmarks.model import DASH

if TYPE_CHECKING:
    from collections.abc import Mapping

    from benchpost.benchmarks.model import Column, Table
    from benchpost.benchmarks.steps.baselines import Place


def heading(column: Column) -> str:
    """The header with the one that it shares."""
    return ", ".join(filter(None, (column.group, column.title)))


def about_cell(table: Table, place: Place, base: Place | None, words: Mapping[str, str]) -> str:
    """``Mean: Bound (2497 ms) against No binding (2887 ms).``"""
    column, row = place
    if not base:
        return words["about cell"].format(heading(column), table.row_name(row))
    if column.comparison and not base[0].comparison:
        column = table.column(column.comparison.source)
    subject, name, base_name = heading(column), table.row_name(row), table.row_name(base[1])
    if column.name != base[0].name and row == base[1]:
        subject, name, base_name = name, subject, heading(base[0])
    elif column.name != base[0].name:
        base_name += f", {heading(base[0])}"
    sides = _side(name, (column, row), words), _side(base_name, base, words)
    return words["about comparison"].format(subject, *sides)


def _side(name: str, place: Place, words: Mapping[str, str]) -> str:
    cell = place[0].cells[place[1]]
    written = cell.quantity and style_of(place[0]).written(cell.quantity)
    return words["about value"].format(
        name, written.text(has_spread=True) if written else cell.text or DASH
    )
