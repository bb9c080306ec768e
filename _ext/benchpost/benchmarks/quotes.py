"""What a ``{bench}`` role asks for, and the text that answers it."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from benchpost.benchmarks import lookup, syntax
from benchpost.benchmarks.display import legend
from benchpost.benchmarks.display.about import about_cell, heading
from benchpost.benchmarks.display.numbers import style_of
from benchpost.benchmarks.display.sentences import in_words, span
from benchpost.benchmarks.model import DASH, Cell, Column, Comparison, Role, comparable, error
from benchpost.benchmarks.selection import Pair, column_pairs, selected, shown_place
from benchpost.benchmarks.steps.baselines import baselines_of
from benchpost.benchmarks.steps.comparisons import FORMS, compared, styled
from benchpost.benchmarks.steps.footers import summed_up
from benchpost.benchmarks.steps.scales import decimals_in
from benchpost.benchmarks.steps.summaries import AGGREGATES
from benchpost.util.problems import did_you_mean

if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence

    from benchpost.benchmarks.model import Table
    from benchpost.benchmarks.steps.baselines import Place

_PART = r'\[((?:"[^"]*"|\[[^\[\]]*\]|[^\[\]"])*)\]'
_QUOTE = re.compile(rf"([^\[\]]+){_PART}(?:{_PART})?(?:{_PART})?(?:{_PART})?")
_SPREAD, _WORDS, _RANGE = "spread", "words", "range"
_SUMMARIES = (*AGGREGATES, _RANGE)
_MOST_CELLS = 100  # That one quote points out.


@dataclass(frozen=True)
class Quote:
    table: str
    row: str
    column: str = ""
    form: str = ""
    decimals: int | None = None
    has_spread: bool = False
    summary: str = ""
    is_in_words: bool = False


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


def parse_quote(text: str) -> Quote:
    """Read ``table[row][column]``, and a third bracket such as ``[gain, 0, spread]``."""
    text = " ".join(text.split())
    if not (match := _QUOTE.fullmatch(text)):
        raise error(f'cannot read "{text}"', "write it as name[row][column]")
    name, row, column, *extras = (part.strip() for part in match.groups(""))
    quote = Quote(name, row, column)
    for word in syntax.split(",".join(extras)):
        if word.isdigit():
            quote = replace(quote, decimals=decimals_in(word))
        elif word in FORMS:
            quote = replace(quote, form=word)
        elif word == _SPREAD:
            quote = replace(quote, has_spread=True)
        elif word == _WORDS:
            quote = replace(quote, is_in_words=True)
        elif word in _SUMMARIES and not quote.summary:
            quote = replace(quote, summary=word)
        elif word in _SUMMARIES:
            raise error(f'there is both "{quote.summary}" and "{word}"', "keep one of them")
        else:
            known = (*FORMS, _SPREAD, _WORDS, *_SUMMARIES)
            remedy = did_you_mean(word, known, f"give a number of decimals or {', '.join(known)}")
            raise error(f'"{word}" is not a way to quote', remedy)
    return quote


def answer(table: Table, quote: Quote, words: Mapping[str, str]) -> Answer:
    """The quoted number with its unit, rounded as the table rounds it."""
    if found := _from_footer(table, quote, words):
        return found
    pairs = selected(table, quote.row, quote.column, are_many=bool(quote.summary))
    if quote.summary:  # That a baseline is as fast as itself is no result.
        pairs = [pair for pair in pairs if not _is_own_baseline(pair[0])]
    if not pairs:
        raise error(f"there is nothing to take the {quote.summary} of", "name other rows")
    column = _column(table, quote, pairs)
    if quote.summary:
        cells, pairs = _summed_up(table, _summary_of(quote, column, len(pairs)), column, pairs)
    else:
        cells = [column.cells[0]]
    places, bases = [place for place, _ in pairs], _baselines(table, pairs)
    inputs = [(_source(table, each), row) for each, row in places] + [b for b in bases if b]
    if not cells[0].quantity or column.role == Role.LABEL:
        text = cells[0].text or DASH
    else:
        text = _text(quote, cells, column, [each.cells[row] for each, row in inputs], words)
    shown = dict.fromkeys(shown_place(table, each) for each in (places + inputs)[:_MOST_CELLS])
    about = _about(table, quote, list(zip(places, bases, strict=True)), words)
    return _answer(table, quote, cells, Answer(text, "", about, tuple(shown)), words)


def _is_own_baseline(place: Place) -> bool:
    return place[0].role == Role.COMPARISON and place[0].cells[place[1]].is_baseline


def _source(table: Table, column: Column) -> Column:
    return table.column(column.comparison.source) if column.comparison else column


def _column(table: Table, quote: Quote, pairs: Sequence[Pair]) -> Column:
    """The quoted cells or their comparisons, as a column."""
    (first, _), is_ratio = pairs[0]
    if is_ratio:
        form = quote.form or ("change" if quote.is_in_words else "ratio")
        # As in a table, a baseline that is missing in some of the rows leaves a gap there.
        gaps = [bool(base and base[0].cells[base[1]].is_gap) for _, base in pairs]
        cells = tuple(
            Cell(DASH) if is_gap and not all(gaps) else compared(table, form, place, base or place)
            for (place, base), is_gap in zip(pairs, gaps, strict=True)
        )
        how = Comparison(form, first.name)
        return styled(Column(form, cells, Role.COMPARISON, comparison=how), form, first)
    if quote.form or (quote.is_in_words and not first.comparison):
        message = f"{quote.form or _WORDS} needs two rows or two columns"
        raise error(message, "write them as [this / baseline], or quote a column of :compare:")
    if quote.summary:
        comparable(table, [place for place, _ in pairs])
    # The rest of the column follows, so that the quoted cells are rounded as they are there.
    cells = (*(column.cells[row] for (column, row), _ in pairs), *first.cells)
    return replace(first, cells=cells)


def _summary_of(quote: Quote, column: Column, count: int) -> str:
    """In words a fall has no sign, so the most of −50% and −75% is "75% lower"."""
    is_signed = column.comparison and column.comparison.form in ("change", "difference")
    values = [x.quantity.value for x in column.cells[:count] if x.quantity]
    if quote.is_in_words and is_signed and all(value <= 0 for value in values):
        return {"min": "max", "max": "min"}.get(quote.summary, quote.summary)
    return quote.summary


def _summed_up(
    table: Table, kind: str, column: Column, pairs: list[Pair]
) -> tuple[list[Cell], list[Pair]]:
    """The summary or the ends of the range, and the pairs that they come from."""
    if column.role == Role.LABEL and not column.is_numeric:
        raise error(f'column "{column.name}" holds no numbers', "name a column of results")
    cells = column.cells[: len(pairs)]
    # A table of the quoted cells alone, so that an error still names the right row.
    own = table.take([row for (_, row), _ in pairs])
    places = [(column, index) for index in range(len(pairs))]
    kinds = ("min", "max") if kind == _RANGE else (kind,)
    found = [summed_up(own, places, each) for each in kinds]
    if kind not in ("min", "max", _RANGE):
        return found, pairs
    quantities = [cell.quantity for cell in cells]
    return found, [pairs[quantities.index(cell.quantity)] for cell in found]


def _text(
    quote: Quote,
    cells: Sequence[Cell],
    column: Column,
    inputs: Sequence[Cell],
    words: Mapping[str, str],
) -> str:
    is_free = quote.is_in_words and not quote.form and column.name == "change" and not column.alias
    if quote.decimals is not None or is_free:
        column = replace(column, decimals=quote.decimals)
    if quote.is_in_words and column.comparison:
        return in_words(cells, "" if is_free else column.comparison.form, column, inputs, words)
    # A sentence says "7% faster", where a column says "+7%".
    style = style_of(replace(column, is_signed=False))
    has_spread = quote.has_spread and len(cells) == 1
    texts = [style.written(x.quantity).text(has_spread=has_spread) for x in cells if x.quantity]
    return span(texts[0], texts[-1], words)


def _answer(
    table: Table, quote: Quote, cells: Sequence[Cell], found: Answer, words: Mapping[str, str]
) -> Answer:
    """The answer with the marks of its cells, and what they mean."""
    is_noise, is_partial = any(x.is_noise for x in cells), any(x.is_partial for x in cells)
    notes = [legend.noise(table, words)] * is_noise + [words["partial"]] * is_partial
    marks = "†" * (is_noise and not quote.is_in_words) + "‡" * is_partial
    said = [note if note[0] in marks else note[1:].strip() for note in notes]
    marked = tuple(note for note in notes if note[0] in marks)
    return replace(found, marks=marks, about=" ".join([found.about, *said]), notes=marked)


def _baselines(table: Table, pairs: Sequence[Pair]) -> list[Place | None]:
    """What each cell was compared with, by the quote or by the table."""
    made = {column.name: column.comparison for (column, _), _ in pairs}
    found = {n: baselines_of(table, table.column(how.source)) for n, how in made.items() if how}
    return [base or (found[c.name][row] if c.name in found else None) for (c, row), base in pairs]


def _about(table: Table, quote: Quote, pairs: Sequence[Pair], words: Mapping[str, str]) -> str:
    headings = ", ".join(dict.fromkeys(heading(column) for (column, _), _ in pairs))
    subject = quote.column if " / " in quote.column else headings
    if quote.summary in ("", "min", "max", _RANGE):
        sentences = [about_cell(table, *pair, words) for pair in pairs]
    elif quote.row == "*":
        sentences = [words["about all"].format(subject)]
    else:
        sentences = [words["about cell"].format(subject, quote.row)]
    if quote.summary:
        sentences.insert(0, words["about summary"].format(words[f"summary {quote.summary}"]))
    return " ".join(dict.fromkeys(sentences))


def _from_footer(table: Table, quote: Quote, words: Mapping[str, str]) -> Answer | None:
    """The answer, if the quote names a row of ``:summary:`` and no other."""
    if not table.footers or lookup.matching_rows(table, quote.row) or " / " in quote.row:
        return None
    wanted = [lookup.fold(syntax.unquote(part)) for part in syntax.split(quote.row)]
    named = [
        (row, footer)
        for row, footer in enumerate(table.footers, table.height)
        for name in {footer.kind, footer.name, words[f"summary {footer.kind}"]}
        if wanted[:1] == [lookup.fold(name)]
        and ", ".join(wanted[1:]) in ("", lookup.fold(footer.rival))
    ]
    if not named:
        return None
    names = syntax.split(quote.column, " / ")
    if len(names) > 1 or quote.form or quote.summary:
        raise error("a summary row cannot be compared or summed up", "quote [*] with a summary")
    [(column, _)] = column_pairs(table, names, are_many=False)
    found = {row: footer for row, footer in named if column.name in footer.cells}
    if len(found) != 1:
        example = legend.footer_name(next(iter(found.values()), named[0][1]), words)
        remedy = f'name one, such as "{example}"' if found else "add the column to :summary:"
        raise error(f'"{quote.row}" has {len(found) or "no"} values for "{column.name}"', remedy)
    if quote.is_in_words and not column.comparison:
        raise error(f"{_WORDS} needs a comparison", "name a column that :compare: made")
    [(row, footer)] = found.items()
    cell = footer.cells[column.name]
    inputs = _source(table, column).cells
    text = _text(quote, [cell], column, inputs, words) if cell.quantity else cell.text
    about = words["about cell"].format(heading(column), legend.footer_name(footer, words))
    found_at = Answer(text, "", about, (shown_place(table, (column, row)),))
    return _answer(table, quote, [cell], found_at, words)
