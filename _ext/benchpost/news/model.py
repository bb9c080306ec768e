"""One line of news, from a post or from ``news.yml``."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from benchpost.util.inline import Span, map_links

if TYPE_CHECKING:
    from collections.abc import Callable, Iterator, Mapping

    from benchpost.site.links.model import Target
    from benchpost.site.model import Author, Post, Status
    from benchpost.util.dates import PostDate
    from benchpost.util.inline import Inline


@dataclass(frozen=True)
class Item:
    """``label`` leads to ``target``, and each link in ``text`` to its value in ``links``."""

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
    """Anything else only in a preview: the item is not due, or leads to an unpublished page."""
    post: Post | None = None
    """The post that the item is, or announces."""
    is_post: bool = False
    line_number: int = field(default=1, repr=False)
    """In ``news.yml``. Not in the ``repr``, so that moving an entry rewrites no page."""

    def walk(self) -> Iterator[Item]:
        yield self
        for item in self.items:
            yield from item.walk()

    def linked_text(self, url_of: Callable[[Target], str]) -> Inline:
        """The text with the URLs of one output. A target whose URL is "" gets no link."""
        return map_links(self.text, lambda h: url_of(self.links[h]) if h in self.links else "")

    def linked_label(self, url_of: Callable[[Target], str]) -> Inline:
        url = url_of(self.target) if self.target else ""
        return (Span("a", self.label, url),) if url and self.label else self.label

    def line(self, url_of: Callable[[Target], str]) -> Inline:
        """The label and the text, as a list shows them."""
        between = [" — "] if self.label and self.text else []
        return (*self.linked_label(url_of), *between, *self.linked_text(url_of))
