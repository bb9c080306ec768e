"""A small blog for the tests of feeds and metadata."""

from urllib.parse import unquote, urldefrag

from tests.news.samples import link_post, post
from tests.sites import picture

SITE = "https://example.org/en/stable/"
TITLE = 'Fast </script> & "safe"'

NESTED = """
    Read [the guide](../../guide.md#part) and [the end](#the-end) of this very long post.

    ![A plot](plot.png) and [the data](data.csv)

    ![Light](plot.png#gh-light-mode-only) ![Dark](dark.png#gh-dark-mode-only)

    ## The end

    Last words.
    """

FILES = {
    "guide.md": "---\norphan: true\nsummary: How to do it\n---\n# Guide\n\n## Part\n",
    "x.png": picture(),
    "authors.yml": "Bob: {url: 'https://example.com/bob', affiliation: The lab}",
    "news.yml": """
        - {date: 2025-10, text: "A *talk*, with [notes](guide.md)", items: [Inner]}
        - {date: 2020-01-01, title: Twice, pinned: true}
        - {date: 2020-01-01, title: Twice}
        """,
    "blogs/README.md": "# Our blog\n",
    "blogs/deep/plot.png": picture(),
    "blogs/deep/dark.png": picture(colour="black"),
    "blogs/deep/data.csv": "a,b\n",
    "blogs/deep/nested post.md": post(
        f"'{TITLE}'", "2024-03-04 23:30:00 -05:00", NESTED,
        tags="a, 中文", author="Ann, Bob", excerpt='""', image="/x.png", updated="2024-06-01",
    ),
    "blogs/month.md": post("Month", "2023-10", tags="a"),
    "blogs/month.ja.md": post("月", "2023-10"),
    "blogs/away.md": link_post("Away", "2022-01-02", "https://example.com/away", summary="Gone"),
    "blogs/draft.md": post("Unfinished", "2024-01-01", draft="true", tags="hidden"),
    "blogs/future.md": post("Unfinished", "2999-01-01"),
}  # fmt: skip


def built_file(build, url):
    """The file that an absolute URL on the site names, which must exist."""
    assert url.startswith(SITE)
    path = build.out / unquote(urldefrag(url).url.removeprefix(SITE))
    path = path / "index.html" if url.partition("#")[0].endswith("/") else path
    assert path.is_file(), url
    return path
