"""Convert MDX: imports, comments, components, and HTML as JSX writes it."""

from __future__ import annotations

import html
import posixpath
import re
from typing import TYPE_CHECKING

from benchpost.importer import withheld
from benchpost.importer.data import text_at
from benchpost.importer.docusaurus import components
from benchpost.importer.javascript import evaluate, read_variables
from benchpost.importer.markup import elements
from benchpost.importer.markup.code import (
    FENCE,
    CodeRanges,
    fenced_lines,
    find_code_blocks,
    sub_outside_code,
    unindent_code_blocks,
)
from benchpost.importer.markup.tags import Tag, dedent_content, expand_tags

if TYPE_CHECKING:
    from collections.abc import Callable, Iterator

    from benchpost.importer.model import ImportedPage, Site

MAX_NESTING = 24

_QUOTED = r""""[^"]*+"|'[^']*+'"""
_BRACED = r"\{[^{}]*+\}"
for _ in range(MAX_NESTING):
    _BRACED = rf"""\{{(?:`[^`]*+`|"(?:[^"\\\n]|\\.)*+"|[^{{}}]|{_BRACED})*+\}}"""
_FORMULA = r"\$\$[^$]*\$\$|\$[^$\n]+\$"

_IMPORT_STATEMENT = r"import\s+(?:[\w{*][^'\";]{0,999}?\sfrom\s*)?['\"][^'\"\n]+['\"];?[ \t]*"
_STATEMENT = re.compile(
    rf"^(?:(?:{_IMPORT_STATEMENT})++(?://.*)?$"
    r"|(?P<export>export\s+(?:const|let|var|function|async|class|default)\b))",
    re.MULTILINE,
)
_PART = re.compile(
    r"""`[^`]*+`|"[^"\n]*+"|(?<!\w)'[^'\n]*+'|(?P<opens>[({\[])|(?P<closes>[)}\]])"""
    r"|(?P<gap>\n(?=[ \t]*\n)|\Z)"
)


def _remove_statements(text: str, take: Callable[[str], None]) -> str:
    """Hand each ``import`` and ``export`` to ``take``, and leave its lines blank."""
    code = CodeRanges(text, has_indented_code=False) if _STATEMENT.search(text) else ()
    parts, done = [], 0
    for match in _STATEMENT.finditer(text):
        if match.start() >= done and match.start() not in code:
            end = _end_of_export(text, match.end()) if match["export"] else match.end()
            statement = text[match.start() : end]
            for one in [statement] if match["export"] else re.findall(_IMPORT_STATEMENT, statement):
                take(one)
            parts += [text[done : match.start()], "\n" * statement.count("\n")]
            done = end
    return "".join([*parts, text[done:]])


def _end_of_export(text: str, start: int) -> int:
    """The first blank line outside all brackets or, if one stays open, the first of all."""
    depth, gaps = 0, []
    following = _STATEMENT.search(text, start)  # None stands inside another.
    for part in _PART.finditer(text, start, following.start() if following else len(text)):
        depth += bool(part["opens"]) - bool(part["closes"])
        if part["gap"] is not None:
            if depth <= 0:
                return part.start()
            gaps.append(part.start())
    return gaps[0]


MAX_IMPORT_DEPTH = 4
MAX_IMPORTS = 200

_VALUE = rf"{_QUOTED}|{_BRACED}|[^\s\"'<>{{]+?(?=\s|/?>|$)"
_ATTRIBUTE = re.compile(rf"([\w:-]++)(?:\s*=\s*({_VALUE}))?|{_BRACED}")
_TAG = re.compile(
    r"(?<!\\)<(?P<closing>/?)(?P<name>[A-Za-z][\w.-]*+)(?![:@])"
    rf"(?P<attributes>(?>\s*(?:[\w:-]++(?:\s*=\s*(?:{_VALUE}))?|{_BRACED}))*)\s*(?P<empty>/?)>"
)
_IMPORT = re.compile(r"import\s+(\w+)\s+from\s*['\"](?:!!raw-loader!)?([^'\"]+)")
_MDX_BLOCK = re.compile(r"^(`{3,})mdx-code-block\n(.*?)^\1[ \t]*$", re.MULTILINE | re.DOTALL)
_ESCAPED_ID = re.compile(r"(?m)^(#.{1,500}?)\\\{(#[\w.-]+)\\?\} *$")
_MARK = re.compile(r"\{\s*/\*\s*(#[^\s*]+|truncate)\s*\*/\s*\}")
_COMMENT = re.compile(
    r"\{\s*/\*(?:[^*]|\*(?!/))*+\*/\s*\}|<!--(?!\s*truncate\s*-->)(?:(?!<!--|-->).)*+-->", re.DOTALL
)
_EXPRESSION = re.compile(rf"{_FORMULA}|(?<![\\=])\{{(\s*(?:{_QUOTED}|`[^`]*+`|[\w.]+)\s*)\}}")
_BRACES = re.compile(
    rf"{_FORMULA}|{_TAG.pattern}|<!--(?s:.*?)(?:-->|\Z)|(?<![\\=$])(?P<code>{_BRACED})"
)
_RUNS = re.compile(r"=>|&&|\bnew \w|[\w)]\.\w+\(|^\{\s*\w+\(|\?[^:]+:")
_LITERAL = re.compile(rf"\{{\s*(?:{_QUOTED}|`[^`]*+`)\s*\}}")
_CONTAINERS = re.compile(
    r"div|center|section|details|figure|blockquote|table|t(?:head|body|[rdh])|[uo]l|li|p"
)
_NEEDS_CLOSING = re.compile(r"iframe|video|audio|div|span|a|script|i|p|\w+-[\w-]+")
_MARKDOWN = re.compile(r"\]\(|\*\*|`|^\s*(?:[-*#|]|\d+\.|:::)|\n\s*\n", re.MULTILINE)
_WITHOUT_UNIT = re.compile(r"flex\w*|opacity|zIndex|fontWeight|lineHeight|order|zoom")


