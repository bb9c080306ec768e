"""Free each page's doctree before the next page starts.

A doctree is full of cycles, so only the garbage collector can free it. By default that runs in the
middle of a page, finds the doctree alive, and has to scan it again later.
"""

from __future__ import annotations

import gc
from typing import TYPE_CHECKING, Any

from sphinx.environment import BuildEnvironment

from benchpost.core.patching import patch_attribute

if TYPE_CHECKING:
    from collections.abc import Callable

    from sphinx.application import Sphinx

DOCTREES_IN_MEMORY = 20


def free_doctrees(app: Sphinx) -> None:
    """Keep only a few doctrees in memory, and collect garbage between pages."""
    caches = (app.env._write_doc_doctree_cache, app.env._pickled_doctree_cache)

    def after_freeing(method: Callable[..., Any]) -> Callable[..., Any]:
        def run(*args: object, **kwargs: object) -> object:
            for doctrees in caches:  # Sphinx loads a doctree again if it is not there.
                while len(doctrees) > DOCTREES_IN_MEMORY:
                    doctrees.popitem()
            if gc.isenabled():
                gc.collect(0)
            return method(*args, **kwargs)

        return run

    for starts_a_page in ("prepare_settings", "get_and_resolve_doctree"):
        patch_attribute(app, BuildEnvironment, starts_a_page, after_freeing)
