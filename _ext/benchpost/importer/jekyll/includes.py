"""Markdown for the includes that themes, and not the site itself, provide."""

from __future__ import annotations

import re
from html import escape
from typing import TYPE_CHECKING
from urllib.parse import quote

from benchpost.importer.model import list_at, text_at
from benchpost.util.urls import is_web_address

if TYPE_CHECKING:
    from benchpost.importer.model import Data

_VIDEO_PAGES = {"youtube": "https://www.youtube.com/watch?v=", "vimeo": "https://vimeo.com/"}


def theme_include(name: str, given: Data, page: Data) -> str | None:
    """What stands for a well-known include, or None if it is not one."""
    stem = name.removesuffix(".html").removesuffix(".liquid")
    provider = text_at(given, "provider") or stem.removeprefix("embed/")
    listed = list_at(page, text_at(given, "id") or stem)
    if stem == "toc":
        return ""  # The theme shows every page's contents.
    if stem == "figure" and _picture(given):
        return _figure([given], text_at(given, "caption"))
    if stem == "gallery" and listed and all(map(_picture, listed)):
        return _figure(listed, text_at(given, "caption"))
    if stem == "feature_row" and listed:
        return "".join(map(_feature, listed))
    if provider in _VIDEO_PAGES and text_at(given, "id"):
        return f"<{_VIDEO_PAGES[provider]}{quote(given['id'], safe='?=&')}>"
    return None


def embedded(tag: str, arguments: str) -> str:
    """A link to what a plugin's tag embedded, or "" if its argument is not plain."""
    target = arguments.partition(" ")[0].strip("'\"")
    site = (_VIDEO_PAGES | {"gist": "https://gist.github.com/"}).get(tag)
    if is_web_address(target):
        return f"<{target}>"
    return f"<{site}{target}>" if site and re.fullmatch(r"[\w-]+(?:/\w+)?", target) else ""


def _address(path: str) -> str:
    return escape(path if "://" in path or path.startswith(("/", "#")) else f"/{path}")


def _picture(item: object) -> str:
    path = text_at(item, "image_path") or text_at(item, "path")
    alt = text_at(item, "alt") or text_at(item, "title")
    return path and f'<img src="{_address(path)}" alt="{escape(alt)}">\n'


def _figure(items: list[object], caption: str) -> str:
    caption = caption and f"<figcaption>\n\n{caption}\n\n</figcaption>\n"
    return f"\n<figure>\n{''.join(map(_picture, items))}{caption}</figure>\n"


def _feature(item: object) -> str:
    title, url = text_at(item, "title"), text_at(item, "url")
    link = url and f"[{text_at(item, 'btn_label') or 'Learn more'}]({_address(url)})"
    parts = (title and f"## {title}", _picture(item).strip(), text_at(item, "excerpt"), link)
    return "".join(f"\n{part}\n" for part in parts if part)
