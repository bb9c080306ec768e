"""Split TeX into tokens, and expand its macros.

math-core's own macros end with their formula, take no default argument and cannot replace a
built-in command. Pages written for MathJax rely on all three.
"""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING

from benchpost.util.problems import InputError, Kind, Problem

if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator

NEW_ROW = "\\\\"
BLANK_LINE = "\n\n"

_TOKEN = re.compile(r"\\(?:begin|end)\s*\{[A-Za-z]+\*?\}|\\[A-Za-z]+|\\.|%[^\n]*|\s+|.", re.DOTALL)
_SIMPLE_TEXT = re.compile(r"\\(?:text[a-z]{0,6}|mbox)\s*\{[^{}\n]*\}")

MAX_TOKENS = 20_000


def error(message: str, remedy: str = "correct the TeX") -> InputError:
    """The error for a formula that cannot be typeset."""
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
    """The TeX for a list of tokens."""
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
        """Put tokens back at the front."""
        self._rest += reversed(tokens)

    def skip(self, token: str) -> bool:
        """Skip spaces, then consume ``token`` if it is next. Return whether it was."""
        while self._rest and self._rest[-1].isspace():
            self._rest.pop()
        return self._rest[-1:] == [token] and bool(self._rest.pop())

    def argument(self, command: str) -> list[str]:
        """Consume a braced group or a single token. ``command`` is for error messages."""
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
        """Consume an optional ``[argument]``, if there is one."""
        return self.until("]", command) if self.skip("[") else None

    def until(self, closing: str, command: str) -> list[str]:
        """Consume up to and including ``closing``, and return what came before it."""
        tokens: list[str] = []
        depth = 0
        for token in self:
            if token == closing and depth == 0:
                return tokens
            depth += (token == "{") - (token == "}")
            tokens.append(token)
        raise error(f'"{command}" lacks a "{closing}"')


@dataclass(frozen=True)
class Macro:
    """A macro's definition."""

    body: list[str]
    arity: int = 0
    default: list[str] | None = None
    """For the first argument, which it makes optional."""
    may_be_starred: bool = False

    def call(self, name: str, stream: Stream) -> list[str]:
        """Consume the macro's arguments, and return its body with them filled in."""
        if self.may_be_starred:
            stream.skip("*")
        arguments = []
        if self.default is not None:
            option = stream.option(name)
            arguments.append(self.default if option is None else option)
        arguments += [stream.argument(name) for _ in range(len(arguments), self.arity)]
        by_digit = {str(number): value for number, value in enumerate(arguments, 1)}
        result: list[str] = []
        follows_hash = False
        for token in self.body:
            if follows_hash and token in by_digit:
                result[-1:] = by_digit[token]
            else:
                result.append(token)
            follows_hash = token == "#"
            if len(result) > MAX_TOKENS:
                break  # The caller refuses it.
        return result


def from_mathjax(definitions: object) -> dict[str, Macro]:
    """MathJax's ``{name: body}``, where a body may also be ``[body, arity, default]``."""
    macros = {}
    for name, definition in definitions.items() if isinstance(definitions, Mapping) else ():
        match definition:
            case str(body) | [str(body)]:
                macros[f"\\{name}"] = Macro(split(body))
            case [str(body), int(arity)]:
                macros[f"\\{name}"] = Macro(split(body), arity)
            case [str(body), int(arity), str(default)]:
                macros[f"\\{name}"] = Macro(split(body), arity, split(default))
    return macros


def expand(tokens: list[str], macros: dict[str, Macro]) -> list[str]:
    """Replace each macro by its body. Definitions go from the formula into ``macros``."""
    stream, result = Stream(tokens), []
    budget = MAX_TOKENS - len(tokens)
    if budget < 0:
        raise error(f"it is over the limit of {MAX_TOKENS:,} symbols", "split it")
    for token in stream:
        if token in _DEFINERS:
            is_starred = stream.skip("*")
            name = join(stream.argument(token)).strip()
            if not name.startswith("\\"):
                raise error(f'"{token}" must be followed by a command')
            macro = _DEFINERS[token](name, stream, is_starred)
            if token != r"\providecommand" or name not in macros:
                macros[name] = macro
        elif token in macros:
            body = macros[token].call(token, stream)
            budget -= len(body) + 1
            if budget < 0:
                message = f'"{token}" expands past the limit of {MAX_TOKENS:,} symbols'
                raise error(message, "do not define a macro by itself")
            stream.push(body)
        else:
            result.append(token)
    return result


def _new_command(name: str, stream: Stream, _is_starred: bool) -> Macro:
    arity = join(stream.option(name) or "0").strip()
    if arity not in set("0123456789"):
        raise error(f'"{name}" must have from 0 to 9 arguments')
    default = stream.option(name)
    return Macro(stream.argument(name), int(arity), default)


def _def(name: str, stream: Stream, _is_starred: bool) -> Macro:
    parameters = join(stream.until("{", name)).replace(" ", "")
    if not "#1#2#3#4#5#6#7#8#9".startswith(parameters):
        raise error(f'"{name}" has delimited parameters', r"define it with \newcommand")
    return Macro(stream.until("}", name), parameters.count("#"))


def _let(name: str, stream: Stream, _is_starred: bool) -> Macro:
    stream.skip("=")
    return Macro(stream.argument(name))


def _operator(name: str, stream: Stream, is_starred: bool) -> Macro:
    return Macro([r"\operatorname", *"*" * is_starred, "{", *stream.argument(name), "}"])


def _delimiters(name: str, stream: Stream, _is_starred: bool) -> Macro:
    opening, closing = stream.argument(name), stream.argument(name)
    return Macro([r"\left", *opening, "#", "1", r"\right", *closing], 1, may_be_starred=True)


_DEFINERS = {
    r"\newcommand": _new_command,
    r"\renewcommand": _new_command,
    r"\providecommand": _new_command,
    r"\def": _def,
    r"\gdef": _def,
    r"\let": _let,
    r"\DeclareMathOperator": _operator,
    r"\DeclarePairedDelimiter": _delimiters,
}
