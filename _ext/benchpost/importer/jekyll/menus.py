"""The menus that themes keep in data files and in ``_config.yml``."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from benchpost.importer.generator import Entry
from benchpost.importer.model import mapping_at, text_at

if TYPE_CHECKING:
    from benchpost.importer.jekyll.config import Config
    from benchpost.importer.model import Data

MENU_NAME = re.compile(
    r"(?:\w+[_-])?(?:nav(?:igation)?|menus?|sidebar|toc)|navbar-links|header_pages|nav_pages"
)
_TITLE_KEYS = ("title", "name", "text", "label", "page")
_URL_KEYS = ("url", "link", "href", "path")


def read_menus(config: Config, data_files: Data) -> list[Entry]:
    """All menus as one. The longest, which was the sidebar, leads."""
    menus = []
    for holder in (data_files, config.values, mapping_at(config.values, "minima")):
        for name, value in holder.items():
            if MENU_NAME.fullmatch(name):
                is_several = isinstance(value, dict) and name != "navbar-links"
                menus += [_entries(one) for one in (value.values() if is_several else [value])]
    menus.sort(key=lambda menu: -sum(entry.size() for entry in menu))
    return [entry for menu in menus for entry in menu]


def external_links(config: Config) -> list[Entry]:
    """What just-the-docs shows after the pages."""
    listed = (config.values.get(key) for key in ("nav_external_links", "aux_links"))
    return [entry for value in listed for entry in _entries(value)]


def _entries(value: object) -> list[Entry]:
    if isinstance(value, dict):
        return [_titled(title, target) for title, target in value.items()]
    return [entry for item in value for entry in _item(item)] if isinstance(value, list) else []


def _titled(title: str, target: object) -> Entry:
    """``Title: url``, or ``Title:`` above a list."""
    if isinstance(target, list) and len(target) == 1 and isinstance(target[0], str):
        target = target[0]
    return Entry(title, target) if isinstance(target, str) else Entry(title, "", _entries(target))


def _item(item: object) -> list[Entry]:
    if not isinstance(item, dict):
        return [Entry("", item)] if isinstance(item, str) else []
    title = next(filter(None, (text_at(item, key) for key in _TITLE_KEYS)), "")
    url = next(filter(None, (text_at(item, key) for key in _URL_KEYS)), "")
    if not (title or url):
        return _entries(item)
    below = next((value for value in item.values() if isinstance(value, list)), [])
    return [Entry(title, url, _entries(below))]
