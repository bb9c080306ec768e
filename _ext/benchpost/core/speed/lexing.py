"""Have Pygments try only the rules that can start with the next character.

It would try all of a lexer's rules in turn, sixty for a name in Python.
"""

from __future__ import annotations

import re
from re import _compiler, _parser  # type: ignore[attr-defined]
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from collections.abc import Callable

_Rule = tuple[Any, Any, Any]
"""A pattern's ``match`` method, what to do with the match, and the next state."""
_Item = tuple[Any, Any]
"""A part of a parsed pattern: its operation and argument."""

_EMPTY: _Item = (_parser.SUCCESS, None)
_ANYTHING: _Item = (_parser.FAILURE, None)
_ONE_CHARACTER = (_parser.LITERAL, _parser.NOT_LITERAL, _parser.IN, _parser.ANY)
_NO_CHARACTER = (_parser.AT, _parser.ASSERT, _parser.ASSERT_NOT)
_REPEATS = (_parser.MAX_REPEAT, _parser.MIN_REPEAT)


def _firsts(sequence: Any) -> list[_Item]:
    """What may match a sequence's first character, with ``_EMPTY`` if it may match none."""
    found: list[_Item] = []
    for operation, argument in sequence:
        if operation in _ONE_CHARACTER:
            own = [(operation, argument)]
        elif operation in _NO_CHARACTER:
            own = [_EMPTY]
        elif operation in _REPEATS:
            own = _firsts(argument[2]) + ([] if argument[0] else [_EMPTY])
        elif operation is _parser.BRANCH:
            own = [item for branch in argument[1] for item in _firsts(branch)]
        elif operation is _parser.SUBPATTERN and not any(argument[1:3]):  # It sets no flags.
            own = _firsts(argument[3])
        else:
            own = [_ANYTHING]
        found += [item for item in own if item is not _EMPTY]
        if _EMPTY not in own:
            return found
    return [*found, _EMPTY]


def may_start(pattern: object) -> Callable[[str], object]:
    """A test that every first character of the pattern's matches passes."""
    if not isinstance(pattern, re.Pattern):
        return lambda _: True
    parsed = _parser.parse(pattern.pattern, pattern.flags)
    firsts = _firsts(parsed)
    if _EMPTY in firsts or _ANYTHING in firsts:
        return lambda _: True
    branches = [_parser.SubPattern(parsed.state, [item]) for item in firsts]
    either = _parser.SubPattern(parsed.state, [(_parser.BRANCH, (None, branches))])
    test: re.Pattern[str] = _compiler.compile(either, pattern.flags)
    return test.match


def _sifted(rules: list[_Rule]) -> list[_Rule]:
    """A list whose first rule never matches, but puts those worth trying after itself."""
    tests = [may_start(getattr(match, "__self__", None)) for match, _, _ in rules]
    by_character: dict[str, list[_Rule]] = {"": rules}

    def sift(text: str, position: int, *_: int) -> None:
        first = text[position : position + 1]
        if first not in by_character:
            by_character[first] = [r for r, test in zip(rules, tests, strict=True) if test(first)]
        sifted[1:] = by_character[first]

    sifted: list[_Rule] = [(sift, None, None)]
    return sifted


class States(dict[str, list[_Rule]]):
    """Takes the place of a lexer's rules by state. Each state is prepared when first entered."""

    def __init__(self, stock: dict[str, list[_Rule]]) -> None:
        self.stock = stock

    def __missing__(self, state: str) -> list[_Rule]:
        rules = self[state] = _sifted(self.stock[state])
        return rules
