"""Turn the footnotes and citations of Distill, which al-folio's articles use, into ours."""

from __future__ import annotations

import re
import textwrap
from typing import TYPE_CHECKING

from benchpost.importer.data import text_at
from benchpost.importer.markup.code import find_blocks, sub_outside_code
from benchpost.importer.markup.tags import dedent_content

if TYPE_CHECKING:
    from collections.abc import Callable

    from benchpost.importer.model import ImportedPage, Site

_FOOTNOTE = re.compile(r"<d-footnote>((?:[^<]|<(?!/?d-footnote\b))*+)</d-footnote>(?P<next>[(:]?)")
_CITATION = re.compile(r"""<d-cite\s+(?:bibtex-)?key=["']([^"'`<>]+)["']\s*(?:/>|>\s*</d-cite>)""")


def convert(site: Site, page: ImportedPage, folder: str) -> None:
    """Rewrite a page's body, and its ``bibliography``. ``folder`` is the site's."""
    name = text_at(page.data, "bibliography")
    if bibliography := site.assets.get(f"{folder}assets/bibliography/{name}"):
        page.fields.pop("bibliography", None)
        if _CITATION.search(page.body):
            page.fields["bibliography"] = f"/{bibliography.dest}"
            page.body = _sub_in_markdown(_CITATION, _citation, page.body)
    notes: list[str] = []

    def reference(match: re.Match[str]) -> str:
        label = f"[^note-{len(notes) + 1}]"
        notes.append(f"{label}: {textwrap.indent(dedent_content(match[1]), '    ').lstrip()}")
        return label + (match["next"] and f"\\{match['next']}")  # Or it would be a link.

    page.body = _sub_in_markdown(_FOOTNOTE, reference, page.body)
    if notes:
        page.append("\n\n".join(notes))


def _citation(match: re.Match[str]) -> str:
    space = " " * bool(match.string[match.start() - 1 : match.start()].strip())
    return f"{space}{{cite}}`{''.join(match[1].split())}`"


def _sub_in_markdown(
    pattern: re.Pattern[str], change: Callable[[re.Match[str]], str], text: str
) -> str:
    """Replace the matches outside code and blocks of HTML, where Markdown would show as text."""
    if not pattern.search(text):
        return text
    lines = text.split("\n")
    raw = {
        number
        for kind, start, end in find_blocks(text)
        if kind == "html_block" and not re.search(r"\smarkdown\b[^<>]*>", lines[start])
        for number in range(start, end)
    }
    return sub_outside_code(
        pattern, lambda m: m[0] if text.count("\n", 0, m.start()) in raw else change(m), text
    )
