"""What the preview says of a page that is not there."""

import pytest

from benchpost.serve.missing import Explanation, PageHistory
from benchpost.serve.model import Outcome, SourcePage


def lines(text):
    return frozenset(map(ord, text))


def explain(*builds):
    """Each build is written as ``name:title:content`` for each page. A character is a line."""
    history = PageHistory()
    for build in builds:
        rows = (page.split(":") for page in build.split())
        pages = {
            name: SourcePage(f"{name}.md", title, text, lines(text)) for name, title, text in rows
        }
        history.record(Outcome(pages=pages))
    found = history.explain("a")
    return found.title.split()[-1], found.new_path


@pytest.mark.parametrize(
    ("builds", "expected"),
    [
        (["b:B:2"], ("yet", "")),
        (["a:A:1", ""], ("deleted", "")),
        (["a:A:1", "b:B:2"], ("deleted", "")),
        (["a::1", "b::2"], ("deleted", "")),
        (["a:A:1 b:A:1", "b:A:1"], ("deleted", "")),
        (["a:A:1", "b:A:2 c:A:3"], ("deleted", "")),
        (["a:A:1", "b:A:1", ""], ("deleted", "")),
        (["a:A:1", "b:A:1 c:A:2"], ("renamed", "b")),
        (["a:A:1", "b:A:2"], ("renamed", "b")),
        (["a:A:123", "b:B:124 c:C:156"], ("renamed", "b")),
        (["a:A:123", "b:B:145"], ("deleted", "")),
        (["a:A:1", "", "b:A:1"], ("renamed", "b")),
        (["a:A:1", "b:A:1", "b:B:2", "c:B:2"], ("renamed", "c")),
        (["b:A:1", "a:A:1", "b:A:1"], ("renamed", "b")),
        (["a:A:1", "b:A:1", "a:A:1", ""], ("deleted", "")),
    ],
)
def test_what_became_of_a_page(builds, expected):
    assert explain(*builds) == expected


def test_names_stay_text():
    html = Explanation("Title", "<b>$x.md", '图 "#.html').html().decode()
    assert "&lt;b&gt;$x.md" in html
    assert 'href="/%E5%9B%BE%20%22%23.html"' in html
