"""Find where the JavaScript in MDX starts and ends."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from benchpost.importer.code import Code

if TYPE_CHECKING:
    from collections.abc import Callable

MAX_NESTING = 24

QUOTED = r""""[^"]*+"|'[^']*+'"""
BRACED = r"\{[^{}]*+\}"
for _ in range(MAX_NESTING):
    BRACED = rf"""\{{(?:`[^`]*+`|"(?:[^"\\\n]|\\.)*+"|[^{{}}]|{BRACED})*+\}}"""
FORMULA = r"\$\$[^$]*\$\$|\$[^$\n]+\$"

_IMPORT = r"import\s+(?:[\w{*][^'\";]{0,999}?\sfrom\s*)?['\"][^'\"\n]+['\"];?[ \t]*"
_STATEMENT = re.compile(
    rf"^(?:(?:{_IMPORT})++(?://.*)?$"
    r"|(?P<export>export\s+(?:const|let|var|function|async|class|default)\b))",
    re.MULTILINE,
)
_PART = re.compile(
    r"""`[^`]*+`|"[^"\n]*+"|(?<!\w)'[^'\n]*+'|(?P<opens>[({\[])|(?P<closes>[)}\]])"""
    r"|(?P<gap>\n(?=[ \t]*\n)|\Z)"
)


def without_statements(text: str, take: Callable[[str], None]) -> str:
    """Hand each ``import`` and ``export`` to ``take``, and leave its lines blank."""
    code = Code(text, has_indented_code=False) if _STATEMENT.search(text) else ()
    parts, done = [], 0
    for match in _STATEMENT.finditer(text):
        if match.start() >= done and match.start() not in code:
            end = _end_of_export(text, match.end()) if match["export"] else match.end()
            statement = text[match.start() : end]
            for one in [statement] if match["export"] else re.findall(_IMPORT, statement):
                take(one)
            parts += [text[done : match.start()], "\n" * statement.count("\n")]
            done = end
    return "".join([*parts, text[done:]])


def _end_of_export(text: str, start: int) -> int:
    """The first blank line outside all brackets or, if one stays open, the first of all."""
    depth, gaps = 0, []
    following = _STATEMENT.search(text, start)  # None stands inside another.
    for part in _PART.finditer(text, start, following.start() if following else len(text)):
        depth += bool(part["opens"]) - bool(part["closes"])
        if part["gap"] is not None:
            if depth <= 0:
                return part.start()
            gaps.append(part.start())
    return gaps[0]
