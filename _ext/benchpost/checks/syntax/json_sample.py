"""JSON as documentation writes it.

A sample may lack its outer braces, and hold comments, ``...`` and placeholders. No JSON library
reads that, so this is a small parser of its own, which is strict about everything else.
"""

from __future__ import annotations

import json
import re
from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple

from benchpost.checks.syntax import SampleError

if TYPE_CHECKING:
    from collections.abc import Iterator

MAX_DEPTH = 100

_TOKEN = re.compile(
    r"""
    (?P<space>\s+)
  | (?P<comment>//.*|\#.*|/\*(?s:.*?)(?:\*/|\Z)|\([^()\n]*\))
  | (?P<gap>(?:\.{2,}|…)(?:[ \w]*(?:\.{3}|…)|[ \w]*$)?|"(?:\.{3}|…)"(?!\s*:)|[.⋮](?=[ ]*$)|etc\b\.*)
  | (?P<string>"(?:[^"\\\n]|\\.)*")
  | (?P<placeholder><[^<>\n]+>+|\$?\{\{[^{}\n]+\}\}|\{%[^{}\n]+%\}|\$\{[^{}\n]+\}|\$\w+|\{\w+\})
  | (?P<word>[-+.]?\w(?:[\w+-]|\.(?!\.))*)
  | (?P<mark>.)
    """,
    re.VERBOSE | re.MULTILINE,
)
# What introduces a sample: ``config = `` or the head of an HTTP message.
_PREAMBLE = re.compile(
    r"\s*+(?:[\w. ]++=(?=\s*[{\[])|(?:GET|POST|PUT|PATCH|DELETE|HTTP/\S+) .*(?:\n[\w-]+: .*)*)"
)
_LITERAL = re.compile(r"true|false|null|-?(?:0|[1-9][0-9]*)(?:\.[0-9]+)?(?:[eE][-+]?[0-9]+)?")
_STAND_IN = re.compile(
    r"[A-Z][A-Z0-9]*|[a-z]|x+|[^\W\d]\w*_\w+"
    r"|(?i:str(?:ing)?|int(?:eger)?|float|number|bool(?:ean)?|object|array|list|dict|any|value)"
)
_MISSPELT = {"true": "true", "false": "false"} | dict.fromkeys(
    ("null", "none", "nil", "undefined", "nan"), "null"
)
_CLOSERS = {"{": "}", "[": "]"}


class _Token(NamedTuple):
    kind: str
    text: str
    line: int

    @property
    def shown(self) -> str:
        text = self.text if len(self.text) <= 40 else f"{self.text[:39]}…"
        return text if self.kind == "string" else f"'{text}'"


def validate(text: str, *, allow_trailing_commas: bool = False) -> None:
    _Parser(list(_tokens(text)), allow_trailing_commas).sample()


def _tokens(text: str) -> Iterator[_Token]:
    start = preamble.end() if (preamble := _PREAMBLE.match(text)) else 0
    line = last_line = text.count("\n", 0, start) + 1
    for match in _TOKEN.finditer(text, start):
        kind, word = str(match.lastgroup), match[0]
        if kind == "comment" and ("..." in word or "…" in word):
            kind = "elision"
        elif kind == "comment" and line > last_line:
            kind = "remark"  # On a line of its own, it may stand for further members.
        if kind not in ("space", "comment"):
            yield _Token(kind, word, last_line := line)
        line += word.count("\n")
    yield _Token("end", "", last_line)


