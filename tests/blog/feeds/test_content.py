"""What a feed reader is given, without a build."""

import json
from datetime import UTC, datetime
from xml.etree import ElementTree

import feedparser
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchpost.blog.feeds import formats
from benchpost.blog.feeds.content import feed_html
from benchpost.blog.feeds.formats import Feed, FeedEntry, Person, stable_id

FOLDER = "https://example.org/en/stable/blogs/"
PAGE = f"{FOLDER}post.html"


@pytest.mark.parametrize(
    ("body", "shown"),
    [
        (
            '<h1>T<a class="headerlink">¶</a></h1><h2>S<a class="headerlink">¶</a></h2>',
            "<h2>S</h2>",
        ),
        ('<a href="#x">a</a>', f'<a href="{PAGE}#x">a</a>'),
        ('<a href="b.html?c=1&amp;d">a</a>', f'<a href="{FOLDER}b.html?c=1&amp;d">a</a>'),
        ('<a href="mailto:a@example.org">a</a>', '<a href="mailto:a@example.org">a</a>'),
        ('<a href="http://[">a</a>', '<a href="http://[">a</a>'),
        ('<img src="//example.com/a.png">', '<img src="https://example.com/a.png">'),
        ('<img srcset="a.png, b.png 2x">', f'<img srcset="{FOLDER}a.png, {FOLDER}b.png 2x">'),
        ('<video poster="a.png"></video>', f'<video poster="{FOLDER}a.png"></video>'),
        ('<p><img class="only-dark" src="d.png">a</p>', "<p>a</p>"),
        ('<div class="bp-chrome only-dark"><button><style></style></button></div>a', "a"),
        ("<script>go()</script><style>p {}</style>a", "a"),
        ('<iframe src="https://e.org/v" title="V"></iframe>', '<a href="https://e.org/v">V</a>'),
        (
            '<div class="highlight"><pre><i class="linenos">1</i><b>a</b> &lt; "b"</pre></div>',
            '<div class="highlight"><pre><code>a &lt; "b"</code></pre></div>',
        ),
        (
            '<input type="radio"><label class="sd-tab-label">One</label>',
            "<p><strong>One</strong></p>",
        ),
        ("<p>href=&quot;a&quot; &lt;b&gt;</p>", '<p>href="a" &lt;b&gt;</p>'),
    ],
)
def test_content_needs_no_stylesheet_script_or_base_url(body, shown):
    assert feed_html(body, PAGE) == shown


@settings(max_examples=40)
@given(
    st.lists(st.sampled_from([*"a<>&\"'\x00\x0c\ufffe中😀", "]]>", "<b>", "&amp;"])).map("".join)
)
def test_any_text_stays_text(noise):
    text = f"a{noise}z"
    moment = datetime(2024, 1, 2, tzinfo=UTC)
    entry = FeedEntry(
        "urn:x:1", text, PAGE, moment, moment, "<p>a</p>", text, (Person(text),), (text,)
    )
    feed = Feed("urn:x:0", text, PAGE, PAGE, text, "en", (entry,))
    atom = formats.atom(feed)
    assert not feedparser.parse(atom).bozo
    legal = text.translate(dict.fromkeys(map(ord, "\x00\x0c\ufffe")))
    root = ElementTree.fromstring(atom)
    assert {node.text for tag in ("title", "name") for node in root.iterfind(f".//{{*}}{tag}")} == {
        legal
    }
    assert root.find(".//{*}category").get("term") == legal
    assert json.loads(formats.json_feed(feed))["items"][0]["title"] == text


def test_the_recipe_for_ids_never_changes():
    known = "urn:uuid:09cf3e6e-031f-51b6-ab2e-023fb07b0580"
    assert stable_id("https://example.org/en/stable/", "blogs/offload") == known
    assert stable_id("http://example.org/en/stable/", "blogs/offload") == known
    assert stable_id("https://example.org/other/", "blogs/offload") != known
