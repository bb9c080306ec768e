import pytest

from benchpost.importer.jekyll import kramdown
from benchpost.importer.markup import html_blocks


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (
            "<div>\n\n    <p>a</p>\n\n    b\n</div>\n\n    code",
            "<div>\n\n<p>a</p>\n\nb\n</div>\n\n    code",
        ),
        (
            "<div>\n\n    ```c\n    a\n      b\n    ```\n</div>",
            "<div>\n\n```c\na\n  b\n```\n</div>",
        ),
        ("<div>\n\n    <pre>a\n      b</pre>\n</div>", "<div>\n\n<pre>a\n      b</pre>\n</div>"),
        ('<img src="a"\n\n  alt="b">', '<img src="a"\n  alt="b">'),
        ("<br>\n## A\n<p>\nb *c*\n</p>\n*d*", "<br>\n\n## A\n<p>\nb *c*\n</p>\n\n*d*"),
        ('<img src="a">\n*Caption*', '<img src="a">\n\n*Caption*'),
        ("<hr>\n```\n<br>\n*a*\n```", "<hr>\n\n```\n<br>\n*a*\n```"),
        (r"Let $$a \text{if $z$}$$ be", r"Let $`a \text{if $z$}`$ be"),
        (r"$$a \text{if $z$}$$", r"$$a \text{if $z$}$$"),
        ("[^a]: [b][c]\n[c]: /d", "[^a]: [b][c]\n\n[c]: /d"),
        ("<table><td>f(x)**2 + g(x)**2</table>", "<table><td>f(x)**2 + g(x)**2</table>"),
        ("| a | b |\n| c | d |", "| | |\n|---|---|\n| a | b |\n| c | d |"),
        (
            "|---\n| a | b\n|:-+-:\n| c | d\n|===\n| e | f",
            "| a | b|\n|:---|---:|\n| c | d|\n| e | f|",
        ),
        ("| a |\n| b |\n|---|\n| c |", "| a |\n|---|\n| b |\n| c |"),
        ("| a |\n|---|\n| `b|c` | d |", "| a | |\n|---|---|\n| `b\\|c` | d |"),
        ("{::nomarkdown}<b>a</b>{:/}", "<b>a</b>"),
        ("- a\n^\n- b", "- a\n<!-- -->\n- b"),
        ("*[GPU]: Graphics processor", "\n**GPU**: Graphics processor\n"),
        ("% of the time", "\\% of the time"),
    ],
)
def test_what_commonmark_would_misread_is_rewritten(before, after):
    assert kramdown.convert(before) == after


@pytest.mark.parametrize(
    "text",
    [
        "| a | b |\n|:--|--:|\n| - | - |\n| c |",
        "```\n\n| a | b |\n\n% c\n{::comment}d{:/}\n```",
        "<div></div>\n\n    <p>code</p>",
        '<div markdown="1">\n\n    code\n\n</div>',
        "$$\n% remark\nx\n$$",
        "<div>\n\n<br>\n*a*\n</div>",
        "<p>a</p>\n{: .b_c}",
        "<br>\nPlain text.",
        "|x| is the size",
    ],
)
def test_the_rest_stays(text):
    assert kramdown.convert(text) == text


def test_an_html_page_keeps_the_white_space_that_matters():
    html = "<ul>\n\n    <li><pre>a\n\n  b</pre></li>\n</ul>\n<script>\n  `c\n\n  d`</script>"
    kept = html.replace("\n\n    <li>", "\n<li>")
    assert html_blocks.html_as_markdown(html) == f"\n<div>\n{kept}\n</div>\n"
