"""Write a token stream as HTML, tagging each element with its source token or line."""

from __future__ import annotations

import re
from html import escape, unescape
from typing import TYPE_CHECKING

from benchpost.core.nodes import VOID_TAGS
from benchpost.markdown.html.tags import RAW_TEXT, TAG, VERBATIM
from benchpost.markdown.tokens import leaf, line_of
from benchpost.util.math_delimiters import MATH, is_plainly_math

if TYPE_CHECKING:
    from collections.abc import Iterator

    from markdown_it.token import Token

    from benchpost.markdown.html.tags import Vocabulary

ORIGIN = "data-bp-origin"
"""The attribute that gives the index of the Markdown that an element stands for."""
LINE = "data-bp-line"
GAP = "bp-gap"
"""The comment that marks the blank line after a block of HTML."""

_NO_FORMULAS = frozenset(
    {"audio", "canvas", "code", "iframe", "kbd", "noscript", "object", "pre", "samp"}
    | {"select", "template", "tt", "video"}
)
_COMMENT_OR_TAG = re.compile(rf"<!--(?:-?>|.*?(?:-->|\Z))|{TAG.pattern}|<(?=\S)", re.DOTALL)

_FORMULA = re.compile(
    MATH.pattern
    + r"| \\\((?P<round>(?:(?!\\[()]).)++)\\\) | \\\[(?P<square>(?:(?!\\[\[\]]).)++)\\\]",
    MATH.flags,
)


class Skeleton:
    """The page as HTML, in which placeholder elements stand for the Markdown."""

    def __init__(self, vocabulary: Vocabulary, *, reads_math: bool) -> None:
        self.reads_math = reads_math
        self.open_code = 0
        self.vocabulary = vocabulary
        self.parts: list[str] = []
        self.origins: list[list[Token]] = []
        self.verbatim = ""
        self.unclosed_comment: int | None = None

    def html(self) -> str:
        return "<!doctype html><body>" + "".join(self.parts)

    def add_placeholder(self, tag: str, tokens: list[Token]) -> None:
        """Add a placeholder element for some Markdown tokens."""
        self.parts.append(f"<{tag} {ORIGIN}={len(self.origins)}>")
        self.origins.append(tokens)

    def add_boundary(self, token: Token) -> None:
        """The opening or closing of a Markdown element, which can hold raw HTML."""
        tag = token.tag or "span"
        if token.nesting == 1:
            self.add_placeholder(tag, [token])
        else:
            self.parts.append(f"</{tag}>")

    def add_inline(self, children: list[Token]) -> None:
        for token in children:
            if token.type == "html_inline":
                self.add_html(token)
            elif token.type == "softbreak":
                self.parts.append("\n")
            elif token.type == "text" or self.verbatim:
                is_raw = self.verbatim in RAW_TEXT
                self.parts.append(token.content if is_raw else escape(token.content))
            elif token.nesting:
                self.add_boundary(token)
            else:
                self.add_placeholder("img", [token])

    def add_html(self, token: Token) -> None:
        text, line, done = token.content, line_of(token), 0
        while match := self.next_tag(text, done):
            # The search has left a script or the like by now, if this tag closes one.
            is_prose = (match["name"] or "").lower() not in VERBATIM or not match["closes"]
            self.add_text(text[done : match.start()], line, is_prose=is_prose)
            line += text.count("\n", done, match.start())
            self.parts.append(self.rewritten(match, line))
            line += match[0].count("\n")
            done = match.end()
        self.add_text(text[done:], line, is_prose=not self.verbatim)
        if token.type == "html_block":
            self.parts.append("\n" if self.verbatim else f"<!--{GAP}-->")

    def add_text(self, html: str, line: int, *, is_prose: bool) -> None:
        """Add the text between two tags, with a placeholder for each formula in it."""
        done = 0
        if is_prose and self.reads_math and not self.open_code:
            for start, end, type_, tex in _find_formulas(html):
                self.parts.append(html[done:start])
                self.add_placeholder("img", [leaf(type_, line + html.count("\n", 0, start), tex)])
                done = end
        self.parts.append(html[done:])

    def next_tag(self, text: str, start: int) -> re.Match[str] | None:
        if not self.verbatim:
            return _COMMENT_OR_TAG.search(text, start)
        end = re.compile(rf"</{self.verbatim}\s*>", re.IGNORECASE).search(text, start)
        if end:
            self.verbatim = ""
        return end and TAG.match(text, end.start())

    def rewritten(self, match: re.Match[str], line: int) -> str:
        """A tag with its line number added, or escaped if it is not markup."""
        if match[0].startswith("<!--"):
            if match[0].endswith("-->"):
                return match[0]
            self.unclosed_comment = line
            return escape(match[0])
        if not match["name"] or not self.vocabulary.is_markup(match):
            return match[0].replace("<", "&lt;")
        name, attributes = match["name"].lower(), match["attributes"]
        if name in _NO_FORMULAS:
            self.open_code = max(0, self.open_code + (-1 if match["closes"] else 1))
        if match["closes"]:
            return match[0]
        opening = f"<{name} {LINE}={line} {attributes}>"
        # HTML ignores the slash in <a name="x"/>, but the writer meant it.
        if re.search(r"""(?:^|["'\s])/$""", attributes) and name not in VOID_TAGS:
            return opening if name in {"svg", "math"} else f"{opening}</{name}>"
        if name in VERBATIM:
            self.verbatim = name
        return opening


def _find_formulas(html: str) -> Iterator[tuple[int, int, str, str]]:
    """The start, end, token type and TeX of each formula, as in ``<center>$x^2$</center>``."""
    if "$" not in html and "\\" not in html:
        return
    for match in _FORMULA.finditer(html):
        form = str(match.lastgroup)
        tex = unescape(match[form]).strip()
        if form == "quoted" or is_plainly_math(tex) or re.fullmatch("[A-Za-z]", tex):
            type_ = "math_inline_double" if form in {"double", "square"} else "math_inline"
            yield *match.span(), type_, tex
