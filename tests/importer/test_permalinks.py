import json
import os
import random
import shutil
import subprocess
from urllib.parse import unquote

import pytest
import yaml

from benchpost.importer.jekyll.config import Config
from benchpost.importer.jekyll.reader import Reader
from benchpost.importer.model import Site
from tests.importer.sources import page, write

POST = "_posts/2020-09-09-My_post.md"
WEST = "timezone: America/Los_Angeles"
TUTORIALS = "collections: {tutorials: {output: true}}"


@pytest.mark.parametrize(
    ("config", "path", "fields", "urls"),
    [
        ("", POST, {}, ["/2020/09/09/My_post.html"]),
        ("permalink: pretty", POST, {"categories": "A b"}, ["/a/b/2020/09/09/My_post/"]),
        ("permalink: none", POST, {"category": "Two words"}, ["/two words/My_post.html"]),
        ("permalink: ordinal", f"news/{POST}", {}, ["/news/2020/253/My_post.html"]),
        ("permalink: weekdate", POST, {}, ["/2020/W37/Wed/My_post.html"]),
        ("permalink: /:short_year/:i_month/:slug", POST, {}, ["/20/9/my-post"]),
        ("", "_posts/sub/2020-9-9-a.md", {"slug": "B c"}, ["/2020/09/09/B-c.html"]),
        ("", POST, {"permalink": "/fixed/"}, ["/fixed/"]),
        (WEST, POST, {}, ["/2020/09/09/My_post.html"]),
        (WEST, POST, {"date": "2020-09-10"}, ["/2020/09/10/My_post.html"]),
        (WEST, POST, {"date": "2020-09-09 00:30"}, ["/2020/09/09/My_post.html"]),
        (
            WEST,
            POST,
            {"date": "2020-09-09 00:00:00"},
            ["/2020/09/08/My_post.html", "/2020/09/09/My_post.html"],
        ),
        (
            "",
            POST,
            {"date": "2020-12-31 23:00:00 -0500"},
            ["/2021/01/01/My_post.html", "/2020/12/31/My_post.html"],
        ),
        ("", "a/b.md", {}, ["/a/b.html"]),
        ("", "a/index.md", {}, ["/a/"]),
        ("permalink: /:title/", "a/b.md", {}, ["/a/b/"]),
        ("permalink: /:title", "a/b.md", {}, ["/a/b"]),
        (TUTORIALS, "_tutorials/a/B.md", {}, ["/tutorials/a/B.html"]),
        (TUTORIALS, "_tutorials/a.md", {"permalink": "/:year/:name"}, []),
        (f"{TUTORIALS}\ncollections_dir: all", "all/_tutorials/a.md", {}, ["/tutorials/a.html"]),
        ("", "a.md", {"redirect_from": "[old/, /b%20c.html]"}, ["/a.html", "/old/", "/b c.html"]),
    ],
)
def test_old_addresses(imported, config, path, fields, urls):
    result = imported({"_config.yml": config, path: page(**fields)})
    assert next(one.urls for one in result.site.pages if one.source == path) == urls


def test_the_most_specific_default_wins_and_the_page_wins_over_all(imported):
    config = """
        defaults:
          - {scope: {path: guide/deep}, values: {permalink: "/deep/:basename/"}}
          - {scope: {path: guide, type: pages}, values: {permalink: "/typed/:basename/"}}
          - {scope: {path: guide}, values: {permalink: "/untyped/:basename/"}}
          - {scope: {path: "*/notes"}, values: {permalink: "/notes/:basename/"}}
          - {scope: {path: "", type: posts}, values: {permalink: /never/}}
    """
    names = ("guide/a.md", "guide/deep/b.md", "x/notes/c.md", "d.md")
    files = {name: page() for name in names} | {"guide/e.md": page(permalink="/own/")}
    pages = imported({"_config.yml": config, **files}).pages
    urls = [pages[name].urls[0] for name in files]
    assert urls == ["/typed/a/", "/deep/b/", "/notes/c/", "/d.html", "/own/"]


def random_site(seed):
    choose = random.Random(seed).choice
    styles = ["date", "pretty", "ordinal", "weekdate", "none", "/:year/:categories/:slug"]
    styles += ["/b/:slugified_categories/:short_month/:i_day/:title/", "/:long_month/:name.html"]
    config = {
        "permalink": styles[seed % len(styles)],
        "timezone": choose(["America/Los_Angeles", "Asia/Tokyo", "UTC"]),
        "include": ["_pages"],
        "exclude": ["skip", "*.skip.md"],
        "collections": {
            "guides": {"output": True, **choose([{}, {"permalink": "/g/:name/:title/"}])}
        },
        "defaults": [
            {"scope": {"path": "_pages"}, "values": {"permalink": "/p/:basename/"}},
            {"scope": {"path": "_posts/sub"}, "values": {"categories": ["Sub"]}},
            {"scope": {"path": "news", "type": "posts"}, "values": {"category": "Extra"}},
        ],
    }
    files = {"_config.yml": yaml.safe_dump(config)}
    dates = ["2021-01-01", "2021-01-01 00:00:00", "2020-12-31 23:00:00 -05:00", "2021-01-01 01:00"]
    extras = [{}, {"categories": "A b-c"}, {"categories": "[C++, Two words]"}, {"category": "X y"}]
    for number in range(25):
        name = f"{choose(['Plain', 'two words', 'v1.2_é', '中文', 'a+b&c', 'x--y'])}{number}"
        folder = choose(["_posts", "_posts/sub", "news/_posts", "A/b/_posts"])
        fields = choose([{}, {"date": choose(dates)}, {"slug": f"Own slug{number}"}])
        files[f"{folder}/2020-3-04-{name}.md"] = page(**fields, **choose(extras))
        folder = choose(["", "_pages/", "a/b/", "_guides/", "_guides/a/", "skipped/", "_hidden/"])
        files[f"{folder}{choose([name, name, 'index', f'{name}.skip'])}.md"] = page()
    return files


@pytest.mark.e2e
@pytest.mark.skipif(not shutil.which("jekyll"), reason="install Jekyll to compare with it")
@pytest.mark.parametrize("seed", range(8))
def test_jekyll_itself_gives_the_same_pages_and_addresses(tmp_path, seed):
    listing = "{% assign all = site.documents | concat: site.html_pages %}"
    listing += "[{{ all | map: 'path' | jsonify }}, {{ all | map: 'url' | jsonify }}]"
    site = Site(write(tmp_path / "old", {**random_site(seed), "list.json": page(listing)}))
    Reader(site, Config.read(site, "_config.yml")).read()
    command = ["jekyll", "build", "--quiet", "--disable-disk-cache", "-d", tmp_path / "out"]
    subprocess.run(command, cwd=site.root, check=True, env=os.environ | {"LC_ALL": "C.UTF-8"})
    paths, urls = json.loads(next((tmp_path / "out").glob("list*")).read_bytes())
    ours = {one.source: one.urls[0] for one in site.pages}
    assert ours == dict(zip(paths, map(unquote, urls), strict=True))
