"""Convert the text of each Jekyll page, with the variables that its Liquid could use."""

from __future__ import annotations

import posixpath
import re
from contextlib import suppress
from functools import cache, partial
from typing import TYPE_CHECKING
from urllib.parse import quote

from benchpost.importer import withheld
from benchpost.importer.data import flag_at, list_at, mapping_at, text_at
from benchpost.importer.jekyll import distill, kramdown, liquid
from benchpost.importer.jekyll.filters import UNKNOWN, PartialMapping, PostList, UnconvertibleError
from benchpost.importer.jekyll.permalinks import list_words
from benchpost.importer.markup import html_blocks
from benchpost.importer.model import NEWS

if TYPE_CHECKING:
    from benchpost.importer.data import Data
    from benchpost.importer.jekyll.config import Config
    from benchpost.importer.links import Links
    from benchpost.importer.model import ImportedPage, Site

_SETTING = re.compile(r"\bsite\.([\w-]+)")
_LIST_AROUND_NEWS = re.compile(
    r"(?:<(?:ul|ol|dl|table|tbody)\b[^<>]*>\s*){1,2}(```\{news\}[^`]*```)"
    r"(?:\s*</(?:ul|ol|dl|table|tbody)>){1,2}"
)


def convert_bodies(
    site: Site, config: Config, links: Links, data_files: Data, used: set[str]
) -> dict[str, str]:
    """Convert every page, and return the site variables that they still use.

    ``used`` gets the includes and settings that they name.
    """
    shared = global_names(site, config, data_files, next(iter(links.repository.names), ""))
    link = partial(_link, config, links, _posts_by_name(config, links))
    layout = cache(partial(layout_names, site, config))
    variables: dict[str, str] = {}
    for page in [*site.pages, *site.announcements]:
        if page.collection and page.is_readable:
            names = shared | {"page": page_names(page, config)}
            names["layout"] = layout(text_at(page.data, "layout"))
            include = partial(_include, site, config, page, used)
            used.update(_SETTING.findall(page.body))
            context = liquid.Context(names, link, include, variables=variables)
            _convert_page(site, config, page, context)
            distill.convert(site, page, config.folder)
    return variables


def _convert_page(site: Site, config: Config, page: ImportedPage, context: liquid.Context) -> None:
    if flag_at(page.data, "render_with_liquid", default=True):
        page.body = _LIST_AROUND_NEWS.sub(r"\n\1\n", liquid.convert_liquid(page.body, context))
    else:
        page.body = liquid.keep_literal(page.body)
    for key in ("summary", "image", "link"):  # Some themes render these.
        if "{{" in (value := text_at(page.fields, key)):
            with suppress(UnconvertibleError):
                page.fields[key] = liquid.substitute(value, context.names)
    for line, text in context.left:
        site.tally(page.source, "liquid", text, page.first_line + line)
    for line in context.comments:
        withheld.note_comment(site, page.source, page.first_line + line)
    if page.is_html:
        page.body = html_blocks.html_as_markdown(page.body)
    else:
        body = withheld.drop_comments(site, page, page.body, kramdown.COMMENT)
        parses_block_html = flag_at(mapping_at(config.values, "kramdown"), "parse_block_html")
        page.body = kramdown.convert(body, parses_block_html=parses_block_html)
    separator = text_at(page.data, "excerpt_separator")
    if separator.startswith("<!--") and not re.fullmatch(r"<!--\s*more\s*-->", separator):
        page.body = page.body.replace(separator, "<!-- more -->", 1)


def _posts_by_name(config: Config, links: Links) -> dict[str, str]:
    """The source of each post, by the names that ``post_url`` may give it."""
    found: dict[str, str] = {}
    for source in links.pages:
        path = posixpath.splitext(source.removeprefix(config.folder))[0]
        if "_posts/" in path:
            found.setdefault(_pad_date(posixpath.basename(path)), source)
            found[_pad_date(path.replace("_posts/", "", 1))] = source
    return found


def _pad_date(name: str) -> str:
    """With two digits for the month and the day."""
    return re.sub(r"(?<=-)(\d)(?=-)", r"0\1", name)