class Mdx:
    """Converts one page or partial. ``root`` is the folder that ``@site`` means."""

    def __init__(self, site: Site, root: str, page: ImportedPage, depth: int = 0) -> None:
        self.site = site
        self.root = root
        self.page = page
        self.depth = depth
        self.names: dict[str, object] = {"frontMatter": page.written}
        self.variables = {"props", "frontMatter"}
        self.text = ""
        self.imports = 0

    def convert(self) -> str:
        """The page's text as Markdown."""
        # Until the tags are expanded, each line stays where the report will say that it is.
        text = _align_fences(_MDX_BLOCK.sub(r"\n\2", self.page.body))
        text = sub_outside_code(_ESCAPED_ID, lambda m: f"{m[1]}{{{m[2]}}}", text, False)
        text = _remove_statements(text, self.read_statement)
        text = sub_outside_code(_MARK, _plain_mark, text, has_indented_code=False)
        text = self.text = withheld.drop_comments(self.site, self.page, text, _COMMENT)
        text = self.text = sub_outside_code(
            _BRACES, self.drop_program, text, has_indented_code=False, is_mdx=True
        )
        text = expand_tags(text, self.find_tags(), self.render)
        text = sub_outside_code(
            _EXPRESSION, self.evaluate_expression, text, has_indented_code=False, is_mdx=True
        )
        text = sub_outside_code(
            re.compile(r"(?<=[(\"])(?:@site/static|@site|pathname://)(?=/)"), lambda _: "", text
        )
        return _simplify_fences(text)

    def read_statement(self, text: str) -> None:
        """Note the names that an ``import`` or ``export`` defines."""
        if imported := _IMPORT.match(text):
            self.names[imported[1]] = imported[2]
        elif text.startswith("export"):
            self.names |= read_variables(text)
        self.variables.update(re.findall(r"\w+", re.split(r"\bfrom\b|=", text, maxsplit=1)[0]))

    def drop_program(self, match: re.Match[str]) -> str:
        """Report an expression that must be run. One that makes elements is left out."""
        code = match["code"]
        if not code or _LITERAL.fullmatch(code) or not _RUNS.search(code):
            return match[0]
        if not re.search(r"</\w*>|/>", code):
            self.report("an expression in braces stays as written; write its value", match.start())
            return code
        self.report("a program in braces is left out; write what it showed", match.start())
        return "\n" * code.count("\n")

    def evaluate_expression(self, match: re.Match[str]) -> str:
        """The value of a simple expression in braces, or else the expression."""
        if not match[1]:
            return match[0]
        value = evaluate(match[1], self.names)
        if isinstance(value, str) and not match[1].strip().isdigit():
            return html.escape(value, quote=False)
        if match[1].strip().partition(".")[0] in self.variables:
            self.report(
                f"{{{match[1]}}} cannot be worked out and stays as written; write its value",
                self.text.find(match[0]),
            )
        return match[0]

    def report(self, text: str, offset: int) -> None:
        """Add a line to the report, for an offset in the text."""
        self.site.tally(
            self.page.source, "component", text, self.page.line_at(self.text, max(0, offset))
        )

    def find_tags(self) -> Iterator[Tag]:
        """The tags of components and elements outside code."""
        code = CodeRanges(self.text, has_indented_code=False, is_mdx=True)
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
                    tag.named |= self.read_attribute(key, written, tag)
            yield tag

    def read_attribute(self, key: str, written: str, tag: Tag) -> dict[str, str]:
        """An attribute's value as text. An object or list gives one entry for each member."""
        if not written.startswith("{"):
            return {key: html.unescape(written[1:-1] if written[:1] in "\"'" else written)}
        value = evaluate(written[1:-1], self.names)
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
        """What replaces a tag and its content."""
        written = self.text[tag.start : tag.end]
        content = content if (content or "").strip() else tag.named.pop("children", content)
        if tag.name[0].islower():
            return self.convert_element(tag, content, written)
        if (known := self.convert_component(tag, content)) is not None:
            return known
        if content is None and not tag.closes_itself:
            return written  # It is text, as in List<T>.
        kept = components.salvage_component(tag, content)
        self.report(f"<{tag.name}> {elements.describe_salvage(kept)}", tag.start)
        return kept

    def convert_element(self, tag: Tag, content: str | None, written: str) -> str:
        """Rewrite an element from JSX to HTML."""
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
        text = dedent_content(content)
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

    def convert_component(self, tag: Tag, content: str | None) -> str | None:
        """Convert a known component or a partial, or return None."""
        text = dedent_content(content)
        imported = text_at(self.names, tag.name)
        if tag.name == "CodeBlock" and (code := self.code_in(text)) is not None:
            title = f' title="{tag.get("title")}"' if tag.get("title") else ""
            return elements.code((tag.get("language") or "text") + title, code)
        if imported.endswith((".md", ".mdx")):
            return self.include_partial(imported, tag)
        known = components.convert_theme_component(tag, text)
        return components.convert_media(tag, imported) if known is None else known

    def source_of(self, path: str) -> str:
        """The file that an imported path names."""
        folder = self.root if path.startswith("@site/") else posixpath.dirname(self.page.source)
        return posixpath.normpath(posixpath.join(folder, path.removeprefix("@site/")))

    def code_in(self, content: str) -> str | None:
        """The code in a block's content, which may be a string or an imported file."""
        if not content.startswith("{"):
            return content
        value = evaluate(content[1:-1], self.names)
        if isinstance(value, str) and re.match(r"\.\.?/|@site/", value) and content[1] != "`":
            value = self.site.read_text(self.source_of(value))
        return value.strip("\n") if isinstance(value, str) else None

    def include_partial(self, path: str, tag: Tag) -> str | None:
        """The converted text of an imported page, or None if it is missing or too deep."""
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
            + sub_outside_code(rebased, lambda _: f"{way}/" * (way != "."), inner.convert()).strip()
        )


