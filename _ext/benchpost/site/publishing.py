"""Publish by need: decide which pages and copied files the published pages lead to.

The survey has withheld the drafts. Once the other pages are read, a page that nothing leads to is
withheld too, and so is a file of a copied folder that only withheld content uses.
"""

from __future__ import annotations

import posixpath
import re
from collections import defaultdict
from contextlib import suppress
from fnmatch import fnmatchcase
from functools import cached_property
from os.path import relpath
from pathlib import Path
from typing import TYPE_CHECKING

from sphinx.util.logging import getLogger

from benchpost.core import pipeline
from benchpost.core.compat import builder_of, loaded_assets
from benchpost.core.ledger import PAGE_INPUTS
from benchpost.core.ledger.copies import static_candidates
from benchpost.core.pages import IS_UNPUBLISHED, MAX_PAGE_MEGABYTES, OUTSIDE_LINKS, OutsideLink
from benchpost.core.pipeline import Phase
from benchpost.core.reporting import report
from benchpost.core.state import known_from
from benchpost.site.conditional import ConditionStore
from benchpost.site.existing import is_existing_page
from benchpost.site.header import SUMMARY_KEYS
from benchpost.site.layout import layout
from benchpost.site.links.index import LinkIndex, addresses
from benchpost.site.links.targets import Locator
from benchpost.site.public_files import public_candidates
from benchpost.site.redirects import read_declared
from benchpost.site.survey import page_header, source_text, survey
from benchpost.site.withholding import is_draft_source
from benchpost.util import files
from benchpost.util.docnames import FOLDER_PAGES, is_folder_page
from benchpost.util.languages import split_suffix
from benchpost.util.paths import paths_in, resolve_path
from benchpost.util.problems import InputError, Kind, Problem

if TYPE_CHECKING:
    import os
    from collections.abc import Callable, Iterable, Iterator

    from sphinx.application import Sphinx
    from sphinx.environment import BuildEnvironment

    from benchpost.core.ledger.copies import CopiedFile

logger = getLogger(__name__)

_PATTERN = re.compile(r"[\w./*?-]*(?:\.\w+|\w/\*+)")  # Not "**bold**", nor a selector.
_UNLINKED = "no published page leads to it"
_FILES_THAT_LOAD_OTHERS = (".css", ".html", ".js", ".json", ".mjs", ".svg", ".webmanifest", ".xml")


def _strings(value: object) -> Iterator[str]:
    """The strings in a setting or a piece of YAML, however they are nested."""
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list | tuple):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _strings(item)


def _paths_in_values(value: object) -> set[str]:
    return {path for text in _strings(value) for path in paths_in(text)}


def _paths_in_file(path: Path) -> set[str]:
    with suppress(InputError):
        return paths_in(files.decode(files.read_bytes(path, MAX_PAGE_MEGABYTES))[0])
    return set()


@known_from(Phase.CATALOGUE)
def _outside_links(env: BuildEnvironment) -> list[OutsideLink]:
    """The links of news, galleries, authors, theme options and templates."""
    config, confdir = env.config, builder_of(env).confdir
    links = [link for answer in env.events.emit(OUTSIDE_LINKS) for link in answer]
    for author in {author for post in survey(env).posts.values() for author in post.authors}:
        profile = author.profile
        hrefs = _paths_in_values([author.url, profile.bio, profile.links])
        links += [OutsideLink(profile.file, href) for href in hrefs]
    hrefs = _paths_in_values([config.html_theme_options, config.html_context])
    for folder in config.templates_path:
        hrefs.update(*map(_paths_in_file, Path(confdir, folder).rglob("*.html")))
    return links + [OutsideLink("", href) for href in hrefs]


