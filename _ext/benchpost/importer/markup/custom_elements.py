"""Report the elements that only the old theme's scripts gave a meaning."""

from __future__ import annotations

import re
from functools import partial
from typing import TYPE_CHECKING

from benchpost.importer.markup.code import sub_outside_code
from benchpost.importer.sources import find_line
from benchpost.markdown.html.tags import CUSTOM_NAME

if TYPE_CHECKING:
    from benchpost.importer.model import ImportedPage, Site

_TAG = re.compile(rf"<(?P<closes>/?)(?P<name>{CUSTOM_NAME.pattern})(?:\s[^<>]*)?/?>")
_REMEDY = (
    "needs a script of the old site, so only its text shows; "
    "write it in Markdown, or add the script to html_js_files"
)


def set_apart(site: Site) -> None:
    """Name each element in the report, and keep its text from running into the words around."""
    for page in site.pages:
        if page.collection and not page.is_rst:
            closed = {tag["name"] for tag in _TAG.finditer(page.body) if tag["closes"]}
            spaced = partial(_spaced, site, page, closed, set())
            page.body = sub_outside_code(_TAG, spaced, page.body)


def _spaced(
    site: Site, page: ImportedPage, closed: set[str], named: set[str], tag: re.Match[str]
) -> str:
    if tag["name"] not in closed and not tag[0].endswith("/>"):
        return tag[0]  # A placeholder such as <user-name>, which stays text.
    if tag["closes"]:
        return tag[0] + " " * tag.string[tag.end() : tag.end() + 1].isalnum()
    if tag["name"] not in named:
        named.add(tag["name"])
        source, line = find_line(site, [page.source], tag["name"])
        site.tally(source, "component", _REMEDY, line, subject=f"<{tag['name']}>")
    before = tag.string[tag.start() - 1 : tag.start()]
    return " " * bool(re.match(r"[\w.,;:!?)]", before)) + tag[0]
