"""The sentences that tell a reader how to read a table."""

from __future__ import annotations

from typing import TYPE_CHECKING

from benchpost.benchmarks.model import Role

if TYPE_CHECKING:
    from collections.abc import Iterable, Mapping

    from benchpost.benchmarks.model import Better, Cell, Table


def _ways(cells: Iterable[Cell]) -> set[Better | None]:
    return {cell.better for cell in cells if cell.quantity}


def direction(table: Table) -> Better | None:
    """The direction, if it is the same for all results."""
    ways = _ways(cell for column in table.results for cell in column.cells)
    return ways.pop() if len(ways) == 1 else None


def arrows(table: Table) -> tuple[dict[str, Better], dict[int, Better]]:
    """The columns, or else the rows, that need an arrow because directions differ."""
    if direction(table):
        return {}, {}
    results = table.results
    columns = {column.name: _ways(column.cells) for column in results}
    if all(len(ways) == 1 for ways in columns.values()):
        return {name: way for name, (way,) in columns.items() if way}, {}
    rows = {row: _ways(c.cells[row] for c in results) - {None} for row in range(table.height)}
    return {}, {row: way for row, ways in rows.items() if len(ways) == 1 for way in ways if way}


def reading(table: Table, words: Mapping[str, str]) -> list[str]:
    """For the caption: which way is better, and what the baseline is."""
    sentences = []
    if way := direction(table):
        sentences.append(words[way.name.lower()])
    elif any(arrows(table)):
        sentences.append(words["arrows"])
    names = [column.title for column in table.columns if column.is_baseline]
    for column in table.labels:
        names += [cell.text for cell in column.cells if cell.is_baseline][:1]
    if names:
        is_grouped = table.rival_labels and len(table.rivals()) > 1
        sentences.append(words["baselines" if is_grouped else "baseline"].format(", ".join(names)))
    return sentences


def notes(table: Table, words: Mapping[str, str]) -> list[str]:
    """For below the table: what its marks mean."""
    cells = [cell for column in table.shown for cell in column.cells]
    sentences = []
    if any(cell.is_best for cell in cells):
        sentences.append(words["best across" if table.is_across else "best"])
    if any(cell.quantity and cell.quantity.spread is not None for cell in cells):
        measured = (x.quantity for c in table.columns if c.role != Role.LABEL for x in c.cells)
        counts = {q.runs for q in measured if q and q.runs and q.spread is not None}
        if counts:
            span = "–".join(f"{count:,}" for count in sorted({min(counts), max(counts)}))
            sentences.append(words["spread"].format(span))
    sentences += [words["noise"]] if any(cell.is_noise for cell in cells) else []
    sentences += [words["partial"]] if any(cell.is_partial for cell in cells) else []
    return sentences
