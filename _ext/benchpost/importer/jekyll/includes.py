"""Markdown for the includes that themes, and not the site itself, provide."""

from __future__ import annotations

from html import escape
from urllib.parse import quote

_VIDEO_PAGES = {"youtube": "https://www.youtube.com/watch?v=", "vimeo": "https://vimeo.com/"}


def theme_include(name: str, given: dict[str, str]) -> str | None:
    """What stands for a well-known include, or None if it is not one."""
    stem = name.removesuffix(".html").removesuffix(".liquid")
    path = given.get("image_path") or given.get("path")
    provider = given.get("provider", stem.removeprefix("embed/"))
    if stem == "toc":
        return ""  # The theme shows every page's contents.
    if stem == "figure" and path:
        path = path if "://" in path or path.startswith("/") else f"/{path}"
        picture = f'<img src="{escape(path)}" alt="{escape(given.get("alt", ""))}">'
        caption = given.get("caption")
        caption = f"<figcaption>\n\n{caption}\n\n</figcaption>\n" if caption else ""
        return f"\n<figure>\n{picture}\n{caption}</figure>\n"
    if provider in _VIDEO_PAGES and "id" in given:
        return f"<{_VIDEO_PAGES[provider]}{quote(given['id'], safe='?=&')}>"
    return None
