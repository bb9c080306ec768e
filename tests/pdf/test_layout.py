"""What is too wide, too long or badly placed for a page."""

import re
from itertools import groupby

import pytest

from tests.pdf.printed import print_book, squeezed, toctree
from tests.sites import Site, picture

LONG_LINE = "launch " + " ".join(f"--flag-number-{n}='a  \"b\"->fi'" for n in range(7))
UNBROKEN = "0123456789abcdef" * 13
CALL = "model = torch.nn.parallel.DistributedDataParallel(model)"
PROSE = "Some words of a sentence that goes on for a while. "


def table(columns, rows, cell):
    lines = [[f"Head{x}x" for x in range(columns)], ["-"] * columns]
    lines += [[cell(x, y) for x in range(columns)] for y in range(rows)]
    return "".join(f"| {' | '.join(line)} |\n" for line in lines)


def list_table(*cells):
    return (
        "::::{list-table}\n* - "
        + "\n  - ".join(c.replace("\n", "\n    ") for c in cells)
        + "\n::::"
    )


PAGES = {
    "long": "Table: Many rows\n\n" + table(12, 150, lambda x, y: f"{y}.{x:02}"),
    "wide": "## Turned\n\n" + table(12, 3, lambda x, y: f"measured_{y}_{x}") + "\nUpright again.",
    "wider": table(40, 2, lambda x, y: f"value_{y}_{x}_"),
    "boxed": ":::{note}\n" + table(12, 2, lambda x, y: f"boxed_{y}_{x}_") + ":::",
    "prose": table(3, 2, lambda x, y: ["key", PROSE * 4, f"`{UNBROKEN}`"][x]),
    "tall": table(2, 1, lambda x, y: f"{PROSE * 150} End{x}of{y}cell"),
    "uneven": table(2, 1, lambda x, y: "short" if x else f"{PROSE * 200} EndOfUneven"),
    "breaks": table(2, 1, lambda x, y: "short" if x else "x<br>" * 90 + "EndOfBreaks"),
    "header": f"| {PROSE * 200} EndOfHeader | b |\n|-|-|\n| 1 | 2 |",
    "caption": f":::{{figure}} cell.png\n{PROSE * 160} EndOfCaption\n:::",
    "fraction": "Inline $\\frac{" + "a+" * 60 + "b}{c}$ and $\\text{" + PROSE * 3 + "}$.",
    "dotted": "`" + "package.module." * 12 + "`\n\n```\n" + "call(" * 30 + "\n```",
    "blocks": list_table(f"```\n{CALL}\n```", ":::{note}\nA note beside the code\n:::"),
    "cell": list_table("Beside a picture", "![](cell.png)"),
    "columns": "```{hlist}\n:columns: 6\n" + "* internationalisation\n" * 6 + "```",
    "sum": "$$" + " + ".join(f"y_{{{n}}}" for n in range(90)) + "$$",
    "code": f"```sh\n{LONG_LINE}\n{UNBROKEN}\n```\n\n{UNBROKEN}\n\n`{UNBROKEN}`",
    "listing": "```python\n" + "".join(f"line_{n} = {n}\n" for n in range(150)) + "```",
    "panel": ":::{note}\n" + "".join(f"Note{n}. {PROSE * 3}\n\n" for n in range(40)) + ":::",
    "formula": "$$" + " + ".join(f"x_{{{n}}}" for n in range(25)) + "$$",
    "pictures": '![](wide.png)\n\n<img src="tall.png" width="3000">\n\nAfter the pictures.',
}


@pytest.fixture(scope="module")
def book(tmp_path_factory):
    files = {f"{name}.md": f"# Page {name}\n\n{text}\n" for name, text in PAGES.items()}
    files |= {"wide.png": picture(size=(5000, 100)), "tall.png": picture(size=(100, 3000))}
    files["cell.png"] = picture(size=(200, 100))
    site = Site(tmp_path_factory.mktemp("layout"))
    return print_book(site, {**files, "index.md": toctree(*PAGES)})


def sizes(book, index):
    return {round(char["size"], 1) for char in book.layout[index].chars}


def test_everything_is_inside_the_margins(book):
    assert book.warnings == []
    assert book.outside_margins() == {}


def test_a_long_table_repeats_its_header_and_loses_no_row(book):
    pages = range(book.page_of("Many rows"), book.page_of("149.11") + 1)
    assert len(pages) > 2
    assert all("Head0x" in book.pages[index] and "Head11x" in book.pages[index] for index in pages)
    words = {word for index in pages for word in book.pages[index].split()}
    assert {f"{y}.{x:02}" for x in range(12) for y in range(150)} <= words
    assert min(sizes(book, pages[1])) >= 7


def test_a_wide_table_turns_the_page_with_its_heading(book):
    index = book.page_of("measured_2_11")
    assert book.layout[index].width > book.layout[index].height
    assert "Turned" in book.pages[index]
    assert min(sizes(book, index)) >= 7
    after = book.layout[book.page_of("Upright again")]
    assert after.width < after.height


