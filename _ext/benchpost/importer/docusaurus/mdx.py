"""Convert MDX: imports, comments, components, and HTML as JSX writes it."""

from __future__ import annotations

import html
import posixpath
import re
from typing import TYPE_CHECKING

from benchpost.importer import elements
from benchpost.importer.code import Code, outside_code, without_indented_code
from benchpost.importer.javascript import declared, evaluated
from benchpost.importer.model import text_at
from benchpost.importer.tags import Tag, expand, unindented

if TYPE_CHECKING:
    from collections.abc import Iterator

    from benchpost.importer.model import Page, Site

MAX_IMPORT_DEPTH = 4
MAX_IMPORTS = 200

_QUOTED = r""""[^"]*+"|'[^']*+'"""
_BRACED = r"\{[^{}]*+\}"
for _ in range(5):
    _BRACED = rf"\{{(?:`[^`]*+`|[^{{}}]|{_BRACED})*+\}}"
_VALUE = rf"{_QUOTED}|{_BRACED}|[^\s\"'<>{{]+?(?=\s|/?>|$)"
_ATTRIBUTE = re.compile(rf"([\w:-]++)(?:\s*=\s*({_VALUE}))?|{_BRACED}")
_TAG = re.compile(
    r"(?<!\\)<(?P<closing>/?)(?P<name>[A-Za-z][\w.]*+)(?![:@])"
    rf"(?P<attributes>(?>\s*(?:[\w:-]++(?:\s*=\s*(?:{_VALUE}))?|{_BRACED}))*)\s*(?P<empty>/?)>"
)
_STATEMENT = re.compile(
    r"^(?:import\s+(?:[\w{*][^'\";]{0,999}?\sfrom\s*)?['\"][^'\"\n]+['\"];?[ \t]*$"
    r"|export\s+(?:const|let|function|default)\b(?:.|\n(?!\s*\n[^\s})\]]))*)",
    re.MULTILINE,
)
_IMPORT = re.compile(r"import\s+(\w+)\s+from\s*['\"](?:!!raw-loader!)?([^'\"]+)")
_MDX_BLOCK = re.compile(r"^(`{3,})mdx-code-block\n(.*?)^\1[ \t]*$", re.MULTILINE | re.DOTALL)
_COMMENT = re.compile(r"\{\s*/\*((?:[^*]|\*(?!/))*+)\*/\s*\}")
_EXPRESSION = re.compile(
    rf"\$\$[^$]*\$\$|\$[^$\n]+\$|(?<![\\=])\{{(\s*(?:{_QUOTED}|`[^`]*+`|[\w.]+)\s*)\}}"
)
_CONTAINERS = re.compile(
    r"div|center|section|details|figure|blockquote|table|t(?:head|body|[rdh])|[uo]l|li|p"
)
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
        self.text = ""
        self.imports = 0

    def convert(self) -> str:
        # Until the tags are expanded, each line stays where the report will say that it is.
        text = _MDX_BLOCK.sub(r"\n\2", self.page.body)
        text = outside_code(_STATEMENT, self.statement, text, has_indented_code=False)
        text = self.text = outside_code(_COMMENT, _comment, text, has_indented_code=False)
        text = expand(text, self.tags(), self.render)
        text = outside_code(
            _EXPRESSION, self.expression, text, has_indented_code=False, is_mdx=True
        )
        text = outside_code(
            re.compile(r"(?<=[(\"])(?:@site/static|@site|pathname://)(?=/)"), lambda _: "", text
        )
        return without_indented_code(text)

    def statement(self, match: re.Match[str]) -> str:
        if imported := _IMPORT.match(match[0]):
            self.names[imported[1]] = imported[2]
        elif match[0].startswith("export"):
            self.names |= declared(match[0])
        return "\n" * match[0].count("\n")

    def expression(self, match: re.Match[str]) -> str:
        if not match[1]:
            return match[0]
        value = evaluated(match[1], self.names)
        if isinstance(value, str) and not match[1].strip().isdigit():
            return html.escape(value, quote=False)
        if re.match(r"\s*props\.", match[1]):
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
        if tag.name[0].islower():
            return self.element(tag, content, written)
        if (known := self.component(tag, content)) is not None:
            return known
        if content is None and not tag.closes_itself:
            return written  # It is text, as in List<T>.
        kept = elements.unknown(tag, content)
        self.report(f"<{tag.name}> {elements.outcome(kept)}", tag.start)
        return kept

    def element(self, tag: Tag, content: str | None, written: str) -> str:
        closing = f"</{tag.name}>"
        if re.search(r"=\s*\{|\sclassName=|\n\s*\n", written):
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
        if tag.closes_itself and tag.name in ("iframe", "video", "div", "span", "a", "script", "i"):
            return written[:-2].rstrip() + f">{closing}"
        if content is None:
            return written
        text = unindented(content)
        if tag.name in ("summary", "figcaption") and _MARKDOWN.search(text):
            return written + elements.inline_html(text) + closing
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
        match tag.name:
            case "Tabs":
                labels = {
                    key.removeprefix("values."): label
                    for key, label in tag.named.items()
                    if "." in key
                }
                return elements.tab_set(
                    re.sub(r"(?<=\{tab-item\} ).*", lambda m: labels.get(m[0]) or m[0], text)
                )
            case "TabItem":
                return elements.tab(tag.get("label", "value"), text)
            case "Admonition":
                return elements.box(tag.get("type"), tag.get("title"), text)
            case "Details" if content is not None:
                summary = re.match(r"\s*<summary>(.*?)</summary>", text, re.DOTALL)
                title = summary[1] if summary else tag.get("summary")
                return elements.details(title, text[summary.end() if summary else 0 :].strip())
            case "CodeBlock" if (code := self.code_in(text)) is not None:
                title = f' title="{tag.get("title")}"' if tag.get("title") else ""
                return elements.code((tag.get("language") or "text") + title, code)
            case "Link" if content is not None and tag.get("to", "href"):
                return elements.link(text, tag.get("to", "href"))
            case "TOCInline" | "DocCardList":
                return ""  # The theme shows the contents, and the pages below.
        return (
            self.partial(imported, tag)
            if imported.endswith((".md", ".mdx"))
            else _media(tag, imported)
        )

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


