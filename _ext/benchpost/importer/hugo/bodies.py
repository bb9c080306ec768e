"""Convert the text of Hugo's pages: shortcodes, formulas, and Goldmark's own Markdown."""

from __future__ import annotations

import posixpath
import re
from collections import defaultdict
from functools import partial, reduce
from typing import TYPE_CHECKING
from urllib.parse import quote

from benchpost.importer.data import flag_at, list_at, mapping_at
from benchpost.importer.hugo.shortcodes import Shortcodes
from benchpost.importer.markup import maths
from benchpost.importer.markup.code import sub_outside_code
from benchpost.importer.markup.elements import tidy
from benchpost.importer.markup.html_blocks import html_as_markdown

if TYPE_CHECKING:
    from benchpost.importer.data import Data
    from benchpost.importer.hugo.permalinks import ContentFile
    from benchpost.importer.links import Links
    from benchpost.importer.model import Site

_SHORTCODE = re.compile(r"\{\{[<%]\s*(\w+)")
_MATHS = re.compile(r"math|katex|mathjax")
_TABLE_HEAD = re.compile(
    r"(?m)^( {0,3}\|[^\n]*\|)[ \t]*\n(?= {0,3}((?:\|[ :]*+-++[ :]*+)++)\|?\s*$)"
)
_ATTRIBUTE = r"""(?:[.#][\w:-]++|[\w-]++=(?:"[^"\n]*+"|[^\s"{}]++))"""
_BLOCK_ATTRIBUTES = re.compile(rf"(?m)(?<=\S\n) *\{{ *{_ATTRIBUTE}(?:[ ,]+{_ATTRIBUTE})* *\}} *$")


def convert_bodies(
    site: Site, folder: str, settings: Data, contents: list[ContentFile], links: Links
) -> None:
    """Convert every page of the site in ``folder``."""
    by_path: dict[str, list[ContentFile]] = defaultdict(list)
    for content in contents:
        for key in (f"/{content.path}", posixpath.basename(content.path)):
            by_path[key.lower()].append(content)
    passes_through = "passthrough" in markdown_extensions(settings)
    delimiters = reduce(mapping_at, ("passthrough", "delimiters"), markdown_extensions(settings))
    passes_dollars = ["$", "$"] in list_at(delimiters, "inline")
    has_attributes = flag_at(
        reduce(mapping_at, ("markup", "goldmark", "parser", "attribute"), settings), "block"
    )
    for content in contents:
        page, own = content.page, content.language.settings
        find = partial(_resolve_ref, links, by_path, content)
        text = Shortcodes(site, folder, page, own, find).convert()
        switches = [*page.data, *mapping_at(own, "params"), *_SHORTCODE.findall(page.body)]
        has_maths = passes_through or any(map(_MATHS.fullmatch, switches))
        if not passes_through:
            text = maths.unescape_formulas(text)
        text = maths.convert_brackets(text, is_passed_through=has_maths)
        text = maths.normalise_dollars(text) if has_maths or "$$" in text else text
        text = maths.quote_formulas(text, is_certain=passes_dollars) if has_maths else text
        if page.is_html:
            page.body = html_as_markdown(text)
        else:
            page.body = tidy(_convert_goldmark(text, has_attributes))


def markdown_extensions(settings: Data) -> Data:
    """The settings of Goldmark's extensions."""
    return reduce(mapping_at, ("markup", "goldmark", "extensions"), settings)


def _resolve_ref(
    links: Links, by_path: dict[str, list[ContentFile]], base: ContentFile, written: str
) -> str | None:
    """The new path of the page that a ``ref`` names: from this page, the root, or by its name."""
    path = re.sub(
        r"(?:(?:^|/)_?index)?(?:\.[a-z]{2}(?:-\w+)?)?(?:\.md|\.markdown)$|/_?index$",
        "",
        written.lower(),
    )
    folder = posixpath.dirname(base.path) if base.kind == "page" else base.path
    starts = (f"/{folder}".lower(), posixpath.dirname(f"/{folder}".lower()), "/")
    keys = [posixpath.normpath(posixpath.join(start, path)) for start in starts]
    for key in (*keys, posixpath.basename(path.rstrip("/"))):
        if found := sorted(by_path.get(key, ()), key=lambda one: one.language is not base.language):
            page = found[0].page
            return quote("/" + (links.dest_of(page.source or page.dest) or page.dest))
    return None


def _convert_goldmark(text: str, has_block_attributes: bool) -> str:
    """Fill up a table's header, and drop the attributes below a block but for an id."""
    text = sub_outside_code(_TABLE_HEAD, _filled_header, text)
    return sub_outside_code(_BLOCK_ATTRIBUTES, _anchor, text) if has_block_attributes else text


def _filled_header(match: re.Match[str]) -> str:
    cells = len(re.findall(r"(?<!\\)\|", match[1])) - 1
    missing = match[2].count("|") - cells
    return f"{match[1]}{' |' * missing}\n" if missing > 0 else match[0]


def _anchor(match: re.Match[str]) -> str:
    found = re.search(r'[{ ](?:#|id="?)([\w:-]+)', match[0])
    return f'\n<a id="{found[1]}"></a>' if found else ""
