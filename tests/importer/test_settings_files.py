"""What the import says of the old site's settings, and of files that they name."""

import pytest
import yaml

from benchpost.util.problems import InputError
from tests.importer.sources import page

HUGO = {"hugo.toml": 'baseURL = "https://old.example/"\n', "content/posts/a.md": page(title="A")}
MKDOCS = {"mkdocs.yml": "site_name: S\n", "docs/index.md": "# Home\n"}
ABLOG = 'extensions = ["ablog"]\n'
DOCUSAURUS = 'export default {\nbaseUrl: "/",\n'


def hugo(settings):
    return HUGO | {"hugo.toml": HUGO["hugo.toml"] + settings}


def mkdocs(settings):
    return MKDOCS | {"mkdocs.yml": MKDOCS["mkdocs.yml"] + settings}


@pytest.mark.parametrize(
    ("files", "name", "line"),
    [
        (hugo('title = "oops\n'), "hugo.toml", 2),
        (mkdocs("nav: ]\n"), "mkdocs.yml", 2),
        ({"conf.py": ABLOG + "x = ]\n"}, "conf.py", 2),
        ({"docusaurus.config.js": DOCUSAURUS.encode() + b"// \xe9\n}"}, "docusaurus.config.js", 3),
    ],
)
def test_an_unreadable_file_stops_the_import_at_its_line(imported, files, name, line):
    with pytest.raises(InputError) as caught:
        imported(files)
    assert (caught.value.problem.path.name, caught.value.problem.line) == (name, line)


@pytest.mark.parametrize(
    ("files", "note"),
    [
        (hugo("permalinks = 3\n"), 'hugo.toml:2: setting: "permalinks" is a single value'),
        (mkdocs("theme:\n  logo: a.png\nextra:\n  logo: b.png\n"), ":5: setting: not carried"),
        (mkdocs("nav: index.md\n"), 'mkdocs.yml:2: setting: "nav" is a single value'),
        ({"conf.py": ABLOG + "blog_path = ['a']\n"}, 'conf.py:2: setting: "blog_path" is a list'),
        ({"conf.py": ABLOG.encode() + b"# \xe9\n"}, "conf.py:1: setting: this cannot be read"),
        ({"docusaurus.config.js": DOCUSAURUS + "presets: ["}, ".js:3: setting: a bracket"),
        (
            {"docusaurus.config.js": DOCUSAURUS + "}\nconst a = 'b"},
            ".js:4: setting: a bracket or quote",
        ),
        (
            hugo("[params]\nkatex_cdn = 'x'\n"),
            ":3: setting: not carried over: params.katex_cdn; the build",
        ),
        (
            hugo('[markup.goldmark.extensions.passthrough]\ndelimiters.inline = [["@", "@"]]\n'),
            "hugo.toml:3: setting: formulas that open with @",
        ),
        (
            mkdocs("extra_javascript:\n- js/mathjax.js\n"),
            "mkdocs.yml:2: setting: not carried over: the scripts for maths",
        ),
        (
            mkdocs("hooks: [a.py]\n") | {"docs/a.md": "# A\n<!-- my:badge 1 -->\n"},
            "docs/a.md:2: plugin: hooks do not run",
        ),
    ],
)
def test_it_is_reported_at_its_line(imported, files, note):
    assert note in "\n".join(imported(files).notes)


def test_later_pages_of_a_plain_section_lead_to_it(imported):
    pages = {f"content/docs/{name}.md": page(title=name) for name in ("_index", "a", "b", "c")}
    redirects = imported(hugo("paginate = 2\n") | pages).settings["benchpost_redirects"]
    later = {url: to for url, to in redirects.items() if url.startswith("/docs/")}
    assert later == {"/docs/page/1/": "docs/index", "/docs/page/2/": "docs/index"}


def test_hugo_finds_a_resource_in_any_case(imported):
    post = page(title="B", resources="[{name: featuredImage, src: logo.png}]")
    new = imported(HUGO | {"content/posts/b/index.md": post, "content/posts/b/Logo.png": b"x"})
    assert new.pages["blogs/b/index.md"].fields["image"] == "Logo.png"


def test_an_author_keeps_their_profile(imported):
    kept = {"name": "A", "description": "Writes.", "avatar": "https://old.example/a.png"}
    listed = yaml.safe_dump({"authors": {"a": kept, "b": {"name": "B", "avatar": "b.png"}}})
    new = imported(mkdocs("plugins: [blog]\n") | {"docs/blog/.authors.yml": listed})
    assert yaml.safe_load(new.site.texts["authors.yml"]) == {"a": kept, "b": {"name": "B"}}
    assert "not carried over: avatar;" in "\n".join(new.notes)


def test_a_dangling_link_is_not_said_to_lead_outside(imported, tmp_path):
    (tmp_path / "old/docs").mkdir(parents=True)
    (tmp_path / "old/docs/a.md").symlink_to("absent.md")
    assert "whose target is missing" in "\n".join(imported(MKDOCS).notes)
