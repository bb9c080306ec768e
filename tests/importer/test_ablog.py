"""ABlog's addresses and labels."""

import json

from benchpost.core.conf_file import read_settings
from benchpost.importer import output
from tests.sites import Site

CONF = """
extensions = ["ablog", "myst_parser", "sphinx.ext.intersphinx"]
blog_baseurl = "https://old.example/"
blog_authors = {"ann": ("Ann Ämes", None)}
blog_languages = {"en": ("English", None)}
blog_feed_archives = True
intersphinx_mapping = {"numpy": ("https://numpy.example/", None)}
html_extra_path = ["robots.txt"]
"""
POST = ".. post:: Jan 02, 2024\n   :author: ann\n   :tags: GPU\n   :language: en\n\nOne\n===\n"
SITE = {"conf.py": CONF, "robots.txt": "", "posts/First_One/index.rst": POST}


def test_a_lists_address_has_the_full_name(imported):
    result = imported(SITE | {"blog/tag.md": "# Tags\n\n% ABlog fills this in.\n"})
    assert result.site.redirects["/blog/author/ann-ames/atom.xml"] == "blogs/authors/ann"
    to_index = {"/blog/language/english.html", "/blog/language/english/atom.xml", "/blog/tag.html"}
    assert to_index <= {*result.pages["blogs/README.md"].urls}


def test_a_feeds_id_is_escaped_as_the_builder_did(imported):
    files = {"conf.py": CONF, "posts/a b.rst": POST}
    for command, path in (("html", "a%20b.html"), ("dirhtml", "a b/")):
        post = imported(files | {"tox.ini": f"sphinx-build -b {command}"}).pages["blogs/a b.rst"]
        assert post.fields["feed_id"] == f"https://old.example/posts/{path}"


def test_labels_become_links(imported, tmp_path):
    rst = ":ref:`First_One` :ref:`tag-gpu` :ref:`Hers <author-ann>` :ref:`blog-feed`"
    md = "{ref}`blog-posts` [That year](archive-2024) [It](first_one)"
    pages = {"index.rst": f"Home\n====\n\n{rst}\n\n.. toctree::\n\n   b\n", "b.md": f"# B\n\n{md}"}
    site = Site(tmp_path / "new").write({"index.md": None})
    output.write_site(imported(SITE | pages).site, tmp_path / "out")
    for path in (path for path in (tmp_path / "out").rglob("*") if path.is_file()):
        site.write({path.relative_to(tmp_path / "out").as_posix(): path.read_bytes()})
    build = site.build()
    links = [a for name in ("index", "b") for a in build.body(name).select("p a")]
    assert build.warnings == []
    assert {link.text: link["href"].partition("#")[0] for link in links} == {
        "One": "blogs/First_One/index.html",
        "GPU": "blogs/tags/gpu.html",
        "Hers": "blogs/authors/ann.html",
        "Feed": "blogs/atom.xml",
        "Posts": "blogs/index.html",
        "That year": "blogs/archive/2024.html",
        "It": "blogs/First_One/index.html",
    }


def test_links_to_other_manuals_and_drafts_are_reported(imported):
    text = "Home\n====\n\n:doc:`numpy:a`\n:external:ref:`b` :ref:`c`\n"
    report = "\n".join(imported(SITE | {"index.rst": text, "d.rst": ".. post::\n"}).notes)
    assert "index.rst:4: directive: a link to another manual" in report
    assert "(2 times; also at index.rst:5)" in report
    assert "d.rst:1: withheld: a draft, since it has no date, although ABlog served it" in report


def test_settings_are_followed_through_additions_but_not_through_code(tmp_path):
    (tmp_path / "conf.py").write_text(
        "a = [1]\na += [2]\na.append(3)\nb = {}\nb['x'] = a\nb.update({'y': 0})\n"
        "c = {}\nfor n in a:\n    c[n] = 1\nd = run()\ne = run()\ne = 1\n"
    )
    values, unknown = read_settings(tmp_path / "conf.py")
    assert values == {"a": [1, 2, 3], "b": {"x": [1, 2, 3], "y": 0}, "c": {}, "e": 1}
    assert unknown == {"n": 8, "c": 9, "d": 10}


def test_a_notebooks_first_cell_may_hold_front_matter(imported):
    source = "---\nblogpost: true\ndate: 2024-01-02\ntags: [GPU]\n---\n# One"
    notebook = json.dumps({"cells": [{"cell_type": "markdown", "source": source}]})
    files = {"conf.py": CONF + 'extensions += ["myst_nb"]', "posts/a.ipynb": notebook}
    post = imported(files).pages["blogs/a.md"]
    assert (post.fields["date"], post.fields["tags"], post.body) == (
        "2024-01-02",
        ["GPU"],
        "# One\n",
    )


def test_redirects_are_read_from_rediraffes_file(imported):
    rules = (
        "# Moved\n'old one.md' \"mid.ipynb\"\nmid.ipynb posts/First_One/index.rst\n"
        "a.md b.md\nb.md a.md\nalone.md\n"
    )
    conf = CONF + "rediraffe_redirects = 'moved.txt'"
    result = imported(SITE | {"conf.py": conf, "moved.txt": rules})
    for url in ("/old one.html", "/mid.html"):
        assert result.site.redirects[url] == "blogs/First_One/index"
    places = [note.split(": ")[0] for note in result.notes if ": redirect: " in note]
    assert len(places) == 3
    assert places[-1] == "moved.txt:6"


def test_a_missing_file_of_redirects_is_reported(imported):
    result = imported(SITE | {"conf.py": CONF + "rediraffe_redirects = 'moved.txt'"})
    assert any("moved.txt cannot be read" in note for note in result.notes)


def test_an_address_without_a_scheme_keeps_its_feed_ids(imported):
    result = imported({"conf.py": CONF.replace("https://old", "old"), "posts/a.rst": POST})
    assert result.settings["html_baseurl"] == "https://old.example/"
    assert result.pages["blogs/a.rst"].fields["feed_id"] == "old.example/posts/a.html"


def test_unknown_roles_are_reported_by_name(imported):
    rst = (
        "A\n=\n\n:cite:p:`x` :py:func:`f` :func:`f` :pr:`1` :red:`r` ``:no:`x` `` :kbd:`k`\n\n"
        ".. role:: red\n\nCode::\n\n   :no:`x`\n\n.. :no:`x`\n\n.. note:: :user:`a`\n"
    )
    myst = (
        "# B\n\n{user}`a` {bdg-info}`b` `{no}` and `x` note:no:`x`\n\n```\n{no}`x`\n```\n\n"
        "````{note}\n{emoji}`x`\n```{eval-rst}\n:user:`b`\n```\n````\n"
    )
    conf = CONF + "extlinks = {'pr': ('https://a.example/%s', '%s')}"
    result = imported({"conf.py": conf, "a.rst": rst.encode(), "b.md": myst.encode()})
    notes = [note for note in result.notes if "the role" in note]
    assert [note.partition(" needs")[0] for note in notes] == [
        'a.rst:4: directive: the role "cite:p"',
        'a.rst:14: directive: the role "user"',
        'b.md:10: directive: the role "emoji"',
    ]
    assert notes[1].endswith("(3 times; also at b.md:3, b.md:12)")
