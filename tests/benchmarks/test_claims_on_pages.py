"""Claims, and the sentences that a flipped result makes false, on built pages."""

import pytest

from tests.sites import Pages, Site

TABLE = """
:::{benchmark} Steps
:name: t
:better: lower
:baseline: old
:compare: speedup, reduction, ratio

| Kernel | Time (ms) |
|---|---|
| old | %s |
| new | %s |
:::
"""
WINS = "{claim}`wins <b>clearly</b> if t[new][Speedup] > 1`"
LOSSES = {
    "is {bench}`t[new][Speedup]` faster": "faster",
    "is **{bench}`t[new][Speedup]`** much *quicker*": "quicker",
    "cuts the time by {bench}`t[new][Reduction]`": "cuts",
    "is {bench}`t[new][Ratio]` faster": "faster",
    "is {bench}`t[old / new][Time]` faster": "faster",
    "is {bench}`t[new / old][Time]` faster": "",
    "is {bench}`t[new][Speedup]` as fast": "",
    "is {bench}`t[new][Speedup][words]`, not faster": "",
    "is no faster: {bench}`t[new][Speedup]`. Faster ones exist": "",
    "has a speedup of {bench}`t[new][Speedup]`": "",
    "is faster than {bench}`t[new][Time]`": "",
    "finds {bench}`t[*][Speedup][best, name]` the fastest": "fastest",
    "makes {bench}`t[*][Speedup][worst, name]` the least quick": "",
    "cuts the time to {bench}`t[old / new][Time]`": "",
    "runs FasterTransformer or CUTLASS at {bench}`t[new][Speedup]`": "",
    "runs all-reduce and quicksort at {bench}`t[new][Speedup]`": "",
}


@pytest.fixture(scope="module")
def pages(tmp_path_factory):
    cases = {
        f"loss{at}": f"# L\n\nIt {text}.\n{TABLE % (100, 125)}" for at, text in enumerate(LOSSES)
    }
    cases["chinese"] = "---\nlang: zh\n---\n# 结果\n\n新内核快{bench}`t[new][Speedup]`。\n"
    cases["chinese"] += TABLE % (100, 125)
    cases["fall"] = "# F\n\nIt reduces the score by {bench}`t[new][Reduction]`.\n"
    cases["fall"] += (TABLE % (100, 80)).replace("lower", "higher").replace("Time (ms)", "Score")
    cases["bold"] = f"# Bold\n{TABLE % (100, '**125**')}"
    cases["right-bold"] = f"# Bold\n{TABLE % ('**100**', 125)}"
    cases["broken"] = "# B\n\n{claim}`wins`\n\n{claim}`loses if nothing[a][b] < 1`\n"
    return Pages(tmp_path_factory.mktemp("claims"), cases)


@pytest.mark.parametrize(("at", "word"), list(enumerate(LOSSES.values())))
def test_a_loss_beside_a_word_for_a_win_asks(pages, at, word):
    found = [(line, kind, text.split('"')[1]) for line, kind, text in pages.warnings(f"loss{at}")]
    assert found == [(3, "claim", word)] * bool(word)


def test_a_loss_is_noticed_in_the_language_of_the_page(pages):
    [(line, _, text)] = pages.warnings("chinese")
    assert line == 6
    assert '"快"' in text
    assert "[words]" in text


def test_a_result_may_be_reduced_for_the_worse(pages):
    assert pages.warnings("fall") == []


def test_typed_bold_must_be_the_best(pages):
    [(line, kind, text)] = pages.warnings("bold")
    assert (line, kind) == (12, "benchmark_mismatch")
    assert 'but the best value is "100"' in text
    assert pages.warnings("right-bold") == []


def test_a_claim_that_cannot_be_tested_keeps_its_words_and_warns(pages):
    assert [found[:2] for found in pages.warnings("broken")] == [(3, "benchmark"), (5, "benchmark")]
    assert pages.texts("broken", "p") == ["wins", "loses"]


def test_a_claim_works_wherever_a_quote_does_and_follows_a_rerun(tmp_path):
    site = Site(tmp_path).write(
        {
            "index.md": f"# Home\n\n## It {WINS}\n\n```{{toctree}}\nold\nresults\n```\n",
            "old.rst": f"Old\n===\n\nIt {WINS.replace('{claim}', ':claim:')}.\n",
            "blogs/2024-01-01-post.md": f'---\nsummary: "It {WINS}."\n---\n# Post\n',
            "blogs/2024-01-01-post.zh.md": f"# 文章\n\n新内核{WINS}。\n",
            "results.md": f"# Results\n{TABLE % (100, 80)}",
        }
    )
    built = site.build()
    assert built.warnings == []
    for page in ("index", "old", "blogs/2024-01-01-post.zh"):
        link = built.body(page).select_one("a.bp-quote-link:has(.bp-claim)")
        assert link.text == "wins <b>clearly</b>"
        assert "1.25×" in link["aria-description"]
        assert built.body("results").find(id=link["href"].partition("#")[2]).text.strip() == "1.25×"
    assert "It wins <b>clearly</b>." in built.body("blogs/2024-01-01-post").text

    site.write({"results.md": f"# Results\n{TABLE % (100, 125)}"})
    for _ in range(2):  # A build that reads nothing warns again.
        warnings = site.build().warnings
        places = sorted(warning.partition(": ")[0] for warning in warnings)
        posts = ["blogs/2024-01-01-post.md:2", "blogs/2024-01-01-post.zh.md:3"]
        assert places == [*posts, "index.md:3", "old.rst:4"]
        assert all("as it is 0.80×" in x and "[benchpost.claim]" in x for x in warnings)