@pytest.mark.parametrize(("prefix", "columns"), [("value", 40), ("boxed", 12)])
def test_a_table_too_wide_for_any_page_is_printed_in_parts(book, prefix, columns):
    index = book.page_of(f"{prefix}_1_{columns - 1}_")
    words = [word["text"] for word in book.layout[index].extract_words(x_tolerance=1)]
    assert {f"{prefix}_{y}_{x}_" for x in range(columns) for y in range(2)} <= set(words)
    assert words.count(f"{prefix}_1_0_") > 1
    assert min(sizes(book, index)) >= 7


def test_prose_in_a_table_wraps_on_an_upright_page(book):
    page = book.layout[book.page_of("Page prose")]
    assert page.width < page.height
    assert "Head2x" in page.extract_text()


def test_what_is_taller_than_a_page_goes_on_to_the_next(book):
    ends = ("End0of0cell", "End1of0cell", "EndOfUneven", "EndOfBreaks", "EndOfHeader")
    for last in (*ends, "EndOfCaption", "line_149 = 149", "Note39."):
        assert last in book.text


def test_blocks_in_cells_get_the_room_that_they_need(book):
    page = book.pages[book.page_of("Page blocks")]
    assert CALL in page
    assert "A note beside the code" in page


def test_a_picture_in_a_cell_keeps_its_size(book):
    (image,) = book.layout[book.page_of("Beside a picture")].images
    assert image["width"] == pytest.approx(200 * 0.62)


def test_long_words_side_by_side_do_not_overlap(book):
    words = book.layout[book.page_of("Page columns")].extract_words()
    assert [word["text"] for word in words].count("internationalisation") == 6


def test_a_very_long_formula_wraps_and_stays_legible(book):
    signs = [char for char in book.layout[book.page_of("Page sum")].chars if char["text"] == "+"]
    assert len(signs) == 89
    assert min(sign["size"] for sign in signs) > 10


def test_copied_code_gains_and_loses_no_character(book):
    page = book.pages[book.page_of("--flag-number-0")]
    copied = page[page.index("launch") :]
    assert re.sub(r"\s", "", copied) == re.sub(r"\s", "", LONG_LINE + UNBROKEN * 3)
    assert not re.search(r"-\r?\n", copied)


def test_pictures_shrink_to_the_page_and_keep_their_shape(book):
    last = book.page_of("After the pictures")
    wide, tall = (image for page in book.layout[last - 1 :] for image in page.images)
    assert wide["width"] == pytest.approx(0.75 * book.layout[last].width)
    assert wide["width"] / wide["height"] == pytest.approx(50)
    assert wide["srcsize"][0] < 5000
    assert tall["height"] < 0.82 * book.layout[last].height
    assert tall["height"] / tall["width"] == pytest.approx(30)


SUBJECTS = {
    "text": "## Start{n}x\n\nEnd{n}x " + PROSE * 3,
    "code": "## Start{n}x\n\n```\nEnd{n}x\n" + "more\n" * 12 + "```",
    "list": "## Start{n}x\n\n- End{n}x\n- more",
    "note": "## Start{n}x\n\n:::{{note}}\nEnd{n}x\n:::",
    "short": "## Start{n}x\n\n" + table(1, 3, lambda x, y: "End{n}x" if y == 2 else "a"),
    "long": "Table: Start{n}x\n\n" + table(1, 20, lambda x, y: "a" if y else "End{n}x"),
    "notes": ":::{{benchmark}} Start{n}x\n:notes: End{n}x\n\n| A | B |\n|-|-|\n| a | 1 |\n:::",
    "figure": ":::{{figure}} Start{n}x.svg\nEnd{n}x\n:::",
}


def test_headings_and_captions_stay_with_their_subject_wherever_the_page_ends(site):
    cases = [(text, lines) for text in SUBJECTS.values() for lines in range(28, 36)]
    files = {"index.md": toctree(*(f"p{n}" for n in range(len(cases))))}
    for n, (text, lines) in enumerate(cases):
        files[f"p{n}.md"] = "# Page\n\n" + "filler\n\n" * lines + text.format(n=n) + "\n"
        label = f'<text y="30">Start{n}x</text>'
        files[f"Start{n}x.svg"] = f'<svg width="200" height="90">{label}</svg>'
    book = print_book(site, files)
    pages = [squeezed(page) for page in book.pages]
    moved = []
    for n in range(len(cases)):
        index = book.page_of(f"End{n}x")
        assert f"Start{n}x" in pages[index], cases[n]
        moved.append("filler" not in pages[index])
    for _, group in groupby(zip(cases, moved, strict=True), key=lambda pair: pair[0][0]):
        assert {has_moved for _, has_moved in group} == {False, True}
