"""Name the parts of a Jekyll site that have no place in the new one."""

from __future__ import annotations

import textwrap
from typing import TYPE_CHECKING

from benchpost.importer.jekyll.menus import MENU_NAME
from benchpost.importer.model import NEWS, text_at
from benchpost.importer.posts import is_blank

if TYPE_CHECKING:
    from collections.abc import Iterable

    from benchpost.importer.jekyll.config import Config
    from benchpost.importer.model import Data, Site

_FOLDERS = {
    "layouts": "the theme replaces these layouts: {}; move any text of theirs into pages",
    "plugins": "these plugins do not run: {}; redo any pages that they made",
}


def note_all(site: Site, config: Config, data_files: Data) -> None:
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
