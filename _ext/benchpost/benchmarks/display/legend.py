"""The sentences that tell a reader how to read a table."""

from __future__ import annotations

from typing import TYPE_CHECKING

from benchpost.benchmarks.model import Role, Test

if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator, Mapping

    from benchpost.benchmarks.model import Better, Cell, Footer, Table

_FEWEST_FOR_RANKS = 4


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
    is_grouped = not table.is_across and len(table.rivals()) > 1
    if table.is_stepwise:
        sentences.append(words["previous in group" if is_grouped else "previous"])
    elif names:
        is_grouped = table.has_baseline_row and len(table.rivals()) > 1
        listed = ", ".join(dict.fromkeys(names))
        sentences.append(words["baselines" if is_grouped else "baseline"].format(listed))
    return sentences


def noise(table: Table, words: Mapping[str, str]) -> str:
    """What † means."""
    if table.test == Test.WELCH:
        return words["noise"]
    counts = [len(x.quantity.samples) for c in table.results for x in c.cells if x.quantity]
    is_powerless = any(0 < count < _FEWEST_FOR_RANKS for count in counts)
    return " ".join([words["rank noise"], *[words["too few for ranks"]] * is_powerless])


def footer_name(footer: Footer, words: Mapping[str, str]) -> str:
    """The label of a summary row."""
    name = footer.name or words[f"summary {footer.kind}"]
    return f"{name}, {footer.rival}" if footer.rival else name


def notes(table: Table, words: Mapping[str, str]) -> list[str]:
    """For below the table: what its marks mean."""
    inlined = [each for column in table.shown for each in table.inlined(column)]
    cells = [cell for column in (*table.shown, *inlined) for cell in column.cells]
    cells += [cell for footer in table.footers for cell in footer.cells.values()]
    sentences = []
    if any(cell.is_best for cell in cells):
        sentences.append(words["best across" if table.is_across else "best"])
    if names := dict.fromkeys(column.group or column.title for column in inlined):
        sentences.append(words["inline"].format(", ".join(names)))
    sentences += _spreads(table, cells, words)
    sentences += [noise(table, words)] if any(cell.is_noise for cell in cells) else []
    sentences += [words["partial"]] if any(cell.is_partial for cell in cells) else []
    return sentences


def _spreads(table: Table, shown: list[Cell], words: Mapping[str, str]) -> Iterator[str]:
    """What ± means."""
    found = [x.quantity for c in table.columns if c.role != Role.LABEL for x in c.cells]
    quantities = [cell.quantity for cell in shown if cell.quantity]
    keys = {"mean": "interval" if table.has_intervals else "spread", "median": "median interval"}
    for statistic, key in keys.items():
        with_spread = (q for q in found if q and q.spread is not None)
        counts = {q.runs for q in with_spread if q.runs and q.statistic == statistic}
        if counts and any(q.spread is not None and q.statistic == statistic for q in quantities):
            yield words[key].format(_span(counts))
    unnamed = (c for c in table.shown if not c.is_derived and c.name != "Median")
    medians = (x.quantity for c in unnamed for x in c.cells if x.quantity)
    if counts := {q.runs for q in medians if q.runs and q.statistic == "median" and not q.spread}:
        yield words["medians"].format(_span(counts))
    if table.has_intervals and any(
        q.statistic == "median" and q.spread is None for q in quantities
    ):
        yield words["too few for interval"]


def _span(counts: set[int]) -> str:
    return "–".join(f"{count:,}" for count in sorted({min(counts), max(counts)}))
