"""Where a link leads when it is written outside the website."""

from __future__ import annotations

import os
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import quote

from benchpost.core.settings import site_url
from benchpost.news.gather import OWNER
from benchpost.site.links.targets import Attachment, Dead, External, Page, attach
from benchpost.site.posts import layout

if TYPE_CHECKING:
    from sphinx.environment import BuildEnvironment

    from benchpost.site.links.targets import Output, Target


def readme_url(env: BuildEnvironment, folder: Path, builder: str, target: Target) -> str:
    """A URL on the site or, if it has no address, the source file's path from ``folder``."""
    if isinstance(target, Dead):
        return ""
    if isinstance(target, External):
        return target.url
    fragment = f"#{target.fragment}" if target.fragment else ""
    if site := site_url(env.config):
        return site + quote(_site_path(env, builder, target)) + fragment
    source = _source(env, target)
    if not source.exists():  # A generated page or file.
        return ""
    return quote(Path(os.path.relpath(source, folder)).as_posix()) + fragment


def _site_path(env: BuildEnvironment, builder: str, target: Page | Output | Attachment) -> str:
    if not isinstance(target, Page):
        return attach(env, OWNER, target) if isinstance(target, Attachment) else target.path
    if builder == "dirhtml":
        is_index = target.name.rpartition("/")[2] == "index"
        return target.name.removesuffix("index") if is_index else f"{target.name}/"
    suffixes = (env.config.html_link_suffix, env.config.html_file_suffix, ".html")
    return target.name + next(suffix for suffix in suffixes if suffix is not None)


def _source(env: BuildEnvironment, target: Page | Output | Attachment) -> Path:
    if not isinstance(target, Page):
        return Path(env.srcdir, target.path)
    if target.name == layout(env).index and target.name not in env.all_docs:
        return Path(env.srcdir, layout(env).root)
    return Path(env.doc2path(target.name))
