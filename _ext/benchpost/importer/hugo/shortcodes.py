"""Convert Hugo's shortcodes: the built-in ones, those of themes, and a site's simple templates."""

from __future__ import annotations

import posixpath
import re
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING

from benchpost.importer import withheld
from benchpost.importer.data import text_at
from benchpost.importer.hugo import salvage
from benchpost.importer.markup import elements
from benchpost.importer.markup.code import CodeRanges, find_blocks
from benchpost.importer.markup.tags import Tag, dedent_content, expand_tags

if TYPE_CHECKING:
    from collections.abc import Callable, Iterator

    from benchpost.importer.data import Data
    from benchpost.importer.model import ImportedPage, Site

_STRING = r'"(?:[^"\\]|\\.)*+"|`[^`]*+`'
_SHORTCODE = re.compile(
    rf"\{{\{{[<%]\s*+(?P<closing>/?)\s*+(?P<name>[\w][\w./-]*+)"
    rf"(?P<arguments>(?:{_STRING}|(?![>%]\}}\}}|\{{\{{)[^\"`])*+)[>%]\}}\}}",
    re.DOTALL,
)
_ARGUMENT = re.compile(rf"(?:([\w-]+)\s*=\s*)?({_STRING}|\S+)", re.DOTALL)
_ESCAPED = re.compile(r"(\{\{[<%])/\*(.{0,2000}?)\*/([>%]\}\})", re.DOTALL)
_ALONE_BEFORE = re.compile(r"(?:\A|\n[ \t]*\n|[>%]\}\}[ \t]*\n)[ \t]*\Z")
_ALONE_AFTER = re.compile(r"[ \t]*(?:\Z|\n[ \t]*(?:\n|\Z|\{\{[<%]))")
_END_OF_LINE = re.compile(r"(?m)[ \t]*$")
_BOXES = ("alert", "admonition", "callout", "notice", "hint", "pageinfo")


