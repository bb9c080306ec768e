"""Make the text of each Jekyll page into Markdown that the reader understands."""

from __future__ import annotations

import posixpath
import re
from functools import partial
from typing import TYPE_CHECKING
from urllib.parse import quote

from benchpost.importer.jekyll import liquid
from benchpost.importer.model import flag_at, mapping_at, text_at

if TYPE_CHECKING:
    from benchpost.importer.jekyll.config import Config
    from benchpost.importer.links import Links
    from benchpost.importer.model import Data, Page, Site

_FENCE_OR_PRE = re.compile(
    r"^[ \t]*(`{3,}).*?^[ \t]*\1[ \t]*$|<pre\b(?:[^<]|<(?!/?pre\b))*+</pre>",
    re.DOTALL | re.MULTILINE,
)
_LIST_AROUND_NEWS = re.compile(r"<(ul|ol)\b[^<>]*>\s*(```\{news\}[^`]*```)\s*</\1>")


def convert_liquid(site: Site, config: Config, links: Links, data_files: Data) -> dict[str, str]:
    """Convert every page, and return the site variables that they still use."""
    own = {"url": config.origin, "baseurl": config.baseurl, "data": data_files}
    github = {"url": config.origin + config.baseurl} | mapping_at(config.values, "github")
    if known := links.repository.names:
        github.setdefault("repository_url", f"https://github.com/{known[0]}")
    site_names = config.values | own | {"github": github}
    link = partial(_link, config, links, _posts_by_name(links))
    variables: dict[str, str] = {}
    for page in site.pages:
        if page.collection:
            url = {"url": page.urls[0]} if page.urls else {}
            names = {"site": site_names, "page": page.fields | page.data | url}
            include = partial(_include, site, config, page)
            _convert_page(site, page, liquid.Context(names, link, include, variables=variables))
    return variables


def _convert_page(site: Site, page: Page, context: liquid.Context) -> None:
    if flag_at(page.data, "render_with_liquid", default=True):
        page.body = _LIST_AROUND_NEWS.sub(r"\n\2\n", liquid.convert(page.body, context))
    else:
        page.body = liquid.keep_literal(page.body)
    for line, text in context.left:
        site.note(page.source, "liquid", f"{text} in {page.dest}", page.first_line + line)
    if page.is_html:
        page.body = _html_as_markdown(page.body)
    separator = text_at(page.data, "excerpt_separator")
    if separator.startswith("<!--") and not re.fullmatch(r"<!--\s*more\s*-->", separator):
        page.body = page.body.replace(separator, "<!-- more -->", 1)


def _html_as_markdown(html: str) -> str:
    """Markdown leaves HTML alone until a blank line, after which an indented line is code."""

    def block(text: str) -> str:
        lines = [line.strip() for line in text.split("\n") if line.strip()]
        return "\n".join(["<div>", *lines, "</div>"]) if lines else ""

    parts, position = [], 0
    for code in _FENCE_OR_PRE.finditer(html):
        parts += [block(html[position : code.start()]), code[0]]
        position = code.end()
    return "\n" + "\n\n".join(filter(None, [*parts, block(html[position:])])) + "\n"


def _posts_by_name(links: Links) -> dict[str, str]:
    """The source of each post, by the names that ``post_url`` may give it."""
    found: dict[str, str] = {}
    for source in links.pages:
        path = posixpath.splitext(source.removeprefix(links.config.folder))[0]
        if "_posts/" in path:
            found.setdefault(posixpath.basename(path), source)
            found[path.replace("_posts/", "", 1)] = source
    return found


def _link(config: Config, links: Links, posts: dict[str, str], tag: str, name: str) -> str | None:
    name = name.lstrip("/")
    shelved = posixpath.join(config.text("collections_dir"), name)
    sources = [config.folder + name, config.folder + shelved]
    for source in [posts.get(name, "")] if tag == "post_url" else sources:
        if dest := links.dest_of(source):
            return quote(f"/{dest}")
    return None


def _include(site: Site, config: Config, page: Page, tag: str, name: str) -> str | None:
    is_relative = tag == "include_relative"
    folder = posixpath.dirname(page.source) if is_relative else config.special_folder("includes")
    return site.read_text(posixpath.join(folder, name))
