"""Run the pure part of {benchmark}, and see a table as a reader would."""

import re
from functools import partial
from pathlib import Path
from textwrap import dedent

import pytest
import yaml

from benchpost.benchmarks import pipeline
from benchpost.benchmarks.model import Question, Role
from benchpost.benchmarks.options import Options, Value
from benchpost.benchmarks.present.answers import answer
from benchpost.benchmarks.present.legend import words_for
from benchpost.benchmarks.present.quotes import parse_quote
from benchpost.benchmarks.read import data
from benchpost.benchmarks.read.documents import read_pipes
from benchpost.benchmarks.rounding import style_of
from benchpost.util.problems import InputError

FIXTURES = Path(__file__).parent / "fixtures"
OPTION_LINE = 99


def options_of(**texts):
    return Options().overridden({name: Value(text, OPTION_LINE) for name, text in texts.items()})


def read(source, options=None):
    """A table as it is read from a pipe table or a file."""
    if isinstance(source, Path):
        options = (options or Options()).overridden({"data": Value(source.name)})
        return data.load(data.Project(source.parent.joinpath), options)
    return read_pipes(dedent(source).strip().splitlines(), 1, lambda text, line: text)


def make(source, warnings=None, **texts):
    """A finished table. Unless they are asked for, warnings fail."""
    heard, options = [] if warnings is None else warnings, options_of(**texts)
    table = pipeline.finish(read(source, options), options, heard.append, partial(read, source))
    assert warnings is not None or not heard
    return table


def asked(action, *arguments, **options):
    """The lines that a question gives to paste, as options."""
    with pytest.raises(Question) as caught:
        action(*arguments, **options)
    lines = re.findall(r"^ +:(\w+): (.*)", caught.value.problem.remedy, re.MULTILINE)
    return {name: yaml.safe_load(text) if text[0] == "'" else text for name, text in lines}


def pasted(action, *arguments, **options):
    """The result once the lines of one question are pasted, if there is a question."""
    try:
        return action(*arguments, **options)
    except Question:
        return action(*arguments, **options | asked(action, *arguments, **options))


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
