"""Make the variants of every picture on the site, and put them in the output folder."""

from __future__ import annotations

import os
import warnings
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import TYPE_CHECKING

from sphinx.util.display import status_iterator

from benchpost.core import ledger
from benchpost.core.builders import is_website
from benchpost.core.compat import builder_of
from benchpost.core.pages import CARD_PICTURES
from benchpost.core.pictures import picture_path, published_pictures
from benchpost.core.pipeline import Phase
from benchpost.core.state import known_from
from benchpost.pictures import cache
from benchpost.pictures.sizes import natural_size

if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence
    from pathlib import Path

    from sphinx.application import Sphinx
    from sphinx.environment import BuildEnvironment

# Below this, the markup and the files cost more than they save.
_LEAST_BYTES = 4000
# Each thread holds a decoded picture, which may take hundreds of megabytes.
_MOST_THREADS = 16


@dataclass(frozen=True)
class Picture:
    """What a page needs to know of a picture."""

    size: tuple[int, int] | None
    variants: Sequence[cache.Copy] = ()
    """Widest first. One of no ``size`` stands for the original."""


@dataclass(frozen=True)
class _Use:
    source: str
    is_thumbnail: bool


def find(env: BuildEnvironment, page: str, path: str, is_thumbnail: bool) -> Picture | None:
    """The picture at this path of the website, if it is a thumbnail or the page's own."""
    # The preview reads an edited page between builds, and may meet a new picture.
    source = _sources(env).get(path) or _by_path(env).get(path, "")
    if source not in env.images or not (is_thumbnail or page in env.images[source][0]):
        return None
    variants = _variants(env).get(_Use(source, is_thumbnail), ())
    return Picture(natural_size(env.srcdir / source), variants)


def _by_path(env: BuildEnvironment) -> dict[str, str]:
    return {picture_path(name): source for source, (_, name) in env.images.items()}


_sources = known_from(Phase.RESOLVE)(_by_path)


def _uses(env: BuildEnvironment) -> Iterator[_Use]:
    on_cards = {source for sources in env.events.emit(CARD_PICTURES) for source in sources}
    for source, owners in sorted(published_pictures(env).items()):
        path, pages = env.srcdir / source, owners & env.all_docs.keys()
        if path.suffix.lower() != ".svg" and path.is_file() and path.stat().st_size >= _LEAST_BYTES:
            if pages:
                yield _Use(source, is_thumbnail=False)
            if source in on_cards or owners != pages:  # Front matter or news.yml names it.
                yield _Use(source, is_thumbnail=True)


@known_from(Phase.RESOLVE)
def _variants(env: BuildEnvironment) -> dict[_Use, list[cache.Copy]]:
    if not env.config.benchpost_picture_variants or not env.images:
        return {}
    digests = ledger.of(env).digests
    entries = {
        use: cache.entry(env, digests.of(f"{env.srcdir}/{use.source}"), ("web", use.is_thumbnail))
        for use in _uses(env)
    }
    found = {path: cache.find(path) for path in entries.values()}
    if missing := {path: use for use, path in entries.items() if found[path] is None}:
        with warnings.catch_warnings():  # Threads may restore each other's filters wrongly.
            found |= _make(env, missing)
    return {use: found[path] or [] for use, path in entries.items()}


def _make(env: BuildEnvironment, missing: dict[Path, _Use]) -> dict[Path, list[cache.Copy]]:
    """Pillow releases the interpreter's lock, so threads use every core."""
    from benchpost.pictures import screen

    def make(entry: Path) -> list[cache.Copy]:
        recipe = screen.thumbnail if missing[entry].is_thumbnail else screen.figure
        return cache.find_or_make(entry, lambda: recipe(env.srcdir / missing[entry].source))

    pool = ThreadPoolExecutor(min(os.cpu_count() or 1, _MOST_THREADS))
    try:
        jobs = {entry: pool.submit(make, entry) for entry in missing}
        progress = ("scaling pictures... ", "brown", len(jobs), env.config.verbosity)
        entries = status_iterator(jobs, *progress, lambda entry: missing[entry].source)
        return {entry: jobs[entry].result() for entry in entries}
    finally:
        pool.shutdown(cancel_futures=True)  # So that Ctrl+C does not wait for the rest.


def publish(app: Sphinx, env: BuildEnvironment) -> tuple[()]:
    """Write the variants that the output folder lacks."""
    if is_website(builder := builder_of(env)):
        copies = {copy.name: copy for group in _variants(env).values() for copy in group}
        for name, copy in copies.items():
            path = f"{builder.imagedir}/{name}"
            if copy.size and not ledger.is_current(app, path, name):
                ledger.write_output(app, path, copy.read())
    return ()
