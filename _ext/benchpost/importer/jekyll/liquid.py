"""Turn common Liquid into Markdown. The rest stays as it is written, and is listed."""

from __future__ import annotations

import re
import textwrap
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING

from benchpost.importer.code import Code, fenced
from benchpost.importer.jekyll.conditions import chosen_branch
from benchpost.importer.jekyll.expressions import TERM, UnconvertibleError, evaluate
from benchpost.importer.jekyll.includes import theme_include

if TYPE_CHECKING:
    from collections.abc import Callable

    from benchpost.importer.model import Data

MAX_DEPTH = 8
MAX_GROWTH = 5_000_000  # Characters that one page may gain, since includes can multiply.
MAX_LEFT = 100  # A page with more unconverted tags is a program, and the rest is not looked at.
_COST_OF_INCLUDE = 1000

_TOKEN = re.compile(
    r"\{%-?\s*(?P<tag>\w+|#)(?P<arguments>(?:(?!\{%|%\}).)*+)%\}"
    r"|\{\{(?P<output>(?:(?!\{\{|\}\}).)*+)\}\}",
    re.DOTALL,
)
_ROOT_BEFORE_LINK = re.compile(
    r"(?:\{\{\s*site\.(?:url|baseurl)\s*\}\}){1,2}/?(?=\{%-?\s*(?:link|post_url)\s)"
)
_SITE_VARIABLE = re.compile(r"site\.(?!url$|baseurl$|github\.url$)([\w.-]+)")
_BLOCK_TAGS = frozenset({"if", "unless", "case", "for", "tablerow", "capture", "comment"})
_POSTS_LOOP = re.compile(r"\w+\s+in\s+(?:site|paginator)\.posts(?:\s+limit:\s*(\d+))?")
_READ_AS_LIQUID = re.compile(r"\{(?=%|\{-?\s*(?:site|page)\.)")
_RAW_BRACE = "\ufdd0"  # A noncharacter, which no text holds.


@dataclass
class Context:
    """What a page's Liquid can refer to, and what became of it."""

    names: Data
    link: Callable[[str, str], str | None]
    """The new target for a tag, ``link`` or ``post_url``, and its argument."""
    include: Callable[[str, str], str | None]
    """The text for a tag, ``include`` or ``include_relative``, and a file name."""
    left: list[tuple[int, str]] = field(default_factory=list)
    """The line, from 0, of each piece that needs the author, and what to do."""
    variables: dict[str, str] = field(default_factory=dict)
    """The ``{{ site.name }}`` variables that stay for the reader."""
    growth: int = 0


def convert(text: str, context: Context) -> str:
    return _protect_raw(_Converter(text, context).run()) if "{" in text else text


def keep_literal(text: str) -> str:
    """For a page that Jekyll did not render with Liquid."""
    return _protect_raw(_READ_AS_LIQUID.sub(_RAW_BRACE, text))


def _protect_raw(text: str) -> str:
    if _RAW_BRACE not in text:
        return text
    code = Code(text)
    return re.sub(_RAW_BRACE, lambda match: "{" if match.start() in code else "&#123;", text)


