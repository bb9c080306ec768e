"""Compare a page of the old site with the page at which its address now ends."""

from __future__ import annotations

import posixpath
import re
from dataclasses import dataclass
from datetime import date
from typing import TYPE_CHECKING, NamedTuple
from urllib.parse import unquote

from benchpost.diff.pages import DRAWING, OPENING_BLOCKS, parse
from benchpost.diff.report import Change, excerpt
from benchpost.diff.sites import address_of, is_page
from benchpost.diff.text import Edit, TextComparison
from benchpost.diff.words import spaced_words, split_date, words
from benchpost.util.files import content_digest

if TYPE_CHECKING:
    from collections.abc import Iterator

    from benchpost.diff.pages import Block, Link, Page
    from benchpost.diff.sites import BuiltSite

PICTURE = re.compile(r"\.(?:png|jpe?g|gif|svg|webp|avif)$", re.IGNORECASE)
_DRAWN = re.compile(r"[\da-f]{20}\.svg")  # Charts and diagrams are named by their content.
_NUMBERED_ID = re.compile(r"id\d+")  # Docutils counts these afresh in each build.


class _Picture(NamedTuple):
    name: str
    digest: str
    """Of its content, or "" if it is not a file of the site."""
    block: Block

    @property
    def stem(self) -> str:
        """Its name without the number that Sphinx adds to tell two files apart."""
        return posixpath.splitext(self.name)[0].rstrip("0123456789") if self.digest else self.name


