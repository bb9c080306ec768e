"""What spares Typst work must leave the pages as they would be without it."""

import io
import shutil

import pytest
import typst
from docutils import nodes
from docutils.core import publish_doctree
from pypdf import PdfReader

from benchpost.pdf.fonts import packaged_folders
from benchpost.pdf.typesetting import LIBRARY
from benchpost.pdf.wrapping import size_hint
from tests.pdf.printed import print_book
from tests.sites import picture


@pytest.fixture(scope="module")
def pages_of(tmp_path_factory):
    """Typeset code that has the library at hand."""
    folder = tmp_path_factory.mktemp("library")
    shutil.copytree(LIBRARY, folder, dirs_exist_ok=True)
    (folder / "settings.typ").write_text("#let fallback-fonts = ()\n#let replacement = none")
    fonts = typst.Fonts(False, True, packaged_folders())

    def typeset(code):
        start = '#import "prelude.typ": *\n#let info = (paper: "a4", fonts: (), contents: "A")\n'
        (folder / "main.typ").write_text(f"{start}#{{{code}}}", "utf-8")
        return PdfReader(io.BytesIO(typst.compile(folder / "main.typ", font_paths=fonts))).pages

    return typeset


def test_the_stand_in_for_the_contents_takes_their_room(pages_of):
    pages_of("""
        import "contents.typ": stand-in-lines
        let lines = ((0, "Part"), (2, "Short"), (3, "A title that wraps " * 9), (2, "Last"))
        show: template.style.with(info)
        for (level, title) in lines {
          if level == 0 { part(title) } else { section(title, level: level, depth: 1) }
        }
        let height(body) = measure(width: 446pt, { show outline: body; template.contents(info) })
        context assert.eq(height(stand-in-lines(lines)).height, height(it => it).height)
    """)


@pytest.mark.parametrize(
    ("code", "is_thickened"),
    [
        ('strong("中")', True),
        ('strong({"a"; sp; emph({wbr; link("https://example.org", "中")})})', True),
        ('strong(jump("中", "nowhere"))', True),
        ('section({"a"; raw("中")})', True),
        ('{strong("a"); "中"}', False),
    ],
)
def test_bold_chinese_is_thickened_however_deep_it_lies(pages_of, code, is_thickened):
    (page,) = pages_of(f"base({code})")
    assert (b" Tr" in page.get_contents().get_data().replace(b"0 Tr", b"")) == is_thickened


def test_columns_are_measured_with_the_templates_rules_for_tables_and_cells(pages_of):
    pages_of("""
        import "tables.typ": widest
        show: base
        let words = ("a", "a-longer-word", "word")
        let is-wider(rule) = context {
          let usual = widest(words)
          assert.eq(usual, widest(("a-longer-word",)))
          rule(context assert(widest(words) > usual + 5))
        }
        is-wider(body => { show table: set text(tracking: 1em); body })
        is-wider(body => { show table: it => text(tracking: 1em, it); body })
        is-wider(body => { show table.cell: set text(tracking: 1em); body })
    """)


def test_a_templates_rule_for_cells_is_given_whole_cells_while_they_are_measured(site):
    rule = "show table.cell: it => if calc.even(it.y) { pad(..it.inset, upper(it.body)) }"
    site.configure(benchpost_pdf_template="own.typ")
    files = {"own.typ": f"#let book(info, body) = {{ {rule} else {{ it }}; body }}"}
    book = print_book(site, {**files, "index.md": "# Home\n\n| head |\n|-|\n| cell |"})
    assert book.warnings == []
    assert "HEAD cell" in book.text


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        ("One *paragraph*", 1),
        ("One\n\n- two\n- three", 3),
        (".. image:: a.png", None),
        (":math:`x`", None),
        ("::\n\n  code", None),
    ],
)
def test_only_plain_text_has_a_size_hint(text, lines):
    size = size_hint(nodes.note("", *publish_doctree(text).children))
    assert (size and size.lines) == lines


def test_the_book_is_printed_again_only_when_something_in_it_changes(site, monkeypatch):
    home = "# Home\n\n{ref}`nowhere` ![Gone](gone.png) ![A](a.png)\n\n```{news}\n```\n"
    site.write({"index.md": home, "a.png": picture()})
    first = site.build("pdf")
    for change in (
        lambda: site.write({"a.png": picture(colour="red")}),
        lambda: site.write({"news.yml": "- {date: 2024-01-01, title: Out now}"}),
        lambda: site.write({"blogs/2024-01-01-a.md": "---\nauthor: ann\n---\n# Post"}),
        lambda: site.write({"authors.yml": "ann: {name: Ann, affiliation: Lab}"}),
        lambda: site.configure(copyright="Us"),
        lambda: monkeypatch.setenv("SOURCE_DATE_EPOCH", "1950000000"),
        lambda: (first.out / "test.pdf").write_text("damaged"),
    ):
        again = site.build("pdf")
        assert "typesetting" not in again.log
        assert again.warnings == first.warnings != []
        change()
        assert "typesetting" in site.build("pdf").log
