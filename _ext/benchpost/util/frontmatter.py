"""The YAML block at the top of a Markdown page."""

from __future__ import annotations

import re
from dataclasses import dataclass, field

from benchpost.util import yamltree
from benchpost.util.problems import InputError, Kind, Problem
from benchpost.util.yamltree import Fields, Scalar

_OPENING = re.compile(r"\s*?^-{3,}[ \t]*\n", re.MULTILINE)
_CLOSING = re.compile(r"^(?:-{3,}|\.{3})[ \t]*(?:\n|\Z)", re.MULTILINE)
_FIRST_KEY = re.compile(r"\s*[\w-]+:(?:\s|\Z)")
# Only the usual keys: "Note: text" above a rule is a heading, not forgotten front matter.
_USUAL_KEY = re.compile(r"^(?:title|date|draft|layout|tags|authors?|permalink):", re.MULTILINE)


@dataclass(frozen=True)
class FrontMatter:
    """``is_readable`` is false when there is a block but nothing can be known of its content."""

    fields: Fields = field(default_factory=Fields)
    line_count: int = 0
    problems: tuple[Problem, ...] = ()
    is_readable: bool = True

    def text(self, key: str) -> str:
        """The value of a key, or "" if it is absent, empty or not a scalar."""
        value = self.fields.get(key)
        return value.strip() if isinstance(value, Scalar) else ""


def parse(source: str) -> FrontMatter:
    """Read the front matter of a page whose lines end in LF."""
    if opening := _OPENING.match(source):
        return _parse_block(source, opening.end())
    if _FIRST_KEY.match(source) and (closing := _CLOSING.search(source)):
        block = source[: closing.start()]
        if _USUAL_KEY.search(block) and "\n\n" not in block.strip():
            remedy = "add a line '---' at the top"
            problem = Problem(Kind.FRONT_MATTER, "front matter lacks its opening line", remedy, 1)
            return _parse_block(source, 0, problem)
    return FrontMatter()


def _parse_block(source: str, start: int, *known: Problem) -> FrontMatter:
    has_keys = bool(_FIRST_KEY.match(source, start))
    closing = _CLOSING.search(source, start)
    if not closing:
        if not has_keys:
            return FrontMatter()  # The page starts with a horizontal rule.
        remedy = "add a line '---' after its last key"
        problem = Problem(Kind.FRONT_MATTER, "front matter is never closed", remedy, 1)
        return FrontMatter(problems=(problem,), is_readable=False)
    line_count = source.count("\n", 0, closing.start()) + 1
    problems = list(known)
    try:
        value = yamltree.load(
            source[start : closing.start()],
            Kind.FRONT_MATTER,
            first_line=source.count("\n", 0, start) + 1,
            on_repeated_key=problems.append,
        )
    except InputError as error:
        return FrontMatter(Fields(), line_count, (*problems, error.problem), is_readable=False)
    if isinstance(value, Fields):
        return FrontMatter(value, line_count, tuple(problems))
    if not source[start : closing.start()].strip() or source.startswith("#", start):
        return FrontMatter(Fields(), line_count)
    if source.startswith("\n", start):
        return FrontMatter()  # Prose between two horizontal rules.
    remedy = "write lines of 'key: value', with a space after the colon"
    problem = Problem(Kind.FRONT_MATTER, "front matter has no keys", remedy, value.line)
    return FrontMatter(Fields(), line_count, (problem,), is_readable=False)
