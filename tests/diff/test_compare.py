"""Two versions of one Benchpost site."""

import json
import shutil

import pytest
from cmarkgfm import github_flavored_markdown_to_html
from selectolax.lexbor import LexborHTMLParser

from benchpost.diff.compare import Version, compare
from benchpost.diff.report import FORMATS, Change, Difference
from benchpost.diff.sites import BuiltSite
from tests.sites import Site, picture

HOME = "# Home\n\n```{toctree}\n%s\n```\n"
GUIDE = """\
# Guide

An opening paragraph that stays as it is.

## Setting up

A sentence that the next version drops altogether.

Read the [manual](https://example.org/manual) before you start.

![A plot](plot.png)

Some words between the picture and the formula.

$$a^2 + b^2 = c^2$$

Some words between the formula and the code.

```sh
pip install fastlib
```

Some words between the code and the table.

| Size | Speed |
|---|---|
| small | quick |

The cache holds 512 entries by default.

This warning is **important** to everyone.
"""
POST = "---\ndate: 2024-03-04\nauthors: [Ada, Grace]\n---\n# A post\n\nIts only paragraph.\n"
BEFORE = {
    "index.md": HOME % "guide\nfirst\nsecond\nthird\nleaving\ngone\nrenamed",
    "guide.md": GUIDE,
    "plot.png": picture(),
    "blogs/post.md": POST,
    "blogs/secret.md": "---\ndate: 2024-01-01\ndraft: true\n---\n# Secret\n",
    **{f"{name}.md": f"# {name}\n" for name in ("first", "second", "third", "leaving", "gone")},
    "renamed.md": "# Renamed\n\nThe same words at another address.\n",
}


def differences(tmp_path, before, after, **settings):
    versions = []
    for name, files in (("old", before), ("new", {**before, **after})):
        site = Site(tmp_path / name).configure(**(settings if name == "new" else {}))
        site.write({path: content for path, content in files.items() if content is not None})
        versions.append(Version(BuiltSite(site.build().out), site.src))
    return compare(*versions)


def described(found):
    return {(one.kind, f"{one.path.name}:{one.line}", one.message) for one in found}


def test_one_thing_of_each_kind_is_named_and_nothing_else(tmp_path):
    guide = GUIDE
    for old, new in {
        "## Setting up": "## Setting out",
        "A sentence that the next version drops altogether.\n\n": "",
        "[manual](https://example.org/manual)": "manual",
        "![A plot](plot.png)\n\n": "",
        "$$a^2 + b^2 = c^2$$\n\n": "",
        "```sh\npip install fastlib\n```\n\n": "",
        "| Size | Speed |\n|---|---|\n| small | quick |\n\n": "",
        "512": "256",
        "**important**": "** important **",
    }.items():
        assert old in guide
        guide = guide.replace(old, new)
    after = {
        "index.md": HOME % "guide\nthird\nfirst\nsecond\nmoved",
        "guide.md": guide,
        "blogs/post.md": POST.replace("date: 2024-03-04\n", "").replace(", Grace", ""),
        "blogs/secret.md": "---\ndate: 2024-01-01\n---\n# Secret\n",
        "leaving.md": "---\norphan: true\n---\n# leaving\n",
        "gone.md": None,
        "renamed.md": None,
        "moved.md": f"---\nredirect_from: /renamed.html\n---\n{BEFORE['renamed.md']}",
        "salaries.csv": "name,pay\n",
    }
    found = differences(tmp_path, BEFORE, after, benchpost_public_files=["salaries.csv"])
    assert described(found) == {
        (Change.LOST_ADDRESS, "gone.md:1", '/gone.html "gone - Test"'),
        (Change.LOST_ANCHOR, "guide.md:7", "#setting-up"),
        (Change.LOST_TEXT, "guide.md:3", '"A sentence that the next version drops altogether."'),
        (Change.LOST_PICTURE, "guide.md:7", "plot.png"),
        (Change.LOST_FORMULA, "guide.md:9", '"$a2+b2=c2$"'),
        (Change.LOST_CODE, "guide.md:11", '"pip install fastlib"'),
        (Change.LOST_TABLE, "guide.md:13", '"Size Speed small quick"'),
        (Change.LOST_LINK, "guide.md:7", '"manual" to https://example.org/manual'),
        (Change.LOST_AUTHOR, "post.md:1", '"Grace"'),
        (Change.LOST_DATE, "post.md:1", "2024-03-04"),
        (Change.LOST_NAVIGATION, "leaving.md:1", '"leaving" is in no menu'),
        (Change.LOST_NAVIGATION, "third.md:1", '"third" has changed its place in the menu'),
        (Change.NEW_PAGE, "secret.md:1", '/blogs/secret.html "Secret - Test"'),
        (Change.NEW_FILE, "salaries.csv:1", "/salaries.csv"),
        (Change.CHANGED, "guide.md:5", '"Setting up" → "Setting out"'),
        (
            Change.CHANGED,
            "guide.md:15",
            '"The cache holds 512 entries by default" → "The cache holds 256 entries by default"',
        ),
        (
            Change.RAW_MARKUP,
            "guide.md:17",
            '"This warning is important to everyone." → '
            '"This warning is ** important ** to everyone."',
        ),
        (Change.LOST_ADDRESS, "conf.py:1", "/blogs/authors/grace.html"),
    }


