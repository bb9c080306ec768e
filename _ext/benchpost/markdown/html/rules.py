"""The markdown-it rules that find raw HTML and convert it."""

from __future__ import annotations

import re
from bisect import bisect_left
from itertools import pairwise
from typing import TYPE_CHECKING

from markdown_it.rules_block import html_block as commonmark_block

from benchpost.markdown.html import blocks, inlines
from benchpost.markdown.html.skeleton import Skeleton
from benchpost.markdown.html.tags import CUSTOM_NAME, TAG, Vocabulary
from benchpost.markdown.html.tree import TreeReader, lift_blocks, lift_headings
from benchpost.markdown.tokens import MAX_NESTING, inline, line_of, partner, report
from benchpost.util.problems import Kind, Problem

if TYPE_CHECKING:
    from collections.abc import Iterator

    from markdown_it.rules_block import StateBlock
    from markdown_it.rules_core import StateCore
    from markdown_it.token import Token

_OPENING = re.compile(
    r"<!--(?!-?>)|<(audio|iframe|pre|script|style|svg|textarea|video)(?=[\s>])", re.IGNORECASE
)

MAX_TAGS = 50_000

_WRITTEN = "written"

# Raw HTML can close these, as a </div> inside a list does. Other blocks are converted separately.
_IN_SKELETON = frozenset(
    f"{name}_{end}"
    for name in ("blockquote", "bullet_list", "heading", "list_item", "ordered_list", "paragraph")
    for end in ("open", "close")
)
_HOLDS_ONLY_PARTS = frozenset({"dl", "field_list", "table", "tbody", "thead", "tr"})
_HOLDS_MARKDOWN = re.compile(
    r"""(?:"[^"]*+"|'[^']*+'|[^"'])*?\smarkdown(?:=["']?(?:1|block|span)|\s|$)"""
)
_SUMMARY = re.compile(r"(?:\s*<summary(?![^<>]*markdown=).*?</summary>)?", re.DOTALL)
_MYST_ADMONITION = re.compile(r"""\s*<div[^>]*class=["'][^"']*\badmonition\b""")


