import pytest

from benchpost.site.links.paths import Names
from tests.sites import Pages, picture

WORKING = {
    "../guide/": "../guide/README.html",
    "../guide": "../guide/README.html",
    "/guide/README.md#set-up": "../guide/README.html#set-up",
    "../guide/README.html#Named": "../guide/README.html#Named",
    "/guide/zero": "../guide/zero.html",
    "/guide/zero/#a-label": "../guide/zero.html#a-label",
    "/guide/my%20page.md": "../guide/my page.html",
    "/": "../index.html",
    "/docs/guide/zero.html": "../guide/zero.html",
    "/2020/old.html": "../guide/zero.html",
    "a-label": "../guide/zero.html#a-label",
    "#a-label": "../guide/zero.html#a-label",
    "/_static/x.txt": "../_static/x.txt",
    "https://example.org/docs/_images/a.png": "../_images/a.png",
    "/docs/api/x.html#y": "https://example.org/docs/api/x.html#y",
    "/demo/": "../demo/index.html",
    "/report/": "../report/index.html",
    "../report/index.html#x": "../report/index.html#x",
    "https://example.org/docs/guide/zero.html#part": "../guide/zero.html#part",
    "http://www.old.example/2020/old.html": "../guide/zero.html",
    "https://github.com/Me/Repo/blob/main/guide/README.md#set-up": "../guide/README.html#set-up",
    "https://github.com/me/repo/tree/main/guide": "../guide/README.html",
    "https://github.com/me/repo/blob/main/_lessons/zero.md": "../guide/zero.html",
}
EXTERNAL = [
    "https://example.org/docs-v1/guide/zero.html",
    "https://github.com/me/repo/blob/v1/guide/zero.md",
    "https://github.com/me/repo/blob/main/setup.py",
    "https://github.com/me/repo/blob/main/guide/zero.md#L3",
    "https://github.com/me/repo/tree/main",
    "https://github.com/me/repo",
    "https://example.org/docs/search.html?q=zero",
    "https://example.org/docs/api/x.html",
    "tel:123",
    "//example.com/x",
]
WRONG = {
    "../guide/zer0.md": ("link", 'did you mean "/guide/zero.md"?', None),
    "../guide/quux.md": ("link", "correct or remove it", None),
    "/docs/apis/": ("link", "no page or file", None),
    "../hidden.md": ("link", "unpublished", None),
    "../files": ("link", "folder", None),
    "../" + "x" * 5000: ("link", "no page or file", None),
    "#nowhere": ("fragment", "this page has no", None),
    "../guide/zero.md#prat": ("fragment", 'did you mean "#part"?', "../guide/zero.html"),
    "../guide/zero.md#Part": ("fragment", 'did you mean "#part"?', "../guide/zero.html#part"),
    "../Guide/zero.md": ("letter_case", "guide/zero.md", "../guide/zero.html"),
    "https://example.org/docs/gone/": ("link", "no page", "https://example.org/docs/gone/"),
    "": ("link_syntax", "empty", None),
    "(https://example.com/)": ("link_syntax", "write [text](https://example.com/)", None),
    "TODO": ("link_syntax", "placeholder", None),
    "www.example.com/x": ("link_syntax", "https://", None),
    "https:/example.com": ("link_syntax", "whole web address", None),
}
FILES = {
    "guide/README.md": '# Guide\n\n## Set-up\n\n<a name="Named"></a>Text',
    "guide/zero.md": "---\nredirect_from: /2020/old.html\n---\n# ZeRO\n\n(a-label)=\n## Part",
    "guide/my page.md": "# Spaced",
    "hidden.md": "# Hidden",
    "files/My Paper.pdf": b"paper",
    "files/c d.png": picture(),
    "_static/x.txt": "x",
    "extra/demo/index.html": "Demo",
    "extra/logo.png": picture(),
    "report/index.html": "Report",
    "report/look.css": "a {}",
    "report/.secret": "x",
    ".htaccess": "x",
    "files/plot.js": "draw()",
}


def page_of(hrefs):
    return "# T\n\n" + "\n".join(f"[text](<{href}>)" for href in hrefs)


@pytest.fixture(scope="module")
def pages(tmp_path_factory):
    cases = {
        "in/working": page_of(WORKING),
        "in/external": page_of(EXTERNAL),
        "in/wrong": page_of(WRONG),
        "in/html": '<a href="../guide/zero.md">a</a>\n<a href="javascript:alert(1)">b</a>',
        "in/scripts": """
            <script src="../files/plot.js"></script>
            <link rel="stylesheet" href="/report/look.css">
            <script src="gone.js"></script>
            <script src="https://example.com/a.js"></script>
            """,
        "in/titles": "[](../guide/zero.md) [](../guide/zero.md#part)",
        "in/files": "[paper](../files/My%20Paper.pdf#page=2) [![A](/a.png)](/a.png)",
        "in/pictures": """
            ![](../files/c%20d.png?raw=true) ![](https://example.org/docs/a.png)
            ![](https://github.com/me/repo/blob/main/b.png?raw=true) ![](https://example.com/r.png)
            ![](/A.PNG)
            ![Lost](../aa.png)
            ![](https://example.org/docs/gone.png) ![](https://example.org/docs/_images/a.png)
            ![](https://example.org/docs/logo.png) ![](/logo.png)
            """,
    }
    return Pages(
        tmp_path_factory.mktemp("links"),
        cases,
        FILES,
        exclude_patterns=["hidden.md"],
        html_static_path=["_static"],
        html_extra_path=["extra"],
        benchpost_public_files=["report", ".htaccess"],
        html_baseurl="https://example.org/docs/",
        benchpost_external_urls=["https://example.org/docs/api/"],
        benchpost_former_urls=["https://old.example"],
        benchpost_repository_urls={
            "https://github.com/me/repo/tree/main": "",
            "https://github.com/me/repo/tree/main/_lessons": "guide",
        },
    )


