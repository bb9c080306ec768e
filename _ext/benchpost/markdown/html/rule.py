"""The markdown-it rules that run the conversion."""

from __future__ import annotations

import re
from itertools import pairwise
from typing import TYPE_CHECKING

from benchpost.markdown.html import blocks, inlines, nesting
from benchpost.markdown.html.skeleton import Skeleton
from benchpost.markdown.html.tags import TAG, Vocabulary
from benchpost.markdown.html.tree import TreeReader
from benchpost.markdown.tokens import MAX_NESTING, inline, line_of, partner, report
from benchpost.util.problems import Kind, Problem

if TYPE_CHECKING:
    from collections.abc import Iterator

    from markdown_it.rules_core import StateCore
    from markdown_it.token import Token

MAX_TAGS = 50_000

_WRITTEN = "written"

# Raw HTML can end these early, as a </div> inside a list does. Other blocks are sealed.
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


def parse_marked_html(state: StateCore) -> None:
    """Under kramdown, ``<div markdown="1">`` needs no blank line before its Markdown."""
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


def _restore_sources(tokens: list[Token]) -> None:
    """A block's Markdown is its gettext message, by which its translations are found."""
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
        return blocks.flow(list(nesting.lift_headings(list(nesting.lift_blocks(elements)))))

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
                skeleton.stand_in("hr", self.sealed(tokens[start : index + 1]))
            index += 1
        return skeleton

    def sealed(self, tokens: list[Token]) -> list[Token]:
        """A block in which each cell or body is a document of its own."""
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
            parts += self.sealed(inner[start:index])
        return [tokens[0], *parts, tokens[-1]]

    def is_for_myst(self, token: Token) -> bool:
        return self.leaves_admonitions and bool(_MYST_ADMONITION.match(token.content))
