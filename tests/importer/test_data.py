"""What a site kept outside its pages: news, people, layouts and the like."""

import yaml

from tests.importer.sources import page

POST = {"_posts/2020-01-02-a.md": page(author="kt", tags="gpu")}


def test_news_kept_as_data_comes_over(imported):
    news = """
        - {date: 12. June 2023, headline: "<a href='https://example.org/p'>Paper</a> is <b>in</b>"}
        - {date: Nov 2022, title: Guide, url: "{{ site.baseurl }}/how/"}
        - {date: Spring, text: Soon}
    """
    loop = "{% for item in site.data.news limit:5 %}{{ item.headline }}{% endfor %}"
    result = imported(
        {"_data/news.yml": news, "index.md": page(loop), "guide.md": page(permalink="/how/")}
    )
    assert yaml.load(result.site.texts["news.yml"], yaml.BaseLoader) == [
        {"date": "2023-06-12", "text": "[Paper](https://example.org/p) is **in**"},
        {"date": "2022-11", "title": "Guide", "link": "guide.md"},
    ]
    assert result.body("index.md").startswith("```{news}\n:limit: 5\n```")
    assert result.notes[0].startswith("_data/news.yml:1: news: entry 3 has no date")


def test_a_news_collection_comes_over_and_keeps_its_addresses(imported):
    result = imported(
        {
            "_config.yml": "collections: {news: {output: true}}",
            "_news/a.md": page("We *moved*.", date="2015-10-22 15:59:00-0400", inline="true"),
            "_news/b.md": page(title="Long", date="2015-11-07"),
            "index.md": page(news="true"),
        }
    )
    assert yaml.load(result.site.texts["news.yml"], yaml.BaseLoader) == [
        {"date": "2015-11-07", "title": "Long", "link": "news/b.md"},
        {"date": "2015-10-22", "text": "We *moved*."},
    ]
    assert result.pages["news/a.md"].fields["orphan"] == "true"
    assert "```{news}" in result.body("index.md")


def test_an_author_is_found_in_any_list_of_people(imported):
    people = "- {name: The kernel team, githubId: kt}\n- {name: Others, githubId: o}"
    result = imported({**POST, "_data/contributors.yml": people})
    assert yaml.safe_load(result.site.texts["authors.yml"]) == {"kt": {"name": "The kernel team"}}


def test_what_stays_behind_is_named(imported):
    result = imported(
        {
            "_config.yml": "collections: [parts]",
            "_layouts/team.html": "<h1>Team</h1>",
            "_plugins/tags.rb": "",
            "_parts/a.md": page(),
            "_data/people.yml": "a: b",
            "_data/navigation.yml": "- {title: Team, url: /team.html}\n- {title: X, url: /gone/}",
            "_posts/2020-01-02-a.ipynb": "{}",
            "team.md": page("", layout="team"),
        }
    )
    assert [note.split(": ")[0] for note in result.notes] == [
        *("_data:1", "_data/navigation.yml:2", "_layouts:1", "_parts:1", "_plugins:1"),
        *("_posts/2020-01-02-a.ipynb:1", "team.md:1"),
    ]


def test_the_addresses_of_plugins_and_feeds_lead_to_the_blog(imported):
    archives = "{enabled: [year, tags], permalinks: {tag: '/b/:type/:name/'}}"
    pagination = "{enabled: true, permalink: '/:num/', per_page: 1}"
    result = imported(
        {
            **POST,
            "_posts/2020-01-03-b.md": page(),
            "_config.yml": f"jekyll-archives: {{posts: {archives}}}",
            "blog.md": page("", layout="blog", permalink="/b/", pagination=pagination),
            "rss.xml": page("<rss/>"),
            "a.md": page("[Feed](/rss.xml)"),
        }
    )
    urls = {"/b/", "/b/2/", "/rss.xml"}
    lists = {"/2020/": "blogs/archive/2020", "/b/tag/gpu/": "blogs/tags/gpu"}
    assert result.settings["benchpost_redirects"] == lists
    assert set(result.pages["blogs/README.md"].urls) == urls
    assert result.body("a.md") == "[Feed](/blogs/atom.xml)"
