"""The index in small files, so that a search fetches only what its words need.

Each is a script, because a page that is opened from disk can load nothing else.

- ``index.js``: the pages.
- ``terms/N.js``: the postings of the terms whose first three characters hash to N.
- ``words.js``: every term, for correcting a slip.
- ``pages/NAME.js``: a page's passages, for quoting.
"""

from __future__ import annotations

import json
import re
from collections import defaultdict
from functools import cache
from typing import TYPE_CHECKING

from benchpost.core import ledger
from benchpost.util.files import digest_of
from benchpost.util.languages import primary

if TYPE_CHECKING:
    from collections.abc import Iterator

    from sphinx.application import Sphinx

    from benchpost.html.search.content import Passage
    from benchpost.html.search.index import Merged

FOLDER = "_search"
_CHARACTERS_IN_SHARD = 30_000  # About 12 kB when compressed.
_IS_CORRECTABLE = re.compile(r"(?!\d)[^\u3000-\U0010ffff]{3,30}").fullmatch


def _script(name: str, value: object) -> tuple[str, bytes]:
    arguments = json.dumps([name, value], ensure_ascii=False, separators=(",", ":"))[1:-1]
    return f"{FOLDER}/{name}.js", f"BenchpostSearch.take({arguments})".encode(errors="replace")


def write_passages(app: Sphinx, docname: str, passages: list[Passage]) -> None:
    """Write the text that results quote."""
    rows = [(one.anchor, one.heading, one.text, one.code, one.defined) for one in passages]
    ledger.write_output(app, *_script(f"pages/{docname}", rows))


def pages_without_passages(app: Sphinx) -> Iterator[str]:
    """Claim each page's text, and find the pages whose text is missing or altered."""
    record = ledger.of(app.env)
    for docname in app.env.all_docs:
        record.require(name := f"{FOLDER}/pages/{docname}.js")
        if not record.is_intact(name):
            yield docname


def write_index(app: Sphinx, index: Merged) -> None:
    """Write the list of pages, the shards and the list of words."""
    for docname in app.env.all_docs.keys() - index.pages.keys():  # Its title has no text.
        write_passages(app, docname, [])
    terms = dict(index.in_text)
    for term, text in index.in_headings.items():
        terms[term] = text + terms.get(term, "")
    size = sum(map(len, terms)) + sum(map(len, terms.values()))
    shards: list[dict[str, str]] = [
        {} for _ in range(1 << (size // _CHARACTERS_IN_SHARD).bit_length())
    ]
    shard_of = cache(lambda start: shards[_hash(start) % len(shards)])
    by_rarity = defaultdict(list)
    for term, text in terms.items():
        shard_of(term[:3])[term] = text
        if _IS_CORRECTABLE(term):
            by_rarity[-len(text).bit_length()].append(term)
    # A browser may hold files from two builds, and must not mix their page numbers.
    version = digest_of((list(index.pages), len(shards)))
    pages = [
        (name, app.builder.get_target_uri(name), page.title, page.length, page.language)
        for name, page in index.pages.items()
    ]
    language = primary(app.config.language)
    files = {
        "index": {"version": version, "shards": len(shards), "language": language, "pages": pages},
        "words": " ".join(" ".join(group) for _, group in sorted(by_rarity.items())),
        **{f"terms/{n}": {"version": version, "terms": shard} for n, shard in enumerate(shards)},
    }
    for name, value in files.items():
        ledger.write_output(app, *_script(name, value))


def _hash(start: str) -> int:
    """As in ``scripts/index.js``."""
    value = 0
    for character in start:
        value = (value * 131 + ord(character)) % 65521
    return value