def _plain_mark(match: re.Match[str]) -> str:
    """A heading's id, or the end of a post's summary, which MDX writes as a comment."""
    return "<!-- truncate -->" if match[1] == "truncate" else f"{{{match[1]}}}"


def _declaration(name: str, value: str) -> str:
    unit = "px" if re.fullmatch(r"[1-9][\d.]*", value) and not _WITHOUT_UNIT.fullmatch(name) else ""
    return f"{re.sub('(?=[A-Z])', '-', name).lower()}: {value}{unit}"


# Such lines marked others, and were not shown.
_MAGIC_COMMENT = re.compile(
    r"\s*(?://|#|--|%|;|\{?/\*|<!--)\s*highlight-(?:next-line|start|end)\s*(?:\*/\}?|-->)?\s*"
)


def _align_fences(text: str) -> str:
    """Put each closing fence, and any code to the left of the opening one, right below that."""
    lines, start = text.split("\n"), 0
    while start < len(lines):
        opening = FENCE.fullmatch(lines[start])
        start += 1
        if not opening or ">" in opening["indent"]:
            continue
        closing = re.compile(rf"\s*{opening['marks']}{opening['marks'][0]}*\s*")
        end = next((at for at in range(start, len(lines)) if closing.fullmatch(lines[at])), None)
        if end is None:
            break
        margin = re.sub(r"\S", " ", opening["indent"])
        if not all(line.startswith(margin) for line in lines[start:end] if line.strip()):
            lines[start:end] = (margin + line for line in lines[start:end])
        lines[end], start = margin + lines[end].strip(), end + 1
    return "\n".join(lines)


def _simplify_fences(text: str) -> str:
    """Part an indented fence from the paragraph above, unindent it, and drop magic comments."""
    lines = text.split("\n")
    in_code = fenced_lines(lines)
    recognised = {first for first, _ in find_code_blocks(text)} if in_code else set()
    kept = []
    for number, line in enumerate(lines):
        is_hidden = number in in_code and number - 1 not in in_code and number not in recognised
        if is_hidden and number and lines[number - 1].strip() and ">" not in line[:8]:
            kept.append("")
        if not (number in in_code and _MAGIC_COMMENT.fullmatch(line)):
            kept.append(line)
    return unindent_code_blocks("\n".join(kept))
