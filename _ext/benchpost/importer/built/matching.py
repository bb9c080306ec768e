"""Find the built page that each source became, by the words that they share."""

from __future__ import annotations

import posixpath
import re
from collections import Counter, defaultdict
from typing import TYPE_CHECKING

from benchpost.diff.sites import address_of
from benchpost.diff.words import triples, words
from benchpost.importer.places import url_key

if TYPE_CHECKING:
    from collections.abc import Iterable, Mapping

    from benchpost.diff.sites import BuiltSite

MIN_LIKENESS = 0.5
_MAX_PAGES_WITH_A_PHRASE = 20
"""A phrase on more pages tells none apart, and would make the work grow quadratically."""

_NOT_SHOWN = re.compile(
    r"<!--.*?(?:-->|\Z)|<(script|style)\b.*?(?:</\1>|\Z)|</?[a-zA-Z][^<>]*>"
    r"|\]\([^()\s]*\)|\]\[[^\]\n]*\]|^ *\[[^\]\n]+\]: [^\n]*|^ *```[^\n]*",
    re.DOTALL | re.MULTILINE,
)


def match_sources(
    built: BuiltSite, texts: Mapping[str, str], expected: Mapping[str, str]
) -> dict[str, str]:
    """The page of each source that has one. No two sources get the same page.

    ``texts`` has the body of each source, and ``expected`` the page at the address that its
    generator's rules give it. A source whose words do not decide needs that address, or else a
    page of its name with the words that it does have.
    """
    phrases = {name: _phrases_of_page(built, name) for name in built.page_names}
    pages_with, named = defaultdict(list), defaultdict(list)
    for name, found in phrases.items():
        named[posixpath.basename(url_key(address_of(name)))].append(name)
        for phrase in found:
            pages_with[phrase].append(name)
    candidates = []
    for source, text in texts.items():
        own = set(triples(words(_NOT_SHOWN.sub(" ", text))))
        holders = (pages_with.get(phrase, []) for phrase in own)
        votes = Counter(
            n for names in holders if len(names) <= _MAX_PAGES_WITH_A_PHRASE for n in names
        )
        namesakes = named.get(posixpath.basename(_path_key(source)), [])[:_MAX_PAGES_WITH_A_PHRASE]
        usual = [expected[source]] if expected.get(source) in phrases else []
        for name in {*(name for name, _ in votes.most_common(3)), *namesakes, *usual}:
            shared = len(own & phrases[name])
            likeness = 2 * shared / (len(own) + len(phrases[name]) or 1)
            is_namesake = name in namesakes and shared >= MIN_LIKENESS * len(own) and bool(own)
            if likeness >= MIN_LIKENESS or name in usual or is_namesake:
                # Two near copies, such as release notes, are told apart by their addresses.
                bonus = MIN_LIKENESS * (name in usual) + 0.1 * is_namesake
                candidates.append((-likeness - bonus, source, name))
    matches, taken = {}, set()
    for _, source, name in sorted(candidates):
        if source not in matches and name not in taken:
            matches[source] = name
            taken.add(name)
    return matches


def match_by_layout(
    built: BuiltSite, sources: Iterable[str], matches: Mapping[str, str]
) -> dict[str, str]:
    """The pages of further sources, if most addresses are their sources' paths in one folder.

    A page that a component or template filled has too few of its source's words to be found.
    """
    pairs = ((_path_key(source), url_key(address_of(name))) for source, name in matches.items())
    folders = Counter(path.removesuffix(url) for path, url in pairs if url and path.endswith(url))
    folder, count = next(iter(folders.most_common(1)), ("", 0))
    if 2 * count <= len(matches):
        return {}
    free = {folder + url_key(address_of(n)): n for n in {*built.page_names} - {*matches.values()}}
    left = (source for source in sorted(sources) if source not in matches)
    return {source: free.pop(key) for source in left if (key := _path_key(source)) in free}


def _phrases_of_page(built: BuiltSite, name: str) -> set[tuple[str, ...]]:
    """Its runs of three words, apart from what it repeats of other pages."""
    teasers = built.teasers(name)
    blocks = (block for block in built.page(name).article if block not in teasers)
    return set(triples(words(" ".join(block.text for block in blocks))))


def _path_key(source: str) -> str:
    """A source's path without its suffix, or its folder's if it is an index."""
    return url_key(posixpath.splitext(source)[0].replace("/_index", "/index"))
