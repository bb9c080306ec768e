"""Convert MDX: imports, comments, components, and HTML as JSX writes it."""

from __future__ import annotations

import html
import posixpath
import re
from typing import TYPE_CHECKING

from benchpost.importer import elements, withheld
from benchpost.importer.code import Code, outside_code
from benchpost.importer.docusaurus import components, fences, programs
from benchpost.importer.docusaurus.programs import BRACED, FORMULA, QUOTED
from benchpost.importer.javascript import declared, evaluated
from benchpost.importer.model import text_at
from benchpost.importer.tags import Tag, expand, unindented

if TYPE_CHECKING:
    from collections.abc import Iterator

    from benchpost.importer.model import Page, Site

MAX_IMPORT_DEPTH = 4
MAX_IMPORTS = 200

_VALUE = rf"{QUOTED}|{BRACED}|[^\s\"'<>{{]+?(?=\s|/?>|$)"
_ATTRIBUTE = re.compile(rf"([\w:-]++)(?:\s*=\s*({_VALUE}))?|{BRACED}")
_TAG = re.compile(
    r"(?<!\\)<(?P<closing>/?)(?P<name>[A-Za-z][\w.-]*+)(?![:@])"
    rf"(?P<attributes>(?>\s*(?:[\w:-]++(?:\s*=\s*(?:{_VALUE}))?|{BRACED}))*)\s*(?P<empty>/?)>"
)
_IMPORT = re.compile(r"import\s+(\w+)\s+from\s*['\"](?:!!raw-loader!)?([^'\"]+)")
_MDX_BLOCK = re.compile(r"^(`{3,})mdx-code-block\n(.*?)^\1[ \t]*$", re.MULTILINE | re.DOTALL)
_ESCAPED_ID = re.compile(r"(?m)^(#.{1,500}?)\\\{(#[\w.-]+)\\?\} *$")
_MARK = re.compile(r"\{\s*/\*\s*(#[^\s*]+|truncate)\s*\*/\s*\}")
_COMMENT = re.compile(
    r"\{\s*/\*(?:[^*]|\*(?!/))*+\*/\s*\}|<!--(?!\s*truncate\s*-->)(?:(?!<!--|-->).)*+-->", re.DOTALL
)
_EXPRESSION = re.compile(rf"{FORMULA}|(?<![\\=])\{{(\s*(?:{QUOTED}|`[^`]*+`|[\w.]+)\s*)\}}")
_BRACES = re.compile(
    rf"{FORMULA}|{_TAG.pattern}|<!--(?s:.*?)(?:-->|\Z)|(?<![\\=$])(?P<code>{BRACED})"
)
_RUNS = re.compile(r"=>|&&|\bnew \w|[\w)]\.\w+\(|^\{\s*\w+\(|\?[^:]+:")
_LITERAL = re.compile(rf"\{{\s*(?:{QUOTED}|`[^`]*+`)\s*\}}")
_CONTAINERS = re.compile(
    r"div|center|section|details|figure|blockquote|table|t(?:head|body|[rdh])|[uo]l|li|p"
)
_NEEDS_CLOSING = re.compile(r"iframe|video|audio|div|span|a|script|i|p|\w+-[\w-]+")
_MARKDOWN = re.compile(r"\]\(|\*\*|`|^\s*(?:[-*#|]|\d+\.|:::)|\n\s*\n", re.MULTILINE)
_WITHOUT_UNIT = re.compile(r"flex\w*|opacity|zIndex|fontWeight|lineHeight|order|zoom")


