"""The hand-written parts of the reference name everything that the code accepts."""

import re

from benchpost.news.directive import NewsDirective
from tests.sites import ROOT


def names_in(pattern):
    text = "".join(path.read_text("utf-8") for path in (ROOT / "docs").glob(pattern))
    return set(re.findall(r"`:?([\w-]+):?`", text))


def test_every_option_of_news_is_described():
    assert set(NewsDirective.option_spec or ()) - names_in("news.md") == set()


def test_every_changed_default_is_listed():
    source = "".join(path.read_text("utf-8") for path in (ROOT / "_ext/benchpost").rglob("*.py"))
    changed = set(re.findall(r'set_default\(\s*config,\s*"(\w+)"', source))
    assert len(changed) > 5
    assert changed - names_in("reference/settings.md") == set()


def test_the_guide_for_contributors_names_files_that_exist():
    guide = (ROOT / "docs/architecture.md").read_text("utf-8")
    paths = [path.as_posix() for name in ("_ext", "tests") for path in (ROOT / name).rglob("*.*")]
    named = re.findall(r"`([\w/-]+\.(?:py|js|css|typ))`", guide)
    assert len(named) > 100
    assert [name for name in named if not any(path.endswith(f"/{name}") for path in paths)] == []
