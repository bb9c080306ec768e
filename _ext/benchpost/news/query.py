"""Choose the news that a ``{news}`` directive or a README block asks for."""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import TYPE_CHECKING

from benchpost.news.entries import split_names
from benchpost.news.items import canonical_target
from benchpost.site.posts import slug
from benchpost.util.languages import parse_language, primary
from benchpost.util.problems import Kind, Problem, did_you_mean

if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator, Mapping

    from benchpost.news.items import Item
    from benchpost.site.posts import Catalogue

OPTIONS = ("limit", "more", "tags", "author", "lang")


@dataclass(frozen=True)
class Query:
    """The options that choose news items."""

    limit: int | None = None
    more: int = 0
    tags: tuple[str, ...] = ()
    authors: tuple[str, ...] = ()
    lang: str = ""


@dataclass(frozen=True)
class Selection:
    """The chosen items: those shown at once, and those under "More news"."""

    shown: tuple[Item, ...]
    folded: tuple[Item, ...]


def parse_query(options: Mapping[str, str], kind: Kind) -> tuple[Query, list[Problem]]:
    """A query from the valid options, and a problem for each invalid one."""
    problems = []

    def count(name: str) -> int | None:
        if name in options and not re.fullmatch(r"[0-9]{1,9}", options[name].strip()):
            message = f'{name} is "{options[name][:80]}"'
            problems.append(Problem(kind, message, "make it a whole number, such as 5"))
            return None
        return int(options[name]) if name in options else None

    def names(name: str) -> tuple[str, ...]:
        listed = split_names(options.get(name, "").strip().removeprefix("[").removesuffix("]"))
        return tuple(each.strip("\"'") for each in listed)

    written = options.get("lang", "").strip()
    lang = parse_language(written) if written else ""
    if written and not lang:
        message = f'"{written}" is not a language'
        problems.append(Problem(kind, message, "write a tag such as ja or pt-BR"))
    query = Query(count("limit"), count("more") or 0, names("tags"), names("author"), lang)
    if query.more and "limit" not in options:
        remedy = "add a limit, to say how many come before the fold"
        problems.append(Problem(kind, "more has no effect without limit", remedy))
    return query, problems


@dataclass(frozen=True)
class News:
    """A site's news: the items from ``news.yml`` in order, and one for each post by docname."""

    entries: tuple[Item, ...]
    posts: Mapping[str, Item]
    catalogue: Catalogue
    lang: str

    def select(self, query: Query, *, pins: bool = True) -> Selection:
        """Matching items: pinned first, then newest. On one date, entries precede posts."""
        entries = [item for item in self.entries if self._entry_matches(item, query)]
        announced = [each for item in entries for each in item.walk()]
        targets = {canonical_target(item.target) for item in announced if item.target}
        names = {item.post.docname for item in announced if item.post}
        posts = [
            item
            for name, item in self._posts_in(query.lang)
            if name not in names
            and canonical_target(item.target) not in targets
            and _matches(item, query)
        ]
        items = sorted([*entries, *posts], key=lambda item: _rank(item, pins), reverse=True)
        limit = len(items) if query.limit is None else query.limit
        return Selection(tuple(items[:limit]), tuple(items[limit : limit + query.more]))

    def likely_typos(self, query: Query, kind: Kind) -> Iterator[Problem]:
        """A problem for each tag or author that no item has but that resembles a known one."""
        items = [each for item in (*self.entries, *self.posts.values()) for each in item.walk()]
        for what, wanted, names_of in (
            ("tag", query.tags, _tags),
            ("author", query.authors, _author_names),
        ):
            known = {name for item in items for name in names_of(item)} if wanted else set()
            for name in wanted:
                if not _any_of([name], known) and (remedy := did_you_mean(name, known, "")):
                    yield Problem(kind, f'no news has the {what} "{name}"', remedy)

    def _posts_in(self, lang: str) -> Iterator[tuple[str, Item]]:
        for post in self.catalogue.posts:
            if version := self.catalogue.in_language(post, lang) if lang else post:
                yield version.docname, self.posts[version.docname]

    def _entry_matches(self, entry: Item, query: Query) -> bool:
        languages = {item.lang for item in entry.walk() if item.lang}
        if query.lang and primary(query.lang) not in map(primary, languages or [self.lang]):
            return False
        return _matches(entry, query)


def _matches(item: Item, query: Query) -> bool:
    return all(
        not wanted or _any_of(wanted, (name for each in item.walk() for name in names_of(each)))
        for wanted, names_of in ((query.tags, _tags), (query.authors, _author_names))
    )


def _tags(item: Item) -> Iterable[str]:
    return item.tags


def _author_names(item: Item) -> Iterable[str]:
    return [name for author in item.authors for name in (author.name, author.key) if name]


def _any_of(wanted: Iterable[str], names: Iterable[str]) -> bool:
    return not set(map(slug, wanted)).isdisjoint(map(slug, names))


def _rank(item: Item, pins: bool) -> tuple[bool, tuple[float, ...]]:
    return pins and item.pinned, item.date.sort_key if item.date else ()
