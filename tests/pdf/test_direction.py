"""Arabic and Hebrew, on their own pages and among English."""

import pytest

from tests.pdf.printed import print_book, toctree
from tests.sites import Site

HEBREW = "זוהי פסקה בעברית"
FILES = {
    "index.md": toctree("mixed"),
    "mixed.md": f"""
        # Mixed

        English with {HEBREW} inside of a longer sentence.

        {HEBREW} Guessed

        <div dir="rtl">

        Stated

        </div>
    """,
    "blogs/arabic.md": """
        ---
        date: 2024-01-01
        lang: ar
        ---
        # عنوان

        فقرة `run(x) --flag value` عربية قصير

        > Quoted

        | اسم |
        |-|
        | -1.5 |
    """,
}


@pytest.fixture(scope="module")
def book(tmp_path_factory):
    return print_book(Site(tmp_path_factory.mktemp("direction")), FILES)


def word(book, text):
    words = book.layout[book.page_of(text)].extract_words()
    return next(one for one in words if one["text"] == text)


def test_a_block_runs_the_way_of_its_letters_or_of_its_attribute(book):
    middle = book.layout[0].width / 2
    assert word(book, "English")["x0"] < middle
    assert word(book, "Guessed")["x0"] > middle
    assert word(book, "Stated")["x0"] > middle


def test_code_and_numbers_keep_their_order(book):
    text = book.layout[-1].extract_text()
    assert "run(x) --flag value" in text
    assert "-1.5" in text


def test_a_quotation_has_its_rule_where_its_lines_start(book):
    page = book.layout[-1]
    (rule,) = (edge for edge in page.lines + page.curves + page.rects if edge["width"] < 3)
    assert rule["x0"] > word(book, "Quoted")["x1"]


def test_arabic_prose_is_not_set_in_the_typewriter_face(book):
    pytest.importorskip("manimgx_fonts")
    fonts = {char["fontname"] for char in book.layout[-1].chars if char["text"] == "ر"}
    assert fonts
    assert all("Almarai" in name for name in fonts)


def test_copied_arabic_has_each_letter_once(book):
    page = book.pages[book.page_of("Quoted")]
    assert [page.count(letter) for letter in "فقبة"] == [1, 2, 1, 2]
    assert "قصير" in page
