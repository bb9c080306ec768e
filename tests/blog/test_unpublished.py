"""What only a preview shows is marked wherever it appears, until it is published."""

import pytest

from tests.sites import Site

TABLE = """
:::{benchmark} Times
:name: times

| Set-up | Time  |
|--------|-------|
| Cache  | 80 ms |
:::
"""


def post(title, date, more="", text="Words."):
    return f"---\ndate: {date}\ntags: [speed]\n{more}---\n# {title}\n\n{text}\n"


UNPUBLISHED = {
    "guide.md": f"---\ndraft: true\n---\n# Guide\n\n## Part\n{TABLE}",
    "blogs/old.md": post("Old", "2023-01-01", "draft: true\n"),
    "blogs/mid.zh.md": post("中", "2024-01-01", "draft: true\n"),
    "blogs/new.md": post("New", "2999-01-01"),
}
QUOTE = "{bench}`times[Cache][Time]`"
OTHERS = {
    "index.md": "# Home\n\n```{news}\n```\n\n```{toctree}\nfirst\nNamed <guide>\nlast\n"
    "blogs/new\n```\n",
    "first.md": f"# First\n\nIt takes {QUOTE}.\n",
    "last.md": "# Last\n",
    "cards.md": "---\norphan: true\n---\n# Cards\n\n```{news}\n:style: cards\n```\n",
    "blogs/mid.md": post("Mid", "2024-01-01", f"summary: Takes {QUOTE}\n"),
    "news.yml": """
        - {date: 2999-02-02, text: Later}
        - {date: 2022-04-01, title: Announced, link: guide.md}
        - {date: 2022-03-01, text: "Read [this](blogs/old.md) now"}
        - {date: 2022-02-01, text: Plain}
    """,
}


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    site = Site(tmp_path_factory.mktemp("unpublished")).configure(benchpost_preview=True)
    return site.write(UNPUBLISHED | OTHERS)


@pytest.fixture(scope="module")
def build(site):
    build = site.build()
    assert build.warnings == []
    return build


def texts(build, page, selector):
    return [" ".join(found.text.split()) for found in build.page(page).select(selector)]


def test_news_entries(build):
    lines = texts(build, "index", ".bp-news li:has(.bp-badge)")
    endings = ["Later Scheduled", "New Scheduled", "Old Draft", "Announced Draft", "now Draft"]
    assert [" ".join(line.split()[-2:]) for line in lines] == endings
    labels = texts(build, "cards", ".bp-card-details:has(time) .bp-badge")
    assert labels == ["Scheduled"] * 2 + ["Draft"] * 3


@pytest.mark.parametrize("tree", [".sidebar-tree", ".toctree-wrapper"])
def test_toctrees(build, tree):
    assert texts(build, "index", f"{tree} .bp-draft > a") == ["Named"]
    assert texts(build, "index", f"{tree} .bp-scheduled > a") == ["New"]


def test_previous_next_related_and_languages(build):
    assert texts(build, "last", ".bp-related-pages .title") == ["Guide Draft", "New Scheduled"]
    assert texts(build, "guide", ".bp-related-pages .title") == ["First", "Last"]
    for place in (".bp-adjacent [lang]", ".bp-related li"):
        assert sorted(texts(build, "blogs/mid", place)) == ["New Scheduled", "Old Draft"]
    assert texts(build, "blogs/mid", ".bp-languages .bp-badge") == ["Draft"]


def test_a_quote_from_a_draft(build):
    assert texts(build, "first", ".bp-quote") == ["80 ms Draft"]
    assert "Takes 80 ms (Draft)" in texts(build, "cards", ".bp-card-summary")


def test_publishing_removes_every_mark_and_withdrawing_restores_it(tmp_path, build):
    site = Site(tmp_path).configure(benchpost_preview=True).write(UNPUBLISHED | OTHERS)
    site.build()
    drafts = {name: text for name, text in UNPUBLISHED.items() if "draft: true" in text}
    site.write({name: text.replace("draft: true", "draft: false") for name, text in drafts.items()})
    pages = {name: html for name, html in site.build().files().items() if name.endswith(".html")}
    assert [name for name, html in pages.items() if b"Draft" in html or b"bp-draft" in html] == []
    again = site.write(drafts).build()
    assert [name for name in pages if again.text(name) != build.text(name)] == []