@dataclass
class ArticleComparison:
    """The names are those of the page's file in each site."""

    old_site: BuiltSite
    old_name: str
    new_site: BuiltSite
    new_name: str

    def __post_init__(self) -> None:
        self.old, self.new = self.old_site.page(self.old_name), self.new_site.page(self.new_name)
        self.is_exact = self.old_site.is_benchpost and self.new_site.is_benchpost
        self.teasers: dict[Block, str] = {}
        if self.is_exact:  # See ``results``.
            self.old_blocks = [block for block in self.old.article if not block.is_result]
            self.new_blocks = [block for block in self.new.article if not block.is_result]
        else:
            self.teasers = self._teasers_of_posts(self.old_site, self.old_name)
            new_teasers = self.teasers and self._teasers_of_posts(self.new_site, self.new_name)
            self.old_blocks = [b for b in _own(self.old, self.new) if not self._is_teaser(b)]
            self.new_blocks = [b for b in _own(self.new, self.old) if b not in new_teasers]
        self.text = TextComparison(self.old_blocks, self.new_blocks, self.is_exact)

    def _teasers_of_posts(self, site: BuiltSite, name: str) -> dict[Block, str]:
        """Each generator lists posts in its own way, and the posts themselves are compared."""

        def is_post(page: str) -> bool:
            now = self.new_site.follow(address_of(page))
            is_dated_now = now in self.new_site.files and self.new_site.page(now).date
            return bool(site.page(page).date or is_dated_now)

        return {block: page for block, page in site.teasers(name).items() if is_post(page)}

    def _is_teaser(self, block: Block) -> bool:
        """Whether an old list repeats a post here, or shows what is now that post's summary."""
        if block in self.teasers or not self.teasers:
            return block in self.teasers
        said = set(words(split_date(block.text)[1])) - self.new.vocabulary
        targets = (self._old_target(link.url) for link in block.links)
        posts = (self.new_site.page(name) for name in targets if name in self.new_site.html_files)
        return any(post.date and said <= post.vocabulary for post in posts)

    def edits(self) -> Iterator[Edit]:
        """Every difference. What stood in a block that is lost whole is not named again."""
        yield from self.text.edits()
        yield from self._anchors()
        yield from self._pictures()
        yield from self._links()
        if not self.teasers:
            yield from self._byline()
            yield from self._margin()

    def _anchors(self) -> Iterator[Edit]:
        for index, block in enumerate(self.old_blocks):
            near = [one.text for one in self.old_blocks[index : index + 3]]
            for anchor in block.anchors:
                if anchor not in self.new.ids and not _NUMBERED_ID.fullmatch(anchor):
                    fate = "lost" if block in self.text.lost else "renamed"
                    cause = "" if self.is_exact else fate
                    yield Edit(Change.LOST_ANCHOR, f"#{anchor}", near, cause)

    def _pictures(self) -> Iterator[Edit]:
        old = list(_pictures_in(self.old_site, self.old_name, [*self.old_blocks, *self._beside()]))
        new = list(_pictures_in(self.new_site, self.new_name, self.new_blocks))
        # A move strips a picture's metadata, so then its name is enough.
        for key in ("digest", "name") if self.is_exact else ("digest", "name", "stem"):
            for one in list(old):
                same = (x for x in new if getattr(x, key) == getattr(one, key) != "")
                if twin := next(same, None):
                    old.remove(one)
                    new.remove(twin)
                    if self.is_exact and one.digest != twin.digest:
                        yield Edit(Change.CHANGED, f"picture {one.name}", [one.name])
        for before, after in zip(old, new, strict=False):
            near = [after.name, *self._texts_around(before.block)]
            if _DRAWN.fullmatch(before.name):
                yield Edit(Change.CHANGED, "a chart or diagram is drawn differently", near)
            elif before.name != DRAWING:
                message = f"picture {before.name} → {after.name}"
                yield Edit(Change.CHANGED, message, near, "" if self.is_exact else "renamed")
        for one in old[len(new) :]:
            near = [one.name, *self._texts_around(one.block)]
            # In a move, a template takes all of a page's pictures with it, or all from one host.
            group = self.new_name if one.digest else one.name.lstrip("/").partition("/")[0]
            yield Edit(Change.LOST_PICTURE, one.name, near, "" if self.is_exact else group)
        for one in new[len(old) :]:
            yield Edit(Change.ADDED, f"picture {one.name}", [one.name, one.block.text])

    def _beside(self) -> list[Block]:
        return [] if self.teasers else self.old.margin

    def _texts_around(self, block: Block) -> list[str]:
        """The texts of an old block and of its neighbours, the nearest first."""
        if block not in self.old_blocks:
            return []
        at = self.old_blocks.index(block)
        return [
            self.old_blocks[i].text
            for i in (at, at - 1, at + 1, at - 2)
            if 0 <= i < len(self.old_blocks)
        ]

    def _links(self) -> Iterator[Edit]:
        present = {*map(self._new_target, self.new.urls), self.new_name, ""}
        new = [
            (block, link) for block in self.new_blocks for link in block.links if _is_compared(link)
        ]
        by_text = {link.text: link.url for _, link in new if self._new_target(link.url)}
        known = {*map(self._old_target, self.old.urls), self.new_name, ""}
        for block in (block for block in self.old_blocks if block not in self.text.lost):
            for link in (link for link in block.links if _is_compared(link)):
                if (target := self._old_target(link.url)) in present:
                    continue
                near = [link.url, block.text]
                if url := by_text.get(link.text):
                    known.add(now := self._new_target(url))
                    yield Edit(Change.CHANGED, f"link {link.url} → {url}", near, f"{target} {now}")
                else:
                    yield Edit(
                        Change.LOST_LINK, f"{excerpt(link.text)} to {link.url}", near, target
                    )
        # In a move, new links are bare addresses that the old generator left as text.
        for block, link in new if self.is_exact else ():
            if self._new_target(link.url) not in known and block not in self.text.added:
                yield Edit(Change.ADDED, f"link to {link.url}", [link.url, block.text])
        listed = {self.new_site.follow(address_of(name)) for name in self.teasers.values()} - {""}
        if listed and listed.isdisjoint(present):
            yield Edit(Change.LOST_LINK, f"the list of {len(listed)} posts", cause="list")

    def _old_target(self, url: str) -> str:
        """Where an old link would end in the new site."""
        target = self.old_site.target_of(self.old_name, url)
        if target in self.old_site.files and is_page(target):
            return self.new_site.follow(address_of(target)) or target
        if target and target not in self.old_site.files:  # The old site may not know its own host.
            return self._new_target(target) or _link_key(self.old_site, target)
        return _link_key(self.old_site, target)

    def _new_target(self, url: str) -> str:
        return _link_key(self.new_site, self.new_site.target_of(self.new_name, url))

    def _byline(self) -> Iterator[Edit]:
        old, new = self.old, self.new
        # Themes put the site's owner in the head of every page, where no reader sees it.
        for author in old.authors if self.is_exact or old.date else ():
            is_kept = author in new.authors if self.is_exact else _holds(new.surroundings, author)
            if not is_kept and (self.is_exact or self._was_shown(author)):
                yield Edit(Change.LOST_AUTHOR, excerpt(author), [author])
        for author in new.authors if self.is_exact else ():
            if author not in old.authors:
                yield Edit(Change.ADDED, f"author {excerpt(author)}", [author])
        was, now = ({*page.declared_dates} for page in (old, new))
        if not self.is_exact:  # A date that only the head declared is no loss to readers.
            was = was | {old.shown_date} if now or old.shown_date else set()
            now = now | {new.shown_date}
        was, now = was - {""}, now - {""}
        if was and not now:
            yield Edit(Change.LOST_DATE, min(was), [min(was)], "no date")
        elif was and was.isdisjoint(now):
            cause = "" if self.is_exact else _shift(min(was), min(now))
            yield Edit(Change.LOST_DATE, f"{min(was)} → {min(now)}", [min(now)], cause)
        if self.is_exact and old.summary != new.summary and not _is_opening(new):
            message = f"summary {excerpt(old.summary)} → {excerpt(new.summary)}"
            yield Edit(Change.CHANGED, message, [new.summary])

    def _was_shown(self, text: str) -> bool:
        """Whether the old page had these words anywhere but in its head and its scripts."""
        tree = parse(self.old_site.text(self.old_name))
        tree.strip_tags(["head", "script"])
        return _holds(spaced_words(tree.text(separator=" ")), text)

    def _margin(self) -> Iterator[Edit]:
        """The old theme's words beside the article. Those from one place share a line."""
        for block in self.old.margin:
            said = words(split_date(block.text)[1])
            missing = [word for word in said if word not in self.new.vocabulary]
            if missing and block.prose:
                message = (
                    f"{excerpt(' '.join(missing))} in {excerpt(block.text)} beside the article"
                )
                yield Edit(Change.LOST_TEXT, message, [block.text], block.place)


