"""A page or file is published because a published page leads to it, or its author named it."""

import os
import subprocess
from urllib.parse import unquote

import pytest
from sphinx.errors import ExtensionError

from tests.blog.helpers import post
from tests.sites import Site, picture

TABLE = ":::{benchmark} Times\n:name: NAME\n\n| Tool | Time (s) |\n|---|---|\n| A | 1 |\n:::"
HOME = """
# Home

[Link](linked.md), [address](https://example.org/address.html), {doc}`role`, {ref}`label`,
[](#myst-label), {py:func}`run`, {bench}`quoted[A][Time]` and [a guide](guide.md).

```{raw} html
<a href="raw.html">Raw</a>
```

```{gallery} cards
```

```{include} part.md
```

```{only} internal
[Inside](inside.md)
```

```{toctree}
listed
```
"""
REACHED = {
    **dict.fromkeys(["address", "role", "raw", "cards/one", "listed", "news", "option"], ""),
    **dict.fromkeys(["guide", "guide.zh", "second", "summary", "target", "template"], ""),
    "linked": "[On](second.md)",
    "labelled": "(label)=\n## Label",
    "myst": "(myst-label)=\n## Label",
    "api": "```{py:function} tool.run()\n```",
    "quoted": TABLE.replace("NAME", "quoted"),
}
PRIVATE = {
    "notes/plan": "[Other](other.md), {bench}`quoted[A][Time]` and ![Plan](/assets/plan.png)",
    "notes/other": "[Plan](plan.md)",
}
SILENT = ["part", "inside", "child"]


@pytest.fixture(scope="module")
def linked(tmp_path_factory):
    site = Site(tmp_path_factory.mktemp("linked")).configure(
        html_baseurl="https://example.org/",
        html_theme_options={"announcement": '<a href="/option.html">New</a>'},
        benchpost_redirects={"/old/": "target"},
        benchpost_public_files=["assets"],
        templates_path=["_templates"],
        suppress_warnings=["toc.not_included"],
    )
    pages = {**REACHED, **PRIVATE, **dict.fromkeys(SILENT, "")}
    return site.write({f"{name}.md": f"# Page\n\n{text}\n" for name, text in pages.items()}).write(
        {
            "index.md": HOME,
            "part.md": "A part.",
            "orphan.md": "---\norphan: true\n---\n# Orphan",
            "moved.md": "---\nredirect_from: /before/\n---\n# Moved",
            "draft.md": "---\ndraft: true\n---\n# Draft\n\n```{toctree}\nchild\n```",
            "blogs/a.md": post(summary="'See [this](/summary.md).'"),
            "news.yml": "- {date: 2024-01-01, title: News, link: news.md}",
            "_templates/own.html": "{{ pathto('template') }}",
            "assets/plan.png": picture(),
        }
    )


def test_a_page_is_published_if_anything_leads_to_it(linked):
    build = linked.build()
    assert build.app.env.all_docs.keys() == {*REACHED, "index", "orphan", "moved", "blogs/a"}
    assert [warning.partition(":")[0] for warning in build.warnings] == [
        "notes/other.md",
        "notes/plan.md",
    ]
    assert all("withheld" in one and "orphan: true" in one for one in build.warnings)
    assert not [name for name in build.files() if "plan" in name]
    again = linked.build()
    assert (again.files(), again.warnings) == (build.files(), build.warnings)


def test_the_preview_shows_such_a_page_and_says_that_it_is_withheld(linked):
    build = linked.build(into="preview", benchpost_preview=True)
    for name in ("notes/plan", "child"):
        assert "Withheld" in build.body(name).select_one(".bp-notice").get_text()
    assert not build.body("linked").select(".bp-notice")
    assert len(build.warnings) == len(PRIVATE)


def test_a_page_goes_with_the_last_news_that_led_to_it(site):
    site.write({"a.md": "# Secret", "news.yml": "- {date: 2024-01-01, title: A, link: a.md}"})
    assert "a.html" in site.build().files()
    build = site.write({"news.yml": None}).build()
    assert build.files() == site.build(into="clean").files()
    assert b"Secret" not in (site.root / "build/doctrees/environment.pickle").read_bytes()


def test_an_existing_sites_own_pages_and_their_sources_stay(site):
    only = "```{only} internal\n(inside)=\nInside.\n\n![Hidden](hidden.png)\n```"
    site.configure(extensions=["myst_parser", "benchpost"], html_baseurl="https://example.org/")
    build = site.write(
        {
            "index.md": f"# Home\n\n{{ref}}`There <inside>`\n\n{only}",
            "alone.md": "---\nstatus: draft\n---\n# A proposal",
            "blogs/a.md": post(),
            "hidden.png": picture(size=(400, 400)),
        }
    ).build()
    names = build.files()
    assert {"alone.html", "_sources/alone.md.txt", "_sources/index.md.txt"} <= names.keys()
    assert not [name for name in names if "hidden" in name or "_sources/blogs" in name]
    assert [warning.rpartition(" ")[2] for warning in build.warnings] == ["[toc.not_included]"]


