"""One book with every kind of node."""

from itertools import pairwise

import pytest

from tests.pdf.printed import SITE_URL, missing_text, print_book, sample_site

CHAPTERS = {
    "index": "Sample",
    "markdown": "Markdown as people write it",
    "design": "Components",
    "maths": "Maths",
    "docutils": "1. Nodes of docutils",
    "objects": "2. Objects",
    "blogs/newer": "A newer post",
    "blogs/older": "An older post",
    "blogs/older.zh": "较早的文章",
}


@pytest.fixture(scope="module")
def sample(tmp_path_factory):
    return sample_site(tmp_path_factory.mktemp("sample"))


@pytest.fixture(scope="module")
def book(sample):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SOURCE_DATE_EPOCH", "1767225600")
        return print_book(sample)


@pytest.fixture(scope="module")
def spans(book):
    """The first and last page of each chapter."""
    starts = {title: index for _, title, index in book.outline}
    firsts = [*(starts[title] for title in CHAPTERS.values()), len(book.pages)]
    return {name: (a, b - 1) for name, (a, b) in zip(CHAPTERS, pairwise(firsts), strict=True)}


def in_order(text, *parts):
    positions = [text.index(part) for part in parts]
    return positions == sorted(positions)


def test_every_node_prints_without_a_warning(book):
    assert book.warnings == []
    assert book.outside_margins() == {}


def test_the_output_is_one_file_with_one_dot(book):
    assert list(book.build.files()) == ["sample-1-0.pdf"]


def test_each_page_has_the_text_of_the_website(sample, book, spans):
    website = sample.build()
    missing = {name: missing_text(website.body(name), book, *spans[name]) for name in CHAPTERS}
    assert {name: [text.strip() for text in found] for name, found in missing.items() if found} == {
        "markdown": ["Download CSV"],
        "docutils": ["Words for screens.", "Footnotes"],
    }
    assert "Words for print." in book.text


def test_bookmarks_follow_the_toctree_then_the_posts(book):
    assert [(level, title) for level, title, _ in book.outline if level < 2] == [
        (0, "Contents"),
        (0, "Sample"),
        (1, "News"),
        (0, "Guide"),
        (1, "Markdown as people write it"),
        (1, "Components"),
        (1, "Maths"),
        (0, "Reference"),
        (1, "1. Nodes of docutils"),
        (1, "2. Objects"),
        (0, "Blog"),
        (1, "A newer post"),
        (1, "An older post"),
        (1, "较早的文章"),
        (0, "Index"),
    ]


def test_cover_contents_running_heads_and_numbers(book, spans):
    assert in_order(book.pages[0], "Sample 1.0", "The maintainers", "January 1, 2026")
    assert f"Maths {spans['maths'][0] + 1}" in book.pages[1]
    first = spans["markdown"][0]
    opening, second = (book.layout[i].extract_text().split("\n") for i in (first, first + 1))
    assert opening[0] == "Guide"
    assert second[0] == "Sample 1.0 Markdown as people write it"
    assert second[-1] == str(first + 2)


def test_the_file_is_tagged_and_described(book):
    root, metadata = book.reader.root_object, book.reader.metadata
    assert root["/MarkInfo"]["/Marked"].value
    assert root["/Lang"] == "en"
    assert (metadata.title, metadata.author) == ("Sample 1.0", "The maintainers")
    assert metadata.creation_date.date().isoformat() == "2026-01-01"
    kinds, alts, waiting = set(), set(), [root["/StructTreeRoot"]]
    while waiting:
        if isinstance(element := waiting.pop().get_object(), dict):
            kinds.add(element.get("/S"))
            alts.add(element.get("/Alt"))
            waiting += [element["/K"]] if "/K" in element else []
        elif isinstance(element, list):
            waiting += element
    assert {"/H1", "/H2", "/Table", "/TH", "/L", "/Code", "/Figure", "/Formula"} <= kinds
    assert {"Teal", r"\frac{p-1}{m}"} <= alts


