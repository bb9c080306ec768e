"""What people write for other generators is read, or a warning names it."""

from unicodedata import normalize

import pytest

from tests.sites import Pages, picture

FORMULA = "https://render.githubusercontent.com/render/math?math="
TABLE = "| a | b |\n|---|---|\n"
TITLE, MATH, LINK = ".admonition-title", "math", "a.external"

# Each is the Markdown, a selector, and the texts that it finds.
READ = {
    "alert": ("> [!NOTE] Of *thumb*\n> Body.", ".note > p", ["Of thumb", "Body."]),
    "alert-line": ("> [!TIP] All of it.", ".tip > p", ["Tip", "All of it."]),
    "alert-wrapped": ("> [!TIP] It runs\n> on.", ".tip > p", ["Tip", "It runs on."]),
    "alert-fold": ("> [!info]- More\n>\n> Body.", "details > *", ["More", "Body."]),
    "alert-link": ("> [!note](https://example.org) x", "blockquote a", ["!note"]),
    "colon": (":::warning Not `now`\nA\n:::\n\n:::info[B]\nC\n:::", TITLE, ["Not now", "B"]),
    "colon-bare": (":::tip\nA\n:::\n\n:::mine\nB\n:::", f"{TITLE}, .mine", ["Tip", "B"]),
    "callout": ('::: {.callout-tip title="T"}\nA\n:::', ".tip > p", ["T", "A"]),
    "bang": ('!!! bug "T"\n\n    **A**\n\n    B\nC', ".error > p", ["T", "A", "B"]),
    "bang-nested": ("- !!! note\n      A\n\n      ??? tip\n          B", "li details p", ["B"]),
    "comments": ("[//]: # (A)\n[//]: # (B)\n\n[//]: <> (C)\n\nD", "p", ["D"]),
    "exclaimed": ("!!! Big news\n    today", "p", ["!!! Big news today"]),
    "tabs": ('=== "a"\n    A\n=== "b"\n\n    B', ".sd-tab-set > label", ["a", "b"]),
    "code-title": ('```py title="a.py"\nx\n```', ".bp-code-title", ["a.py"]),
    "marked": (
        "<figure markdown>\n    ![A](a.png)\n    <figcaption>C</figcaption>\n</figure>",
        "img + figcaption",
        ["Figure 1 C"],
    ),
    "unmarked": ('<div class="a markdown b">\n*x*\n</div>', ".markdown", ["*x*"]),
    "component": ('<Figure\n  src="a.png"\n>\n  C\n</Figure>', "img + figcaption", ["Figure 1 C"]),
    "panels": (
        "<figure>\n<figure><img src=a.png><figcaption>(a) A</figcaption></figure>\n"
        "<figure><img src=b.png><figcaption>(b) B</figcaption></figure>\n"
        "<figcaption>Both</figcaption></figure>",
        ".bp-panel, figcaption",
        ["(a) A", "(b) B", "Figure 1 Both"],
    ),
    "custom": ('A <my-widget src="x" /> b <script></script>', "my-widget", [""]),
    "under-text": ("Is\n$$\na\n- b\n$$\nand\n$$\nA\n=\nB\n$$", MATH, ["a−b", "A=B"]),
    "mid-line": ("Is $$\na\n$$\nand $$\nb\n$$", MATH, ["a", "b"]),
    "round": (r"\(r^2\), \(x\), \\(a\_{1}\\) \(see below\)", MATH, ["r2", "x", "a1"]),
    "square": ("Is\n\\[\na^2\n- b\n\\]\n\n> \\[\n> c = 1\n> \\]", MATH, ["a2−b", "c=1"]),
    "escapes": (r"\[1\] \(a\) \(my\_var\) \(C:\Users\me\) \(up to 2^10 items\)", MATH, []),
    "service": (
        f'A <img src="{FORMULA}a %2B b"> ![]({FORMULA}c#gh-dark-mode-only)\n\n![]({FORMULA}%5Cpi)',
        MATH,
        ["a+b", "π"],
    ),
    "bold": ("**提示：**先。是**“键”**步 **시(c)**를", "strong", ["提示：", "“键”", "시(c)"]),
    "times": ("长*（宽+1）*高\n\n2**（n）和2**（m）", "em, strong", []),
    "addresses": (
        "看 https://a.org/x。址：https://b.org/y，见https://c.org/z了解 https://d.org/甲（乙）",
        LINK,
        ["https://a.org/x", "https://b.org/y", "https://c.org/z", "https://d.org/甲（乙）"],
    ),
    "mail": ("問（a_b@c.org）a\\@b.org p@1.2 *d@e.org*.", LINK, ["a_b@c.org", "d@e.org"]),
    "html-math": (
        "<center>$x^2$, $n$, \\(a_1 &lt; 2\\), $5 or $6 <code>$y^2$</code></center>",
        MATH,
        ["x2", "n", "a1<2"],
    ),
    "lines": ("换\n**行**，\n见\nGPU\n한\n글", "p", ["换行，见 GPU 한 글"]),
    "emoji": ("std::thread::spawn :tada::tada: :tada:: x", "p", ["std::thread::spawn 🎉🎉 🎉: x"]),
    "bars": (TABLE + "| `x | y` | 1 |\n| $a|b$ | 2 |", "td", ["x | y", "1", "a|b", "2"]),
    "idle-cells": (TABLE + "| $1 | $2 | | <!-- c -->", "td", ["$1", "$2"]),
    "wrapped": ("```{table} A\nb\n:name: t\n\n" + TABLE + "|1|2|\n```", "caption", ["Table 1 A b"]),
    "notes": (
        TABLE + "| x[^x] | |\n\nTable 1: C[^y]\n\n## Notes\n\n[^x]: X\n[^y]: Y\n\n---\n\nEnd",
        ".footnote-reference",
        ["[1]", "[2]"],
    ),
    "values": (
        "---\nmyst: {substitutions: {v: '2', to: 'https://b.org'}}\n---\n"
        "[a](https://a.org/{{ v }}) `[b](x/{{v}})`\n\n```{button-link} {{ to }}\nGet\n```",
        "[href='https://a.org/2'], code, [href='https://b.org']",
        ["a", "[b](x/{{v}})", "Get"],
    ),
    "accents": ("![](café.png) [Big](café.png)", "img, a[href$='.png']", ["", "Big"]),
    "included": ("```{include} part/x.txt\n:relative-images:\n```", "a[href$='c.png']", ["Big"]),
    "register": (
        "It blamed `mulps\n%xmm5` for it.\n% `A` remark",
        "p",
        ["It blamed mulps %xmm5 for it."],
    ),
    "per-cent": ("% of peak | b\n--|--\n1 | 2\n\n% of course", "th", ["% of peak", "b"]),
    "jinja": ("Write {% block body %} or {% include %}.", MATH, []),
    "accented-page": ("[](blogs/été/crème.md)", "a", ["Crème"]),
    "shown": (r"`{{< a >}}` \{{< b >}} &lt;Tabs a='b'> \$ \alpha \$ List<T> $5 or $6", MATH, []),
}
# Each is the Markdown, and the line, kind and part of the text of its one warning.
NAMED = {
    "shortcode": ('A\n{{<figure src="a.png">}}\n\n{{<figure>}}', 2, "markup", "(2 times"),
    "import": ("import Tabs from '@theme/Tabs';", 1, "markup", '"import Tabs"'),
    "jsx": ('A\n\n<Chart data="a" />', 3, "markup", '"<Chart"'),
    "jsx-link": ("A <Link to={url}>b</Link>", 1, "markup", '"<Link"'),
    "jsx-style": ('A <img src="a.png" style={{a: 1}} />', 1, "markup", '"<img"'),
    "toml": ("+++\ntitle = 'A'\n+++\n\nB", 1, "front_matter", "TOML"),
    "deep": ("".join("    " * n + "!!! note\n" for n in range(70)), 60, "markup", "nested"),
    "snippet": ('--8<-- "a.md"', 1, "markup", "MkDocs"),
    "unindented": ("!!! note\nA", 1, "markup", "indent"),
    "box-kind": (":::mine A title\nB\n:::", 1, "markup", '"A title" is not shown'),
    "in-html": ("<div>\nA\n![A](a.png)\n</div>", 3, "markup", "picture"),
    "cell": (TABLE + "| 1 | 2 |\n| 1 | 2 | three |", 4, "markup", '"three" is not shown'),
    "no-table": ("| a | b | c |\n|---|---|", 2, "markup", "as many cells"),
    "spaced": ("A\nis $ \\alpha_1 $.", 2, "math", "formula"),
    "unclosed": ("A\n\n$$\nx", 3, "math", "TeX"),
    "variable": ("A\n[b](https://a.org/{{v}})", 2, "variable", "{{v}}"),
    "button": ("```{button-link} https://a.org/{{v}}\nB\n```", 1, "variable", "{{v}}"),
    "role": ("By {person}`Someone`.", 1, "myst.role_unknown", "person"),
    "directive": ("```{nonesuch} A title\nIts text.\n```", 1, "myst.directive_unknown", "nonesuch"),
    "of-peak": ("It reaches this\n% of peak.", 2, "markup", '"% of peak." is not shown'),
    "liquid": ("A\n{% include plot.html %}", 2, "liquid", '"{% include …"'),
    "card": ("::::{grid} 2\n:::{grid-item-card} A\n:img-top: no.png\n:::\n::::", 3, "image", "no"),
}
DATED = "---\ndate: 2024-03-01\n"
FILES = {
    normalize("NFD", "café.png"): picture(),
    normalize("NFD", "blogs/été/crème.md"): DATED + "---\n# Crème\n\nText.",
    "part/x.txt": "[Big](c.png)",
    "part/c.png": picture(colour="red"),
    "blogs/a.md": DATED
    + "author: 'One* (Lab, Town; Uni), The Red and Blue Team, Two (@two) (* Equal contribution)'\n"
    + "tags: [x]\ncategories: [Y, X]\ncategory: Big Z\n---\n"
    + "{{< a >}} is first.\n\nThe summary. See [it](linked.ipynb).",
    **dict.fromkeys(("blogs/b.mdx", "blogs/c.ipynb", "blogs/d.MD"), "x"),
    **dict.fromkeys(("blogs/a.qmd", "blogs/linked.ipynb", "blogs/a/work.ipynb"), "x"),
    **dict.fromkeys(("blogs/_drafts/e.mdx", "blogs/plot.html"), "x"),
}


