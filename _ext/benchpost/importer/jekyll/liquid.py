"""Turn common Liquid into Markdown. The rest stays as it is written, and is listed."""

from __future__ import annotations

import re
import textwrap
from dataclasses import dataclass, field, replace
from functools import cached_property
from html import escape
from typing import TYPE_CHECKING
from urllib.parse import quote

from benchpost.importer.data import list_at, mapping_at, text_at
from benchpost.importer.jekyll.expressions import (
    TERM,
    Loop,
    choose_branch,
    evaluate,
    split_branches,
)
from benchpost.importer.jekyll.filters import UNKNOWN, UnconvertibleError, as_text
from benchpost.importer.markup import elements
from benchpost.importer.markup.code import CodeRanges, format_fence
from benchpost.importer.markup.tags import dedent_content
from benchpost.util.urls import is_web_address

if TYPE_CHECKING:
    from collections.abc import Callable

    from benchpost.importer.data import Data

MAX_DEPTH = 16
MAX_GROWTH = 5_000_000  # Characters that one page may gain, since includes can multiply.
MAX_LEFT = 100  # A page with more unconverted tags is a program, and the rest is not looked at.
_COST_OF_BLOCK = 100

_TOKEN = re.compile(
    r"\{%-?\s*(?P<tag>\w+|#)(?P<arguments>(?:(?!\{%|%\}).)*+)%\}"
    r"""|\{\{(?P<output>(?:-?\s*(?:"[^"\n}]*"|'[^'\n}]*'))?(?:(?!\{\{|\}\}).)*+)\}\}""",
    re.DOTALL,
)
_ROOT_BEFORE_LINK = re.compile(
    r"(?:\{\{\s*site\.(?:url|baseurl)\s*\}\}){1,2}/?(?=\{%-?\s*(?:link|post_url)\s)"
)
_COMMENT = re.compile(
    r"(?P<raw>\{%-?\s*raw\b.*?(?:\bendraw\s*-?%\}|\Z))"
    r"|\{%-?\s*(?:comment\b.*?(?:\bendcomment\s*-?%\}|\Z)|#.*?(?:%\}|\Z))",
    re.DOTALL,
)
_SITE_VARIABLE = re.compile(r"site\.(?!url$|baseurl$|github\.url$)([\w.-]+)")
_BLOCK_TAGS = frozenset(
    {"if", "unless", "case", "for", "tablerow", "capture", "comment", "details"}
)
_TRIMMED = re.compile(r"(?<!\s)\s++(?=\{[%{]-)|(?<=-[%}]\})\s+")
_DEFINITION = re.compile(r"\{%-?\s*(?:assign|capture)\s+([\w-]+)")
_PARAMETER = re.compile(rf"""([\w-]+)\s*=\s*("(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|{TERM})""")
_READ_AS_LIQUID = re.compile(r"\{(?=%|\{-?\s*(?:site|page)\.|\{ [^{}\n]{1,200} \}\}|\{\w+\.[a-z])")
_BECAME_NEWS = "a loop over the posts or news became a {news} list; adjust its options"
_WRITTEN_OUT = "a loop is written out as it stands today; keep the list up to date"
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
    comments: list[int] = field(default_factory=list)
    """The line, from 0, of each comment that was left out."""
    growth: int = 0
    jump: str = ""
    """``break`` or ``continue``, on its way out to the loop."""


def convert_liquid(text: str, context: Context) -> str:
    """Replace each tag and output that can be converted, and note the others in ``context``."""
    return _escape_raw_braces(_Converter(text, context).run()) if "{" in text else text


def substitute(text: str, names: Data) -> str:
    """Replace each ``{{ … }}`` with its value. Raises ``UnconvertibleError``."""
    return re.sub(r"\{\{([^{}]*)\}\}", lambda m: as_text(evaluate(m[1].strip(), names)), text)


def keep_literal(text: str) -> str:
    """Escape what looks like Liquid, in a page that Jekyll did not render with it."""
    return _escape_raw_braces(_READ_AS_LIQUID.sub(_RAW_BRACE, text))


def _escape_raw_braces(text: str) -> str:
    if _RAW_BRACE not in text:
        return text
    code = CodeRanges(text)
    return re.sub(_RAW_BRACE, lambda match: "{" if match.start() in code else "&#123;", text)


