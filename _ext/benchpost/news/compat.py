"""Private names of Sphinx that news needs."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pathlib import Path

    from sphinx.environment import BuildEnvironment


def name_as_source(env: BuildEnvironment, path: Path) -> str:
    """A page name for which ``env.doc2path`` gives a file that is no page.

    ``linkcheck`` knows a link's place only as a page name, and would report ``news.yml.rst``.
    """
    relative = path.relative_to(env.srcdir)
    env.project._docname_to_path[relative.as_posix()] = relative
    return relative.as_posix()
