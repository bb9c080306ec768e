"""Every use of another package's private names. ``tests/test_compat.py`` fails if one moves."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from myst_parser.mdit_to_docutils.sphinx_ import SphinxRenderer
    from sphinx.builders import Builder
    from sphinx.config import Config
    from sphinx.environment import BuildEnvironment


def is_set_by_user(config: Config, name: str) -> bool:
    """Whether ``conf.py`` or ``-D`` sets ``name``.

    Nothing public tells ``html_theme = "alabaster"`` from no setting at all.
    """
    return name in config._raw_config or name in config.overrides


def builder_of(env: BuildEnvironment) -> Builder:
    """The running builder. A post-transform needs it for URLs, and ``env.app`` is deprecated."""
    return env._app.builder


def relative_to_including_page(renderer: SphinxRenderer, destination: str) -> str:
    """Apply the ``relative-docs`` option of MyST's ``include``, as its own links do."""
    return renderer._handle_relative_docs(destination)


def limit_doctree_caches(env: BuildEnvironment, size: int) -> None:
    """Forget the doctrees past the first ``size``. Sphinx loads them again from their files."""
    for doctrees in (env._write_doc_doctree_cache, env._pickled_doctree_cache):
        while len(doctrees) > size:
            doctrees.popitem()
