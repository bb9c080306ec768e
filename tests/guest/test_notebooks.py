"""Notebooks as posts, through MyST-NB."""

import base64
import json

import pytest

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
