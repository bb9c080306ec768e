"""Units of measure, and the ways people spell them."""

from __future__ import annotations

import re
from collections import Counter
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from collections.abc import Mapping


@dataclass(frozen=True, slots=True)
class Unit:
    """Units of one ``dimension`` convert into each other by their ``scale``.

    A dimension is written in base units, as in ``J/s``, ``$·s`` or ``1/s``.
    """

    symbol: str
    dimension: str
    scale: float = 1.0

    @property
    def is_suffix(self) -> bool:
        """Whether it is written against each number, as in 7B or 12%, and never in a header."""
        return self.dimension in ("", "%", "×")

    @property
    def powers(self) -> Mapping[str, int]:
        """The exponent of each base unit."""
        return {} if self.is_suffix else _powers_in(self.dimension)


@lru_cache(maxsize=256)
def _powers_in(dimension: str) -> Mapping[str, int]:
    above, *below = dimension.split("/")
    powers = Counter(() if above == "1" else above.split("·"))
    powers.subtract(below)
    return {base: power for base, power in powers.items() if power}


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
CURRENCIES = ("$", "€", "£", "¥")
PHYSICAL = frozenset({"s", "B", "J", "FLOP", *CURRENCIES})
"""The base units that measure. Any other, such as a token, only counts."""

_PREFIXED = {
    "B": ("B", 1),
    "bit": ("B", 1 / 8),
    "Bps": ("B/s", 1),
    "bps": ("B/s", 1 / 8),
    "FLOP": ("FLOP", 1),
    "FLOPS": ("FLOP/s", 1),
    "Hz": ("1/s", 1),
    "J": ("J", 1),
    "Wh": ("J", 3600),
    "W": ("J/s", 1),
}
_COUNT_SPELLINGS = {
    "token": "tok toks token tokens",
    "request": "req reqs request requests",
    "query": "query queries",
    "op": "op ops operation operations",
    "iteration": "it its iter iters iteration iterations",
    "image": "img imgs image images",
    "sample": "sample samples",
    "frame": "frame frames",
    "item": "item items",
    "row": "row rows",
    "step": "step steps",
    "message": "msg msgs message messages",
}
COUNTS = {word: base for base, words in _COUNT_SPELLINGS.items() for word in words.split()}
_KNOWN = {
    **{prefix: Unit(prefix, "", scale) for prefix, scale in _PREFIXES.items()},
    **{
        prefix + base: Unit(prefix + base, dimension, scale * size)
        for prefix, scale in _PREFIXES.items()
        for base, (dimension, size) in _PREFIXED.items()
    },
    **{prefix + "B": Unit(prefix + "B", "B", scale) for prefix, scale in _BINARY_PREFIXES.items()},
    **{f"m{base}": Unit(f"m{base}", _PREFIXED[base][0], 1e-3) for base in "JW"},
    **dict.fromkeys(("byte", "bytes", "Bytes"), BYTE),
    **dict.fromkeys(("x", "X", "×"), TIMES),
    "bits": Unit("bits", "B", 1 / 8),
    "%": PERCENT,
    **{sign: Unit(sign, sign) for sign in CURRENCIES},
    "pp": POINTS,
    **{
        symbol: Unit(symbol, f"{base}/s")
        for word, base in (("qps", "query"), ("rps", "request"), ("fps", "frame"))
        for symbol in (word, word.upper())
    },
}
_FLOPS = re.compile(r"([kmgtp]?)flop(?:s|/s)", re.IGNORECASE)
_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
_PREFIXED_WORD = re.compile(r"(?:1 ?)?(?P<prefix>[kKMGT]) ?(?P<word>\w+)")
_IN_HEADER = re.compile(
    r"(?P<title>.*\S)\s*[(\[（](?P<unit>[^()\[\]（）]{1,30})[)\]）](?P<arrow>\s*[↑↓])?"
)

