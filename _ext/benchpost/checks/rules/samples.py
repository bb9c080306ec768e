"""Find JSON, YAML and TOML samples that would not work if a reader copied them.

A sample may be a deliberate fragment. Each ``validate_*`` function allows for that, and raises
``SampleError`` at the first real mistake.
"""

from __future__ import annotations

import json
import re
import tomllib
from functools import partial
from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple

import yaml
from docutils import nodes

from benchpost.checks.rules.invisible import hidden_in_code
from benchpost.checks.source_lines import first_line_of_code
from benchpost.util import yamltree
from benchpost.util.problems import Kind, Problem

if TYPE_CHECKING:
    from collections.abc import Callable, Iterator

    from sphinx.environment import BuildEnvironment


MAX_DEPTH = 100


class SampleError(Exception):
    """What is wrong with a sample, on which of its lines (from 1), and what to do."""

    def __init__(self, line: int, message: str, remedy: str) -> None:
        super().__init__(line, message, remedy)
        self.line = line
        self.message = message
        self.remedy = remedy


def check_samples(
    env: BuildEnvironment, doctree: nodes.document
) -> Iterator[tuple[Problem, nodes.Node]]:
    """Report the first error in each JSON, YAML or TOML code block."""
    for block in doctree.findall(nodes.literal_block):
        language = str(block.get("fence_language") or block.get("language", "")).lower()
        # `literalinclude` sets "source", and may cut a file at any line.
        if language not in _LANGUAGES or block.get("source"):
            continue
        name, validate = _LANGUAGES[language]
        try:
            validate(sample_in(block.astext(), name))
        except SampleError as error:
            block["force"] = True  # Or the highlighter would warn of the same mistake.
            if any(map(hidden_in_code, block.astext().split("\n")[error.line - 1 : error.line])):
                continue  # The rule for invisible characters names the cause.
            line = first_line_of_code(block) + error.line - 1
            message = f"invalid {name}: {error.message}"
            yield Problem(Kind.INVALID_CODE, message, error.remedy, line), block


# A command goes on while a backslash or an open quote says so.
_SHELL = re.compile(
    r"^(?:\$|curl|cat|echo|kubectl) (?![ \t]*[:=])(?:'[^']*'|\\\n|.)*|^EOF$", re.MULTILINE
)
_EVENT_STREAM = re.compile(r"^(?:data: ?(?=[{\[])|event: .*(?=\ndata:))", re.MULTILINE)
_DIFF = re.compile(r'^(?:-[ \t"].*|\+(?=[ \t"]))', re.MULTILINE)

_AROUND = {"JSON": (_SHELL, _EVENT_STREAM, _DIFF), "TOML": (_SHELL, _DIFF), "YAML": (_SHELL,)}


def sample_in(block: str, language: str) -> str:
    """A block without the shell commands or diff markers around its sample. Lines do not move."""
    for pattern in _AROUND[language]:
        block = pattern.sub(lambda match: "\n" * match[0].count("\n"), block)
    return block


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


def validate_json(text: str, *, allow_trailing_commas: bool = False) -> None:
    """Check JSON that may lack its outer braces and hold comments, ``...`` and placeholders.

    No JSON library accepts those, so this uses its own parser, which is otherwise strict.
    """
    _JsonParser(list(_json_tokens(text)), allow_trailing_commas).sample()


def _json_tokens(text: str) -> Iterator[_Token]:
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


class _JsonParser:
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


_YAML_GAP = re.compile(r"\s*(?:[\[(<]?(?:\.{3}|…).*|\{\{[^{}]*\}\}\s*|\{%[^{}]*%\}\s*)")
_TEMPLATE_TAG = re.compile(r"\{\{[^{}\n]*\}\}|\{%[^{}\n]*%\}")
_FRONT_MATTER = re.compile(r"\s*---\n.*?\n---\n(?=\s*+(?![\w.-]+:\s|- |#.*?\n[\w.-]+:))", re.DOTALL)


def validate_yaml(text: str) -> None:
    """Check YAML that may hold ``...`` or template tags, or be the front matter of a page."""
    if front_matter := _FRONT_MATTER.match(text):
        text = front_matter[0]
    try:
        _parse_yaml(text.split("\n"), first_line=1)
    except SampleError:
        lines = text.split("\n")
        gaps = {number for number, line in enumerate(lines) if _YAML_GAP.fullmatch(line)}
        lines = ["" if n in gaps else _TEMPLATE_TAG.sub("x", line) for n, line in enumerate(lines)]
        try:
            _parse_yaml(lines, first_line=1)
        except SampleError:
            for start, end in _yaml_pieces(lines, gaps):
                _parse_yaml(lines[start:end], first_line=start + 1)