class _PageGraph:
    """Which pages each page leads to."""

    def __init__(self, env: BuildEnvironment) -> None:
        self.env = env
        found = survey(env)
        # A preview reads these too, but they must not vouch for another page.
        self.unpublished = {name for name, p in found.posts.items() if p.status != "published"}
        self.unpublished |= found.drafts

    def unreachable(self) -> set[str]:
        """The pages that no chain of links leads to."""
        env = self.env
        pages = env.all_docs.keys() - self.unpublished
        reached = {env.config.root_doc, "404", *survey(env).posts}
        reached |= {
            name for name in pages if "orphan" in env.metadata[name] or is_existing_page(env, name)
        }
        self._spread(reached, lambda name: env.toctree_includes.get(name, ()))
        if not pages <= reached:  # Most sites are spared the cost of following links.
            sources = {link.page for link in _outside_links(env)} - env.all_docs.keys()
            reached |= sources | set(self._old_urls.values())
            self._spread(reached, self._targets)
        return pages - reached

    def _spread(self, reached: set[str], targets: Callable[[str], Iterable[str]]) -> None:
        waiting = list(reached - self.unpublished)
        while waiting:
            new = set(targets(waiting.pop())) - reached - self.unpublished
            reached |= new
            waiting += new

    def _targets(self, name: str) -> Iterator[str]:
        yield from self.env.toctree_includes.get(name, ())
        yield from self._translations.get(split_suffix(name)[0], ())
        hrefs = set(self._outside_hrefs.get(name, ()))
        if name in self.env.all_docs or name in survey(self.env).posts:
            fields = page_header(self.env, name).fields
            hrefs |= _paths_in_values([fields.get(key) for key in ("link", *SUMMARY_KEYS)])
        if page := LinkIndex.of(self.env).get(name):
            hrefs |= {link.href for link in page.links} | page.unchecked
            yield from page.pages
            for target in (*page.names, *(link.href.lstrip("#") for link in page.links)):
                yield from self._definitions.get(target.lower(), ())
        for href in hrefs:
            if target := self._locator.page_linked(name, href):
                yield target

    @cached_property
    def _old_urls(self) -> dict[str, str]:
        return read_declared(self.env, generated=frozenset()).docnames

    @cached_property
    def _locator(self) -> Locator:
        # The generated pages depend on what is published, so they are not known yet.
        return Locator(self.env, frozenset(), self._old_urls)

    @cached_property
    def _outside_hrefs(self) -> dict[str, list[str]]:
        hrefs = defaultdict(list)
        for link in _outside_links(self.env):
            if not link.is_withheld:
                hrefs[link.page].append(link.href)
        return hrefs

    @cached_property
    def _translations(self) -> dict[str, list[str]]:
        versions = defaultdict(list)
        for name in self.env.all_docs:
            versions[split_suffix(name)[0]].append(name)
        return versions

    @cached_property
    def _definitions(self) -> dict[str, set[str]]:
        """The pages that define each label, equation, citation and object."""
        domains, pages = self.env.domains, defaultdict(set)
        named = (domains.math_domain.equations, domains.citation_domain.citations)
        for name, (docname, *_) in (item for table in named for item in table.items()):
            pages[name.lower()].add(docname)
        for domain in domains.sorted():
            for name, _, kind, docname, _, _ in domain.get_objects():
                if kind != "doc":
                    for spelling in (name, name.rpartition(".")[2]):
                        pages[spelling.lower()].add(docname)
        return pages


class _NamedPaths:
    """A set of paths, folders and patterns that some content names."""

    def __init__(self, env: BuildEnvironment) -> None:
        self._srcdir, self._addresses = env.srcdir, addresses(env.config)
        self._paths: set[str] = set()
        self._patterns: set[str] = set()

    def add(self, file: str, written: Iterable[str]) -> None:
        """Add what is written in a file, which is named from the source folder."""
        folder = posixpath.dirname(file)
        for text in written:
            paths = {resolve_path(folder, text), resolve_path("", text)}
            paths.update(*map(self._addresses.without_prefix, list(paths)))
            paths.add(self._addresses.source_path(text) or "")
            self._paths |= paths
            if "*" in text and _PATTERN.fullmatch(text):
                self._patterns |= {path for path in paths if "/" in path.partition("*")[0]}

    def add_files(self, paths: Iterable[str | os.PathLike[str]]) -> None:
        """Add files by their exact path."""
        self._paths.update(map(self._source_name, paths))

    def add_loaded_by(self, copied: Iterable[CopiedFile]) -> None:
        """Add what any styles, scripts and HTML among these files name."""
        for file in copied:
            if file.path.suffix.lower() in _FILES_THAT_LOAD_OTHERS:
                self.add(file.address, _paths_in_file(file.path))

    def has_page(self, docname: str, suffix: str) -> bool:
        """Whether a page is named, by its source or its address."""
        folder, stem = posixpath.split(docname)
        names = [docname + ending for ending in ("", suffix, ".html")]
        return self._has_any([*names, folder] if stem in FOLDER_PAGES and folder else names)

    def has_file(self, file: CopiedFile) -> bool:
        """Whether a file is named, or a folder on the way to it from the setting's entry."""
        if not self._paths:
            return False
        depth = len(file.path.parts) - len(file.top.parts)
        names = (file.address, self._source_name(file.path))
        return self._has_any([name.rsplit("/", up)[0] for name in names for up in range(depth)])

    def _source_name(self, path: str | os.PathLike[str]) -> str:
        return Path(relpath(self._srcdir / path, self._srcdir)).as_posix()

    def _has_any(self, paths: list[str]) -> bool:
        is_matched = (fnmatchcase(path, pattern) for path in paths for pattern in self._patterns)
        return not self._paths.isdisjoint(paths) or any(is_matched)


