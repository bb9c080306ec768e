"""Evaluate the Liquid expressions that settings, data files and front matter decide."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from benchpost.importer.jekyll import filters
from benchpost.importer.jekyll.conditions import holds
from benchpost.importer.jekyll.terms import TERM, look_up
from benchpost.importer.jekyll.values import UnconvertibleError, as_list, as_text
from benchpost.importer.model import text_at
from benchpost.util.urls import ABSOLUTE

if TYPE_CHECKING:
    from benchpost.importer.model import Data


_FILTER = re.compile(rf"\s*\|\s*(\w+)(?:\s*:\s*({TERM}(?:\s*,\s*{TERM})*))?")


def evaluate(expression: str, names: Data, *, must_exist: bool = False) -> object:
    """Raises ``UnconvertibleError``. ``names`` has ``site``, with its ``url`` and ``baseurl``."""
    first = re.match(TERM, expression)
    if not first:
        raise UnconvertibleError("the expression is not understood")
    value, position = look_up(first[0], names), first.end()
    if value is None and must_exist and not re.match(r"\s*\|\s*default\b", expression[position:]):
        raise UnconvertibleError(f"{first[0]} is not defined")
    while step := _FILTER.match(expression, position):
        arguments = [look_up(term, names) for term in re.findall(TERM, step[2] or "")]
        value = _apply(step[1], value, arguments, names)
        position = step.end()
    if expression[position:].strip():
        raise UnconvertibleError("the expression is not understood")
    return value


def _apply(name: str, value: object, arguments: list[object], names: Data) -> object:
    if name in ("relative_url", "absolute_url"):
        origin = text_at(names, "site", "url") if name == "absolute_url" else ""
        root, path = origin + text_at(names, "site", "baseurl"), as_text(value)
        return path if ABSOLUTE.match(path) else f"{root}/{path.removeprefix('/')}"
    if name == "where_exp" and len(arguments) == 2:
        variable, condition = (as_text(argument).strip() for argument in arguments)
        return [item for item in as_list(value) if holds(condition, names | {variable: item})]
    return filters.apply(name, value, arguments)
