"""Where a link leads, and its URL in each output."""

from __future__ import annotations

from typing import TYPE_CHECKING
from urllib.parse import quote

from sphinx.errors import NoUri
from sphinx.util.osutil import relative_uri

from benchpost.core.builders import has_site_urls
from benchpost.core.images import picture_path, published_pictures
from benchpost.core.pages import generated
from benchpost.core.pipeline import Phase
from benchpost.core.settings import site_url
from benchpost.core.state import known_from
from benchpost.site.links.model import Attachment, Dead, External, Output, Page, Target
from benchpost.site.links.site import Site
from benchpost.site.redirects.declared import declared

if TYPE_CHECKING:
    from sphinx.builders import Builder
    from sphinx.environment import BuildEnvironment

__all__ = ["Attachment", "Dead", "External", "Output", "Page", "Target", "locate", "uri"]


@known_from(Phase.CATALOGUE)
def _site(env: BuildEnvironment) -> Site:
    return Site(env, generated(env), declared(env).docnames)


def locate(env: BuildEnvironment, base: str, href: str) -> Target:
    """Where ``href``, written in the page ``base``, leads. Ask once all pages are read."""
    return _site(env).locate(base, href.strip())


def uri(builder: Builder, from_page: str, target: Target) -> str:
    """The URL of a target as seen from a page. Raises ``NoUri`` if this output has none."""
    if isinstance(target, Dead):
        if target.instead is None:
            raise NoUri
        return uri(builder, from_page, target.instead)
    if isinstance(target, External):
        return target.url
    env = builder.env
    fragment = f"#{target.fragment}" if target.fragment else ""
    is_website = has_site_urls(builder)
    if isinstance(target, Page) and (is_website or target.name in env.all_docs):
        return builder.get_relative_uri(from_page, target.name) + fragment or "#"
    if isinstance(target, Page):
        path = f"{target.name}.html"
    else:
        path = target.path if isinstance(target, Output) else attach(env, from_page, target)
    if is_website:
        return relative_uri(builder.get_target_uri(from_page), quote(path)) + fragment
    if not site_url(env.config):
        raise NoUri
    return site_url(env.config) + quote(path) + fragment


def uri_if_any(builder: Builder, from_page: str, target: Target | None) -> str:
    """The URL of a target as seen from a page, or "" if this output has none."""
    try:
        return uri(builder, from_page, target) if target else ""
    except NoUri:
        return ""


def attach(env: BuildEnvironment, docname: str, target: Attachment) -> str:
    """Have the HTML builder copy a file, and return its path in the website."""
    if target.path in published_pictures(env):
        return picture_path(env.images[target.path][1])
    return f"_downloads/{env.dlfiles.add_file(docname, target.path).as_posix()}"
