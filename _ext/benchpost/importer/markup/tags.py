"""Replace shortcodes or components, which may nest, with Markdown."""

from __future__ import annotations

import re
import textwrap
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from collections.abc import Callable, Iterable

MAX_DEPTH = 40

_CONTAINER_MARKS = re.compile(r"[ \t>]*(?:(?:[-*+]|\d+[.)]) +)?")


@dataclass(eq=False)
class Tag:
    """A shortcode's or component's tag, with its offsets in the text."""

    name: str
    start: int
    end: int
    arguments: list[str] = field(default_factory=list)
    named: dict[str, str] = field(default_factory=dict)
    is_closing: bool = False
    closes_itself: bool = False

    def get(self, *keys: str | int) -> str:
        """The first of these arguments that it has, by name or position."""
        known: dict[str | int, str] = dict(enumerate(self.arguments))
        known.update(self.named.items())
        return next(filter(None, map(known.get, keys)), "")


def expand_tags(text: str, tags: Iterable[Tag], render: Callable[[Tag, str | None], str]) -> str:
    """Put in the place of each tag, with its content if it is closed, what ``render`` makes of it.

    A result that starts with a newline is a block, and is indented as its tag was.
    """
    tags = list(tags)
    openers = _pair_tags(tags)
    opened = set(openers.values())
    levels: list[list[str]] = [[]]
    position = 0
    for tag in tags:
        levels[-1].append(text[position : tag.start])
        position = tag.end
        if tag in opened:
            levels.append([])
        elif opener := openers.get(tag):
            content = "".join(levels.pop())
            levels[-1].append(_indent_like_tag(render(opener, content), text, opener))
        else:
            levels[-1].append(_indent_like_tag(render(tag, None), text, tag))
    return "".join([*levels[0], text[position:]])


def _pair_tags(tags: list[Tag]) -> dict[Tag, Tag]:
    """The opening tag of each closing one."""
    openers = {}
    stack: list[Tag] = []
    for tag in tags:
        if tag.is_closing:
            places = range(len(stack) - 1, max(-1, len(stack) - 1000), -1)
            if (
                place := next((at for at in places if stack[at].name == tag.name), None)
            ) is not None:
                openers[tag] = stack[place]
                del stack[place:]
        elif not tag.closes_itself:
            stack.append(tag)
    depth, opened = 0, set(openers.values())
    for tag in tags:
        if tag in openers and (depth := depth - 1) >= MAX_DEPTH:
            del openers[tag]  # Each level copies its content, so deeper ones stand alone.
        depth += tag in opened
    return openers


def _indent_like_tag(result: str, text: str, tag: Tag) -> str:
    if not result.startswith("\n"):
        return result
    before = text[text.rfind("\n", 0, tag.start) + 1 : tag.start]
    marks = _CONTAINER_MARKS.match(before)
    assert marks
    indent = re.sub(r"[^>\s]", " ", marks[0])
    opens_item = marks[0] == before != indent
    lead = "" if opens_item else "\n" if marks[0] == before else "\n\n"
    return (lead + result.strip("\n") + "\n\n").replace("\n", f"\n{indent}")


def dedent_content(content: str | None) -> str:
    """A tag's content as blocks of its own."""
    first, _, rest = (content or "").partition("\n")
    return f"{first.lstrip()}\n{textwrap.dedent(rest)}".strip("\n").rstrip()
