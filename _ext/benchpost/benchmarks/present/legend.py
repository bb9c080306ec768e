"""The words of captions, notes and charts, and the sentences that explain a table."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from benchpost.benchmarks.model import Cell, Role, Test, direction_of
from benchpost.util.labels import translatable, translate

if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator, Mapping, Sequence

    from benchpost.benchmarks.model import Better, Column, Footer, Table

_PHRASES = {
    "lower": translatable("Lower is better."),
    "higher": translatable("Higher is better."),
    "arrows": translatable("↑ higher is better, ↓ lower is better."),
    "baseline": translatable("Baseline: {}."),
    "baselines": translatable("Baseline: {}, in each group."),
    "best of": translatable("the best of {}"),
    "best": translatable("The best value is highlighted."),
    "best across": translatable("The best value in each row is highlighted."),
    "spread": translatable("± is one standard deviation over {} runs."),
    "noise": translatable(
        "† Within the noise: Welch’s t-test finds no difference from the baseline (p ≥ 0.05)."
    ),
    "interval": translatable("± is the 95% confidence interval over {} runs."),
    "median interval": translatable(
        "± reaches the farther end of the median’s 95% confidence interval over {} runs."
    ),
    "medians": translatable("Medians are of {} runs."),
    "too few for interval": translatable(
        "A median of fewer than 6 runs has no confidence interval."
    ),
    "rank noise": translatable(
        "† Within the noise: the Mann–Whitney test finds no difference from the baseline (p ≥ "
        "0.05)."
    ),
    "z noise": translatable(
        "† Within the noise: a z-test on the standard errors finds no difference from the baseline "
        "(p ≥ 0.05)."
    ),
    "left out": translatable("The summary leaves out what not all have a result for: {}."),
    "in totals": translatable("The summary counts each group once, and not its tasks as well."),
    "arithmetic mean": translatable("Arithmetic mean"),
    "mean of ratios": translatable(
        "The mean of ratios is arithmetic, and so depends on the baseline."
    ),
    "too few for ranks": translatable("It takes 4 runs on each side to find one."),
    "previous": translatable("Baseline: the row above."),
    "previous in group": translatable("Baseline: the row before, in each group."),
    "inline": translatable("In brackets: {}."),
    "signs": translatable("✓ better and ✗ worse than the baseline."),
    "sort": translatable("Sort"),
    "form speedup": translatable("Speedup"),
    "form gain": translatable("Gain"),
    "form relative": translatable("Relative"),
    "form ratio": translatable("Ratio"),
    "form change": translatable("Change"),
    "form reduction": translatable("Reduction"),
    "form difference": translatable("Difference"),
    "column File": translatable("File"),
    "column Path": translatable("Path"),
    "column Run": translatable("Run"),
    "summary mean": translatable("Mean"),
    "summary median": translatable("Median"),
    "summary geomean": translatable("Geomean"),
    "summary min": translatable("Minimum"),
    "summary max": translatable("Maximum"),
    "summary sum": translatable("Total"),
    "summary range": translatable("Range"),
    "summary best": translatable("Best"),
    "summary worst": translatable("Worst"),
    "or": translatable("{} or {}"),
    "tied": translatable("† Within the noise of {}."),
    "range": translatable("{} to {}"),
    "said lower": translatable("{} lower"),
    "said higher": translatable("{} higher"),
    "said faster": translatable("{} faster"),
    "said slower": translatable("{} slower"),
    "said better": translatable("{} better"),
    "said worse": translatable("{} worse"),
    "said as high": translatable("{} as high"),
    "said as fast": translatable("{} as fast"),
    "said as good": translatable("{} as good"),
    "said same": translatable("the same"),
    "said noise": translatable("not measurably different"),
    "about value": translatable("{} ({})"),
    "about cell": translatable("{}: {}."),
    "about all": translatable("{}, in all rows."),
    "about summary": translatable("{}."),
    "about comparison": translatable("{}: {} against {}."),
    "partial": translatable("‡ Leaves out runs or cells that have no result."),
    "download": translatable("Download CSV"),
    "bar": translatable("Bar chart of {}."),
    "line": translatable("Line chart of {}."),
    "column": translatable("Column chart of {}."),
    "scatter": translatable("Scatter plot of {}."),
    "heatmap": translatable("Heatmap of {}."),
    "box": translatable("Box plot of {}."),
    "cdf": translatable("Cumulative distribution of {}."),
    "share": translatable("Share of runs"),
    "fit": translatable("Least squares: {}"),
    "values": translatable("On the marks: {}"),
    "over": translatable("{} over {}"),
    "by": translatable("{} by {}"),
    "highest": translatable("Highest: {}."),
    "lowest": translatable("Lowest: {}."),
    "highest mean": translatable("Highest on average: {}."),
    "lowest mean": translatable("Lowest on average: {}."),
    "trend": translatable("from {} at {} to {} at {}"),
    "peak": translatable(", with a peak of {} at {}"),
    "trough": translatable(", with a low of {} at {}"),
    "stop": translatable("."),
    "more": translatable("and {} more"),
    "frontier": translatable("Pareto frontier"),
    "on frontier": translatable("On the frontier: {}."),
    "lower on axis": translatable("lower is better"),
    "higher on axis": translatable("higher is better"),
    "labelled": translatable("Point labels: {}"),
    "partly labelled": translatable("Point labels, where there is room: {}"),
    "undrawn": translatable("No result for {}"),
    "quartiles": translatable("median {}, quartiles {} and {}, {} runs"),
    "each run": translatable("Each run"),
    "boxes": translatable(
        "Each box spans the middle half of the runs, and is divided at the median. Whiskers "
        "reach the last run within 1.5 times its length."
    ),
    "whiskers": translatable("Error bars and bands show the spread."),
    "data": translatable("Table of the data"),
    "log": translatable("log scale"),
    "model": translatable("Model"),
    "hardware": translatable("Hardware"),
    "software": translatable("Software"),
    "commit": translatable("Commit"),
    "command": translatable("Command"),
    "date": translatable("Date"),
    "source": translatable("Source"),
}


def words_for(language: str) -> dict[str, str]:
    """Each phrase in a language, by its key."""
    return {key: translate(phrase, language) for key, phrase in _PHRASES.items()}


def translate_column(table: Table, column: Column, words: Mapping[str, str]) -> Column:
    """The column with its header in the page's language, if Benchpost chose that header."""
    if column.comparison:
        key = f"form {column.comparison.form}"
    elif column.aggregate:
        key = f"summary {column.aggregate}"
    elif column.name in table.file_labels or column.is_repeat:
        key = f"column {column.name}"
    else:
        return column
    if key not in _PHRASES or words[key] == _PHRASES[key]:
        return column
    if column.group == _PHRASES[key]:
        return replace(column, group=words[key])
    is_ours = not column.heading and column.name == _PHRASES[key]
    return replace(column, heading=Cell(words[key])) if is_ours else column


