"""Find misspelt names in ``suppress_warnings``, which turn nothing off."""

from __future__ import annotations

from difflib import get_close_matches
from typing import TYPE_CHECKING

from benchpost.core.pages import front_matter
from benchpost.core.reporting import silenced_in
from benchpost.core.settings import setting_problem
from benchpost.util.problems import Kind, Problem

if TYPE_CHECKING:
    from collections.abc import Iterator

    from docutils import nodes
    from sphinx.application import Sphinx
    from sphinx.environment import BuildEnvironment

_SETTING = "suppress_warnings"
_CODES = [kind.code for kind in Kind]


def check_suppressions(
    env: BuildEnvironment, doctree: nodes.document
) -> Iterator[tuple[Problem, nodes.Node]]:
    """Report misspelt names in a page's front matter."""
    for name in silenced_in(env, env.docname):
        if (code := _nearest(name)) and code != name.removeprefix("benchpost."):
            line = front_matter(env, env.docname).fields[_SETTING].line
            yield Problem(Kind.FRONT_MATTER, *_wording(name, code), line), doctree


def check_settings(app: Sphinx) -> Iterator[Problem]:
    """Report misspelt names in ``conf.py``."""
    for name in map(str, app.config.suppress_warnings):
        # Sphinx has warnings of the type "image" too.
        if (code := _nearest(name)) and name not in (f"benchpost.{code}", "image"):
            yield setting_problem(app, _SETTING, *_wording(name, f"benchpost.{code}"))


def _nearest(name: str) -> str:
    """The kind that a name resembles, or "" for one that may be another extension's."""
    code = name.removeprefix("benchpost.").lower()
    return "" if "." in code else "".join(get_close_matches(code, _CODES, n=1, cutoff=0.8))


def _wording(name: str, right: str) -> tuple[str, str]:
    return f'"{name}" in {_SETTING} turns nothing off', f'did you mean "{right}"?'