@pytest.fixture(scope="module")
def pages(tmp_path_factory):
    cases = {name: case[0] for name, case in (READ | NAMED).items()}
    return Pages(tmp_path_factory.mktemp("dialects"), cases, FILES)


@pytest.mark.parametrize("name", READ)
def test_it_is_read_without_a_warning(pages, name):
    _, selector, expected = READ[name]
    assert [w for w in pages.build.warnings if w.startswith(f"{name}.md")] == []
    assert pages.texts(name, selector) == expected


@pytest.mark.parametrize("name", NAMED)
def test_it_is_named_once_with_its_line(pages, name):
    _, line, kind, part = NAMED[name]
    [warning] = pages.warnings(name)
    assert warning[:2] == (line, kind)
    assert part in warning[2]


def test_the_text_of_an_unknown_role_or_tag_stays(pages):
    assert pages.texts("role", "p") == ["By Someone."]
    assert pages.texts("directive", "pre") == ["A title Its text."]
    assert pages.texts("jsx-link", "p") == ["A <Link to={url}>b"]


def test_a_post_with_a_decomposed_name_is_listed(pages):
    assert "Crème" in pages["blogs/index"].get_text()
    assert [w for w in pages.build.warnings if "me.md" in w] == []


def test_files_that_look_like_posts_are_named(pages):
    unread = [w.partition(":")[0] for w in pages.build.warnings if "benchpost.unread" in w]
    assert unread == ["blogs/b.mdx", "blogs/c.ipynb", "blogs/d.MD"]


def test_affiliations_and_categories(pages):
    assert pages.texts("blogs/a", "[rel=author]") == ["One", "The Red and Blue Team", "Two (@two)"]
    marks = ["1Lab, Town", "2Uni", "*Equal contribution"]
    assert pages.texts("blogs/a", ".bp-affiliations li") == marks
    assert pages.texts("blogs/a", "[rel=tag]") == ["x", "Y", "Big Z"]


def test_a_shortcode_is_no_summary(pages):
    cards = pages["blogs/index"].get_text()
    assert "The summary." in cards
    assert "{{" not in cards
