"""Make the text of each Jekyll page into Markdown that the reader understands."""

from __future__ import annotations

import posixpath
import re
from contextlib import suppress
from functools import cache, partial
from typing import TYPE_CHECKING
from urllib.parse import quote

from benchpost.importer import withheld
from benchpost.importer.jekyll import html_blocks, kramdown, liquid, scope
from benchpost.importer.jekyll.values import UnconvertibleError
from benchpost.importer.model import flag_at, text_at

if TYPE_CHECKING:
    from benchpost.importer.jekyll.config import Config
    from benchpost.importer.links import Links
    from benchpost.importer.model import Data, Page, Site

_SETTING = re.compile(r"\bsite\.([\w-]+)")
_LIST_AROUND_NEWS = re.compile(
    r"(?:<(?:ul|ol|dl|table|tbody)\b[^<>]*>\s*){1,2}(```\{news\}[^`]*```)"
    r"(?:\s*</(?:ul|ol|dl|table|tbody)>){1,2}"
)


def convert(
    site: Site, config: Config, links: Links, data_files: Data, used: set[str]
) -> dict[str, str]:
    """Convert every page, and return the site variables that they still use.

    ``used`` gets the includes and settings that they name.
    """
    shared = scope.global_names(site, config, data_files, next(iter(links.repository.names), ""))
    link = partial(_link, config, links, _posts_by_name(config, links))
    layout = cache(partial(scope.layout_names, site, config))
    variables: dict[str, str] = {}
    for page in [*site.pages, *site.announcements]:
        if page.collection and page.is_readable:
            names = shared | {"page": scope.page_names(page, config)}
            names["layout"] = layout(text_at(page.data, "layout"))
            include = partial(_include, site, config, page, used)
            used.update(_SETTING.findall(page.body))
            _convert_page(site, page, liquid.Context(names, link, include, variables=variables))
    return variables


def _convert_page(site: Site, page: Page, context: liquid.Context) -> None:
    if flag_at(page.data, "render_with_liquid", default=True):
        page.body = _LIST_AROUND_NEWS.sub(r"\n\1\n", liquid.convert(page.body, context))
    else:
        page.body = liquid.keep_literal(page.body)
    for key in ("summary", "image", "link"):  # Some themes render these.
        if "{{" in (value := text_at(page.fields, key)):
            with suppress(UnconvertibleError):
                page.fields[key] = liquid.filled(value, context.names)
    for line, text in context.left:
        site.tally(page.source, "liquid", text, page.first_line + line)
    for line in context.comments:
        withheld.note_comment(site, page.source, page.first_line + line)
    if page.is_html:
        page.body = html_blocks.html_as_markdown(page.body)
    else:
        body = withheld.drop_comments(site, page, page.body, kramdown.COMMENT)
        page.body = kramdown.convert(body)
    separator = text_at(page.data, "excerpt_separator")
    if separator.startswith("<!--") and not re.fullmatch(r"<!--\s*more\s*-->", separator):
        page.body = page.body.replace(separator, "<!-- more -->", 1)


def _posts_by_name(config: Config, links: Links) -> dict[str, str]:
    """The source of each post, by the names that ``post_url`` may give it."""
    found: dict[str, str] = {}
    for source in links.pages:
        path = posixpath.splitext(source.removeprefix(config.folder))[0]
        if "_posts/" in path:
            found.setdefault(_padded(posixpath.basename(path)), source)
            found[_padded(path.replace("_posts/", "", 1))] = source
    return found


def _padded(name: str) -> str:
    """With two digits for the month and the day."""
    return re.sub(r"(?<=-)(\d)(?=-)", r"0\1", name)


def _link(config: Config, links: Links, posts: dict[str, str], tag: str, name: str) -> str | None:
    name = name.lstrip("/")
    shelved = posixpath.join(config.text("collections_dir"), name)
    sources = [config.folder + name, config.folder + shelved]
    for source in [posts.get(_padded(name), "")] if tag == "post_url" else sources:
        if dest := links.dest_of(source):
            return quote(f"/{dest}")
    return None


def _include(
    site: Site, config: Config, page: Page, used: set[str], tag: str, name: str
) -> str | None:
    is_relative = tag == "include_relative"
    folder = posixpath.dirname(page.source) if is_relative else config.special_folder("includes")
    source = posixpath.join(folder, name)
    text = site.read_text(source)
    used.update([source, *_SETTING.findall(text or "")])
    return text
