"""What a ``for`` tag goes through."""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import TYPE_CHECKING

from benchpost.importer.code import fenced
from benchpost.importer.jekyll.terms import TERM, look_up
from benchpost.importer.jekyll.values import Feed, UnconvertibleError, as_list, as_number

if TYPE_CHECKING:
    from collections.abc import Iterator

    from benchpost.importer.model import Data

MAX_RANGE = 10_000

_HEAD = re.compile(rf"([\w-]+)\s+in\s+(?:({TERM})|\(([^()]+?)\.\.([^()]+)\))(.*)", re.DOTALL)


@dataclass(frozen=True)
class Loop:
    variable: str
    items: list[object]
    news: str
    """The directive that stands for the loop, or "" if it must be written out."""

    @classmethod
    def parse(cls, arguments: str, names: Data) -> Loop:
        """Raises ``UnconvertibleError``."""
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
        if not isinstance(value, Feed):
            return cls(variable, items, "")
        settings = {"limit": counts.get("limit") or value.limit, "tags": value.tag}
        lines = (f":{key}: {setting}" for key, setting in settings.items() if setting)
        return cls(variable, items, fenced("{news}", "\n".join(lines)))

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