# The units that a name may end in, by their spelling in small letters.
_ENDINGS = {
    **{s.lower(): s for s in ("kB", "MB", "GB", "TB", "KiB", "MiB", "GiB", "TiB", "bytes")},
    **{s.lower(): s for s in ("kWh", "Wh", "kW", "MHz", "GHz", "mins", "minutes", "hours", "hrs")},
    **{s: s for s in ("ns", "µs", "μs", "ms", "usec", "msec", "sec", "secs", "seconds")},
    **{s: s for s in ("nanoseconds", "microseconds", "milliseconds")},
    "millis": "ms",
    "micros": "µs",
    "nanos": "ns",
    "watts": "W",
    "joules": "J",
}
# These may be words or letters, as in yolo_s, sales_us, latency_min or image_w.
_UNCERTAIN_ENDINGS = {"s": "s", "us": "µs", "m": "min", "min": "min", "h": "h", "w": "W", "j": "J"}
_SHORT_RATES = ("tok", "toks", "tokens", "req", "img", "ops", "it")
_SEPARATED = re.compile(r"[^\s_.,:-]+")
_CAMEL_END = re.compile(
    r"(?<=[a-z\d])(?=(?:Ms|Us|Ns|Secs?|Seconds|Bytes)$)|(?<=[a-z])(?=[KMGT]i?B$)"
)
_STATISTIC_END = re.compile(
    r"(?<=\w)[\s_.,:-]+(?:mean|avg|average|median|min|max|std|stdev|stddev|p\d+|\d+%)$", re.I
)


def known_unit(symbol: str) -> Unit | None:
    """A unit of time, size, power or the like, or a rate such as ``tokens/s``."""
    if unit := _KNOWN.get(symbol) or _TIME.get(symbol.lower() if len(symbol) > 1 else symbol):
        return unit
    if match := _FLOPS.fullmatch(symbol):
        return _KNOWN[f"{match[1].upper()}FLOPS"]
    words = symbol.replace(" per ", "/").split("/")
    parts = [part for word in words if (part := len(words) > 1 and _part_of_rate(word.strip()))]
    if len(parts) < len(words):
        return None
    # Nothing is cancelled here: "ms/s" is no plain number.
    (top, *below), scale = parts[0].dimension.split("/"), parts[0].scale
    above = [top]
    for divisor in parts[1:]:
        top, *bottom = divisor.dimension.split("/")
        above, below, scale = above + bottom, [*below, top], scale / divisor.scale
    dimension = "/".join(["·".join(sorted(above)), *sorted(below)])
    return Unit("/".join(part.symbol for part in parts), dimension, scale)


def is_measure(text: str) -> bool:
    """Whether a text can only be a unit. Any two words make a rate, and so would ``rust/regex``."""
    if not (unit := known_unit(text)) or not unit.dimension:
        return False
    return "/" not in text or not unit.powers.keys().isdisjoint({*PHYSICAL, *COUNTS.values()})


def _part_of_rate(word: str) -> Unit | None:
    if word == "1":
        return Unit(word, word)
    if (unit := known_unit(word)) and unit.dimension:
        return unit
    # On its own, "Gb" is as often a slip for GB. In a rate, it means bits.
    if word.endswith("b") and word[:-1] in _PREFIXES:
        return replace(_KNOWN[f"{word}it"], symbol=word)
    return _counted(word)


def _counted(word: str) -> Unit | None:
    """A word as a unit of its own: ``GPU`` goes with ``GPUs``, and ``Mtok`` with ``tokens``."""
    if (match := _PREFIXED_WORD.fullmatch(word)) and match["word"].lower() in COUNTS:
        return Unit(word, COUNTS[match["word"].lower()], _PREFIXES[match["prefix"]])
    folded = word.casefold()
    base = COUNTS.get(folded) or folded.removesuffix("s")
    return Unit(word, base if base not in ("", "s") else word) if _WORD.fullmatch(word) else None


def any_unit(symbol: str) -> Unit | None:
    """A known unit, or any one word as a unit of its own."""
    return known_unit(symbol) or _counted(symbol)


def unit_of_powers(powers: dict[str, int]) -> Unit:
    """The unit that is made of base units with these exponents."""
    above = sorted(base for base, power in powers.items() for _ in range(power))
    below = sorted(base for base, power in powers.items() for _ in range(-power))
    if not above and not below:
        return NUMBER
    dimension = "/".join(["·".join(above) or "1", *below])
    return Unit({"J/s": "W", "FLOP/s": "FLOPS"}.get(dimension, dimension), dimension)


def infer_rate_unit(rate: Unit, wanted: Unit) -> Unit | None:
    """Give a bare rate the numerator of the wanted unit: ``1/s`` and ``GB/min`` give ``GB/s``."""
    if not rate.dimension.startswith("1/"):
        return None
    below = {base: power for base, power in wanted.powers.items() if power < 0}
    divisors = [_part_of_rate(word) for word in wanted.symbol.split("/")[1:]]
    # A watt does not say whether the number counts joules or watt-hours.
    is_clear = divisors or wanted.dimension != "J/s"
    measured = {base: power for base, power in below.items() if base in PHYSICAL}
    if not is_clear or rate.powers not in (below, measured):
        return None
    scale = wanted.scale * rate.scale
    for divisor in divisors:
        scale *= divisor.scale if divisor and divisor.dimension in rate.powers else 1
    return Unit(wanted.symbol, wanted.dimension, scale)


