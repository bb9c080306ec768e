"""What a quote asks for, the cells that it names, and the unrounded value that they give."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, TypeAlias

from benchpost.benchmarks import lookup, options
from benchpost.benchmarks.compute.comparisons import compare_all
from benchpost.benchmarks.compute.summaries import rivals_in_groups, summarise_rows, unshared_rows
from benchpost.benchmarks.describe.contest import baselines_of
from benchpost.benchmarks.model import (
    Better,
    Cell,
    Column,
    Comparison,
    Role,
    Topic,
    ask_about,
    comparable,
    describe_cell,
    error,
    listed,
    remembered,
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
from benchpost.benchmarks.present.sentences import direction_in
from benchpost.util.problems import did_you_mean

if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence

    from benchpost.benchmarks.model import Footer, Place, Table

Pair: TypeAlias = "tuple[Place, Place | None]"
"""A cell, and the one that it is compared with."""

_PART = r'\[((?:"[^"]*"|\[[^\[\]]*\]|[^\[\]"])*)\]'
_QUOTE = re.compile(rf"([^\[\]]+){_PART}(?:{_PART})?(?:{_PART})?(?:{_PART})?")
_SPREAD, _WORDS, _NAME, _IGNORE_GAPS = "spread", "words", "name", "ignore gaps"
_FLAGS = {
    _SPREAD: "has_spread",
    _WORDS: "is_in_words",
    _NAME: "is_name",
    _IGNORE_GAPS: "ignores_gaps",
}
RANGE = "range"
_EXTREMES = ("min", "max", "best", "worst")
_SUMMARIES = (*AGGREGATES, "best", "worst", RANGE)
_OVER, _ALL = " / ", "*"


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
    is_name: bool = False
    ignores_gaps: bool = False


@dataclass(frozen=True)
class Figure:
    """What a quote comes to, before it is rounded and worded."""

    cells: Sequence[Cell]
    """The one value, or the two ends of a range."""
    column: Column
    """Rounds them, and says whether they are comparisons."""
    pairs: Sequence[Pair]
    """The cells that they come from."""
    summary: str = ""
    """As it was taken, so ``min`` or ``max`` for ``best``."""
    candidates: Sequence[Pair] = ()
    """All cells that a summary covers. Their values are the first cells of ``column``."""

    @property
    def extreme(self) -> str:
        """``min`` or ``max``, if the value is that of one among the candidates."""
        return self.summary if self.summary in _EXTREMES else ""


def parse_quote(text: str) -> Quote:
    """Read ``table[row][column]``, and a third bracket such as ``[gain, 0, spread]``."""
    text = " ".join(text.split())
    if not (match := _QUOTE.fullmatch(text)):
        remedy = "write it as name[row][column], and a ratio as name[this / baseline][column]"
        raise error(f'cannot read "{text}"', remedy)
    name, row, column, *extras = (part.strip() for part in match.groups(""))
    quote = Quote(name, row, column)
    for word in split(",".join(extras)):
        if word.isdigit():
            quote = replace(quote, decimals=int(check_decimals(word)))
        elif word in FORMS:
            quote = replace(quote, form=word)
        elif word in _FLAGS:
            flag: dict[str, Any] = {_FLAGS[word]: True}
            quote = replace(quote, **flag)
        elif word in _SUMMARIES and not quote.summary:
            quote = replace(quote, summary=word)
        elif word in _SUMMARIES:
            raise error(f'there is both "{quote.summary}" and "{word}"', "keep one of them")
        else:
            known = (*FORMS, *_FLAGS, *_SUMMARIES)
            remedy = did_you_mean(word, known, f"give a number of decimals or {', '.join(known)}")
            raise error(f'"{word}" is not a way to quote', remedy)
    if quote.is_name and quote.summary not in _EXTREMES:
        raise error(f"{_NAME} needs to know which row", "add best, worst, min or max")
    return quote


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
        message = f"there is nothing to take the {quote.summary} of, as baselines are left out"
        raise error(message, "name other rows")
    column = _column(table, quote, pairs)
    if not quote.summary:
        (_, row), base = pairs[0]
        return Figure([column.cells[0 if base else row]], column, pairs)
    kind = _summary_of(table, quote, column, pairs)
    return replace(_summed_up(table, kind, column, pairs), summary=kind, candidates=pairs)


def _is_own_baseline(place: Place) -> bool:
    return place[0].role == Role.COMPARISON and place[0].cells[place[1]].is_baseline


def _column(table: Table, quote: Quote, pairs: Sequence[Pair]) -> Column:
    """The column of one quoted cell, or one that starts with the quoted cells or comparisons."""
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
    if not quote.summary:
        return first
    comparable(table, [place for place, _ in pairs])
    # The rest of the column follows, so that the quoted cells are rounded as they are there.
    return first.with_cells((*(column.cells[row] for (column, row), _ in pairs), *first.cells))


def _summary_of(table: Table, quote: Quote, column: Column, pairs: Sequence[Pair]) -> str:
    """The summary to take of the values, which for ``best`` and ``worst`` is min or max."""
    if quote.summary in ("best", "worst"):
        sources = [(table.source_of(each), row) for (each, row), _ in pairs]
        ask_about({each.name: each for each, _ in sources}.values(), Topic.ROLE, Topic.DIRECTION)
        if not (way := direction_in(column, [each.cells[row] for each, row in sources])):
            names = listed(dict.fromkeys(each.name for each, _ in sources))
            remedy = "set it with :better:, compare by speedup or gain, or write min or max"
            raise error(f"{quote.summary} needs one direction for all of {names}", remedy)
        return "max" if (way == Better.HIGHER) == (quote.summary == "best") else "min"
    # In words a fall has no sign, so the most of −50% and −75% is "75% lower".
    is_signed = column.comparison and column.comparison.form in ("change", "difference")
    values = [x.quantity.value for x in column.cells[: len(pairs)] if x.quantity]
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
    unshared = unshared_rows(table, pairs[0][0][0], kind) if is_one_rival and kind != RANGE else {}
    if unshared.keys().isdisjoint(rows) and table.is_across:
        unshared = {}
    # A table of the quoted cells alone, so that an error still names the right row.
    own, places = table.take(rows), [(column, index) for index in range(len(pairs))]
    left_out = {index: unshared[row] for index, row in enumerate(rows) if row in unshared}
    kinds = ("min", "max") if kind == RANGE else (kind,)
    found = [summarise_rows(own, places, each, left_out) for each in kinds]
    if kind not in ("min", "max", RANGE):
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


def rows_of(table: Table, quote: Quote) -> dict[int, tuple[int, ...]]:
    """The rows that a summary covers, with the labels that it names outright."""
    return _rows(table, (split(quote.row, _OVER) or [""])[0])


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


def evaluate_footer(
    table: Table, quote: Quote, words: Mapping[str, str]
) -> tuple[Column, int, Footer] | None:
    """The column, the row's number and the row, if the quote names one of ``:summary:``."""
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
    return column, row, footer


def as_summary(table: Table, quote: Quote, column: Column, footer: Footer) -> Quote:
    """The quote that sums up the same cells as a row of ``:summary:`` does."""
    row = rivals_in_groups(table)[footer.rival][0]
    rivals = {label.name for label in table.split_labels()[1] if footer.rival}
    names = (options.quote(c.cells[row].text) if c.name in rivals else _ALL for c in table.labels)
    rows = ", ".join(names) if rivals else _ALL
    return replace(quote, row=rows, column=options.quote(column.name), summary=footer.kind)


def baselines_in(table: Table, pairs: Sequence[Pair]) -> list[Place | None]:
    """What each cell was compared with, by the quote or by the table."""
    known = _known_baselines(table)
    for (column, _), _ in pairs:
        if column.comparison and column.name not in known:
            known[column.name] = baselines_of(table, table.source_of(column))
    return [base or (known[c.name][row] if c.comparison else None) for (c, row), base in pairs]


@remembered
def _known_baselines(table: Table) -> dict[str, list[Place | None]]:
    """By the name of a comparison. Thousands of quotes must not each find them again."""
    return {}
