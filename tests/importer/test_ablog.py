"""ABlog's addresses and labels."""

import json

from benchpost.importer import output
from benchpost.importer.ablog.conf import read_settings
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
    output.write(imported(SITE | pages).site, tmp_path / "out")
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
    assert "d.rst:1: draft: ABlog served this draft" in report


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
