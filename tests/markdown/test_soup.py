"""Whatever tags an author leaves open or shut, the page is well formed and keeps its words."""

import random
import re
from collections import Counter

from tests.sites import Pages

TAGS = "div p b i a span table tr td th ul ol li details summary figure figcaption h1 h3"
TAGS += " center blockquote sup pre code dl dt dd caption font my-box"
PIECES = [
    *(f"<{tag}>" for tag in TAGS.split()),
    *(f"</{tag}>" for tag in TAGS.split()),
    *('<div align="center">', '<div style="color:red">', '<a href="https://example.org/">'),
    *(
        '<a name="x">',
        "<td colspan=2 rowspan=3>",
        '<img src="a.png">',
        "![](a.png)",
        "<br>",
        "<hr>",
    ),
    *("\n", "\n\n", "\n\n", "\n\n", "\n\n# ", "\n\n### ", "\n- ", "\n> ", "\n\n---\n\n", "*", "**"),
    *("\n\nFigure 1: ", "\n\nTable: ", "\n\n| a |\n|---|\n| ", "\n{: .notice}\n", "<!-- c -->"),
]


def soup(seed):
    choose = random.Random(seed).choice
    return "".join(f"{choose(PIECES)}{choose(PIECES)} word{n}x " for n in range(25))


def test_tag_soup(tmp_path):
    cases = {f"p{seed}": soup(seed) for seed in range(80)}
    pages = Pages(tmp_path, cases, html_theme="basic")
    # Directly under a tag, Markdown is text.
    expected = re.compile(r"<my-box>|benchpost\.caption|(?:picture|table) .* is shown as text")
    assert [w for w in pages.build.warnings if not expected.search(w)] == []
    for name, source in cases.items():
        html = pages.build.text(f"{name}.html")
        opened, closed = (Counter(re.findall(f"<{s}([a-z][\\w-]*)", html)) for s in ("", "/"))
        assert set(opened - closed) <= {"br", "hr", "img", "input", "link", "meta"}, source
        assert not closed - opened, source
        body = pages[name]
        assert len(body.select("h1")) == 1, source
        assert max(Counter(found["id"] for found in body.select("[id]")).values()) == 1, source
        assert set(re.findall(r"word\d+x", body.get_text())) == {f"word{n}x" for n in range(25)}
