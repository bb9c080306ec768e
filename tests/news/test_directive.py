import pytest

from tests.news.samples import lines, link_post, news_page, post
from tests.sites import Site, picture

NEWS = """
- date: 2025-10
  text: "We hosted a [meetup](https://example.org/m); the [slides](guide.md#part) are up"
  tags: talk
  author: ann
- date: 2020-09-10
  title: Version 3 <b>&
  link: https://example.org/v3
  text: With [notes](notes.txt)
  image: blogs/logo.png
  items:
    - {title: Offloading, link: blogs/offload.md}
    - link: guide.md
- {date: 2019-01, title: Stay on top, pinned: true}
- link: blogs/fast.md
- {date: 2023-01-02, title: Retold, link: "https://example.com/told/"}
- {date: 2022-05, text: "Out now: [a study](blogs/study.md), at last"}
- {date: 2022-05, text: "Still true: [the basics](blogs/basics.md), as ever"}
- {date: 2021-06, title: 发布, lang: zh}
- {date: 2999-01-01, title: Embargoed, image: blogs/secret.png}
"""

FILES = {
    "news.yml": NEWS,
    "authors.yml": "ann: {name: Ann Author}",
    "notes.txt": "Notes",
    "guide.md": "---\norphan: true\n---\n# The guide\n\n## Part\n",
    "blogs/logo.png": picture(),
    "blogs/secret.png": picture(),
    "blogs/offload.md": post("Offload", "2020-09-09", tags="memory"),
    "blogs/fast.md": post(
        "Fast", "2024-03-04", "See [the guide](../guide.md) for the many details of it.",
        author="ann", tags="Speed", image="logo.png",
    ),
    "blogs/fast.zh.md": post("快", "2024-03-04"),
    "blogs/study.md": post("Study", "2022-05-06"),
    "blogs/basics.md": post("Basics", "2021-01-01"),
    "blogs/away.md": link_post("Away", "2023-06-07", "https://example.com/away"),
    "blogs/told.md": link_post("Told", "2023-01-01", "https://example.com/told"),
    "blogs/draft.md": post("Unfinished", "2024-01-01", draft="true"),
    "index.md": news_page(),
    "deep/er/page.md": news_page(limit=2, more=1),
    "cards.md": news_page(style="cards"),
    "deep/cards.md": news_page(style="cards", tags="speed"),
    "tags.md": news_page(tags="speed, memory"),
    "author.md": news_page(author="Ann Author"),
    "lang.md": news_page(lang="zh"),
    "none.md": news_page(tags="nothing-yet"),
    "plain.rst": ":orphan:\n\nPlain\n=====\n\n.. news::\n   :limit: 1\n",
}  # fmt: skip


@pytest.fixture(scope="module")
def full_site(tmp_path_factory):
    return Site(tmp_path_factory.mktemp("news")).write(FILES)


@pytest.fixture(scope="module")
def built(full_site):
    return full_site.build()


def test_posts_and_entries_merge_pinned_then_newest_and_nothing_twice(built):
    assert built.warnings == []
    assert lines(built.body()) == [
        "January 2019 Stay on top Pinned",
        "October 2025 We hosted a meetup; the slides are up",
        "March 4, 2024 Fast",
        "June 7, 2023 Away",
        "January 2, 2023 Retold",
        "May 2022 Out now: a study, at last",
        "May 2022 Still true: the basics, as ever",
        "June 2021 发布",
        "January 1, 2021 Basics",
        "September 10, 2020 Version 3 <b>& — With notes",
    ]
    assert lines(built.body(), ".bp-news li li") == ["Offloading", "The guide"]


def test_a_future_entry_is_withheld_with_its_picture_and_the_build_says_so(built):
    assert "is withheld: it is dated 2999-01-01" in built.log
    assert not [name for name, data in built.files().items() if b"Embargoed" in data]
    assert not (built.out / "_images/secret.png").exists()


def test_links_work_at_any_depth(built):
    assert built.body().find("a", string="slides")["href"] == "guide.html#part"
    assert built.body("deep/er/page").find("a", string="slides")["href"] == "../../guide.html#part"
    assert built.body().find("a", string="Away")["href"] == "https://example.com/away"
    assert built.text(built.body().find("a", string="notes")["href"]) == "Notes"
    assert not (built.out / "blogs/away.html").exists()


def test_more_folds_the_next_items(built):
    body = built.body("deep/er/page")
    assert len(lines(body)) == 2
    assert lines(body, "details:not([open]) li") == ["March 4, 2024 Fast"]
    assert body.summary.text == "More news"


@pytest.mark.parametrize(
    ("page", "expected"),
    [
        ("tags", ["March 4, 2024 Fast", "September 10, 2020 Version 3 <b>& — With notes"]),
        ("author", ["October 2025 We hosted a meetup; the slides are up", "March 4, 2024 Fast"]),
        ("lang", ["2024年3月4日 快", "2021年6月 发布"]),
        ("plain", ["January 2019 Stay on top Pinned"]),
    ],
)
def test_options_choose_the_items(built, page, expected):
    assert lines(built.body(page)) == expected


def test_an_empty_list_says_so(built):
    assert lines(built.body("none"), ".bp-news") == ["No news yet."]


def test_cards_show_picture_summary_date_and_authors(built):
    (card,) = built.body("deep/cards").select(".bp-card")
    assert card.img["src"] == "../_images/logo.png"
    assert "March 4, 2024 · Ann Author" in card.text
    assert card.find("a", string="the guide")["href"] == "../guide.html"
    cards = built.body("cards").select(".bp-card")
    assert cards[2].find("a", string="the guide")["href"] == "guide.html"
    assert (built.out / cards[-1].img["src"]).is_file()
    assert lines(cards[-1], "li") == ["Offloading", "The guide"]


