import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchpost.blog import summaries
from benchpost.blog.catalogue import catalogue
from benchpost.site.posts import Run
from tests.blog.helpers import post, texts, titles
from tests.sites import Site, picture

REAL = "This is the first real paragraph."
TABLE = ":::{table} Times\n:name: times\n\n| a |\n|---|\n| 1 |\n:::"
BENCHMARK = ":::{benchmark} T\n:name: t\n:better: lower\n\n"
BENCHMARK += "| X | Time |\n|-|-|\n| A | 4 s |\n| B | 2 s |\n:::"
CASES = {
    "plain": (f"{REAL}\n\nThe second.", REAL),
    "marker": ("One.\n\n- Two\n\n```\ncode\n```\n\n<!-- more -->\n\nFour.", "One. • Two"),
    "marker-in-line": ("One. <!--more--> Two.", "One."),
    "languages": (f"[English](plain.md) | [中文](plain.md)\n\n{REAL}", REAL),
    "picture": (f"![Alt text.](p.png)\n\n*Figure 1: A caption.*\n\n## Intro\n\n{REAL}", REAL),
    "citation": (f"To cite this work, use the entry below.\n\n{REAL}", REAL),
    "authors": (
        f"**Authors**\n\nAuthors: A. One, B. Two.\n\n<sup>1</sup>Lab, Inc.\n\n{REAL}",
        REAL,
    ),
    "notes": (
        f"> A quote.\n\n:::{{note}}\nA note.\n:::\n\n1. [Contents](plain.md)\n\n{REAL}",
        REAL,
    ),
    "centred": (f'<div align="center">\n\n{REAL}\n\n</div>', REAL),
    "bibtex": (f"@misc{{key,\n\ntitle={{A title. In two parts}},\n\n{REAL}", REAL),
    "bench": (f"{BENCHMARK}\n\nIt takes {{bench}}`t[B][Time]` now.", "It takes 2 s now."),
    "fragment": ("Just a few words", "Just a few words"),
    "footnote": ("Fast[^1] and\ngood.\n\n[^1]: Note.", "Fast and good."),
    "roles": (
        f"See {{numref}}`times`, {{doc}}`plain` and [](plain.md).\n\n{TABLE}",
        "See Table 1, plain and plain.",
    ),
    "maths": ("It takes $n^2$ steps.", "It takes n² steps."),
    "nothing": ("```\ncode\n```", ""),
}


@pytest.fixture(scope="module")
def build(tmp_path_factory):
    posts = {f"blogs/{name}.md": post(name, text) for name, (text, _) in CASES.items()}
    posts["blogs/quote.md"] = post("quote", summary="'Down from {bench}`t[A][Time]`.'")
    site = Site(tmp_path_factory.mktemp("summaries"))
    return site.write({**posts, "blogs/p.png": picture()}).build("dirhtml")


def summary_of(build, name):
    return " ".join(catalogue(build.app.env).by_docname[f"blogs/{name}"].summary.split())


@pytest.mark.parametrize("name", CASES)
def test_the_summary_that_a_text_gives(build, name):
    assert summary_of(build, name) == CASES[name][1]


def test_a_summary_in_front_matter_can_quote_a_benchmark(build):
    assert summary_of(build, "quote") == "Down from 4 s."


def test_cards_show_roles_maths_and_the_first_picture(build):
    assert build.warnings == []
    body = build.body("blogs/archive/2024")
    cards = dict(zip(titles(build), body.select(".bp-card"), strict=True))
    links = [link["href"] for link in cards["roles"].select(".bp-card-summary a")]
    assert links == ["../../roles/#times", "../../plain/", "../../plain/"]
    assert texts(cards["maths"], "math msup") == ["n2"]
    assert cards["picture"].img["src"] == "../../../_images/p.png"


@pytest.mark.parametrize(
    ("text", "runs"),
    [
        (
            "a **b** `<c>`",
            [Run("a "), Run("b", ("strong",)), Run(" "), Run("<c>", ("code",))],
        ),
        ("[a](b.md)", [Run("a", href="b.md")]),
        ('<a href="b?c&amp;d"><i>a</i></a><br>e', [Run("a", ("em",), "b?c&d"), Run(" e")]),
        ("List<T> costs $5, not $6 &amp; more", [Run("List<T> costs $5, not $6 & more")]),
        ("<script>x</script>", [Run("<script>x</script>")]),
    ],
)
def test_a_summary_in_front_matter_is_markdown(text, runs):
    assert summaries.from_markdown(text) == (tuple(runs),)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Eight words make up this one short sentence. " * 20, 7 * 45 - 1),
        ("word " * 200, 320),
        ("十个字组成一个句子。" * 50, 160),
    ],
)
def test_a_long_paragraph_is_cut_at_a_sentence_or_word(text, expected):
    [run] = summaries.shorten((Run(text),))
    assert len(run.text) == expected
    assert run.text.endswith(("sentence.", "word…", "。"))


@given(st.lists(st.text("ab .。字A", min_size=1, max_size=300), min_size=1, max_size=8))
def test_shortening_keeps_a_beginning_that_fits(parts):
    runs = summaries.tidy(Run(text, href=str(n)) for n, text in enumerate(parts))
    whole = "".join(run.text for run in runs)
    short = "".join(run.text for run in summaries.shorten(runs)).removesuffix("…")
    assert whole.startswith(short)
    assert summaries.width(short) <= summaries.MAX_WIDTH
    assert bool(short) == bool(whole)


@pytest.mark.parametrize(
    ("text", "minutes"),
    [("", 1), ("word " * 2300, 10), ("字" * 4000, 10), ("GPU の字" * 230, 2), ("단어 " * 460, 2)],
)
def test_reading_time(text, minutes):
    assert summaries.minutes_to_read(text) == minutes
