"""Nothing is lost silently, and nothing on a page can stop or steer Typst."""

import json

import pytest
import typst
from hypothesis import given, settings
from hypothesis import strategies as st

from benchpost.pdf import fonts, syntax, wrapping
from tests.pdf.printed import SVG, print_book, squeezed, toctree
from tests.sites import Site, picture

UNASSIGNED = "\U00050000"
HOSTILE = r'"); panic("ran"); (" #panic("ran") \u{41} */ /*0*/ // ]} $ @x <y> \\"'
EXTENSION = """
from docutils import nodes
from docutils.parsers.rst import Directive

class gadget(nodes.General, nodes.Element):
    pass

class Gadget(Directive):
    def run(self):
        node = gadget("", nodes.paragraph("", "Gadget words"))
        node.source, node.line = self.state_machine.get_source_and_line(self.lineno)
        return [node]

def setup(app):
    app.add_directive("gadget", Gadget)
"""
NESTED = "".join(f"{'  ' * depth}- level{depth}x\n" for depth in range(19))
FENCES = [":" * length for length in range(15, 3, -1)]
BOXES = "\n".join([*(f"{fence}{{note}}" for fence in FENCES), "Innermost words", *FENCES[::-1]])
FILES = {
    "glyph.md": f"# Glyph\n\nFine: ─ é ∑.\n\nBefore {UNASSIGNED} after.\n",
    "unknown.rst": "Unknown\n=======\n\n.. gadget::\n",
    "corrupt.md": "# Corrupt\n\n![Cut short](cut.png)\n\n![Not one](text.png)\n\n![Bad](bad.svg)\n",
    "cut.png": picture(size=(300, 300))[:-40],
    "text.png": b"not a picture",
    "bad.svg": "<svg><g></svg>",
    "refused.md": "# Refused\n\nFirst.\n\n![Linked drawing](linked.svg)\n\nLast words.\n",
    "linked.svg": SVG.replace("<rect", '<image href="gone.png"/><rect'),
    "warned.md": "# Warned\n\nFirst.\n\n![Foreign](foreign.svg)\n",
    "foreign.svg": SVG.replace("<rect", "<foreignObject/><rect"),
    "misnamed.md": "# Misnamed\n\n![](jpeg.png) ![](old.bmp)\n",
    "jpeg.png": picture("JPEG", (41, 20)),
    "old.bmp": picture("BMP", (42, 20)),
    "hostile.rst": (
        f"``{HOSTILE}``\n{'=' * 80}\n\n::\n\n   {HOSTILE}\n\n"
        f'.. image:: jpeg.png\n   :alt: {HOSTILE}\n\n.. raw:: typst\n\n   #panic("raw")\n'
    ),
    "formula.md": "# Formula\n\nBroken $\\nosuchcommand{x}$ here.\n",
    "boxes.md": f"# Boxes\n\n{BOXES}",
    "nested.md": f"# Nested\n\n{NESTED}",
}


@pytest.fixture(scope="module")
def broken(tmp_path_factory):
    site = Site(tmp_path_factory.mktemp("problems"))
    pages = [name.rpartition(".")[0] for name in FILES if name.endswith((".md", ".rst"))]
    site.write({**FILES, "index.md": toctree(*pages)})
    conf = f"{EXTENSION}\nimport builtins\nbuiltins.gadget = gadget\ngadget.__module__ = 'builtins'"
    return site.write({"conf.py": f"{conf}\nextensions = ['benchpost']\n"})


@pytest.fixture(scope="module")
def book(broken):
    return print_book(broken)


def warnings_at(book, name):
    return [warning for warning in book.warnings if warning.startswith(name)]


def test_a_missing_glyph_is_named_with_its_line_and_a_font(book):
    (warning,) = warnings_at(book, "glyph.md")
    assert warning.startswith("glyph.md:5: WARNING: no font has U+50000; install ")
    assert warning.endswith("[benchpost.glyph]")
    assert "Before" in book.text


def test_the_remedy_names_the_font_for_the_script(monkeypatch):
    assert "Noto Sans Egyptian Hieroglyphs" in fonts.remedy("𓀀")
    monkeypatch.setattr(fonts, "_PACKAGES", ("fontpkg_inter", "not_installed"))
    assert {fonts.remedy(character) for character in "中の✅。"} == {
        "run pip install 'benchpost[cjk]'"
    }


def test_an_unknown_node_warns_and_shows_its_text(book):
    (warning,) = warnings_at(book, "unknown.rst:4")
    assert "gadget" in warning
    assert "Gadget words" in book.text


def test_a_corrupt_picture_warns_and_shows_its_description(book):
    for line, name in ((3, "cut.png"), (5, "text.png"), (7, "bad.svg")):
        (warning,) = warnings_at(book, f"corrupt.md:{line}:")
        assert name in warning
    assert "[image: Cut short] [image: Not one] [image: Bad]" in book.text


def test_a_picture_that_typst_refuses_costs_only_itself(book):
    (warning,) = warnings_at(book, "refused.md:5")
    assert "Typst cannot print the picture linked.svg" in warning
    assert "First. [image: Linked drawing] Last words." in book.text


def test_a_typst_warning_is_located(book):
    (warning,) = warnings_at(book, "warned.md:5")
    assert "Typst warns" in warning


def test_a_picture_is_known_by_its_content(book):
    assert warnings_at(book, "misnamed") == []
    images = book.layout[book.page_of("Misnamed")].images
    assert [image["srcsize"][0] for image in images] == [41, 42]


def test_page_text_never_runs(book):
    assert squeezed(book.text).count(squeezed(HOSTILE)) == 2
    assert '#panic("raw")' in book.text
    (warning,) = warnings_at(book, "hostile.rst")
    assert "never run" in warning


def test_a_broken_formula_warns_once_and_shows_its_source(book):
    assert len(warnings_at(book, "formula.md:3")) == 1
    assert r"Broken \nosuchcommand{x} here." in book.text


def test_deep_nesting_keeps_its_text(book):
    assert all(f"level{depth}x" in book.text for depth in range(19))
    assert all("nested more than" in warning for warning in warnings_at(book, "nested.md"))


def test_a_page_that_typst_refuses_is_printed_as_plain_text(book):
    (warning,) = (warning for warning in book.warnings if "Typst fails" in warning)
    assert warning.startswith("boxes.md:")
    assert "Boxes Innermost words" in book.text


def test_a_second_run_gives_the_same_warnings(broken, book):
    assert sorted(print_book(broken).warnings) == sorted(book.warnings)


@settings(max_examples=25)
@given(st.lists(st.text(st.sampled_from('"\\#{}[]$*/u0\n\t é中😀') | st.characters()), max_size=8))
def test_typst_reads_a_string_back_as_it_was(texts):
    for literal in (syntax.string, syntax.ascii_string):
        code = syntax.array(map(literal, texts))
        read = json.loads(typst.eval(b"", code, ignore_system_fonts=True))
        assert "\n" not in code
        assert [*map(visible, read)] == [*map(visible, texts)]


def visible(text):
    return "".join(filter(str.isprintable, text))


@given(st.text(st.sampled_from("aB_/-. 中\u0301"), max_size=200))
def test_breaking_long_words_changes_no_character(text):
    assert "".join(wrapping.pieces(text)) == text


@given(st.text(st.sampled_from("aB_/-.%"), max_size=200))
def test_no_unbreakable_word_is_long(text):
    assert all(len(word) <= 30 for word in wrapping.unbreakable_words(text))