def test_a_copied_file_is_withheld_if_only_withheld_content_uses_it(site):
    served = [
        *("assets/both.png", "assets/unused.png", "assets/raw.mp4", "assets/named.pdf"),
        *("assets/mentioned.txt", "_static/own.css", "_static/back.png", "_static/top.png"),
    ]
    withheld = [
        *("assets/a b.png", "assets/liquid.png", "assets/card.png", "assets/runs/1.csv"),
        *("assets/glob-1.csv", "assets/demo/index.html", "assets/loaded.json", "_static/s.png"),
        *("extra/top.png", "blogs/next/unnamed.csv"),
    ]
    text = """
![](/assets/both.png) ![](<../../assets/a b.png>) ![]({{ site.baseurl }}/assets/liquid.png)
<video src="/assets/raw.mp4"></video> [PDF](/assets/named.pdf) [Demo](/assets/demo/)
![](https://example.org/docs/top.png) ![](/_static/s.png) ![](/_static/back.png)
[CSS](/_static/own.css), and words about `/assets/mentioned.txt`.

:::{benchmark}
:data: /assets/runs, /assets/glob-*.csv
:::
"""
    site.configure(
        html_baseurl="https://example.org/docs/",
        html_static_path=["_static"],
        html_css_files=["own.css"],
        html_extra_path=["extra"],
        benchpost_public_files=["assets", "assets/named.pdf", "blogs"],
    )
    raw = '```{raw} html\n<video src="assets/raw.mp4"></video>\n```'
    site.write({name: picture() if ".png" in name else "text" for name in served + withheld})
    build = site.write(
        {
            "index.md": f"# Home\n\n![](assets/both.png)\n\n{raw}",
            "blogs/next/README.md": post(text=text, draft="true", image="/assets/card.png"),
            "_static/own.css": "body { background: url(back.png) }",
            "assets/demo/index.html": "<script>fetch('../loaded.json')</script>",
        }
    ).build()
    names = build.files().keys()
    assert set(served) - names == set()
    assert {name.removeprefix("extra/") for name in withheld} & names == set()
    assert all(f"{name} is withheld" in build.log for name in withheld)


def test_each_builder_reads_what_its_own_tags_include(site):
    blocks = ("```{only} html\n![Web](web.png)\n```", "```{only} pdf\n![Paper](paper.png)\n```")
    condition = "```{ifconfig} release == 'beta'\n![Beta](beta.png)\n```"
    site.configure(extensions=["benchpost", "sphinx.ext.ifconfig"])
    site.write({"index.md": "\n\n".join(["# Home", *blocks, condition])})
    site.write({f"{name}.png": picture() for name in ("web", "paper", "beta")})
    assert set(site.build().app.env.images) == {"web.png"}
    assert set(site.build("pdf").app.env.images) == {"web.png", "paper.png"}
    assert set(site.build().app.env.images) == {"web.png"}
    assert set(site.build(release="beta").app.env.images) == {"web.png", "beta.png"}


@pytest.mark.parametrize("repository", ["", "https://github.com/me/site"])
def test_view_this_page_leads_to_the_copy_or_the_repository_whatever_the_name(site, repository):
    name = 'a#b?c"<i>{d}'
    options = {"source_repository": repository, "source_branch": "main"} if repository else {}
    site.configure(html_theme_options=options).write({f"blogs/{name}.md": post()})
    build = site.build()
    page = build.page(f"blogs/{name}")
    [view] = [link["href"] for link in page.select(".view-this-page a")]
    assert not [name for name in build.files() if name.startswith("_sources")]
    if repository:
        assert unquote(view.partition("?")[0]) == f"{repository}/blob/main/blogs/{name}.md"
        [edit] = [link["href"] for link in page.select(".edit-this-page a")]
        assert unquote(edit.partition("?")[0]) == f"{repository}/edit/main/blogs/{name}.md"
    else:
        assert (build.out / "blogs" / unquote(view.partition("?")[0])).is_file()


def test_sources_are_published_on_request(site):
    build = site.configure(html_copy_source=True).write({"blogs/a#b.md": post()}).build()
    assert "_sources/blogs/a#b.md.txt" in build.files()
    link = build.page("blogs/a#b").select_one(".view-this-page a")
    assert link["href"] == "../_sources/blogs/a%23b.md.txt"


