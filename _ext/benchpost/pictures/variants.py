"""Make the variants of every picture on the site, and put them in the output folder."""

from __future__ import annotations

import os
import warnings
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from sphinx.util.display import status_iterator

from benchpost.core import ledger
from benchpost.core.builders import is_website
from benchpost.core.compat import builder_of, pillow_reusing_memory
from benchpost.core.pages import PICTURE_RECIPES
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


class _Use(NamedTuple):
    source: str
    recipe: str


def find(env: BuildEnvironment, page: str, path: str, is_thumbnail: bool) -> Picture | None:
    """The picture at this path of the website, if it is a thumbnail or the page's own."""
    # The preview reads an edited page between builds, and may meet a new picture.
    source = _sources(env).get(path) or _by_path(env).get(path, "")
    if source not in env.images or not (is_thumbnail or page in env.images[source][0]):
        return None
    variants = copies_of(env, source, "thumbnail" if is_thumbnail else "figure")
    return Picture(natural_size(env.srcdir / source), variants)


def copies_of(env: BuildEnvironment, source: str, recipe: str) -> Sequence[cache.Copy]:
    """What a recipe of ``screen`` made from a picture, if it was asked for and could."""
    return _variants(env).get(_Use(source, recipe), ())


def _by_path(env: BuildEnvironment) -> dict[str, str]:
    return {picture_path(name): source for source, (_, name) in env.images.items()}


_sources = known_from(Phase.RESOLVE)(_by_path)


def _uses(env: BuildEnvironment) -> Iterator[_Use]:
    asked = {_Use(*use) for answer in env.events.emit(PICTURE_RECIPES) for use in answer}
    yield from sorted(use for use in asked if use.recipe == "share")
    pictures = published_pictures(env) if env.config.benchpost_picture_variants else {}
    for source, owners in sorted(pictures.items()):
        path, pages = env.srcdir / source, owners & env.all_docs.keys()
        if path.suffix.lower() != ".svg" and path.is_file() and path.stat().st_size >= _LEAST_BYTES:
            if pages:
                yield _Use(source, "figure")
            # If it has another owner than a page, front matter or news.yml names it.
            if (thumbnail := _Use(source, "thumbnail")) in asked or owners != pages:
                yield thumbnail


@known_from(Phase.RESOLVE)
def _variants(env: BuildEnvironment) -> dict[_Use, list[cache.Copy]]:
    if ledger.of(env).is_rehearsal:
        return {}
    digests = ledger.of(env).digests
    entries = {
        use: cache.entry(env, digests.of(f"{env.srcdir}/{use.source}"), use.recipe)
        for use in (_uses(env) if env.images else ())
    }
    uses = {entry: use for use, entry in entries.items()}  # Equal pictures share an entry.
    found = {entry: cache.find(entry) for entry in uses}
    missing: dict[str, dict[str, Path]] = defaultdict(dict)
    for entry, use in uses.items():
        if found[entry] is None:
            missing[use.source][use.recipe] = entry
    if missing:
        # Threads may restore each other's warning filters wrongly.
        with warnings.catch_warnings(), pillow_reusing_memory():
            _make_all(env, missing)
        found |= {entry: cache.find(entry) for entry in uses if found[entry] is None}
    return {use: found[entry] or [] for use, entry in entries.items()}


def _make_all(env: BuildEnvironment, missing: dict[str, dict[str, Path]]) -> None:
    """Pillow releases the interpreter's lock, so threads use every core."""
    pool = ThreadPoolExecutor(min(os.cpu_count() or 1, _MOST_THREADS))
    try:
        jobs = {name: pool.submit(_make, env.srcdir / name, missing[name]) for name in missing}
        progress = ("scaling pictures... ", "brown", len(jobs), env.config.verbosity)
        for source in status_iterator(jobs, *progress):
            jobs[source].result()
    finally:
        pool.shutdown(cancel_futures=True)  # So that Ctrl+C does not wait for the rest.


def _make(path: Path, entries: dict[str, Path]) -> None:
    from benchpost.pictures import screen  # Pillow is slow to import.

    for recipe, copies in screen.make_copies(path, entries).items():
        cache.store(entries[recipe], copies)


def publish(app: Sphinx, env: BuildEnvironment) -> tuple[()]:
    """Write the variants that the output folder lacks."""
    if is_website(builder := builder_of(env)):
        shown = (copies for use, copies in _variants(env).items() if use.recipe != "share")
        for name, copy in {copy.name: copy for copies in shown for copy in copies}.items():
            if copy.size:
                ledger.write_slow_output(app, f"{builder.imagedir}/{name}", name, copy.read)
    return ()
