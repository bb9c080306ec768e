"""Link bare e-mail and FTP addresses wherever GitHub does."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from markdown_it.common.normalize_url import normalizeLink
from markdown_it.token import Token

if TYPE_CHECKING:
    from collections.abc import Iterator

    from markdown_it.rules_core import StateCore

_ADDRESS = re.compile(
    r"(?<![\w.+/@-])(?:(?P<mail>[\w.+-]++@(?:[\w-]++\.)+[\w-]++(?<=[A-Za-z]))(?!@)"
    r"|ftp://[\w-]+\.[\w./~%+#=?&-]*[\w/])",
    re.ASCII,
)
_LINK_TAG = re.compile(r"<(/?)(?:a|code|kbd|pre|samp|tt)[\s>]", re.IGNORECASE)


def link_addresses(state: StateCore) -> None:
    """Link each address that is still plain text and has no escaped character."""
    for token in state.tokens:
        if token.children and ("@" in token.content or "ftp://" in token.content):
            token.children = list(_linked(token.children))


def _linked(children: list[Token]) -> Iterator[Token]:
    depth = 0
    for child in children:
        if child.tag == "a":
            depth += child.nesting
        elif child.type == "html_inline" and (tag := _LINK_TAG.match(child.content)):
            depth += -1 if tag[1] else 1
        if depth > 0 or child.type != "text":
            yield child
            continue
        done = 0
        for match in _ADDRESS.finditer(child.content):
            href = f"mailto:{match[0]}" if match["mail"] else match[0]
            yield Token("text", "", 0, content=child.content[done : match.start()])
            yield Token("link_open", "a", 1, attrs={"href": normalizeLink(href)}, info="auto")
            yield Token("text", "", 0, content=match[0])
            yield Token("link_close", "a", -1, info="auto")
            done = match.end()
        yield Token("text", "", 0, content=child.content[done:])
