from textwrap import dedent

import pytest
import yaml

from benchpost.importer.news import NewsItem, extract_news_list
from tests.importer.sources import page


@pytest.mark.parametrize(
    ("line", "date"),
    [
        ("* [2025/10] **Out** now", "2025-10"),
        ("- [2025/10/06] **Out** now", "2025-10-06"),
        ("- **2025-10-06**: **Out** now", "2025-10-06"),
        ("- **[2025.10.6]** **Out** now", "2025-10-06"),
        ("1. 🔥 (Oct 6, 2025) - **Out** now", "2025-10-06"),
        ("- :fire: `10/2025` **Out** now", "2025-10"),
        (r"- \[2025/10\] **Out** now", "2025-10"),
        ("<li><b>October 2025:</b> <b>Out</b> now</li>", "2025-10"),
    ],
)
def test_the_usual_ways_to_date_an_item(line, date):
    assert extract_news_list(f"## News\n\n{line}\n").items == [NewsItem(date, "**Out** now")]


def test_a_list_is_taken_whole_and_the_rest_of_the_page_stays():
    found = extract_news_list(
        dedent("""\
        # Tool
        - [2020/01] Not news
        ## What's new
        Read on.

        <!-- Keep five. -->
        * [2020/09] [Version 3][v3] is
          out
          * [Offloading](a.md)
        <details><summary>More</summary>
        <ul>
          <li>[2020/05] <a href="https://example.org/?a&amp;b">Two</a></li>
        </ul>
        </details>

        ## Use
        [v3]: https://example.org/3
        """)
    )
    assert found.items == [
        NewsItem(
            "2020-09",
            "[Version 3](https://example.org/3) is out",
            [NewsItem("", "[Offloading](a.md)")],
        ),
        NewsItem("2020-05", "[Two](https://example.org/?a&b)", is_folded=True),
    ]
    assert (
        "Not news\n## What's new\nRead on.\n\n```{news}\n:limit: 1\n:more: 1\n```\n\n## Use"
        in found.rest
    )


def test_an_item_with_no_clear_date_stays_in_the_page():
    found = extract_news_list("## News\n- [2020/01] One\n- [03/05/2020] Two\n- Three\n")
    assert [item.text for item in found.items] == ["One"]
    assert found.rest.endswith("- [03/05/2020] Two\n- Three\n")


@pytest.fixture
def project(imported):
    blob = "https://github.com/new/tool/blob/main"
    return imported(
        {
            "docs/_config.yml": "repository: old/tool\ntimezone: America/Los_Angeles",
            "README.md": f"""
                ## News
                * [2025/10] [Fast]({blob}/blogs/fast/README.md)
                * [2025/09] [Talk](https://example.org/talk)
                * [2025/08] [Paper](https://example.org/paper)
            """,
            "docs/index.md": page(
                """
                * [2025/11] We [met](https://example.org/meet)
                * [2025/10] [Fast, retitled](https://github.com/old/tool/tree/main/blogs/fast)
                * [2025/09] [Talk](http://www.example.org/talk/)
                """,
                title="Latest news",
            ),
            "docs/_posts/2025-08-01-paper.md": page("", link="https://example.org/paper"),
            "docs/_posts/2024-03-01-slim.md": page(
                "", link=f"{blob}/blogs/slim/", date="2024-03-01 00:00:00", tags="a b"
            ),
            "blogs/fast/README.md": "# Fast\n",
            "blogs/slim/README.md": "# Slim\n",
        }
    )


def test_the_lists_merge_without_repeats(project):
    assert yaml.safe_load(project.site.texts["news.yml"]) == [
        {"date": "2025-11", "text": "We [met](https://example.org/meet)"},
        {"date": "2025-10", "title": "Fast", "link": "blogs/fast/README.md"},
        {"date": "2025-09", "title": "Talk", "link": "https://example.org/talk"},
    ]
    assert project.body("index.md") == "```{news}\n:limit: 3\n```"


def test_a_post_takes_its_date_from_the_list(project):
    assert project.text("blogs/fast/README.md") == "---\ndate: 2025-10\n---\n# Fast\n"


def test_a_link_only_post_hands_over_to_the_post_that_it_points_to(project):
    slim = project.pages["blogs/slim/README.md"]
    assert slim.fields == {"date": "2024-03-01 00:00:00", "tags": ["a", "b"]}
    assert slim.urls == ["/2024/02/29/slim.html", "/2024/03/01/slim.html"]
    assert "blogs/2024-03-01-slim.md" not in project.pages
    assert "blogs/2025-08-01-paper.md" in project.pages


def test_both_names_of_a_repository_that_moved_are_known(project):
    folders = project.settings["benchpost_repository_urls"]
    for owner in ("old", "new"):
        assert folders[f"https://github.com/{owner}/tool/tree/main/blogs"] == "blogs"
