"""Read the items of Docusaurus's sidebars and navigation bar."""

from __future__ import annotations

from typing import TYPE_CHECKING

from benchpost.importer.generator import Entry
from benchpost.importer.javascript import Unknown
from benchpost.importer.model import first_text

if TYPE_CHECKING:
    from collections.abc import Iterator

    from benchpost.importer.docusaurus.reader import Reader


def entries(value: object, docs: Reader | None, depth: int = 0) -> list[Entry]:
    """The items of a sidebar, or of the navigation bar."""
    if depth > 8:
        return []
    if isinstance(value, list):
        return [entry for item in value for entry in entries(item, docs, depth + 1)]
    if isinstance(value, str):
        value = {"type": "doc", "id": value}
    if not isinstance(value, dict):
        return []
    if not value.keys() & {"type", "label", "to", "href"}:  # Titles, each above its items.
        return [Entry(title, "", entries(items, docs, depth + 1)) for title, items in value.items()]
    page = docs.ids.get(first_text(value, "id", "link.id")) if docs else None
    url = page.urls[0] if page else first_text(value, "to", "href")
    title = first_text(value, "label", "aria-label", "title")
    return [Entry(title, url, entries(value.get("items"), docs, depth + 1))]


def computed_lines(items: object, depth: int = 0) -> Iterator[int]:
    """The line of each item of the navigation bar, or address of one, that code makes."""
    if isinstance(items, Unknown):
        yield items.line
    elif isinstance(items, dict):
        yield from computed_lines([items.get(key) for key in ("items", "to", "href")], depth)
    elif isinstance(items, list) and depth < 4:
        for item in items:
            yield from computed_lines(item, depth + 1)
