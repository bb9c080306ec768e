"""A Benchpost site against HTML in a theme that the code has never heard of."""

import pytest

from benchpost.diff import sites
from benchpost.diff.compare import Version, compare
from benchpost.diff.report import FORMATS, Change
from benchpost.diff.sites import BuiltSite
from benchpost.util.problems import InputError
from tests.importer.sources import write
from tests.sites import Site, picture

THEME = """\
<html><head><title>%(title)s | Notes</title><link rel="stylesheet" href="/notes/x.css">
<script src="https://cdn.example/mathjax.js"></script></head><body>
<div class="a"><a href="/notes/">Notes</a><ul><li><a href="/notes/one/">One</a></li>
<li><a href="/notes/two/">Two</a></li></ul></div>
<div class="b"><div class="c"><h1>%(title)s</h1>%(byline)s</div><div class="d">%(body)s</div></div>
<div class="e"><p>Made with care, and with a generator of our own.</p></div></body></html>
"""
ONE = r"""
<p>It's the "first" page -- with <a href="../two/#deep">a link</a> and \(x^2\) in it.<sup><a
href="#fn1">1</a></sup></p><h2 id="usage">Usage <a href="#usage">#</a></h2>
<table><tr><td><pre>1
2</pre></td><td><pre>run()
stop()</pre></td></tr></table><p><img src="/notes/img/plot.png"></p>
<table><tr><th>A</th><th>B</th></tr><tr><td>1</td><td>2</td></tr></table>
<ol><li id="fn1">A remark. <a href="#ref1">↩</a></li></ol>
"""
POST = "<p>The post has a first paragraph.</p><p>And then it has a second one.</p>"


def themed(title, body, byline=""):
    return THEME % {"title": title, "body": body, "byline": byline}


OLD = {
    "index.html": themed("Notes", "<p>Welcome to all of our notes.</p>"),
    "one/index.html": themed("One", ONE),
    "two/index.html": themed("Two", '<h2 id="deep">Deep</h2><p>The second page.</p>'),
    "2/index.html": "<META HTTP-EQUIV=Refresh CONTENT=\"0;URL='/notes/two/'\">",
    "p/1.html": themed("A post", POST, '<p>4 March 2024 <a rel="author" href="#">Ada</a></p>'),
    "img/plot.png": picture(),
    "x.css": "",
}
NEW = {
    "index.md": "# Notes\n\nWelcome to all of our notes.\n\n```{toctree}\n:hidden:\none\ntwo\n```",
    "one.md": """
        ---
        redirect_from: /one/
        ---
        # One

        It's the "first" page -- with [a link](two.md#deep) and $x^2$ in it.[^1]

        ## Usage

        ```
        run()
        stop()
        ```

        ![](img/plot.png)

        | A | B |
        |---|---|
        | 1 | 2 |

        [^1]: A remark.
        """,
    "two.md": "---\nredirect_from: [/two/, /2/]\n---\n# Two\n\n## Deep\n\nThe second page.",
    "blogs/post.md": """
        ---
        date: 2024-03-04
        authors: Ada
        redirect_from: /p/1.html
        ---
        # A post

        The post has a first paragraph.

        And then it has a second one.
        """,
    "img/plot.png": picture(),
}


def differences(tmp_path, old=(), edits=(), **settings):
    files = dict(NEW)
    for before, after in dict(edits).items():
        [path] = (p for p, text in files.items() if isinstance(text, str) and before in text)
        files[path] = files[path].replace(before, after)
    site = Site(tmp_path).configure(benchpost_public_files=["img"], **settings).write(files)
    before = Version(BuiltSite(write(tmp_path / "old", OLD | dict(old))))
    found = compare(before, Version(BuiltSite(site.build().out), site.src))
    return {(one.kind, one.message) for one in found if one.cause != "list"}


def test_a_faithful_move_is_silent(tmp_path):
    assert differences(tmp_path) == set()


