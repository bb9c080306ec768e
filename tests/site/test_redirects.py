import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from bs4 import BeautifulSoup

from benchpost.site.redirect_pages import assign_files
from benchpost.site.redirects import OldPath, Redirect, declared, read_paths
from benchpost.util import yamltree
from benchpost.util.problems import Kind
from tests.news.samples import link_post, post


def read(text):
    return read_paths(yamltree.load(text, Kind.FRONT_MATTER), "https://example.org/docs/")


def page(title, *old):
    return f"---\norphan: true\nredirect_from: {list(old)}\n---\n# {title}\n\n## Part\n"


def destination(build, file):
    return BeautifulSoup(build.text(file), "html.parser").a["href"]


@pytest.mark.parametrize(
    ("written", "files"),
    [
        ("/2020/09/08/name.html", ("2020/09/08/name.html",)),
        ("/tutorials/zero/", ("tutorials/zero/index.html",)),
        ("/news/name", ("news/name/index.html", "news/name.html")),
        ("/v1.2", ("v1.2/index.html", "v1.2.html")),
        ("old.html", ("old.html",)),
        ("./a//b.html", ("a/b.html",)),
        ("/caf%C3%A9/", ("café/index.html",)),
        ("https://example.org/docs/old/", ("old/index.html",)),
    ],
)
def test_a_path_names_its_files(written, files):
    (old,), problems = read(written)
    assert (old.files, problems) == (files, [])


@pytest.mark.parametrize(
    ("written", "fault"),
    [
        ("../x.html", "outside the site"),
        ("/a/%2e%2e/%2E%2E/x.html", "outside the site"),
        ("/a/..%2F..%2Fx.html", "outside the site"),
        (r"..\x.html", "backslash"),
        ("/a%00.html", "control character"),
        ("//example.com/x", "not on this site"),
        ("https://example.com/x", "not on this site"),
        ("C:/x.html", "not on this site"),
        ("/x.html#part", "query or fragment"),
        ("/" + "x" * 300, "too long"),
        ("/x" * 300, "too long"),
        ("{a: b}", "a list of paths"),
    ],
)
def test_a_bad_path_is_refused_at_its_line_and_the_others_stay(written, fault):
    paths, (problem,) = read(f"- /good/\n- {written}\n")
    assert [old.path for old in paths] == ["/good/"]
    assert fault in problem.message
    assert problem.line == 2


@pytest.mark.parametrize(
    ("path", "fault"),
    [
        ("/b.html", 'would replace "b"'),
        ("/b", 'would replace "b"'),
        ("/taken/index.html", 'already redirects to "b"'),
        ("/b.html/x/", "which is a file"),
        ("/odd.html", "is a folder"),
        ("/_static/x.html", "Sphinx fills"),
    ],
)
def test_a_clash_is_refused(path, fault):
    first = Redirect(OldPath("/taken/", 1), "b", Path("b.md"))
    second = Redirect(OldPath(path, 7), "a", Path("a.md"))
    site_files = {"a.html": "a", "b.html": "b", "odd.html/c.html": "odd.html/c"}
    files, (problem,) = assign_files([first, second], site_files)
    assert files == {"taken/index.html": first}
    assert fault in problem.message
    assert (problem.path, problem.line) == (Path("a.md"), 7)


def test_both_builders_leave_redirects_and_spare_the_page_itself(site):
    old = ["/2020/09/08/z.html", "/tutorials/zero/", "/tutorials/zero.html", "/tutorials/zero"]
    site.configure(html_baseurl="https://example.org/en/stable/")
    site.write({"tutorials/zero.md": page("A `<b>` & c", *old)})

    html = site.build()
    assert html.warnings == []
    assert declared(html.app.env).docnames == dict.fromkeys(old, "tutorials/zero")
    assert destination(html, "2020/09/08/z.html") == "../../../tutorials/zero.html"
    assert destination(html, "tutorials/zero/index.html") == "../zero.html"
    assert html.body("tutorials/zero").h2
    stub = BeautifulSoup(html.text("2020/09/08/z.html"), "html.parser")
    assert stub.a.text == "A <b> & c"
    assert stub.link["href"] == "https://example.org/en/stable/tutorials/zero.html"

    dirhtml = site.build("dirhtml")
    assert dirhtml.warnings == []
    assert destination(dirhtml, "tutorials/zero.html") == "zero/"
    assert dirhtml.body("tutorials/zero").h2


