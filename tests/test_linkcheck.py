import json


def test_links_in_raw_html_and_news_are_visited(site, serve):
    server = serve("/alive")
    site.write(
        {
            "index.md": f"""
                # Home

                [Alive]({server}/alive) and <a href="{server}/inline">inline</a>.

                <div align="center">
                  <a href="{server}/block"><img src="{server}/picture.png" alt="A"></a>
                </div>

                <table><tr><td><a href="{server}/cell">Cell</a></td></tr></table>

                <iframe src="{server}/frame"></iframe>
            """,
            "news.yml": f"""
                - {{date: 2020-01, title: One, link: "{server}/news-link"}}
                - {{date: 2020-02, text: "See [this]({server}/news-text)"}}
            """,
            "blogs/2020-03-04-away.md": f"---\ntitle: Away\nlink: {server}/post\n---\n",
        }
    )
    build = site.build("linkcheck")
    results = map(json.loads, build.text("output.json").splitlines())
    statuses = {one["uri"].removeprefix(f"{server}/"): one["status"] for one in results}
    dead = ("inline", "block", "picture.png", "cell", "frame", "news-link", "news-text", "post")
    assert statuses == {"alive": "working", **dict.fromkeys(dead, "broken")}
