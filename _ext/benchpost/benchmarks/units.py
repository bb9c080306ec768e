"""Units of measure, and the ways people spell them."""

from __future__ import annotations

import re
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Unit:
    """Units of one ``dimension`` convert into each other by their ``scale``."""

    symbol: str
    dimension: str
    scale: float = 1.0

    @property
    def is_suffix(self) -> bool:
        """Whether it is written against each number, as in 7B or 12%, and never in a header."""
        return self.dimension in ("", "%", "×")


NUMBER = Unit("", "")
PERCENT = Unit("%", "%", 0.01)
POINTS = Unit("pp", "pp", 0.01)
TIMES = Unit("×", "×")
SECOND = Unit("s", "s")
BYTE = Unit("B", "B")
BILLION = Unit("B", "", 1e9)

_TIME_SPELLINGS = {
    Unit("ns", "s", 1e-9): "ns nsec nanosecond nanoseconds",
    Unit("µs", "s", 1e-6): "µs μs us usec microsecond microseconds",
    Unit("ms", "s", 1e-3): "ms msec msecs millisecond milliseconds 毫秒 ミリ秒",
    SECOND: "s sec secs second seconds 秒",
    Unit("min", "s", 60): "min mins minute minutes 分 分钟",
    Unit("h", "s", 3600): "h hr hrs hour hours 小时 時間",
    Unit("days", "s", 86400): "day days 天 日",
}
_TIME = {word: unit for unit, words in _TIME_SPELLINGS.items() for word in words.split()}
_PREFIXES = {"": 1.0, "k": 1e3, "K": 1e3, "M": 1e6, "G": 1e9, "T": 1e12, "P": 1e15}
_BINARY_PREFIXES = {f"{letter}i": 1024.0**power for power, letter in enumerate("KMGTP", 1)}
_KNOWN = {
    **{prefix: Unit(prefix, "", scale) for prefix, scale in _PREFIXES.items()},
    **{
        prefix + base: Unit(prefix + base, base, scale)
        for prefix, scale in _PREFIXES.items()
        for base in ("B", "bit", "bps", "FLOP", "FLOPS", "Hz", "W", "Wh", "J")
    },
    **{prefix + "B": Unit(prefix + "B", "B", scale) for prefix, scale in _BINARY_PREFIXES.items()},
    **dict.fromkeys(("byte", "bytes"), BYTE),
    **dict.fromkeys(("x", "X", "×"), TIMES),
    "%": PERCENT,
    **{sign: Unit(sign, sign) for sign in "$€£¥"},
    "pp": POINTS,
}
_FLOPS = re.compile(r"([kmgtp]?)flop(?:s|/s)", re.IGNORECASE)
_WORDS = re.compile(r"[^\W\d_]+(?:/[^\W\d_]+)*")
_IN_HEADER = re.compile(
    r"(?P<title>.*\S)\s*[(\[（](?P<unit>[^()\[\]（）]{1,30})[)\]）](?P<arrow>\s*[↑↓])?"
)


def known_unit(symbol: str) -> Unit | None:
    """A unit of time, size, power or the like, or a rate such as ``tokens/s``."""
    if unit := _KNOWN.get(symbol) or _TIME.get(symbol.lower() if len(symbol) > 1 else symbol):
        return unit
    if match := _FLOPS.fullmatch(symbol):
        return _KNOWN[f"{match[1].upper()}FLOPS"]
    if "/" not in symbol or not _WORDS.fullmatch(symbol):
        return None
    above, *below = (known_unit(word) or Unit(word, word) for word in symbol.split("/"))
    dimension, scale = above.dimension, above.scale
    for divisor in below:
        dimension, scale = f"{dimension}/{divisor.dimension}", scale / divisor.scale
    return Unit("/".join(part.symbol for part in (above, *below)), dimension, scale)


def any_unit(symbol: str) -> Unit | None:
    """A known unit, or any one word as a unit of its own: ``1 GPU`` goes with ``8 GPUs``."""
    if unit := known_unit(symbol):
        return unit
    return Unit(symbol, symbol.casefold().removesuffix("s")) if _WORDS.fullmatch(symbol) else None


def split_header(name: str) -> tuple[str, Unit | None]:
    """``Time (ms)`` as its title and unit. ``INT4 (coarse)`` has no unit."""
    match = _IN_HEADER.fullmatch(name) if name.endswith((")", "]", "）", "↑", "↓")) else None
    unit = known_unit(match["unit"].strip()) if match else None
    # In "Parameters (B)" and "Run (K)", a lone capital may mean anything.
    if not match or not unit or not unit.dimension or match["unit"] == "B":
        return name, None
    return match["title"] + (match["arrow"] or ""), unit


def fitting_unit(value: float, base: Unit) -> Unit:
    """The unit in which a number of seconds or bytes reads best."""
    symbols = ("ns", "µs", "ms", "s") if base == SECOND else ("B", "KiB", "MiB", "GiB", "TiB")
    ladder = [_KNOWN.get(symbol) or _TIME[symbol] for symbol in symbols]
    return next((unit for unit in reversed(ladder) if value >= unit.scale), ladder[0])
