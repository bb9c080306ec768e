"""The index, the ``only`` directive, graphs, and details of headings, formulas and labels."""

import shutil

import pytest

from benchpost.pdf import pictures
from tests.pdf.printed import print_book, toctree
from tests.sites import Site

ONLY = "{}\n=====\n\n.. only:: {}\n\n   {}\n\n.. only:: {}\n\n   {}\n"
PAGES = {
    "terms.rst": "Terms\n=====\n\n.. index:: ZeRO; stage three, kernel\n\nText.\n",
    "left_out.rst": ":orphan:\n\nOut\n===\n\n.. index:: unprinted\n\nText.\n",
    "pair.rst": ONLY.format("Pair", "html", "WEB", "latex", "PAPER"),
    "own.rst": ONLY.format("Own", "pdf", "TYPST", "latex", "SPARE"),
    "raw.rst": ONLY.format("Raw", "not latex", "WORDS", "latex", ".. raw:: latex\n\n      \\x"),
    "graph.rst": "Graph\n=====\n\n.. graphviz::\n\n   digraph { Alpha -> Bravo }\n",
    "notes.md": "# Results[^a]\n\n$$\\boxed{\\frac{\\sum_i^n x}{t_1}}$$\n\n[^a]: One.\n",
}


@pytest.fixture(scope="module")
def book(tmp_path_factory):
    site = Site(tmp_path_factory.mktemp("book"))
    site.configure(extensions=["benchpost", "sphinx.ext.graphviz"])
    return print_book(site, PAGES | {"index.md": toctree(*(PAGES.keys() - {"left_out.rst"}))})


def test_the_index_gives_the_pages_of_printed_terms(book):
    number = book.page_of("Terms Text") + 1
    assert (
        " ".join(book.pages[-1].split()) == f"Index K kernel, {number} Z ZeRO stage three, {number}"
    )


def test_one_form_of_each_choice_is_printed(book):
    counts = {word: book.text.count(word) for word in ("WEB", "PAPER", "TYPST", "SPARE", "WORDS")}
    assert counts == {"WEB": 0, "PAPER": 1, "TYPST": 1, "SPARE": 0, "WORDS": 1}


@pytest.mark.skipif(not shutil.which("dot"), reason="install Graphviz")
def test_a_graph_is_drawn(book):
    assert ("Bravo" in book.text, "digraph" in book.text, book.warnings) == (True, False, [])


def test_without_graphviz_a_graph_is_source_and_a_warning(site):
    site.configure(extensions=["benchpost", "sphinx.ext.graphviz"], graphviz_dot="no-such-dot")
    book = print_book(site, {"index.md": None, "index.rst": PAGES["graph.rst"]})
    assert "digraph" in book.text
    assert ["install Graphviz" in warning for warning in book.warnings] == [True]


def test_the_contents_leave_out_footnote_marks(book):
    assert "Results " in book.pages[1]


def test_a_frame_encloses_its_formula(book):
    page = book.layout[book.page_of("One.")]
    (frame,) = page.rects or page.curves
    signs = [char for char in page.chars if "Math" in char["fontname"]]
    baselines = [page.height - char["matrix"][5] for char in signs]
    assert frame["top"] < min(baselines) - 4
    assert frame["bottom"] > max(baselines)


def test_a_cut_off_label_of_draw_io_is_made_whole():
    label = '<div style="width:100px"><div>Some words that wrap in their box</div></div>'
    fallback = '<text x="50" y="30" font-size="12px">Some wo...</text>'
    svg = f"<svg><switch><foreignObject>{label}</foreignObject>{fallback}</switch></svg>"
    drawn = pictures.drawing(svg.encode()).data.decode()
    assert '<tspan x="50" dy="-14.4">Some words that</tspan>' in drawn
    assert "..." not in drawn


def test_a_negative_line_width_is_dropped_as_in_a_browser():
    svg = b'<svg xmlns="http://www.w3.org/2000/svg"><style>a{stroke-width:-4;x:y}</style></svg>'
    assert b"a{x:y}" in pictures.drawing(svg).data