def _media(tag: Tag, imported: str) -> str | None:
    """The usual components for pictures and videos."""
    match tag.name:
        case "ThemedImage" if tag.get("sources.light"):
            sources = {mode: tag.get(f"sources.{mode}") for mode in ("light", "dark")}
            pictures = (f"{path}#gh-{mode}-mode-only" for mode, path in sources.items() if path)
            return " ".join(elements.figure(tag, picture) for picture in pictures)
        case "Image" if tag.get("img", "src"):
            return elements.figure(tag, tag.get("img", "src"))
        case "LiteYouTubeEmbed" | "YouTube" if tag.get("id", "videoId"):
            return elements.player("youtube", tag.get("id", "videoId"), tag.get("title"))
        case "Tweet" if tag.get("id", "tweetId"):
            return f"\n<https://x.com/i/status/{tag.get('id', 'tweetId')}>"
    return elements.figure(tag, imported) if imported.endswith(".svg") else None


def _comment(match: re.Match[str]) -> str:
    text = match[1].strip()
    if text.startswith("#") and " " not in text:
        return f"{{{text}}}"  # A heading's id.
    return f"<!--{match[1].replace('--', '- -')}-->"


def _declaration(name: str, value: str) -> str:
    unit = "px" if re.fullmatch(r"[1-9][\d.]*", value) and not _WITHOUT_UNIT.fullmatch(name) else ""
    return f"{re.sub('(?=[A-Z])', '-', name).lower()}: {value}{unit}"