def test_links_jump_inside_and_otherwise_go_to_the_web(book, spans):
    links = book.links(spans["markdown"][0])
    assert links["link"] == "https://example.com/out"
    assert links["jump"] == spans["maths"][0]
    assert book.links(spans["blogs/older"][0])["link to the guide"] == book.page_of("Platform")
    links = book.links(spans["docutils"][0])
    assert links["Index"] == f"{SITE_URL}genindex.html"
    assert links["a file"].startswith(f"{SITE_URL}_downloads/")
    assert links["shard"] == book.page_of("One rank's part")
    assert book.links(spans["design"][0])["First card"] == spans["maths"][0]


def test_remote_things_are_labelled_links(book):
    assert "[image: build badge]" in book.text
    assert "[embedded: Recorded talk]" in book.text
    links = book.links(book.page_of("build badge"))
    assert links["build badge"] == "https://example.com/badge.svg"
    assert links["Recorded talk"] == "https://example.com/player"


def test_footnotes_are_at_the_foot_of_the_page_that_refers_to_them(book):
    page = book.pages[book.page_of("that is used twice")]
    assert page.endswith("The note's own words.")
    assert book.text.count("The note's own words.") == 1
    assert book.pages[book.page_of("substituted words")].endswith("Starred note.")
    assert "Footnotes" not in book.text


def test_caption_numbers_restart_on_each_page(book):
    assert "Table 1 Time by stage" in book.text
    assert "Table 1 Loss by width" in book.text
    assert "Table 2 Step time with and without binding" in book.text


def test_tabs_dropdowns_and_cards_are_labelled_in_order_and_no_headings(book):
    parts = ["Linux tab", "Linux steps", "Windows tab", "Windows steps", "Dropdown label"]
    parts += ["Dropdown words", "First card", "First words", "Second card", "Card footer"]
    assert in_order(book.text, *parts, "Third card", "Lone card", "stable", "Button text")
    assert not {title for _, title, _ in book.outline} & {*parts, "Folded label", "Topic title"}


def test_news_leads_to_posts_that_are_in_no_toctree(book, spans):
    assert "October 2025 A newer post" in book.text
    assert book.links(spans["index"][1])["A newer post"] == spans["blogs/newer"][0]


def test_posts_have_their_bylines(book, spans):
    page = book.pages[spans["blogs/older"][0]]
    assert in_order(page, "The kernel team", "The runtime team", "Example Lab", "March 5, 2024")


def test_every_picture_format_is_visible(book):
    colours = book.colours(book.page_of("Three formats")) | book.colours(book.page_of("A small"))
    for wanted in ((0, 128, 128), (255, 165, 0), (128, 0, 128), (255, 0, 0)):
        assert any(max(abs(a - b) for a, b in zip(c, wanted, strict=True)) < 6 for c in colours)
    assert (0xCC, 0xDD, 0xEE) in book.colours(book.page_of("Drawn words"))


def test_a_diagram_and_a_chart_are_printed_once(book):
    assert book.text.count("Checking") == 1
    assert book.pages[book.page_of("Binding gives")].count("183.2 ms") == 1


def test_emoji_and_cjk_in_a_table_have_glyphs(book):
    index = book.page_of("Platform")
    fonts = {char["text"]: char["fontname"] for char in book.layout[index].chars}
    assert all("Emoji" in fonts[character] for character in "✅❌🚀")
    assert all("CJK" in fonts[character] for character in "说語の")
    assert {(0x15, 0x73, 0x3A), (0xB9, 0x1C, 0x1C)} <= book.colours(index)


def test_the_same_input_gives_the_same_bytes(sample, book, monkeypatch):
    monkeypatch.setenv("SOURCE_DATE_EPOCH", "1767225600")
    assert print_book(sample).data == book.data
    assert print_book(sample, into="clean").data == book.data
