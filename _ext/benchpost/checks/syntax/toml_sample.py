"""TOML as documentation writes it: with ``...`` and placeholders."""

from __future__ import annotations

import re
import tomllib

from benchpost.checks.syntax import SampleError

_MAX_ALTERNATIVES = 20
_GAP_LINE = re.compile(r"^[ \t]*(?:\[?(?:\.{3}|…)\]?,?|\+{3}|\{%[^{}\n]*%\})[ \t]*$", re.MULTILINE)
_GAP_IN_TABLE = re.compile(r"(?:,|(?<=\{))[ \t]*(?:\.{2,3}|…)(?=[ \t]*\})")
_PLACEHOLDER = re.compile(r"\.{3}|…|<[^<>\n]+>|\$?\{\{[^{}\n]+\}\}|\$\{[^{}\n]+\}")
_REPEATED = re.compile(r"cannot (?:overwrite|declare)")
_BREAK = re.compile(r"\s*(?:#|$)")
_PLACE = re.compile(r" \(at (?:line (\d+), column \d+|end of document)\)$")


def validate(text: str) -> None:
    text = _GAP_IN_TABLE.sub("", _GAP_LINE.sub("", text))
    # A number is both a value and a bare key, and no two may be the same key.
    text = _PLACEHOLDER.sub(lambda match: str(match.start() + 1), text)
    lines, start = text.split("\n"), 0
    for _ in range(_MAX_ALTERNATIVES):
        try:
            _parse("\n" * start + "\n".join(lines[start:]))
            return
        except SampleError as error:
            # Set off by a comment or a blank line, a repeat is an alternative to the first.
            breaks = (n for n in range(error.line - 2, start, -1) if _BREAK.match(lines[n]))
            start = next(breaks, 0) if _REPEATED.match(error.message) else 0
            if not start:
                raise


def _parse(text: str) -> None:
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
