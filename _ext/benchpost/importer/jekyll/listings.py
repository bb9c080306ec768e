"""Recognise the pages whose Liquid or layout only listed posts."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from benchpost.importer.model import text_at

if TYPE_CHECKING:
    from benchpost.importer.model import Page

LISTING_LAYOUT = re.compile(r"home|blog|posts|archives?|tags?|categor(?:y|ies)|search")
_LISTS_POSTS = re.compile(r"\{%[^%]*\b(?:site|paginator)\.(?:posts|tags|categories)\b")
_NOT_SHOWN = re.compile(
    r"\{%-?\s*comment\b(?:(?!\{%).)*+|<!--(?:(?!<!--|-->).)*+|&\w+;"
    r"|\{%-?\s*if\s+paginator\b(?:.*endif\s*-?%\}|.*)",
    re.DOTALL,
)
_NOT_PROSE = re.compile(
    r"\{%-?\s*for\b(?:.*endfor\s*-?%\}|.*)|\{%[^%]*%\}|\{\{[^{}]*\}\}|<h\d(?:[^<]|<(?!/?h\d))*+</h\d>|<[^<>]*>|^#[^\n]*",
    re.DOTALL | re.MULTILINE,
)


def is_listing(page: Page) -> bool:
    lists = LISTING_LAYOUT.fullmatch(text_at(page.data, "layout")) or _LISTS_POSTS.search(page.body)
    rest = _NOT_PROSE.sub("", _NOT_SHOWN.sub("", page.body))
    return bool(lists) and page.is_readable and not re.search(r"\w", rest)
