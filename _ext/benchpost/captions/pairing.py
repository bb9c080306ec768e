"""Decide whether each caption belongs to the subject above it or below it."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from collections.abc import Sequence

ABOVE, BELOW = -1, 1


@dataclass(frozen=True)
class Block:
    role: str
    """``caption``, ``subject`` or ``other``."""
    series: str = ""
    group: int = 0
    """Blocks that the author put in one paragraph or div share a group; 0 is none."""


def pair(blocks: Sequence[Block]) -> dict[int, int]:
    """The position of each caption's subject, by the position of the caption."""
    pairs: dict[int, int] = {}
    taken: set[int] = set()

    def choices(at: int) -> list[int]:
        near = (i for i in (at + ABOVE, at + BELOW) if 0 <= i < len(blocks) and i not in taken)
        fits = {i: _fit(blocks[at], blocks[i]) for i in near if blocks[i].role == "subject"}
        return [i for i, fit in fits.items() if fit == max(fits.values())]

    def settle(at: int, subject: int) -> None:
        pairs[at] = subject
        taken.add(subject)

    captions = [at for at, block in enumerate(blocks) if block.role == "caption"]
    # Best fits first, so that a caption with no subject of its own takes no other's.
    for least in ((True, True), (True, False), (False, True), (False, False)):
        for at in [*captions, *reversed(captions)]:
            found = [] if at in pairs else choices(at)
            if len(found) == 1 and _fit(blocks[at], blocks[found[0]]) >= least:
                settle(at, found[0])
    habit = BELOW if sum(subject - at for at, subject in pairs.items()) > 0 else ABOVE
    for at in captions:
        if at not in pairs and (found := choices(at)):
            settle(at, at + habit if len(found) > 1 else found[0])
    return pairs


def _fit(caption: Block, subject: Block) -> tuple[bool, bool]:
    return bool(caption.group) and caption.group == subject.group, caption.series == subject.series