_FEWEST_FOR_RANKS = 4
_MOST_LEFT_OUT = 6


def direction(table: Table) -> Better | None:
    """The direction, if it is the same for all results."""
    return direction_of(cell for column in table.results for cell in column.cells)


def _ways(cells: Iterable[Cell]) -> set[Better | None]:
    return {cell.better for cell in cells if cell.quantity}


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
    marked = [column for column in table.labels if any(x.is_baseline for x in column.cells)]
    for row in range(table.height) if marked else ():
        if marked[0].cells[row].is_baseline:
            names.append(", ".join(column.cells[row].text for column in marked))
    is_grouped = not table.is_across and len(table.groups()) > 1
    if table.is_stepwise:
        sentences.append(words["previous in group" if is_grouped else "previous"])
    elif names:
        is_grouped = table.has_baseline_row and len(table.groups()) > 1
        names = list(dict.fromkeys(names[:1] if marked and not table.is_against_best else names))
        listed = (words["best of"] if table.is_against_best else "{}").format(", ".join(names))
        sentences.append(words["baselines" if is_grouped else "baseline"].format(listed))
    return sentences


def noise(table: Table, words: Mapping[str, str]) -> str:
    """What † means."""
    if table.test == Test.WELCH:
        found = [quantity for column in table.results for quantity in column.quantities]
        has_runs = any(q.runs and q.spread is not None for q in found)
        return words[
            "z noise" if any(q.standard_error for q in found) and not has_runs else "noise"
        ]
    counts = [len(x.quantity.samples) for c in table.results for x in c.cells if x.quantity]
    is_powerless = any(0 < count < _FEWEST_FOR_RANKS for count in counts)
    return " ".join([words["rank noise"], *[words["too few for ranks"]] * is_powerless])


def footer_name(table: Table, footer: Footer, words: Mapping[str, str]) -> str:
    """The label of a summary row."""
    key = "arithmetic mean" if _averages_ratios(table, footer) else f"summary {footer.kind}"
    name = footer.name or words[key]
    return f"{name}, {footer.rival}" if footer.rival else name


def _averages_ratios(table: Table, footer: Footer) -> bool:
    return footer.kind == "mean" and any(table.column(name).holds_ratios for name in footer.cells)


def notes(table: Table, words: Mapping[str, str]) -> list[str]:
    """For below the table: what its marks mean."""
    inlined = [each for column in table.shown for each in table.inlined(column)]
    cells = [cell for column in (*table.shown, *inlined) for cell in column.cells]
    cells += [cell for footer in table.footers for cell in footer.cells.values()]
    sentences = []
    if any(cell.is_best for cell in cells):
        sentences.append(words["best across" if table.is_across else "best"])
    translated = (translate_column(table, column, words) for column in inlined)
    if names := dict.fromkeys(column.group or column.title for column in translated):
        sentences.append(words["inline"].format(", ".join(names)))
    sentences += _spreads(table, cells, words)
    sentences += [noise(table, words)] if any(cell.is_noise for cell in cells) else []
    sentences += [words["partial"]] if any(cell.is_partial for cell in cells) else []
    if left_out := list(dict.fromkeys(name for each in table.footers for name in each.left_out)):
        sentences.append(words["left out"].format(join_some(left_out, _MOST_LEFT_OUT, words)))
    if any(each.kind not in ("min", "max") for each in table.footers) and table.rows_in_totals():
        sentences.append(words["in totals"])
    has_column = any(column.aggregate == "mean" and column.holds_ratios for column in table.shown)
    if has_column or any(_averages_ratios(table, footer) for footer in table.footers):
        sentences.append(words["mean of ratios"])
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
    unnamed = (c for c in table.shown if not c.is_derived and c.role != Role.DETAIL)
    medians = (x.quantity for c in unnamed for x in c.cells if x.quantity)
    if counts := {q.runs for q in medians if q.runs and q.statistic == "median" and not q.spread}:
        yield words["medians"].format(_span(counts))
    if table.has_intervals and any(
        q.statistic == "median" and q.spread is None for q in quantities
    ):
        yield words["too few for interval"]


def _span(counts: set[int]) -> str:
    return "–".join(f"{count:,}" for count in sorted({min(counts), max(counts)}))


def join_some(items: Sequence[str], most: int, words: Mapping[str, str]) -> str:
    """The first few items, and how many more there are."""
    rest = [words["more"].format(f"{len(items) - most:,}")] if len(items) > most else []
    return "; ".join([*items[:most], *rest])