def split_header(name: str) -> tuple[str, Unit | None]:
    """``Time (ms)`` as its title and unit. ``INT4 (coarse)`` has no unit."""
    match = _IN_HEADER.fullmatch(name) if name.endswith((")", "]", "）", "↑", "↓")) else None
    unit = known_unit(match["unit"].strip()) if match else None
    # In "Parameters (B)" and "Run (K)", a lone capital may mean anything.
    if not match or not unit or not unit.dimension or match["unit"] == "B":
        return name, None
    return match["title"] + (match["arrow"] or ""), unit


class Ending(NamedTuple):
    """A name that ends in a unit, or in what may be one."""

    stem: str
    unit: Unit
    is_certain: bool


@lru_cache(maxsize=1024)
def split_ending(name: str) -> Ending | None:
    """The unit in ``ttft_ms``, ``latencyMs``, ``tokens_per_sec`` or ``time_ms mean``."""
    whole = name.rstrip("↑↓ ")
    for plain in () if split_header(name)[1] else (_STATISTIC_END.sub("", whole), whole):
        at = match.start() if (match := _CAMEL_END.search(plain)) else len(plain)
        spans = [*_SEPARATED.finditer(plain, 0, at), *_SEPARATED.finditer(plain, at)]
        length, unit, is_certain = _last_unit([span[0] for span in spans] or [""])
        if not unit or (length == len(spans) and (plain != whole or not is_certain)):
            continue
        before = plain[: spans[-length].start()]
        # "A100 80 GB" and "ViT-s" name what was measured.
        if re.search(r"(?:^|[\s_-])[\d.]+[ _]?$", before) or (
            before[-1:] == "-" and not is_certain
        ):
            return None
        stem = before.rstrip(" _.,:-").removesuffix(" in")
        return Ending(stem + name[len(plain) :], unit, is_certain)
    return None


def _last_unit(written: list[str]) -> tuple[int, Unit | None, bool]:
    """How many of the last words are a unit, which, and whether that is certain."""
    words, endings = [word.lower() for word in written], _ENDINGS | {"s": "s", "us": "µs"}
    second, last = ["", *words][-2:]
    if "/" in last:  # But "Pass/Fail" is no rate.
        is_rate = any(part in endings for part in last.split("/"))
        return 1, known_unit(written[-1]) if is_rate else None, True
    if second == "per":
        if len(words) < 3 or "per" in words[:-2]:
            return 3, None, True
        top = words[-3] if words[-3] in COUNTS else endings.get(words[-3])
        top = written[-3] if re.fullmatch("[KMGT]b", written[-3]) else top
        is_measured = last in endings or known_unit(last) or (last in COUNTS and top not in COUNTS)
        return (
            3,
            known_unit(f"{top}/{endings.get(last, last)}") if top and is_measured else None,
            True,
        )
    if last in ("s", "sec") and second in _SHORT_RATES:
        return 2, known_unit(f"{second}/s"), True
    # "steps_s" may be a rate, and "mb_s" be one of bits or bytes.
    is_rate = last in ("s", "sec") and (second in endings or COUNTS.get(second, second) != second)
    is_word = written[-1] in ("S", "US", "MS", "NS", "M", "H")
    symbol = None if is_rate or is_word else _ENDINGS.get(last) or _UNCERTAIN_ENDINGS.get(last)
    return 1, known_unit(symbol) if symbol else None, last in _ENDINGS


def states_unit(title: str, unit: Unit) -> bool:
    """Whether a title says this unit already, as ``ttft_ms`` does."""
    ending = split_ending(title)
    return ending is not None and ending.unit == unit


def fitting_unit(value: float, base: Unit) -> Unit:
    """The unit in which a number of seconds or bytes reads best."""
    symbols = ("ns", "µs", "ms", "s") if base == SECOND else ("B", "KiB", "MiB", "GiB", "TiB")
    ladder = [_KNOWN.get(symbol) or _TIME[symbol] for symbol in symbols]
    return next((unit for unit in reversed(ladder) if value >= unit.scale), ladder[0])
