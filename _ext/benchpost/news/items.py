"""News items, and how entries of ``news.yml`` become items: by resolving links and using posts."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING

from benchpost.site.links.targets import Dead, External, Page
from benchpost.util.inline import Span, map_links, spans
from benchpost.util.problems import Kind, Problem

if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Iterator, Mapping

    from benchpost.news.entries import NewsEntry
    from benchpost.site.links.targets import Target
    from benchpost.site.posts import Author, Post, Status
    from benchpost.util.dates import PostDate
    from benchpost.util.inline import Inline


_SCHEMES = ("http://", "https://", "//", "mailto:", "ftp://", "tel:", "irc:", "ircs:", "matrix:")


@dataclass(frozen=True)
class Item:
    """One line of news. ``label`` links to ``target``, and ``links`` resolves those in ``text``."""

    label: Inline = ()
    target: Target | None = None
    text: Inline = ()
    links: Mapping[str, Target] = field(default_factory=dict)
    date: PostDate | None = None
    items: tuple[Item, ...] = ()
    tags: tuple[str, ...] = ()
    authors: tuple[Author, ...] = ()
    lang: str = ""
    image: str = ""
    pinned: bool = False
    status: Status = "published"
    """Always "published", except in a preview."""
    post: Post | None = None
    """The post that the item is, or announces."""
    is_post: bool = False
    line_number: int = field(default=1, repr=False)
    """In ``news.yml``. Not in the ``repr``, so that moving an entry rewrites no page."""

    def walk(self) -> Iterator[Item]:
        """This item and all that are nested in it."""
        yield self
        for item in self.items:
            yield from item.walk()

    def linked_text(self, url_of: Callable[[Target], str]) -> Inline:
        """The text with the URLs of one output. A target whose URL is "" gets no link."""
        return map_links(self.text, lambda h: url_of(self.links[h]) if h in self.links else "")

    def linked_label(self, url_of: Callable[[Target], str]) -> Inline:
        """The label, as a link if the target has a URL in this output."""
        url = url_of(self.target) if self.target else ""
        return (Span("a", self.label, url),) if url and self.label else self.label

    def line(self, url_of: Callable[[Target], str]) -> Inline:
        """The label and the text, as a list shows them."""
        between = [" — "] if self.label and self.text else []
        return (*self.linked_label(url_of), *between, *self.linked_text(url_of))


def canonical_target(target: Target | None) -> Target | None:
    """A target in canonical form, so that links to the same article compare equal."""
    if isinstance(target, External):
        return External(target.url.partition("//")[2].rstrip("/") or target.url)
    return Page(target.name) if isinstance(target, Page) else target


@dataclass
class Merger:
    """Makes items of entries. ``posts`` has an item for each post; ``locate`` resolves a link."""

    posts: Mapping[str, Item]
    locate: Callable[[str], Target]
    title_of: Callable[[Target], str]
    problems: list[Problem] = field(default_factory=list)

    def items(self, entries: Iterable[NewsEntry]) -> list[Item]:
        """The entries that have a date, of their own or from their post."""
        items = []
        for entry in entries:
            known = len(self.problems)
            item = self._item(entry)
            item = replace(item, date=item.date or (item.post.date if item.post else None))
            if item.date:
                items.append(item)
            elif len(self.problems) == known:
                remedy = "add 'date: YYYY-MM-DD' or 'date: YYYY-MM'"
                self._complain("the entry has no date", remedy, entry.fields.line)
        return items

    @cached_property
    def _posts_by_target(self) -> dict[Target | None, Item]:
        # A post with a page comes last, to win over a link-only post that leads to it.
        posts = sorted(self.posts.values(), key=lambda item: not (item.post and item.post.link))
        return {canonical_target(item.target): item for item in posts if item.target}

    def _item(self, entry: NewsEntry) -> Item:
        label, link, text = parts_of(entry)
        line = entry.fields.line_of("link" if entry.link else "text")
        target = self._follow(link, line) if link else None
        if link and not label:
            label = ((self.title_of(target) if target else "") or link,)
        found = {
            span.href: self._follow(span.href, entry.fields.line_of("text"))
            for span in spans(text, "a")
        }
        links = {href: target for href, target in found.items() if target}
        post = (
            self._posts_by_target.get(canonical_target(target))
            or self._announced(entry, links)
            or Item()
        )
        return Item(
            label=post.label if post.post and label == (link,) else label,
            target=target,
            text=text,
            links=links,
            date=entry.date,
            items=tuple(map(self._item, entry.items)),
            tags=tuple(dict.fromkeys((*entry.tags, *post.tags))),
            authors=entry.authors or post.authors,
            lang=entry.lang or post.lang,
            image=entry.image or post.image,
            pinned=entry.pinned if "pinned" in entry.fields else post.pinned,
            post=post.post,
            line_number=line,
            status="draft" if entry.is_draft else "published",
        )

    def _announced(self, entry: NewsEntry, links: Mapping[str, Target]) -> Item | None:
        """The post that an entry's text announces: its only linked post, if of the same month."""
        linked = (self._posts_by_target.get(canonical_target(target)) for target in links.values())
        posts = [item for item in linked if item]
        if entry.link or len(posts) != 1:
            return None
        dates = filter(None, (entry.date, posts[0].date))
        return posts[0] if len({(date.year, date.month) for date in dates}) == 1 else None

    def _follow(self, href: str, line: int) -> Target | None:
        target = self.locate(href)
        if isinstance(target, Dead):
            self._complain(target.problem.message, target.problem.remedy, line)
            return target.instead
        if isinstance(target, External) and not target.url.lower().startswith(_SCHEMES):
            remedy = "write an https:// address, or the path of a page"
            self._complain(f'news cannot link to "{href[:80]}"', remedy, line)
            return None
        return target

    def _complain(self, message: str, remedy: str, line: int) -> None:
        self.problems.append(Problem(Kind.NEWS, message, remedy, line))


def parts_of(entry: NewsEntry) -> tuple[Inline, str, Inline]:
    """The label, its link, and the text that follows it."""
    if entry.title:
        return (entry.title,), entry.link, entry.text
    match entry.text:
        case (Span("a", label, href),) if href and not entry.link:
            return map_links(label, lambda _: ""), href, ()
        case text if entry.link and not any(spans(text, "a")):
            return map_links(text, lambda _: ""), entry.link, ()
    return (), entry.link, entry.text
