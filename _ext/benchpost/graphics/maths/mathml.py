"""Split a formula into rows, and convert them to MathML Core through math-core."""

from __future__ import annotations

import html
import re
from dataclasses import dataclass, field
from functools import cache
from itertools import accumulate
from typing import TYPE_CHECKING
from xml.etree import ElementTree

from benchpost.graphics.maths.dialect import for_math_core
from benchpost.graphics.maths.tex import (
    BLANK_LINE,
    NEW_ROW,
    Stream,
    cut,
    depths,
    error,
    join,
    split,
)

if TYPE_CHECKING:
    from collections.abc import Callable, Mapping

    from math_core import LatexToMathML

MAX_DEPTH = 40

_DISPLAY = re.compile(
    r"\\begin\{(equation|displaymath|multline|gather|align|alignat|flalign|eqnarray)(\*?)\}"
)
_ONE_NUMBER = ("equation", "displaymath", "multline")

MAX_COMMANDS = 1_000
MAX_ELEMENT_DEPTH = 100

# math-core takes only some ASCII in a tag, so each row's is put in afterwards.
_TAG_PLACE = "benchposttag"
_NAMED_ENTITY = re.compile(r"&(?!(?:amp|lt|gt|quot);)[A-Za-z]+;")

_PLACE = "benchpostoperator"
_HELD = re.compile(rf"<m[io]\b[^>]*>{_PLACE}(\d+)</m[io]>")
_ROOT = re.compile(r"</?math\b[^>]*>")
_NOT_IN_A_NAME = re.compile(r"[_^]|\\(?!text$)[A-Za-z]+")

# Chromium leaves these short of their argument, so the stylesheet draws them there.
_WIDE_MARKS = {
    "\u0332": "bar",
    "→": "right",
    "←": "left",
    "↔": "both",
    "~": "tilde",
    "ˇ": "check",
    "\u030c": "check",
}
_RULE_ABOVE = re.compile(r"border-top:([^;]*);")


@dataclass
class Row:
    """One row of a formula, with its number and labels."""

    tokens: list[str] = field(default_factory=list)
    labels: list[str] = field(default_factory=list)
    wants_number: bool = False
    tag: str | None = None
    r"""The author's ``\tag``, as TeX, or the number that the page gave the row."""
    is_tag_bare: bool = False


def parse_rows(tokens: list[str]) -> list[Row]:
    """Split a formula into rows. It stays one row unless each line can have its own number."""
    if any(depth > MAX_DEPTH for _, depth in depths(tokens)):
        raise error(f"it is nested over {MAX_DEPTH} levels deep", "split it")
    if unclosed := tokens.count("{") - tokens.count("}"):
        raise error('a "{" is never closed' if unclosed > 0 else 'a "}" closes nothing')
    name, is_numbered, body = _unwrap(tokens)
    # Sphinx's {math} directive starts a new equation at a blank line.
    lines = cut(body, NEW_ROW) if name else cut(body, NEW_ROW, BLANK_LINE)
    lines = [line for line in lines if join(line).strip()]
    if name == "eqnarray":
        lines = [_as_two_columns(line) for line in lines]
    if (name and name not in _ONE_NUMBER) or body.count(r"\tag") > 1:
        return [_row(line, is_numbered) for line in lines] or [Row()]
    return [_row([token for line in lines for token in (NEW_ROW, " ", *line)][2:], is_numbered)]


def _unwrap(tokens: list[str]) -> tuple[str, bool, list[str]]:
    """The amsmath environment that is the whole formula, whether it is numbered, and its body."""
    outermost = [token for token, depth in depths(tokens) if depth <= 0 and not token.isspace()]
    opening = _DISPLAY.fullmatch(outermost[0]) if len(outermost) == 2 else None
    if not opening or outermost[1] != opening[0].replace("begin", "end"):
        return "", False, tokens
    end = len(tokens) - 1 - tokens[::-1].index(outermost[1])
    body = Stream(tokens[tokens.index(opening[0]) + 1 : end])
    if opening[1] == "alignat":
        body.argument(opening[0])
    return opening[1], not opening[2] and opening[1] != "displaymath", list(body)


def _as_two_columns(line: list[str]) -> list[str]:
    first, *others = cut(line, "&")
    return [*first, "&", *(token for cell in others for token in cell)]


def _row(tokens: list[str], is_numbered: bool) -> Row:
    row, stream = Row(wants_number=is_numbered), Stream(tokens)
    for token in stream:
        if token == r"\tag":
            if row.tag is not None:
                raise error(r'one equation has a second "\tag"', r"use \begin{align} for rows")
            row.is_tag_bare = stream.skip("*")
            row.tag = join(stream.argument(token))
        elif token == r"\label":
            row.labels.append(join(stream.argument(token)).strip())
        elif token in (r"\nonumber", r"\notag"):
            row.wants_number = False
        else:
            row.tokens.append(token)
    return row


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
    mathml = _convert_with_operators(tokens, lambda tex: _run(tex, display))
    for tag in tags:
        mathml = mathml.replace(_TAG_PLACE, html.escape(tag), 1)
    return _repair(_NAMED_ENTITY.sub(lambda entity: html.unescape(entity[0]), mathml))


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
    """Wrap line breaks and columns in an environment, which math-core requires."""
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


def _convert_with_operators(tokens: list[str], run: Callable[[str], str]) -> str:
    """Convert TeX with ``run``, allowing limits on an operator that is itself a formula.

    math-core puts limits only on a plain name. Any other operator is converted separately, while a
    placeholder name stands in for it.
    """
    stream, result, operators = Stream(tokens), [], list[str]()
    for token in stream:
        if token not in (r"\mathop", r"\operatorname"):
            result.append(token)
            continue
        star = "*" if token == r"\mathop" or stream.skip("*") else ""
        body = stream.operand(token)
        if token == r"\mathop" or any(map(_NOT_IN_A_NAME.fullmatch, body)):
            body = body if token == r"\mathop" else [r"\mathrm", "{", *body, "}"]
            operators.append(_ROOT.sub("", _convert_with_operators(body, run)))
            body = [f"{_PLACE}{len(operators) - 1}"]
        result += [r"\operatorname", *star, "{", *body, "}"]
    return _HELD.sub(lambda held: _operator(operators, int(held[1])), run(join(result)))


def _operator(operators: list[str], index: int) -> str:
    return f"<mrow>{''.join(operators[index : index + 1])}</mrow>"


def _repair(mathml: str) -> str:
    """Fix MathML that browsers draw wrongly: wide accents, and the bottom rule of a table."""
    if " accent" not in mathml and "border-top" not in mathml:
        return mathml
    root = ElementTree.fromstring(mathml)
    for element in root.iter():
        if element.tag == "mtable":
            _fix_bottom_rule(element)
        elif "true" in (element.get("accent"), element.get("accentunder")) and len(element) == 2:
            mark = element[1]
            if mark.text in _WIDE_MARKS and mark.get("stretchy") != "false":
                element.set("data-bp-mark", _WIDE_MARKS[mark.text])
    return ElementTree.tostring(root, "unicode", short_empty_elements=False)


def _fix_bottom_rule(table: ElementTree.Element) -> None:
    r"""A closing ``\hline`` comes as one more row, of a single empty cell."""
    if len(table) < 2 or len(table[-1]) != 1 or len(cell := table[-1][0]):
        return
    if rule := _RULE_ABOVE.search(cell.get("style", "")):
        del table[-1]
        table.set("style", f"{table.get('style', '')}border-bottom:{rule[1]};")
