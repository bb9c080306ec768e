"""Evaluate the Liquid expressions that have one value for good: names, text and plain filters."""

from __future__ import annotations

import html
import re
from typing import TYPE_CHECKING

from benchpost.blog.dates import parse_date
from benchpost.importer.jekyll.permalinks import slugify
from benchpost.importer.model import text_at
from benchpost.problems import InputError

if TYPE_CHECKING:
    from collections.abc import Callable

    from benchpost.importer.model import Data

TERM = r"""(?:"[^"]*"|'[^']*'|[\w.-]+)"""

_FILTER = re.compile(rf"\s*\|\s*(\w+)(?:\s*:\s*({TERM}(?:\s*,\s*{TERM})*))?")
_HAS_ORIGIN = re.compile(r"[a-z][a-z\d+.-]*:|//", re.IGNORECASE)


class UnconvertibleError(Exception):
    """Its text says which part of the Liquid has no equivalent."""


def _date(text: str, form: str) -> str:
    try:
        moment = parse_date(text).instant
    except InputError:
        raise UnconvertibleError(f'"{text}" is no fixed date') from None
    # Not every platform knows the flag that drops a leading zero.
    return moment.strftime(form.replace("%-d", str(moment.day)).replace("%-m", str(moment.month)))


_FILTERS: dict[str, Callable[..., str]] = {
    "append": lambda text, tail: text + tail,
    "prepend": lambda text, head: head + text,
    "replace": lambda text, old, new: text.replace(old, new),
    "remove": lambda text, old: text.replace(old, ""),
    "default": lambda text, other: text or other,
    "downcase": str.lower,
    "upcase": str.upper,
    "capitalize": str.capitalize,
    "strip": lambda text: text.strip(),
    "escape": lambda text: html.escape(text),
    "xml_escape": lambda text: html.escape(text),
    "slugify": lambda text: slugify(text).lower(),
    "markdownify": lambda text: f"\n\n{text.strip()}\n\n",
    "date": _date,
    "date_to_string": lambda text: _date(text, "%d %b %Y"),
    "date_to_long_string": lambda text: _date(text, "%d %B %Y"),
}


def evaluate(expression: str, names: Data) -> str:
    """Raises ``UnconvertibleError``. ``names`` has ``site``, with its ``url`` and ``baseurl``."""
    first = re.match(TERM, expression)
    if not first:
        raise UnconvertibleError("the expression is not understood")
    position = first.end()
    has_default = re.match(r"\s*\|\s*default\b", expression[position:])
    value = _term(first[0], names, missing="" if has_default else None)
    while step := _FILTER.match(expression, position):
        arguments = [_term(term, names) for term in re.findall(TERM, step[2] or "")]
        value, position = _apply(step[1], value, arguments, names), step.end()
    if expression[position:].strip():
        raise UnconvertibleError("the expression is not understood")
    return value


def _term(term: str, names: Data, missing: str | None = None) -> str:
    if term[0] in "'\"":
        return term[1:-1]
    if re.fullmatch(r"-?[\d.]+|true|false", term):
        return term
    value: object = names
    for key in term.split("."):
        value = value.get(key, missing) if isinstance(value, dict) else missing
    if not isinstance(value, str):
        raise UnconvertibleError(f"{term} has no fixed text")
    return value


def _apply(name: str, value: str, arguments: list[str], names: Data) -> str:
    if name in ("relative_url", "absolute_url"):
        origin = text_at(names, "site", "url") if name == "absolute_url" else ""
        root = origin + text_at(names, "site", "baseurl")
        return value if _HAS_ORIGIN.match(value) else f"{root}/{value.removeprefix('/')}"
    try:
        return _FILTERS[name](value, *arguments)
    except (KeyError, TypeError, ValueError):
        raise UnconvertibleError(f"the filter {name} has no equivalent") from None
