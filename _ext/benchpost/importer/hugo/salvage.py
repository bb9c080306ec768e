"""Keep what can be kept of a shortcode that cannot be run."""

from __future__ import annotations

import re
import tomllib
from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING

from benchpost.importer.data import as_data, first_text, list_at
from benchpost.importer.markup import elements
from benchpost.importer.markup.tags import Tag, dedent_content
from benchpost.util import yamltree
from benchpost.util.problems import InputError, Kind
from benchpost.util.urls import is_web_address

if TYPE_CHECKING:
    from benchpost.importer.data import Data

_WORDS = re.compile(r"content|subtitle|summary|role|authors?|venue|source|cite")
_LOOKS = re.compile(r"(?i).*(?:class|style|icon|attr|opt|size|width|height|col|ratio|data-|alt).*")
_OF_PICTURE = re.compile(r"(?i)img|image|figure|photo|picture")
_KNOWN_TO_ALL = ("title", "caption", "label", "text", "description")
_SHOW_THEIR_ARGUMENT = ("badge", "term", "kbd", "abbr", "tooltip", "button", "label")
_IN_ADDRESS = re.compile(
    r"""\b(?:href|src)="([^"{}]*)\{\{-?\s*\.Get\s+"([\w-]+)"\s*-?\}\}([^"{}]*)\""""
)
_LIST_OF_RECORDS = re.compile(r"(?m)^(?:\[\[\w+\]\]|\w+:\s+- )")


def salvage_shortcode(tag: Tag, content: str | None, template: str = "") -> str:
    """A shortcode's words, pictures and links. The template may add to their paths."""
    if (records := convert_records(dedent_content(content))) is not None:
        return "\n" + "\n\n".join([salvage_shortcode(tag, None, template), records])
    named = dict(tag.named)
    for before, key, after in reversed(_IN_ADDRESS.findall(template)):
        if value := tag.get(key):
            named[key] = before + value + after
    is_label = tag.name in _SHOW_THEIR_ARGUMENT and content is None
    words = [one for one in tag.arguments[:1] if (is_label or " " in one) and not _is_path(one)]
    words += [named.pop(key) for key, value in list(named.items()) if _is_text(tag, key, value)]
    named["title"] = " — ".join(dict.fromkeys(filter(None, words)))
    if _OF_PICTURE.search(tag.name) and named.get("src") and content is None:  # With any suffix.
        text = elements.figure(tag, named["src"], named["title"])
    else:
        text = elements.salvage_tag(replace(tag, named=named), content)
    links = [
        elements.link(key, url)
        for key, url in named.items()
        if is_web_address(url) and url not in text.replace("&amp;", "&")
    ]
    if links and "</figcaption>" in text and content is None:
        more = elements.inline_html(" · ".join(["", *links]))
        return text.replace("</figcaption>", f" {more}</figcaption>")
    gap = "\n\n" if text.startswith("\n") else " · "
    return gap.join(filter(None, (text, " · ".join(links))))


def _is_path(value: str) -> bool:
    return is_web_address(value) or bool(elements.PICTURE.search(value))


def _is_text(tag: Tag, key: str, value: str) -> bool:
    if key == "name":  # Of a picture to show, of an icon, or of anything else.
        return not (_OF_PICTURE.search(tag.name) or "icon" in tag.name)
    is_phrase = " " in value.strip() and not _LOOKS.fullmatch(key)
    return key in _KNOWN_TO_ALL or (
        bool(_WORDS.fullmatch(key) or is_phrase) and not _is_path(value)
    )


def convert_records(text: str) -> str | None:
    """A table or a list, if the text is TOML or YAML that holds one."""
    data = _parsed(text) if _LIST_OF_RECORDS.search(text) else {}
    if rows := [_cells(row) for row in list_at(data, "rows")]:
        header = list_at(data, "headers") or list_at(data, "header") or list_at(data, "columns")
        caption = first_text(data, "caption", "title")
        return f"\n{caption}\n{elements.table(_cells(header), rows)}"
    records = [one for key in data for one in list_at(data, key)]
    if records and all(first_text(one, "title", "name", "body") for one in records):
        return "\n" + "\n\n".join(_record(one).strip("\n") for one in records)
    return None


def _parsed(text: str) -> Data:
    found: object = None
    with suppress(ValueError, RecursionError, InputError):
        is_toml = "[[" in text and not re.match(r"\s*\w+:", text)
        found = (
            tomllib.loads(text) if is_toml else yamltree.plain(yamltree.load(text, Kind.SETTING))
        )
    data = as_data(found)
    return data if isinstance(data, dict) else {}


def _cells(row: object) -> list[str]:
    if isinstance(row, dict | list):
        return [c for one in (row.values() if isinstance(row, dict) else row) for c in _cells(one)]
    return [str(row)]


def _record(fields: Data) -> str:
    named = {key: " ".join(_cells(value)) for key, value in fields.items() if key != "body"}
    body = first_text(fields, "body")
    return salvage_shortcode(Tag("", 0, 0, named=named), f"\n{body}" if body else None)