def _link(config: Config, links: Links, posts: dict[str, str], tag: str, name: str) -> str | None:
    name = name.lstrip("/")
    shelved = posixpath.join(config.text("collections_dir"), name)
    sources = [config.folder + name, config.folder + shelved]
    for source in [posts.get(_pad_date(name), "")] if tag == "post_url" else sources:
        if dest := links.dest_of(source):
            return quote(f"/{dest}")
    return None


def _include(
    site: Site, config: Config, page: ImportedPage, used: set[str], tag: str, name: str
) -> str | None:
    is_relative = tag == "include_relative"
    folder = posixpath.dirname(page.source) if is_relative else config.special_folder("includes")
    source = posixpath.join(folder, name)
    text = site.read_text(source)
    used.update([source, *_SETTING.findall(text or "")])
    return text


MAX_LAYOUTS = 16


def global_names(site: Site, config: Config, data_files: Data, repository: str) -> Data:
    """All variables but ``page`` and ``layout``. ``repository`` is ``owner/name`` or ""."""
    github = PartialMapping(
        {"url": config.origin + config.baseurl} | mapping_at(config.values, "github")
    )
    if repository:
        github.setdefault("repository_url", f"https://github.com/{repository}")
    collections: dict[str, list[Data]] = {name: [] for name in ("pages", *config.collections)}
    for page in sorted([*site.pages, *site.data_documents], key=_age):
        if page.is_published:
            collections.setdefault(page.collection, []).append(page_names(page, config))
    posts = collections.get("posts", [])[::-1]
    own: Data = dict.fromkeys(("time", "collections", "documents", "related_posts"), UNKNOWN)
    own |= collections | {
        "url": config.origin,
        "baseurl": config.baseurl,
        "github": github,
        "data": dict(data_files),
        "posts": PostList(posts),
        "tags": _feeds(posts, "tags"),
        "categories": _feeds(posts, "categories"),
        "html_pages": collections["pages"],
        "static_files": [_file(asset.url) for asset in site.assets.values() if asset.url],
    }
    for holder in (own, own["data"]):
        if site.announcements and any(text_at(item, "date") for item in list_at(holder, NEWS)):
            holder[NEWS] = PostList(list_at(holder, NEWS))
    first_page = PostList(posts, limit=config.text("paginate") or "10")
    return dict.fromkeys(("content", "layout", "theme"), UNKNOWN) | {
        "site": config.values | own,
        "paginator": {"posts": first_page, "page": "1", "total_pages": "1"},
        "jekyll": PartialMapping(environment="production"),
    }


def page_names(page: ImportedPage, config: Config) -> Data:
    """The ``page`` variable. Call it before the page's body is converted."""
    is_plain = "{{" not in page.body and "{%" not in page.body
    known = {
        "url": page.urls[0] if page.urls else UNKNOWN,
        "path": page.source.removeprefix(config.folder),
        "collection": page.collection,
        "tags": list_words(page.data, "tag", "tags"),
        "categories": list(dict.fromkeys(list_words(page.data, "category", "categories"))),
        "content": f"\n\n{page.body.strip()}\n\n" if is_plain else UNKNOWN,
    }
    derived = dict.fromkeys(("excerpt", "next", "previous", "id", "slug", "dir", "name"), UNKNOWN)
    if page.collection not in ("pages", "posts"):
        del derived["name"]
    return derived | page.fields | page.data | known


def layout_names(site: Site, config: Config, name: str) -> object:
    """The front matter of a layout and those round it. A theme's own is not known."""
    names: Data = {}
    for _ in range(MAX_LAYOUTS):
        source = f"{config.special_folder('layouts')}/{name}.html"
        if name in ("", "none", "null"):
            return names
        if not site.holds(source):
            break
        own = site.read_page(source, "").written
        names, name = own | names, text_at(own, "layout")
    return UNKNOWN


def _age(page: ImportedPage) -> tuple[str, str]:
    return text_at(page.fields, "date"), page.source


def _feeds(posts: list[Data], key: str) -> dict[str, PostList]:
    feeds: dict[str, PostList] = {}
    for post in posts:
        for name in post[key]:
            feeds.setdefault(name, PostList(tag=name)).append(post)
    return feeds


def _file(url: str) -> Data:
    name = posixpath.basename(url)
    stem, suffix = posixpath.splitext(name)
    return {"path": url, "name": name, "basename": stem, "extname": suffix}
