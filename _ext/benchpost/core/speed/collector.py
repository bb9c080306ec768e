"""Collect garbage between pages.

A doctree is full of cycles, so only the collector can free it. Left to itself, that runs in the
middle of a page, finds the page alive, and has to look at it again later.
"""

from __future__ import annotations

import gc
from typing import TYPE_CHECKING, Any

from sphinx.environment import BuildEnvironment

from benchpost.core.speed.patching import patch

if TYPE_CHECKING:
    from collections.abc import Callable

    from sphinx.application import Sphinx

DOCTREES_IN_MEMORY = 20


def _clean_up(env: BuildEnvironment) -> None:
    """Sphinx would hold each doctree from reading to writing, though it can load it again."""
    for doctrees in (env._write_doc_doctree_cache, env._pickled_doctree_cache):
        while len(doctrees) > DOCTREES_IN_MEMORY:
            doctrees.popitem()
    if gc.isenabled():
        gc.collect(0)


def _after_cleaning_up(method: Callable[..., Any]) -> Callable[..., Any]:
    def run(env: BuildEnvironment, *args: object, **kwargs: object) -> object:
        _clean_up(env)
        return method(env, *args, **kwargs)

    return run


def register(app: Sphinx) -> None:
    for starts_a_page in ("prepare_settings", "get_and_resolve_doctree"):
        patch(app, BuildEnvironment, starts_a_page, _after_cleaning_up)
