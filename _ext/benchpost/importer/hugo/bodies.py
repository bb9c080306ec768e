"""Rewrite what Goldmark, Hugo's reader of Markdown, read otherwise than GitHub does."""

from __future__ import annotations

import re

from benchpost.importer.markup.code import sub_outside_code

_TABLE_HEAD = re.compile(
    r"(?m)^( {0,3}\|[^\n]*\|)[ \t]*\n(?= {0,3}((?:\|[ :]*+-++[ :]*+)++)\|?\s*$)"
)
_ATTRIBUTE = r"""(?:[.#][\w:-]++|[\w-]++=(?:"[^"\n]*+"|[^\s"{}]++))"""
_BLOCK_ATTRIBUTES = re.compile(rf"(?m)(?<=\S\n) *\{{ *{_ATTRIBUTE}(?:[ ,]+{_ATTRIBUTE})* *\}} *$")


def _convert_goldmark(text: str, has_block_attributes: bool) -> str:
    """Fill up a table's header, and drop the attributes below a block but for an id."""
    text = sub_outside_code(_TABLE_HEAD, _filled_header, text)
    return sub_outside_code(_BLOCK_ATTRIBUTES, _anchor, text) if has_block_attributes else text


def _filled_header(match: re.Match[str]) -> str:
    cells = len(re.findall(r"(?<!\\)\|", match[1])) - 1
    missing = match[2].count("|") - cells
    return f"{match[1]}{' |' * missing}\n" if missing > 0 else match[0]


def _anchor(match: re.Match[str]) -> str:
    found = re.search(r'[{ ](?:#|id="?)([\w:-]+)', match[0])
    return f'\n<a id="{found[1]}"></a>' if found else ""
