"""Run the pure part of {benchmark}, and see a table as a reader would."""

from pathlib import Path
from textwrap import dedent

import pytest

from benchpost.benchmarks import readers, steps
from benchpost.benchmarks.display.numbers import style_of
from benchpost.benchmarks.display.words import words_for
from benchpost.benchmarks.model import Role
from benchpost.benchmarks.options import Option
from benchpost.benchmarks.quotes import answer, parse_quote
from benchpost.benchmarks.readers import pipes
from benchpost.util.problems import InputError

FIXTURES = Path(__file__).parent / "fixtures"
OPTION_LINE = 99


def make(source, warnings=None, **options):
    """A finished table from a pipe table or a file. Unless they are asked for, warnings fail."""
    if isinstance(source, Path):
        table = readers.read_file(source)
    else:
        table = pipes.read(dedent(source).strip().splitlines(), 1, lambda text, line: text)
    heard = [] if warnings is None else warnings
    given = {name: Option(text, OPTION_LINE) for name, text in options.items()}
    table = steps.finish(table, given, heard.append)
    assert warnings is not None or not heard
    return table


def shown(table):
    """Each column's cells by title. * marks the best, † noise and ‡ a partial result."""

    def texts(column):
        style = style_of(column)
        for cell in column.cells:
            is_number = cell.quantity and column.role != Role.LABEL
            text = style.written(cell.quantity).text(has_spread=True) if is_number else cell.text
            yield text + "*" * cell.is_best + "†" * cell.is_noise + "‡" * cell.is_partial

    return {f"{c.group}/{c.title}" if c.group else c.title: list(texts(c)) for c in table.shown}


def quote(table, brackets):
    found = answered(table, brackets)
    return found.text + found.marks


def answered(table, brackets, language="en"):
    return answer(table, parse_quote(f"name{brackets}"), words_for(language))


def problem(action, *arguments, **options):
    with pytest.raises(InputError) as caught:
        action(*arguments, **options)
    return caught.value.problem


def rows(*lines):
    """A pipe table from lines such as ``a|1``."""
    return "\n".join(f"|{line}|" for line in lines)
