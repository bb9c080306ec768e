"""Compare two built sites: their addresses, their menus, and then each pair of pages."""

from __future__ import annotations

import posixpath
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from typing import TYPE_CHECKING

from benchpost.diff import pages
from benchpost.diff.articles import PICTURE, ArticleComparison
from benchpost.diff.report import Change, Difference, excerpt
from benchpost.diff.results import ResultComparison
from benchpost.diff.sites import HOME, address_of, is_machinery, is_page
from benchpost.diff.words import LineFinder
from benchpost.util import files
from benchpost.util.console import shown_path

if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator
    from pathlib import Path

    from benchpost.diff.pages import Page
    from benchpost.diff.sites import BuiltSite
    from benchpost.diff.text import Edit

_SOURCE_SUFFIXES = (".md", ".markdown", ".myst", ".rst", ".txt", ".ipynb")


@dataclass
class Version:
    """A built site, with its sources if they are known."""

    site: BuiltSite
    sources: Path | None = None
    shown_as: Path | None = None
    """The folder that reports name, if ``sources`` is a temporary copy of it."""

    def source_of(self, name: str) -> Path | None:
        """The file from which a page was made, or that was copied to this name."""
        if self.sources is None:
            return None
        path = self.sources / name
        usual = [path.with_suffix(suffix) for suffix in _SOURCE_SUFFIXES if is_page(name)]
        found = next(filter(files.is_file, [*usual, path]), None)
        return found and (self.shown_as or self.sources) / found.relative_to(self.sources)

    def path_of(self, name: str) -> Path:
        """The file to name in a report."""
        if self.sources is None:
            return self.site.folder / name
        return self.source_of(name) or (self.shown_as or self.sources) / "conf.py"


def compare(old: Version, new: Version) -> list[Difference]:
    """All that changes for readers."""
    successors = {name: new.site.follow(address_of(name)) for name in sorted(old.site.files)}
    found = [
        *_lost_addresses(old, new, successors),
        *_newly_public(old, new, successors),
        *_navigation(old, new, successors),
    ]
    results, lines = ResultComparison(old.site, new.site), _Lines(new)
    for name in old.site.page_names:
        successor = successors[name]
        is_compared = is_page(successor) and new.source_of(successor) and not is_machinery(name)
        if not is_compared or _is_list_of_one(old.site, name, successors):
            continue
        if not _is_unchanged(old.site, name, new.site, successor):
            articles = ArticleComparison(old.site, name, new.site, successor)
            found += (lines.difference(successor, edit) for edit in articles.edits())
            if articles.is_exact:
                results.add(name, successor)
    for finding in results.findings():
        details = []
        for page, before, after in finding.sentences:
            place = f"{shown_path(new.path_of(page))}:{lines.find(page, after.passages)}"
            details += [f"{place}: was {before.shown}", f"{place}: now {after.shown}"]
        found.append(replace(lines.difference(finding.page, finding.edit), details=tuple(details)))
    return found


class _Lines:
    """Finds the line in a page's source at which a difference is."""

    def __init__(self, version: Version) -> None:
        self.version = version
        self.finders: dict[str, LineFinder] = {}

    def find(self, page: str, passages: Iterable[str]) -> int:
        if page not in self.finders:
            source = self.version.path_of(page).read_bytes()
            self.finders[page] = LineFinder(files.decode(source)[0])
        return next(filter(None, map(self.finders[page].find, passages)), 1)

    def difference(self, page: str, edit: Edit) -> Difference:
        line = self.find(page, edit.near)
        return Difference(edit.kind, self.version.path_of(page), line, edit.message, edit.cause)


def _is_machinery(name: str, version: Version, other: Version) -> bool:
    """Whether a file only serves the pages, and is not one that the author has named."""
    if name.startswith("_static/") and not other.site.is_benchpost:
        return True
    return is_machinery(name) and not version.source_of(name)


def _is_list_of_one(site: BuiltSite, name: str, successors: dict[str, str]) -> bool:
    """Whether an old list only repeated the post at which its address now ends."""
    if site.is_benchpost:
        return False
    listed = {page for page in site.teasers(name).values() if successors[page] == successors[name]}
    return any(site.page(page).article_text == site.page(name).article_text for page in listed)


