"""Report markup that readers would see as plain text: other generators' syntax, and TeX."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING
from urllib.parse import unquote

from benchpost.markdown.rules.lookalikes import keep_as_text
from benchpost.markdown.rules.variables import find_unfilled_variable
from benchpost.markdown.tokens import line_of, report
from benchpost.util.math_delimiters import MATH, is_plainly_math
from benchpost.util.problems import Kind, Problem
from benchpost.util.urls import ABSOLUTE

if TYPE_CHECKING:
    from collections.abc import Iterator

    from markdown_it.rules_core import StateCore
    from markdown_it.rules_inline import StateInline
    from markdown_it.token import Token


@dataclass(frozen=True)
class _Syntax:
    name: str
    triggers: tuple[str, ...]
    """A page with none of these need not be searched."""
    pattern: str
    """The message quotes its group ``what``."""
    remedy: str = "write it in Markdown, or convert the site with 'benchpost import'"
    kind: Kind = Kind.MARKUP


LIQUID_REMEDY = "write it in Markdown, or put it in `backticks` if it is meant to be shown"

_NOT_PROSE = "\ufffc"
_MATH_REMEDY = "write $x$ with no space inside the dollars, or put $$ on lines of their own"
_DOLLARS = _Syntax(
    "the formula",
    ("$",),
    r"(?P<what>(?<![\w$])(\$\$?)(?P<tex>[^$\ufffc]{1,500})\2(?![\w{]))",
    _MATH_REMEDY,
    Kind.MATH,
)
_SYNTAXES = (
    _Syntax("the Hugo shortcode", ("{{<", "{{%"), r"(?P<what>\{\{[<%]\s*[\w.-][\w./-]*)"),
    _Syntax(
        "the MDX",
        ("import ", "export ", "{/*"),
        r"""^(?P<what>import (?=(?:[\w{},*\s]{1,500} from )?["'][^"'\n]+["'];?$)\S+"""
        r"|export (?:const \w+(?= =)|function \w+(?=\())|\{/\*)",
    ),
    _Syntax(
        "the tag",
        ("<",),
        r"(?P<what>^<[A-Z][a-z][\w.]*(?=\s+[\w-]+=[\"'{]|\s*/>$)|^<[A-Z][a-z]\w*(?=>$(?s:.*)^</[A-Z])"
        r"|(?<!\{\{)<\w+(?=\s[^<>]{0,500}(?:=\{|\bsrc=[\"'“])))",
        "write it in Markdown or valid HTML, or convert the site with 'benchpost import'",
    ),
    _Syntax(
        "the MkDocs syntax",
        ("-8<-", "/// ", ":material-", ":octicons-", ":fontawesome-", ":simple-", "*[", "[TOC]"),
        r"(?P<what>^-+8<-+|^/{3,} [a-z]+(?=$| \|)|^\*\[[^\]\n]+\]:|^\[TOC\]$"
        r"|:(?:material|octicons|fontawesome|simple)-(?=[a-z0-9-]+:))",
    ),
    _Syntax(
        "the box",
        ("!!! ", "??? ", "???+ "),
        r"^(?P<what>(?:!!!|\?\?\?\+?) (?:note|info|tip|warning|danger|example))$",
        "indent its text by four spaces",
    ),
    _Syntax(
        "the picture",
        ("![",),
        r"(?P<what>!\[[^\[\]]{0,500}\]\([^()\n]{1,500}\.(?i:png|jpe?g|gif|svg|webp|avif)\)?)",
        "leave a blank line between it and any HTML, and write %20 for a space in its address",
    ),
    _Syntax(
        "the table with the line",
        ("|",),
        r"^(?P<what>\|? *:?--+:? *\|[-:| ]*)$",
        "give that line as many cells as the header, and leave a blank line above the table",
    ),
    # Only these tags, which stand for content: others may be the subject of a page.
    _Syntax(
        "the Liquid",
        ("{%",),
        r"(?P<what>\{%-?\s*(?:include(?:_relative|_cached)?|highlight|link|post_url|gist)(?= +\w))",
        LIQUID_REMEDY,
        Kind.LIQUID,
    ),
    _DOLLARS,
    _Syntax(
        "the TeX",
        ("$$", "\\begin{"),
        r"^(?P<what>\$\$(?=$|\s*\\[a-z])|\\begin\{(?:equation|align|gather|multline|eqnarray)\*?\})",
        _MATH_REMEDY,
        Kind.MATH,
    ),
)
_SHORTCODE = re.compile(r"\{\{[<%](?:(?!\{\{).){1,2000}?[>%]\}\}", re.DOTALL)
_CODE_TAGS = frozenset({"code", "kbd", "pre", "samp", "tt"})
_LINES_IN_TAGS = 10
_BLOCK_MARK = re.compile(r"\s*(?:[-+*>#]|\d+[.)]) ")


def shortcode(state: StateInline, silent: bool) -> bool:
    """Keep a Hugo shortcode as text, where ``{{<figure>}}`` would be read as HTML."""
    return keep_as_text(_SHORTCODE, state, silent)


def report_leftovers(state: StateCore) -> None:
    """Warn once of each piece of markup that has stayed text, and of variables in links."""
    syntaxes = [one for one in _SYNTAXES if any(trigger in state.src for trigger in one.triggers)]
    has_variables = "{{" in state.src
    if not syntaxes and not has_variables:
        return
    triggers = (trigger for one in syntaxes for trigger in one.triggers)
    any_trigger = re.compile("|".join(map(re.escape, triggers)))
    lines = state.src.split("\n")
    places: dict[Problem, list[int]] = {}
    for before, token in zip([None, *state.tokens], state.tokens, strict=False):
        if not token.children or (before and before.type == "preformatted_open"):
            continue
        if not has_variables and not any_trigger.search(token.content):
            continue
        text, first = "".join(_prose(token.children)), line_of(token)
        found = list(_in_text(text, syntaxes))
        found += _cut_formula(text, first, lines)
        found += _in_addresses(token.children, first) if has_variables else ()
        for problem, written, offset in found:
            # What is escaped in the source is meant to be shown.
            unescaped = re.compile(rf"(?<![\\`]){re.escape(written)}")
            nearby = enumerate(lines[(at := first + offset) : at + _LINES_IN_TAGS], at)
            if hits := [number for number, line in nearby if unescaped.search(line)]:
                places.setdefault(problem, []).append(hits[0])
    for problem, numbers in places.items():
        if problem.kind is Kind.LIQUID:  # Worded as in "check", so baselines match.
            for number in numbers:
                report(state, problem, number)
            continue
        more = f" ({len(numbers)} times on this page)" if len(numbers) > 1 else ""
        report(state, replace(problem, message=problem.message + more), numbers[0])


def _prose(children: list[Token]) -> Iterator[str]:
    in_code = 0
    for child in children:
        if child.tag in _CODE_TAGS:
            in_code += child.nesting
        if child.type.endswith("break"):
            yield "\n"
        elif child.type == "text" and not in_code:
            yield child.content
        elif child.type.startswith(("em_", "strong_")):
            yield child.markup  # In TeX that was not read as such, these are indices and stars.
        elif not child.nesting:
            yield _NOT_PROSE


def _in_text(text: str, syntaxes: list[_Syntax]) -> Iterator[tuple[Problem, str, int]]:
    """Each problem, with text that its source line must hold and its line in ``text``."""
    for syntax in syntaxes:
        if not any(trigger in text for trigger in syntax.triggers):
            continue
        for match in re.finditer(syntax.pattern, text, re.MULTILINE):
            if syntax is _DOLLARS and not is_plainly_math(match["tex"]):
                continue
            what = " ".join(match["what"].split())[:60] + " …" * (syntax.kind is Kind.LIQUID)
            message = f'{syntax.name} "{what}" is shown as text'
            # Markdown has dropped the backslash of "\," and "\{" by now.
            written = match["what"].split("\n")[0][: 3 if syntax is _DOLLARS else None]
            problem = Problem(syntax.kind, message, syntax.remedy)
            yield problem, written, text.count("\n", 0, match.start())
            if syntax.kind is Kind.MATH:
                return


def _cut_formula(text: str, first: int, lines: list[str]) -> Iterator[tuple[Problem, str, int]]:
    """A formula that was wrapped before a sign with which a list or quotation starts."""
    offset, start = text.count("\n"), text.rfind("$")
    last, following = [*lines[first + offset : first + offset + 2], "", ""][:2]
    mark = _BLOCK_MARK.match(following)
    if start < 0 or not mark or last.startswith(mark[0]):  # The last is a real list's next item.
        return
    if (formula := MATH.match(f"{text}\n{following}", start)) and formula["single"]:
        what = " ".join(formula[0].split())[:60]
        message = (
            f'the formula "{what}" is shown as text, as "{mark[0].strip()}" starts a new block'
        )
        yield Problem(Kind.MATH, message, "keep the formula on one line"), "$", offset


def _in_addresses(children: list[Token], first: int) -> Iterator[tuple[Problem, str, int]]:
    for child in children:
        address = unquote(str(child.attrs.get("href") or child.attrs.get("src") or ""))
        # A local one is reported as a missing file.
        is_written_link = ABSOLUTE.match(address) and child.info != "auto"
        if is_written_link and (problem := find_unfilled_variable(address)):
            yield problem, "{{", max(0, line_of(child) - first)
