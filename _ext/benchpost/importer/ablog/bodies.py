"""Convert ABlog's directives and roles, correct their paths, and report the unknown ones."""

from __future__ import annotations

import posixpath
import re
from typing import TYPE_CHECKING
from urllib.parse import quote, unquote

from docutils.parsers.rst.languages import en
from sphinx.domains.python import PythonDomain
from sphinx.domains.std import StandardDomain
from sphinx.roles import generic_docroles, specific_docroles
from sphinx.util.matching import patmatch

from benchpost.importer.ablog import directives
from benchpost.importer.ablog.directives import Directive, format_directive
from benchpost.importer.data import mapping_at, text_at
from benchpost.importer.markup import elements
from benchpost.importer.markup.code import sub_outside_code
from benchpost.importer.model import BLOG, BLOG_FRONT, BLOG_INDEX

if TYPE_CHECKING:
    from benchpost.importer.data import Data
    from benchpost.importer.links import Links
    from benchpost.importer.model import ImportedPage, Site

_FILE = re.compile(
    r"(?m)((?:\.\. +(?:\|[^|\n]+\| +)?|[`:~]{3} *\{)"
    r"(?:image|figure|include|literalinclude|video)(?:::|\}) +"
    r"|^ *:(?:file|img-top|img-bottom|img-background): +"
    r"|[:{]download[:}]`(?:[^`<]*<)?)([^\s`<>][^\n`<>]*)"
)
_DOC = re.compile(r"([:{]doc[:}]`(?:[^`<]*<)?)([^`<>]+)")
_REF = re.compile(r"([:{])ref([:}]`)([^`<]*<)?([^`<>]+)(>?`)")
_TO_LABEL = re.compile(r"\]\(([\w-]+)\)")


class Converter:
    """Converts the pages of a site.

    ``labels`` are those that ABlog gave to posts and lists, each with its new page's name and, for
    a list, its title. ``manuals`` are the names by which intersphinx knew other sites.
    """

    def __init__(
        self, links: Links, labels: dict[str, tuple[str, str]], manuals: list[str]
    ) -> None:
        names = "|".join(map(re.escape, manuals)) or "$^"
        self.elsewhere = re.compile(rf"[:{{]external[:+]|[:{{][\w:]+[:}}]`(?:[^`<]*<)?(?:{names}):")
        self.links = links
        self.site = links.site
        self.labels = labels
        self.in_toctrees: set[ImportedPage] = set()
        """The pages that the toctrees of published pages list."""
        self.by_old_name = {
            posixpath.splitext(source)[0]: page for source, page in links.pages.items()
        }

    def convert(self, page: ImportedPage) -> str:
        """The new text of a page."""
        self.note_other_manuals(page)
        text = directives.replace_directives(
            page.body, page.is_rst, lambda one: self.convert_directive(page, one)
        )
        text = _FILE.sub(lambda m: m[1] + unquote(self.links.target(page, m[2].strip())), text)
        text = _DOC.sub(lambda m: m[1] + self.new_docname(page, m[2]), text)
        text = _REF.sub(lambda match: self.convert_ref(page, match), text)
        return text if page.is_rst else sub_outside_code(_TO_LABEL, self.convert_label_link, text)

    def note_other_manuals(self, page: ImportedPage) -> None:
        """Report the links that needed intersphinx."""
        text = "a link to another manual is plain text until intersphinx is set up in conf.py"
        for link in self.elsewhere.finditer(page.body):
            self.site.tally(page.source, "directive", text, page.line_at(page.body, link.start()))

    def convert_ref(self, page: ImportedPage, match: re.Match[str]) -> str:
        """Rewrite a ``ref`` role if it names one of ABlog's labels."""
        label, is_rst = match[4].lower(), match[1] == ":"
        name, title = self.labels.get(label) or ("", "")
        if label == "blog-feed":
            path, title = f"/{BLOG}/atom.xml", "Feed"
        elif title:
            path = f"/{name}.html"
        else:
            return f"{match[1]}doc{match[2]}{match[3] or ''}/{name}{match[5]}" if name else match[0]
        text = (match[3] or "").removesuffix("<").strip() or title
        way = posixpath.relpath(path, posixpath.dirname(f"/{page.dest}"))
        return f"`{text} <{way}>`__" if is_rst else elements.link(text, path)

    def convert_label_link(self, match: re.Match[str]) -> str:
        """Rewrite a Markdown link if it names one of ABlog's labels."""
        name, title = self.labels.get(match[1].lower()) or ("", "")
        return f"](/{quote(name)}{'.html' * bool(title)})" if name else match[0]

    def find_page(self, page: ImportedPage, name: str) -> ImportedPage | None:
        """The page that a document name in ``page`` stood for."""
        folder = (
            self.links.profile.folder if name.startswith("/") else posixpath.dirname(page.source)
        )
        path = posixpath.normpath(posixpath.join(folder, name.lstrip("/")))
        return self.by_old_name.get(path) or self.links.pages.get(path)

    def new_docname(self, page: ImportedPage, name: str) -> str:
        """A document name as ``page`` must write it now."""
        target = self.find_page(page, name)
        is_same = (
            target
            and posixpath.normpath(posixpath.join("/", posixpath.dirname(page.dest), name))
            == f"/{target.docname}"
        )
        return f"/{target.docname}" if target and not is_same else name

    def convert_directive(self, page: ImportedPage, one: Directive) -> str | None:
        """The text that replaces a directive, or None if it stays."""
        match one.name:
            case "postlist":
                tags = ", ".join(filter(None, map(one.options.get, ("tags", "category"))))
                options = {
                    "limit": one.argument,
                    "tags": tags,
                    "author": one.options.get("author", ""),
                }
                options["style"] = "cards" if "excerpts" in one.options else ""
                return format_directive(
                    one.is_rst, "news", "", {k: v for k, v in options.items() if v}, ""
                )
            case "update":
                return format_directive(
                    one.is_rst, "admonition", f"Updated on {one.argument}", {}, one.content
                )
            case "youtube" | "vimeo":
                return format_directive(
                    one.is_rst, "raw", "html", {}, elements.player(one.name, one.argument).strip()
                )
            case "toctree":
                lines = filter(
                    None,
                    (self.convert_toctree_line(page, line) for line in one.content.split("\n")),
                )
                content = "\n".join(lines)
                return (
                    format_directive(one.is_rst, one.name, "", one.options, content)
                    if content
                    else ""
                )
            case "code-cell":
                return format_directive(
                    one.is_rst,
                    "code-block",
                    "python" if "python" in one.argument or not one.argument else one.argument,
                    {},
                    one.content,
                )
        if directives.KNOWN.fullmatch(one.name):
            return None
        text = f'"{one.name}" needs an extension, so only its text, picture or link is kept'
        self.site.tally(
            page.source, "directive", f"{text}; write what it showed", page.first_line + one.line
        )
        return _salvage_directive(one)

    def convert_toctree_line(self, page: ImportedPage, line: str) -> str:
        """A toctree's line, or "" for posts and their list, which the sidebar has anyway."""
        titled = re.fullmatch(r"(.*<)(.*)(>)", line.strip())
        before, name, after = titled.groups() if titled else ("", line.strip(), "")
        if "*" in name:
            pattern = posixpath.normpath(posixpath.join(posixpath.dirname(page.source), name))
            if page.is_published:
                names = self.by_old_name.items()
                self.in_toctrees.update(one for old, one in names if patmatch(old, pattern))
            matched = [
                one
                for source, one in self.links.pages.items()
                if source.startswith(pattern.partition("*")[0])
            ]
            return "" if matched and all(one.is_post for one in matched) else line
        target = self.find_page(page, name)
        if target and page.is_published:
            self.in_toctrees.add(target)
        if target and (target.is_post or target.dest == BLOG_FRONT or target.docname == BLOG_INDEX):
            return ""
        return before + self.new_docname(page, name) + after