def test_pages_that_name_each_other_both_stay_and_warn_on_every_build(site):
    site.write({"a.md": page("A", "/b.html", "/search.html"), "b.md": page("B", "/a.html")})
    first, second = site.build(), site.build()
    assert [warning.split(": ")[0] for warning in first.warnings] == ["a.md:3", "a.md:3", "b.md:3"]
    assert second.warnings == first.warnings == site.build("dummy").warnings
    assert second.body("a").h2
    assert second.body("b").h2


def test_a_renamed_page_is_replaced_by_its_redirect_which_goes_when_withdrawn(site):
    site.write({"old.md": page("Page")}).build()
    renamed = site.write({"old.md": None, "new.md": page("Page", "/old.html", "/a/b/")}).build()
    assert destination(renamed, "old.html") == "new.html"
    withdrawn = site.write({"new.md": page("Page")}).build()
    assert not (withdrawn.out / "old.html").exists()
    assert not (withdrawn.out / "a").exists()


def test_old_paths_of_a_blog_lead_to_links_the_index_and_the_feed(site):
    site.configure(html_baseurl="https://example.org/")
    day = "2024-01-02"
    site.write(
        {
            "blogs/README.md": page("Blog", "/posts/", "/feed.xml", "/blogs/atom.xml"),
            "blogs/away.md": link_post("A", day, "https://example.com/?a&b#c", redirect_from="/a/"),
            "blogs/near.md": link_post("N", day, "README.md#part", redirect_from="/n/"),
            "blogs/onward.md": link_post("O", day, "/a/", redirect_from="/o/"),
            "blogs/draft.md": post("D", day, draft="true", redirect_from="/d/"),
        }
    )
    build = site.build()
    assert build.warnings == []
    assert destination(build, "posts/index.html") == "../blogs/index.html"
    assert destination(build, "a/index.html") == "https://example.com/?a&b#c"
    assert destination(build, "o/index.html") == "https://example.com/?a&b#c"
    assert destination(build, "n/index.html") == "../blogs/README.html#part"
    assert build.text("feed.xml") == build.text("blogs/atom.xml")
    assert not (build.out / "d").exists()
    assert "/posts/" not in build.text("sitemap.xml")


def test_link_only_posts_that_lead_to_each_others_old_paths_are_a_loop(site):
    site.configure(html_baseurl="https://example.org/")
    first = link_post("A", "2024-01-02", "https://example.org/b/", redirect_from="/a/")
    second = link_post("B", "2024-01-02", "/a/index.html", redirect_from="/b/")
    build = site.write({"blogs/a.md": first, "blogs/b.md": second}).build()
    loops = [
        warning.split(": ")[0] for warning in build.warnings if "benchpost.redirect" in warning
    ]
    assert loops == ["blogs/a.md:5", "blogs/b.md:5"]
    assert not [*build.out.glob("[ab]/index.html")]


def test_a_redirect_replaces_no_copied_file(site):
    site.configure(html_extra_path=["extra"])
    site.write({"extra/own.html": "Mine", "a.md": page("A", "/own.html", "/objects.inv")})
    build = site.build()
    assert len(build.warnings) == 2
    assert build.text("own.html") == "Mine"


def test_a_path_that_differs_only_in_case_spares_the_page_where_case_is_ignored(site):
    out = site.write({"post.md": page("Post")}).build().out
    if not (out / "Post.html").exists():
        (out / "Post.html").symlink_to("post.html")  # What such a file system amounts to.
    assert site.write({"post.md": page("Post", "/Post.html")}).build().body("post").h2


def test_a_browser_arrives_with_its_query_and_fragment(site, browser):
    build = site.write({"new page.md": page("Page", "/news/old")}).build()
    handler = partial(SimpleHTTPRequestHandler, directory=build.out)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        root = f"http://127.0.0.1:{server.server_port}"
        try:
            for has_scripts, end in ((True, "?x=1#part"), (False, "")):
                with browser.new_context(java_script_enabled=has_scripts) as context:
                    tab = context.new_page()
                    tab.goto(f"{root}/news/old?x=1#part", wait_until="commit")
                    tab.wait_for_selector("h2")
                    assert tab.url.startswith(f"{root}/new%20page.html{end}")
        finally:
            server.shutdown()
