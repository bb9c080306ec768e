"""Build Typst expressions in code mode. A page's text appears in them only as string literals."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, TypeAlias

if TYPE_CHECKING:
    from collections.abc import Iterable

Code: TypeAlias = str
"""A Typst expression, or "" for nothing."""

Argument: TypeAlias = Code | int | float | bool | None

# Browsers hide control characters, and a lone surrogate cannot be saved.
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
_ESCAPES = str.maketrans(
    {"\\": "\\\\", '"': '\\"', "\n": "\\n", "\t": "\\t", "\u2028": "\\n", "\u2029": "\\n"}
)
_NOT_ASCII = re.compile(r"[^\x00-\x7f]")


def string(text: str) -> Code:
    """A string literal, always on one line of the source."""
    return f'"{_UNPRINTABLE.sub("", text).translate(_ESCAPES)}"'


def ascii_string(text: str) -> Code:
    """A string literal with non-ASCII escaped, for text such as a URL that needs no font.

    The check for missing glyphs reads the source, and so skips this text.
    """
    return _NOT_ASCII.sub(lambda match: f"\\u{{{ord(match[0]):x}}}", string(text))


def optional_string(text: str) -> Code:
    """A string literal, or ``none`` for ""."""
    return string(text) if text else "none"


def call(function: str, /, *positional: Argument, **named: Argument) -> Code:
    """A call. Named arguments that are ``None`` are left out, and ``_`` in a name becomes ``-``."""
    return f"{function}({','.join([*map(_value, positional), *_pairs(named)])})"


def array(items: Iterable[Argument]) -> Code:
    """An array."""
    return f"({''.join(f'{_value(item)},' for item in items)})"


def dictionary(**named: Argument) -> Code:
    """A dictionary, with keys treated as in ``call``."""
    return f"({','.join(_pairs(named)) or ':'})"


def join(parts: Iterable[Code]) -> Code:
    """The parts, one after another."""
    present = [part for part in parts if part]
    return f"{{{';'.join(present)}}}" if len(present) > 1 else "".join(present)


def _pairs(named: dict[str, Argument]) -> list[str]:
    present = ((name, value) for name, value in named.items() if value is not None)
    return [f"{name.replace('_', '-')}:{_value(value)}" for name, value in present]


def _value(value: Argument) -> Code:
    if isinstance(value, str):
        return value or "[]"
    return "none" if value is None else str(value).lower()