def test_a_name_that_is_not_utf8_is_reported(site):
    name = os.fsdecode(b"caf\xe9")
    site.configure(benchpost_public_files=["assets"])
    build = site.write({f"blogs/{name}.md": post(), f"assets/{name}.txt": "text"}).build()
    [warning] = build.warnings
    assert warning.startswith("blogs/caf\\xe9.md:1:")
    assert "rename it" in warning
    assert f"assets/{name}.txt" in build.files()


@pytest.mark.parametrize("marking", ["draft: true", "status: draft"])
def test_a_draft_home_page_is_an_error(site, marking):
    with pytest.raises(ExtensionError, match=r"index\.md:3: .*home page is marked as a draft"):
        site.write({"index.md": f"---\ntitle: Home\n{marking}\n---\n"}).build()


def test_a_post_in_doubt_is_withheld_with_one_warning(site, monkeypatch):
    monkeypatch.setenv("SOURCE_DATE_EPOCH", "1894701600")  # 2030-01-15 10:00 UTC
    doubtful = [
        *({"date": date} for date in ("2030-02-30", "1. März 2031", "soon", "2030-01-15 09:00")),
        *({"status": "Hidden"}, {"publish": "false"}, {"isDraft": "yes"}, {"unlisted": "true"}),
        *({"pubDate": "2031-01-01"}, {"expiryDate": "2029-01-01"}, {"build": "{render: never}"}),
    ]
    certain = [
        *({"date": date} for date in ("2030-01-15", "2030-01-15 09:00 +00:00", "2030-01-14 21:00")),
        *({"status": "new"}, {"status": "draft", "draft": "false"}, {"hide-toc": "true"}),
        *({"published": "2024-01-01"}, {"expiryDate": "2031-01-01"}),
    ]
    withheld = {f"blogs/no-{number}.md": post(**one) for number, one in enumerate(doubtful)}
    withheld |= {
        "blogs/2031-02-30-path.md": post(date=None),
        "blogs/2024-01-01-field.rst": "Title\n=====\n\n:draft: true\n",
        "blogs/2024-01-01-pelican.md": "Title: A post\nStatus: draft\n\nText.",
    }
    published = {f"blogs/yes-{number}.md": post(**one) for number, one in enumerate(certain)}
    news = "- {date: 2024-01, title: Open, items: [{date: soon, title: Hush}]}\n"
    news += "- {date: 2024-01, title: Hush, status: draft}\n- {date: TBD, title: Hush, draft: true}"
    site.write({"news.yml": news, "index.md": "# Home\n\n```{news}\n```"})
    build = site.write(withheld | published).build()
    assert {f"{name}.md" for name in build.app.env.all_docs} == {"index.md", *published}
    about_posts = [one for one in build.warnings if not one.startswith("news.yml")]
    assert sorted(one.partition(":")[0] for one in about_posts) == sorted(withheld)
    assert all("is withheld" in one for one in about_posts)
    assert "Open" in build.text("index.html")
    assert "Hush" not in build.text("index.html")
    assert len(build.warnings) == len(about_posts) + 2


def test_a_post_is_dated_by_the_commit_that_published_it(site):
    def commit(day, files):
        site.write(files)
        environment = {**os.environ, "GIT_AUTHOR_DATE": f"{day}T12:00:00Z"}
        identity = ["-c", "user.name=A", "-c", "user.email=a@example.org"]
        for arguments in (["init"], ["add", "-A"], [*identity, "commit", "-m", day]):
            subprocess.run(
                ["git", *arguments], cwd=site.src, env=environment, check=True, capture_output=True
            )

    moved, sample = post("Moved", date=None), "```yaml\ndraft: true\n```"
    first = {
        "blogs/_drafts/moved.md": moved,
        "blogs/flag.md": post("Flag", date=None, draft="true"),
        "blogs/sample.md": post("Sample", sample, date=None),
    }
    commit("2023-01-10", first)
    commit("2023-05-01", {"blogs/flag.md": post("Flag", "Longer.", date=None, draft="true")})
    commit("2024-06-01", {"blogs/_drafts/moved.md": None, "blogs/moved.md": moved})
    edits = {f"blogs/{name}.md": post(name, date=None) for name in ("flag", "sample")}
    commit("2025-02-03", edits)
    build, names = site.build(), ("moved", "flag", "sample")
    dates = {name: build.body(f"blogs/{name}").time["datetime"][:10] for name in names}
    assert dates == {"moved": "2024-06-01", "flag": "2025-02-03", "sample": "2023-01-10"}
