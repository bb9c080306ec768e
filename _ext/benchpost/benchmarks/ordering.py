"""The order of labels and settings: ``3.9`` before ``3.10`` if they are versions, ``inf`` last."""

from __future__ import annotations

import math
import re
from collections import Counter
from typing import TYPE_CHECKING

from benchpost.benchmarks.column_names import is_named
from benchpost.benchmarks.model import Role

if TYPE_CHECKING:
    from collections.abc import Collection

    from benchpost.benchmarks.model import Column

Rank = tuple[float | str, ...]

_VERSION = re.compile(
    r"[vV]?(?P<release>\d{1,9}(?:\.\d{1,9})*)"
    r"(?:[-.]?(?P<early>dev|alpha|beta|pre|rc|a|b)[-.]?(?P<count>\d{0,9}))?(?P<rest>[-+.\w]*)",
    re.ASCII,
)
_EARLY = ("dev", "a", "alpha", "b", "beta", "pre", "rc", None)
_SIZE = re.compile(
    r"(?<![\d.])(?P<number>\d{1,6}(?:\.\d+)?) ?(?P<ending>[kmgt]i?b|[kmgtb])(?![a-z\d])",
    re.ASCII | re.IGNORECASE,
)
_PARTS = 6
_INFINITE = {"inf": math.inf, "infinity": math.inf, "∞": math.inf, "-inf": -math.inf}


def infinity_in(text: str) -> float | None:
    """The value of ``inf`` and its other spellings."""
    return _INFINITE.get(text.lower().removeprefix("+").replace("−", "-"))


def version_rank(text: str) -> Rank | None:
    """Where a version stands, with ``2.0rc1`` before ``2.0``. None if the text is none."""
    if not (match := _VERSION.fullmatch(text)):
        return None
    release = [*map(float, match["release"].split(".")), *[0.0] * _PARTS][:_PARTS]
    return (*release, _EARLY.index(match["early"]), float(match["count"] or 0), match["rest"])


def holds_versions(column: Column, *, is_label: bool = False) -> bool:
    """Whether its name or its cells show that a column's ``3.10`` is not three and a tenth."""
    texts = [cell.text for cell in column.cells if any(map(str.isdigit, cell.text))]
    matches = [match for text in texts if (match := _VERSION.fullmatch(text))]
    if len(matches) < len(texts) or not any("." in text for text in texts):
        return False
    if is_named(column.name, "version"):
        return True
    if column.unit or any(x.quantity and x.quantity.unit.symbol for x in column.cells):
        return False
    if any(text[0] in "vV" or text.count(".") > 1 for text in texts):
        return True
    majors, _, minors = zip(*(match["release"].partition(".") for match in matches), strict=True)
    if any(len(minor) > 2 for minor in minors):
        return False
    # Nobody writes the number 3.10 beside 3.9.
    has_tenth = any(re.fullmatch("[1-9]0", minor) for minor in minors) and any(
        len(minor) == 1 for minor in minors
    )
    is_label |= column.role in (Role.LABEL, Role.SETTING)
    if is_named(column.name, "software"):  # Beside "Rust", "Python" may well hold timings.
        is_repeated = len(set(texts)) > 1 and min(Counter(texts).values()) > 1
        return is_label or (len(set(majors)) <= 2 and (has_tenth or is_repeated))
    is_decimal = "0" in majors or any(re.fullmatch(r"0\d", minor) for minor in minors)
    return is_label and has_tenth and not is_decimal and not is_named(column.name, "setting")


def with_sizes_in_full(names: Collection[str]) -> dict[str, str]:
    """Each name with ``125m`` or ``4KB`` in digits, if the names use several such endings."""
    endings = {match["ending"].lower() for name in names for match in _SIZE.finditer(name)}
    powers = {"k": 1, "m": 2, "g": 3, "t": 4, "b": 3 * all(len(each) == 1 for each in endings)}

    def in_full(match: re.Match[str]) -> str:
        return f"{float(match['number']) * 1000 ** powers[match['ending'][0].lower()]:.0f}"

    return {name: _SIZE.sub(in_full, name) if len(endings) > 1 else name for name in names}


def natural_rank(text: str) -> Rank:
    """``GPU 2`` goes before ``GPU 10``, and ``Python 3.9`` before ``Python 3.10``."""
    stem = re.split(r"[\s_-]*\d", text, maxsplit=1)[0]
    is_version = is_named(stem, "software", "version") or stem.split(" ")[-1] == "v"
    is_version |= bool(re.search(r"\d\.\d+\.\d", text))
    pieces = re.split(r"(\d{1,18})" if is_version else r"(\d{1,18}(?:\.\d+)?)", text)
    return tuple(float(piece) if index % 2 else piece for index, piece in enumerate(pieces))
