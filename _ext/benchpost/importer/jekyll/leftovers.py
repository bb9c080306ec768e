"""Name the parts of a Jekyll site that have no place in the new one."""

from __future__ import annotations

import re
import textwrap
from typing import TYPE_CHECKING

from benchpost.importer import dropped
from benchpost.importer.jekyll.menus import MENU_NAME
from benchpost.importer.model import NEWS, list_at, text_at
from benchpost.importer.posts import is_blank

if TYPE_CHECKING:
    from collections.abc import Iterable

    from benchpost.importer.jekyll.config import Config
    from benchpost.importer.model import Data, Site

# Settings that are carried over, or whose work the import or the new site does.
_CARRIED = (
    r"title|name|(?:first|last)_name|description|authors?|copyright|lang(?:uage)?|locale|(?:base)?url"
    r"|(?:gh_edit_)?repository|logo|favicon(?:_ico)?|(?:github|twitter)_username|permalink|timezone"
    r"|collections|defaults|source|destination|\w+_dir|include|exclude|keep_files|encoding|sass"
    r"|markdown(?:_ext)?|kramdown|highlighter|excerpt_separator|paginat\w+|feed|jekyll-archives"
    r"|(?:remote_)?theme|gems|(?:img_)?cdn|just_the_docs|nav_external_links|aux_links"
    r"|minima\.(?:social_links|nav_pages)|footer\.links|social\.(?:name|links)"
    r"|plugins\.(?:jemoji|jekyll-(?:feed|sitemap|seo-tag|archives|redirect-from|paginate.*"
    r"|gist|gfm-admonitions|remote-theme|include-cache|relative-links))"
)
_FOLDERS = {
    "layouts": "the theme replaces these layouts: {}; move any text of theirs into pages",
    "plugins": "these plugins do not run: {}; redo any pages that they made",
}


def note_all(site: Site, config: Config, data_files: Data, used: set[str]) -> None:
    """``used`` has the includes and settings whose content is now in pages."""
    plugins = [*list_at(config.values, "plugins"), *list_at(config.values, "gems")]
    values = config.values | {"plugins": dict.fromkeys(map(str, plugins), "on")}
    # What a page showed of a group of settings does not include the services in it.
    shown = "|".join(re.escape(name) for name in used if name in values) or "$^"
    carried = rf"{_CARRIED}|{MENU_NAME.pattern}|(?:{shown})\.(?!analytics|comments).*"
    values = {name: v for name, v in values.items() if name not in used or isinstance(v, dict)}
    groups = f"plugins|minima|footer|social|{shown}"
    dropped.note_settings(site, [config.path], values, carried, groups)
    text = "no page included these, so they were the theme's: {}; redo them in _templates"
    dropped.note_folder(site, config.special_folder("includes"), text, but=used)
    for name, text in _FOLDERS.items():
        folder = config.special_folder(name)
        if site.holds(folder) and (found := list((site.root / folder).glob("[!.]*"))):
            site.note(folder, "left_out", text.format(_listed(path.name for path in found)))
    kept = {"authors", NEWS} if site.announcements else {"authors"}
    if names := [name for name in data_files if name not in kept and not MENU_NAME.fullmatch(name)]:
        text = f"only what pages showed of this data is kept: {_listed(names)}; copy what you need"
        site.note(config.special_folder("data"), "left_out", text)
    announced = {page.source for page in site.announcements}
    for name in {page.collection for page in site.unpublished if page.source not in announced}:
        folder = config.folder + f"{config.text('collections_dir')}/_{name}".lstrip("/")
        text = "this collection had no pages, so only what others showed of it is kept"
        site.note(folder, "left_out", f"{text}; copy what you need")
    for page in site.pages:
        layout = text_at(page.data, "layout")
        is_empty = is_blank(page.body) and page.is_readable and not page.is_draft
        if layout and is_empty and "link" not in page.fields:
            text = f'all that it showed came from the layout "{layout}"; write it in {page.dest}'
            site.note(page.source, "left_out", text)


def _listed(names: Iterable[str]) -> str:
    return textwrap.shorten(", ".join(sorted(names)), 200, placeholder=" …")