def test_each_loss_in_a_move_is_named(tmp_path):
    edits = {
        "[a link](two.md#deep)": "a link",
        "$x^2$": "x^2",
        "![](img/plot.png)": "",
        "|---|---|": "",
        "authors: Ada": "",
        "2024-03-04": "2024-04-03",
        "## Deep": "**Deep**",
        "And then it has a second one.": "",
        "[/two/, /2/]": "/two/",
        "one\ntwo": "two\none",
    }
    found = differences(tmp_path, {"talk.pdf": b"%PDF"}, edits)
    assert {kind for kind, _ in found} == {
        *(Change.LOST_LINK, Change.LOST_FORMULA, Change.LOST_PICTURE, Change.RAW_MARKUP),
        *(Change.LOST_AUTHOR, Change.LOST_DATE, Change.LOST_ANCHOR, Change.LOST_TEXT),
        *(Change.LOST_ADDRESS, Change.LOST_NAVIGATION),
    }, found
    assert {text for kind, text in found if kind == Change.LOST_ADDRESS} == {"/2/", "/talk.pdf"}
    assert (Change.LOST_DATE, "2024-03-04 → 2024-04-03") in found


def test_words_beside_the_article_are_not_lost_in_silence(tmp_path):
    old = {"p/1.html": themed("A post", POST, "<p>Funded by Acme</p>")}
    [(kind, message)] = differences(tmp_path, old)
    assert kind == Change.LOST_TEXT
    assert "Funded by Acme" in message


TABS = """
::::{tab-set}
:::{tab-item} pip
Install it with pip, as usual.
:::
:::{tab-item} uv
Or let uv find the version.
:::
::::
"""
NUMBERED = "<table><tr><td><pre>1\n2</pre></td><td><pre>a()\nb()</pre></td></tr></table>"
SAME_TO_READERS = {
    "labels of tabs in a row": (
        '<input id="t1"><label>pip</label><label>uv</label><p>Install it with pip, as usual.</p>'
        '<div role="tabpanel" hidden>Or let uv find the version.</div>',
        TABS,
    ),
    "line numbers": (f"<pre><code>{NUMBERED}</code></pre>", "```\na()\nb()\n```"),
    "a permalink in full": ('<h2><a href="/notes/two/#deep">#</a>More</h2>', "## More"),
    "a link in a drawing": ('<svg><a xlink:href="/notes/"><text>A</text></a></svg>', ""),
    "a sentence that is said twice": (
        "<p>So – twice.</p><p>Between.</p><p>So – twice.</p>",
        "So -- twice.\n\nBetween.\n\nSo -- twice.",
    ),
    "a diagram": ('<pre class="mermaid">graph TD; a-->b</pre>', "```mermaid\ngraph TD; a-->b\n```"),
    "dots": ("<ul><li>…</li></ul>", "- ..."),
    "a box's title": ("<p>NOTE</p><p>Mind this.</p>", "> [!NOTE]\n> Mind this."),
    "an emoji": ('<p>Done <img class="emoji" alt="🎉" src="//e.example/1.png"></p>', "Done 🎉"),
    "a footnote used twice": (
        '<p>A<sup><a href="#n">1</a></sup> B<sup><a href="#n">1</a></sup></p><p id="n">So.</p>',
        "A[^n] B[^n]\n\n[^n]: So.",
    ),
    "a tagged formula": (r"<p>\[x \tag{A}\]</p>", r"$$x \tag{A}$$"),
    "a list of posts below a text": (
        '<p>More of its own words.</p><ul><li><a href="/notes/p/1.html">A post</a>: 4 Mar 2024',
        "More of its own words.\n\n```{news}\n```",
    ),
    "a heading like the title": ("<h2>Two</h2><p>More words.</p>", "## Two\n\nMore words."),
}


