"""Formulas are checked by where their characters land, since a wrong one compiles too."""

import unicodedata

import pytest

from benchpost.pdf import mathml
from tests.pdf.printed import print_book, toctree
from tests.sites import Site

FORMULAS = {
    "matrix": r"$$\begin{pmatrix} a & b \\ c & d \end{pmatrix}$$",
    "fraction": r"$$\frac{a}{b} c^d e_f$$",
    "aligned": r"$$\begin{aligned} a + b + c &= d \\ e &< f + g + h \end{aligned}$$",
    "limits": r"$$\sum_{a}^{b} \underbrace{c}_{d}$$",
    "numbered": "$$a$$ (first)\n\n\\begin{align} b &= c \\\\ d &= e \\tag{z} \\end{align}",
    "ruled": r"$$\begin{array}{|c|c|} \hline a & b \\ \hline c & d \\ \hline \end{array}$$",
    "words": r"$$\text{a \#panic() b}$$",
}


@pytest.fixture(scope="module")
def book(tmp_path_factory):
    files = {f"{name}.md": f"# {name.upper()}\n\n{tex}\n" for name, tex in FORMULAS.items()}
    site = Site(tmp_path_factory.mktemp("maths"))
    printed = print_book(site, {**files, "index.md": toctree(*FORMULAS)})
    assert printed.warnings == []
    return printed


def positions(book, name):
    """The x and y of each character, by its plain form; y grows downwards."""
    chars = book.layout[book.page_of(name.upper())].chars
    places = ((char["text"], char["matrix"][4], -char["matrix"][5]) for char in chars)
    plain = [(unicodedata.normalize("NFKC", text), x, y) for text, x, y in places]
    return {text: x for text, x, _ in plain}, {text: y for text, _, y in plain}


def test_a_matrix_keeps_its_rows_and_columns(book):
    x, y = positions(book, "matrix")
    assert y["a"] == y["b"] < y["c"] - 8 == y["d"] - 8
    assert max(x["a"], x["c"]) + 8 < min(x["b"], x["d"])


def test_fractions_and_scripts(book):
    _, y = positions(book, "fraction")
    assert y["a"] < y["c"] < y["b"]
    assert y["d"] < y["c"] == y["e"] < y["f"]


def test_rows_align_at_their_signs(book):
    x, y = positions(book, "aligned")
    assert x["="] == pytest.approx(x["<"], abs=0.1)
    assert y["a"] == y["d"] < y["e"] == y["h"]


def test_limits_go_above_and_below(book):
    x, y = positions(book, "limits")
    assert x["a"] == pytest.approx(x["b"], abs=2)
    assert y["b"] < y["c"] < min(y["a"], y["d"])


def test_numbers_stand_at_the_margin_beside_their_rows(book):
    x, y = positions(book, "numbered")
    assert min(x["1"], x["2"], x["z"]) > 500
    assert [y["1"], y["2"], y["z"]] == pytest.approx([y["a"], y["b"], y["d"]], abs=2.5)


def test_an_array_has_all_its_rules(book):
    lines = book.layout[book.page_of("RULED")].lines
    assert sorted(line["width"] > line["height"] for line in lines) == [False] * 3 + [True] * 3


def test_text_in_a_formula_stays_text(book):
    assert "a #panic() b" in book.text


@pytest.mark.parametrize(
    "markup", ["<math><mglyph/></math>", "<math>" + "<mrow>" * 99 + "</mrow>" * 99 + "</math>", "<"]
)
def test_what_cannot_be_converted_is_refused(markup):
    with pytest.raises(mathml.UnsupportedError):
        mathml.to_typst(markup)
