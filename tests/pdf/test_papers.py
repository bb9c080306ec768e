"""One post as a paper: from the command line, and beside its web page."""

import pytest
from click.testing import CliRunner

from benchpost.cli import main
from tests.pdf.printed import SITE_URL, Printed
from tests.sites import picture

POST = """
---
date: 2024-03-05
authors: [The kernel team, The runtime team]
summary: What six bits can do.
---
# Six bits

Opening words, and [another post](../other.md).

## Results

![](plot.png)

::::{tab-set}
:::{tab-item} Tab label
Tab words.
:::
::::

```{only} html
For screens.
```
"""
FILES = {
    "blogs/fp6/README.md": POST,
    "blogs/fp6/plot.png": picture(),
    "blogs/other.md": "---\ndate: 2024-01-01\n---\n# Other\n\nIts only words.\n",
}


def run(site, *arguments):
    return CliRunner().invoke(main, ["pdf", str(site.src), *arguments])


def test_a_page_is_printed_as_a_paper_beside_the_book(site):
    site.write(FILES)
    assert run(site, "--strict").exit_code == 0
    assert run(site, "--strict", "--page", "blogs/fp6/").exit_code == 0
    out = site.src / "_build/pdf"
    assert [path.name for path in out.glob("*.pdf")] == ["test.pdf"]
    paper = Printed(out / "pages/blogs/fp6/README.pdf")
    assert paper.text.startswith(
        "Test Six bits The kernel team, The runtime team March 5, 2024 What six bits can do. Open"
    )
    assert paper.outline == [(0, "Results", 0)]
    metadata = paper.reader.metadata
    assert (metadata.title, metadata.author) == ("Six bits", "The kernel team, The runtime team")


def test_a_mistyped_page_is_a_wrong_call(site):
    result = run(site.write(FILES), "--page", "blogs/othr")
    assert result.exit_code == 2
    assert 'did you mean "blogs/other"' in result.output


def test_a_draft_is_not_printed(site):
    site.write({"blogs/draft.md": "---\ndraft: true\n---\n# Draft\n"})
    assert run(site, "--page", "blogs/draft.md").exit_code == 1
    assert not list(site.src.rglob("*.pdf"))


def test_strict_makes_a_warning_fail(site):
    site.write({"index.md": "# Home\n\n![](a.png)\n", "a.png": b"corrupt"})
    assert (run(site).exit_code, run(site, "--strict").exit_code) == (0, 1)


@pytest.mark.parametrize(("builder", "other"), [("html", "other.html"), ("dirhtml", "other/")])
def test_the_byline_links_to_the_posts_own_pdf(site, builder, other):
    site.configure(benchpost_pdf_per_post=True, html_baseurl=SITE_URL).write(FILES)
    build = site.build(builder)
    assert build.warnings == []
    href = build.page("blogs/fp6/README").find("a", string="PDF")["href"]
    paper = Printed(build.app.builder.get_output_path("blogs/fp6/README").parent / href)
    assert paper.text.endswith("Results Tab label Tab words.")
    assert paper.links(0)["another post"] == f"{SITE_URL}blogs/{other}"
    assert Printed(build.out / "_pdf/blogs/other.pdf").text.count("Its only words") == 1
    url = build.page("blogs/other").find("meta", attrs={"name": "citation_pdf_url"})["content"]
    assert url.rpartition("/")[0] == f"{SITE_URL}blogs/{other}".rpartition("/")[0]
    assert build.files()[url.removeprefix(SITE_URL)] == build.files()["_pdf/blogs/other.pdf"]


def test_a_posts_pdf_gives_way_to_the_users_file_of_that_name(site):
    site.configure(benchpost_pdf_per_post=True, benchpost_public_files=["blogs/other.pdf"])
    files = {"blogs/other.md": FILES["blogs/other.md"], "blogs/other.pdf": b"The slides"}
    build = site.write(files).build()
    assert build.warnings == []
    assert build.text("blogs/other.pdf") == "The slides"
    assert build.page("blogs/other").find("a", string="PDF")["href"] == "other.html.pdf"
    assert "Its only words" in Printed(build.out / "blogs/other.html.pdf").text


def test_only_changed_posts_are_typeset_again(site, monkeypatch):
    import typst

    calls, compile_ = [], typst.compile_with_warnings
    monkeypatch.setattr(
        typst, "compile_with_warnings", lambda *a, **k: calls.append(a) or compile_(*a, **k)
    )

    def count(files=None, **overrides):
        calls.clear()
        build = site.write(files or {}).build(**overrides)
        return len(calls), build

    def pdfs(build):
        return {name: data for name, data in build.files().items() if name.endswith(".pdf")}

    site.configure(benchpost_pdf_per_post=True)
    assert count(FILES)[0] == 2
    assert count()[0] == 0
    assert count({"blogs/other.md": FILES["blogs/other.md"]})[0] == 0
    typeset, build = count({"blogs/fp6/plot.png": picture(colour="red")})
    assert typeset == 1
    (build.out / "_pdf/blogs/other.pdf").unlink()
    typeset, build = count()
    assert typeset == 1
    assert pdfs(build) == pdfs(site.build(into="clean"))
    assert count(benchpost_pdf_paper="a5")[0] == 2
    assert pdfs(count(benchpost_pdf_per_post=False)[1]) == {}


def test_a_posts_pdf_warns_on_every_build_and_repeats_none_of_the_websites(site):
    post = "---\ndate: 2024-01-01\n---\n# Post\n\n![](a.png)\n\n{ref}`nowhere`\n"
    site.configure(benchpost_pdf_per_post=True).write({"blogs/a.md": post, "blogs/a.png": b"no"})
    first = site.build().warnings
    assert sum("cannot print the picture" in warning for warning in first) == 1
    assert sum("nowhere" in warning for warning in first) == 1
    assert site.build().warnings == first