def hrefs(pages, name):
    return [link["href"] for link in pages[name].select("p a")]


def test_links_that_work_resolve_and_do_not_warn(pages):
    assert [href.replace("%20", " ") for href in hrefs(pages, "in/working")] == [*WORKING.values()]
    assert hrefs(pages, "in/external") == EXTERNAL
    assert pages.warnings("in/working") == pages.warnings("in/external") == []


def test_each_wrong_link_warns_once_on_its_line(pages):
    warnings = pages.warnings("in/wrong")
    assert [w[:2] for w in warnings] == [(n, w[0]) for n, w in enumerate(WRONG.values(), 3)]
    for (*_, text), (_, words, _) in zip(warnings, WRONG.values(), strict=True):
        assert words in text


@pytest.mark.parametrize("wrong", ["blogs/500-pots.md", "blgos/500-post.md", "500-post.html"])
def test_a_dead_link_is_compared_with_few_of_many_pages(wrong):
    near = Names(f"blogs/{n}-post.md" for n in range(1000)).near(wrong)
    assert "blogs/500-post.md" in near
    assert len(near) < 30


def test_a_link_that_leads_nowhere_is_text(pages):
    assert hrefs(pages, "in/wrong") == [url for *_, url in WRONG.values() if url]
    assert pages["in/wrong"].get_text().count("text") == len(WRONG)
    assert not [name for name in pages.build.files() if "hidden" in name]


def test_links_in_html_are_resolved_too(pages):
    assert hrefs(pages, "in/html") == ["../guide/zero.html"]
    assert [warning[:2] for warning in pages.warnings("in/html")] == [(2, "link_syntax")]


def test_a_link_with_no_text_shows_the_title(pages):
    assert pages.texts("in/titles", "p a") == ["ZeRO", "Part"]


def test_attachments_are_copied(pages):
    paper, image = hrefs(pages, "in/files")
    path, fragment = paper.replace("%20", " ").split("#")
    assert ((pages.build.out / "in" / path).read_bytes(), fragment) == (b"paper", "page=2")
    assert image == "../_images/a.png"


def test_a_hidden_file_is_public_only_by_name(pages):
    assert {".htaccess", "report/.secret"} & set(pages.build.files()) == {".htaccess"}


def test_scripts_and_style_sheets_are_copied_and_checked(pages):
    copied, _, remote = (script["src"] for script in pages["in/scripts"].select("script"))
    assert (pages.build.out / "in" / copied).read_text() == "draw()"
    assert remote == "https://example.com/a.js"
    assert pages["in/scripts"].link["href"] == "../report/look.css"
    assert [warning[:2] for warning in pages.warnings("in/scripts")] == [(3, "link")]


def test_pictures_are_found_as_github_finds_them(pages):
    found = [
        image["src"].removeprefix("../_images/") for image in pages["in/pictures"].select("img")
    ]
    assert found[:5] == ["c%20d.png", "a.png", "b.png", "https://example.com/r.png", "a.png"]
    assert found[5] == "https://example.org/docs/gone.png"
    assert found[-2:] == ["logo.png"] * 2
    case, lost, gone = pages.warnings("in/pictures")
    assert case[:2] == (3, "letter_case")
    assert lost == (4, "image", 'there is no picture "../aa.png"; did you mean "a.png"?')
    assert gone[:2] == (5, "image")


def test_a_page_follows_what_it_links_to(site):
    home = "# Home\n\n[](b.md#x) [f](f.zip) ![p](p.png) {doc}`c`"
    orphan = "---\norphan: true\n---\n# {}\n## X"
    targets = {"b.md": orphan.format("B"), "f.zip": b"zip", "p.png": picture()}
    site.write({"index.md": home.replace(" ![p](p.png)", ""), "c.md": orphan.format("C")})
    steps = [
        ({}, 2),
        (targets, 0),
        ({"c.md": orphan.format("Renamed")}, 0),
        ({"b.md": None, "f.zip": None}, 2),
        ({"index.md": home, "p.png": None}, 3),
        (targets, 0),
    ]
    for step, (changes, warnings) in enumerate(steps):
        build = site.write(changes).build()
        clean = site.build(into=f"clean{step}")
        assert len(build.warnings) == warnings
        assert (build.body(), build.files().keys()) == (clean.body(), clean.files().keys())


def test_only_a_picture_is_suggested_for_a_picture(site):
    (warning,) = site.write({"index.md": "# T\n\n![x](x.svg)", "x.csv": "a"}).build().warnings
    assert "add the file or correct its path" in warning
