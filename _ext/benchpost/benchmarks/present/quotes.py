"""What a ``{bench}`` role asks for, the cells that it names, and the text that answers it."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, TypeAlias

from benchpost.benchmarks import lookup
from benchpost.benchmarks.compute.comparisons import compare_all
from benchpost.benchmarks.compute.summaries import rivals_in_groups, summarise_rows, unshared_rows
from benchpost.benchmarks.describe.contest import baselines_of
from benchpost.benchmarks.model import (
    DASH,
    Cell,
    Column,
    Comparison,
    Role,
    Topic,
    ask_about,
    comparable,
    describe_cell,
    error,
)
from benchpost.benchmarks.options import (
    AGGREGATES,
    DIRECTED_FORMS,
    FORMS,
    check_decimals,
    split,
    unquote,
)
from benchpost.benchmarks.present import legend
from benchpost.benchmarks.present.sentences import in_words, span, verdict_of
from benchpost.benchmarks.rounding import style_of
from benchpost.util.problems import did_you_mean

if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence

    from benchpost.benchmarks.model import Place, Table

Pair: TypeAlias = "tuple[Place, Place | None]"
"""A cell, and the one that it is compared with."""

_PART = r'\[((?:"[^"]*"|\[[^\[\]]*\]|[^\[\]"])*)\]'
_QUOTE = re.compile(rf"([^\[\]]+){_PART}(?:{_PART})?(?:{_PART})?(?:{_PART})?")
_SPREAD, _WORDS, _RANGE = "spread", "words", "range"
_SUMMARIES = (*AGGREGATES, _RANGE)
_OVER, _ALL = " / ", "*"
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
class Figure:
    """What a quote comes to, before it is rounded and worded."""

    cells: Sequence[Cell]
    """The one value, or the two ends of a range."""
    column: Column
    """Rounds them, and says whether they are comparisons."""
    pairs: Sequence[Pair]
    """The cells that they come from."""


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


def parse_quote(text: str) -> Quote:
    """Read ``table[row][column]``, and a third bracket such as ``[gain, 0, spread]``."""
    text = " ".join(text.split())
    if not (match := _QUOTE.fullmatch(text)):
        raise error(f'cannot read "{text}"', "write it as name[row][column]")
    name, row, column, *extras = (part.strip() for part in match.groups(""))
    quote = Quote(name, row, column)
    for word in split(",".join(extras)):
        if word.isdigit():
            quote = replace(quote, decimals=int(check_decimals(word)))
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


# The figure


def evaluate(table: Table, quote: Quote) -> Figure:
    """The unrounded value of a quote."""
    pairs = selected(table, quote.row, quote.column, are_many=bool(quote.summary))
    columns = {c.name: c for pair in pairs for c, _ in filter(None, pair)}.values()
    ask_about(columns, Topic.UNIT)
    if quote.summary or " / " in quote.row + quote.column:
        ask_about([table], Topic.DATA)
    if quote.summary:  # That a baseline is as fast as itself is no result.
        pairs = [pair for pair in pairs if not _is_own_baseline(pair[0])]
    if not pairs:
        raise error(f"there is nothing to take the {quote.summary} of", "name other rows")
    column = _column(table, quote, pairs)
    if not quote.summary:
        return Figure(column.cells[:1], column, pairs)
    return _summed_up(table, _summary_of(quote, column, len(pairs)), column, pairs)


def _is_own_baseline(place: Place) -> bool:
    return place[0].role == Role.COMPARISON and place[0].cells[place[1]].is_baseline


def _column(table: Table, quote: Quote, pairs: Sequence[Pair]) -> Column:
    """The quoted cells or their comparisons, as a column."""
    (first, _), base = pairs[0]
    if base:
        form = quote.form or ("change" if quote.is_in_words else "ratio")
        if form in DIRECTED_FORMS:
            ask_about((first, base[0]), Topic.DIRECTION)
        column = compare_all(table, Comparison(form, first.name), form, pairs)
        inputs = [each.cells[row] for pair in pairs for each, row in filter(None, pair)]
        if not column.is_numeric and all(cell.quantity for cell in inputs):
            message = f"{describe_cell(table, *base)} or what is compared with it is zero"
            raise error(message, 'compare them by "difference"')
        return column
    if quote.form or (quote.is_in_words and not first.comparison):
        message = f"{quote.form or _WORDS} needs two rows or two columns"
        raise error(message, "write them as [this / baseline], or quote a column of :compare:")
    if quote.summary:
        comparable(table, [place for place, _ in pairs])
    # The rest of the column follows, so that the quoted cells are rounded as they are there.
    return first.with_cells((*(column.cells[row] for (column, row), _ in pairs), *first.cells))


def _summary_of(quote: Quote, column: Column, count: int) -> str:
    """In words a fall has no sign, so the most of −50% and −75% is "75% lower"."""
    is_signed = column.comparison and column.comparison.form in ("change", "difference")
    values = [x.quantity.value for x in column.cells[:count] if x.quantity]
    if quote.is_in_words and is_signed and all(value <= 0 for value in values):
        return {"min": "max", "max": "min"}.get(quote.summary, quote.summary)
    return quote.summary


def _summed_up(table: Table, kind: str, column: Column, pairs: list[Pair]) -> Figure:
    if column.role == Role.LABEL and not column.is_numeric:
        raise error(f'column "{column.name}" holds no numbers', "name a column of results")
    rows = [row for (_, row), _ in pairs]
    if len(set(rows)) > 1:
        ask_about([table], Topic.TOTAL)
    # The mean of one rival's results covers the same rows as that at the foot of the table.
    is_one_rival = any(set(rows) <= set(each) for each in rivals_in_groups(table).values())
    is_one_rival &= len({place[0].name for place, _ in pairs}) == 1 and len(rows) > 1
    unshared = unshared_rows(table, pairs[0][0][0], kind) if is_one_rival and kind != _RANGE else {}
    if unshared.keys().isdisjoint(rows) and table.is_across:
        unshared = {}
    # A table of the quoted cells alone, so that an error still names the right row.
    own, places = table.take(rows), [(column, index) for index in range(len(pairs))]
    left_out = {index: unshared[row] for index, row in enumerate(rows) if row in unshared}
    kinds = ("min", "max") if kind == _RANGE else (kind,)
    found = [summarise_rows(own, places, each, left_out) for each in kinds]
    if kind not in ("min", "max", _RANGE):
        cell = replace(found[0], is_partial=found[0].is_partial or bool(unshared))
        return Figure([cell], column, [pair for pair in pairs if pair[0][1] not in unshared])
    quantities = [cell.quantity for cell in column.cells[: len(pairs)]]
    return Figure(found, column, [pairs[quantities.index(cell.quantity)] for cell in found])


def selected(table: Table, rows: str, columns: str, *, are_many: bool) -> list[Pair]:
    """One cell, or if they ``are_many``, all that the names match."""
    row_names, column_names = split(rows, _OVER) or [""], split(columns, _OVER)
    if max(len(row_names), len(column_names)) > 2:
        raise error("a ratio has more than two parts", 'put a name that holds " / " in quotes')
    if are_many:
        row_pairs = _row_pairs(table, row_names)
    else:
        if _ALL in split(row_names[0]) and len(lookup.matching_rows(table, row_names[0])) > 1:
            raise error(f'"{rows}" stands for several rows', "add [max], [range] or the like")
        row_pairs = [(lookup.find_row(table, row_names[0]), lookup.find_row(table, row_names[-1]))]
    is_ratio = max(len(row_names), len(column_names)) == 2
    return [
        ((column, row), (base, base_row) if is_ratio else None)
        for column, base in column_pairs(table, column_names, are_many=are_many)
        for row, base_row in row_pairs
    ]


def column_pairs(table: Table, names: list[str], *, are_many: bool) -> list[tuple[Column, Column]]:
    """Each named column with its baseline, which is itself unless a second name gives one."""
    if not names:
        if len(results := table.main_results) != 1:
            ask_about(results, Topic.ROLE)
            example = f", such as [{results[0].name}]" if results else ""
            raise error("the table has no one column of results", f"name the column{example}")
        return [(results[0], results[0])]
    found = (
        lookup.find_results(table, names[:1]) if are_many else [lookup.find_column(table, names[0])]
    )
    if len(found) > 1:
        found = [column for column in lookup.without_namesakes(found) if column.is_numeric]
        if len({column.comparison and column.comparison.form for column in found}) != 1:
            message = f'"{names[0]}" is not one kind of result'
            raise error(message, "name results or comparisons, but not both")
    if len(names) == 1:
        return [(column, column) for column in found]
    base = lookup.find_column(table, names[1])
    return [(column, base) for column in found if column is not base or len(found) == 1]


def _rows(table: Table, name: str) -> dict[int, tuple[int, ...]]:
    """The rows that match, with the labels that were named outright."""
    parts = split(name)
    rows = dict.fromkeys(range(table.height), ()) if name == _ALL else None
    found = rows or lookup.matching_rows(table, name)
    if not found:
        raise lookup.unknown("row", unquote(name), lookup.row_names(table))
    if _ALL in parts and len(parts) == len(table.labels):
        found = dict.fromkeys(found, tuple(i for i, part in enumerate(parts) if part != _ALL))
    return {row: tuple(labels) for row, labels in found.items()}


def _row_pairs(table: Table, names: list[str]) -> list[tuple[int, int]]:
    """``new / old`` pairs the rows that agree in their other labels."""
    rows = _rows(table, names[0])
    if len(names) == 1:
        return [(row, row) for row in rows]
    bases = _rows(table, names[1])
    named = {index for labels in bases.values() for index in labels}
    others = [c for i, c in enumerate(table.labels) if i not in named and len(bases) > 1]
    keys = table.keys(others)
    by_key = {keys[row]: row for row in bases}
    if len(by_key) < len(bases):
        raise error(f'the baseline "{names[1]}" could be any of several rows', "name it in full")
    for row in rows:
        if keys[row] not in by_key:
            message = f'"{table.row_name(row)}" has no "{names[1]}" to be compared with'
            raise error(message, "add that row, or name fewer")
    return [(row, by_key[keys[row]]) for row in rows if row != by_key[keys[row]]]


# The words


def answer(table: Table, quote: Quote, words: Mapping[str, str]) -> Answer:
    """The quoted number with its unit, rounded as the table rounds it."""
    if found := _from_footer(table, quote, words):
        return found
    figure = evaluate(table, quote)
    places, bases = [place for place, _ in figure.pairs], _baselines(table, figure.pairs)
    inputs = [(table.source_of(each), row) for each, row in places] + [b for b in bases if b]
    if not figure.cells[0].quantity or figure.column.role == Role.LABEL:
        text = figure.cells[0].text or DASH
    else:
        cells = [each.cells[row] for each, row in inputs]
        text = _text(quote, figure.cells, figure.column, cells, words)
    shown = dict.fromkeys(shown_place(table, each) for each in (places + inputs)[:_MOST_CELLS])
    about = _about(table, quote, list(zip(places, bases, strict=True)), words)
    if quote.summary == "mean" and figure.column.holds_ratios:
        about += f" {words['mean of ratios']}"
    compared = [each.cells[row] for each, row in inputs]
    verdicts = tuple(verdict_of(cell, figure.column, compared) for cell in figure.cells)
    found = Answer(text, "", about, tuple(shown), verdicts=verdicts)
    return _answer(table, quote, figure.cells, found, words)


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
    wanted = [lookup.fold(unquote(part)) for part in split(quote.row)]
    named = [
        (row, footer)
        for row, footer in enumerate(table.footers, table.height)
        for name in {footer.kind, footer.name, words[f"summary {footer.kind}"]}
        if wanted[:1] == [lookup.fold(name)]
        and ", ".join(wanted[1:]) in ("", lookup.fold(footer.rival))
    ]
    if not named:
        return None
    names = split(quote.column, " / ")
    if len(names) > 1 or quote.form or quote.summary:
        raise error("a summary row cannot be compared or summed up", "quote [*] with a summary")
    [(column, _)] = column_pairs(table, names, are_many=False)
    found = {row: footer for row, footer in named if column.name in footer.cells}
    if len(found) != 1:
        example = legend.footer_name(table, next(iter(found.values()), named[0][1]), words)
        remedy = f'name one, such as "{example}"' if found else "add the column to :summary:"
        raise error(f'"{quote.row}" has {len(found) or "no"} values for "{column.name}"', remedy)
    if quote.is_in_words and not column.comparison:
        raise error(f"{_WORDS} needs a comparison", "name a column that :compare: made")
    [(row, footer)] = found.items()
    cell = footer.cells[column.name]
    inputs = table.source_of(column).cells
    text = _text(quote, [cell], column, inputs, words) if cell.quantity else cell.text
    about = words["about cell"].format(heading(column), legend.footer_name(table, footer, words))
    verdicts = (verdict_of(cell, column, inputs),)
    found_at = Answer(text, "", about, (shown_place(table, (column, row)),), verdicts=verdicts)
    return _answer(table, quote, [cell], found_at, words)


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


def shown_place(table: Table, place: Place) -> tuple[int, int]:
    """The row and column in which a reader finds a cell. A hidden one is found by its row."""
    column, row = place
    names = [each.name for each in table.shown]
    how = column.comparison
    name = column.name if column.name in names or not how else how.source
    is_shown = name in names and column.role != Role.LABEL
    return row, names.index(name) if is_shown else len(table.labels) - 1