class Mdx:
    """Converts one page or partial. ``root`` is the folder that ``@site`` means."""

    def __init__(self, site: Site, root: str, page: Page, depth: int = 0) -> None:
        self.site = site
        self.root = root
        self.page = page
        self.depth = depth
        self.names: dict[str, object] = {"frontMatter": page.written}
        self.variables = {"props", "frontMatter"}
        self.text = ""
        self.imports = 0

    def convert(self) -> str:
        # Until the tags are expanded, each line stays where the report will say that it is.
        text = fences.aligned(_MDX_BLOCK.sub(r"\n\2", self.page.body))
        text = outside_code(_ESCAPED_ID, lambda m: f"{m[1]}{{{m[2]}}}", text, False)
        text = programs.without_statements(text, self.statement)
        text = outside_code(_MARK, _plain_mark, text, has_indented_code=False)
        text = self.text = withheld.drop_comments(self.site, self.page, text, _COMMENT)
        text = self.text = outside_code(
            _BRACES, self.program, text, has_indented_code=False, is_mdx=True
        )
        text = expand(text, self.tags(), self.render)
        text = outside_code(
            _EXPRESSION, self.expression, text, has_indented_code=False, is_mdx=True
        )
        text = outside_code(
            re.compile(r"(?<=[(\"])(?:@site/static|@site|pathname://)(?=/)"), lambda _: "", text
        )
        return fences.plain(text)

    def statement(self, text: str) -> None:
        if imported := _IMPORT.match(text):
            self.names[imported[1]] = imported[2]
        elif text.startswith("export"):
            self.names |= declared(text)
        self.variables.update(re.findall(r"\w+", re.split(r"\bfrom\b|=", text, maxsplit=1)[0]))

    def program(self, match: re.Match[str]) -> str:
        """Report an expression that must be run. One that makes elements is left out."""
        code = match["code"]
        if not code or _LITERAL.fullmatch(code) or not _RUNS.search(code):
            return match[0]
        if not re.search(r"</\w*>|/>", code):
            self.report("an expression in braces stays as written; write its value", match.start())
            return code
        self.report("a program in braces is left out; write what it showed", match.start())
        return "\n" * code.count("\n")

    def expression(self, match: re.Match[str]) -> str:
        if not match[1]:
            return match[0]
        value = evaluated(match[1], self.names)
        if isinstance(value, str) and not match[1].strip().isdigit():
            return html.escape(value, quote=False)
        if match[1].strip().partition(".")[0] in self.variables:
            self.report(
                f"{{{match[1]}}} cannot be worked out and stays as written; write its value",
                self.text.find(match[0]),
            )
        return match[0]

    def report(self, text: str, offset: int) -> None:
        self.site.tally(
            self.page.source, "component", text, self.page.line_at(self.text, max(0, offset))
        )

    def tags(self) -> Iterator[Tag]:
        code = Code(self.text, has_indented_code=False, is_mdx=True)
        for match in _TAG.finditer(self.text):
            if match.start() in code:
                continue
            tag = Tag(
                match["name"],
                *match.span(),
                is_closing=bool(match["closing"]),
                closes_itself=bool(match["empty"]),
            )
            for key, written in _ATTRIBUTE.findall(match["attributes"]):
                if key:
                    tag.named |= self.attribute(key, written, tag)
            yield tag

    def attribute(self, key: str, written: str, tag: Tag) -> dict[str, str]:
        if not written.startswith("{"):
            return {key: html.unescape(written[1:-1] if written[:1] in "\"'" else written)}
        value = evaluated(written[1:-1], self.names)
        if key == "style" and isinstance(value, dict):
            return {
                key: "; ".join(
                    _declaration(name, one) for name, one in value.items() if isinstance(one, str)
                )
            }
        if isinstance(value, dict):
            return {f"{key}.{name}": one for name, one in value.items() if isinstance(one, str)}
        if isinstance(value, list):  # As in the labels of tabs.
            return {f"{key}.{text_at(one, 'value')}": text_at(one, "label") for one in value}
        if not isinstance(value, str) and key in ("src", "href", "to"):
            self.report(
                f'"{key}" of <{tag.name}> cannot be worked out; write its address', tag.start
            )
        return {key: value} if isinstance(value, str) else {}

    def render(self, tag: Tag, content: str | None) -> str:
        written = self.text[tag.start : tag.end]
        content = content if (content or "").strip() else tag.named.pop("children", content)
        if tag.name[0].islower():
            return self.element(tag, content, written)
        if (known := self.component(tag, content)) is not None:
            return known
        if content is None and not tag.closes_itself:
            return written  # It is text, as in List<T>.
        kept = components.own(tag, content)
        self.report(f"<{tag.name}> {elements.outcome(kept)}", tag.start)
        return kept

    def element(self, tag: Tag, content: str | None, written: str) -> str:
        closing = f"</{tag.name}>"
        if re.search(r"=\s*\{|\sclassName=|\n", written):
            names = {"className": "class", "htmlFor": "for"}
            pairs = (
                (names.get(key, key.lower()), html.escape(value))
                for key, value in tag.named.items()
            )
            written = (
                f"<{tag.name}"
                + "".join(f' {key}="{value}"' for key, value in pairs)
                + "/" * tag.closes_itself
                + ">"
            )
        if tag.closes_itself and _NEEDS_CLOSING.fullmatch(tag.name):
            return f"{written[:-2].rstrip()}>{content or ''}{closing}"
        if content is None:
            return written
        text = unindented(content)
        if tag.name in ("summary", "figcaption") and _MARKDOWN.search(text):
            return written + elements.inline_html(text) + closing
        if tag.name in ("style", "script") and text.startswith("{"):
            return f"{written}{self.code_in(text) or text}{closing}"
        if tag.name == "head":
            self.report("<head> is left out; put its tags in the page's myst.html_meta", tag.start)
            return ""
        if _CONTAINERS.fullmatch(tag.name) and _MARKDOWN.search(text):
            # Markdown is read within an element only after a blank line.
            text = re.sub(r"(?<=</summary>)\s*", "\n\n", text)
            if "\n" in content or not self.text[: tag.start].rpartition("\n")[2].strip():
                return f"\n{written}\n\n{text}\n\n{closing}"
        return written + content + closing

    def component(self, tag: Tag, content: str | None) -> str | None:
        text = unindented(content)
        imported = text_at(self.names, tag.name)
        if tag.name == "CodeBlock" and (code := self.code_in(text)) is not None:
            title = f' title="{tag.get("title")}"' if tag.get("title") else ""
            return elements.code((tag.get("language") or "text") + title, code)
        if imported.endswith((".md", ".mdx")):
            return self.partial(imported, tag)
        known = components.block(tag, text)
        return components.media(tag, imported) if known is None else known

    def source_of(self, path: str) -> str:
        folder = self.root if path.startswith("@site/") else posixpath.dirname(self.page.source)
        return posixpath.normpath(posixpath.join(folder, path.removeprefix("@site/")))

    def code_in(self, content: str) -> str | None:
        if not content.startswith("{"):
            return content
        value = evaluated(content[1:-1], self.names)
        if isinstance(value, str) and re.match(r"\.\.?/|@site/", value) and content[1] != "`":
            value = self.site.read_text(self.source_of(value))
        return value.strip("\n") if isinstance(value, str) else None

    def partial(self, path: str, tag: Tag) -> str | None:
        source = self.source_of(path)
        self.imports += 1
        is_within_limits = (
            self.depth < MAX_IMPORT_DEPTH and self.imports <= MAX_IMPORTS >> 2 * self.depth
        )
        if not (is_within_limits and self.site.holds(source)):
            return None
        inner = Mdx(self.site, self.root, self.site.read_page(source, "pages"), self.depth + 1)
        inner.names["props"] = tag.named
        way = posixpath.relpath(
            posixpath.dirname(f"/{source}"), posixpath.dirname(f"/{self.page.source}")
        )
        rebased = re.compile(r'(?:(?<=\]\()|(?<=src="))(?=\.\.?/)')
        return (
            "\n"
            + outside_code(rebased, lambda _: f"{way}/" * (way != "."), inner.convert()).strip()
        )


def _plain_mark(match: re.Match[str]) -> str:
    """A heading's id, or the end of a post's summary, which MDX writes as a comment."""
    return "<!-- truncate -->" if match[1] == "truncate" else f"{{{match[1]}}}"


def _declaration(name: str, value: str) -> str:
    unit = "px" if re.fullmatch(r"[1-9][\d.]*", value) and not _WITHOUT_UNIT.fullmatch(name) else ""
    return f"{re.sub('(?=[A-Z])', '-', name).lower()}: {value}{unit}"