def parse_html_block(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Parse an HTML block, keeping a script, style, comment or the like whole.

    CommonMark lets these span blank lines only when they start the block. Inside a ``<div>``, as
    notebooks and plotting libraries write them, the text after a blank line would be read as
    Markdown.
    """
    is_html = commonmark_block(state, start, end, silent)
    if silent or not is_html:
        return is_html
    position = state.bMarks[start]
    while opening := _OPENING.search(state.src, position, state.eMarks[state.line - 1]):
        position = _end_of(opening, state.eMarks[state.line - 1]) or opening.end()
        last = bisect_left(state.eMarks, position)
        if last >= end or any(_is_outside(state, line) for line in range(state.line, last + 1)):
            break
        if last >= state.line:
            rest = (n for n in range(last + 1, end) if state.isEmpty(n) or _is_outside(state, n))
            state.line = next(rest, end)
    token = state.tokens[-1]
    token.map = [start, state.line]
    token.content = state.getLines(start, state.line, state.blkIndent, True)
    return True


def _end_of(opening: re.Match[str], block_end: int) -> int | None:
    """The end of an element; None if another of its kind, or a later code fence, comes first."""
    closing = rf"</{opening[1]}\s*>" if opening[1] else "-->"
    pattern = re.compile(rf"({closing})|({opening[0]}(?![\w-]))|^[ >]*```", re.I | re.MULTILINE)
    for found in pattern.finditer(opening.string, opening.end()):
        if found.lastindex or found.start() > block_end:
            return found.end() if found[1] else None
    return None


def _is_outside(state: StateBlock, line: int) -> bool:
    return state.sCount[line] < state.blkIndent and not state.isEmpty(line)


def parse_marked_html(state: StateCore) -> None:
    """Core rule: parse the content of ``<div markdown="1">`` as Markdown, as kramdown does."""
    done: list[Token] = []
    waiting = state.tokens[::-1]
    while waiting:
        done.append(token := waiting.pop())
        tags = TAG.finditer(token.content) if token.type == "html_block" else ()
        marked = next((tag for tag in tags if _HOLDS_MARKDOWN.match(tag["attributes"])), None)
        opening = marked and _SUMMARY.match(token.content, marked.end())
        if opening and (rest := token.content[opening.end() :]).strip():
            token.content = token.content[: opening.end()]
            padding = "\n" * (line_of(token) + token.content.count("\n"))
            inner: list[Token] = []
            state.md.block.parse(padding + _dedented(rest), state.md, state.env, inner)
            waiting += inner[::-1]
    state.tokens = done


def _dedented(text: str) -> str:
    """Without the indent of its first line, which the closing tag need not share."""
    indent = re.search(r"^[ \t]*(?=\S)", text, re.MULTILINE)
    assert indent
    return re.sub(rf"(?m)^[ \t]{{0,{len(indent[0])}}}", "", text)


def convert_html(state: StateCore) -> None:
    """Core rule: replace all raw HTML with tokens."""
    html = [token.content for token in _raw_html(state.tokens)]
    if not html:
        return
    if sum(text.count("<") for text in html) > MAX_TAGS:
        message = f"the page has more than {MAX_TAGS:,} HTML tags, so they are shown as text"
        report(state, Problem(Kind.MARKUP, message, "split the page"), 0)
        for token in _raw_html(state.tokens):
            token.type = "code_block" if token.type == "html_block" else "text"
        return
    for opening, token in pairwise(state.tokens):
        if token.type == "inline":
            opening.meta[_WRITTEN] = token.content
    state.tokens = _Converter(state, Vocabulary(html)).convert(state.tokens, in_cell=False)
    _restore_sources(state.tokens)
    if not _may_define_elements(state, html):
        _report_custom_elements(state)


def _may_define_elements(state: StateCore, html: list[str]) -> bool:
    """Whether the page or the site loads a script of its own."""
    config = state.md.options["document"].settings.env.config
    return bool(config.html_js_files) or any("<script" in one.lower() for one in html)


def _report_custom_elements(state: StateCore) -> None:
    """Warn once of each element that a browser would not know."""
    lines: dict[str, int] = {}
    for block in state.tokens:
        for token in (block, *(block.children or ())):
            if token.nesting == 1 and CUSTOM_NAME.fullmatch(token.tag):
                lines.setdefault(token.tag, line_of(token))
    for name, line in lines.items():
        message = f"browsers do not know the element <{name}>, and show only the text in it"
        remedy = "write it in Markdown, or load its script in the page or with html_js_files"
        report(state, Problem(Kind.MARKUP, message, remedy), line)


def _restore_sources(tokens: list[Token]) -> None:
    """Restore each block's Markdown source, which gettext uses as its message id."""
    for index, opening in enumerate(tokens):
        if (written := opening.meta.pop(_WRITTEN, None)) is not None:
            inside = [t for t in tokens[index : partner(tokens, index)] if t.type == "inline"]
            if len(inside) == 1:
                inside[0].content = written


def _raw_html(tokens: list[Token]) -> Iterator[Token]:
    for token in tokens:
        if token.type == "html_block":
            yield token
        elif token.type == "inline":
            yield from (child for child in token.children or () if child.type == "html_inline")


class _Converter:
    def __init__(self, state: StateCore, vocabulary: Vocabulary) -> None:
        self.state = state
        self.vocabulary = vocabulary
        extensions = state.md.options["myst_config"].enable_extensions
        self.reads_math = "math_inline" in state.md.inline.ruler.get_active_rules()
        self.leaves_admonitions = "html_admonition" in extensions

    def convert(self, tokens: list[Token], *, in_cell: bool) -> list[Token]:
        if not any(_raw_html(tokens)):
            return tokens
        skeleton, line = self.skeleton(tokens), line_of(tokens[0])
        reader = TreeReader(skeleton, line)
        elements = reader.read().children
        if skeleton.unclosed_comment is not None:
            problem = Problem(Kind.MARKUP, "a comment is never closed", "end it with -->")
            report(self.state, problem, skeleton.unclosed_comment)
        if reader.too_deep is not None:
            message = f"HTML is nested more than {MAX_NESTING} deep, and is flattened from here"
            report(
                self.state, Problem(Kind.MARKUP, message, "close the open tags"), reader.too_deep
            )
        if tokens[0].type == "inline" and not in_cell:
            return [inline(line, inlines.phrase(elements))]
        return blocks.flow(list(lift_headings(list(lift_blocks(elements)))))

    def skeleton(self, tokens: list[Token]) -> Skeleton:
        skeleton, index = Skeleton(self.vocabulary, reads_math=self.reads_math), 0
        while index < len(tokens):
            token = tokens[index]
            if token.type in _IN_SKELETON:
                skeleton.add_boundary(token)
            elif token.type == "inline":
                skeleton.add_inline(token.children or [])
            elif token.type == "html_block" and not self.is_for_myst(token):
                skeleton.add_html(token)
            else:
                start, index = index, partner(tokens, index)
                skeleton.add_placeholder("hr", self.convert_separately(tokens[start : index + 1]))
            index += 1
        return skeleton

    def convert_separately(self, tokens: list[Token]) -> list[Token]:
        """Convert a block in which each cell or body is parsed as a separate HTML document."""
        if len(tokens) == 1:
            return tokens
        inner = tokens[1:-1]
        if tokens[0].type.removesuffix("_open") not in _HOLDS_ONLY_PARTS:
            return [
                tokens[0],
                *self.convert(inner, in_cell=tokens[0].tag in {"td", "th"}),
                tokens[-1],
            ]
        parts, index = [], 0
        while index < len(inner):
            start, index = index, partner(inner, index) + 1
            parts += self.convert_separately(inner[start:index])
        return [tokens[0], *parts, tokens[-1]]

    def is_for_myst(self, token: Token) -> bool:
        return self.leaves_admonitions and bool(_MYST_ADMONITION.match(token.content))
