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


FIELDS = {
    r"Caf\'{e} {\"O}l \c{c}a \v Sa {\ss} na\"\i ve": "Café Öl ça Ša ß naïve",
    r"50\% \& 5% & \$3 a\_b \#1 \{x\} a\textless b": "50% & 5% & $3 a_b #1 {x} a<b",
    r"For $5, ``one'' --- \enquote{two} in \LaTeX{} 1--2": "For $5, “one” — “two” in LaTeX 1–2",
    r"A \emph{very \textbf{slow}} GPU": "A <em>very <strong>slow</strong></em> GPU",
    r"{\it E. coli} CO\textsubscript{2} \textsc{Sc}": "<em>E. coli</em> CO<sub>2</sub> Sc",
    r"\href{https://example.org/a_b%20c}{Here}": 'href="https://example.org/a_b%20c">Here</a>',
    r"\url{https://example.org/~a\_b}": ">https://example.org/~a_b</a>",
    r"\href{javascript:x}{Plain} <b>": "<p>Plain &lt;b&gt;.",
    r"a/\~{}b x\^{}2": "a/~b x^2",
    r"In $\mathcal{O}(n^2)$": "<msup><mi>n</mi><mn>2</mn></msup>",
}
ENTRIES = {
    "article{K, author={A B}, title={T?}, journaltitle={J}, date={2021-04-09}}": (
        "A B. T? J, April 2021."
    ),
    "online{K, title={T}, subtitle={Sub}, date={2019/2021}}": "T: Sub. 2019–2021.",
    "thesis{K, author={A B}, title={T}, type={mathesis}, institution={U}, date=2001}": (
        "A B. T. Master's thesis, U, 2001."
    ),
    "conference{K, author={A B}, title={T}, crossref={parent}}": (
        "A B. T. In E F, editor, Whole. Oslo, 2002."
    ),
    r"dataset{K, title={T}, publisher={P}, doi={https://doi.org/10.1/a\_b}}": "T. P. doi:10.1/a_b.",
    "misc{K, title={T}, eprint={12}, eprinttype={jstor}}": "T. jstor: 12.",
    r"misc{K, title={T}, eprint={1.2}, abstract={\unknown $\bad$}}": "T. arXiv:1.2.",
}
FAULTY = {
    r"misc{K, title={In \apj{} today}}": ("unknown command \\apj", "In \\apj today."),
    r"misc{K, title={On \cite{x}}}": ("unknown command \\cite", "On \\cite{x}."),
    r"misc{K, title={On \today}}": ("unknown command \\today", "On \\today."),
    r"misc{K, title={A \href}}": ("unknown command \\href", "A \\href."),
    r"misc{K, title={$\nope$}}": ("\\nope", "\\nope."),
    "article{K, author={A B}, title={T}, year=2020}": ("missing journal", "A B. T. 2020."),
    "set{K, entryset={a,b}}": ("nothing to list", ""),
}
PARENT = "@proceedings{parent, editor={E F}, title={Whole}, location={Oslo}, year=2002}"
SAMPLES = [*(f"misc{{K, title={{{field}}}}}" for field in FIELDS), *ENTRIES, *FAULTY]


@pytest.fixture(scope="module")
def samples(tmp_path_factory):
    entries = (f"@{entry}".replace("{K,", f"{{k{n},") for n, entry in enumerate(SAMPLES))
    cases = {f"p{n}": f"{HEAD}{{cite}}`k{n}`" for n in range(len(SAMPLES))}
    bib = "\n".join([*entries, PARENT])
    return Pages(tmp_path_factory.mktemp("samples"), cases, {"refs.bib": bib})


@pytest.mark.parametrize(("number", "html"), list(enumerate(FIELDS.values())))
def test_latex_in_a_field_is_read(samples, number, html):
    shown = str(samples[f"p{number}"].select_one(".citation p"))
    assert html in shown or html in samples.texts(f"p{number}", ".citation p")[0]
    assert samples.warnings(f"p{number}") == []


@pytest.mark.parametrize(("entry", "text"), ENTRIES.items())
def test_biblatex_is_read(samples, entry, text):
    page = f"p{SAMPLES.index(entry)}"
    assert (samples.texts(page, ".citation p"), samples.warnings(page)) == ([text], [])


@pytest.mark.parametrize(("entry", "expected"), FAULTY.items())
def test_what_cannot_be_read_is_reported_and_the_rest_is_listed(samples, entry, expected):
    page = f"p{SAMPLES.index(entry)}"
    ((line, _, message),) = samples.warnings(page)
    assert (line, expected[0] in message) == (6, True)
    assert samples.texts(page, ".citation p") == [expected[1]]
