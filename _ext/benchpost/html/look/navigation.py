"""The site's toctrees as the header's sections and the sidebar.

Sphinx copies the whole tree for every page, and Furo parses it again, so their time grows with
the square of the number of pages. Here the tree is resolved once, and only the entries that lead
to a page are rendered for it.
"""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cache
from itertools import count
from typing import TYPE_CHECKING, cast
from urllib.parse import urljoin

from docutils import nodes
from markupsafe import Markup, escape
from sphinx import addnodes
from sphinx.environment.adapters.toctree import TocTree
from sphinx.util.logging import suppress_logging

from benchpost.blog.listings import TITLE
from benchpost.blog.sidebar import needs_entry
from benchpost.blog.summaries import width
from benchpost.core.compat import builder_of
from benchpost.core.pages import language_of
from benchpost.core.pipeline import Phase
from benchpost.core.state import known_from
from benchpost.core.templates import fill
from benchpost.site.layout import introduction, layout
from benchpost.util.labels import translatable, translate

if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator, Sequence

    from sphinx.builders.html import StandaloneHTMLBuilder
    from sphinx.environment import BuildEnvironment

# What a header holds on the narrowest screen that shows it.
MAX_SECTIONS = 8
MAX_LETTERS = 70
_NOWHERE = "_"
"""A page that is in no toctree."""


@dataclass(frozen=True, eq=False)
class Entry:
    """A link in a toctree."""

    title: str
    """Markup from a toctree, or one of our labels, which each page translates."""
    uri: str
    """From the top of the site, unless it is external."""
    children: Sequence[Entry] = ()
    classes: Sequence[str] = ("toctree-l1",)
    is_external: bool = False
    number: int = 0
    """Tells it from every other entry with children."""


@dataclass(frozen=True)
class Group:
    """A toctree."""

    caption: str
    entries: Sequence[Entry]


@dataclass(frozen=True)
class Section:
    """A link in the header, and the sidebar of the pages below it."""

    link: Entry
    sidebar: Sequence[Group] = ()


@dataclass
class Navigation:
    """What is the same for all pages."""

    everything: Sequence[Group]
    sections: Sequence[Section]
    rest: Sequence[Group]
    """The toctrees that are not in the header."""
    paths: dict[str, set[Entry]] = field(default_factory=dict)
    """By a page's address, the entries that name it and those above them."""

    def __post_init__(self) -> None:
        sidebars = [group for section in self.sections for group in section.sidebar]
        for group in (*self.everything, *sidebars):
            self._note_paths(group.entries, ())

    def _note_paths(self, entries: Iterable[Entry], above: tuple[Entry, ...]) -> None:
        for entry in entries:
            self.paths.setdefault(entry.uri, set()).update(above, [entry])
            self._note_paths(entry.children, (*above, entry))

    def section_of(self, uri: str) -> Section | None:
        """The section that a page opens, or else the first that holds it."""
        path = self.paths.get(uri, set())
        holding = (
            section
            for section in self.sections
            if any(not path.isdisjoint(group.entries) for group in section.sidebar)
        )
        opened = (section for section in self.sections if section.link.uri == uri)
        return next(opened, None) or next(holding, None)


class _Reader:
    """Turns the toctrees that Sphinx resolves into entries."""

    def __init__(self, builder: StandaloneHTMLBuilder) -> None:
        self.builder = builder
        self.env = builder.env
        self.numbers = count(1)
        self.docnames = {builder.get_target_uri(name): name for name in self.env.tocs}

    def groups(self, docname: str) -> list[Group]:
        """The toctrees of a page."""
        found = []
        for toctree in self.env.tocs[docname].findall(addnodes.toctree):
            resolved = TocTree(self.env).resolve(
                _NOWHERE, self.builder, toctree, maxdepth=-1, titles_only=True, includehidden=True
            )
            if resolved:
                found.append(Group(toctree.get("caption") or "", self._entries(resolved)))
        return found

    def section(self, entry: Entry) -> Section:
        """Sphinx drops the captions of nested toctrees, so a section's own are read again."""
        if not entry.children:
            return Section(entry)
        docname = self.docnames.get(entry.uri)
        with suppress_logging():  # They have given their warnings as part of the whole tree.
            groups = self.groups(docname) if docname else [Group("", entry.children)]
        front = Entry(entry.title, entry.uri, classes=entry.classes)
        return Section(entry, [Group("", [front]), *groups])

    def _entries(self, parent: nodes.Element) -> list[Entry]:
        lists = (child for child in parent.children if isinstance(child, nodes.bullet_list))
        return [self._entry(cast("nodes.Element", item)) for one in lists for item in one.children]

    def _entry(self, item: nodes.Element) -> Entry:
        link = next(item.findall(nodes.reference))
        uri, is_external = link["refuri"], not link["internal"]
        if not is_external:
            uri = urljoin(f"/{self.builder.get_target_uri(_NOWHERE)}", uri)[1:]
        children = self._entries(item)
        number = next(self.numbers) if children else 0
        return Entry(self._title(link), uri, children, item["classes"], is_external, number)

    def _title(self, link: nodes.reference) -> Markup:
        if all(isinstance(child, nodes.Text) for child in link.children):
            title = escape(link.astext())
        else:
            text = addnodes.compact_paragraph("", "", *link.children)
            title = Markup(self.builder.render_partial(text)["fragment"].strip())
        if number := link.get("secnumber"):
            suffix = self.builder.config.html_secnumber_suffix
            return Markup(".".join(map(str, number)) + suffix) + title
        return title


