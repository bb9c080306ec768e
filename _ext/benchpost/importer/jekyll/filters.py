"""Liquid's values, and the filters of Liquid and Jekyll that depend only on their input.

A value is text, a list, a mapping or None. Numbers and truth values are text, as they are in all
YAML that Benchpost reads. python-liquid supplies the standard filters for text and numbers.
"""

from __future__ import annotations

import html
import re
from typing import TYPE_CHECKING
from urllib.parse import quote, quote_plus

from liquid import Environment, RenderContext
from liquid.exceptions import LiquidError

from benchpost.importer.jekyll.permalinks import slugify
from benchpost.util.dates import parse_date
from benchpost.util.problems import InputError

if TYPE_CHECKING:
    from collections.abc import Callable, Iterable

UNKNOWN = object()
"""What Jekyll or a plugin knew, and the import does not."""


class UnconvertibleError(Exception):
    """Its text says which part of the Liquid has no equivalent."""


class PostList(list[object]):
    """Posts or news. A loop over them stays up to date, as a ``{news}`` list."""

    def __init__(self, items: Iterable[object] = (), tag: str = "", limit: str = "") -> None:
        super().__init__(items)
        self.tag = tag
        self.limit = limit


class PartialMapping(dict[str, object]):
    """A mapping of which only some keys are known."""


def member(value: object, key: str) -> object:
    """What ``value.key`` or ``value[key]`` gives."""
    if isinstance(value, dict) and key in value:
        return value[key]
    if isinstance(value, PartialMapping):
        return UNKNOWN
    if key == "size" and isinstance(value, str | list | dict):
        return str(len(value))
    index = {"first": "0", "last": "-1"}.get(key, key)
    if isinstance(value, list) and re.fullmatch(r"-?[0-9]{1,9}", index):
        return value[int(index)] if -len(value) <= int(index) < len(value) else None
    return UNKNOWN if value is UNKNOWN else None


def as_text(value: object) -> str:
    """What Liquid prints for a value. Raises ``UnconvertibleError`` for a mapping."""
    if isinstance(value, list):
        return "".join(map(as_text, value))
    if value is None or isinstance(value, str):
        return value or ""
    raise UnconvertibleError("the value has no fixed text")


def as_list(value: object) -> list[object]:
    """The items that a loop over a value visits."""
    if isinstance(value, dict):
        return [[key, item] for key, item in value.items()]
    return value if isinstance(value, list) else [value] if value else []


def as_number(value: object) -> float | None:
    """The number that a value spells, or None."""
    is_number = isinstance(value, str) and re.fullmatch(r"-?[0-9]{1,15}(?:\.[0-9]+)?", value)
    return float(str(value)) if is_number else None


def is_true(value: object) -> bool:
    """Whether a value counts as true. Empty text does not, since YAML's null is read as that."""
    return value not in (None, "", "false")


MAX_LENGTH = 1_000_000  # Of a filter's result, since a loop can double it each time round.


def _limit(length: int) -> None:
    if length > MAX_LENGTH:
        raise UnconvertibleError("the page would grow too large")


def _date(text: str, form: str) -> str:
    try:
        moment = parse_date(text).instant
    except InputError:
        raise UnconvertibleError(f'"{text}" is no fixed date') from None
    # Not every platform knows the flag that drops a leading zero.
    return moment.strftime(form.replace("%-d", str(moment.day)).replace("%-m", str(moment.month)))


def _markdownify(text: str) -> str:
    """Blank lines turn Markdown on inside HTML, and would break a list or table for nothing."""
    return f"\n\n{text.strip()}\n\n" if re.search(r"[*_`\[\n$]", text.strip()) else text.strip()


def _replace(text: str, old: str, new: str = "") -> str:
    _limit(text.count(old) * len(new))
    return text.replace(old, new)


def _truncate(text: str, count: str = "50", end: str = "...") -> str:
    return text[: max(0, int(count) - len(end))] + end if len(text) > int(count) else text


def _truncate_words(text: str, count: str = "15", end: str = "...") -> str:
    words = text.split()
    return " ".join(words[: int(count)]) + end if len(words) > int(count) else text