@dataclass
class _Converter:
    text: str
    context: Context
    depth: int = 0
    first_line: int = 0
    is_code: bool = False
    is_strict: bool = False
    """Whether the text is converted whole or not at all."""
    position: int = 0

    @cached_property
    def code(self) -> CodeRanges:
        # A piece of a template is indented for its author's eye.
        return CodeRanges(self.text, has_indented_code=not self.is_strict)

    def run(self) -> str:
        parts = []
        while len(self.context.left) < MAX_LEFT and (
            token := _TOKEN.search(self.text, self.position)
        ):
            before, self.position = self.text[self.position : token.start()], token.end()
            try:
                result = self.convert_tag(token) if token["tag"] else self.convert_output(token)
                self.grow(len(result) - (self.position - token.start()))
            except UnconvertibleError as error:
                if self.is_strict:
                    raise
                parts += [before, self.leave_unconverted(token, error)]
                continue
            # A fence needs the line ends that a dash would remove.
            is_trimmed = result != token[0] and "```" not in result
            parts += [before.rstrip() if is_trimmed and token[0][2] == "-" else before, result]
            if is_trimmed and (space := _TRIMMED.match(self.text, self.position)):
                self.position = space.end()
            if self.context.jump:
                return "".join(parts)
        return "".join([*parts, self.without_comments(self.position, len(self.text))])

    def grow(self, characters: int) -> None:
        self.context.growth += max(0, characters)
        if characters > 0 and self.context.growth > MAX_GROWTH:
            raise UnconvertibleError("the page would grow too large")

    def leave_unconverted(self, token: re.Match[str], error: UnconvertibleError) -> str:
        written = self.without_comments(token.start(), self.position)
        self.context.names |= dict.fromkeys(_DEFINITION.findall(written), UNKNOWN)
        shown = textwrap.shorten(token[0], 70, placeholder=" …")
        text = f"{shown} is not converted: {error}; rewrite it"
        self.context.left.append((self.line(token), text))
        return written

    def without_comments(self, start: int, end: int) -> str:
        """A piece of the text that is not converted, and would show its comments to readers."""

        def kept(match: re.Match[str]) -> str:
            return match[0] if match["raw"] else self.drop_comment(start + match.start())

        return _COMMENT.sub(kept, self.text[start:end])

    def drop_comment(self, offset: int) -> str:
        if not self.is_strict:
            self.context.comments.append(self.first_line + self.text.count("\n", 0, offset))
        return ""

    def in_code(self, token: re.Match[str]) -> bool:
        return self.is_code or token.start() in self.code

    def line(self, token: re.Match[str]) -> int:
        """In the page. For text from elsewhere, that of the tag which brought it in."""
        return self.first_line + (0 if self.is_strict else self.text.count("\n", 0, token.start()))

    def convert_nested(
        self, text: str, token: re.Match[str], context: Context, is_code: bool, is_strict: bool
    ) -> str:
        if self.depth >= MAX_DEPTH:
            raise UnconvertibleError(f"tags nest more than {MAX_DEPTH} deep")
        return _Converter(text, context, self.depth + 1, self.line(token), is_code, is_strict).run()

    def convert_output(self, token: re.Match[str]) -> str:
        expression, names = token["output"].strip("-").strip(), self.context.names
        is_code = self.in_code(token)
        if not is_code and (root := _ROOT_BEFORE_LINK.match(self.text, token.start())):
            self.position = root.end()
            return ""
        is_known = re.split(r"[^\w-]", expression)[0] in names
        try:
            # A template counts on what is missing to print nothing. In a page it is a mistake.
            must_exist = not (self.is_strict and is_known)
            value = as_text(evaluate(expression, names, must_exist=must_exist))
        except UnconvertibleError:
            is_meant = is_known or re.match(r"""include\.|["']""", expression)
            is_spaced = token[0].startswith("{{ ") and not is_code
            if is_meant or is_spaced:
                raise
            return token[0]  # Braces of BibTeX, TeX or another template language.
        variable = _SITE_VARIABLE.fullmatch(expression)
        is_setting = variable and text_at(names, *expression.split("."))
        if variable and is_setting and not is_code and token[0][2] != "-":
            self.context.variables[variable[1]] = value
            return token[0]
        is_whole_link = self.text[self.position : self.position + 1] in (")", '"')
        is_root = expression in ("site.url", "site.baseurl", "site.github.url")
        return "/" if not value and is_whole_link and is_root else value

    def convert_tag(self, token: re.Match[str]) -> str:
        name, arguments = token["tag"], token["arguments"].removesuffix("-").strip()
        match name:
            case "raw":
                return self.convert_raw(token)
            case "highlight":
                return self.convert_highlight(token, arguments)
            case "link" | "post_url":
                return self.convert_link(
                    name, substitute(arguments, self.context.names).strip("'\"")
                )
            case "include" | "include_cached" | "include_relative":
                return self.convert_include(token, arguments)
            case "comment" | "#":
                return self.skip_comment(token)
            case "assign" | "capture":
                return self.define(token, arguments)
            case "if" | "unless" | "case":
                branch = choose_branch(
                    name, arguments, self.take_trimmed_content(token), self.context.names
                )
                return self.convert_all_or_none(branch, token, {})
            case "for":
                return self.convert_loop(token, arguments)
            case "details":
                return self.convert_details(token, arguments)
            case "gist" | "youtube" | "vimeo" | "twitter" if link := link_to_embed(name, arguments):
                return link
            case "break" | "continue" if "forloop" in self.context.names:
                self.context.jump = name
                return ""
        raise self.skip_unknown(name)

    def skip_unknown(self, name: str) -> UnconvertibleError:
        """Move past a tag's content, if it has any. One error covers both."""
        is_block = name in _BLOCK_TAGS or re.search(rf"\{{%-?\s*end{name}\b", self.text)
        holds_liquid = is_block and _TOKEN.search(self.take_content(name))
        inside = ", so the Liquid inside it stays too" if holds_liquid else ""
        return UnconvertibleError(f"the tag {name} has no equivalent{inside}")

    def convert_details(self, token: re.Match[str], summary: str) -> str:
        """The block of al-folio's plugin, which the reader unfolds."""
        content = self.convert_nested(
            self.take_content("details"), token, self.context, self.in_code(token), self.is_strict
        )
        block = elements.details(summary, dedent_content(content))
        return f"\n{block}\n\n".replace("\n", f"\n{self.indent(token) or ''}")

    def skip_comment(self, token: re.Match[str]) -> str:
        if token["tag"] == "comment":
            self.take_content("comment")
        return self.drop_comment(token.start())

    def convert_loop(self, token: re.Match[str], arguments: str) -> str:
        body, *otherwise = (
            text for *_, text in split_branches("for", "", self.take_trimmed_content(token))
        )
        loop = Loop.parse(arguments, self.context.names)
        if loop.news:
            self.context.left.append((self.line(token), _BECAME_NEWS))
            return f"\n\n{loop.news}\n\n"
        parts = []
        for names in loop.rounds():
            parts.append(self.convert_all_or_none(body, token, names))
            jump, self.context.jump = self.context.jump, ""
            if jump == "break":
                break
        if not self.is_strict or "site." in arguments:
            self.context.left.append((self.line(token), _WRITTEN_OUT))
        return "".join(parts) if parts else self.convert_all_or_none("".join(otherwise), token, {})

    def take_trimmed_content(self, token: re.Match[str]) -> str:
        """A block's content, less the white space that the dashes of its tags remove."""
        content = self.take_content(token["tag"])
        closing = self.text[token.end() + len(content) :][:3]
        return _TRIMMED.sub("", token[0][-3:] + content + closing)[3:-3]

    def take_content(self, name: str) -> str:
        """Take the text up to a tag's partner, and move past that."""
        start, level = self.position, 1
        edges = re.compile(rf"\{{%-?\s*(end)?{name}\b[^%]*%\}}")
        for edge in edges.finditer(self.text, start):
            level += -1 if edge[1] else name in _BLOCK_TAGS
            if not level:
                self.position = edge.end()
                return self.text[start : edge.start()]
        raise UnconvertibleError(f"it has no end{name}")

    def convert_raw(self, token: re.Match[str]) -> str:
        content = self.take_content("raw")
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

    def convert_highlight(self, token: re.Match[str], arguments: str) -> str:
        code = self.convert_nested(
            self.take_content("highlight"), token, self.context, True, self.is_strict
        )
        code = textwrap.dedent(code).strip("\n").rstrip()
        indent = self.indent(token)
        block = textwrap.indent(
            format_fence(arguments.partition(" ")[0], code), indent or ""
        ).lstrip()
        # A fence right under a line of HTML would be part of that HTML.
        follows_html = self.text[max(0, token.start() - 80) : token.start()].rstrip(" ")
        if indent is None or follows_html.endswith(">\n"):
            block = f"\n\n{indent or ''}{block}"
        return block if self.text[self.position : self.position + 1] in "\n" else f"{block}\n\n"

    def convert_link(self, name: str, target: str) -> str:
        if found := self.context.link(name, target):
            return found
        raise UnconvertibleError("it names no page or file of the site")

    def define(self, token: re.Match[str], arguments: str) -> str:
        name, _, expression = map(str.strip, arguments.partition("="))
        if token["tag"] == "assign":
            value = evaluate(expression, self.context.names)
        else:
            value = self.convert_all_or_none(self.take_trimmed_content(token), token, {})
        self.context.names[name] = value
        return ""

    def convert_include(self, token: re.Match[str], arguments: str) -> str:
        name, *rest = substitute(arguments, self.context.names).split(maxsplit=1) or [""]
        given = {
            key: self.evaluate_parameter(term) for key, term in _PARAMETER.findall("".join(rest))
        }
        text = theme_include(name, given, mapping_at(self.context.names, "page"))
        if text is None:
            text = self.read_include(token, name, given)
        # Under a list item, every line must be indented as the tag is.
        return text if self.in_code(token) else text.replace("\n", f"\n{self.indent(token) or ''}")

    def evaluate_parameter(self, term: str) -> object:
        if term[0] in "'\"":
            return term[1:-1].replace(f"\\{term[0]}", term[0])
        return evaluate(term, self.context.names)

    def read_include(self, token: re.Match[str], name: str, given: Data) -> str:
        text = self.context.include(token["tag"], name)
        if text is None:
            raise UnconvertibleError(f"{name} is not in the site")
        is_html = name.endswith((".html", ".liquid")) and not self.in_code(token)
        if is_html and "<pre" not in text:
            text = re.sub(r"(?m)^[ \t]+", "", text.strip())  # Indented, it would be code.
        return self.convert_all_or_none(text, token, {"include": given})

    def convert_all_or_none(self, text: str, token: re.Match[str], names: Data) -> str:
        """Convert text from elsewhere, all of it or none."""
        self.grow(_COST_OF_BLOCK + len(text) // 10)
        inner = replace(self.context, names=self.context.names | names, left=[])
        try:
            result = self.convert_nested(text, token, inner, self.in_code(token), is_strict=True)
        finally:
            self.context.growth = inner.growth
        self.context.jump = inner.jump
        self.context.left += [note for note in inner.left if note not in self.context.left]
        self.context.names |= {key: inner.names[key] for key in inner.names.keys() - names.keys()}
        return result


_VIDEO_PAGES = {"youtube": "https://www.youtube.com/watch?v=", "vimeo": "https://vimeo.com/"}


def theme_include(name: str, given: Data, page: Data) -> str | None:
    """The Markdown for an include that well-known themes provide, or None."""
    stem = name.removesuffix(".html").removesuffix(".liquid")
    provider = text_at(given, "provider") or stem.removeprefix("embed/")
    listed = list_at(page, text_at(given, "id") or stem)
    if stem == "toc":
        return ""  # The theme shows every page's contents.
    if stem == "figure" and _picture(given):
        return _figure([given], text_at(given, "caption"))
    if stem == "gallery" and listed and all(map(_picture, listed)):
        return _figure(listed, text_at(given, "caption"))
    if stem == "feature_row" and listed:
        return "".join(map(_feature, listed))
    if provider in _VIDEO_PAGES and text_at(given, "id"):
        return f"<{_VIDEO_PAGES[provider]}{quote(given['id'], safe='?=&')}>"
    return None


def link_to_embed(tag: str, arguments: str) -> str:
    """A link to what a plugin's tag embedded, or "" if its argument is not plain."""
    target = arguments.partition(" ")[0].strip("'\"")
    site = (_VIDEO_PAGES | {"gist": "https://gist.github.com/"}).get(tag)
    if is_web_address(target):
        return f"<{target}>"
    return f"<{site}{target}>" if site and re.fullmatch(r"[\w-]+(?:/\w+)?", target) else ""


def _address(path: str) -> str:
    return escape(path if "://" in path or path.startswith(("/", "#")) else f"/{path}")


def _picture(item: object) -> str:
    path = text_at(item, "image_path") or text_at(item, "path")
    alt = text_at(item, "alt") or text_at(item, "title")
    return path and f'<img src="{_address(path)}" alt="{escape(alt)}">\n'


def _figure(items: list[object], caption: str) -> str:
    caption = caption and f"<figcaption>\n\n{caption}\n\n</figcaption>\n"
    return f"\n<figure>\n{''.join(map(_picture, items))}{caption}</figure>\n"


def _feature(item: object) -> str:
    title, url = text_at(item, "title"), text_at(item, "url")
    link = url and f"[{text_at(item, 'btn_label') or 'Learn more'}]({_address(url)})"
    parts = (title and f"## {title}", _picture(item).strip(), text_at(item, "excerpt"), link)
    return "".join(f"\n{part}\n" for part in parts if part)
