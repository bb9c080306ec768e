"""Where a link leads, as GitHub, Jekyll and MyST would each read it, and its URL in each output."""

from __future__ import annotations

import posixpath
from dataclasses import dataclass
from functools import cache, cached_property
from operator import itemgetter
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias
from urllib.parse import quote, unquote

from sphinx.errors import NoUri
from sphinx.util.osutil import relative_uri

from benchpost.core.builders import has_site_urls
from benchpost.core.pages import FORWARDS, generated
from benchpost.core.pictures import picture_path, published_pictures
from benchpost.core.pipeline import Phase
from benchpost.core.settings import site_url
from benchpost.core.state import known_from
from benchpost.site.links.addresses import likely_slip_in, mistake_in
from benchpost.site.links.index import LinkIndex, addresses
from benchpost.site.links.paths import (
    Names,
    differs_in_case,
    named_alike,
    names_in,
    neighbours,
    spelled_on_disk,
    wrong_case,
)
from benchpost.site.redirects import declared
from benchpost.util.docnames import FOLDER_PAGES
from benchpost.util.problems import Kind, Problem, did_you_mean
from benchpost.util.urls import ABSOLUTE, is_web_address

if TYPE_CHECKING:
    from collections.abc import Iterator, Mapping

    from sphinx.builders import Builder
    from sphinx.environment import BuildEnvironment


@dataclass(frozen=True)
class Page:
    """A document or a generated page. ``fragment`` is an id on it, or ""."""

    name: str
    fragment: str = ""


@dataclass(frozen=True)
class Output:
    """A file that is in the website anyway, by its path there."""

    path: str
    fragment: str = ""


@dataclass(frozen=True)
class Attachment:
    """A file to be copied into the website, by its path from the source folder."""

    path: str
    fragment: str = ""


@dataclass(frozen=True)
class External:
    url: str


@dataclass(frozen=True)
class Dead:
    """A wrong link. ``instead`` is where the reader is best sent, if anywhere."""

    problem: Problem
    instead: Page | Output | Attachment | External | None = None


Target: TypeAlias = Page | Output | Attachment | External | Dead


_SPHINX_PAGES = frozenset({"genindex", "search"})
# As attachments, these would be parted from the files that they name.
_LOAD_OTHER_FILES = (".html", ".css", ".js", ".mjs")


