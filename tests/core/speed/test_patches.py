"""Each patch saves what it should, and together they change no byte of the output."""

import pytest
from docutils import nodes
from docutils.frontend import OptionParser
from sphinx import events
from sphinx.writers.html5 import HTML5Translator

from benchpost.core.speed import collector, highlighting
from tests.test_incremental import FILES, HOME, POSTS, TUTORIALS, Author

SPECIAL_PAGES = {
    "design.md": "# D\n\n:::{dropdown} A\nb\n:::\n\n::::{tab-set}\n:::{tab-item} C\nd\n:::\n::::",
    "escapes.rst": 'E\n=\n\na\\ b \\* <c> & "d" e@f\n\nG\n-\n',
    "shallow.md": "---\ntocdepth: 1\n---\n# S\n\n## A",
    "only.rst": "O\n=\n\n.. only:: latex\n\n   A\n   -\n",
}


@pytest.mark.parametrize("builder", ["html", "dirhtml"])
def test_the_switch_changes_no_output(site, builder, monkeypatch):
    monkeypatch.setattr(highlighting, "CHARACTERS_WORTH_SIFTING", 0)
    site.configure(html_baseurl="https://example.org/")
    code = "Code\n====\n\n.. code-block:: python\n\n   x = 1\n"
    site.write({"index.md": HOME, "tutorials/code.rst": code})
    site.write({f"tutorials/{name}": text for name, text in SPECIAL_PAGES.items()})
    Author(site, 0).write(*POSTS, *TUTORIALS, *FILES)
    quick, plain = site.build(builder), site.build(builder, into="plain", benchpost_speedups=False)
    assert type(quick.doctree()) is not type(plain.doctree())
    assert quick.files() == plain.files()
    assert quick.warnings == plain.warnings


def test_doctrees_are_loaded_again_from_their_files(site, monkeypatch):
    monkeypatch.setattr(collector, "DOCTREES_IN_MEMORY", 0)
    env = site.write({"z.md": "# Z"}).build("dummy").app.env
    (env.doctreedir / "index.doctree").unlink()
    with pytest.raises(FileNotFoundError):
        env.get_doctree("index")


def test_pages_share_an_option_parser_but_not_their_settings(site, monkeypatch):
    made, make = [], OptionParser.get_default_values
    monkeypatch.setattr(OptionParser, "get_default_values", lambda it: made.append(1) or make(it))
    pages = {f"p{n}.md": "# P\n\n```{literalinclude} a.txt\n```" for n in range(20)}
    env = site.write({**pages, "a.txt": "a", "z.md": "# Z"}).build("dummy").app.env
    assert len(made) < 10
    assert (len(env.dependencies["p9"]), env.dependencies.get("z")) == (1, None)
    site.build("dummy", into="plain", benchpost_speedups=False)
    assert len(made) > 40


def test_docutils_style_sheets_are_not_read(site, monkeypatch):
    asked = []
    monkeypatch.setattr(HTML5Translator, "stylesheet_call", lambda _, path: asked.append(path))
    assert site.build().page().title.string.startswith("Test")
    assert asked == []


def test_patches_are_undone_after_a_build(site):
    owners = (nodes.Node, nodes.Text, events, events.logger)
    before = [dict(vars(owner)) for owner in owners]
    site.build("dummy")
    assert [dict(vars(owner)) for owner in owners] == before