def _is_unchanged(old: BuiltSite, old_name: str, new: BuiltSite, new_name: str) -> bool:
    """A quick test that spares most pages of a pull request from being read."""
    if old_name != new_name or not old.is_benchpost:
        return False
    trees = pages.parse(old.text(old_name)), pages.parse(new.text(new_name))
    was, now = ([node.html for node in tree.css("meta, [role=main]")] for tree in trees)
    if was != now or not trees[0].css_first("[role=main]"):
        return False
    urls = pages.attributes(trees[0], "[role=main] [src]", "src")
    shown = {old.target_of(old_name, url) for url in urls} & old.files
    digests = ({files.content_digest(site.folder / name) for site in (old, new)} for name in shown)
    return all(len(both) == 1 for both in digests)


def _lost_addresses(old: Version, new: Version, successors: dict[str, str]) -> Iterator[Difference]:
    for name, successor in successors.items():
        address = address_of(name)
        if _is_machinery(name, old, new) or not (was := old.site.follow(address)):
            continue
        expected = successors.get(was, was)
        if successor and successor == expected and (was != name or new.source_of(successor)):
            continue
        # Each page with words of its own gets a line. Lists, redirects and files share one by type.
        is_text = is_page(name) and was == name and not _is_list(old, name)
        if not successor:
            title = old.site.page(name).title if is_text else ""
            kind, message = Change.LOST_ADDRESS, f"{address} {excerpt(title)}" if title else address
        elif expected and successor != expected:
            ends = f"led to {_shown(old.site, was)}, and now to {_shown(new.site, successor)}"
            kind, message = Change.CHANGED, f"{address} {ends}"
        elif is_text:
            end = _shown(new.site, successor)
            kind, message = Change.LOST_TEXT, f"all of {address}, which now ends at {end}"
        else:
            continue
        is_shared = kind == Change.LOST_ADDRESS and not is_text
        suffix = posixpath.splitext(name)[1].lower()
        cause = ("picture" if PICTURE.search(name) else suffix) if is_shared else ""
        yield Difference(kind, old.path_of(name), 1, message, cause)


def _shown(site: BuiltSite, target: str) -> str:
    return address_of(target) if target in site.files else target


def _is_list(version: Version, name: str) -> bool:
    """Whether a page only lists others."""
    site = version.site
    if pages.parse(site.text(name)).css_first(".bp-listing"):
        return True
    return not site.is_benchpost and (not site.page(name).article or bool(site.teasers(name)))


def _has_text(version: Version, name: str) -> bool:
    """Whether the author wrote more than a title on a page."""
    below_title = version.site.page(name).article[1:] if version.source_of(name) else []
    return any(block.prose or block.pictures for block in below_title)


def _newly_public(old: Version, new: Version, successors: dict[str, str]) -> Iterator[Difference]:
    old_names = {posixpath.basename(name) for name in old.site.files}
    for name in sorted(new.site.files - old.site.files - set(successors.values())):
        is_moved = name.startswith("_downloads/") and posixpath.basename(name) in old_names
        if is_moved or _is_machinery(name, new, old) or new.site.refresh_of(name):
            continue
        kind, message, cause = Change.NEW_FILE, address_of(name), ""
        if is_page(name) and _is_list(new, name) and not _has_text(new, name):
            kind, message, cause = Change.NEW_PAGE, f"{message}, a list of posts", "list"
        elif is_page(name):
            kind, message = Change.NEW_PAGE, f"{message} {excerpt(new.site.page(name).title)}"
        elif name.endswith((".xml", "feed.json")) and not new.source_of(name):
            message, cause = f"{message}, a feed", "list"
        yield Difference(kind, new.path_of(name), 1, message, cause)


def _is_post(page: Page) -> bool:
    return bool(page.byline or page.date)


def _navigation(old: Version, new: Version, successors: dict[str, str]) -> Iterator[Difference]:
    """The pages that left the menus or changed places. Posts come and go there by date."""
    seen = {"", HOME}
    for menu in old.site.menus:
        labels = {
            successors[name]: label
            for name, label in menu.items()
            if successors[name] not in seen
            and new.source_of(successors[name])
            and not (new.site.page(successors[name]).byline and _is_post(old.site.page(name)))
        }
        seen.update(labels)
        order = max(new.site.menus, key=lambda other: len(other.keys() & labels), default={})
        before, after = [n for n in labels if n in order], [n for n in order if n in labels]
        blocks = SequenceMatcher(None, before, after, autojunk=False).get_matching_blocks()
        in_place = {name for start, _, size in blocks for name in before[start : start + size]}
        for name, label in labels.items():
            if not new.site.is_in_menu(name):
                message, cause = f"{excerpt(label)} is in no menu", ""
            elif name in before and name not in in_place:
                message, cause = f"{excerpt(label)} has changed its place in the menu", "order"
            else:
                continue
            yield Difference(Change.LOST_NAVIGATION, new.path_of(name), 1, message, cause)
