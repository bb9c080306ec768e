"""The order of a build, and what is known when."""

import re

import pytest
from sphinx.errors import ExtensionError

from benchpost.core import pipeline
from benchpost.core.state import TooEarlyError
from tests.sites import ROOT

ASKS = """
extensions = ["benchpost"]
def setup(app):
    from benchpost.blog.catalogue import catalogue
    app.connect({event!r}, lambda *_: print("posts:", len(catalogue(app.env).posts)) or [])
"""


def test_the_catalogue_cannot_be_had_before_pages_are_read(site, capsys):
    site.write({"blogs/2024-01-02-a.md": "# A", "conf.py": ASKS.format(event="doctree-read")})
    with pytest.raises(ExtensionError) as raised:
        site.build("dummy")
    assert isinstance(raised.value.orig_exc, TooEarlyError)
    site.write({"conf.py": ASKS.format(event="env-updated")}).build("dummy")
    assert "posts: 1" in capsys.readouterr().out


def test_only_the_pipeline_orders_handlers_and_transforms():
    pattern = re.compile(r"""priority ?= ?-?\d""")
    files = (ROOT / "_ext/benchpost").rglob("*.py")
    assert [path.name for path in files if pattern.search(path.read_text("utf-8"))] == []


def test_the_steps_of_an_event_are_listed_in_the_order_in_which_they_run():
    steps = [step for step in vars(pipeline).values() if isinstance(step, pipeline.Step)]
    for event in {step.event for step in steps}:
        priorities = [step.priority for step in steps if step.event == event]
        assert priorities == sorted(priorities), event
