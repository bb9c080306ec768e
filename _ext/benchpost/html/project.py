"""Links to the project's repository and community, in Furo's sidebar and footer."""

from __future__ import annotations

import re
from functools import cache
from html import escape, unescape
from typing import TYPE_CHECKING, Any

from benchpost.core import METADATA, pipeline
from benchpost.core.builders import is_website
from benchpost.core.pages import language_of
from benchpost.core.reporting import report
from benchpost.core.settings import setting_problem
from benchpost.core.templates import fill
from benchpost.util.labels import translate

if TYPE_CHECKING:
    from sphinx.application import Sphinx
    from sphinx.util.typing import ExtensionMetadata

# The first Octicon whose pattern is in a link's address.
_ICONS = {
    "comment-discussion": r"discord|slack\.com|zulip|matrix\.to|gitter|discuss|forum|reddit|t\.me/",
    "heart": r"/sponsors/|opencollective\.com",
    "mark-github": r"//(?:www\.)?github\.com",
    "repo": r"gitlab|bitbucket\.org|codeberg\.org|gitee\.com",
    "mail": r"^mailto:",
    "rss": r"\.(?:xml|rss|atom)$",
    "package": r"pypi\.org|anaconda\.org|npmjs\.com|crates\.io|hub\.docker\.com|huggingface\.co",
    "video": r"youtube\.com|youtu\.be|bilibili\.com",
    "book": r"arxiv\.org|doi\.org",
    "people": r"[/.](?:x|twitter|linkedin|zhihu|weibo)\.com|bsky\.app|/@",
}
_PICTURE = re.compile(r"<(?:svg|img)\b")


@cache
def _icon(url: str) -> str:
    from sphinx_design.icons import get_octicon

    names = (name for name, pattern in _ICONS.items() if re.search(pattern, url, re.IGNORECASE))
    return str(get_octicon(next(names, "globe")))


def _is_link(entry: object) -> bool:
    return isinstance(entry, dict) and isinstance(entry.get("url"), str) and "name" in entry


def _check_options(app: Sphinx) -> None:
    options = app.config.html_theme_options
    if app.config.html_theme != "furo" or not is_website(app.builder):
        return
    faults = [
        (f"footer_icons has the entry {entry!r}", 'make it a dict with a "name" and a "url"')
        for entry in options.get("footer_icons") or ()
        if not _is_link(entry) and not (isinstance(entry, dict) and entry.get("url"))
    ]
    has_links = options.get("source_branch") or options.get("source_view_link")
    if options.get("source_repository") and not has_links:
        message = "source_repository has no source_branch, so the links to a page's source are dead"
        faults.append((message, 'add one, as in "source_branch": "main"'))
    for message, remedy in faults:
        report(None, setting_problem(app, "html_theme_options", message, remedy))


def _add_links(app: Sphinx, page: str, template: str, context: dict[str, Any], _: object) -> None:
    """Furo shows ``footer_icons`` only below the page, and only those that bring a picture."""
    if not is_website(app.builder) or "furo_navigation_tree" not in context:
        return
    lang, entries = language_of(app.env, page), context.get("theme_footer_icons") or []
    # Furo takes all three as HTML.
    links = [
        (unescape(str(one["name"])), unescape(one["url"]), str(one.get("html")))
        for one in filter(_is_link, entries)
    ]
    repository = str(context.get("theme_source_repository") or "").rstrip("/")
    if repository and all(url.rstrip("/") != repository for _, url, _ in links):
        links.insert(0, (translate("Source code", lang), repository, ""))
    tree = context["furo_navigation_tree"]
    shown = [
        (name, url, icon if _PICTURE.search(icon) else _icon(url))
        for name, url, icon in links
        if f'href="{escape(url)}"' not in tree
    ]
    if shown:
        context["furo_navigation_tree"] += fill(app.env, "project-links.html", lang, links=shown)
    context["theme_footer_icons"] = [
        {"html": _icon(one["url"]), **one} if _is_link(one) else one for one in entries
    ]


def setup(app: Sphinx) -> ExtensionMetadata:
    app.setup_extension("benchpost.core")
    app.connect("builder-inited", _check_options)
    pipeline.LIST_PROJECT_IN_SIDEBAR.connect(app, _add_links)
    return METADATA
