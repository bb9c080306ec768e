"""YAML as documentation writes it: with ``...``, template tags, or a page after front matter."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

import yaml

from benchpost.checks.syntax import SampleError

if TYPE_CHECKING:
    from collections.abc import Iterator

MAX_DEPTH = 100

_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_GAP = re.compile(r"\s*(?:[\[(<]?(?:\.{3}|…).*|\{\{[^{}]*\}\}\s*|\{%[^{}]*%\}\s*)")
_TEMPLATE_TAG = re.compile(r"\{\{[^{}\n]*\}\}|\{%[^{}\n]*%\}")
_FRONT_MATTER = re.compile(r"\s*---\n.*?\n---\n(?=\s*+(?![\w.-]+:\s|- |#.*?\n[\w.-]+:))", re.DOTALL)


def validate(text: str) -> None:
    if front_matter := _FRONT_MATTER.match(text):
        text = front_matter[0]
    try:
        _parse(text.split("\n"), first_line=1)
    except SampleError:
        lines = text.split("\n")
        gaps = {number for number, line in enumerate(lines) if _GAP.fullmatch(line)}
        lines = ["" if n in gaps else _TEMPLATE_TAG.sub("x", line) for n, line in enumerate(lines)]
        try:
            _parse(lines, first_line=1)
        except SampleError:
            for start, end in _pieces(lines, gaps):
                _parse(lines[start:end], first_line=start + 1)


def _pieces(lines: list[str], gaps: set[int]) -> Iterator[tuple[int, int]]:
    """Runs of lines that stand alone. What is left out may have opened any level."""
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


def _parse(lines: list[str], first_line: int) -> None:
    depth = 0
    try:
        for event in yaml.parse("\n".join(lines), _LOADER):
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
