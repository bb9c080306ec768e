"""SVG as drawing programs write it for browsers."""

from xml.etree import ElementTree

import pytest

from benchpost.pdf import pictures
from tests.pdf.printed import print_book

HTML = '<div xmlns="http://www.w3.org/1999/xhtml">{}</div>'
FEATURE = 'requiredFeatures="http://www.w3.org/TR/SVG11/feature#Extensibility"'


def drawing(content):
    return f'<svg xmlns="http://www.w3.org/2000/svg" width="300" height="100">{content}</svg>'


def label(html, attributes='width="200" height="48"'):
    return f"<foreignObject {attributes}>{HTML.format(html)}</foreignObject>"


def rewritten(content):
    return ElementTree.fromstring(pictures.drawing(drawing(content).encode()).data)


@pytest.mark.parametrize(
    ("written", "colour"),
    [
        ("light-dark(rgb(1, 2, 3), rgb(4, 5, 6))", "rgb(1, 2, 3)"),
        ("light-dark(#fff, var(--unknown, #121212))", "#fff"),
        ("var(--sheet)", "red"),
        ("var(--inherited, blue)", "red"),
        ("var(--unknown, var(--unknown, rgb(1, 2, 3)))", "rgb(1, 2, 3)"),
        ("var(--unknown)", "inherit"),
    ],
)
def test_a_colour_is_that_of_light_mode(written, colour):
    sheet = ":root{--sheet: red} @media (prefers-color-scheme: dark){:root{--sheet: black}}"
    group = f'<g style="--inherited: var(--sheet)"><rect fill="{written}"/></g>'
    assert rewritten(f"<style>{sheet}</style>{group}").find(".//{*}rect").get("fill") == colour


@pytest.mark.parametrize(
    ("content", "lines"),
    [
        (label("<span><p>One<br/><b>Two</b> words</p></span>"), ["One", "Two words"]),
        (label("A label that the browser wrapped"), ["A label that the", "browser wrapped"]),
        (f"<switch>{label('Rich', FEATURE)}<text>Plain</text></switch>", ["Plain"]),
        (f"<switch><g {FEATURE}/><a><text>Text is not SVG</text></a></switch>", []),
    ],
)
def test_a_label_in_html_becomes_text(content, lines):
    root = rewritten(label("") + content)
    assert [text.text for text in root.iterfind(".//{*}text")] == lines
    assert root.find(".//{*}foreignObject") is None


def test_they_are_printed_and_only_what_is_lost_warns(site):
    box = '<rect width="300" height="100" style="fill: light-dark(#dae8fc, #000)"/>'
    files = {
        "index.md": "# Home\n\n![Plain](plain.svg)\n\n![Rich](rich.svg)\n",
        "plain.svg": drawing(box + label("Label words")),
        "rich.svg": drawing(label("<table><tr><td>Cell</td></tr></table>")),
    }
    book = print_book(site, files)
    assert (0xDA, 0xE8, 0xFC) in book.colours(book.page_of("Label words"))
    [warning] = book.warnings
    assert warning.startswith("index.md:5: WARNING: Typst warns: image contains foreign object")