class Locator:
    """Everything that can be linked to in one build."""

    def __init__(
        self, env: BuildEnvironment, generated: frozenset[str], old_urls: Mapping[str, str]
    ) -> None:
        self.srcdir = Path(env.srcdir)
        self.suffixes = tuple(env.config.source_suffix)
        self.addresses = addresses(env.config)
        self.index = LinkIndex.of(env)
        self.sources = {name: env.doc2path(name, base=False).suffix for name in env.all_docs}
        self.generated = generated | _SPHINX_PAGES
        # A picture among the public files is not in _images, but a link may say that it is.
        paths = (picture_path(name) for _, name in sorted(env.images.values(), key=itemgetter(1)))
        self.pictures = {f"_images/{posixpath.basename(path)}": path for path in paths}
        self.forwards = {k: v for found in env.events.emit(FORWARDS) for k, v in found.items()}
        self.moved = {_plain(url): name for url, name in old_urls.items()}
        self.former_folders: dict[str, list[str]] = {}
        for url, name in old_urls.items():
            self.former_folders.setdefault(name, []).append(posixpath.dirname(url).lstrip("/"))
        self.copied_folders = [
            *((folder, "_static") for folder in env.config.html_static_path),
            *((folder, "") for folder in env.config.html_extra_path),
        ]
        self.public = [f"{_plain(name)}/" for name in env.config.benchpost_public_files]
        self.files_in = cache(
            lambda folder: Names(neighbours(self.srcdir, f"{folder}/".lstrip("/")))
        )
        self.anchors = cache(lambda page: Names(f"#{id_}" for id_ in self.index[page].titles))

    def locate(self, base: str, href: str) -> Target:
        if problem := mistake_in(href):
            return Dead(problem)
        address, _, fragment = href.partition("#")
        path = unquote(address.partition("?")[0]).replace("\\", "/")
        if not ABSOLUTE.match(href):
            if not path:
                return self.with_fragment(Page(base), fragment, href)
            if path.startswith("/") and (url := self.addresses.external_url(href)):
                return External(url)
            return self.follow(list(self.readings(base, path)), fragment, href)
        if (on_site := self.addresses.site_path(address)) is not None:
            target = self.follow([on_site], fragment, href)
            # Something else may be published at the same address, so the link stays.
            if isinstance(target, Dead) and target.instead is None:
                return Dead(target.problem, External(href))
            # The search page reads its query, which a local link would lose.
            return External(href) if target == Page("search") and "?" in address else target
        in_repository = self.addresses.source_path(address)
        page = None if in_repository is None else self.page_at(_plain(in_repository))
        is_line_link = fragment[:1] == "L" and fragment[1:2].isdigit()
        if page and in_repository and not is_line_link and "?plain" not in address:
            return self.with_fragment(page, fragment, href)
        return External(href)

    def page_linked(self, base: str, href: str) -> str:
        """The page that a link means, or "". Unlike ``locate``, this looks at no file."""
        address = href.partition("#")[0].partition("?")[0]
        if ABSOLUTE.match(href):
            paths = [self.addresses.site_path(address), self.addresses.source_path(address)]
        else:
            paths = [*self.readings(base, unquote(address).replace("\\", "/"))] if address else []
        plain = [_plain(path) for path in paths if path is not None]
        exact = (page.name for page in map(self.page_at, plain) if page)
        names = (name.casefold() for path in plain for name in self.page_names(path))
        return next(exact, "") or next(filter(None, map(self.by_folded_name.get, names)), "")

    def readings(self, base: str, path: str) -> Iterator[str]:
        """The paths from the source folder that a link may mean, the likeliest first."""
        if path.startswith("/"):
            yield path
            yield from self.addresses.without_prefix(path)
            return
        yield posixpath.join(posixpath.dirname(base), path)
        for folder in self.former_folders.get(base, ()):
            yield posixpath.normpath(f"/{folder}/{path}".replace("//", "/"))

    def follow(self, paths: list[str], fragment: str, href: str) -> Target:
        paths = [_plain(path) for path in paths]
        for path in paths:
            if page := self.page_at(path):
                return self.with_fragment(page, fragment, href)
            if forwarded := self.forwarded(path):
                return forwarded
            if file := self.file_at(path, fragment, href):
                return file
        for name in self.page_names(paths[0]):
            if right := self.by_folded_name.get(name.casefold()):
                return Dead(wrong_case(href, right + self.sources[right]), Page(right))
        return Dead(likely_slip_in(href) or self.missing(paths[0], href))

    def page_names(self, path: str) -> Iterator[str]:
        stem, suffix = posixpath.splitext(path)
        if suffix in (*self.suffixes, ".html"):
            yield stem
            folder, name = posixpath.split(stem)
            if name in FOLDER_PAGES and (suffix == ".html" or spelled_on_disk(self.srcdir, path)):
                yield posixpath.join(folder, "index")  # A README may introduce a generated index.
        else:
            yield from (posixpath.join(path, name) for name in FOLDER_PAGES)
            yield path

    def page_at(self, path: str) -> Page | None:
        for name in self.page_names(path):
            if name in self.sources or (name in self.generated and not _is_feed_or_map(name)):
                return Page(name)
        moved = self.moved_from(path)
        return Page(moved) if moved in self.sources or moved in self.generated else None

    def moved_from(self, path: str) -> str:
        urls = (
            path,
            f"{path}.html",
            path.removesuffix(".html"),
            posixpath.join(path, "index.html"),
        )
        return next((self.moved[url] for url in urls if url in self.moved), "")

    def forwarded(self, path: str) -> Target | None:
        names = [*self.page_names(path), self.moved_from(path)]
        name = next((name for name in names if name in self.forwards), None)
        if name is None:
            return None
        href = self.forwards.pop(name)  # Taken out while it is followed, to end a loop of links.
        target = self.locate(name, href)
        self.forwards[name] = href
        return target

    def file_at(self, path: str, fragment: str, href: str) -> Target | None:
        if path in self.generated or path in self.pictures:
            return Output(self.pictures.get(path, path), fragment)
        if served := next(filter(self.is_served, (path, posixpath.join(path, "index.html"))), ""):
            return Output(served, fragment)
        # A source that is no page is a draft or is excluded: a link must not publish it.
        actual = (
            None if path.lower().endswith(self.suffixes) else spelled_on_disk(self.srcdir, path)
        )
        if actual is None:
            return None
        file = Attachment(actual, fragment)
        return Dead(wrong_case(href, actual), file) if differs_in_case(path, actual) else file

    def is_served(self, path: str) -> bool:
        """Whether a file is copied to this path in the website, with or without a link to it."""
        places = [
            (self.srcdir / folder, path.removeprefix(f"{prefix}/"))
            for folder, prefix in self.copied_folders
            if not prefix or path.startswith(f"{prefix}/")
        ]
        if path.endswith(_LOAD_OTHER_FILES) and f"{path}/".startswith(tuple(self.public)):
            places.append((self.srcdir, path))
        return any(spelled_on_disk(folder, inner) == inner for folder, inner in places)

    def with_fragment(self, page: Page, fragment: str, href: str) -> Target:
        known = self.index.get(page.name)
        if known is None:
            return Page(page.name, fragment)
        wanted = unquote(fragment).removeprefix("user-content-")
        if wanted in known.slugs and wanted not in known.aliases and ".html" not in href:
            return Page(page.name, known.slugs[wanted])
        # GitHub ends a slug with "-" where a heading ends in a tag or an emoji.
        for name in (fragment, wanted, f"{wanted}-"):
            if name in known.titles or name in known.aliases:
                return Page(page.name, name if name in known.titles else known.aliases[name])
        if wanted.lower() in {"", "top", "readme"} or wanted.startswith(":~:"):
            return page
        anchors = self.anchors(page.name).near(f"#{wanted}")
        remedy = did_you_mean(f"#{wanted}", anchors, "link to one of its headings")
        is_here = href.startswith("#")
        where = "this page" if is_here else page.name + self.sources[page.name]
        problem = Problem(Kind.FRAGMENT, f'{where} has no "#{wanted}"', remedy)
        if wanted.lower() in known.titles:
            return Dead(problem, Page(page.name, wanted.lower()))
        return Dead(problem, None if is_here else page)

    def missing(self, path: str, href: str) -> Problem:
        if spelled_on_disk(self.srcdir, path):
            remedy = (
                "publish it (it is a draft, is dated in the future or is excluded) or unlink it"
            )
            return Problem(Kind.LINK, f'the link "{href}" leads to an unpublished page', remedy)
        if names_in(self.srcdir / path):
            message = f'the link "{href}" leads to a folder with no published README or index page'
            return Problem(Kind.LINK, message, "add one, or link to a file")
        known = self.page_files.near(path) + self.files_in(posixpath.dirname(path)).near(path)
        if not path.endswith(self.suffixes):
            known += self.old_addresses.near(path)
        alike = (f"/{name}" for name in named_alike(path, known))
        remedy = "correct or remove it"
        if is_web_address(href):
            remedy += ", or list it in benchpost_external_urls if another project serves it"
        remedy = did_you_mean(f"/{path}", alike, remedy)
        return Problem(Kind.LINK, f'the link "{href}" leads to no page or file', remedy)

    @cached_property
    def page_files(self) -> Names:
        return Names(name + suffix for name, suffix in self.sources.items())

    @cached_property
    def old_addresses(self) -> Names:
        return Names(url for url in self.moved if url not in self.sources)

    @cached_property
    def by_folded_name(self) -> dict[str, str]:
        return {name.casefold(): name for name in sorted(self.sources)}


