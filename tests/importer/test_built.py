"""``import --built``."""

import pytest
from click.testing import CliRunner

from benchpost.cli import main
from benchpost.diff.sites import BuiltSite
from benchpost.importer import plan
from benchpost.util.problems import InputError
from tests.importer.sources import page, write
from tests.sites import picture

MENU = '<ul><li><a href="/zebra/">Zebra</a></li><li><a href="/apple/">Apple</a></li></ul>'
TEXTS = {
    "cache": "The new cache keeps each result for as long as its inputs are the same.",
    "speed": "Loading is twice as quick, since the index is read only when it is needed.",
    "zebra": "A zebra is an animal with stripes, and it comes first in our menu.",
    "apple": "An apple is a fruit without stripes, which we like to list last.",
}
FEED = """<feed xmlns="http://www.w3.org/2005/Atom"><entry><id>tag:example.org,2021:cache</id>
<link href="https://example.org/x/1/"/></entry></feed>"""


def themed(title, body, byline=""):
    head = f"<title>{title} | Fastlib</title>"
    return f"{head}<nav>{MENU}</nav><main><h1>{title}</h1>{byline}<div>{body}</div></main>"


BUILT = {
    "index.html": themed("Fastlib", f'<a href="/x/1/">Cache</a><p>{TEXTS["cache"]}</p>'),
    "x/1/index.html": themed(
        "Cache",
        f'<p>{TEXTS["cache"]}</p><h2 id="what_next">What next?</h2>'
        '<p>See <a href="/x/2/">the speed</a>. <img src="/i/plot.png"></p>',
    ),
    "x/2/index.html": themed("Speed", f"<p>{TEXTS['speed']}</p>", "<p>5 May 2022</p>"),
    "zebra/index.html": themed("Zebra", f"<p>{TEXTS['zebra']}</p>"),
    "apple/index.html": themed("Apple", f"<p>{TEXTS['apple']}</p>"),
    "old-cache.html": '<meta http-equiv="refresh" content="0; url=/x/1/">',
    "topics/release.html": themed("Release", '<h2><a href="/x/1/">Cache and its inputs</a></h2>'),
    "atom.xml": FEED,
    "i/plot.png": picture(),
}
CACHE = f"{TEXTS['cache']}\n\n## What next?\n\nSee [the speed](@/speed.md). ![](%static/plot.png)"
HEADERS = {
    "yaml": "---\ntitle: Cache\ndate: 2021-03-04\ntags: [release]\n---\n",
    "toml": '+++\ntitle = "Cache"\ndate = 2021-03-04\n[taxonomies]\ntags = ["release"]\n+++\n',
    "bare": "Title: Cache\nDate: 2021-03-04\nTags: release\n\n",
}
SOURCES = {
    "content/news/cache.md": HEADERS["yaml"] + CACHE,
    "content/news/speed.md": TEXTS["speed"],
    "content/news/cache-rewrite.md": HEADERS["yaml"] + CACHE + " With a secret addition.",
    "content/zebra.md": page(TEXTS["zebra"], title="Zebra"),
    "content/apple.md": page(TEXTS["apple"], title="Apple"),
    "static/plot.png": picture(),
    "static/salaries.csv": "name,pay\n",
}


def imported(tmp_path, sources, built=BUILT):
    site = plan.plan_import(
        write(tmp_path / "src", sources), BuiltSite(write(tmp_path / "html", built))
    )
    return site, {page.dest: page for page in site.pages}


@pytest.mark.parametrize("header", HEADERS)
def test_a_generator_that_has_no_reader(tmp_path, header):
    site, pages = imported(tmp_path, SOURCES | {"content/news/cache.md": HEADERS[header] + CACHE})
    cache = pages["blogs/cache.md"]
    assert cache.fields == {
        "title": "Cache",
        "date": "2021-03-04",
        "tags": ["release"],
        "feed_id": "tag:example.org,2021:cache",
    }
    assert cache.urls == ["/x/1/", "/old-cache.html"]
    assert '## <a id="what_next"></a>What next?' in cache.body
    assert "See [the speed](/x/2/). ![](/i/plot.png)" in cache.body
    assert pages["blogs/speed.md"].fields == {"title": "Speed", "date": "2022-05-05"}
    assert "zebra\napple" in pages["index.md"].body
    assert site.redirects == {"/topics/release.html": "blogs/tags/release"}
    assert 'html_baseurl = "https://example.org/"' in site.texts["conf.py"]
    assert 'project = "Fastlib"' in site.texts["conf.py"]
    assert list(site.assets) == ["static/plot.png"]
    assert not any("secret" in page.body for page in site.pages)
    assert "cache-rewrite.md:1: withheld" in site.texts[plan.REPORT]


def test_what_only_looks_like_a_links_definition_is_left_alone(tmp_path):
    body = f"{CACHE}\n\n1. [the speed]: Twice as quick\n\n[the speed]: @/speed.md\n"
    _, pages = imported(
        tmp_path,
        SOURCES
        | {"content/news/cache.md": HEADERS["yaml"] + body, "content/news/cache-rewrite.md": ""},
    )
    assert "1. [the speed]: Twice as quick\n\n[the speed]: /x/2/" in pages["blogs/cache.md"].body


