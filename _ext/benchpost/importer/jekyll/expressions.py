"""Evaluate Liquid's expressions, conditions and loops, where the site's files decide them."""

from __future__ import annotations

import operator
import re
from dataclasses import dataclass
from typing import TYPE_CHECKING

from benchpost.importer.data import text_at
from benchpost.importer.jekyll import filters
from benchpost.importer.jekyll.filters import (
    UNKNOWN,
    PostList,
    UnconvertibleError,
    as_list,
    as_number,
    as_text,
    is_true,
    member,
)
from benchpost.importer.markup.code import format_fence
from benchpost.util.urls import ABSOLUTE

if TYPE_CHECKING:
    from collections.abc import Iterator

    from benchpost.importer.data import Data

TERM = r"""(?:"[^"]*"|'[^']*'|[\w.-]++(?:\[[^\[\]]+\][\w.-]*+)*+)"""

_STEP = re.compile(r"([\w-]+)|\[([^\[\]]+)\]")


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


_COMPARISON = re.compile(rf"({TERM})(?:\s*([=!<>]=|<|>|contains\b)\s*({TERM}))?(?:\s+(and|or)\s+)?")
_EDGE = re.compile(r"\{%-?\s*((?:end)?(?:if|unless|for|case)|elsif|else|when)\b([^%]*?)-?%\}")
_ORDERS = {"<": operator.lt, ">": operator.gt, "<=": operator.le, ">=": operator.ge}


def split_branches(tag: str, arguments: str, content: str) -> Iterator[tuple[str, str, str]]:
    """Each tag that divides a block's ``content``, with its arguments and the text under it."""
    start = level = 0
    for edge in _EDGE.finditer(content):
        if edge[1] not in ("elsif", "else", "when"):
            level += -1 if edge[1].startswith("end") else 1
        elif not level:
            yield tag, arguments, content[start : edge.start()]
            tag, arguments, start = edge[1], edge[2].strip(), edge.end()
    yield tag, arguments, content[start:]


def choose_branch(tag: str, subject: str, content: str, names: Data) -> str:
    """The text that an ``if``, ``unless`` or ``case`` shows. Raises ``UnconvertibleError``.

    ``content`` is all between the tag and its end.
    """
    for name, arguments, text in split_branches(tag, subject, content):
        if name == "when":
            choices = (look_up(term, names) for term in re.findall(TERM, arguments) if term != "or")
            is_chosen = look_up(subject, names) in choices
        elif name in ("case", "else"):
            is_chosen = name == "else"
        else:
            is_chosen = evaluate_condition(arguments, names) != (name == "unless")
        if is_chosen:
            return text
    return ""


def evaluate_condition(condition: str, names: Data) -> bool:
    """Whether a condition holds. In Liquid, ``a and b or c`` is ``a and (b or c)``."""
    position = 0
    while match := _COMPARISON.match(condition, position):
        position = match.end()
        if not match[4] and position < len(condition):
            break
        left = look_up(match[1], names)
        result = _compare(left, match[2], look_up(match[3], names)) if match[2] else is_true(left)
        if not match[4] or result == (match[4] == "or"):
            return result
    raise UnconvertibleError("the condition is not understood")


def _compare(left: object, relation: str, right: object) -> bool:
    if relation == "contains":
        return isinstance(left, str | list | dict) and bool(right) and as_text(right) in left
    if relation in _ORDERS:
        one, other = as_number(left), as_number(right)
        if one is None or other is None:
            return bool(left and right and _ORDERS[relation](as_text(left), as_text(right)))
        return bool(_ORDERS[relation](one, other))
    # `nil`, `blank` and `empty` are names that nothing defines.
    return ((left or None) == (right or None)) == (relation == "==")


_FILTER = re.compile(rf"\s*\|\s*(\w+)(?:\s*:\s*({TERM}(?:\s*,\s*{TERM})*))?")


