"""TeX as a list of tokens."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from benchpost.util.problems import InputError, Kind, Problem

if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator

NEW_ROW = "\\\\"
BLANK_LINE = "\n\n"

_TOKEN = re.compile(r"\\(?:begin|end)\s*\{[A-Za-z]+\*?\}|\\[A-Za-z]+|\\.|%[^\n]*|\s+|.", re.DOTALL)
_SIMPLE_TEXT = re.compile(r"\\(?:text[a-z]{0,6}|mbox)\s*\{[^{}\n]*\}")


def error(message: str, remedy: str = "correct the TeX") -> InputError:
    return InputError(Problem(Kind.MATH, f"cannot typeset the formula: {message}", remedy))


def split(tex: str) -> list[str]:
    r"""Commands and characters, without comments. ``\begin{name}`` is one token."""
    # In \text{50%}, nobody means a comment.
    tex = _SIMPLE_TEXT.sub(lambda text: re.sub(r"(?<!\\)%", r"\\%", text[0]), tex)
    tokens: list[str] = []
    for token in _TOKEN.findall(tex):
        if token.isspace():
            is_after_comment = tokens[-1:] == [""]
            tokens.append(BLANK_LINE if token.count("\n") > 1 + is_after_comment else " ")
        elif token[1:].isspace():
            tokens.append("\\ ")
        else:
            tokens.append("" if token[0] == "%" else "".join(token.split()))
    return [token for token in tokens if token]


def join(tokens: Iterable[str]) -> str:
    parts = [""]
    for token in tokens:
        if token[0].isalpha() and parts[-1][1:].isalpha():
            parts.append(" ")  # Or the letter would lengthen the command's name.
        parts.append(token)
    return "".join(parts)


def depths(tokens: Iterable[str]) -> Iterator[tuple[str, int]]:
    """Each token with the number of groups and environments around it."""
    depth = 0
    for token in tokens:
        depth -= token == "}" or token.startswith("\\end{")
        yield token, depth
        depth += token == "{" or token.startswith("\\begin{")


def cut(tokens: Iterable[str], *separators: str) -> list[list[str]]:
    """The parts between the separators that are in no group or environment."""
    parts: list[list[str]] = [[]]
    for token, depth in depths(tokens):
        if depth == 0 and token in separators:
            parts.append([])
        else:
            parts[-1].append(token)
    return parts


class Stream:
    """Tokens that are read once, from the left. Iterating and taking arguments may be mixed."""

    def __init__(self, tokens: list[str]) -> None:
        self._rest = tokens[::-1]

    def __iter__(self) -> Iterator[str]:
        while self._rest:
            yield self._rest.pop()

    def push(self, tokens: list[str]) -> None:
        self._rest += reversed(tokens)

    def skip(self, token: str) -> bool:
        """Pass any spaces, and then ``token`` if it is next."""
        while self._rest and self._rest[-1].isspace():
            self._rest.pop()
        return self._rest[-1:] == [token] and bool(self._rest.pop())

    def argument(self, command: str) -> list[str]:
        if self.skip("{"):
            return self.until("}", command)
        if not self._rest or self._rest[-1] == "}":
            raise error(f'"{command}" lacks an argument')
        return [self._rest.pop()]

    def operand(self, command: str) -> list[str]:
        r"""An argument, which may also be a command with its own, as ``\mathrm{d}`` is."""
        if self.skip("{"):
            return self.until("}", command)
        tokens = self.argument(command)
        if tokens[0][1:].isalpha() and self.skip("{"):
            tokens += ["{", *self.until("}", command), "}"]
        return tokens

    def option(self, command: str) -> list[str] | None:
        return self.until("]", command) if self.skip("[") else None

    def until(self, closing: str, command: str) -> list[str]:
        tokens: list[str] = []
        depth = 0
        for token in self:
            if token == closing and depth == 0:
                return tokens
            depth += (token == "{") - (token == "}")
            tokens.append(token)
        raise error(f'"{command}" lacks a "{closing}"')