@dataclass
class _Converter:
    text: str
    context: Context
    depth: int = 0
    first_line: int = 0
    is_code: bool = False
    position: int = 0

    @cached_property
    def code(self) -> Code:
        return Code(self.text)

    def run(self) -> str:
        parts = []
        while len(self.context.left) < MAX_LEFT and (
            token := _TOKEN.search(self.text, self.position)
        ):
            before, self.position = self.text[self.position : token.start()], token.end()
            try:
                result = self.tag(token) if token["tag"] else self.output(token)
                self.context.growth += max(0, len(result) - (self.position - token.start()))
                if self.context.growth > MAX_GROWTH:
                    raise UnconvertibleError("the page would grow too large")
            except UnconvertibleError as error:
                result = self.text[token.start() : self.position]
                shown = textwrap.shorten(token[0], 70, placeholder=" …")
                text = f"{shown} is not converted: {error}; rewrite it"
                self.context.left.append((self.line(token), text))
            parts += [before, result]
        return "".join([*parts, self.text[self.position :]])

    def in_code(self, token: re.Match[str]) -> bool:
        return self.is_code or token.start() in self.code

    def line(self, token: re.Match[str]) -> int:
        return self.first_line + self.text.count("\n", 0, token.start())

    def within(self, text: str, token: re.Match[str], context: Context, is_code: bool) -> str:
        if self.depth >= MAX_DEPTH:
            raise UnconvertibleError(f"tags nest more than {MAX_DEPTH} deep")
        return _Converter(text, context, self.depth + 1, self.line(token), is_code).run()

    def output(self, token: re.Match[str]) -> str:
        expression = token["output"].strip("-").strip()
        is_code = self.in_code(token)
        if not is_code and (root := _ROOT_BEFORE_LINK.match(self.text, token.start())):
            self.position = root.end()
            return ""
        try:
            value = evaluate(expression, self.context.names)
        except UnconvertibleError:
            is_meant = re.match(r"""(?:site|page|include)\.|["']""", expression)
            is_spaced = token[0].startswith("{{ ") and not is_code
            if is_meant or is_spaced:
                raise
            return token[0]  # Braces of BibTeX, TeX or another template language.
        variable = _SITE_VARIABLE.fullmatch(expression)
        if variable and not is_code and token[0][2] != "-":
            self.context.variables[variable[1]] = value
            return token[0]
        is_whole_link = self.text[self.position : self.position + 1] in (")", '"')
        return "/" if not value and is_whole_link and expression.endswith("url") else value

    def tag(self, token: re.Match[str]) -> str:
        name, arguments = token["tag"], token["arguments"].removesuffix("-").strip()
        match name:
            case "raw":
                return self.raw(token)
            case "highlight":
                return self.highlight(token, arguments)
            case "link" | "post_url":
                return self.link(name, self.filled(arguments).strip("'\""))
            case "include" | "include_cached" | "include_relative":
                return self.include(token, self.filled(arguments))
            case "comment" | "#":
                content = self.content(name) if name == "comment" else f" {arguments} "
                return "" if self.in_code(token) else f"<!--{content.replace('--', '- -')}-->"
            case "assign" | "capture":
                return self.define(token, arguments)
            case "if" | "unless":
                branch = chosen_branch(name, arguments, self.content(name), self.context.names)
                return self.whole(branch, token, {})
            case "for" if loop := _POSTS_LOOP.fullmatch(arguments):
                self.content(name)
                text = "a loop over the posts became a {news} list; adjust its options"
                self.context.left.append((self.line(token), text))
                return "\n\n" + fenced("{news}", f":limit: {loop[1] or 10}") + "\n\n"
        if name in _BLOCK_TAGS:
            self.content(name)  # One report covers all that is inside.
        raise UnconvertibleError("the tag has no equivalent")

    def content(self, name: str) -> str:
        """Take the text up to a tag's partner, and move past that."""
        start, level = self.position, 1
        edges = re.compile(rf"\{{%-?\s*(end)?{name}\b[^%]*%\}}")
        for edge in edges.finditer(self.text, start):
            level += -1 if edge[1] else name in _BLOCK_TAGS
            if not level:
                self.position = edge.end()
                return self.text[start : edge.start()]
        raise UnconvertibleError(f"it has no end{name}")

    def filled(self, arguments: str) -> str:
        names = self.context.names
        return re.sub(r"\{\{([^{}]*)\}\}", lambda m: evaluate(m[1].strip(), names), arguments)

    def raw(self, token: re.Match[str]) -> str:
        content = self.content("raw")
        if self.in_code(token) and self.indent(token) is not None:
            # Tags on lines of their own would leave blank lines in the code.
            content = re.sub(r"\A[ \t]*\n" + (self.indent(token) or ""), "", content)
            if self.text.startswith("\n", self.position):
                content = re.sub(r"\n[ \t]*\Z", "", content)
        return _READ_AS_LIQUID.sub(_RAW_BRACE, content)

    def indent(self, token: re.Match[str]) -> str | None:
        """What precedes a tag on its line, if that is blank."""
        before = self.text[self.text.rfind("\n", 0, token.start()) + 1 : token.start()]
        return None if before.strip() else before

    def highlight(self, token: re.Match[str], arguments: str) -> str:
        code = self.within(self.content("highlight"), token, self.context, is_code=True)
        code = textwrap.dedent(code).strip("\n").rstrip()
        indent = self.indent(token)
        block = textwrap.indent(fenced(arguments.partition(" ")[0], code), indent or "").lstrip()
        # A fence right under a line of HTML would be part of that HTML.
        follows_html = self.text[max(0, token.start() - 80) : token.start()].rstrip(" ")
        if indent is None or follows_html.endswith(">\n"):
            block = f"\n\n{indent or ''}{block}"
        return block if self.text[self.position : self.position + 1] in "\n" else f"{block}\n\n"

    def link(self, name: str, target: str) -> str:
        if found := self.context.link(name, target):
            return found
        raise UnconvertibleError("it names no page or file of the site")

    def define(self, token: re.Match[str], arguments: str) -> str:
        name, _, expression = map(str.strip, arguments.partition("="))
        self.context.names.pop(name, None)
        if token["tag"] == "assign":
            value = evaluate(expression, self.context.names)
        else:
            value = self.whole(self.content("capture"), token, {})
        self.context.names[name] = value
        return ""

    def include(self, token: re.Match[str], arguments: str) -> str:
        name, *rest = arguments.split(maxsplit=1) or [""]
        pairs = re.findall(rf"([\w-]+)\s*=\s*({TERM})", "".join(rest))
        given = {key: evaluate(term, self.context.names) for key, term in pairs}
        if (known := theme_include(name, given)) is not None:
            return known
        text = self.context.include(token["tag"], name)
        if text is None:
            raise UnconvertibleError("the file is not in the site")
        if name.endswith(".html") and "<pre" not in text and not self.in_code(token):
            text = re.sub(r"(?m)^[ \t]+", "", text.strip())  # Indented, it would be code.
        return self.whole(text, token, {"include": given})

    def whole(self, text: str, token: re.Match[str], names: Data) -> str:
        """Convert text from elsewhere, all of it or none."""
        self.context.growth += _COST_OF_INCLUDE
        if self.context.growth > MAX_GROWTH:
            raise UnconvertibleError("the page would grow too large")
        inner = replace(self.context, names=self.context.names | names, left=[])
        result = self.within(text, token, inner, self.in_code(token))
        self.context.growth = inner.growth
        if inner.left:
            raise UnconvertibleError("it holds Liquid that has no equivalent")
        self.context.names |= {key: inner.names[key] for key in inner.names.keys() - names.keys()}
        return result