@pytest.mark.parametrize(
    ("builder", "pattern"),
    [
        ("dirhtml", "index.html"),
        ("singlehtml", "index.html"),
        ("text", "cards.txt"),
        ("latex", "*.tex"),
        ("man", "*.1"),
        ("texinfo", "*.texi"),
        ("xml", "index.xml"),
        ("epub", "cards.xhtml"),
    ],
)
def test_every_builder_shows_the_news(full_site, builder, pattern):
    build = full_site.build(builder)
    assert [warning for warning in build.warnings if "news" in warning] == []
    (output,) = build.out.glob(pattern)
    assert all(word in output.read_text("utf-8") for word in ("meetup", "Offloading", "Basics"))


def test_news_loads_alone_under_another_theme_and_without_markdown(site):
    site.configure(extensions=["benchpost.news"], html_theme="alabaster")
    site.write(
        {
            "index.md": None,
            "index.rst": "Home\n====\n\n.. news::\n   :style: cards\n",
            "blogs/one.rst": ":date: 2024-01-02\n\nOne\n===\n",
            "news.yaml": "- {date: 2025-10, text: '[Home](index.rst) is *new*'}",
        }
    )
    build = site.build()
    assert build.warnings == []
    assert lines(build.body(), ".bp-card") == ["October 2025 Home is new", "One January 2, 2024"]
    sheets = (link["href"].partition("?")[0] for link in build.page()("link", rel="stylesheet"))
    assert any(".bp-card" in build.text(sheet) for sheet in sheets)
    assert not (build.out / "blogs/index.html").exists()


def test_mistakes_are_located_on_every_build_and_the_rest_still_shows(site):
    wrong = """
        - {date: 2024-01-07, title: Dead, link: blogs/onee.md}
        - {date: 2024-01-06, title: Script, link: " JavaScript:go()"}
        - {date: 2024-01-05, text: "[Data](data:text/html,x) and [part](blogs/one.md#no)"}
        - {title: Undated}
        - date: 2024-01-04
          title: Broken: here
        - {date: 2024-01-03, title: No picture, image: gone.png}
        - {date: 2024-01-02, title: Secret, link: blogs/draft.md}
        """
    site.write(
        {
            "news.yml": wrong,
            "blogs/one.md": post("One", "2023-01-02", tags="release"),
            "index.md": news_page(),
            "blogs/draft.md": post("Secret", "2024-01-02", draft="true"),
            "options.md": news_page(limit="many", style="grid", tags="relese"),
        }
    )
    first, second = site.build(), site.build()
    assert sorted(first.warnings) == sorted(second.warnings)
    places = sorted(warning.split(": ")[0] for warning in first.warnings)
    assert places == [*(f"news.yml:{n}" for n in (1, 2, 3, 3, 4, 6, 7, 8)), *["options.md:6"] * 3]
    assert 'did you mean "/blogs/one.md"' in "".join(first.warnings)
    assert 'did you mean "release"' in "".join(first.warnings)
    titles = [line.split(" ", 3)[3] for line in lines(second.body())]
    assert titles == ["Dead", "Script", "Data and part", "No picture", "One"]
    assert {link["href"] for link in second.body().select(".bp-news a")} == {"blogs/one.html"}


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_rebuild_equals_a_clean_build_and_rewrites_only_what_changed(site, jobs):
    posts = {f"blogs/p{n}.md": post(f"Post {n}", f"2024-01-0{n}") for n in range(1, 8)}
    site.configure(html_baseurl="https://example.org/")
    site.write({**posts, "index.md": news_page(limit=3), "few.md": news_page(tags="rare")})
    untouched = site.build(jobs=jobs).out / "few.html"
    written = untouched.stat().st_mtime_ns
    site.write(
        {
            "blogs/p7.md": None,
            "blogs/p6.md": post("Retitled", "2024-01-06"),
            "blogs/p1.md": post("Post 1", "2024-02-01"),
        }
    )
    assert lines(site.build(jobs=jobs).body())[:2] == [
        "February 1, 2024 Post 1",
        "January 6, 2024 Retitled",
    ]
    assert untouched.stat().st_mtime_ns == written
    rebuilt = site.write({"news.yml": "- {date: 2025-01, title: Added}"}).build(jobs=jobs)
    assert lines(rebuilt.body())[0] == "January 2025 Added"
    clean = site.build(into="clean").files()
    assert [name for name, data in rebuilt.files().items() if clean.get(name) != data] == []
    assert rebuilt.files().keys() == clean.keys()


def test_an_entry_is_withheld_with_a_draft_however_it_links_to_it(site):
    news = """
        - {date: 2020-01, text: "[Secret](blogs/a.md)"}
        - {date: 2020-01, title: Secret, link: "https://example.org/en/blogs/a.html"}
        - {date: 2020-01, title: Secret, link: "/en/blogs/a/?from=news"}
        - {date: 2020-01, title: Public, link: "https://example.com/en/blogs/a.html"}
    """
    site.configure(html_baseurl="https://example.org/en/")
    files = {"index.md": "# Home\n\n```{news}\n```\n", "blogs/a.md": "---\ndraft: true\n---\n# A\n"}
    build = site.write({"news.yml": news, **files}).build()
    assert ["is withheld" in warning for warning in build.warnings] == [True] * 3
    assert lines(build.body()) == ["January 2020 Public"]
    assert not [name for name, data in build.files().items() if b"Secret" in data]