class Shortcodes:
    """Converts the shortcodes of one page. ``find`` gives the new path for a ``ref``."""

    def __init__(
        self,
        site: Site,
        folder: str,
        page: ImportedPage,
        settings: Data,
        find: Callable[[str], str | None],
    ) -> None:
        self.site = site
        self.folder = folder
        self.page = page
        self.settings = settings
        self.find = find
        self.may_read_data = True
        self.code = CodeRanges(page.body) if "{{" in page.body else CodeRanges("")

    def convert(self) -> str:
        """The page's text with every shortcode replaced."""
        text = expand_tags(self.page.body, _find_shortcodes(self.page.body), self.render)
        return _ESCAPED.sub(r"\1\2\3", text)

    def render(self, tag: Tag, content: str | None) -> str:
        """What replaces one shortcode and its content."""
        if tag.is_closing:
            return ""
        own = self.own_template(tag.name)
        if self.withhold(tag, content, own or ""):
            return ""
        known = self.convert_built_in(tag, content)
        if (
            known is None
            and own is not None
            and (text := fill_template(own, tag, content, self.read)) is not None
        ):
            self.report(tag, "is written out from its template; check the result")
            return text
        if known is None:
            known = self.convert_theme_shortcode(tag, content)
        if known is not None:
            return known
        if tag.start in self.code:
            self.report(tag, "cannot be run, so it stays as written in code; put its result there")
            return self.page.body[tag.start : tag.end] + (content or "")
        kept = self.from_data_file(tag) or salvage.salvage_shortcode(tag, content, own or "")
        kept = kept or self.link_to_file(tag)
        self.report(tag, elements.describe_salvage(kept))
        if kept.strip():
            return self.fit_to_context(kept, tag)
        # At the start of a line, a comment would make HTML of the rest.
        is_last = _END_OF_LINE.match(self.page.body, tag.end) and content is None
        return f"<!-- {tag.name} -->" if is_last else ""

    def withhold(self, tag: Tag, content: str | None, template: str) -> bool:
        """Whether a shortcode kept its content from readers. If so, it is reported."""
        is_comment = tag.name == "comment"
        if not (is_comment or (content and template and hides_content(template))):
            return False
        line = self.page.line_at(self.page.body, tag.start)
        text = "is left out, since it seems to hide its content; copy in any that readers saw"
        self.site.tally(self.page.source, withheld.KIND, text, line, f'"{tag.name}"')
        return True

    def fit_to_context(self, text: str, tag: Tag) -> str:
        """Make a line of Markdown HTML if it stands in HTML, or a block if it stands alone."""
        body = self.page.body
        if text.startswith("\n"):
            return text
        if body.count("\n", 0, tag.start) in self.html_lines:
            return elements.inline_html(text)
        is_first = _ALONE_BEFORE.search(body[max(0, tag.start - 200) : tag.start])
        # A line with only an element would make HTML of those below it.
        is_last = (_END_OF_LINE if text.startswith("<") else _ALONE_AFTER).match(body, tag.end)
        return f"\n{text}" if is_first and is_last else text

    @cached_property
    def html_lines(self) -> set[int]:
        """The numbers of the lines in blocks of HTML."""
        found = find_blocks(self.page.body)
        return {n for kind, start, end in found if kind == "html_block" for n in range(start, end)}

    def from_data_file(self, tag: Tag) -> str:
        """The records in the data file that a shortcode names, as Markdown, or ""."""
        source = posixpath.join(posixpath.dirname(self.page.source), tag.get("file", "src", 0))
        is_data = source.endswith((".toml", ".yaml", ".yml"))
        text = is_data and self.may_read_data and self.site.read_text(source)
        if not text:
            return ""
        page = replace(self.page, source=source, body=text, first_line=1)
        inner = Shortcodes(self.site, self.folder, page, self.settings, self.find)
        inner.may_read_data = False
        return salvage.convert_records(inner.convert()) or ""

    def read(self, path: str) -> str | None:
        """The text of a file, by its path from the site's root."""
        return self.site.read_text(self.folder + path.lstrip("/"))

    def link_to_file(self, tag: Tag) -> str:
        """Links to the files beside the page that a shortcode names."""
        folder = posixpath.dirname(self.page.source)
        paths = (
            path
            for path in (*tag.named.values(), *tag.arguments)
            if f"{folder}/{path}" in self.site.assets
        )
        return " ".join(elements.link(path, path) for path in paths)

    def picture_named(self, part: str) -> str:
        """The picture beside the page with this in its name."""
        folder = posixpath.dirname(self.page.source) + "/"
        names = (one.removeprefix(folder) for one in self.site.assets if one.startswith(folder))
        return next(
            (n for n in names if part.lower() in n.lower() and elements.PICTURE.search(n)), ""
        )

    def report(self, tag: Tag, text: str) -> None:
        """Add a line to the report, shared by all shortcodes of this name."""
        line = self.page.line_at(self.page.body, tag.start)
        self.site.tally(self.page.source, "shortcode", text, line, subject=f'"{tag.name}"')

    def own_template(self, name: str) -> str | None:
        """The site's template for a shortcode, if it has one."""
        folders = (f"{self.folder}layouts/{one}" for one in ("shortcodes", "_shortcodes"))
        texts = (
            self.site.read_text(f"{one}/{name}.{suffix}")
            for one in folders
            for suffix in ("html", "md")
        )
        return next((text for text in texts if text is not None), None)

    def convert_built_in(self, tag: Tag, content: str | None) -> str | None:
        """Convert one of Hugo's own shortcodes, or return None."""
        match tag.name.lower():
            case "ref" | "relref":
                path, mark, fragment = tag.get("path", 0).partition("#")
                return (path and (self.find(path) or path)) + mark + fragment
            case "param":
                keys = tag.get(0).lower().split(".")
                return (
                    text_at(self.page.data, *keys)
                    or text_at(self.settings, "params", *keys)
                    or None
                )
            case "figure" if tag.get("src", 0):
                title, credit = tag.get("title"), tag.get("attr")
                credit = (
                    elements.link(credit, tag.get("attrlink")) if tag.get("attrlink") else credit
                )
                parts = (title, tag.get("caption"), credit, dedent_content(content))
                shown = elements.figure(tag, tag.get("src", 0), " ".join(filter(None, parts)))
                return "\n" + shown.lstrip("\n")
            case "highlight" if "hl_inline=true" in tag.get(1):
                return f"`` {content} ``"
            case "highlight":
                return elements.code(tag.get(0), dedent_content(content))
            case "youtube" | "vimeo" | "bilibili" if tag.get("id", 0):
                return elements.player(
                    tag.name, tag.get("id", 0), tag.get("title"), tag.get("start")
                )
            case "details":
                is_open = tag.get("open") == "true"
                return elements.details(
                    tag.get("summary", "title", 0), dedent_content(content), is_open
                )
            case "gist":
                return f"\n<https://gist.github.com/{tag.get(0)}/{tag.get(1)}>"
            case "x" | "tweet" | "twitter" if tag.get("id", 1, 0):
                return f"\n<https://x.com/{tag.get('user') or 'i'}/status/{tag.get('id', 1, 0)}>"
            case "instagram":
                return f"\n<https://www.instagram.com/p/{tag.get('id', 0)}/>"
        return None

    def convert_theme_shortcode(self, tag: Tag, content: str | None) -> str | None:
        """Convert a shortcode that many themes have, or return None."""
        name, text = posixpath.basename(tag.name).lower(), dedent_content(content)
        if name == "imgproc" and (picture := self.picture_named(tag.get(0))):
            return elements.figure(tag, picture, text)
        if name == "github" and (repository := tag.get("repo")):
            return "\n" + elements.link(repository, f"https://github.com/{repository}")
        if not text and name in ("katex", "mathjax", "toc", "table_of_contents"):
            return ""  # These only switched on what every page now has.
        if content is None:
            return None
        if name in _BOXES or name in ("note", "tip", "warning", "caution", "info", "important"):
            word = tag.get("type", "color", "context", "style", 0) if name in _BOXES else name
            is_kind = word.lower() in elements.BOX_KINDS
            title = tag.get("title", 1) or ("" if is_kind else word)
            return elements.box(word if is_kind else "", title, text)
        match name:
            case "tab":
                title = tag.get("header", "name", "title", "label", "tabName", 0)
                language = tag.get("codelang") or (
                    "" if "```" in text or tag.get("text") else tag.get("lang")
                )
                return elements.tab(title, elements.code(language, text) if language else text)
            case "tabs" | "tabpane":
                return elements.tab_set(_add_tab_titles(text, tag.get("items").split(",")))
            case "mermaid":
                return elements.code("mermaid", text)
            case "katex" | "math":
                if "$" in text or "\\(" in text:
                    return content
                return f"\n$$\n{text}\n$$" if "\n" in content else f"${text}$"
            case "rawhtml" | "raw" | "html":
                return f"\n{text}" if "\n" in content else text
        return None


