"""Which files of an output folder are ours. The list lies in that folder, and travels with it."""

from __future__ import annotations

import json
import os
import posixpath
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from benchpost.util.files import write_atomically
from benchpost.util.paths import paths_in, resolve_path
from benchpost.util.problems import Kind, Problem

if TYPE_CHECKING:
    from collections.abc import Iterator, Mapping

NAME = ".benchpost-files"

_PAGES_AND_PICTURES = (
    *(".html", ".htm", ".html.md", ".pdf"),
    *(".png", ".jpg", ".jpeg", ".gif", ".svg", ".webp", ".avif"),
)
_MAX_NAMES_SHOWN = 20


class Manifest:
    """Files are named by their path from the output folder. The list has a JSON string per line."""

    def __init__(self, outdir: Path, path: Path) -> None:
        self.outdir, self.path = outdir, path
        self.claimed: set[str] = set()
        self.listed: set[str] = set()
        # A list that was begun in such a folder would pass its leftovers off as the user's own.
        self._is_trusted = path.name != NAME or not unlisted_content(outdir)
        self._links = set(_links_out_of(outdir))
        with suppress(FileNotFoundError):
            for line in path.read_bytes().splitlines():
                with suppress(ValueError):  # As a merge conflict leaves.
                    self.listed.add(str(json.loads(line)))
        self.listed = set(filter(self.is_inside, self.listed))

    def is_inside(self, name: str) -> bool:
        """Whether a file of this name is in the output folder, wherever its links lead."""
        is_plain = {"", ".", ".."}.isdisjoint(name.replace(os.sep, "/").split("/"))
        return is_plain and not os.path.splitdrive(name)[0] and not self._link_on(name)

    def is_foreign(self, name: str) -> bool:
        """Whether there is a file of this name that no build has written."""
        return name not in self.listed and os.path.isfile(f"{self.outdir}/{name}")  # noqa: PTH113

    def obstacle(self, name: str, *, may_replace: bool) -> Problem | None:
        """Why a file cannot be written. ``may_replace`` allows that of a foreign one."""
        if link := self._link_on(name):
            message = f'"{name}" would be written through a link that leaves the output folder'
            return Problem(Kind.OUTPUT, message, "remove the link", 1, self.outdir / link)
        if not may_replace and self.is_foreign(name):
            message = "the site has a file of this name, but Benchpost did not write this one"
            remedy = "move it away, or delete it"
            return Problem(Kind.OUTPUT, message, remedy, 1, self.outdir / name)
        return None

    def claim(self, name: str) -> None:
        """Own a file. A new one is listed before it is written, in case this build is killed."""
        self.claimed.add(name)
        if name not in self.listed:
            self._make_room(name)
            self.listed.add(name)
            if self._is_trusted:
                with self.path.open("ab") as file:
                    file.write(_line(name))

    def find_leftovers(self, old_files: Mapping[str, int]) -> Problem | None:
        """The pages and pictures from ``unlisted_content`` that are no part of this build."""
        names = {
            name for name, time in old_files.items() if _changed_at(self.outdir / name) == time
        }
        names -= self.claimed
        # Other extensions write files that nobody claims, and skip those that are there.
        for name in self.claimed if names else ():
            if name.endswith((".html", ".css")) and (self.outdir / name).is_file():
                text = (self.outdir / name).read_text("utf-8", "replace")
                names -= {resolve_path(posixpath.dirname(name), path) for path in paths_in(text)}
        if not names:
            return None
        shown = sorted(names)[:_MAX_NAMES_SHOWN]
        more = f" and {len(names) - len(shown):,} more" if len(names) > len(shown) else ""
        message = (
            f"there is no {NAME} to tell whose these files are, and they are no part of the site: "
            f"{', '.join(shown)}{more}"
        )
        remedy = f"delete them with 'make clean', or create an empty {NAME} to keep them"
        return Problem(Kind.OUTPUT, message, remedy, path=self.path)

    def close(self) -> None:
        """Delete the listed files that this build has not claimed, and list those that it has."""
        by_folded_name = {name.casefold(): name for name in self.claimed}
        for name in self.listed - self.claimed:
            # Where letter case is ignored, a page that was renamed to lower case is the same file.
            twin = by_folded_name.get(name.casefold())
            with suppress(OSError):
                paths = (self.outdir / name, self.outdir / (twin or name))
                if not (twin and all(map(Path.exists, paths)) and Path.samefile(*paths)):
                    self.delete(name)
        self.listed = {name for name in self.claimed if os.access(f"{self.outdir}/{name}", os.F_OK)}
        write_atomically(self.path, b"".join(map(_line, sorted(self.listed))))

    def delete(self, name: str) -> None:
        """Delete a file, and the folders that this leaves empty."""
        path = self.outdir / name
        with suppress(FileNotFoundError, NotADirectoryError, IsADirectoryError):
            path.unlink()
        with suppress(OSError):
            while (path := path.parent) != self.outdir:
                path.rmdir()

    def _make_room(self, name: str) -> None:
        """A file may take the name of one of our folders, or the other way round."""
        in_the_way = self.listed.intersection(_folders_of(name))
        if os.path.isdir(f"{self.outdir}/{name}"):  # noqa: PTH112
            in_the_way.update(other for other in self.listed if other.startswith(f"{name}/"))
        for other in in_the_way - self.claimed:
            self.delete(other)
            self.listed.remove(other)

    def _link_on(self, name: str) -> str:
        paths = (name, *_folders_of(name)) if self._links else ()
        return next((path for path in paths if path in self._links), "")


def unlisted_content(outdir: Path) -> dict[str, int]:
    """The pages and pictures in a folder that has no manifest, each with its time of change."""
    found = {}
    for parent, folders, names in () if (outdir / NAME).exists() else os.walk(outdir):
        folders[:] = [folder for folder in folders if not folder.startswith(".")]
        for path in (Path(parent, name) for name in names):
            name = path.relative_to(outdir).as_posix()
            if name.lower().endswith(_PAGES_AND_PICTURES) or name.startswith("_sources/"):
                found[name] = _changed_at(path)
    return found


def _changed_at(path: Path) -> int:
    return path.lstat().st_ctime_ns if os.path.lexists(path) else -1


def _line(name: str) -> bytes:
    return f"{json.dumps(name)}\n".encode()


def _folders_of(name: str) -> Iterator[str]:
    while name := posixpath.dirname(name).strip("/"):
        yield name


def _links_out_of(outdir: Path, prefix: str = "") -> Iterator[str]:
    with suppress(OSError), os.scandir(outdir / prefix) as entries:
        for entry in entries:
            if entry.is_symlink():
                if not Path(os.path.realpath(entry)).is_relative_to(outdir):
                    yield prefix + entry.name
            elif entry.is_dir() and entry.name not in (".git", ".doctrees"):
                yield from _links_out_of(outdir, f"{prefix}{entry.name}/")