def test_an_edit_that_readers_cannot_see_is_no_difference(tmp_path):
    rewrapped = GUIDE.replace("opening paragraph", "opening\nparagraph") + "\n<!-- A note. -->\n"
    assert differences(tmp_path, BEFORE, {"guide.md": rewrapped}) == []


def test_small_changes_that_alter_the_meaning(tmp_path):
    page = (
        "# Home\n\nIt gains +5%.\n\nThen $x^2$ holds.\n\n```python\nif a:\n    b()\n    c()\n```\n"
    )
    changed = page.replace("+5", "-5").replace("x^2", "x^3").replace("    c()", "c()")
    before = {"index.md": f"{page}\n![Plot](plot.png)\n", "plot.png": picture()}
    after = {"index.md": f"{changed}\n![Plot](plot.png)\n", "plot.png": picture(colour="red")}
    text = FORMATS["text"](differences(tmp_path, before, after))
    assert all(part in text for part in ("-5%", "$x3$", "c()", "picture plot.png")), text


def test_a_replaced_picture_is_found_on_a_page_that_is_the_same(tmp_path):
    before = {"index.md": "# Home\n\n![Plot](plot.svg)\n", "plot.svg": "<svg><g/></svg>"}
    found = differences(tmp_path, before, {"plot.svg": "<svg><a/></svg>"})
    assert described(found) == {(Change.CHANGED, "index.md:3", "picture plot.svg")}


def test_no_file_becomes_public_unnamed(tmp_path):
    files = {"keys.js": "", "extra/.env": "", "extra/dump.sql": "", "extra/inside.html": "<p>Hi"}
    settings = {"benchpost_public_files": ["keys.js"], "html_extra_path": ["extra"]}
    text = FORMATS["text"](differences(tmp_path, {}, files, **settings))
    assert all(f" /{path.removeprefix('extra/')}" in text for path in files), text


def test_a_difference_that_repeats_is_one_line(tmp_path):
    names = [f"page{number}" for number in range(5)]
    before = {f"{name}.md": f"# {name}\n\nWrite to Acme about {name}.\n" for name in names}
    after = {path: text.replace("Acme", "Zenith") for path, text in before.items()}
    found = differences(tmp_path, {**before, "index.md": HOME % "\n".join(names)}, after)
    [line] = FORMATS["text"](found).splitlines()[2:]
    assert line.endswith("(and 4 more like it)")
    assert len(json.loads(FORMATS["json"](found))["differences"]) == 5


def test_a_folder_that_benchpost_built_needs_no_sources(tmp_path):
    site = Site(tmp_path).write(BEFORE)
    out = site.build().out
    copy = shutil.copytree(out, tmp_path / "published")
    assert compare(Version(BuiltSite(copy)), Version(BuiltSite(out), site.src)) == []


@pytest.mark.parametrize(
    "words", ["```\n# @all <img src=x>", "````` [a](b) #12", "\x1b[2J\r</pre>"]
)
def test_markdown_stays_text(tmp_path, words):
    found = [Difference(Change.VERDICT, tmp_path / words, 1, words, details=(words,))]
    report = FORMATS["markdown"](found)
    tree = LexborHTMLParser(github_flavored_markdown_to_html(report))
    assert [node.tag for node in tree.css("body *")] == ["h2", "h3", "pre", "code"]
    assert "\x1b" not in report


def test_a_long_report_counts_what_it_leaves_out(tmp_path):
    found = [Difference(Change.ADDED, tmp_path, line, f"text {line}") for line in range(25)]
    assert FORMATS["text"](found).splitlines()[-1] == "added: 15 more, which --format json lists"


def test_a_paragraph_that_is_added_and_one_that_is_moved(tmp_path):
    last = "This warning is **important** to everyone.\n"
    guide = GUIDE.replace(last, "A new last word.\n").replace("## Setting", f"{last}\n## Setting")
    found = differences(tmp_path, BEFORE, {"guide.md": guide})
    assert {(one.kind, one.message) for one in found} == {
        (Change.ADDED, '"A new last word."'),
        (Change.MOVED, '"This warning is important to everyone."'),
    }
