"""Rows of TeX to MathML Core, through math-core."""

from __future__ import annotations

import html
import re
from functools import cache
from itertools import accumulate
from typing import TYPE_CHECKING

from benchpost.graphics.maths import operators
from benchpost.graphics.maths.dialect import for_math_core
from benchpost.graphics.maths.repairs import repaired
from benchpost.graphics.maths.tokens import NEW_ROW, Stream, cut, error, join, split

if TYPE_CHECKING:
    from collections.abc import Mapping

    from math_core import LatexToMathML

    from benchpost.graphics.maths.formula import Row

MAX_COMMANDS = 1_000
MAX_ELEMENT_DEPTH = 100

# math-core takes only some ASCII in a tag, so each row's is put in afterwards.
_TAG_PLACE = "benchposttag"
_NAMED_ENTITY = re.compile(r"&(?!(?:amp|lt|gt|quot);)[A-Za-z]+;")


@cache
def _converter() -> LatexToMathML:
    from math_core import LatexToMathML

    return LatexToMathML(fancy_error=False, allow_unreliable_rendering=True)


def convert(rows: list[Row], *, display: bool, numbers: Mapping[str, str]) -> str:
    r"""One ``<math>`` element, which is also valid XML. ``numbers`` serves ``\eqref``."""
    tags = [_shown_tag(row) for row in rows if row.tag is not None]
    lines = [for_math_core(_with_references(row.tokens, numbers)) for row in rows]
    if tags:
        tokens = _tagged(rows, lines)
    else:
        tokens = _stacked([token for line in lines for token in (NEW_ROW, " ", *line)][2:])
    mathml = operators.convert(tokens, lambda tex: _run(tex, display))
    for tag in tags:
        mathml = mathml.replace(_TAG_PLACE, html.escape(tag), 1)
    return repaired(_NAMED_ENTITY.sub(lambda entity: html.unescape(entity[0]), mathml))


def tag_text(tag: str) -> str:
    """A tag's TeX as plain text."""
    tag = tag.replace("$", "")
    if "\\" not in tag:
        return re.sub(r"[{}]", "", tag).strip()
    mathml = _run(join(for_math_core(split(tag))), display=False)
    return html.unescape(re.sub(r"<[^>]*>", "", mathml))


def _shown_tag(row: Row) -> str:
    text = tag_text(row.tag or "")
    return text if row.is_tag_bare else f"({text})"


def _with_references(tokens: list[str], numbers: Mapping[str, str]) -> list[str]:
    stream, result = Stream(tokens), []
    for token in stream:
        if token not in (r"\eqref", r"\ref"):
            result.append(token)
            continue
        label = join(stream.argument(token)).strip()
        if label not in numbers:
            message = f'no numbered equation on this page has the label "{label}"'
            raise error(message, rf"add \label{{{label}}} to one")
        number = numbers[label] if token == r"\ref" else f"({numbers[label]})"
        result += [r"\text", "{", *number, "}"]
    return result


def _has_columns(tokens: list[str]) -> bool:
    return len(cut(tokens, "&")) > 1


def _stacked(tokens: list[str]) -> list[str]:
    """math-core ignores a line break, and refuses a column, that is in no environment."""
    if len(cut(tokens, NEW_ROW, "&")) == 1:
        return tokens
    name = "aligned" if _has_columns(tokens) else "gathered"
    return [rf"\begin{{{name}}}", *tokens, rf"\end{{{name}}}"]


def _tagged(rows: list[Row], lines: list[list[str]]) -> list[str]:
    if len(lines) == 1:
        lines = [_stacked(lines[0])]
    name = "align*" if any(map(_has_columns, lines)) else "gather*"
    body = []
    for row, line in zip(rows, lines, strict=True):
        body += [NEW_ROW, " ", *line, *([] if row.tag is None else [rf"\tag*{{{_TAG_PLACE}}}"])]
    return [rf"\begin{{{name}}}", *body[2:], rf"\end{{{name}}}"]


def _run(tex: str, display: bool) -> str:
    from math_core import LatexError

    # Commands nest without braces too, and math-core's parser would overflow the stack.
    if len(re.findall(r"\\[A-Za-z]", tex)) > MAX_COMMANDS:
        raise error(f"it is over the limit of {MAX_COMMANDS:,} commands", "split it")
    try:
        mathml: str = _converter().convert_with_local_state(tex, displaystyle=display)
    except LatexError as failure:
        offset, _, reason = str(failure).partition(": ")
        reason = reason[:1].lower() + reason[1:].rstrip(".")
        if reason.startswith("unknown command"):
            raise error(reason, r"correct it, or define it with \newcommand") from failure
        near = tex[int(offset) :][:20].strip() if offset.isdigit() else ""
        raise error(f'{reason}, at "{near}"' if near else reason) from failure
    steps = (-1 if closing else 1 for closing in re.findall(r"<(/?)[^>]*(?<!/)>", mathml))
    if max(accumulate(steps)) > MAX_ELEMENT_DEPTH:
        raise error("it is nested too deeply", "split it")
    return mathml
