"""Evaluate the Liquid expressions that settings, data files and front matter decide."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from benchpost.importer.jekyll import filters
from benchpost.importer.jekyll.values import UNKNOWN, UnconvertibleError, as_text, member
from benchpost.importer.model import text_at

if TYPE_CHECKING:
    from benchpost.importer.model import Data

TERM = r"""(?:"[^"]*"|'[^']*'|[\w.-]++(?:\[[^\[\]]+\][\w.-]*+)*+)"""

_FILTER = re.compile(rf"\s*\|\s*(\w+)(?:\s*:\s*({TERM}(?:\s*,\s*{TERM})*))?")
_STEP = re.compile(r"([\w-]+)|\[([^\[\]]+)\]")
_HAS_ORIGIN = re.compile(r"[a-z][a-z\d+.-]*:|//", re.IGNORECASE)


def evaluate(expression: str, names: Data, *, must_exist: bool = False) -> object:
    """Raises ``UnconvertibleError``. ``names`` has ``site``, with its ``url`` and ``baseurl``."""
    first = re.match(TERM, expression)
    if not first:
        raise UnconvertibleError("the expression is not understood")
    value, position = look_up(first[0], names), first.end()
    if value is None and must_exist and not re.match(r"\s*\|\s*default\b", expression[position:]):
        raise UnconvertibleError(f"{first[0]} is not defined")
    while step := _FILTER.match(expression, position):
        if step[1] in ("relative_url", "absolute_url"):
            value = _url(as_text(value), names, is_absolute=step[1] == "absolute_url")
        else:
            arguments = [look_up(term, names) for term in re.findall(TERM, step[2] or "")]
            value = filters.apply(step[1], value, arguments)
        position = step.end()
    if expression[position:].strip():
        raise UnconvertibleError("the expression is not understood")
    return value


def look_up(term: str, names: Data) -> object:
    """The value of a literal, or of a name such as ``site.data.team["lead"].name``."""
    if term.startswith(("'", '"')):
        return term[1:-1]
    if re.fullmatch(r"-?[\d.]+|true|false", term):
        return term
    value: object = names
    for name, index in _STEP.findall(term):
        key = name or as_text(look_up(index.strip(), names))
        value = names.get(key) if value is names else member(value, key)
    if value is UNKNOWN or value is names:
        raise UnconvertibleError(f"{term} has no fixed value")
    return value


def _url(path: str, names: Data, is_absolute: bool) -> str:
    origin = text_at(names, "site", "url") if is_absolute else ""
    root = origin + text_at(names, "site", "baseurl")
    return path if _HAS_ORIGIN.match(path) else f"{root}/{path.removeprefix('/')}"