def _split(text: str, mark: str) -> list[str]:
    items = text.split() if mark == " " else text.split(mark) if mark else list(text)
    while items and not items[-1]:
        items.pop()
    return items


_LIQUID = Environment()
_CONTEXT = RenderContext(_LIQUID.from_string(""))
# Liquid's filters for lists count on typed values, and ours are all text.
_STANDARD = {
    name: _CONTEXT.filter(name, None)
    for name, function in _LIQUID.filters.items()
    if function.__module__ in ("liquid.builtin.filters.string", "liquid.builtin.filters.math")
}

# Jekyll's own, and those of Liquid that need a limit or must not guess.
_OF_TEXT: dict[str, Callable[..., object]] = {
    "replace": _replace,
    "date": _date,
    # python-liquid also cuts a text that just fits, and keeps the empty items at a list's end.
    "truncate": _truncate,
    "truncatewords": _truncate_words,
    "split": _split,
    "date_to_string": lambda text: _date(text, "%d %b %Y"),
    "date_to_long_string": lambda text: _date(text, "%d %B %Y"),
    "normalize_whitespace": lambda text: " ".join(text.split()),
    "xml_escape": lambda text: html.escape(text),
    "cgi_escape": lambda text: quote_plus(text),
    "uri_escape": lambda text: quote(text, safe="%/:?#[]@!$&'()*+,;="),
    "slugify": lambda text: slugify(text).lower(),
    "smartify": lambda text: text,
    "markdownify": _markdownify,
}


def _property(item: object, key: str) -> object:
    for name in key.split("."):
        item = member(item, name)
    if item is UNKNOWN:
        raise UnconvertibleError(f"{key} has no fixed value")
    return item


def _sort(items: list[object], key: str = "") -> list[object]:
    def rank(item: object) -> tuple[bool, float, str]:
        text = as_text(_property(item, key) if key else item)
        return bool(text), as_number(text) or 0, text.lower()

    return sorted(items, key=rank)


def _join(items: list[object], mark: str = " ") -> str:
    _limit(len(items) * len(mark))
    return mark.join(map(as_text, items))


def _where(items: list[object], key: str, wanted: str) -> list[object]:
    return [item for item in items if wanted in (as_list(_property(item, key)) or [""])]


def _group_by(items: list[object], key: str) -> list[object]:
    groups: dict[str, list[object]] = {}
    for item in items:
        groups.setdefault(as_text(_property(item, key)), []).append(item)
    return [{"name": name, "items": one, "size": str(len(one))} for name, one in groups.items()]


_OF_LIST: dict[str, Callable[..., object]] = {
    "first": lambda items: member(items, "first"),
    "last": lambda items: member(items, "last"),
    "join": _join,
    "map": lambda items, key: [_property(item, key) for item in items],
    "compact": lambda items: [item for item in items if item],
    "uniq": lambda items: list(dict.fromkeys(map(as_text, items))),
    "reverse": lambda items: items[::-1],
    "sort": _sort,
    "sort_natural": _sort,
    "where": _where,
    "group_by": _group_by,
}


def apply_filter(name: str, value: object, arguments: list[object]) -> object:
    """The result of a filter. Raises ``UnconvertibleError``."""
    if name == "default" and arguments:
        return value if value and is_true(value) else arguments[0]
    if name == "size":
        return str(len(value)) if isinstance(value, str | list | dict) else "0"
    texts = list(map(as_text, arguments))
    try:
        if name in _OF_LIST:
            result = _OF_LIST[name](as_list(value), *texts)
        elif name in _OF_TEXT:
            result = _OF_TEXT[name](as_text(value), *texts)
        else:
            subject = value if name == "slice" and isinstance(value, list) else as_text(value)
            result = _STANDARD[name](subject, *texts)
            result = result if isinstance(result, list) else str(result)
    except (KeyError, TypeError, ValueError, ArithmeticError, LiquidError):
        raise UnconvertibleError(f"the filter {name} has no equivalent") from None
    if isinstance(result, str):
        _limit(len(result))
    if isinstance(value, PostList) and name in ("reverse", "sort"):
        return PostList(as_list(result), value.tag, value.limit)
    return result
