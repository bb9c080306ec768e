"""The search index: kept in the cache, and written both for Sphinx's script and for ours."""

from __future__ import annotations

import json
import os
import pickle
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from docutils import nodes
from sphinx.search import IndexBuilder, js_index

from benchpost.core import cache
from benchpost.core.compat import object_tables
from benchpost.core.inline import readable_text
from benchpost.core.pages import language_of
from benchpost.html.search import postings
from benchpost.html.search.content import gather
from benchpost.html.search.words import CJK, Vocabulary
from benchpost.util.files import write_atomically
from benchpost.util.languages import primary

if TYPE_CHECKING:
    from collections.abc import Callable, Iterable

    from sphinx.builders import Builder

    from benchpost.html.search.content import Passage


@dataclass
class IndexedPage:
    filename: str
    title: str
    headings: list[tuple[str, str | None]]
    entries: list[tuple[str, str, bool]]
    language: str
    length: int
    """The number of terms."""


@dataclass
class Merged:
    """Pages in the order of their numbers, and the postings from ``as_text``, by term."""

    pages: dict[str, IndexedPage]
    in_text: dict[str, str]
    in_headings: dict[str, str]


def stored_at(builder: Builder) -> Path:
    """The file from which the next build takes the pages that it does not write."""
    return cache.records(builder) / f"{builder.name}-search.pickle"


class SearchIndex(IndexBuilder):
    def __init__(self, builder: Builder, lang: str) -> None:
        super().__init__(builder.env, lang, {}, builder.config.html_search_scorer)
        script = Path(__file__).with_name("query.js").read_text("utf-8")
        self.js_splitter_code = script.replace('"CJK"', json.dumps(CJK))
        self.env = builder.env
        self.version = dict(builder.env.version)
        self.vocabulary = Vocabulary(self.lang)
        self.path = stored_at(builder)
        self.on_feed: Callable[[str, list[Passage]], None] = lambda docname, passages: None
        self.pages: dict[str, IndexedPage] = {}
        self.merged: Merged | None = None
        """The whole index, once it is written."""
        self._numbered: list[str] = []
        self._postings: list[postings.Postings] = [{}, {}]
        self._texts: list[postings.Postings] = [{}, {}]
        """What ``as_text`` made of each of those. An edit changes few."""
        self._fresh: dict[str, tuple[postings.Weighted, postings.Weighted]] = {}

    def load(self, stream: Any, format: Any) -> None:
        """Take the last build's index from the cache, as ``searchindex.js`` has no weights."""
        self.pages, self._postings, self._texts = pickle.loads(self.path.read_bytes())
        self._numbered = list(self.pages)

    def prune(self, docnames: Iterable[str]) -> None:
        self.pages = {name: self.pages[name] for name in docnames if name in self.pages}

    def feed(
        self, docname: str, filename: str | os.PathLike[str], title: str, doctree: nodes.document
    ) -> None:
        content, terms = gather(doctree, self.lang.lang), self.vocabulary.terms
        passages = content.with_entries()
        counts = terms("\n".join(f"{passage.text}\n{passage.code}" for passage in passages))
        counts.update(in_headings := terms(" ".join(passage.heading for passage in passages)))
        # A definition weighs as much as a heading.
        defined = terms(" ".join(term for one in passages for term in one.defined)).keys()
        stressed = in_headings.keys() | (defined & counts.keys())
        weights = postings.weights(counts, stressed, terms(passages[0].heading).keys())
        prominent = {term: weights.pop(term) for term in in_headings}
        if (written := self.env.longtitles.get(docname)) and written.next_node(nodes.math):
            title = readable_text(written)
        self._fresh[docname] = postings.packed(weights), postings.packed(prominent)
        self.pages[docname] = IndexedPage(
            os.fspath(filename),
            title,
            content.headings,
            sorted(content.entries),
            primary(language_of(self.env, docname)),
            counts.total(),
        )
        self.on_feed(docname, passages)

    def dump(self, stream: Any, format: Any) -> None:
        if format is js_index:
            stream.write(f"{js_index.PREFIX}{self._json()}{js_index.SUFFIX}")
        else:
            super().dump(stream, format)

    def freeze(self) -> dict[str, Any]:
        return dict(json.loads(self._json()))

    def _merge(self) -> Merged:
        """Put the pages that were fed among the others, and keep the result for the next build."""
        self.pages = dict(sorted(self.pages.items()))
        numbers = {name: number for number, name in enumerate(self.pages)}
        kept = [None if name in self._fresh else numbers.get(name) for name in self._numbered]
        fresh = [(numbers[name], self._fresh[name]) for name in numbers if name in self._fresh]
        for place, earlier in enumerate(self._postings):
            merged = postings.renumbered(earlier, kept)
            postings.add(merged, ((number, terms[place]) for number, terms in fresh))
            self._postings[place] = merged = {term: merged[term] for term in sorted(merged)}
            self._texts[place] = postings.as_text(merged, len(numbers), earlier, self._texts[place])
        self._numbered, self._fresh = list(self.pages), {}
        write_atomically(self.path, pickle.dumps((self.pages, self._postings, self._texts)))
        return Merged(self.pages, *self._texts)

    def _json(self) -> str:
        """Sphinx's format, which other themes and tools read."""
        self.merged = merged = self._merge()
        headings, entries = defaultdict(list), defaultdict(list)
        for number, page in enumerate(merged.pages.values()):
            for heading, anchor in page.headings:
                headings[heading].append((number, anchor))
            for entry, anchor, is_main in page.entries:
                entries[entry].append((number, anchor, is_main))
        tables = {
            "docnames": list(merged.pages),
            "filenames": [page.filename for page in merged.pages.values()],
            "titles": [page.title for page in merged.pages.values()],
            "alltitles": headings,
            "indexentries": entries,
            "envversion": self.version,
            **object_tables(self, {name: number for number, name in enumerate(merged.pages)}),
        }
        terms, title_terms = map(postings.as_sphinx_json, (merged.in_text, merged.in_headings))
        rest = json.dumps(tables, separators=(",", ":"), sort_keys=True).removeprefix("{")
        return f'{{"terms":{terms},"titleterms":{title_terms},{rest}'
