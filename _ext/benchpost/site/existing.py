"""An existing site is one that Sphinx can build without Benchpost. Its pages stay as they are."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from benchpost.core.pipeline import Phase
from benchpost.core.state import known_from
from benchpost.site.layout import has_posts, layout

if TYPE_CHECKING:
    from sphinx.config import Config
    from sphinx.environment import BuildEnvironment

_MARKDOWN_READERS = frozenset({"myst_parser", "myst_nb"})
_MARKDOWN_SUFFIXES = (".md", ".markdown")


def reads_markdown(config: Config) -> bool:
    """Whether the site reads ``.md`` files by itself."""
    return bool(config.benchpost_guest) and not _MARKDOWN_READERS.isdisjoint(config.extensions)


def is_existing_site(config: Config, srcdir: Path) -> bool:
    """Whether the site could read its home page without Benchpost."""
    homes = (Path(srcdir, config.root_doc + suffix) for suffix in _MARKDOWN_SUFFIXES)
    return reads_markdown(config) or (config.benchpost_guest and not any(map(Path.is_file, homes)))


@known_from(Phase.SET_UP)
def extends_existing_site(env: BuildEnvironment) -> bool:
    """``is_existing_site`` for the site that is being built."""
    return is_existing_site(env.config, env.srcdir)


def could_read(env: BuildEnvironment, docname: str) -> bool:
    """Whether the existing site has a parser of its own for a page."""
    suffix = env.doc2path(docname, base=False).suffix
    return reads_markdown(env.config) if suffix == ".md" else suffix not in _MARKDOWN_SUFFIXES


def is_existing_page(env: BuildEnvironment, docname: str) -> bool:
    """Whether a page belongs to the existing site, which can read it, and is no post."""
    if not (extends_existing_site(env) and could_read(env, docname)):
        return False
    return not (has_posts(env) and docname != env.config.root_doc and layout(env).is_post(docname))
