"""Define and expand macros.

math-core's own macros end with their formula, take no default argument and may not replace a
built-in command. Pages written for MathJax count on all three.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

from benchpost.graphics.maths.tokens import Stream, error, join, split

MAX_TOKENS = 20_000


@dataclass(frozen=True)
class Macro:
    body: list[str]
    arity: int = 0
    default: list[str] | None = None
    """For the first argument, which it makes optional."""
    may_be_starred: bool = False

    def call(self, name: str, stream: Stream) -> list[str]:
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
