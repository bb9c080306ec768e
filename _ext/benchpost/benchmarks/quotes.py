"""What a ``{bench}`` role asks for, and the text that answers it."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from benchpost.base.problems import did_you_mean
from benchpost.benchmarks import lookup, syntax
from benchpost.benchmarks.display.numbers import style_of
from benchpost.benchmarks.model import DASH, Column, Role, error
from benchpost.benchmarks.steps.comparisons import FORMS, compared, styled
from benchpost.benchmarks.steps.scales import decimals_in

if TYPE_CHECKING:
    from benchpost.benchmarks.model import Table

_PART = r'\[((?:"[^"]*"|\[[^\[\]]*\]|[^\[\]"])*)\]'
_QUOTE = re.compile(rf"([^\[\]]+){_PART}(?:{_PART})?(?:{_PART})?")
_OVER = " / "
_SPREAD = "spread"


@dataclass(frozen=True)
class Quote:
    table: str
    row: str
    column: str = ""
    form: str = ""
    decimals: int | None = None
    has_spread: bool = False


def parse_quote(text: str) -> Quote:
    """Read ``table[row][column]``, and a third bracket such as ``[gain, 0, spread]``."""
    text = " ".join(text.split())
    if not (match := _QUOTE.fullmatch(text)):
        raise error(f'cannot read "{text}"', "write it as name[row][column]")
    name, row, column, extras = (part.strip() for part in match.groups(""))
    quote = Quote(name, row, column)
    for word in syntax.split(extras):
        if word.isdigit():
            quote = replace(quote, decimals=decimals_in(word))
        elif word in FORMS:
            quote = replace(quote, form=word)
        elif word == _SPREAD:
            quote = replace(quote, has_spread=True)
        else:
            known = (*FORMS, _SPREAD)
            remedy = did_you_mean(word, known, f"give a number of decimals or {', '.join(known)}")
            raise error(f'"{word}" is not a way to quote', remedy)
    return quote


def answer(table: Table, quote: Quote) -> str:
    """The quoted number with its unit, rounded as the table rounds it."""
    rows = [lookup.find_row(table, name) for name in syntax.split(quote.row, _OVER) or [""]]
    columns = [lookup.find_column(table, name) for name in syntax.split(quote.column, _OVER)]
    columns = columns or [_only_result(table)]
    if max(len(rows), len(columns)) > 2:
        raise error("a ratio has more than two parts", 'put a name that holds " / " in quotes')
    column, row = columns[0], rows[0]
    if len(rows) == 2 or len(columns) == 2:
        form = quote.form or "ratio"
        cell = compared(table, form, (column, row), (columns[-1], rows[-1]))
        column, row = styled(Column(form, (cell,), Role.COMPARISON), form, column), 0
    elif quote.form:
        raise error(
            f"{quote.form} needs two rows or two columns", "write them as [this / baseline]"
        )
    cell = column.cells[row]
    if not cell.quantity or column.role == Role.LABEL:
        return cell.text or DASH
    if quote.decimals is not None:
        column = replace(column, decimals=quote.decimals)
    # A sentence says "7% faster", where a column says "+7%".
    style = style_of(replace(column, is_signed=False))
    return style.written(cell.quantity).text(has_spread=quote.has_spread)


def _only_result(table: Table) -> Column:
    if len(results := table.main_results) != 1:
        example = f", such as [{results[0].name}]" if results else ""
        raise error("the table has no one column of results", f"name the column{example}")
    return results[0]