def with_more(tmp_path, html, markdown):
    """The differences, if the second page ends with these."""
    end = "The second page."
    old = {"two/index.html": OLD["two/index.html"].replace(f"{end}</p>", f"{end}</p>{html}")}
    return differences(tmp_path, old, {end: f"{end}\n\n{markdown}"})


@pytest.mark.parametrize("name", SAME_TO_READERS)
def test_another_way_to_show_the_same_is_silent(tmp_path, name):
    assert with_more(tmp_path, *SAME_TO_READERS[name]) == set()


def test_a_number_in_the_text_is_not_counted_among_harmless_changes(tmp_path):
    figure = '<figure><img src="/notes/img/plot.png"><figcaption>Times</figcaption></figure>'
    text = "On our machine, the whole test needs %s cores to run."
    html = f"{figure}<p>{text % 4}</p><p>The steps are: 1. Build it.</p>"
    markdown = f"![](img/plot.png)\n\nFigure: Times\n\n{text % ''}\n\n"
    found = with_more(tmp_path, html, f"{markdown}The steps are:\n1. Build it.")
    assert {(kind, message.partition('"')[0]) for kind, message in found} == {
        (Change.CHANGED, "a caption's label, "),
        (Change.CHANGED, "markup no longer shows, "),
        (Change.LOST_TEXT, ""),
    }


def test_a_date_in_a_heading_is_compared(tmp_path):
    old = {"p/1.html": themed("A post", POST, "<h3>5 March 2024</h3>")}
    assert differences(tmp_path, old) == {(Change.LOST_DATE, "2024-03-05 → 2024-03-04")}


def test_the_owner_in_every_pages_head_is_no_author(tmp_path):
    head = '<meta name="author" content="Acme"><title>'
    old = {"two/index.html": OLD["two/index.html"].replace("<title>", head)}
    assert differences(tmp_path, old) == set()


def test_a_list_of_posts_that_show_no_date_is_not_compared(tmp_path):
    entry = '<li>4 Mar 2024: <a href="/notes/p/1.html">A post</a></li>'
    old = {
        "p/1.html": themed("A post", POST),
        "index.html": themed("Notes", f"<ul>{entry * 4}</ul>"),
    }
    edits = {"Welcome to all of our notes.": "```{news}\n```"}
    assert differences(tmp_path, old, edits) == set()


def test_odd_pages_are_read(tmp_path):
    old = {
        "a.html": '<meta http-equiv="refresh" content="0; url=b.html">',
        "b.html": '<meta http-equiv="refresh" content="0; url=a.html">',
        "deep.html": "<div>" * 3000 + 'Deep <a href="http://[">words</a>',
        "empty.html": "",
        "latin.html": b"<title>Caf\xe9</title><p>Caf\xe9",
        "frames.html": "<frameset></frameset>",
    }
    lost = {message.split()[0] for _, message in differences(tmp_path, old)}
    assert lost == {"/deep.html", "/empty.html", "/latin.html", "/frames.html"}


def test_limits(tmp_path, monkeypatch):
    folder = write(tmp_path, {"index.html": "x" * 1_000_001, "other.html": ""})
    monkeypatch.setattr(sites, "MAX_PAGE_MEGABYTES", 1)
    with pytest.raises(InputError, match="over the limit of 1 MB"):
        BuiltSite(folder).page("index.html")
    monkeypatch.setattr(sites, "MAX_FILES", 1)
    with pytest.raises(InputError, match="more than 1 files"):
        BuiltSite(folder)


def test_an_author_whom_only_the_head_named_is_no_loss(tmp_path):
    head = '<meta name="author" content="map[name:Grace]"><title>'
    post = themed("A post", POST, "<p>4 March 2024</p>").replace("<title>", head)
    assert differences(tmp_path, {"p/1.html": post}) == set()


