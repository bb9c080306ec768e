"""However a build ends, it leaves the libraries as it found them."""

import codecs
import sys

import pytest
from sphinx import application
from sphinx.domains.std import StandardDomain
from sphinx.errors import ExtensionError
from sphinx.project import Project

from benchpost.core.patching import patch_attribute, patches

LIBRARIES = ("sphinx", "docutils", "furo", "myst_parser", "pygments", "sphinx_design")
FAILS = """
extensions = ["benchpost"]
def fail(*_):
    raise {error}
def setup(app):
    app.connect({event!r}, fail, 0)
"""


def replacements():
    """The libraries' functions, classes and methods that are now Benchpost's."""
    modules = [m for name, m in list(sys.modules.items()) if name.split(".")[0] in LIBRARIES]
    classes = [v for module in modules for v in vars(module).values() if isinstance(v, type)]
    return {
        name
        for owner in (*modules, *classes)
        for name, value in vars(owner).items()
        if callable(value) and str(getattr(value, "__module__", "")).startswith("benchpost")
        # Sphinx's add_node puts each node's visitors on its translators.
        if not name.startswith(("visit_", "depart_"))
    }


def assert_nothing_is_patched():
    assert replacements() == set()
    assert application.Project is Project
    assert "blogs/index" not in StandardDomain._virtual_doc_names
    with pytest.raises(LookupError):
        codecs.lookup("benchpost_text")


@pytest.fixture
def site(site):
    return site.write({"blogs/2024-01-02-a.md": "# A"})


def test_after_a_build(site):
    env = site.build().app.env
    assert_nothing_is_patched()
    with patches(env).reapplied():
        assert replacements()
        assert "blogs/index" in StandardDomain._virtual_doc_names
        assert "é\r\n".encode("utf-16").decode("benchpost_text") == "é\n"
    assert_nothing_is_patched()


@pytest.mark.parametrize("event", ["doctree-read", "build-finished"])
@pytest.mark.parametrize("error", ["ValueError", "KeyboardInterrupt"])
def test_after_a_failure(site, event, error):
    site.write({"conf.py": FAILS.format(event=event, error=error)})
    with pytest.raises((ExtensionError, KeyboardInterrupt)):
        site.build()
    assert_nothing_is_patched()


def test_a_name_that_is_gone_is_not_invented():
    with pytest.raises(AttributeError):
        patch_attribute(None, Project, "renamed", lambda original: original)
