"""Which GitHub repository the site came from, and which of its URLs are now pages."""

from __future__ import annotations

import posixpath
import re
from collections import Counter
from dataclasses import dataclass
from typing import TYPE_CHECKING
from urllib.parse import quote, unquote

from benchpost.importer.data import text_at
from benchpost.importer.model import BLOG

if TYPE_CHECKING:
    from collections.abc import Iterable

    from benchpost.importer.model import ImportedPage, Profile, Site

_NAME = r"[\w.-]+/[\w.-]+"
_VIEW = re.compile(
    rf"https?://(?:www\.)?github\.com/({_NAME})/(?:blob|tree)/([\w.-]+)/([^\s#?)\"'<>]*)"
)


@dataclass(frozen=True)
class Repository:
    """The names and branches under which links know the site's repository."""

    names: tuple[str, ...] = ()
    """Each ``owner/name`` that it has had, the one that links use most first."""
    branches: tuple[str, ...] = ()

    @classmethod
    def find(cls, site: Site, profile: Profile) -> Repository:
        """Find the declared names, and any former owner that links to the site's pages reveal."""
        declared = _declared_names(site, profile)
        head = re.search(r"refs/heads/([\w.-]+)$", site.read_text(".git/HEAD") or "", re.MULTILINE)
        current = {"main", "master", "HEAD", head[1] if head else ""}
        sources = {page.source for page in site.pages}
        short_names = {name.partition("/")[2].lower() for name in declared}
        texts = [site.read_text("README.md") or ""]
        texts += [f"{text_at(page.data, 'link')} {page.body}" for page in site.pages]
        names: Counter[str] = Counter()
        branches = set()
        for name, branch, path in (view for text in texts for view in _VIEW.findall(text)):
            is_ours = name.partition("/")[2].lower() in short_names
            # With no name to go by, only a post's path is rare enough to tell.
            is_ours |= not declared and bool(re.match(f"{BLOG}/[^/]+/", path))
            if (
                is_ours
                and branch in current
                and not sources.isdisjoint(candidate_files(unquote(path)))
            ):
                names[name] += 1
                branches.add(branch)
        ordered = [*(name for name, _ in names.most_common()), *declared]
        unique = {name.lower(): name for name in reversed(ordered)}
        return cls(tuple(sorted(unique.values(), key=ordered.index)), tuple(sorted(branches)))

    def url_of(self, source: str) -> str:
        """Where GitHub shows a file or folder, or "" if the repository is unknown."""
        return f"https://github.com/{self.names[0]}/blob/HEAD/{quote(source)}" if self.names else ""

    def source_at(self, url: str) -> str | None:
        """The path that a GitHub address names, or None if it is not in this repository."""
        view = _VIEW.match(url)
        if view and view[1].lower() in map(str.lower, self.names) and view[2] in self.branches:
            return unquote(view[3])
        return None

    def folder_urls(self, pages: Iterable[ImportedPage]) -> dict[str, str]:
        """The value for ``benchpost_repository_urls``, with no entry that another implies."""
        folders: dict[str, str] = {}
        for source, dest in sorted({_moved_folders(page) for page in pages if page.source}):
            above = max((f for f in folders if source.startswith(f)), key=len, default=None)
            if above is None or folders[above] + source.removeprefix(above) != dest:
                folders.setdefault(source, dest)
        return {
            f"https://github.com/{name}/tree/{branch}/{quote(source)}".rstrip("/"): dest.rstrip("/")
            for name in self.names
            for branch in self.branches
            for source, dest in folders.items()
        }


def candidate_files(path: str) -> list[str]:
    """The files that GitHub may show for a path."""
    path = posixpath.normpath(path)
    folder = "" if path == "." else f"{path}/"
    return [path, f"{folder}README.md", f"{folder}index.md"]


def _moved_folders(page: ImportedPage) -> tuple[str, str]:
    """The outermost folders, with closing slashes, between which a page moved."""
    old, new = page.source.split("/")[:-1], page.dest.split("/")[:-1]
    while len(old) > 1 and new and old[-1] == new[-1]:
        old, new = old[:-1], new[:-1]
    return "".join(f"{name}/" for name in old), "".join(f"{name}/" for name in new)


def _declared_names(site: Site, profile: Profile) -> list[str]:
    written = list(profile.repositories)
    remote = r'\[remote "origin"\][^\[]*?github\.com[:/](\S+)'
    written += re.findall(remote, site.read_text(".git/config") or "")
    if pages := re.fullmatch(r"https?://(([\w-]+)\.github\.io)", profile.origin):
        written.append(f"{pages[2]}/{profile.baseurl[1:] or pages[1]}")
    names = (re.sub(r"^.*github\.com/|(?:\.git)?/?$", "", text) for text in written)
    return [name for name in names if re.fullmatch(_NAME, name)]