def evaluate(expression: str, names: Data, *, must_exist: bool = False) -> object:
    """The value of an expression with filters. Raises ``UnconvertibleError``.

    ``names`` must have ``site``, with its ``url`` and ``baseurl``.
    """
    first = re.match(TERM, expression)
    if not first:
        raise UnconvertibleError("the expression is not understood")
    value, position = look_up(first[0], names), first.end()
    if value is None and must_exist and not re.match(r"\s*\|\s*default\b", expression[position:]):
        raise UnconvertibleError(f"{first[0]} is not defined")
    while step := _FILTER.match(expression, position):
        arguments = [look_up(term, names) for term in re.findall(TERM, step[2] or "")]
        value = _apply_with_names(step[1], value, arguments, names)
        position = step.end()
    if expression[position:].strip():
        raise UnconvertibleError("the expression is not understood")
    return value


def _apply_with_names(name: str, value: object, arguments: list[object], names: Data) -> object:
    if name in ("relative_url", "absolute_url"):
        origin = text_at(names, "site", "url") if name == "absolute_url" else ""
        root, path = origin + text_at(names, "site", "baseurl"), as_text(value)
        return path if ABSOLUTE.match(path) else f"{root}/{path.removeprefix('/')}"
    if name == "where_exp" and len(arguments) == 2:
        variable, condition = (as_text(argument).strip() for argument in arguments)
        return [
            item
            for item in as_list(value)
            if evaluate_condition(condition, names | {variable: item})
        ]
    return filters.apply_filter(name, value, arguments)


MAX_RANGE = 10_000

_HEAD = re.compile(rf"([\w-]+)\s+in\s+(?:({TERM})|\(([^()]+?)\.\.([^()]+)\))(.*)", re.DOTALL)


@dataclass(frozen=True)
class Loop:
    """The items of a ``for`` tag."""

    variable: str
    items: list[object]
    news: str
    """The directive that stands for the loop, or "" if it must be written out."""

    @classmethod
    def parse(cls, arguments: str, names: Data) -> Loop:
        """Evaluate the arguments of a ``for`` tag. Raises ``UnconvertibleError``."""
        head = _HEAD.fullmatch(arguments)
        if not head:
            raise UnconvertibleError("the loop is not understood")
        variable, source, low, high, rest = head.groups()
        if source:
            value = look_up(source, names)
            if value is None and re.fullmatch(r"site\.[\w-]+|site\.data\.[\w-]+", source):
                raise UnconvertibleError(f"{source} is not defined")  # A plugin may have made it.
        else:
            numbers = range(_integer(low, names), _integer(high, names) + 1)
            if len(numbers) > MAX_RANGE:
                raise UnconvertibleError("the page would grow too large")
            value = list(map(str, numbers))
        options = dict(re.findall(rf"(limit|offset)\s*:\s*({TERM})", rest))
        counts = {key: _integer(term, names) for key, term in options.items()}
        items = as_list(value)[counts.get("offset") :][: counts.get("limit")]
        if "reversed" in rest.split():
            items.reverse()
        if not isinstance(value, PostList):
            return cls(variable, items, "")
        settings = {"limit": counts.get("limit") or value.limit, "tags": value.tag}
        lines = (f":{key}: {setting}" for key, setting in settings.items() if setting)
        return cls(variable, items, format_fence("{news}", "\n".join(lines)))

    def rounds(self) -> Iterator[Data]:
        """The names that each round defines."""
        length = len(self.items)
        for index, item in enumerate(self.items):
            state = {"index": index + 1, "index0": index, "length": length}
            state |= {"rindex": length - index, "first": not index, "last": index == length - 1}
            yield {self.variable: item, "forloop": {k: str(v).lower() for k, v in state.items()}}


def _integer(term: str, names: Data) -> int:
    number = as_number(look_up(term.strip(), names))
    if number is None:
        raise UnconvertibleError(f"{term} is no number")
    return int(number)
