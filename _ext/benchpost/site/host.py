"""The host: a site that Sphinx can build without Benchpost. Its pages stay as Sphinx makes them."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from benchpost.core.pipeline import Phase
from benchpost.core.state import known_from
from benchpost.site.layout import Layout
from benchpost.site.outline import Outlines

if TYPE_CHECKING:
    from sphinx.config import Config
    from sphinx.environment import BuildEnvironment

_MARKDOWN_READERS = frozenset({"myst_parser", "myst_nb"})
_MARKDOWN_SUFFIXES = (".md", ".markdown")


def reads_markdown(config: Config) -> bool:
    """Whether the site reads ``.md`` files by itself."""
    return bool(config.benchpost_guest) and not _MARKDOWN_READERS.isdisjoint(config.extensions)


def is_host(config: Config, srcdir: Path) -> bool:
    """Whether the site could read its home page without Benchpost."""
    homes = (Path(srcdir, config.root_doc + suffix) for suffix in _MARKDOWN_SUFFIXES)
    return reads_markdown(config) or (config.benchpost_guest and not any(map(Path.is_file, homes)))


@known_from(Phase.SET_UP)
def has_host(env: BuildEnvironment) -> bool:
    """``is_host`` for the site that is being built."""
    return is_host(env.config, env.srcdir)


def could_read(env: BuildEnvironment, docname: str) -> bool:
    """Whether the host has a parser of its own for a page."""
    suffix = env.doc2path(docname, base=False).suffix
    return reads_markdown(env.config) if suffix == ".md" else suffix not in _MARKDOWN_SUFFIXES


def is_hosts(env: BuildEnvironment, docname: str) -> bool:
    """Whether a page is the host's: one that it can read, and that is no post."""
    if not (has_host(env) and could_read(env, docname)):
        return False
    has_posts = Outlines.name in env.domaindata and docname != env.config.root_doc
    return not (has_posts and Layout.of(env.config.benchpost_blog_dirs).is_post(docname))