def _shift(before: str, after: str) -> str:
    """The time between two days, which another time zone makes the same for many posts."""
    try:
        return str(date.fromisoformat(after) - date.fromisoformat(before))
    except ValueError:
        return ""


def _is_compared(link: Link) -> bool:
    """False for a link around a picture that only enlarges it."""
    return bool(link.text) or not PICTURE.search(link.url)


def _holds(spaced: str, text: str) -> bool:
    return spaced_words(text) in spaced


def _is_opening(page: Page) -> bool:
    """Whether the summary is taken from the article, whose changes are reported anyway."""
    return {*words(page.summary)} <= {*words(page.article_text)}


def _own(page: Page, other: Page) -> list[Block]:
    """A page's article without a title or byline that the other shows beside its own."""
    blocks = list(page.article)
    for block in page.article[:OPENING_BLOCKS]:
        if not block.pictures and _holds(other.surroundings, block.text):
            here, there = (_count_alike(side, block) for side in (blocks, other.article))
            if here > there:
                blocks.remove(block)
    return blocks


def _count_alike(blocks: list[Block], block: Block) -> int:
    said = words(block.text)
    return sum(len(one.text) < 2 * len(block.text) and words(one.text) == said for one in blocks)


def _pictures_in(site: BuiltSite, name: str, blocks: list[Block]) -> Iterator[_Picture]:
    """The pictures that a reader gets to see, which a missing file is not."""
    for block in blocks:
        for url in block.pictures:
            target = url if url == DRAWING else site.target_of(name, url)
            if target in site.files:
                yield _Picture(
                    posixpath.basename(target), content_digest(site.folder / target), block
                )
            elif target:
                yield _Picture(re.sub("^https?:", "", target)[:200], "", block)


def _link_key(site: BuiltSite, target: str) -> str:
    """One spelling for a link's target. A file goes by its name, as Sphinx moves downloads."""
    if target in site.files:
        return target if is_page(target) else posixpath.basename(target)
    return unquote(target).rstrip("/")
