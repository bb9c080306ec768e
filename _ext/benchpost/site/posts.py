"""Posts, authors and the catalogue of both, as plain data."""

from __future__ import annotations

import hashlib
import re
import unicodedata
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, Literal, TypeAlias

from benchpost.util.files import digest_of
from benchpost.util.labels import translatable, translate
from benchpost.util.languages import primary

if TYPE_CHECKING:
    from collections.abc import Callable, Iterable

    from benchpost.util.dates import PostDate
    from benchpost.util.inline import Tag

Status: TypeAlias = Literal["published", "draft", "scheduled"]

_MAX_SLUG_BYTES = 100


@lru_cache(maxsize=4096)
def slug(name: str) -> str:
    """The file name of a tag's or author's page. Names with one slug count as one."""
    text = unicodedata.normalize("NFKC", name).casefold()
    text = re.sub(r"(?<=\w)#", " sharp ", text).replace("+", " plus ")
    words = "".join(c if unicodedata.category(c)[0] in "LMN" else " " for c in text).split()
    result = "-".join(words)
    if result and result != "index" and len(result.encode()) <= _MAX_SLUG_BYTES:
        return result
    mark = hashlib.blake2b(text.encode(errors="replace"), digest_size=4).hexdigest()
    return f"{result[:20]}-{mark}".lstrip("-")


@dataclass(frozen=True)
class Profile:
    """What only an author's own page shows. ``bio`` is inline Markdown."""

    picture: str = ""
    role: str = ""
    bio: str = ""
    links: tuple[tuple[str, str], ...] = ()
    """Each name with its URL."""
    file: str = field(default="", compare=False)
    """Where it is written, from the source folder."""
    picture_line: int | None = field(default=None, repr=False, compare=False)
    bio_line: int | None = field(default=None, repr=False, compare=False)


@dataclass(frozen=True)
class Author:
    name: str
    key: str = ""
    """The entry of ``authors.yml``, if there is one."""
    affiliations: tuple[str, ...] = ()
    url: str = ""
    orcid: str = ""
    """The bare identifier, as in ``0000-0002-1825-0097``."""
    equal_contribution: bool = False
    profile: Profile = Profile()

    @property
    def slug(self) -> str:
        return slug(self.key or self.name)


@dataclass(frozen=True)
class Run:
    """A stretch of a summary in one style. ``href`` is a link as its page would write it."""

    text: str
    styles: tuple[Tag, ...] = ()
    href: str = ""
    role: int = 0
    """If not 0, which of its page's roles it stands for; the text is not final until resolved."""
    plain: str = ""
    """For a formula, whose ``text`` is TeX, how plain text shows it."""

    def saying(self, text: str) -> Run:
        """The same with another text. ``dataclasses.replace`` is several times slower."""
        return Run(text, self.styles, self.href, self.role, self.plain)


def plain_text(runs: Iterable[Run]) -> str:
    """The text without what is struck out, which would read as current."""
    return "".join(run.plain or run.text for run in runs if "del" not in run.styles)


Excerpt: TypeAlias = tuple[tuple[Run, ...], ...]
"""Paragraphs of runs."""


@dataclass(frozen=True)
class Translation:
    """Another version of a post."""

    docname: str
    lang: str
    link: str = ""


@dataclass(frozen=True)
class Post:
    docname: str
    title: str
    date: PostDate | None = None
    updated: PostDate | None = None
    authors: tuple[Author, ...] = ()
    tags: tuple[str, ...] = ()
    excerpt: Excerpt = ()
    has_standfirst: bool = False
    """Whether the excerpt is a summary from the front matter, which the text does not open with."""
    image: str = ""
    """A URL, or a key of ``env.images``: a path from the source folder."""
    lang: str = "en"
    pinned: bool = False
    link: str = ""
    """Where a link-only post leads. Such a post has no page and is no document."""
    elsewhere: str = ""
    """The ``link:`` of a post that has text, and so a page, of its own."""
    translations: tuple[Translation, ...] = ()
    """The other versions, the original among them."""
    original: str = ""
    """For a translation, the version that stands for it in lists."""
    minutes: int = 0
    status: Status = "published"
    """Anything else is seen only with ``benchpost_preview``."""

    @cached_property
    def summary(self) -> str:
        """The excerpt as plain text."""
        lines = (plain_text(runs) for runs in self.excerpt)
        return " ".join(" ".join(lines).split())

    @cached_property
    def digest(self) -> str:
        """Stands for all its fields, among the inputs of the many pages that show it."""
        return digest_of(self)

    @property
    def affiliations(self) -> tuple[str, ...]:
        """Those of all authors, once each, in the order in which a byline numbers them."""
        return tuple(dict.fromkeys(name for one in self.authors for name in one.affiliations))


def newest_first(posts: Iterable[Post]) -> tuple[Post, ...]:
    """Undated posts come last, and posts of one date in the order of their paths."""
    by_name = sorted(posts, key=lambda post: post.docname)
    return tuple(sorted(by_name, key=lambda p: p.date.sort_key if p.date else (), reverse=True))


@dataclass(frozen=True)
class Group:
    """The posts with one tag, author or year."""

    name: str
    posts: tuple[Post, ...]


@dataclass(frozen=True)
class Catalogue:
    everything: tuple[Post, ...] = ()
    """Every post and translation, newest first."""

    @cached_property
    def posts(self) -> tuple[Post, ...]:
        """Each post once, without its translations, newest first."""
        return tuple(post for post in self.everything if not post.original)

    @cached_property
    def by_docname(self) -> dict[str, Post]:
        return {post.docname: post for post in self.everything}

    @cached_property
    def tags(self) -> dict[str, Group]:
        """By slug."""
        return self._group(lambda post: ((slug(tag), tag) for tag in post.tags))

    @cached_property
    def authors(self) -> dict[str, Group]:
        """By slug."""
        return self._group(lambda post: ((author.slug, author.name) for author in post.authors))

    @cached_property
    def people(self) -> dict[str, Author]:
        """Each author by slug, as the newest post describes them, for affiliations change."""
        return {one.slug: one for post in reversed(self.everything) for one in post.authors}

    @cached_property
    def years(self) -> dict[str, Group]:
        return self._group(lambda post: [(str(post.date.year),) * 2] if post.date else [])

    def versions(self, post: Post) -> list[Post]:
        """A post, then the same post in other languages."""
        return [post, *(self.by_docname[other.docname] for other in post.translations)]

    def in_language(self, post: Post, lang: str) -> Post | None:
        """The version in a language. ``zh`` and ``zh-CN`` stand in for each other."""
        wanted = lang.replace("_", "-").lower()
        versions = self.versions(post)
        exact = (one for one in versions if one.lang.lower() == wanted)
        near = (one for one in versions if primary(one.lang) == primary(wanted))
        return next(exact, None) or next(near, None)

    def _group(self, labels: Callable[[Post], Iterable[tuple[str, str]]]) -> dict[str, Group]:
        names: dict[str, str] = {}
        members: dict[str, list[Post]] = {}
        for post in self.posts:
            own = dict(pair for one in reversed(self.versions(post)) for pair in labels(one))
            names.update(own)  # The oldest spelling stays, so a new post renames nothing.
            for key in own:
                members.setdefault(key, []).append(post)
        return {key: Group(names[key], tuple(members[key])) for key in sorted(members)}


_STATUS_LABELS = {"draft": translatable("Draft"), "scheduled": translatable("Scheduled")}


def status_label(status: Status, lang: str) -> str:
    """What marks a page that only a preview shows, or ""."""
    return translate(_STATUS_LABELS[status], lang) if status in _STATUS_LABELS else ""