class _Parser:
    def __init__(self, tokens: list[_Token], allow_trailing_commas: bool) -> None:
        self.tokens = [token for token in tokens if token.kind not in ("elision", "remark")]
        self.position = 0
        self.after_elision = {
            following for token, following in pairwise(tokens) if token.kind in ("gap", "elision")
        }
        self.after_remark = {after for token, after in pairwise(tokens) if token.kind == "remark"}
        self.starts_midway = tokens[0].kind in ("gap", "elision")
        # A list of choices, such as [true|false], makes it a summary that nobody can copy.
        self.allow_trailing_commas = allow_trailing_commas or any(t.text == "|" for t in tokens)

    @property
    def next(self) -> _Token:
        return self.tokens[self.position]

    def take(self) -> _Token:
        token = self.next
        self.position += token.kind != "end"
        return token

    def skip(self, text: str) -> bool:
        return self.next.text == text and bool(self.take())

    def sample(self) -> None:
        """Whole values, or the members of an object without its braces."""
        while self.next.kind != "end":
            if self.next.kind == "gap" or (self.starts_midway and self.next.text in ("}", "]")):
                self.take()
                self.skip(",")
            elif self.next.kind != "mark" and self.tokens[self.position + 1].text in (":", "="):
                self.member(depth=0)
                if not self.skip(",") and self.next.kind == "string":
                    raise self.missing_comma()
            else:
                self.value(depth=0)
                self.skip(",")

    def member(self, depth: int) -> None:
        key = self.take()
        if key.kind == "placeholder" and self.next.text != ":":
            return
        if key.kind == "word":
            raise SampleError(key.line, f"the key {key.shown} has no quotes", 'put it in "…"')
        if key.kind == "string":
            _check_string(key)
        elif key.kind != "placeholder":
            raise _unexpected(key, "a key")
        if not self.skip(":"):
            raise SampleError(key.line, f"no ':' follows {key.shown}", 'write "key": value')
        self.value(depth)

    def value(self, depth: int) -> None:
        while True:
            token = self.take()
            if token.text in _CLOSERS:
                self.contents(token, depth + 1)
            elif token.kind == "string":
                _check_string(token)
            elif token.kind == "word":
                if "|" not in (self.next.text, self.tokens[self.position - 2].text):
                    _check_word(token)
            elif token.kind not in ("placeholder", "gap"):
                raise _unexpected(token, "a value")
            if not self.skip("|"):
                return

    def contents(self, opener: _Token, depth: int) -> None:
        if depth > MAX_DEPTH:
            message = f"values nest more than {MAX_DEPTH} deep"
            raise SampleError(opener.line, message, "show a shallower part")
        closer = _CLOSERS[opener.text]
        item = self.member if closer == "}" else self.value
        while not self.skip(closer):
            if self.next.kind == "end":
                if self.next in self.after_elision:
                    return
                message = f"a '{opener.text}' is never closed"
                raise SampleError(self.next.line, message, f"add the missing '{closer}'")
            if self.next.kind == "gap":
                self.take()
                self.skip(",")
            else:
                item(depth)
                self.separator(closer)

    def separator(self, closer: str) -> None:
        last = self.tokens[self.position - 1]
        if self.skip(","):
            is_excused = self.allow_trailing_commas or self.next in self.after_elision
            is_excused |= self.next in self.after_remark
            if self.next.text == closer and not is_excused:
                message = f"a comma comes before the closing '{closer}'"
                raise SampleError(self.next.line, message, f"remove it, after {last.shown}")
        elif self.next.kind == "mark" and self.next.text not in (closer, *_CLOSERS):
            raise _unexpected(self.next, f"',' or '{closer}'")
        elif self.next.text != closer and not {last.kind, self.next.kind} & {"gap", "end"}:
            raise self.missing_comma()

    def missing_comma(self) -> SampleError:
        last = self.tokens[self.position - 1]
        message = f"a comma is missing before {self.next.shown}"
        return SampleError(self.next.line, message, f"add one after {last.shown}")


def _check_string(token: _Token) -> None:
    try:
        json.loads(token.text, strict=False)  # Markdown may have turned spaces into tabs.
    except ValueError:
        message = f"{token.shown} has an unknown escape"
        raise SampleError(token.line, message, "write each backslash twice") from None


def _check_word(token: _Token) -> None:
    if _LITERAL.fullmatch(token.text):
        return
    if right := _MISSPELT.get(token.text.lower()):
        raise SampleError(token.line, f"{token.shown} is not a JSON value", f"write {right}")
    if not _STAND_IN.fullmatch(token.text):
        remedy = 'put text in "…", a placeholder in <…>, and write numbers as 0.5 or 1e9'
        raise SampleError(token.line, f"{token.shown} is not a JSON value", remedy)


def _unexpected(token: _Token, wanted: str) -> SampleError:
    if token.text in ("'", "‘", "’", "“", "”", "`"):
        return SampleError(token.line, f"text is quoted with {token.text}", 'use " instead')
    if token.text == '"':
        return SampleError(token.line, "a string is never closed", 'end it with " on its line')
    found = "the sample ends" if token.kind == "end" else f"{token.shown} stands"
    remedy = "check the commas and brackets around it"
    return SampleError(token.line, f"{found} where {wanted} should be", remedy)