def test_an_archive_that_shows_one_whole_post_is_not_compared_with_it(tmp_path):
    body = f'{POST}<p>See <a href="/notes/two/">two</a>.</p>'
    old = {
        "p/1.html": themed("A post", body, "<p>4 March 2024</p>"),
        "2024/index.html": themed("2024", body, '<a href="/notes/p/1.html">A post</a>'),
    }
    edits = {
        "redirect_from: /p/1.html": "redirect_from: [/p/1.html, /2024/]",
        "a second one.": "a second one.\n\n        See [two](../two.md).",
    }
    assert differences(tmp_path, old, edits) == set()


def test_a_full_link_to_a_site_that_never_named_its_host(tmp_path):
    link = '<a href="https://example.org/notes/two/">all</a>'
    old = {"index.html": OLD["index.html"].replace("to all of", f"to {link} of")}
    edits = {"to all of": "to [all](two.md) of"}
    assert differences(tmp_path, old, edits, html_baseurl="https://example.org/notes/") == set()


def test_a_page_of_the_menu_that_became_a_post(tmp_path):
    names = ("index.html", "one/index.html", "two/index.html")
    old = {name: OLD[name].replace('two/">Two', 'p/1.html">Us') for name in names}
    old["p/1.html"] = themed("A post", POST)
    assert (Change.LOST_NAVIGATION, '"Us" is in no menu') in differences(tmp_path, old)


def test_what_one_template_or_time_zone_did_shares_a_line(tmp_path):
    old = {"index.html": OLD["index.html"]}
    new = {"index.md": "# Notes\n\nWelcome to all of our notes."}
    for day in (11, 12, 13):
        text = f"Entry {day} has enough words to be the article of its page."
        shown = f'<p>{text}</p><iframe src="https://video.example/{day}"></iframe>'
        old[f"{day}.html"] = themed(f"Day {day}", shown, f"<p>{day + 1} March 2024</p>")
        header = f"---\ndate: 2024-03-{day}\nredirect_from: /{day}.html\n---\n# Day {day}"
        new[f"blogs/{day}.md"] = f"{header}\n\n{text}\n\n{{% clip n{day} %}}"
    site = Site(tmp_path).write(new)
    before = Version(BuiltSite(write(tmp_path / "old", old)))
    report = FORMATS["text"](compare(before, Version(BuiltSite(site.build().out), site.src)))
    for label in ("date", "picture", "raw markup"):
        [line] = (line for line in report.split("\n") if f": {label}: " in line)
        assert line.endswith("(and 2 more like it)")


def test_a_lead_that_is_now_the_summary_below_the_title(tmp_path):
    lead = "Why one more post was needed"
    old = {"p/1.html": themed("A post", f"<p>{lead}</p>{POST}", "<p>4 March 2024</p>")}
    assert differences(tmp_path, old, {"authors: Ada": f"summary: {lead}"}) == set()


def test_a_sequel_in_the_words_of_the_post_that_it_links_to_is_no_list(tmp_path):
    said = [f"word{number}" for number in range(40)]
    sequel = f'<p><a href="/notes/p/1.html">A post</a> {" ".join(reversed(said))}</p>'
    excerpt = f'<p><a href="/notes/p/1.html">A post</a> {" ".join(said[:25])}…</p>'
    old = {
        "p/1.html": themed("A post", f"<p>{' '.join(said)}</p>"),
        "p/2.html": themed("A sequel", sequel),
        "list.html": themed("All", excerpt),
    }
    site = BuiltSite(write(tmp_path, OLD | old))
    assert not site.teasers("p/2.html")
    assert set(site.teasers("list.html").values()) == {"p/1.html"}


def test_a_sentence_between_raw_tags_is_not_lost(tmp_path):
    text = "Every word of this is still there."
    raw = f"{{% quote a b c d e f g h i j k l %}} {text} {{% endquote %}}"
    html = f"<blockquote><p>{text}</p><footer>Ada</footer></blockquote>"
    lost = {said for kind, said in with_more(tmp_path, html, raw) if kind == Change.LOST_TEXT}
    assert lost == {'"Ada"'}
