"""``summary:`` and ``news.yml`` read Markdown and find pictures as pages do."""

import pytest

from benchpost.util import inline
from benchpost.util.markdown import markdown
from tests.sites import Site, picture

TEXT = "Now ~~2x~~ $x^2$ for $5 or 6$ :tada: www.example.com"
IMAGE = "image: /prefix/a.png"


@pytest.fixture(scope="module")
def build(tmp_path_factory):
    site = Site(tmp_path_factory.mktemp("inline"))
    files = {
        "index.md": f"# Home\n\n{TEXT}\n\n![A](/prefix/a.png)\n\n```{{news}}\n:style: cards\n```",
        "blogs/a.md": f"---\ndate: 2024-01-01\nsummary: '{TEXT}'\n{IMAGE}\n---\n# A\n\nText.",
        "news.yml": f"- date: 2024-01-02\n  text: '{TEXT}'\n  {IMAGE}",
        "a.png": picture(),
    }
    return site.configure(html_baseurl="https://example.org/prefix/").write(files).build()


def test_cards_show_what_the_page_shows(build):
    assert build.warnings == []
    shown = [build.body().p, *build.body().select(".bp-card-summary")]
    assert len(shown) == 3
    for line in shown:
        assert line.text == "Now 2x x2 for $5 or 6$ 🎉 www.example.com"
        assert [line.find("del").text, line.msup.text] == ["2x", "x2"]
        assert line.a["href"] == "http://www.example.com"
    assert [image["src"] for image in build.body()("img")] == ["_images/a.png"] * 3


def test_plain_text_omits_what_is_struck_out(build):
    description = build.page("blogs/a").select_one("meta[name=description]")["content"]
    assert description.startswith("Now x² for")
    feed = build.text("news.xml")
    assert "<title>Now $x^2$ for" in feed
    assert "&lt;del&gt;2x&lt;/del&gt; &lt;math" in feed


def test_the_readme_keeps_formulas_apart_from_prices():
    line = inline.parse("~~old~~ $a_1*b_2*c$ for $5")
    assert markdown(line) == r"~~old~~ $`a_1*b_2*c`$ for \$5"
    assert inline.parse(markdown(line)) == line


def test_a_broken_formula_is_reported_in_its_own_file(site):
    files = {
        "index.md": "# Home\n\n```{news}\n:style: cards\n```",
        "blogs/a.md": "---\ndate: 2024-01-01\nsummary: $a^{$\n---\n# A\n\nText.",
        "news.yml": "- date: 2024-01-02\n  text: $b^{$",
    }
    places = {warning.partition(": ")[0] for warning in site.write(files).build().warnings}
    assert places == {"blogs/a.md:1", "news.yml:2"}
