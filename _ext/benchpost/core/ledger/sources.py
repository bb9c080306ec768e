"""Have Sphinx read a page when the content of its files has changed, and only then."""

from __future__ import annotations

import os
import posixpath
import time
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from benchpost.core import pipeline
from benchpost.core.ledger import record
from benchpost.core.pipeline import Phase
from benchpost.core.reporting import report
from benchpost.core.state import PageStore, known_from
from benchpost.util.files import digest_of, is_undecodable, undecodable_name

if TYPE_CHECKING:
    from sphinx.application import Sphinx
    from sphinx.environment import BuildEnvironment


class _ReadFrom(PageStore[str]):
    """The digest of the files that each page was read from, or "" if that is not certain."""

    name = "benchpost-sources"


class FollowedLinks(PageStore[dict[str, str]]):
    """The symbolic links on the way to each page's files, and where they led."""

    name = "benchpost-symlinks"


@dataclass
class _PathResolver:
    """Stands in for ``env.relfn2path``, whose real paths hide the links on the way."""

    env: BuildEnvironment

    def __call__(self, filename: str | Path, docname: str | None = None) -> tuple[str, str]:
        env, name = self.env, os.fspath(filename)
        relative, real = type(env).relfn2path(env, filename, docname)
        folder = "" if name.startswith("/") else posixpath.dirname(docname or env.docname)
        written = os.path.normpath(f"{env.srcdir}/{folder}/{name}")
        if written != real and env.docname:
            links = filter(os.path.islink, (Path(written), *Path(written).parents))
            followed = FollowedLinks.of(env).setdefault(env.docname, {})
            followed.update({str(link): os.path.realpath(link) for link in links})
        return relative, real


@dataclass
class _BeforeReading:
    """Digests are taken first, so that a file that is saved during a build counts as changed."""

    time: int = field(default_factory=time.time_ns)
    digests: dict[str, str] = field(default_factory=dict)
    has_removed_pages: bool = False


@known_from(Phase.SURVEY)
def _before(env: BuildEnvironment) -> _BeforeReading:
    return _BeforeReading()


def _files_of(env: BuildEnvironment, docname: str) -> list[str]:
    return sorted(map(os.fspath, (env.doc2path(docname), *env.dependencies.get(docname, ()))))


def _digest_of_page(files: list[str], digests: dict[str, str]) -> str:
    """A page with a missing file is read each time, as another file may stand in for it."""
    pairs = [(file, digests[file]) for file in files]
    return digest_of(pairs) if all(digest for _, digest in pairs) else ""


def _skip_undecodable_names(
    app: Sphinx, env: BuildEnvironment, added: set[str], *_: object
) -> list[str]:
    """No address can be made from a name that is not UTF-8."""
    for docname in sorted(filter(is_undecodable, added)):
        report(None, undecodable_name(env.doc2path(docname)))
        added.discard(docname)
        env.found_docs.discard(docname)
    return []


def _find_changed(
    app: Sphinx, env: BuildEnvironment, added: set[str], changed: set[str], removed: set[str]
) -> list[str]:
    before, digests, read_from = _before(env), record.of(env).digests, _ReadFrom.of(env)
    before.has_removed_pages = bool(removed)
    for docname in env.found_docs:
        files = _files_of(env, docname)
        before.digests.update({f: digests.of(f) for f in files if f not in before.digests})
        if docname in added:
            continue
        is_same = _digest_of_page(files, before.digests) == (read_from.get(docname) or None)
        links = FollowedLinks.of(env).get(docname, {})
        is_same = is_same and all(os.path.realpath(link) == links[link] for link in links)
        if not is_same or docname in env.reread_always:
            changed.add(docname)
        elif docname in changed and Path(env.doctreedir, f"{docname}.doctree").is_file():
            changed.remove(docname)
    return []


def _watch_paths(app: Sphinx, env: BuildEnvironment, docnames: list[str]) -> None:
    vars(env)["relfn2path"] = _PathResolver(env)


def _note_read(app: Sphinx, env: BuildEnvironment) -> list[str]:
    vars(env).pop("relfn2path", None)
    before, digests, read_from = _before(env), record.of(env).digests, _ReadFrom.of(env)
    for docname in env.all_docs.keys() - read_from.keys():
        files = _files_of(env, docname)
        for file in set(files) - before.digests.keys():
            digest = digests.of(file)
            # Our drawings and MyST-NB's plots are written in reading, and named by their content.
            is_plot = Path(file).parent.name == "jupyter_execute"
            is_drawing = is_plot or Path(file).resolve().is_relative_to(env.doctreedir)
            is_certain = digest and (is_drawing or Path(file).stat().st_ctime_ns < before.time)
            before.digests[file] = digest if is_certain else ""
        read_from[docname] = _digest_of_page(files, before.digests)
    # Sphinx saves its environment only if a page is to be written.
    return [env.config.root_doc] if before.has_removed_pages else []


def _delete_unused_doctrees(app: Sphinx) -> None:
    """By default ``sphinx-build`` keeps them in the output, where a withdrawn page must not be."""
    if app.fresh_env_used or _before(app.env).has_removed_pages:
        for path in list(app.doctreedir.rglob("*.doctree")):
            if path.relative_to(app.doctreedir).with_suffix("").as_posix() not in app.env.all_docs:
                path.unlink()


def register(app: Sphinx) -> None:
    app.add_domain(_ReadFrom)
    app.add_domain(FollowedLinks)
    pipeline.SKIP_UNDECODABLE_NAMES.connect(app, _skip_undecodable_names)
    app.connect("env-before-read-docs", _watch_paths)
    pipeline.FIND_CHANGED_SOURCES.connect(app, _find_changed)
    pipeline.NOTE_SOURCES.connect(app, _note_read)
    pipeline.WRITE_FILES.connect(app, _delete_unused_doctrees)
