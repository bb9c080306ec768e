"""HTML for the parts of pages that no document holds."""

from __future__ import annotations

import re
from functools import lru_cache, partial
from typing import TYPE_CHECKING, cast
from urllib.parse import urljoin

from docutils import nodes
from sphinx.builders.html import StandaloneHTMLBuilder
from sphinx.util.osutil import relative_uri

from benchpost.util.urls import ABSOLUTE, map_urls

if TYPE_CHECKING:
    from sphinx.application import Sphinx
    from sphinx.writers.html5 import HTML5Translator


class page_furniture(nodes.Element):  # noqa: N801  (as docutils names nodes)
    """Finished ``html``, such as a byline. Search, feeds and the Markdown copy leave it out."""


def _visit_furniture(translator: HTML5Translator, node: page_furniture) -> None:
    translator.body.append(f'<div class="bp-chrome">\n{node["html"]}\n</div>\n')
    raise nodes.SkipNode


def add_below_title(doctree: nodes.document, html: str) -> None:
    """Put some HTML after a resolved page's title, or first if it has none."""
    furniture, section = page_furniture(html=html), doctree.next_node(nodes.section)
    if section is None:
        doctree.insert(0, furniture)
    else:
        section.insert(1, furniture)


def to_html(builder: StandaloneHTMLBuilder, page: str, document: nodes.document) -> str:
    """Write a resolved document as the builder would write it at ``page``."""
    here = builder.get_target_uri(page)
    builder.imgpath = relative_uri(here, builder.imagedir)
    builder.dlpath = relative_uri(here, "_downloads")
    builder.current_docname = page
    builder.secnumbers = builder.env.toc_secnumbers.get(page, {})
    builder.fignumbers = builder.env.toc_fignumbers.get(page, {})
    builder.post_process_images(document)
    document.settings = builder.docsettings
    translator = cast("HTML5Translator", builder.create_translator(document, builder))
    document.walkabout(translator)
    return "".join(translator.fragment)


def move_links(html: str, old_uri: str, new_uri: str) -> str:
    """Keep the relative URLs in a piece of HTML right as it moves to another page."""
    is_same_folder = old_uri.rpartition("/")[0] == new_uri.rpartition("/")[0]
    return html if is_same_folder else map_urls(html, partial(_moved, old_uri, new_uri))


@lru_cache(maxsize=1000)  # Many cards link to the same tags.
def _moved(old_uri: str, new_uri: str, url: str) -> str:
    path = re.split("[#?]", url)[0]
    if not path or path.startswith("/") or ABSOLUTE.match(path):
        return url
    target = urljoin(f"/{old_uri}", path).removeprefix("/")
    moved = relative_uri(new_uri, target) or new_uri.rpartition("/")[2] or "./"
    return moved + url.removeprefix(path)


def register(app: Sphinx) -> None:
    app.add_node(page_furniture, html=(_visit_furniture, None))
