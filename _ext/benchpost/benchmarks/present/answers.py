"""The text that a quote shows, with its marks and the sentence that says what it is."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import reduce
from typing import TYPE_CHECKING

from benchpost.benchmarks.model import DASH, Role
from benchpost.benchmarks.present import legend
from benchpost.benchmarks.present.quotes import (
    RANGE,
    Figure,
    baselines_in,
    evaluate,
    evaluate_footer,
)
from benchpost.benchmarks.present.sentences import in_words, is_fall, is_loss, span, verdict_of
from benchpost.benchmarks.present.standings import leaders_of, names_in, open_labels
from benchpost.benchmarks.rounding import style_of

if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence

    from benchpost.benchmarks.model import Cell, Column, Footer, Place, Table
    from benchpost.benchmarks.present.quotes import Pair, Quote

_MOST_CELLS = 100  # That one quote points out.
_MOST_NAMES = 5


@dataclass(frozen=True)
class Answer:
    text: str
    marks: str = ""
    """† and ‡, as in the table."""
    about: str = ""
    """What the number is, or what it compares."""
    cells: tuple[tuple[int, int], ...] = ()
    """The row and column of each cell that it comes from, the main one first."""
    notes: tuple[str, ...] = ()
    """What its marks mean."""
    verdicts: tuple[str, ...] = ()
    """What each comparison in it comes to."""
    is_loss: bool = False
    """Whether it is a bare number that a word such as "faster" would misstate."""
    is_fall: bool = False
    """Whether that loss is a lower result, which "cuts" or "reduces" states rightly."""


def answer(table: Table, quote: Quote, words: Mapping[str, str]) -> Answer:
    """The quoted number with its unit, rounded as the table rounds it."""
    if in_footer := evaluate_footer(table, quote, words):
        return _from_footer(table, quote, in_footer, words)
    figure = evaluate(table, quote)
    places, bases = [place for place, _ in figure.pairs], baselines_in(table, figure.pairs)
    inputs = [(table.source_of(each), row) for each, row in places] + [b for b in bases if b]
    compared = [each.cells[row] for each, row in inputs]
    if not figure.cells[0].quantity or figure.column.role == Role.LABEL:
        text = figure.cells[0].text or DASH
    else:
        text = _text(quote, figure.cells, figure.column, compared, words)
    shown = dict.fromkeys(_shown_place(table, each) for each in (places + inputs)[:_MOST_CELLS])
    about = _about(table, quote, list(zip(places, bases, strict=True)), words)
    if quote.summary == "mean" and figure.column.holds_ratios:
        about += f" {words['mean of ratios']}"
    found = Answer(text, about=about, cells=tuple(shown))
    found = _judged(found, quote, figure, compared)
    if quote.is_name:
        has_lost = found.is_loss and quote.summary == "best"
        return _named(table, quote, figure, replace(found, verdicts=(), is_loss=has_lost), words)
    return _answer(table, quote, figure.cells, found, words)


def _judged(found: Answer, quote: Quote, figure: Figure, compared: Sequence[Cell]) -> Answer:
    """The answer with what its comparisons come to."""
    cells, column, is_own = figure.cells, figure.column, any(base for _, base in figure.pairs)
    losses = [cell for cell in cells if is_loss(cell, column, compared, is_own=is_own)]
    return replace(
        found,
        verdicts=tuple(verdict_of(cell, column, compared) for cell in cells),
        is_loss=bool(losses) and not quote.is_in_words,
        is_fall=all(is_fall(cell, column, compared) for cell in losses),
    )


def _named(
    table: Table, quote: Quote, figure: Figure, found: Answer, words: Mapping[str, str]
) -> Answer:
    """The name of the row with the extreme value, or of each one that has it."""
    names = names_in(open_labels(table, quote, figure))
    equal, tied = ([names[at] for at in leaders] for leaders in leaders_of(table, figure))
    text = reduce(
        words["or"].format, equal[:_MOST_NAMES] + ["…"] * (len(equal) > _MOST_NAMES) or [DASH]
    )
    found = _answer(table, quote, figure.cells, replace(found, text=text), words)
    if not tied or "†" in found.marks:
        return found
    note = words["tied"].format(legend.join_some(tied, _MOST_NAMES, words))
    about, notes = f"{found.about} {note}", (note, *found.notes)
    return replace(found, marks=f"†{found.marks}", about=about, notes=notes)


def _text(
    quote: Quote,
    cells: Sequence[Cell],
    column: Column,
    inputs: Sequence[Cell],
    words: Mapping[str, str],
) -> str:
    is_free = quote.is_in_words and not quote.form and not column.is_derived
    if quote.is_in_words and column.comparison:
        form = "" if is_free else column.comparison.form
        if quote.decimals is not None or is_free:
            column = replace(column, decimals=quote.decimals)
        return in_words(cells, form, column, inputs, words)
    style = style_of(column)
    if column.is_signed:  # A sentence says "7% faster", where a column says "+7%".
        style = replace(style, is_signed=False)
    if quote.decimals is not None:
        style = replace(style, decimals=quote.decimals, is_forced=True)
    has_spread = quote.has_spread and len(cells) == 1
    texts = [style.written(x.quantity).text(has_spread=has_spread) for x in cells if x.quantity]
    return span(texts[0], texts[-1], words)


def _answer(
    table: Table, quote: Quote, cells: Sequence[Cell], found: Answer, words: Mapping[str, str]
) -> Answer:
    """The answer with the marks of its cells, and what they mean."""
    is_noise, is_partial = any(x.is_noise for x in cells), any(x.is_partial for x in cells)
    notes = [legend.noise(table, words)] if is_noise else []
    notes += [words["partial"]] * is_partial
    marks = "†" * (is_noise and not quote.is_in_words) + "‡" * is_partial
    said = [note if note[0] in marks else note[1:].strip() for note in notes]
    marked = tuple(note for note in notes if note[0] in marks)
    return replace(found, marks=marks, about=" ".join([found.about, *said]), notes=marked)


def _about(table: Table, quote: Quote, pairs: Sequence[Pair], words: Mapping[str, str]) -> str:
    headings = ", ".join(dict.fromkeys(_heading(table, column, words) for (column, _), _ in pairs))
    subject = quote.column if " / " in quote.column else headings
    if quote.summary in ("", "min", "max", "best", "worst", RANGE):
        sentences = [_about_cell(table, *pair, words) for pair in pairs]
    elif quote.row == "*":
        sentences = [words["about all"].format(subject)]
    else:
        sentences = [words["about cell"].format(subject, quote.row)]
    if quote.summary:
        sentences.insert(0, words["about summary"].format(words[f"summary {quote.summary}"]))
    return " ".join(dict.fromkeys(sentences))


def _from_footer(
    table: Table, quote: Quote, place: tuple[Column, int, Footer], words: Mapping[str, str]
) -> Answer:
    column, row, footer = place
    cell = footer.cells[column.name]
    inputs = table.source_of(column).cells
    text = _text(quote, [cell], column, inputs, words) if cell.quantity else cell.text
    about = words["about cell"].format(
        _heading(table, column, words), legend.footer_name(table, footer, words)
    )
    found = Answer(text, about=about, cells=(_shown_place(table, (column, row)),))
    found = _judged(found, quote, Figure([cell], column, ()), inputs)
    return _answer(table, quote, [cell], found, words)


def _heading(table: Table, column: Column, words: Mapping[str, str]) -> str:
    """The header with the one that it shares."""
    column = legend.translate_column(table, column, words)
    return ", ".join(filter(None, (column.group, column.title)))


def _about_cell(table: Table, place: Place, base: Place | None, words: Mapping[str, str]) -> str:
    """``Mean: Bound (2497 ms) against No binding (2887 ms).``"""
    column, row = place
    if not base:
        return words["about cell"].format(_heading(table, column, words), table.row_name(row))
    if column.comparison and not base[0].comparison:
        column = table.source_of(column)
    subject, name, base_name = (
        _heading(table, column, words),
        table.row_name(row),
        table.row_name(base[1]),
    )
    if column.name != base[0].name and row == base[1]:
        subject, name, base_name = name, subject, _heading(table, base[0], words)
    elif column.name != base[0].name:
        base_name += f", {_heading(table, base[0], words)}"
    sides = _side(name, (column, row), words), _side(base_name, base, words)
    return words["about comparison"].format(subject, *sides)


def _side(name: str, place: Place, words: Mapping[str, str]) -> str:
    cell = place[0].cells[place[1]]
    written = cell.quantity and style_of(place[0]).written(cell.quantity)
    return words["about value"].format(
        name, written.text(has_spread=True) if written else cell.text or DASH
    )


def _shown_place(table: Table, place: Place) -> tuple[int, int]:
    """The row and column in which a reader finds a cell. A hidden one is found by its row."""
    column, row = place
    names = [each.name for each in table.shown]
    how = column.comparison
    name = column.name if column.name in names or not how else how.source
    is_shown = name in names and column.role != Role.LABEL
    return row, names.index(name) if is_shown else len(table.labels) - 1