def _named_by_withheld(env: BuildEnvironment) -> _NamedPaths:
    named, blog = _NamedPaths(env), layout(env)
    for docname in survey(env).withheld:
        named.add(docname, paths_in(source_text(env, docname)))
        if is_folder_page(posixpath.basename(docname)) and blog.is_post(docname):
            named.add(docname, ["."])  # A post's own folder belongs to it.
    for docname, conditions in ConditionStore.of(env).items():
        named.add(docname, conditions.left_out)
    for link in _outside_links(env):
        if link.is_withheld:
            named.add(link.page, [link.href])
    return named


def _named_by_published(env: BuildEnvironment) -> _NamedPaths:
    named = _NamedPaths(env)
    named.add_files([*env.images, *env.dlfiles])
    for docname in {*env.all_docs, *survey(env).posts}:
        named.add(docname, _paths_in_values(page_header(env, docname).fields))
        named.add_files(path for path in env.dependencies.get(docname, ()) if path.is_file())
    for docname, page in LinkIndex.of(env).items():
        named.add(docname, [*(link.href for link in page.links), *page.unchecked])
    for link in _outside_links(env):
        if not link.is_withheld:
            named.add(link.page, [link.href])
    settings = _paths_in_file(builder_of(env).confdir / "conf.py")
    named.add("_static/", [*settings, *loaded_assets(env)])
    return named


def _used_files(named: _NamedPaths, candidates: Iterable[CopiedFile]) -> set[CopiedFile]:
    """The files that are named, and those that these load in turn."""
    used: set[CopiedFile] = set()
    while new := {file for file in candidates if file not in used and named.has_file(file)}:
        used |= new
        named.add_loaded_by(new)
    return used


@known_from(Phase.CATALOGUE)
def _withheld_files(env: BuildEnvironment) -> set[Path]:
    """Among the files that settings copy: the drafts, and what only withheld content uses."""
    candidates = [*static_candidates(env), *public_candidates(env)]
    drafts = {file.path for file in candidates if is_draft_source(env, file.path)}
    # The author has named a file that is a setting's entry by itself.
    in_folders = [file for file in candidates if file.path != file.top]
    suspects = _used_files(_named_by_withheld(env), in_folders)
    if not suspects:
        return drafts
    published = _named_by_published(env)
    published.add_loaded_by(file for file in candidates if file not in suspects)
    needed = _used_files(published, suspects) | set(candidates).difference(in_folders)
    unused = {file.path for file in suspects} - {file.path for file in needed}
    for path in sorted(unused - drafts):
        logger.info("%s is withheld: only withheld content uses it", relpath(path, env.srcdir))
    return drafts | unused


class _UnlinkedPages:
    """Takes the pages that nothing leads to out of the build, once they have been read."""

    def __init__(self) -> None:
        self.to_write: list[str] = []

    def note_reading(self, app: Sphinx, env: BuildEnvironment, docnames: list[str]) -> None:
        self.to_write = docnames  # Sphinx goes on to write the pages in this very list.

    def withhold(self, app: Sphinx, env: BuildEnvironment) -> list[str]:
        if not (unlinked := _PageGraph(env).unreachable()):
            return []
        _report_unlinked(env, unlinked)
        found = survey(env)
        found.unlinked |= unlinked
        if env.config.benchpost_preview:
            found.drafts |= unlinked
            return []
        was_published = not unlinked.issubset(self.to_write)
        self.to_write[:] = [name for name in self.to_write if name not in unlinked]
        for docname in unlinked:
            found.withheld[docname] = _UNLINKED
            app.emit("env-purge-doc", env, docname)
            env.clear_doc(docname)
            env.found_docs.discard(docname)
            Path(env.doctreedir, f"{docname}.doctree").unlink(missing_ok=True)
        return [env.config.root_doc] if was_published else []  # Or Sphinx saves no environment.


def _report_unlinked(env: BuildEnvironment, unlinked: set[str]) -> None:
    """Warn, unless the page is part of another one or belongs to withheld content."""
    parts = set().union(*env.included.values())
    named = _named_by_withheld(env)
    for docname in survey(env).drafts - survey(env).withheld.keys():  # In a preview.
        named.add(docname, paths_in(source_text(env, docname)))
    for docname in sorted(unlinked):
        path = env.doc2path(docname)
        if docname in parts or named.has_page(docname, path.suffix):
            logger.info("%s is withheld: %s", relpath(path, env.srcdir), _UNLINKED)
        else:
            remedy = (
                "name it in a toctree, add 'orphan: true' to publish it without one, "
                "or add 'draft: true' to keep it private"
            )
            report(env, Problem(Kind.UNLINKED, f"the page is withheld: {_UNLINKED}", remedy), path)


def register(app: Sphinx) -> None:
    pages = _UnlinkedPages()
    app.connect("env-before-read-docs", pages.note_reading)
    pipeline.WITHHOLD_UNLINKED.connect(app, pages.withhold)
    app.connect(IS_UNPUBLISHED, lambda app, path: path in _withheld_files(app.env) or None)
    app.connect(PAGE_INPUTS, lambda app: dict.fromkeys(survey(app.env).unlinked, _UNLINKED))
