import re
import string
from pathlib import Path

import pytest
from pygments.lexers import get_lexer_by_name

from benchpost.core.speed import highlighting
from benchpost.core.speed.lexing import States, may_start

PROJECT = Path(__file__).parents[3]
SAMPLES = ("Makefile", "pyproject.toml", ".ci/run", "_ext/benchpost/html/search/query.js", __file__)
ODD = "K\u212a \u017f é 図 \t\r\n\x00 R'a' 0X1F <A b=c> /* d"


@pytest.mark.parametrize(
    "language",
    [
        "python",
        "bash",
        "c",
        "cpp",
        "cuda",
        "json",
        "yaml",
        "toml",
        "javascript",
        "html",
        "rust",
        "go",
        "java",
        "ruby",
        "sql",
        "make",
        "docker",
        "markdown",
        "perl",
        "powershell",
        "julia",
        "r",
        "ini",
        "diff",
    ],
)
def test_sifted_rules_give_the_same_tokens(language):
    stock, sifted = get_lexer_by_name(language), get_lexer_by_name(language)
    if hasattr(stock, "_tokens"):
        sifted._tokens = States(stock._tokens)
    for text in (ODD, *((PROJECT / name).read_text("utf-8")[:2500] for name in SAMPLES)):
        assert list(sifted.get_tokens(text)) == list(stock.get_tokens(text))


@pytest.mark.parametrize(
    ("pattern", "firsts"),
    [
        ("abc|b+", "ab"),
        (r"\b(?<!x)(?!a)(a?)(?:b|)c*?d", "abcd"),
        ("(?i)a", "aA"),
        ("[^\\D1-8]x", "09"),
        *((anything, string.printable) for anything in ("a*", r"(a?)\1b", "(?i:a)", "a|$")),
    ],
)
def test_first_characters(pattern, firsts):
    assert set(filter(may_start(re.compile(pattern)), string.printable)) == set(firsts)


def test_a_language_is_sifted_once_enough_of_it_has_been_seen(site):
    highlighter = site.build().app.builder.highlighter
    much = "x" * highlighting.CHARACTERS_WORTH_SIFTING
    kinds = [type(highlighter.get_lexer(code, "python")._tokens) for code in ("x", much, "x")]
    assert kinds == [dict, States, States]
