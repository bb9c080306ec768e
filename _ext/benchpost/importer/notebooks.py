"""Write a notebook as Markdown, with the outputs that were saved in it."""

from __future__ import annotations

import base64
import json
import posixpath
import re
from typing import TYPE_CHECKING
from urllib.parse import quote

from benchpost.importer.data import first_text
from benchpost.importer.markup.code import format_fence
from benchpost.importer.model import ImportedPage
from benchpost.util import files, frontmatter, yamltree
from benchpost.util.problems import InputError

if TYPE_CHECKING:
    from benchpost.importer.data import Data
    from benchpost.importer.model import Site

MAX_MEGABYTES = 50

_PICTURES = {"image/svg+xml": "svg", "image/png": "png", "image/jpeg": "jpg", "image/gif": "gif"}
_COLOUR = re.compile(r"\x1b\[[\d;]*m")


class Notebook:
    """Converts one notebook. ``pictures`` are by their paths from the page's folder."""

    def __init__(self, source: str) -> None:
        self.page = ImportedPage(source, collection="pages")
        self.pictures: dict[str, bytes] = {}

    def read(self, site: Site) -> bool:
        """Fill in the page. Returns False, after a report, if the file is no notebook."""
        try:
            notebook = json.loads(files.read_text(site.root / self.page.source, MAX_MEGABYTES))
            details = notebook.get("metadata", {})
            language = first_text(details, "language_info.name", "kernelspec.language") or "python"
            blocks = [block for cell in notebook["cells"] for block in self._cell(cell, language)]
        except (InputError, ValueError, KeyError, TypeError, AttributeError, RecursionError):
            text = (
                f"this is no notebook of format 4 within {MAX_MEGABYTES} MB; make it into Markdown"
            )
            site.note(self.page.source, "left_out", text)
            return False
        text = "\n\n".join(filter(str.strip, blocks)) + "\n"
        matter = frontmatter.parse(text if text.startswith("---\n") else "")
        start = matter.line_count if matter.is_readable else 0
        self.page.data = {
            key: value
            for key, value in details.items()
            if isinstance(value, str | bool) or key in ("tags", "category", "categories")
        } | {str(key): yamltree.plain(item) for key, item in matter.fields.items()}
        self.page.body = text.split("\n", start)[-1]
        return True

    def add_pictures(self, site: Site) -> None:
        """Add the outputs' pictures to the site. Call it once the page has its new path."""
        for path, content in self.pictures.items():
            site.binaries[posixpath.join(posixpath.dirname(self.page.dest), path)] = content
        text = "it is now Markdown, with the outputs that were saved in it; edit that from now on"
        site.tally(self.page.source, "notebook", text)

    def _cell(self, cell: Data, language: str) -> list[str]:
        text, details = "".join(cell["source"]).strip("\n"), cell.get("metadata", {})
        tags = {tag.replace("_", "-") for tag in details.get("tags", ())}
        if details.get("nbsphinx") == "hidden" or "remove-cell" in tags:
            return []
        if cell["cell_type"] == "markdown":
            for name, data in cell.get("attachments", {}).items():
                text = text.replace(f"attachment:{name}", self._picture(data))
            return [text]
        if cell["cell_type"] == "raw":
            is_rst = "rest" in first_text(details, "raw_mimetype", "format")
            return [format_fence("{eval-rst}", text) if is_rst else text]
        code = [format_fence(language, text)] if text and "remove-input" not in tags else []
        return code + [self._output(one) for one in cell["outputs"] if "remove-output" not in tags]

    def _output(self, output: Data) -> str:
        data = output.get("data", {})
        if path := self._picture(data):
            return f"![Output]({path})"
        if text := "".join(data.get("text/markdown") or data.get("text/latex") or ""):
            return text
        if (html := "".join(data.get("text/html", ""))) and "<script" not in html:
            return "<div>\n" + re.sub(r"\n\s*\n", "\n", html.strip()) + "\n</div>"
        text = "".join(
            data.get("text/plain") or output.get("text") or "\n".join(output.get("traceback", ()))
        )
        return format_fence("text", _COLOUR.sub("", text).strip("\n")) if text.strip() else ""

    def _picture(self, data: Data) -> str:
        kind = next((kind for kind in _PICTURES if kind in data), "")
        if not kind:
            return ""
        stem = posixpath.splitext(posixpath.basename(self.page.source))[0]
        path = f"{stem}_files/{len(self.pictures) + 1}.{_PICTURES[kind]}"
        content = "".join(data[kind])
        self.pictures[path] = content.encode() if "svg" in kind else base64.b64decode(content)
        return quote(path)
