"""Turn a page's HTML into what a feed reader can show, with no stylesheet and no base URL."""

from __future__ import annotations

from contextlib import suppress
from html import escape
from typing import TYPE_CHECKING

from benchpost.core import cache
from benchpost.util.files import digest_of
from benchpost.util.urls import absolute, rebase

if TYPE_CHECKING:
    from collections.abc import Iterable

    from selectolax.lexbor import LexborHTMLParser, LexborNode
    from sphinx.application import Sphinx

    from benchpost.blog.feeds.formats import FeedEntry

_NOT_CONTENT = ", ".join(
    (
        "script, style, link, template, button, input:not([type=checkbox])",
        ".bp-chrome, .headerlink, .only-dark, .linenos, .bp-chart > svg, .bp-signs",
        ".sd-octicon, .sd-summary-state-marker",
    )
)


def feed_html(body: str, page_url: str) -> str:
    """A page's body without its title, controls and dark-mode pictures, and with absolute URLs."""
    from selectolax.lexbor import LexborHTMLParser

    tree = LexborHTMLParser(f"<!doctype html><body>{body}")
    _keep_card_links(tree)
    # Innermost first: a node cannot be touched once its parent is gone.
    for node in reversed(tree.css(_NOT_CONTENT)):
        node.decompose()
    if title := tree.css_first("h1"):
        title.decompose()
    _replace_styling(tree, page_url)
    return rebase((tree.body and tree.body.inner_html) or "", page_url).strip()


def pointer_html(entry: FeedEntry) -> str:
    """What stands for a post that has no text of its own."""
    summary = f"<p>{escape(entry.summary)}</p>" if entry.summary else ""
    return f'{summary}<p><a href="{escape(entry.url)}">{escape(entry.title)}</a></p>'


def _keep_card_links(tree: LexborHTMLParser) -> None:
    """A clickable card is an empty link that CSS stretches; without CSS it needs words."""
    for link in tree.css("a.sd-hide-link-text"):
        del link.attrs["class"]


def _replace_styling(tree: LexborHTMLParser, page_url: str) -> None:
    """Say in plain markup what the site says with CSS, and what readers would strip."""
    for block in tree.css("div.highlight > pre"):
        block.inner_html = f"<code>{escape(block.text(), quote=False)}</code>"
    for label in tree.css("p.admonition-title, p.rubric, .sd-card-title"):
        label.inner_html = f"<strong>{label.inner_html}</strong>"
    for label in tree.css("label.sd-tab-label"):
        _replace(label, f"<p><strong>{label.inner_html}</strong></p>")
    for frame in tree.css("iframe[src]"):
        url = absolute(page_url, frame.attrs["src"] or "")
        _replace(frame, f'<a href="{escape(url)}">{escape(frame.attrs.get("title") or url)}</a>')


def _replace(node: LexborNode, html: str) -> None:
    from selectolax.lexbor import LexborHTMLParser

    replacement = LexborHTMLParser(html).css_first("body > *")
    assert replacement
    node.replace_with(replacement)


class BodyCache:
    """Each post's HTML as last written. It is in files, as other processes may write pages."""

    def __init__(self, app: Sphinx) -> None:
        self.folder = cache.records(app) / f"{app.builder.name}-bodies"

    def put(self, name: str, text: str) -> None:
        """Half a file does no harm: after a build that did not finish, every page is written."""
        self.folder.mkdir(parents=True, exist_ok=True)
        (self.folder / digest_of(name)).write_bytes(text.encode(errors="replace"))

    def get(self, name: str) -> str:
        with suppress(OSError):
            return (self.folder / digest_of(name)).read_bytes().decode(errors="replace")
        return ""

    def missing(self, names: Iterable[str]) -> list[str]:
        present = self._files()
        return [name for name in names if digest_of(name) not in present]

    def keep_only(self, names: Iterable[str]) -> None:
        for file in self._files() - set(map(digest_of, names)):
            (self.folder / file).unlink(missing_ok=True)

    def _files(self) -> set[str]:
        return {path.name for path in self.folder.iterdir()} if self.folder.is_dir() else set()
