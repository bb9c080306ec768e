"""Sphinx's search index, kept in the form in which it is written.

Sphinx turns the whole index into sets of page names and back on every build. Here the pages that
did not change are only renumbered.
"""

from __future__ import annotations

import json
import os
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from sphinx.search import IndexBuilder

from benchpost.core.compat import object_tables
from benchpost.web.search.content import gather
from benchpost.web.search.words import CJK, Vocabulary

if TYPE_CHECKING:
    from collections.abc import Iterable, Mapping

    from docutils import nodes
    from sphinx.environment import BuildEnvironment

# A term that is on one page has a bare number.
Postings = dict[str, list[int] | int]


@dataclass
class _Page:
    filename: str
    title: str
    headings: list[tuple[str, str | None]] = field(default_factory=list)
    entries: list[tuple[str, str, bool]] = field(default_factory=list)
    terms: tuple[str, ...] = ()
    title_terms: tuple[str, ...] = ()
    earlier_number: int | None = None
    """Its number in the index that was loaded, which then holds its terms."""


class SearchIndex(IndexBuilder):
    def __init__(
        self, env: BuildEnvironment, lang: str, options: dict[str, str], scoring: str
    ) -> None:
        super().__init__(env, lang, options, scoring)
        script = Path(__file__).with_name("query.js").read_text("utf-8")
        self.js_splitter_code = script.replace('"CJK"', json.dumps(CJK))
        self.version = dict(env.version)
        self.vocabulary = Vocabulary(self.lang)
        self.pages: dict[str, _Page] = {}
        self.earlier: dict[str, Any] = {"docnames": [], "terms": {}, "titleterms": {}}

    def load(self, stream: Any, format: Any) -> None:
        earlier = format.load(stream)
        if not isinstance(earlier, dict) or earlier.get("envversion") != self.version:
            raise ValueError("old format")
        columns = zip(earlier["filenames"], earlier["titles"], strict=True)
        pages = [_Page(*values, earlier_number=number) for number, values in enumerate(columns)]
        for heading, places in earlier["alltitles"].items():
            for number, anchor in places:
                pages[number].headings.append((heading, anchor))
        for entry, places in earlier["indexentries"].items():
            for number, anchor, is_main in places:
                pages[number].entries.append((entry, anchor, is_main))
        self.earlier, self.pages = earlier, dict(zip(earlier["docnames"], pages, strict=True))

    def prune(self, docnames: Iterable[str]) -> None:
        self.pages = {name: self.pages[name] for name in docnames if name in self.pages}

    def feed(
        self, docname: str, filename: str | os.PathLike[str], title: str, doctree: nodes.document
    ) -> None:
        content = gather(doctree, self.lang.lang)
        title_terms = self.vocabulary.terms(" ".join(text for text, _ in content.headings))
        # docutils marks an escaped character with a null.
        terms = self.vocabulary.terms("\n".join(content.texts).replace("\0", "")) - title_terms
        self.pages[docname] = _Page(
            os.fspath(filename),
            title,
            content.headings,
            sorted(content.entries),
            tuple(terms),
            tuple(title_terms),
        )

    def freeze(self) -> dict[str, Any]:
        names = sorted(self.pages)
        pages = [self.pages[name] for name in names]
        headings, entries = defaultdict(list), defaultdict(list)
        renumbered = [-1] * len(self.earlier["docnames"])
        for number, page in enumerate(pages):
            if page.earlier_number is not None:
                renumbered[page.earlier_number] = number
            for heading, anchor in page.headings:
                headings[heading].append((number, anchor))
            for entry, anchor, is_main in page.entries:
                entries[entry].append((number, anchor, is_main))
        return {
            "docnames": names,
            "filenames": [page.filename for page in pages],
            "titles": [page.title for page in pages],
            "alltitles": dict(headings),
            "indexentries": dict(entries),
            "terms": _merge(self.earlier["terms"], renumbered, (p.terms for p in pages)),
            "titleterms": _merge(
                self.earlier["titleterms"], renumbered, (p.title_terms for p in pages)
            ),
            "envversion": self.version,
            **object_tables(self, {name: number for number, name in enumerate(names)}),
        }


def _merge(
    earlier: Mapping[str, list[int] | int], renumbered: list[int], fresh: Iterable[Iterable[str]]
) -> Postings:
    """The pages of each term. ``renumbered`` is -1 for an earlier page that is out of date."""
    found: defaultdict[str, list[int]] = defaultdict(list)
    for number, terms in enumerate(fresh):
        for term in terms:
            found[term].append(number)
    moved = {old for old, new in enumerate(renumbered) if old != new}
    for term, value in earlier.items():
        kept = [value] if isinstance(value, int) else value
        if not moved.isdisjoint(kept):
            kept = [number for old in kept if (number := renumbered[old]) >= 0]
        if kept:
            found[term] = sorted(kept + found[term]) if term in found else kept
    return {term: pages[0] if len(pages) == 1 else pages for term, pages in found.items()}
