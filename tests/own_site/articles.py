"""Read the code blocks of this repository's own pages."""

import re
from dataclasses import dataclass

from tests.sites import ROOT

_FENCE = re.compile(r"^(`{3,})(\S*)[^\n]*\n(.*?)^\1$", re.DOTALL | re.MULTILINE)
_SAVE = re.compile(r"Save this as `([^`]+)`")


@dataclass(frozen=True)
class Block:
    language: str
    text: str
    path: str | None
    """Where the prose just above it says to save it."""
    status: int
    """The exit status that the prose just above it promises."""


def source(page):
    return (ROOT / f"{page}.md").read_text("utf-8")


def blocks(page):
    text, end = source(page), 0
    for fence in _FENCE.finditer(text):
        save = _SAVE.search(text, end, fence.start())
        status = int("exits with 1" in text[end : fence.start()])
        yield Block(fence[2], fence[3], save and save[1], status)
        end = fence.end()