def restored(tmp_path, markdown, html):
    """What becomes of the end of a page, given what the old generator made of it."""
    text = " ".join([TEXTS["zebra"], *(f"Stripe {number} is black." for number in range(20))])
    sources = SOURCES | {"content/zebra.md": page(f"{text}\n\n{markdown}", title="Zebra")}
    built = BUILT | {"zebra/index.html": themed("Zebra", f"<p>{text}</p>{html}")}
    return imported(tmp_path, sources, built)[1]["zebra.md"].body.partition(text)[2].strip()


FIGURE = "<figure><img src='/i/plot.png'><figcaption>%s</figcaption></figure>"
LINK = '<p><a href="https://b.example/">The docs</a></p>'
DEFINED = "\n\n[v2]: https://b.example/"


@pytest.mark.parametrize(
    ("markdown", "html", "expected"),
    [
        ("![Times](/i/plot.png)", FIGURE % "Times", "![Times](/i/plot.png)\n\nFigure: Times"),
        ('![A](/i/plot.png "Fig. 2: B")', FIGURE % "Fig. 2: B", "%s\n\nFig. 2: B"),
        ("![Times](/i/plot.png)", "<img src='/i/plot.png' alt='Times'>", "%s"),
        ("![Times](/i/plot.png)\n\nFigure: Times", FIGURE % "Times", "%s"),
        (f"[The docs] [v2]{DEFINED}", LINK, f"[The docs][v2]{DEFINED}"),
        (f"[The docs] [v2]{DEFINED}", f'{LINK}<a href="https://b.example/">v2</a>', "%s"),
        (f"[v2]: https://a.example/{DEFINED}", LINK, DEFINED.strip()),
        (f"[v2]: https://a.example/{DEFINED}", LINK.replace("//b", "//a"), "%s"),
        ("## A?  B", '<h2 id="a--b">A?  B</h2>', '## <a id="a--b"></a>A?  B'),
        ("## To `<b>`", '<h2 id="to">To &lt;b&gt;</h2>', '## <a id="to"></a>To `<b>`'),
        ("``` js a.js\nb()\n```", "<p>a.js</p><pre>b()</pre>", '``` js title="a.js"\nb()\n```'),
        ("```js numbered\nb()\n```", "<pre>b()</pre>", "%s"),
        ("{% asset_img plot.png %}", "<img src='/i/plot.png'>", "![](</i/plot.png>)"),
        ('{{ image(src="plot.png") }}', "<img src='/i/plot.png'>", "![](</i/plot.png>)"),
        ("{% asset_img plot.png Our times %}", "<img src='/i/plot.png'>", "%s"),
        ('<img src="/i/plot.png">\n*Times*', "", '<img src="/i/plot.png">\n\n*Times*'),
    ],
)
def test_what_the_old_generator_made_of_a_text_is_written_out(tmp_path, markdown, html, expected):
    assert restored(tmp_path, markdown, html) == expected.replace("%s", markdown)


def test_a_page_that_a_component_filled_is_found_by_its_path(tmp_path):
    sources = {f"docs/{name}.md": TEXTS[name] for name in ("zebra", "apple")}
    sources |= {"docs/team/index.md": "<Team />", "notes/team.md": "Secret."}
    built = BUILT | {"team/index.html": themed("Team", "<p>Ada and Grace work here.</p>")}
    _, pages = imported(tmp_path, sources, built)
    assert {one.source for one in pages.values()} - {""} == sources.keys() - {"notes/team.md"}


def test_a_list_in_front_matter_that_is_no_yaml_is_kept(tmp_path):
    header = "---\ntitle: Cache: why\ndate: 2021-03-04\ntags: [a, b]\n---\n"
    files = {"content/news/cache.md": header + CACHE, "content/news/cache-rewrite.md": ""}
    assert imported(tmp_path, SOURCES | files)[1]["blogs/cache.md"].fields["tags"] == ["a", "b"]


def test_the_built_site_overrules_a_generators_reader(tmp_path):
    """As if plugins had changed the addresses and the menu, and kept some things back."""
    menu = "- {title: Apple, url: /apple/}\n- {title: Zebra, url: /zebra/}\n"
    site, pages = imported(
        tmp_path,
        {
            "_config.yml": "title: Fastlib",
            "_data/navigation.yml": menu,
            "_posts/2021-03-04-cache.md": page(CACHE, title="Cache"),
            "_posts/2021-03-05-embargoed.md": page(f"{CACHE} And a secret.", title="Cache"),
            "apple.md": page(TEXTS["apple"], title="Apple", permalink="/apple/"),
            "zebra.md": page(TEXTS["zebra"], title="Zebra", permalink="/zebra/"),
            "salaries.csv": "name,pay\n",
            "blogs/announced/README.md": "# Announced",
            "blogs/internal/README.md": "# Internal",
        },
        BUILT | {"go.html": '<a href="https://github.com/a/b/tree/main/blogs/announced">Go</a>'},
    )
    assert pages["blogs/2021-03-04-cache.md"].urls[0] == "/x/1/"
    drafts = {dest for dest, page in pages.items() if page.is_draft}
    assert drafts == {"blogs/2021-03-05-embargoed.md", "blogs/internal/README.md"}
    assert "salaries.csv" not in site.texts["conf.py"]
    assert pages["index.md"].body.index("zebra") < pages["index.md"].body.index("apple")


