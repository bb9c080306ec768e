import pytest

from tests.blog.helpers import post, texts
from tests.sites import Site

TEXT = "Text.\n\n## Part\n\n```{note}\nA note.\n```\n\n```{news}\n:tags: none\n```"


@pytest.fixture(scope="module")
def build(tmp_path_factory):
    site = Site(tmp_path_factory.mktemp("language")).configure(language="de")
    return site.write(
        {
            "blogs/a.md": post("A", TEXT, tags="[x]"),
            "blogs/a.zh.md": post("甲", TEXT),
            "blogs/a.en.md": post("A", TEXT),
            "blogs/b.md": post("مرحبا", "شغل الأمر `make` ثم افتح.", lang="ar"),
            "guide.md": f"---\nlang: Japanese\norphan: true\n---\n# 案内\n\n{TEXT}\n",
            "hebrew.md": "---\nlang: he-IL\norphan: true\n---\n# שלום\n",
        }
    ).build()


@pytest.mark.parametrize(
    ("name", "lang", "labels"),
    [
        (
            "blogs/a",
            "de",
            ["Nach oben", "Bemerkung", "Noch keine Neuigkeiten.", "Auf dieser Seite"],
        ),
        ("blogs/a.zh", "zh", ["返回顶部", "备注", "暂无动态。", "本页内容"]),
        ("blogs/a.en", "en", ["Back to top", "Note", "No news yet.", "On this page"]),
        (
            "guide",
            "ja",
            ["ページの先頭へ", "注釈", "ニュースはまだありません。", "このページの内容"],
        ),
    ],
)
def test_labels_are_in_the_language_of_the_page(build, name, lang, labels):
    page = build.page(name)
    assert page.html["lang"] == lang
    places = (".back-to-top", ".note .admonition-title", ".bp-news", ".toc-title")
    assert [text for place in places for text in texts(page, place)] == labels


def test_generated_pages_are_in_the_language_of_the_site(build):
    assert texts(build.body("blogs/tags/x"), "h1, .bp-facts li") == [
        "Beiträge zum Schlagwort „x“",
        "1 Beitrag",
        "Alle Beiträge",
    ]
    assert texts(build.body("404"), "h1") == ["Seite nicht gefunden"]


def test_right_to_left_text_runs_that_way_on_its_page_and_on_cards(build):
    assert build.body("blogs/b").select("[dir=rtl] h1")
    assert build.body("blogs/b").select("[dir=rtl] .bp-post-end")
    assert build.body("hebrew").select("[dir=rtl] h1")
    assert not build.body("blogs/a").select("[dir=rtl]")
    assert texts(build.body("blogs/index"), "h2 [dir=rtl][lang=ar]") == ["مرحبا"]
