"""The settings, the template, and the builder loaded alone."""

import pytest

from tests.pdf.printed import print_book, toctree
from tests.sites import picture

PAGES = {
    "index.md": toctree("guide/one"),
    "guide/one.md": "# One\n\n```{toctree}\ntwo\n```\n\nSee [the post](../blogs/post.md#part).",
    "guide/two.md": "# Two\n",
    "lone.md": "---\norphan: true\n---\n# Lone\n",
    "blogs/post.md": "---\ndate: 2024-01-02\n---\n# Post\n\n## Part\n",
    "blogs/draft.md": "---\ndate: 2024-01-03\ndraft: true\n---\n# Draft\n",
    "blogs/future.md": "---\ndate: 2999-01-03\n---\n# Future\n",
    "blogs/link.md": "---\ndate: 2024-01-04\ntitle: Link\nlink: https://example.com/\n---\n",
}


def titles(book):
    return [(level, title) for level, title, _ in book.outline[1:]]


def test_the_book_has_the_toctree_and_the_published_posts(site):
    book = print_book(site, PAGES)
    assert titles(book) == [(0, "One"), (1, "Two"), (0, "Blog"), (1, "Post"), (2, "Part")]


def test_patterns_choose_pages_and_links_to_the_rest_go_to_the_site(site):
    site.configure(
        benchpost_pdf_pages=["guide", "lon*", "guide/three"],
        benchpost_pdf_paper="Letter",
        html_baseurl="https://example.org/v1/",
    )
    book = print_book(site, PAGES)
    assert titles(book) == [(0, "One"), (1, "Two"), (0, "Lone")]
    assert book.links(2)["the post"] == "https://example.org/v1/blogs/post.html#part"
    assert book.document[0].get_size() == (612, 792)
    (warning,) = book.warnings
    assert warning.startswith('conf.py:3: WARNING: no page matches "guide/three"')


def test_an_unknown_paper_or_font_folder_warns(site):
    site.configure(benchpost_pdf_paper="us-leter", benchpost_pdf_font_dirs=["gone"])
    paper, folder = print_book(site).warnings
    assert paper.startswith("conf.py:3:")
    assert 'did you mean "us-letter"' in paper
    assert folder.startswith("conf.py:4: WARNING: there is no folder gone")


def test_a_template_replaces_what_it_defines_and_reads_files_beside_it(site):
    template = '#let book(info, body) = { image("logo.png"); [Own cover of #info.title]; body }'
    site.configure(benchpost_pdf_template="print/own.typ")
    book = print_book(site, {"print/own.typ": template, "print/logo.png": picture(), **PAGES})
    assert book.warnings == []
    assert book.pages[0] == "Own cover of Test"
    assert len(book.layout[0].images) == 1
    assert "January 2, 2024" in book.text


@pytest.mark.parametrize(
    ("template", "error"),
    [
        ("#let book(info, body) = {\n  nonsense\n}", "own.typ:2: ERROR: Typst fails: unknown"),
        ('// Own\n#import "@preview/cetz:0.4.0"', "own.typ:2: ERROR: the package @preview/cetz"),
        ("#let other = 1", "own.typ:1: ERROR: the template defines none"),
        ("#let chapter(info) = []", "own.typ:1: ERROR: Typst fails: unexpected argument; give"),
        (None, "conf.py:3: ERROR: there is no template own.typ"),
    ],
)
def test_a_failed_run_says_where_and_leaves_the_previous_book(site, template, error):
    before = print_book(site).build.files()
    site.configure(project="Renamed", benchpost_pdf_template="own.typ")
    build = site.write({"own.typ": template} if template else {}).build("pdf")
    (message,) = build.warnings
    assert message.startswith(error)
    assert build.app.statuscode == 1
    assert build.files() == before


def test_the_files_of_a_killed_run_are_deleted(site):
    site.write({"../build/doctrees/benchpost/pdf-killed/picture.png": picture()})
    assert not list(print_book(site).build.app.doctreedir.glob("benchpost/pdf-*"))


def test_an_interrupted_run_leaves_the_previous_book(site, monkeypatch):
    before = print_book(site).build

    def interrupt(*args, **kwargs):
        raise KeyboardInterrupt

    expected = before.files()
    monkeypatch.setattr("typst.compile_with_warnings", interrupt)
    with pytest.raises(KeyboardInterrupt):
        site.write({"index.md": "# Changed\n"}).build("pdf")
    assert before.files() == expected


def test_renaming_the_project_leaves_one_book(site):
    print_book(site)
    assert list(print_book(site.configure(project="New name")).build.files()) == ["new-name.pdf"]


def test_the_builder_loads_alone_and_follows_sphinx_numbers(site):
    site.configure(
        extensions=["benchpost.pdf"],
        html_theme="alabaster",
        numfig=True,
        source_suffix={".rst": "restructuredtext"},
    )
    page = """
        Alone
        =====

        .. figure:: a.png
           :name: shown

           A caption.

        .. math:: a^2
           :label: square

        See :numref:`shown` and :eq:`square`.

        .. raw:: html

           <p>Raw <b>words</b></p><script>hidden()</script>
        """
    book = print_book(site, {"index.md": None, "index.rst": page, "a.png": picture()})
    assert not {"benchpost.blog", "benchpost.captions"} & book.build.app.extensions.keys()
    assert "Fig. 1 A caption." in book.text
    assert book.text.endswith("(1) See Fig. 1 and (1). Raw words")
    (warning,) = book.warnings
    assert warning.startswith("index.rst:14: WARNING: raw HTML is printed as plain text")
