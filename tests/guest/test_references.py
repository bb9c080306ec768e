"""Citations from the ``bibliography`` in a page's front matter."""

import pytest

from tests.pdf.printed import Printed, print_book
from tests.sites import Pages

BIB = r"""
@article{first, author = {The Authors}, title = {Caf\'e {GPU}s}, journal = {J}, year = 2020}
@online{second, author = {{The Team}}, title = {On line}, url = {https://example.org/x}}
@article{partial, title = {No author}}
"""
HEAD = "---\nbibliography: /refs.bib\n---\n# Title\n\n"
POST = HEAD.replace("---\n#", "date: 2024-01-01\n---\n#")
CASES = {
    "blogs/a": POST + "See {cite}`second`, {cite:p}`first{p. 3},second` and {cite:t}`first`.",
    "blogs/b": POST + "See {cite}`first`.[^1]\n\n[^1]: A note.\n\n## Sources",
    "wrong": HEAD + "{cite}`frist`\n\n{cite:q}`first`\n\n{cite}`a b`\n\n{cite}`partial`",
    "missing": "---\nbibliography: none.bib\n---\n# Title\n\n{cite}`first`",
    "unused": "---\nbibliography: none.bib\n---\n# Title\n",
    "broken": "---\nbibliography: broken.bib\n---\n# Title\n\n{cite}`good`",
}
BROKEN = "@misc{good, title = {Good}}\n\n@misc{bad, title = {A} year = 1}\n"


@pytest.fixture(scope="module")
def pages(tmp_path_factory):
    files = {"refs.bib": BIB, "broken.bib": BROKEN}
    root = tmp_path_factory.mktemp("references")
    return Pages(root, CASES, files, benchpost_pdf_per_post=True)


def test_each_post_numbers_its_own_citations(pages):
    assert "See [1], [2, p. 3, 1] and Authors [2]." in pages.texts("blogs/a", "p")
    assert "See [1].[1]" in pages.texts("blogs/b", "p")
    assert pages.texts("blogs/a", ".citation p") == [
        "The Team. On line. URL: https://example.org/x.",
        "The Authors. Café GPUs. J, 2020.",
    ]
    assert pages.warnings("blogs/a") == pages.warnings("blogs/b") == []


def test_references_close_the_post_under_its_own_last_heading_if_that_is_empty(pages):
    assert pages.texts("blogs/a", "section:has(> [role=list]) > h2") == ["References"]
    assert pages.texts("blogs/b", "section:has(> [role=list]) > h2") == ["Sources"]


def test_citations_and_references_link_to_each_other(pages):
    body = pages["blogs/a"]
    links = {link["href"] for link in body.select("a[href^='#']")}
    assert {"#ref-first", "#ref-second", "#cite-first", "#cite-second"} <= links
    assert all(body.find(id=link[1:]) for link in links)


def test_mistakes_are_reported_with_their_lines(pages):
    lines, kinds, texts = zip(*sorted(pages.warnings("wrong")), strict=True)
    assert (lines, set(kinds)) == ((6, 8, 10, 12), {"citation"})
    assert texts[0].endswith('did you mean "first"?')
    assert "missing author" in texts[3]
    assert [warning[:2] for warning in pages.warnings("missing")] == [(2, "citation")]
    assert pages.warnings("unused") == []
    assert any(w.startswith("broken.bib:3: WARNING: invalid BibTeX") for w in pages.build.warnings)


def test_they_are_linked_in_the_paper_and_the_book(pages):
    for printed in (Printed(pages.build.out / "_pdf/blogs/a.pdf"), print_book(pages.site)):
        assert "References [1] The Team. On line." in printed.text
        page = printed.page_of("Authors [2]")
        assert {"1": page, "2": page}.items() <= printed.links(page).items()


def test_a_site_wide_bibliography_works_beside_it_and_a_changed_file_is_seen(site):
    site.configure(extensions=["benchpost", "sphinxcontrib.bibtex"], bibtex_bibfiles=["refs.bib"])
    home = "# Home\n\n{cite}`first`\n\n```{bibliography}\n```"
    site.write({"refs.bib": BIB, "index.md": home, "blogs/b.md": CASES["blogs/b"]}).build()
    build = site.write({"refs.bib": BIB.replace("2020", "2021")}).build()
    assert build.warnings == []
    assert "[Aut21]" in build.body().get_text()
    assert "See [1]." in build.body("blogs/b").get_text()
    assert "2021" in build.body("blogs/b").select_one(".citation").get_text()


def test_without_the_extra_it_says_what_to_install(site, monkeypatch):
    monkeypatch.setattr("benchpost.references.find_spec", lambda name: None)
    (warning,) = site.write({"refs.bib": BIB, "index.md": HEAD + "{cite}`first`"}).build().warnings
    assert warning.startswith("index.md:6: WARNING: citations need sphinxcontrib-bibtex")
    assert "[references]" in warning
