"""Notebooks as posts, through MyST-NB."""

import base64
import json
from dataclasses import astuple

import pytest

from benchpost.notebooks import terminal
from benchpost.util import notebooks
from benchpost.util.problems import InputError
from tests.pdf.printed import Printed, print_book
from tests.sites import Site, picture

KERNEL = {
    "kernelspec": {"name": "python3", "display_name": "Python", "language": "python"},
    "language_info": {"name": "python", "pygments_lexer": "python"},
}
# Sphinx would add MyST-NB's suffixes to its default, for every later build in this process.
OWN_SUFFIXES = {"source_suffix": {".rst": "restructuredtext"}}
FRAME = """<div><style scoped>.dataframe th { color: red }</style>
<table class="dataframe"><thead><tr><th></th><th>latency</th></tr></thead>

<tbody><tr><th>0</th><td>*quokka*</td></tr></tbody></table></div>"""


def cell(source, kind="markdown", outputs=None):
    code = {"outputs": outputs or [], "execution_count": None} if kind == "code" else {}
    return {"cell_type": kind, "metadata": {}, "source": source, **code}


def shown(**forms):
    data = {name.replace("_", "/"): value for name, value in forms.items()}
    return {"output_type": "display_data", "metadata": {}, "data": data}


def notebook(*cells, **metadata):
    content = {"nbformat": 4, "nbformat_minor": 4, "metadata": KERNEL | metadata, "cells": cells}
    return json.dumps(content, indent=1).encode()


RESULTS = notebook(
    cell("# Results\n\nWe measured it.\n\n<img src='../a.png' alt='Set-up'>"),
    cell(
        "measure()",
        "code",
        [
            {"output_type": "stream", "name": "stdout", "text": "wombat"},
            shown(text_html=FRAME, text_plain="as text"),
            shown(image_png=base64.b64encode(picture(colour="red")).decode(), text_plain="<Fig>"),
            shown(text_latex=r"$\displaystyle \frac{7}{9}$", text_plain="7/9"),
        ],
    ),
    date="2025-10-06",
    tags=["cpu"],
    authors=[{"name": "The maintainers"}],
)
FILES = {
    "index.md": "# Home\n\n<img src='a.png' alt='A'>\n\n| A |\n|---|\n| 1 |\n\n*Table 1: Bits*",
    "a.png": picture(),
    "blogs/results.ipynb": RESULTS,
    "blogs/cell.ipynb": notebook(
        cell("---\ntitle: From a cell\ndate: 2025-10-07\n---", "raw"),
        cell("open('ran', 'w')", "code"),
        date="2020-01-01",
    ),
    "blogs/text.md": "---\nfile_format: mystnb\ndate: 2025-10-08\nkernelspec:\n  name: python3\n"
    "  language: python\n---\n# As text\n\n```{code-cell}\nopen('ran', 'w')\n```\n",
    "blogs/draft.ipynb": notebook(cell("# Secret"), date="2025-10-06", draft=True),
    "blogs/draft-cell.ipynb": notebook(cell("---\ndraft: true\n---\n# Secret"), date="2025-10-06"),
}


@pytest.fixture(scope="module", params=[("myst_nb", "benchpost"), ("benchpost", "myst_nb")])
def site(request, tmp_path_factory):
    site = Site(tmp_path_factory.mktemp("notebooks"))
    site.configure(
        extensions=list(request.param), html_baseurl="https://example.org/", **OWN_SUFFIXES
    )
    return site.write(FILES)


@pytest.fixture(scope="module")
def build(site):
    return site.build()


def test_markdown_pages_are_still_read_by_our_reader(build):
    assert build.warnings == []
    assert build.body().select_one("caption .caption-number").get_text() == "Table 1 "
    assert build.body().img["src"] == "_images/a.png"


def test_metadata_or_the_first_cell_describes_the_post(build):
    listing = " ".join(build.body("blogs/index").get_text().split())
    assert listing.index("As text") < listing.index("From a cell") < listing.index("Results")
    assert "The maintainers" in build.body("blogs/results").get_text()
    assert "Results" in build.body("blogs/tags/cpu").get_text()
    assert build.body("blogs/cell").time["datetime"] == "2025-10-07"
    assert "title:" not in build.body("blogs/cell").get_text()


def test_drafts_appear_nowhere_and_nothing_is_run(site, build):
    assert [name for name, content in build.files().items() if b"Secret" in content] == []
    assert list(site.root.rglob("ran")) == []


def test_saved_outputs_reach_the_page_the_feed_and_search(build):
    feed = json.loads(build.text("blogs/feed.json"))["items"][-1]["content_html"]
    for html in (str(build.body("blogs/results")), feed):
        for part in ("wombat", "<td>*quokka*</td>", "<mfrac>"):
            assert html.count(part) == 1
        assert html.count("<img ") == 2
    assert {"wombat", "quokka"} <= set(build.text("searchindex.js").split('"'))


def test_a_second_build_reads_and_writes_nothing(site, build):
    assert "no targets are out of date" in site.build().log


def test_saved_outputs_are_printed(site):
    book = print_book(site)
    assert book.warnings == []
    assert "wombat latency 0 *quokka*" in book.text
    assert not any(text in book.text for text in ("as text", "<Fig>", "7/9", "color"))