def _plain(path: str) -> str:
    return "" if (path := posixpath.normpath(path.lstrip("/"))) == "." else path


def _is_feed_or_map(name: str) -> bool:
    return name.endswith((".xml", ".json", ".pdf", ".txt", ".csv"))


@known_from(Phase.CATALOGUE)
def _locator(env: BuildEnvironment) -> Locator:
    return Locator(env, generated(env), declared(env).docnames)


def locate(env: BuildEnvironment, base: str, href: str) -> Target:
    """Where ``href``, written in the page ``base``, leads. Ask once all pages are read."""
    return _locator(env).locate(base, href.strip())


def uri(builder: Builder, from_page: str, target: Target) -> str:
    """The URL of a target as seen from a page. Raises ``NoUri`` if this output has none."""
    if isinstance(target, Dead):
        if target.instead is None:
            raise NoUri
        return uri(builder, from_page, target.instead)
    if isinstance(target, External):
        return target.url
    env = builder.env
    fragment = f"#{target.fragment}" if target.fragment else ""
    is_website = has_site_urls(builder)
    if isinstance(target, Page) and (is_website or target.name in env.all_docs):
        return builder.get_relative_uri(from_page, target.name) + fragment or "#"
    if isinstance(target, Page):
        path = f"{target.name}.html"
    else:
        path = target.path if isinstance(target, Output) else attach(env, from_page, target)
    if is_website:
        return relative_uri(builder.get_target_uri(from_page), quote(path)) + fragment
    if not site_url(env.config):
        raise NoUri
    return site_url(env.config) + quote(path) + fragment


def uri_if_any(builder: Builder, from_page: str, target: Target | None) -> str:
    """The URL of a target as seen from a page, or "" if this output has none."""
    try:
        return uri(builder, from_page, target) if target else ""
    except NoUri:
        return ""


def attach(env: BuildEnvironment, docname: str, target: Attachment) -> str:
    """Have the HTML builder copy a file, and return its path in the website."""
    if target.path in published_pictures(env):
        return picture_path(env.images[target.path][1])
    return f"_downloads/{env.dlfiles.add_file(docname, target.path).as_posix()}"


def find_object(env: BuildEnvironment, href: str) -> object:
    """A value that changes with what ``href`` names, or None. Ask once all pages are read."""
    return _objects(env).get(unquote(href).removeprefix("#").lower())


@known_from(Phase.CATALOGUE)
def _objects(env: BuildEnvironment) -> dict[str, object]:
    objects: dict[str, object] = {}
    for kinds in getattr(env, "intersphinx_inventory", {}).values():
        objects.update(dict.fromkeys(map(str.lower, kinds), "elsewhere"))
    objects.update({name.lower(): at for name, at in env.domains.math_domain.equations.items()})
    for domain in env.domains.sorted():
        for name, title, kind, docname, anchor, _ in domain.get_objects():
            if kind != "doc":
                objects[name.lower()] = (str(title), docname, anchor)
    return objects
