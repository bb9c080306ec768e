import json

from tests.news.samples import link_post


def test_linkcheck_sees_links_that_no_page_shows_and_names_their_file(site, serve):
    server = serve("/good", "/good-post")
    news = f"""
        - date: 2024-01-02
          text: "[One]({server}/good) and [two]({server}/gone)"
          items:
            - link: {server}/nested
        """
    site.write(
        {"news.yml": news, "blogs/a.md": link_post("A", "2024-01-01", f"{server}/good-post")}
    )
    build = site.build("linkcheck")
    results = map(json.loads, build.text("output.json").splitlines())
    assert {(r["uri"], r["status"], r["filename"], r["lineno"]) for r in results} == {
        (f"{server}/good", "working", "news.yml", 2),
        (f"{server}/gone", "broken", "news.yml", 2),
        (f"{server}/nested", "broken", "news.yml", 4),
        (f"{server}/good-post", "working", "blogs/a.md", 4),
    }
    assert build.app.statuscode == 1
