import pytest

from benchpost.blog.rendering import move_links
from benchpost.util.urls import rebase

TEXT = ' href="text" &lt;a src="b"'


def test_only_relative_addresses_in_tags_are_rebased():
    kept = f'<a href="#top"><a href="/x"><a href="mailto:a@example.org">{TEXT}'
    assert rebase(kept, "/v1/404.html", keep=("#",)) == kept
    assert move_links(kept, "a/b/", "c.html") == kept


@pytest.mark.parametrize(
    "tag",
    [
        '<img alt="a > b" src="{}?v=1&amp;w#x">',
        '<source srcset="{0} 1x, {0} 2x">',
        '<object data="{}">',
    ],
)
def test_every_kind_of_address_moves(tag):
    html = tag.format("../a.png")
    assert rebase(html, "/v1/404/") == tag.format("/v1/a.png")
    assert move_links(html, "v1/b/", "c.html") == tag.format("v1/a.png")
