"""Links to the project's repository and community, in the header and the footer."""

from __future__ import annotations

import re
from functools import cache
from html import unescape
from typing import TYPE_CHECKING, Any

from benchpost.core import METADATA, pipeline
from benchpost.core.builders import is_website
from benchpost.core.pages import language_of
from benchpost.core.reporting import report
from benchpost.core.settings import setting_problem
from benchpost.core.templates import fill
from benchpost.util.labels import translate

if TYPE_CHECKING:
    from collections.abc import Callable

    from sphinx.application import Sphinx
    from sphinx.environment import BuildEnvironment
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


def project_links(
    env: BuildEnvironment, page: str, context: dict[str, Any], is_shown: Callable[[str], bool]
) -> str:
    """The repository and ``footer_icons`` as a list, without the addresses already shown."""
    lang, entries = language_of(env, page), context.get("theme_footer_icons") or []
    # Furo takes all three as HTML.
    links = [
        (unescape(str(one["name"])), unescape(one["url"]), str(one.get("html")))
        for one in filter(_is_link, entries)
    ]
    repository = str(context.get("theme_source_repository") or "").rstrip("/")
    if repository and all(url.rstrip("/") != repository for _, url, _ in links):
        links.insert(0, (translate("Source code", lang), repository, ""))
    shown = [
        (name, url, icon if _PICTURE.search(icon) else _icon(url))
        for name, url, icon in links
        if not is_shown(url)
    ]
    return fill(env, "project-links.html", lang, links=shown) if shown else ""


def _add_icons(app: Sphinx, page: str, template: str, context: dict[str, Any], _: object) -> None:
    """Furo shows only the ``footer_icons`` that bring a picture."""
    if is_website(app.builder) and app.config.html_theme == "furo":
        context["theme_footer_icons"] = [
            {"html": _icon(one["url"]), **one} if _is_link(one) else one
            for one in context.get("theme_footer_icons") or ()
        ]


def setup(app: Sphinx) -> ExtensionMetadata:
    app.setup_extension("benchpost.core")
    app.connect("builder-inited", _check_options)
    pipeline.DECORATE_PAGE.connect(app, _add_icons)
    return METADATA
