"""Read the literal values in JavaScript or TypeScript, without running any of it."""

from __future__ import annotations

import re
from dataclasses import dataclass

MAX_DEPTH = 32
MAX_TEXT = 100_000

_TOKEN = re.compile(
    r"""\s+|//[^\n]*|/\*.*?(?:\*/|\Z)|(?P<token>"(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)*+'"""
    r"""|`(?:[^`\\]|\\.)*+`|[\w$]+(?:(?<=\d)\.\d+)?|\.\.\.|=>|\?\?|\|\||[=!]==?"""
    # A regular expression, which may hold any mark.
    r"|(?:(?<=[(,:=\[])|(?<=[,:=] ))/(?:\[(?:[^\]\\\n]|\\.)*+\]|[^/\\\n\[]|\\.){1,500}+/|\\.|.)",
    re.DOTALL,
)
_OPENERS, _CLOSERS = ("(", "[", "{"), (")", "]", "}")
_ENDS = (",", ";", "", *_CLOSERS, "const", "let", "var", "export", "import", "module")
# These return their argument, or a path to the same file.
_TRANSPARENT = re.compile(r"require(?:\.resolve)?|useBaseUrl|defineConfig")


@dataclass(frozen=True)
class Unknown:
    """A value that only running the code would give."""

    line: int


def read_variables(source: str, imported: dict[str, object] | None = None) -> dict[str, object]:
    """The value of each variable. Whatever is exported or returned is under a number.

    ``imported`` has the values of any names that come from other files.
    """
    parser = _Parser(source, dict(imported or {}))
    while parser.peek():
        word = parser.take()
        name = str(parser.position)
        if word in ("const", "let", "var") and parser.peek().isidentifier():
            name = parser.take()
            while parser.peek() not in ("=", ";", ""):  # Its type.
                parser.take()
        elif word not in ("exports", "default", "return"):
            continue
        parser.accept("=")
        start = parser.position
        parser.names[name] = value = parser.value(0)
        if isinstance(value, Unknown):
            parser.position = start + 1  # A function may declare or return what we look for.
    return parser.names


def evaluate(expression: str, names: dict[str, object]) -> object:
    """A string, list or dict, in which numbers and flags are strings; or ``Unknown``."""
    return _Parser(expression, names).value(0)


def find_unpaired_bracket(source: str) -> int | None:
    """The line of a bracket or quote that closes nothing or is never closed, if there is one."""
    opened: list[tuple[str, int]] = []
    for token, line in _Parser(source, {}).tokens:
        if token in ("'", '"', "`"):
            return line
        if token in _OPENERS:
            opened.append((_CLOSERS[_OPENERS.index(token)], line))
        elif token in _CLOSERS and (not opened or opened.pop()[0] != token):
            return line
    return opened[-1][1] if opened else None


class _Parser:
    def __init__(self, source: str, names: dict[str, object]) -> None:
        self.names = names
        self.position = 0
        self.tokens: list[tuple[str, int]] = []
        line = 1
        for match in _TOKEN.finditer(source):
            if match["token"]:
                self.tokens.append((match["token"], line))
            line += match[0].count("\n")

    def peek(self) -> str:
        return self.tokens[self.position][0] if self.position < len(self.tokens) else ""

    def take(self) -> str:
        token = self.peek()
        self.position += 1
        return token

    def accept(self, *tokens: str) -> bool:
        return self.peek() in tokens and bool(self.take())

    def skip_rest(self) -> None:
        depth = 0
        while (token := self.peek()) and (depth or token not in _ENDS):
            depth += (token in _OPENERS) - (token in _CLOSERS)
            self.take()

    def value(self, depth: int) -> object:
        start = self.position
        unknown = Unknown(self.tokens[start][1] if self.peek() else 1)
        value = self.term(depth, unknown) if depth < MAX_DEPTH else unknown
        while (operator := self.peek()) in ("+", "??", "||") and self.take():
            right = self.term(depth, unknown)
            if operator != "+":  # A default stands in for an environment variable.
                value = right if isinstance(value, Unknown) or not value else value
            else:
                is_text = isinstance(value, str) and isinstance(right, str)
                value = f"{value}{right}"[:MAX_TEXT] if is_text else unknown
        if self.accept("satisfies", "as"):
            self.skip_rest()
        elif self.peek() not in _ENDS and self.tokens[self.position - 1][0] not in ("}", "]"):
            value = unknown
        if isinstance(value, Unknown):
            self.position = start
            self.skip_rest()
        return value

    def term(self, depth: int, unknown: Unknown) -> object:
        if self.peek() in _ENDS:
            return unknown
        token = self.take()
        if token in ("{", "["):
            return self.members(token == "{", depth + 1)
        if token == "(":
            value = self.value(depth + 1)
            return value if self.accept(")") and self.peek() != "=>" else unknown
        if token[0] in "\"'`":
            return self.string(token, depth, unknown)
        if token in ("true", "false", "null", "undefined") or token[0].isdigit():
            return "" if token in ("null", "undefined") else token
        path = [token]
        while self.accept("."):
            path.append(self.take())
        if _TRANSPARENT.fullmatch(".".join(path)) and self.accept("("):
            value = self.value(depth + 1)
            self.accept(",")
            is_whole = self.accept(")") and (not self.accept(".") or self.accept("default"))
            return value if is_whole else unknown
        found: object = self.names
        for key in path:
            found = found.get(key, unknown) if isinstance(found, dict) else unknown
        return found

    def string(self, token: str, depth: int, unknown: Unknown) -> object:
        text = token[1:-1].replace("${new Date().getFullYear()}", "%Y")  # Sphinx fills this in.
        parts = re.split(r"(?<!\\)\$\{([^{}]*)\}", text) if token[0] == "`" else [text]
        values = [_Parser(part, self.names).value(depth + 1) for part in parts[1::2]]
        if not all(isinstance(value, str) for value in values):
            return unknown
        parts[::2] = (re.sub(r"\\(u[\da-fA-F]{4}|.)", _unescaped, part) for part in parts[::2])
        parts[1::2] = map(str, values)
        return "".join(parts)[:MAX_TEXT]

    def members(self, is_object: bool, depth: int) -> object:
        found: dict[str, object] = {}
        items: list[object] = []
        while self.peek() and not self.accept(*_CLOSERS):
            start = self.position
            if self.accept("..."):
                spread = self.value(depth)
                found |= spread if isinstance(spread, dict) else {"...": spread}
                items += spread[:1000] if isinstance(spread, list) else [spread]
            elif not is_object:
                items.append(self.value(depth))
            else:
                key = self.take().strip("\"'")
                if not self.accept(":"):  # A shorthand, or a method.
                    self.position = start
                found[key] = self.value(depth)
            if not self.accept(",") and self.position == start:
                self.take()
        return found if is_object else items


def _unescaped(match: re.Match[str]) -> str:
    code = match[1]
    return chr(int(code[1:], 16)) if len(code) > 1 else {"n": "\n", "t": "\t"}.get(code, code)
