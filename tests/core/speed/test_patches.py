"""Each patch saves what it should or is skipped, and together they change no byte of the output."""

import re
import sys

import pytest
import sphinx_design
from docutils import nodes
from docutils.frontend import OptionParser
from sphinx import events

from benchpost.core import speed
from benchpost.core.speed import memory
from tests.sites import ROOT
from tests.test_incremental import FILES, HOME, POSTS, TUTORIALS, Author

SPECIAL_PAGES = {
    "design.md": "# D\n\n:::{dropdown} A\nb\n:::\n\n::::{tab-set}\n:::{tab-item} C\nd\n:::\n::::",
    "escapes.rst": 'E\n=\n\na\\ b \\* <c> & "d" e@f\n\nG\n-\n',
    "shallow.md": "---\ntocdepth: 1\n---\n# S\n\n## A",
    "only.rst": "O\n=\n\n.. only:: latex\n\n   A\n   -\n",
}


def skipped(build):
    return dict(re.findall(r"Skipping the speed patch (\S+): (.*)", build.log))


@pytest.mark.parametrize("builder", ["html", "dirhtml"])
def test_the_switch_changes_no_output(site, builder):
    site.configure(html_baseurl="https://example.org/")
    code = "Code\n====\n\n.. code-block:: python\n\n   x = 1\n"
    site.write({"index.md": HOME, "tutorials/code.rst": code})
    site.write({f"tutorials/{name}": text for name, text in SPECIAL_PAGES.items()})
    Author(site, 0).write(*POSTS, *TUTORIALS, *FILES)
    quick, plain = site.build(builder), site.build(builder, into="plain", benchpost_speedups=False)
    assert type(quick.doctree()) is not type(plain.doctree())
    assert skipped(quick) == {}
    assert quick.files() == plain.files()
    assert quick.warnings == plain.warnings


def test_doctrees_are_loaded_again_from_their_files(site, monkeypatch):
    monkeypatch.setattr(memory, "DOCTREES_IN_MEMORY", 0)
    env = site.write({"index.md": "[Z](z.md)", "z.md": "# Z"}).build("dummy").app.env
    (env.doctreedir / "index.doctree").unlink()
    with pytest.raises(FileNotFoundError):
        env.get_doctree("index")


def test_pages_share_an_option_parser_but_not_their_settings(site, monkeypatch):
    made, make = [], OptionParser.get_default_values
    monkeypatch.setattr(OptionParser, "get_default_values", lambda it: made.append(1) or make(it))
    pages = {
        f"p{n}.md": "---\norphan: true\n---\n# P\n\n```{literalinclude} a.txt\n```"
        for n in range(20)
    }
    env = site.write({**pages, "a.txt": "a", "z.md": "# Z"}).build("dummy").app.env
    assert len(made) < 10
    assert (len(env.dependencies["p9"]), env.dependencies.get("z")) == (1, None)
    site.build("dummy", into="plain", benchpost_speedups=False)
    assert len(made) > 40


def test_patches_are_undone_after_a_build(site):
    owners = (nodes.Node, nodes.Text, events, events.logger)
    before = [dict(vars(owner)) for owner in owners]
    site.build("dummy")
    assert [dict(vars(owner)) for owner in owners] == before


def test_an_untested_version_skips_only_its_patches(site, monkeypatch):
    monkeypatch.setattr(sphinx_design, "__version__", "2099.1.2")
    build = site.build()
    reason = "not tested with sphinx_design 2099.1.2"
    assert skipped(build) == {"redundant:skip_design_transforms": reason}
    assert build.warnings == []
    assert type(build.doctree()) is not nodes.document


def test_a_name_that_is_gone_skips_only_its_patch(site, monkeypatch):
    monkeypatch.setitem(speed.PATCHES, "redundant:gone", ())
    build = site.build()
    assert list(skipped(build)) == ["redundant:gone"]
    assert build.files() == site.build(into="plain", benchpost_speedups=False).files()


def test_no_patch_is_imported_when_they_are_off(site, monkeypatch):
    modules = {f"{speed.__name__}.{name.partition(':')[0]}" for name in speed.PATCHES}
    for module in modules:
        monkeypatch.delitem(sys.modules, module, raising=False)
    site.build(benchpost_speedups=False)
    assert modules.isdisjoint(sys.modules)


@pytest.mark.parametrize("library", speed.TESTED_VERSIONS)
def test_the_tested_versions_are_the_pinned_ones(library):
    pin = rf"(?m)^{library.replace('_', '-')}==(\d+\.\d+)"
    pinned = re.findall(pin, (ROOT / "requirements.txt").read_text("utf-8"))
    assert set(pinned) == set(speed.TESTED_VERSIONS[library])