def _yaml_pieces(lines: list[str], gaps: set[int]) -> Iterator[tuple[int, int]]:
    """The ranges of lines to parse separately, since omitted lines may have opened any level."""
    start, level = 0, None
    for number, line in enumerate(lines):
        content = line.lstrip(" ")
        indent = len(line) - len(content)
        is_content = bool(content) and not content.startswith("#")
        if number in gaps or (is_content and start and level is not None and indent < level):
            yield start, number
            start, level = number + (number in gaps), None
        if is_content and level is None:
            level = indent
    yield start, len(lines)


def _parse_yaml(lines: list[str], first_line: int) -> None:
    depth = 0
    try:
        for event in yaml.parse("\n".join(lines), yamltree.LOADER):
            depth += isinstance(event, yaml.CollectionStartEvent)
            depth -= isinstance(event, yaml.CollectionEndEvent)
            if depth > MAX_DEPTH:
                message = f"values nest more than {MAX_DEPTH} deep"
                raise SampleError(first_line, message, "show a shallower part")
    except yaml.MarkedYAMLError as error:
        # An unclosed quote or a key with no colon is noticed only further down.
        is_noticed_late = "end of stream" in str(error.problem) or "':'" in str(error.problem)
        mark = (is_noticed_late and error.context_mark) or error.problem_mark
        line = min(mark.line if mark else 0, len(lines) - 1)
        remedy = "check the indentation, and quote text that holds ': ' or starts with a symbol"
        if lines[line].lstrip(" ").startswith("\t"):
            remedy = "indent with spaces, not tabs"
        raise SampleError(first_line + line, str(error.problem), remedy) from None
    except yaml.YAMLError:
        raise SampleError(first_line, "it holds a control character", "remove it") from None


_MAX_ALTERNATIVES = 20
_GAP_LINE = re.compile(r"^[ \t]*(?:\[?(?:\.{3}|…)\]?,?|\+{3}|\{%[^{}\n]*%\})[ \t]*$", re.MULTILINE)
_GAP_IN_TABLE = re.compile(r"(?:,|(?<=\{))[ \t]*(?:\.{2,3}|…)(?=[ \t]*\})")
_PLACEHOLDER = re.compile(r"\.{3}|…|<[^<>\n]+>|\$?\{\{[^{}\n]+\}\}|\$\{[^{}\n]+\}")
_REPEATED = re.compile(r"cannot (?:overwrite|declare)")
_BREAK = re.compile(r"\s*(?:#|$)")
_PLACE = re.compile(r" \(at (?:line (\d+), column \d+|end of document)\)$")


def validate_toml(text: str) -> None:
    """Check TOML that may hold ``...``, placeholders, and alternatives for one key."""
    text = _GAP_IN_TABLE.sub("", _GAP_LINE.sub("", text))
    # A number is both a value and a bare key, and no two may be the same key.
    text = _PLACEHOLDER.sub(lambda match: str(match.start() + 1), text)
    lines, start = text.split("\n"), 0
    for _ in range(_MAX_ALTERNATIVES):
        try:
            _parse_toml("\n" * start + "\n".join(lines[start:]))
            return
        except SampleError as error:
            # Set off by a comment or a blank line, a repeat is an alternative to the first.
            breaks = (n for n in range(error.line - 2, start, -1) if _BREAK.match(lines[n]))
            start = next(breaks, 0) if _REPEATED.match(error.message) else 0
            if not start:
                raise


def _parse_toml(text: str) -> None:
    try:
        tomllib.loads(text)
    except RecursionError:
        raise SampleError(1, "values nest too deeply", "show a shallower part") from None
    except ValueError as error:
        place = _PLACE.search(str(error))
        line = int(place[1]) if place and place[1] else text.rstrip().count("\n") + 1
        message = _PLACE.sub("", str(error))
        remedy = "write each key once, as key = value, with text in quotes and commas in lists"
        raise SampleError(line, message[:1].lower() + message[1:], remedy) from None


_LANGUAGES: dict[str, tuple[str, Callable[[str], None]]] = {
    "json": ("JSON", validate_json),
    "jsonl": ("JSON", validate_json),
    "jsonc": ("JSON", partial(validate_json, allow_trailing_commas=True)),
    "yaml": ("YAML", validate_yaml),
    "yml": ("YAML", validate_yaml),
    "toml": ("TOML", validate_toml),
}
