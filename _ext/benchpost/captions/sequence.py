"""Number one page's tables or figures around the numbers that its author typed."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from benchpost.util.problems import Kind, Problem

if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence


def _whole(number: str) -> int | None:
    """2 for "2" and "2b"; None for schemes such as "A1" and "2.1", which are not counted."""
    match = re.fullmatch(r"(\d+)[a-z]?", number)
    return int(match[1]) if match else None


def fill(typed: Sequence[str]) -> list[str]:
    """Give each "" the next number that is free."""
    taken = set(map(_whole, typed))
    numbers, last = [], 0
    for number in typed:
        if number:
            last = _whole(number) or last
        else:
            while (last := last + 1) in taken:
                pass
            taken.add(last)
        numbers.append(number or str(last))
    return numbers


def faults(numbers: Sequence[str], labels: Sequence[str]) -> Iterator[tuple[int, Problem]]:
    """Each repeated or skipped number, with the position of the caption to blame."""
    present = set(map(_whole, numbers)) | {0}
    seen = set()
    for position, (number, label) in enumerate(zip(numbers, labels, strict=True)):
        whole = _whole(number)
        if number in seen:
            remedy = "renumber it, or leave out the number to have it counted"
            yield position, Problem(Kind.CAPTION, f'"{label}" is used twice', remedy)
        elif whole and whole - 1 not in present:
            present.add(whole - 1)
            message = f'there is "{label}" but no number {whole - 1}'
            yield (
                position,
                Problem(Kind.CAPTION, message, "renumber it, or add the missing caption"),
            )
        seen.add(number)