def _fits_header(entries: Sequence[Entry]) -> bool:
    letters = sum(width(Markup(entry.title).striptags()) for entry in entries)
    return len(entries) <= MAX_SECTIONS and letters <= MAX_LETTERS


def _divide(reader: _Reader, groups: list[Group]) -> tuple[list[Section], list[Group]]:
    """The header's sections, and the toctrees that are left.

    The sections are the entries of the first toctree, or else the toctrees that have captions.
    """
    if groups and not groups[0].caption and _fits_header(groups[0].entries):
        return [*map(reader.section, groups[0].entries)], groups[1:]
    sections = []
    for group in filter(lambda group: group.caption, groups):
        first = group.entries[0]
        link = Entry(escape(group.caption), first.uri, is_external=first.is_external)
        sections.append(Section(link, [group]))
    if _fits_header([section.link for section in sections]):
        return sections, [group for group in groups if not group.caption]
    return [], groups


def _navigation(builder: StandaloneHTMLBuilder) -> Navigation:
    env, reader = builder.env, _Reader(builder)
    groups = reader.groups(env.config.root_doc)
    sections, rest = _divide(reader, groups)
    if rest and not sections:  # A post has no sidebar, and needs a way to those pages.
        home = Entry(translatable("Home"), builder.get_target_uri(env.config.root_doc))
        sections = [Section(home, rest)]
    if needs_entry(env):
        blog = Entry(TITLE, builder.get_target_uri(layout(env).index))
        groups, sections = [Group("", [blog]), *groups], [*sections, Section(blog)]
    return Navigation(groups, sections, rest)


class _Site:
    """The navigation, with the HTML of the entries that are not current, which pages share."""

    def __init__(self, env: BuildEnvironment) -> None:
        self.env = env
        self.builder = cast("StandaloneHTMLBuilder", builder_of(env))
        self.navigation = _navigation(self.builder)
        self.shared = cache(self._shared)

    def _shared(self, entry: Entry, root: str, lang: str) -> str:
        return self.render(entry, root, lang, [self.shared(e, root, lang) for e in entry.children])

    def render(
        self, entry: Entry, root: str, lang: str, children: Sequence[str] = (), **state: object
    ) -> str:
        """An entry as a list item, on a page from which ``root`` leads to the top of the site."""
        values = {
            "entry": entry,
            "title": entry.title
            if isinstance(entry.title, Markup)
            else translate(entry.title, lang),
            "href": entry.uri if entry.is_external else root + entry.uri or "./",
            "children": Markup("".join(children)),
            "is_current": False,
            "is_page": False,
        }
        return fill(self.env, "navigation-entry.html", lang, **values | state)


@known_from(Phase.RESOLVE)
def _site(env: BuildEnvironment) -> _Site:
    return _Site(env)


class PageNavigation:
    """The header's links and the sidebar of one page, as HTML."""

    def __init__(self, env: BuildEnvironment, page: str) -> None:
        self.site = _site(env)
        self.navigation = self.site.navigation
        self.lang = language_of(env, page)
        self.own_uri = self.uri = self.site.builder.get_target_uri(page)
        self.root = "../" * self.uri.count("/")
        self.is_in_blog = layout(env).prefix_of(page) is not None
        if self.is_in_blog and self.uri not in self.navigation.paths:
            # A post or a listing is in no toctree, so the blog's entry stands for it.
            fronts = filter(None, (layout(env).index, introduction(env)))
            uris = map(self.site.builder.get_target_uri, fronts)
            self.uri = next((uri for uri in uris if uri in self.navigation.paths), self.uri)
        self.path = self.navigation.paths.get(self.uri, set())
        self.section = self.navigation.section_of(self.uri)

    def header(self) -> str:
        """A list item for each section."""
        return "".join(
            self._render(section.link, is_current=section is self.section)
            for section in self.navigation.sections
        )

    def sidebar(self) -> str:
        """The current section, or on other pages the toctrees that the header does not hold."""
        own = self.section.sidebar if self.section else ()
        return self._tree(own or (() if self.is_in_blog else self.navigation.rest))

    def whole_tree(self) -> str:
        """All toctrees, as Furo's own frame shows them."""
        return self._tree(self.navigation.everything)

    def links_to(self, url: str, *, in_header: bool) -> bool:
        """Whether the header, or else any toctree, has a link to an outside address."""
        links = (section.link.uri for section in self.navigation.sections)
        uris = {*links} if in_header else self.navigation.paths
        return url.rstrip("/") in uris or f"{url.rstrip('/')}/" in uris

    def _tree(self, groups: Sequence[Group]) -> str:
        lists = [(one.caption, Markup("".join(self._items(one.entries)))) for one in groups]
        return fill(self.site.env, "navigation.html", self.lang, groups=lists) if lists else ""

    def _items(self, entries: Iterable[Entry]) -> Iterator[str]:
        for entry in entries:
            if entry in self.path:
                yield self._render(entry, [*self._items(entry.children)], is_current=True)
            else:
                yield self.site.shared(entry, self.root, self.lang)

    def _render(self, entry: Entry, children: Sequence[str] = (), *, is_current: bool) -> str:
        state: dict[str, object] = {"is_current": is_current}
        state["is_page"] = is_current and entry.uri == self.uri
        if is_current and entry.uri == self.own_uri:
            state["href"] = "#"
        return self.site.render(entry, self.root, self.lang, children, **state)
