"""Have Sphinx write a page when anything that it shows has changed, and only then."""

from __future__ import annotations

import posixpath
from collections import defaultdict
from pathlib import Path
from typing import TYPE_CHECKING

from benchpost.core import compat, pipeline
from benchpost.core.builders import is_website
from benchpost.core.ledger import record
from benchpost.core.ledger.copies import copies
from benchpost.core.pages import WITHHOLDS_SOURCE
from benchpost.core.pictures import picture_names_by_page, published_pictures
from benchpost.core.pipeline import Phase
from benchpost.core.state import known_from
from benchpost.util.files import digest_of

if TYPE_CHECKING:
    from collections.abc import Iterator

    from sphinx.application import Sphinx
    from sphinx.builders.html import StandaloneHTMLBuilder
    from sphinx.environment import BuildEnvironment

PAGE_INPUTS = "benchpost-page-inputs"
"""Event ``(app) -> Mapping[docname, value]``, asked on every build once all pages are read.

The value stands for what a page shows from outside its own source. The page is rewritten when
the value's ``repr`` changes, so that must be the same in every process: no sets.
"""

_LOADED_BY_PAGES = (".css", ".js", ".mjs")


@known_from(Phase.RESOLVE)
def _unwritten(env: BuildEnvironment) -> set[str]:
    """Stale pages that have not been written yet. ``sphinx-build FILE`` leaves some so."""
    return set()


@known_from(Phase.RESOLVE)
def _page_inputs(env: BuildEnvironment) -> dict[str, list[object]]:
    inputs: dict[str, list[object]] = defaultdict(list)
    for by_page in env.events.emit(PAGE_INPUTS):
        for docname, value in by_page.items():
            inputs[docname].append(value)
    return inputs


def digest_of_pages(env: BuildEnvironment) -> str:
    """Stands for every page: its doctree, the files that it uses, and what it shows of others."""
    digests, inputs = record.of(env).digests, _page_inputs(env)
    pages = []
    for docname in sorted(env.all_docs):
        used = sorted(map(str, env.dependencies.get(docname, ())))
        files = [f"{env.doctreedir}/{docname}.doctree", *used]
        pages.append((docname, list(map(digests.of, files)), inputs[docname]))
    return digest_of(pages)


def _find_stale_pages(app: Sphinx, env: BuildEnvironment) -> list[str]:
    inputs = _page_inputs(env)
    ledger, builder, stale = record.of(env), app.builder, _unwritten(env)
    frame = _frame_digest(builder) if is_website(builder) else str(app.outdir)
    # The time of reading catches a page that another builder read since this one wrote it.
    for docname, read_at in env.all_docs.items():
        key = record.page_key(builder, docname)
        if not ledger.has_same_inputs(key, (read_at, frame, inputs[docname])):
            stale.add(docname)
    if is_website(builder):
        stale.update(env.all_docs.keys() & _pages_with_wrong_files(builder))
    return sorted(stale)


def _frame_digest(builder: StandaloneHTMLBuilder) -> str:
    """Stands for the settings, the templates, and the styles and scripts, named by checksum."""
    digests = record.of(builder.env).digests
    files = [path for name, path in copies(builder.env).items() if name.endswith(_LOADED_BY_PAGES)]
    own = (Path(builder.confdir, folder) for folder in builder.config.templates_path)
    for folder in (*own, *builder.theme.get_theme_dirs()):
        files += filter(Path.is_file, sorted(folder.rglob("*")))
    files = [path for path in files if path.suffix != ".pyc"]
    settings = builder.build_info.config_hash, builder.build_info.tags_hash
    return digest_of((settings, [(path.name, digests.of(path)) for path in files]))


def _pages_with_wrong_files(builder: StandaloneHTMLBuilder) -> Iterator[str]:
    """Claim the files that writing a page gives, and find those that are missing or altered."""
    env, ledger = builder.env, record.of(builder.env)
    for docname in env.all_docs:
        ledger.require(name := record.page_key(builder, docname))
        if not ledger.is_intact(name) or name in copies(env):  # A page replaces an extra file.
            yield docname
    for docname, name, source in _copied_with_pages(builder):
        is_identical = ledger.is_copy_of(name, source)
        ledger.require(name, is_identical=is_identical)
        if not is_identical:
            yield docname
    for _, path in env.dlfiles.values():
        ledger.require(f"_downloads/{path.as_posix()}")  # Sphinx copies these on every build.
    if builder.search:
        ledger.require(builder.searchindex_filename)
        if not ledger.is_intact(builder.searchindex_filename):  # Pages are indexed when written.
            yield from env.all_docs
    for name in (".buildinfo", "objects.inv", "_static/pygments.css"):
        ledger.require(name)


def _copied_with_pages(builder: StandaloneHTMLBuilder) -> Iterator[tuple[str, str, str]]:
    """Each source copy and picture: a page that copies it, its name, and its file."""
    env, suffix = builder.env, builder.config.html_sourcelink_suffix
    for docname in env.all_docs if builder.copysource and builder.config.html_copy_source else ():
        if env.events.emit_firstresult(WITHHOLDS_SOURCE, docname):
            continue
        source = env.doc2path(docname, base=False).as_posix()
        name = f"_sources/{source}{'' if source.endswith(suffix) else suffix}"
        yield docname, name, f"{env.srcdir}/{source}"
    for source, owners in published_pictures(env).items():
        docname, name = min(owners & env.all_docs.keys(), default=""), env.images[source][1]
        yield docname, posixpath.normpath(f"{builder.imagedir}/{name}"), str(env.srcdir / source)


def _take_over(app: Sphinx) -> None:
    if is_website(app.builder):
        compat.ignore_file_dates(app.builder)


def _remove_old_assets(app: Sphinx, builder: object) -> None:
    """A page that still names a removed style or script must not get its checksum."""
    files = record.of(app.env).manifest
    for name in files.listed - files.claimed:
        if name.startswith("_static/") and name.endswith(_LOADED_BY_PAGES):
            files.delete(name)


def _note_written(app: Sphinx, doctree: object, docname: str) -> None:
    _unwritten(app.env).discard(docname)


def _claim_generated_page(app: Sphinx, pagename: str, *_: object) -> None:
    # viewcode skips its pages when they are up to date, so they would pass for unwanted.
    is_generated = pagename not in app.env.all_docs and not pagename.startswith("_modules/")
    if is_generated and is_website(app.builder):
        record.of(app.env).require(record.page_key(app.builder, pagename))


def _finish(app: Sphinx) -> None:
    for docname in _unwritten(app.env):
        record.rewrite_next_time(app, docname)
    if is_website(app.builder):
        for name in compat.optional_static_files(app.builder):
            record.of(app.env).require(f"_static/{name}")


def register(app: Sphinx) -> None:
    app.add_event(PAGE_INPUTS)
    app.connect(PAGE_INPUTS, picture_names_by_page)
    pipeline.PATCH_BUILDER.connect(app, _take_over)
    pipeline.FIND_STALE_PAGES.connect(app, _find_stale_pages)
    pipeline.REMOVE_OLD_ASSETS.connect(app, _remove_old_assets)
    pipeline.NOTE_RESOLVED_PAGE.connect(app, _note_written)
    pipeline.DECORATE_PAGE.connect(app, _claim_generated_page)
    pipeline.WRITE_FILES.connect(app, _finish)
