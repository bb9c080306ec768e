"""The feeds and the way to the blog, under other themes, builders and extensions."""

import zipfile

import pytest

THEMES = [
    "furo",
    "pydata_sphinx_theme",
    "sphinx_book_theme",
    "sphinx_rtd_theme",
    "alabaster",
    "shibuya",
]
POST = "---\ndate: 2024-01-01\n---\n# A post\n\nIt has $x^2$ in it.\n"
FILES = {
    "index.md": "# Home\n\n```{toctree}\nguide\n```",
    "guide.md": "# Guide\n",
    "blogs/post.md": POST,
    "blogs/draft.md": "---\ndraft: true\n---\n# Secret\n",
}


def blog_links(build, page="guide"):
    return [a.get_text().strip() for a in build.page(page).select("a[href='blogs/index.html']")]


@pytest.mark.parametrize("theme", THEMES)
def test_every_page_leads_to_the_blog_and_its_feed(site, theme):
    build = (
        site.configure(html_theme=theme, html_baseurl="https://example.org/").write(FILES).build()
    )
    assert build.warnings == []
    assert set(blog_links(build)) == {"Blog"}
    for page in ("guide", "blogs/post", "blogs/index"):
        (feed,) = build.page(page).head.select("link[type='application/atom+xml']")
        assert feed["href"] == "https://example.org/blogs/atom.xml"
    head = build.page("blogs/post").head
    assert (
        len(head.select("meta[name=description]")) == len(head.select("[property='og:title']")) == 1
    )


@pytest.mark.parametrize("entries", ["", "- file: blogs/index\n- file: blogs/draft.md\n"])
def test_an_external_toc_may_name_the_blog_or_leave_it_out(site, entries):
    site.configure(extensions=["sphinx_external_toc", "benchpost"], html_theme=THEMES[1])
    toc = f"root: index\nentries:\n- file: guide\n{entries}"
    build = site.write({**FILES, "index.md": "# Home\n", "_toc.yml": toc}).build()
    assert build.warnings == []
    assert set(blog_links(build)) == {"Blog"}
    assert "draft" not in build.text("index.html")


def test_single_file_outputs_include_the_posts(site):
    site.configure(html_theme="alabaster", version="1", copyright="The maintainers")
    site.write({**FILES, "guide.md": "# Guide\n\n```{news}\n```"})
    single = site.build("singlehtml")
    page = single.page()
    assert page.find(id="document-blogs/post")
    assert page.select("a[href='#document-blogs/post']")
    latex = site.build("latex")
    assert r"\chapter{A post}" in latex.text("test.tex")
    epub = site.build("epub")
    with zipfile.ZipFile(epub.out / "Test.epub") as book:
        assert b"blogs/post.xhtml" in book.read("toc.ncx")
    assert single.warnings == latex.warnings == epub.warnings == []


def test_a_listing_loads_mathjax_for_its_summaries(site):
    build = site.configure(extensions=["sphinx.ext.mathjax", "benchpost"]).write(FILES).build()
    assert build.page("blogs/index").select("script[src*=mathjax]")
    assert not build.page("guide").select("script[src*=mathjax]")


def test_ablog_still_finds_its_posts(site):
    site.configure(extensions=["myst_parser", "ablog", "benchpost"], html_theme="alabaster")
    post = (
        "---\nblogpost: true\norphan: true\ndate: Mar 04, 2021\nauthor: Us\n---\n# Theirs\n\nText."
    )
    build = site.write({"index.md": "# Home\n\n```{postlist}\n```", "posts/a.md": post}).build()
    assert "Theirs" in build.body().get_text()
    assert "Theirs" in build.text("blog/author/us.html")
    assert site.build().files().keys() == build.files().keys()