def test_a_settings_file_that_misleads(tmp_path):
    _, pages = imported(tmp_path, SOURCES | {"_config.yml": "exclude: [content]"})
    assert pages["blogs/cache.md"].urls[0] == "/x/1/"


def test_the_html_of_another_site_is_refused(tmp_path):
    with pytest.raises(InputError, match="no page in this folder has the text of a source"):
        imported(tmp_path, {"a.md": "Words that are on none of those pages."})


def run(*arguments):
    return CliRunner().invoke(main, ["import", *map(str, arguments)], catch_exceptions=False)


@pytest.mark.e2e
def test_the_import_ends_with_the_diff(tmp_path):
    source = write(tmp_path / "src", SOURCES)
    result = run(
        source, tmp_path / "new", "--built", write(source / "public", BUILT | {"a.pdf": ""})
    )
    lost = result.stdout.partition("Lost\n----\n")[2].partition("\n\n")[0]
    assert result.exit_code == 0
    assert lost == f"{source}/public/a.pdf:1: address: /a.pdf"
    assert "unverified" not in result.stdout
    assert not (tmp_path / "new/_build").exists()


def test_without_it_the_import_says_that_it_is_unverified(tmp_path):
    result = run(write(tmp_path / "src", {"_config.yml": ""}), tmp_path / "new")
    assert "unverified" in result.stdout
    assert f"benchpost diff OLD_HTML {tmp_path / 'new'}" in result.stdout
    assert "--built" in run(write(tmp_path / "other", SOURCES), tmp_path / "more").stderr


def test_a_folder_of_redirects_alone_is_refused(tmp_path):
    with pytest.raises(InputError, match="no page in this folder has the text of a source"):
        imported(tmp_path, SOURCES, {"old-cache.html": BUILT["old-cache.html"]})


def test_a_hexo_site_is_not_read_as_jekylls(tmp_path):
    sources = {
        "_config.yml": "title: Fastlib",
        "package.json": '{"hexo": {"version": "8.0.0"}}',
        "source/zebra.md": page(f"{TEXTS['zebra']} `{{% raw %}}`", title="Zebra"),
    }
    assert "`{% raw %}`" in imported(tmp_path, sources)[1]["zebra.md"].body


def test_a_page_in_the_menu_that_shows_no_date_is_no_post(tmp_path):
    dated = page(TEXTS["zebra"], title="Zebra", date="2020-01-02")
    _, pages = imported(tmp_path, SOURCES | {"content/zebra.md": dated})
    assert not pages["zebra.md"].is_post


@pytest.mark.parametrize("title", ["", "# Zebra\n"])
def test_what_a_layout_showed_of_the_front_matter_is_written_out(tmp_path, title):
    lead, frame = "All about one striped animal", '<iframe src="https://v.example/embed/aB3"'
    header = f"---\ntitle: Zebra\nlead: {lead}\nnote: Words that no reader ever saw\n"
    source = f"{header}video:\n  id: aB3\n---\n{title}{TEXTS['zebra']}"
    shown = themed("Zebra", f"<h3>{lead}</h3>{frame}></iframe><p>{TEXTS['zebra']}</p>")
    _, pages = imported(
        tmp_path, SOURCES | {"content/zebra.md": source}, BUILT | {"zebra/index.html": shown}
    )
    first, second, third = pages["zebra.md"].body.removeprefix(title).strip().split("\n\n")
    assert (first, third) == (lead, TEXTS["zebra"])
    assert second.startswith(frame)


def test_an_alias_keeps_the_address_of_a_folder_that_had_no_page(tmp_path):
    sources = {
        "hugo.toml": 'title = "Fastlib"',
        "content/zoo/zebra.md": page(TEXTS["zebra"], title="Zebra", aliases="[/zoo/]"),
    }
    built = {
        "zoo/zebra/index.html": BUILT["zebra/index.html"],
        "zoo/index.html": '<meta http-equiv="refresh" content="0; url=/zoo/zebra/">',
    }
    _, pages = imported(tmp_path, sources, built)
    assert [one.dest for one in pages.values() if "/zoo/" in one.urls] == ["zoo/zebra.md"]


def test_a_posts_summary_is_not_shown_twice(tmp_path):
    lead = "Why loading is now so quick"
    source = page(TEXTS["speed"], title="Speed", description=lead)
    shown = themed("Speed", f"<p>{lead}</p><p>{TEXTS['speed']}</p>", "<p>5 May 2022</p>")
    _, pages = imported(
        tmp_path, SOURCES | {"content/news/speed.md": source}, BUILT | {"x/2/index.html": shown}
    )
    assert pages["blogs/speed.md"].fields["summary"] == lead
    assert lead not in pages["blogs/speed.md"].body