def _salvage_directive(one: Directive) -> str:
    values = [one.argument, *one.options.values()]
    pictures = [value for value in values if elements.PICTURE.search(value) and " " not in value]
    urls = [
        value for value in values if re.fullmatch(r"https?://\S+", value) and value not in pictures
    ]
    title = one.argument if one.argument not in (*pictures, *urls) else ""
    blocks = [
        f"**{title}**" if title else "",
        *(format_directive(one.is_rst, "image", path, {}, "") for path in pictures),
    ]
    return "\n\n".join(filter(None, [*blocks, *(f"<{url}>" for url in urls), one.content])) + "\n"


# Those of docutils, Sphinx, MyST, sphinx-design and Benchpost. Intersphinx's have their own line.
_NAMES = (
    *en.roles,
    *generic_docroles,
    *specific_docroles,
    *StandardDomain.roles,
    *PythonDomain.roles,
)
_KNOWN_ROLE = re.compile(
    "|".join(map(re.escape, _NAMES))
    + r"|(?:py|std|c|cpp|js|rst|math):\w+|external\b.*|index|sub-ref|bench"
    r"|bdg[\w-]*|octicon|fa[bsr]?|fa-\w+|material-\w+"
)
_ROLE = re.compile(r"(?<![\w\\]):([\w:+.-]{1,80}):`[^`]+`|(?<!\\)\{([\w:+-]+)\}`[^`]+`")
_LITERAL = re.compile(r"(?<!`)(`+)(?!`)(?:[^\n]|\n(?!\s*\n)){1,2000}?(?<!`)\1(?!`)")
_DECLARED = re.compile(r"(?:\.\. +role::|\{role\}) +([\w:+.-]+)")


def note_unknown_roles(site: Site, page: ImportedPage, settings: Data) -> None:
    """Tally each role of a page that the new site will not know, by its name."""
    own = {
        *mapping_at(settings, "extlinks"),
        *_DECLARED.findall(f"{text_at(settings, 'rst_prolog')}\n{page.body}"),
    }
    lines = page.body.split("\n")
    languages = directives.line_syntaxes(lines, page.is_rst)
    prose = "\n".join(
        line if language else "" for line, language in zip(lines, languages, strict=True)
    )
    for found in re.finditer(f"{_LITERAL.pattern}|{_ROLE.pattern}", prose):
        line = page.line_at(prose, found.start())
        name = found[2] if languages[line - page.first_line] == "rst" else found[3]
        if name and name not in own and not _KNOWN_ROLE.fullmatch(name.lower()):
            text = "needs an extension, so only its text is shown; write what it showed"
            site.tally(page.source, "directive", text, line, f'the role "{name}"')
