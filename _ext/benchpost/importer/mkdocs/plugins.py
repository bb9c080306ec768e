"""Convert the syntax of MkDocs's plugins and hooks, and report what needed their code to run."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from emoji import emojize

from benchpost.importer import withheld
from benchpost.importer.data import first_text, mapping_at
from benchpost.importer.markup.code import CodeRanges, sub_outside_code
from benchpost.importer.mkdocs.inline import ICON

if TYPE_CHECKING:
    from collections.abc import Callable, Collection

    from benchpost.importer.data import Data
    from benchpost.importer.model import ImportedPage, Site

_API = re.compile(r"^ *::: +([\w.]+) *$(?:\n +\S.*)*", re.MULTILINE)
_HOOK_MARK = re.compile(r"<!-- *(\w+:)\w")
_TAG_LIST = re.compile(r"<!-- *material/tags\b[^<>]*-->|^\[TAGS\]$", re.MULTILINE)
_EMOJI = re.compile(r"(?<![^\s|(\[*]):[a-z][a-z\d_-]+:(?![^\s|)\]*{.,!])")
_REFERENCE = re.compile(
    r"(?<![\]\\!])(?!(?<=\w)\[\w)\[((?:[^\[\]]|\[\]){1,300})\]\[([^\[\]\s^]*)\]"
)
_DEFINITION = re.compile(r"(?m)^ *\[([^\]\n]+)\]:")
_COMMENT = re.compile(r"\{#(?![\w:.-]+(?: [^{}#\n]*)?\})(?:(?!\{#|#\}).)*+#\}", re.DOTALL)
_MACRO = re.compile(
    r"\{%-? *raw *-?%\}(?P<raw>(?s:.*?))(?:\{%-? *endraw *-?%\}|\Z)"
    r"""|\{%-? *set +(?P<variable>\w+) *= *(?P<text>"[^"\n]*"|'[^'\n]*') *-?%\}"""
    r"|\{\{ *(?P<name>[\w.]+) *\}\}|\{\{[^{}\n]*\}\}|\{%(?:[^%]|%(?!\})){0,2000}+%\}"
)


class PluginSyntax:
    """Converts one page, and keeps each line in its place.

    ``used`` names the plugins and extensions, and holds "hooks" if there are any.
    """

    def __init__(
        self, site: Site, page: ImportedPage, settings: Data, used: Collection[str]
    ) -> None:
        self.site = site
        self.page = page
        self.used = set(used)
        self.variables = settings | mapping_at(settings, "extra") | page.data
        self.variables |= {"config": settings, "page": page.data | {"meta": page.data}}

    def convert(self, definitions: str) -> str:
        """The page's new text. ``definitions`` is other Markdown that may define links."""
        text = self.page.body
        if self.used & {"macros", "markdownextradata", "include-markdown"}:
            text = withheld.drop_comments(self.site, self.page, text, _COMMENT)
            code = CodeRanges(text, has_indented_code=False)
            text = _MACRO.sub(lambda match: self.expand_macro(match, code), text)
        defined = {label.lower() for label in _DEFINITION.findall(f"{text}\n{definitions}")}
        rules: list[tuple[set[str], re.Pattern[str], Callable[[re.Match[str]], str]]] = [
            ({"hooks"}, _HOOK_MARK, self.report_hook_mark),
            ({"tags"}, _TAG_LIST, self.drop_tag_list),
            ({"emoji"}, _EMOJI, self.check_emoji),
            ({"mkdocstrings"}, _API, self.convert_api_block),
            (
                {"hooks", "autorefs", "mkdocstrings"},
                _REFERENCE,
                lambda m: self.convert_reference(m, defined),
            ),
        ]
        text = sub_outside_code(ICON, self.drop_icon, text, has_indented_code=False)
        for owners, pattern, change in rules:
            if owners & self.used:
                text = sub_outside_code(pattern, change, text, has_indented_code=False)
        return text

    def report(self, match: re.Match[str], text: str) -> None:
        """Add a line to the report, at a match."""
        line = self.page.line_at(match.string, match.start())
        self.site.tally(self.page.source, "plugin", text, line)

    def drop_icon(self, match: re.Match[str]) -> str:
        """Leave out one of the theme's icons."""
        text = "the theme's icons are left out; put a word or emoji where one said something"
        self.report(match, text)
        return ""

    def check_emoji(self, match: re.Match[str]) -> str:
        """Report an emoji that the new site does not know."""
        if emojize(match[0], language="alias") == match[0]:
            self.report(match, f"{match[0]} is no emoji of GitHub's, so it stays text; replace it")
        return match[0]

    def report_hook_mark(self, match: re.Match[str]) -> str:
        """Report a comment that a hook may have replaced."""
        self.report(match, f'hooks do not run; write what any made of this "{match[1]}" comment')
        return match[0]

    def drop_tag_list(self, match: re.Match[str]) -> str:
        """Leave out the tags plugin's list."""
        self.report(match, "this list of tags is left out; the blog's index lists those of posts")
        return ""

    def convert_api_block(self, match: re.Match[str]) -> str:
        """Keep only the name in a block of mkdocstrings."""
        text = "mkdocstrings does not run, so only the name is kept; use sphinx.ext.autodoc"
        self.report(match, text)
        return f"`{match[1]}`" + "\n" * match[0].count("\n")

    def convert_reference(self, match: re.Match[str], defined: set[str]) -> str:
        """Keep only the text of a link whose address a plugin supplied."""
        label = match[2] or match[1]
        is_name = re.fullmatch(r"`?[A-Za-z_][\w-]*(?:[.-]\w+)+`?|`\w+`", label)
        if label.lower() in defined or not is_name:
            return match[0]
        text = "a plugin or hook gave this link its address, so only its text is kept; link it"
        self.report(match, text)
        return match[1]

    def expand_macro(self, match: re.Match[str], code: CodeRanges) -> str:
        """The value of a Jinja variable. Other Jinja stays, and is reported outside code."""
        if match["raw"] is not None:
            return match["raw"]
        if match["variable"]:
            self.variables[match["variable"]] = match["text"][1:-1]
            return ""
        if value := first_text(self.variables, match["name"] or ""):
            return value
        if match.start() not in code:
            self.report(match, "macros do not run, so this stays as written; write its result")
        return match[0]