def _add_tab_titles(tabs: str, titles: list[str]) -> str:
    """Give untitled tabs the titles that some themes list in the tag of the set."""
    remaining = iter(titles)
    return re.sub(
        r"(?m)(?<=\{tab-item\} )Tab$", lambda _: next(remaining, "").strip() or "Tab", tabs
    )


def _find_shortcodes(text: str) -> Iterator[Tag]:
    for match in _SHORTCODE.finditer(text):
        arguments = match["arguments"].rstrip()
        tag = Tag(match["name"].rstrip("/"), *match.span(), is_closing=bool(match["closing"]))
        tag.closes_itself = (match["name"] + arguments).endswith("/")
        for key, written in _ARGUMENT.findall(arguments.removesuffix("/")):
            value = written[1:-1].replace('\\"', '"') if written[0] in '"`' else written
            if key:
                tag.named[key] = value
            else:
                tag.arguments.append(value)
        yield tag


_ACTION = re.compile(r"(?:(?<!\s)\s*+\{\{-\s|\{\{)\s*+(.*?)\s*(?:-\}\}\s*|\}\})", re.DOTALL)
_PRINTED = re.compile(
    r'(?:(?P<inner>\.Inner(?:Deindent)?)|\.Get\s+(?:"(?P<key>[\w-]+)"|(?P<place>\d))'
    r'|(?:os\.R|r)eadFile\s+(?:"(?P<file>[^"]+)"|\(\.Get (?:"(?P<file_key>\w+)"|0)\)(?P<named>)))'
    r'(?:\s*\|\s*(?:safe\w+|markdownify|(?:rel|abs)URL|default\s+"(?P<default>[^"]*)"))*'
)
_SILENT = re.compile(
    r"(?s)/\*.*|(?:if|else|end|with)\b.*|\$\w*\s*:?=(?!.*(?:Scratch|Store|partial)).*"
)
_NOT_IN_PRODUCTION = re.compile(
    r"(?is)if\s+(?:false\b|.*(?:\bIs(?:Server|Development|Production)|BuildDrafts|Environment))"
)


def hides_content(template: str) -> bool:
    """Whether a template prints nothing, or may print its content only in a preview."""
    parts = _ACTION.split(template)
    actions = parts[1::2]
    if not "".join(parts[::2]).strip() and all(map(_SILENT.fullmatch, actions)):
        return True
    blocks: list[bool] = []
    printed = []
    for action in actions:
        if re.match(r"(?:if|with|range|block|define)\b", action):
            blocks.append(bool(_NOT_IN_PRODUCTION.match(action)))
        elif action == "end":
            del blocks[-1:]
        if ".Inner" in action and not action.startswith("if"):
            printed.append(not any(blocks))
    return bool(printed) and not any(printed)


def fill_template(
    template: str, tag: Tag, content: str | None, read: Callable[[str], str | None]
) -> str | None:
    """The shortcode's result, or None if its template does more."""
    parts = _ACTION.split(template.strip())
    for number in range(1, len(parts), 2):
        if parts[number].startswith("/*"):
            parts[number] = ""
        elif not (printed := _PRINTED.fullmatch(parts[number])):
            return None
        elif printed["file"] or printed["named"] is not None:
            if (file := read(printed["file"] or tag.get(printed["file_key"] or 0))) is None:
                return None
            parts[number] = file
        elif printed["inner"]:
            # Markdown is read within an element only after a blank line.
            is_block = "\n" in (content or "") and "safe" not in parts[number]
            parts[number] = f"\n\n{content}\n\n" if is_block else content or ""
        else:
            key = printed["key"] or int(printed["place"])
            parts[number] = tag.get(key) or printed["default"] or ""
    if template.lstrip().startswith("<") or "</div>" in template:
        parts[::2] = (re.sub(r"\n[ \t]+", "\n", part) for part in parts[::2])
    text = "".join(parts).strip()
    return f"\n{text}" if "\n" in text else text
