"""A build is skipped only when nothing that it reads or writes has changed."""

import subprocess

import pytest

from benchpost.cli import unchanged
from benchpost.cli.unchanged import LastBuild
from tests.sites import picture

HOME = "# Home\n\n![A](../outside.png) [later](../later.zip)\n"


def remember(site):
    last = LastBuild(site.src)
    last.remember(site.build(into="src/_build").app, "the warnings")


def is_skipped(site):
    return LastBuild(site.src).warnings_if_unchanged() == "the warnings"


def test_every_kind_of_change_is_noticed(site, monkeypatch):
    site.write({"index.md": HOME, "../outside.png": picture()})
    app = site.build(into="src/_build").app
    git = ["git", "-C", site.src, "-c", "user.name=T", "-c", "user.email=t@example.org"]
    subprocess.run([*git, "init", "-q"], check=True)
    changes = {
        "page": lambda: site.write({"index.md": HOME.replace("Home", "Hone")}),
        "new file": lambda: site.write({"_templates/page.html": ""}),
        "deleted file": lambda: site.write({"_templates/page.html": None}),
        "setting": lambda: site.configure(html_title="Other"),
        "outside picture": lambda: site.write({"../outside.png": picture(colour="red")}),
        "outside link": lambda: site.write({"../later.zip": b""}),
        "output": lambda: (site.src / "_build/html/index.html").unlink(),
        "commit": lambda: subprocess.run([*git, "commit", "-qm.", "--allow-empty"], check=True),
        "clock": lambda: monkeypatch.setenv("SOURCE_DATE_EPOCH", "1"),
        "address": lambda: monkeypatch.setenv("READTHEDOCS_CANONICAL_URL", "https://example.org"),
        "package": lambda: monkeypatch.setattr(unchanged, "toolchain", lambda: "newer"),
    }
    for name, change in changes.items():
        LastBuild(site.src).remember(app, "the warnings")
        assert is_skipped(site), name
        change()
        assert not is_skipped(site), name


@pytest.mark.parametrize(
    "files",
    [
        {"blogs/later.md": "---\ndate: 2999-01-01\n---\n# Later"},
        {"news.yml": "- {date: 2999-01-01, title: Later}"},
        {"conf.py": "import os\nextensions = ['benchpost']"},
        {"conf.py": "extensions = ['benchpost']\nproject = str(1)"},
        {"conf.py": "extensions = ['benchpost', 'sphinx.ext.autodoc']"},
        {"conf.py": "extensions = ['benchpost']\ntemplates_path = ['../templates']"},
    ],
)
def test_a_site_with_unknown_inputs_is_always_built(site, files):
    remember(site.write(files))
    assert not is_skipped(site)
