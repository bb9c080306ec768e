"""What a page's head gains: Open Graph tags, JSON-LD and analytics."""

from __future__ import annotations

import json
import re
import textwrap
from dataclasses import dataclass, replace
from html import escape, unescape
from typing import TYPE_CHECKING, Any

from benchpost.blog.catalogue import all_pages, catalogue, other_pages
from benchpost.core import METADATA, pipeline
from benchpost.core.builders import is_website
from benchpost.core.ledger import PAGE_INPUTS
from benchpost.core.pages import language_of
from benchpost.core.settings import site_url
from benchpost.core.templates import fill
from benchpost.html.share import choice
from benchpost.html.sitemap import NOT_FOR_SEARCH_ENGINES
from benchpost.site.posts import Post
from benchpost.util.languages import normalise
from benchpost.util.urls import absolute

if TYPE_CHECKING:
    from collections.abc import Iterator

    from sphinx.application import Sphinx
    from sphinx.util.typing import ExtensionMetadata

    from benchpost.site.posts import Author
    from benchpost.util.dates import PostDate

MAX_DESCRIPTION_LENGTH = 300

_LOCALE = re.compile(r"[a-z]+-[A-Z]{2}")  # Open Graph knows no language without a territory.


@dataclass(frozen=True)
class Description:
    """URLs are absolute, or "" on a site with no address."""

    site_name: str
    title: str
    lang: str
    url: str = ""
    summary: str = ""
    image: str = ""
    image_size: tuple[int, int] | None = None
    schema: str = "WebPage"
    """The type at schema.org."""
    date: PostDate | None = None
    updated: PostDate | None = None
    authors: tuple[Author, ...] = ()
    tags: tuple[str, ...] = ()

    @property
    def short_summary(self) -> str:
        if len(self.summary) <= MAX_DESCRIPTION_LENGTH:
            return self.summary
        return textwrap.wrap(self.summary, MAX_DESCRIPTION_LENGTH - 1)[0] + "…"


def meta_tags(page: Description) -> Iterator[tuple[str, str]]:
    """Each tag's name with its HTML."""
    for name, content in _properties(page):
        if content:
            key = "property" if name.startswith(("og:", "article:")) else "name"
            yield name, f'<meta {key}="{name}" content="{escape(content)}">'


def _properties(page: Description) -> Iterator[tuple[str, str]]:
    is_post = page.schema == "BlogPosting"
    yield "description", page.short_summary
    yield "og:type", "article" if is_post else "website"
    yield "og:site_name", page.site_name
    yield "og:title", page.title
    yield "og:description", page.short_summary
    yield "og:url", page.url
    yield "og:image", page.image
    if page.image_size:  # Without it, the first to share a link gets no picture on Facebook.
        yield "og:image:width", str(page.image_size[0])
        yield "og:image:height", str(page.image_size[1])
    yield "og:locale", page.lang.replace("-", "_") if _LOCALE.fullmatch(page.lang) else ""
    yield "twitter:card", "summary_large_image" if page.image else "summary"
    yield "article:published_time", _timestamp(page.date)
    yield "article:modified_time", _timestamp(page.updated)
    yield from (("article:author", author.url or author.name) for author in page.authors)
    yield from (("article:tag", tag) for tag in page.tags)


def json_ld(page: Description) -> str:
    data: dict[str, object] = {
        "@context": "https://schema.org",
        "@type": page.schema,
        "headline" if page.schema == "BlogPosting" else "name": page.title,
        "description": page.short_summary,
        "url": page.url,
        "image": page.image,
        "inLanguage": page.lang,
        "datePublished": _timestamp(page.date),
        "dateModified": _timestamp(page.updated),
        "author": [_person(author) for author in page.authors],
        "keywords": page.tags,
    }
    # "</script>" or "<!--" in a title would otherwise end or derail the element.
    text = json.dumps(_filled(data), ensure_ascii=False).replace("<", "\\u003c")
    return f'<script type="application/ld+json">{text}</script>'


def _person(author: Author) -> dict[str, object]:
    return _filled(
        {
            "@type": "Person",
            "name": author.name,
            "url": author.url,
            "sameAs": author.orcid and f"https://orcid.org/{author.orcid}",
            "affiliation": [{"@type": "Organization", "name": n} for n in author.affiliations],
        }
    )


def _timestamp(date: PostDate | None) -> str:
    """ISO 8601, no more precise than what was written."""
    if date is None:
        return ""
    return date.instant.isoformat() if date.clock and date.clock.tzinfo else date.isoformat()


def _filled(data: dict[str, object]) -> dict[str, object]:
    return {name: value for name, value in data.items() if value}


def _describe(app: Sphinx, name: str, title: str = "") -> Description:
    env, config, site = app.env, app.config, site_url(app.config)
    post = catalogue(env).by_docname.get(name)
    page = post or other_pages(env).get(name) or Post(name, title, lang=normalise(config.language))
    picture = choice.share_picture(env, name)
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
    pictures = {name: choice.share_picture(app.env, name) for name in app.env.all_docs}
    return {
        name: (name in pages and pages[name].digest, picture and (picture.path, picture.size))
        for name, picture in pictures.items()
    }


def _add_analytics(
    app: Sphinx, page: str, template: str, context: dict[str, Any], _: object
) -> None:
    if is_website(app.builder) and not app.config.benchpost_preview:
        html = fill(app.env, "analytics.html", language_of(app.env, page), pagename=page)
        context["metatags"] = context.get("metatags", "") + html


def setup(app: Sphinx) -> ExtensionMetadata:
    for extension in ("core.metatags", "html.sitemap"):
        app.setup_extension(f"benchpost.{extension}")
    choice.register(app)
    pipeline.DECORATE_PAGE.connect(app, _add_analytics)
    app.connect(PAGE_INPUTS, _inputs)
    pipeline.DESCRIBE_PAGE.connect(app, _add_tags)
    return METADATA
