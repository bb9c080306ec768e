"""Describe each page in its head. Sphinx itself writes the canonical link."""

from __future__ import annotations

import re
from dataclasses import replace
from html import escape, unescape
from typing import TYPE_CHECKING, Any

from benchpost.core import pipeline
from benchpost.core.builders import is_website
from benchpost.core.ledger import PAGE_INPUTS
from benchpost.core.settings import site_url
from benchpost.html.metadata.tags import Description, json_ld, meta_tags
from benchpost.html.share import share_picture
from benchpost.site.model import Post
from benchpost.site.posts import all_pages, catalogue, other_pages
from benchpost.util.languages import normalise
from benchpost.util.urls import absolute

if TYPE_CHECKING:
    from sphinx.application import Sphinx

NOT_FOR_SEARCH_ENGINES = frozenset({"404", "search", "genindex"})


def _describe(app: Sphinx, name: str, title: str = "") -> Description:
    env, config, site = app.env, app.config, site_url(app.config)
    post = catalogue(env).by_docname.get(name)
    page = post or other_pages(env).get(name) or Post(name, title, lang=normalise(config.language))
    picture = share_picture(env, name)
    description = Description(
        site_name=config.project,
        title=page.title,
        lang=page.lang,
        url=site and site + app.builder.get_target_uri(name),
        summary=page.summary,
        image=absolute(site, picture.path) if picture else "",
        image_size=picture.size if picture else None,
        schema="WebSite" if name == config.root_doc else "WebPage",
    )
    if post is None:
        return description
    return replace(
        description,
        schema="BlogPosting",
        date=post.date,
        updated=post.updated,
        authors=post.authors,
        tags=post.tags,
    )


def _add_tags(app: Sphinx, name: str, template: str, context: dict[str, Any], _: object) -> None:
    if not is_website(app.builder) or name in NOT_FOR_SEARCH_ENGINES:
        return
    title = unescape(re.sub(r"<[^>]*>", "", str(context.get("title", ""))))
    page = _describe(app, name, title)
    page = replace(page, url=context.get("pageurl") or page.url)  # The canonical one.
    if "<math" in str(context.get("title")):  # Themes strip its tags, and so its roots and powers.
        context["title"] = escape(page.title)
    written = context.get("metatags", "")
    # Tags from the page's html_meta, or from another extension, win.
    taken = set(re.findall(r'\b(?:name|property)="([^"]*)"', written))
    if "og:image" in taken:
        taken |= {"og:image:width", "og:image:height"}
    tags = [html for key, html in meta_tags(page) if key not in taken]
    context["metatags"] = "\n".join([written, *tags, json_ld(page)])
    context["pageurl"] = page.url or None


def _inputs(app: Sphinx) -> dict[str, object]:
    """What ``_describe`` depends on, besides the settings."""
    if not is_website(app.builder):
        return {}
    pages = all_pages(app.env)
    pictures = {name: share_picture(app.env, name) for name in app.env.all_docs}
    return {
        name: (name in pages and pages[name].digest, picture and (picture.path, picture.size))
        for name, picture in pictures.items()
    }


def register(app: Sphinx) -> None:
    app.connect(PAGE_INPUTS, _inputs)
    pipeline.DESCRIBE_PAGE.connect(app, _add_tags)
