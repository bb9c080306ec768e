"""Rearrange what HTML allows and a doctree does not."""

from __future__ import annotations

from dataclasses import replace
from itertools import groupby
from typing import TYPE_CHECKING

from benchpost.markdown.html.tags import HEADINGS, TABLE_PARTS

if TYPE_CHECKING:
    from collections.abc import Iterator

    from benchpost.markdown.html.tree import Element

_LAYOUT = frozenset({"article", "center", "div", "header", "hgroup", "main", "section"})


def lift_blocks(elements: list[Element]) -> Iterator[Element]:
    """Turn ``<a><div>x</div></a>`` into ``<div><a>x</a></div>``: text cannot hold blocks."""
    for element in elements:
        if not element.holds_blocks or element.text:
            yield element
        elif _is_structure(element):
            yield replace(element, children=list(lift_blocks(element.children)))
        else:
            yield from push_down(element, list(lift_blocks(element.children)))


def push_down(wrapper: Element, elements: list[Element]) -> Iterator[Element]:
    """Put a copy of a text-level element around each run of text."""
    for is_structure, group in groupby(elements, _is_structure):
        members = list(group)
        if is_structure:
            for block in members:
                yield replace(block, children=list(push_down(wrapper, block.children)))
        elif not all(member.is_blank for member in members):
            yield replace(wrapper, children=members, holds_blocks=False)


def _is_structure(element: Element) -> bool:
    return element.is_block or element.tag in TABLE_PARTS


def lift_headings(elements: list[Element]) -> Iterator[Element]:
    """Close and reopen containers around headings, as only an outermost one starts a section."""
    for element in elements:
        if not _is_split(element):
            yield element
            continue
        children = list(lift_headings(element.children))
        if "id" in element.attributes and all(c.tag in HEADINGS or c.is_blank for c in children):
            yield replace(element, tag="a", children=[], holds_blocks=False)
        for is_heading, group in groupby(children, lambda child: child.tag in HEADINGS):
            members = list(group)
            if is_heading:
                yield from members
            elif not all(member.is_blank for member in members):
                yield replace(element, children=members)


def _is_split(element: Element) -> bool:
    """A styled box with its own HTML heading is a card, and stays whole."""
    if element.tag not in _LAYOUT:
        return False
    if not element.attributes:
        return True
    has_markdown_heading = any(e.origin and e.tag in HEADINGS for e in element.children)
    return has_markdown_heading or any(e.tag == "h1" for e in element.descendants())