def test_the_pdf_alone_prints_outputs(tmp_path):
    site = Site(tmp_path).configure(extensions=["myst_nb", "benchpost.pdf"], **OWN_SUFFIXES)
    printed = notebook(cell("# Alone"), cell("x", "code", [shown(text_html=FRAME)]))
    build = site.write({"index.md": None, "index.ipynb": printed}).build("pdf")
    assert build.warnings == []
    assert "latency 0 *quokka*" in Printed(build.out / "test.pdf").text


@pytest.mark.parametrize(
    "text",
    [
        "{",
        "[]",
        '{"worksheets": [], "metadata": {}}',
        notebook({"cell_type": "code", "source": "x"}),
    ],
)
def test_a_broken_notebook_is_refused(text):
    with pytest.raises(InputError, match="notebook"):
        notebooks.load(text)


def test_a_page_that_a_later_build_writes_equals_a_clean_builds(site):
    site.configure(extensions=["benchpost", "myst_nb"], **OWN_SUFFIXES).build()
    site.write({"index.md": "# Home\n\nMore text."})
    assert site.build().files() == site.build(into="clean").files()


@pytest.mark.parametrize(
    ("output", "text"),
    [
        ("1/3\r2/3\r3/3\n", "3/3"),
        ("long line\rdone", "done line"),
        ("long line\r\x1b[Kdone\r\nnext\r", "done\nnext"),
        ("10%\b\b\b99%", "99%"),
        ("a 1\n\rb 1\x1b[A\ra 2\n\rb 2", "a 2\nb 2"),
        ("\x1b[?25l\x1b]8;;https://example.org\x1b\\link\x1b]8;;\x07\x1b(B\x00\x1b", "link"),
        ("\b\x1b[9A\ta", "\ta"),
    ],
)
def test_output_is_what_a_terminal_would_leave(output, text):
    assert terminal.replay(output) == [(text, terminal.PLAIN)]


def test_colours_last_until_they_are_reset():
    output = "\x1b[1;31ma\x1b[22;44mb\x1b[38;2;1;1;1mc\x1b[0;38;5;10md\x1b[me"
    assert [(text, *astuple(style)) for text, style in terminal.replay(output)] == [
        ("a", "red", "", True),
        ("b", "red", "blue", False),
        ("c", "", "blue", False),
        ("d", "green", "", False),
        ("e", "", "", False),
    ]


def printed(text, name="stdout"):
    return {"output_type": "stream", "name": name, "text": text}


def plot(colour, **metadata):
    output = shown(image_png=base64.b64encode(picture(colour=colour)).decode())
    return output | {"metadata": {"image/png": metadata}}


WIDGET = {"application/vnd.jupyter.widget-view+json": {"model_id": "a"}}
OUTPUTS = notebook(
    cell("# Outputs"),
    cell("a", "code", [printed("\r1/2"), printed("\r2/2\n"), printed("Careful", "stderr")]),
    cell("b", "code", [printed("12 \x1b[32mpassed\x1b[0m"), plot("red"), plot("tan", alt="Tan")]),
    cell(
        "c",
        "code",
        [
            shown(text_html=FRAME, text_latex=r"\begin{tabular}{r}1\end{tabular}", text_csv="1"),
            shown(text_plain="Loading", **WIDGET),
        ],
    ),
    date="2025-10-06",
)


def test_outputs_look_as_in_jupyter_in_every_format(tmp_path):
    site = Site(tmp_path).configure(extensions=["benchpost", "myst_nb"], **OWN_SUFFIXES)
    build = site.write({"blogs/a.ipynb": OUTPUTS}).build(benchpost_pdf_per_post=True)
    assert build.warnings == []
    body = build.body("blogs/a")
    texts = [block.get_text().strip() for block in body.select(".cell_output pre")]
    assert texts == ["2/2", "Careful", "12 passed", "Loading"]
    assert body.select_one(".bp-ansi-green").get_text() == "passed"
    assert [image["alt"] for image in body.select(".cell_output img")] == ["Plot", "Tan"]
    assert (
        body.select_one(".table-wrapper[tabindex] > table.docutils tbody td").get_text()
        == "*quokka*"
    )
    paper = Printed(build.out / "blogs/a.pdf").text
    for text in (paper, build.text("blogs/a.html.md"), build.text("_search/pages/blogs/a.js")):
        assert "12 passed" in text
        assert "1/2" not in text


def test_a_form_that_is_needed_and_cannot_be_shown_is_reported(tmp_path):
    site = Site(tmp_path).configure(extensions=["benchpost", "myst_nb"], **OWN_SUFFIXES)
    outputs = [shown(text_latex=r"$\nope$", text_plain="x"), shown(text_csv="1", text_plain="<A>")]
    site.write({"blogs/2025-01-01-a.ipynb": notebook(cell("# A"), cell("a", "code", outputs))})
    for _ in range(2):
        unknown, formula = site.build().warnings
        assert "text/csv" in unknown
        assert "\\nope" in formula


def test_an_existing_sites_own_notebook_stays_as_it_is(tmp_path):
    site = Site(tmp_path).write({"index.md": None, "index.ipynb": OUTPUTS})
    settings = {"nb_execution_mode": "off", "html_theme": "furo", **OWN_SUFFIXES}
    site.configure(extensions=["myst_nb", "benchpost"], **settings)
    body = site.build().body()
    assert (body.select(".bp-cell"), len(body.select(".stream"))) == ([], 3)
