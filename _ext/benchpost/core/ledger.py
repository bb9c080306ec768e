"""Keep an incremental build equal to a clean one.

Sphinx rewrites a page when its own source changes, and never deletes a file. The ledger also
remembers, for each output folder, what else each page showed and which files were written.
"""

from __future__ import annotations

import json
import os
from collections import defaultdict
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from sphinx.builders import Builder

from benchpost.base.files import digest_of, write_atomically
from benchpost.core import cache, pipeline
from benchpost.core.builders import is_website
from benchpost.core.compat import builder_of
from benchpost.core.pipeline import Phase
from benchpost.core.state import known_from

if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator

    from sphinx.application import Sphinx
    from sphinx.environment import BuildEnvironment

PAGE_INPUTS = "benchpost-page-inputs"
"""Event ``(app) -> Mapping[docname, value]``, asked on every build once all pages are read.

The value stands for what a page shows from outside its own source. The page is rewritten when
the value's ``repr`` changes, so that must be the same in every process: no sets.
"""


class _Ledger:
    def __init__(self, app: Builder) -> None:
        # Builders share the doctree folder, and the output folder is published.
        self.path = cache.folder(app) / f"ledger-{app.name}-{digest_of(str(app.outdir))}"
        self.journal = self.path.with_suffix(".new")
        self.digests: dict[str, str] = {}
        self.earlier_files: set[str] = set()
        self.files: set[str] = set()
        with suppress(OSError, ValueError, KeyError, TypeError):  # Then every page is rewritten.
            content = json.loads(self.path.read_bytes())
            self.digests, self.earlier_files = dict(content["digests"]), set(content["files"])
        self.was_interrupted = self.journal.exists()
        if self.was_interrupted:
            self.earlier_files.update(self.journal.read_text("utf-8", "replace").splitlines())
        self.journal.touch()

    def claim(self, names: Iterable[str]) -> None:
        """New files are noted before they are written, in case this build never finishes."""
        names = set(names)
        if new := names - self.files - self.earlier_files:
            with self.journal.open("a", encoding="utf-8", errors="replace") as journal:
                journal.writelines(f"{name}\n" for name in new)
        self.files |= names

    def save(self) -> None:
        content = {"digests": self.digests, "files": sorted(self.files)}
        write_atomically(self.path, json.dumps(content, sort_keys=True).encode())
        self.journal.unlink(missing_ok=True)


@known_from(Phase.SURVEY)
def _ledger(env: BuildEnvironment) -> _Ledger:
    return _Ledger(builder_of(env))


def claim(app: Sphinx, path: str | Path) -> None:
    """Own an output file. The first build that does not claim it again deletes it."""
    _ledger(app.env).claim([_from_output(app, path)])


def write_output(app: Sphinx, path: str | Path, data: bytes) -> None:
    """Claim a file, named from the output folder, and write it if it differs."""
    claim(app, path)
    write_atomically(app.outdir / path, data)


def rewrite_next_time(app: Sphinx, docname: str) -> None:
    _ledger(app.env).digests.pop(docname, None)


def _from_output(app: Sphinx, path: str | Path) -> str:
    # pathlib would take a tenth of a large site's rebuild.
    return os.fspath(path).removeprefix(f"{app.outdir}{os.sep}").replace(os.sep, "/")


def _find_stale_pages(app: Sphinx, env: BuildEnvironment) -> list[str]:
    inputs: dict[str, list[object]] = defaultdict(list)
    for by_page in app.emit(PAGE_INPUTS):
        for docname, value in by_page.items():
            inputs[docname].append(value)
    ledger = _ledger(env)
    # The time of reading catches a page that another builder read since this one wrote it.
    digests = {name: digest_of((read, inputs[name])) for name, read in env.all_docs.items()}
    stale = {name for name, digest in digests.items() if ledger.digests.get(name) != digest}
    ledger.digests = digests
    owned = list(_files_of_pages(app))
    ledger.claim(name for _, name in owned)
    outdir = os.fspath(app.outdir)
    stale.update(page for page, name in owned if not os.access(f"{outdir}/{name}", os.F_OK))
    return sorted(stale & env.all_docs.keys())


def _files_of_pages(app: Sphinx) -> Iterator[tuple[str, str]]:
    """Each page's name with each file that writing it gives."""
    builder, env = app.builder, app.env
    if not is_website(builder):
        return
    suffix = app.config.html_sourcelink_suffix
    for docname in env.all_docs:
        yield docname, _from_output(app, builder.get_output_path(docname))
        if app.config.html_copy_source:
            source = env.doc2path(docname, base=False).as_posix()
            yield docname, f"_sources/{source}{'' if source.endswith(suffix) else suffix}"
    for docnames, name in env.images.values():
        yield min(docnames), f"{builder.imagedir}/{name}"
    for _, path in env.dlfiles.values():
        yield "", f"_downloads/{path.as_posix()}"  # Sphinx copies these on every build.


def _claim_generated_page(app: Sphinx, pagename: str, *_: object) -> None:
    if pagename not in app.env.all_docs and is_website(app.builder):
        claim(app, app.builder.get_output_path(pagename))


def _close(app: Sphinx) -> None:
    ledger = _ledger(app.env)
    if app.statuscode:
        return
    outdir = Path(app.outdir)
    unwanted = [outdir / name for name in ledger.earlier_files - ledger.files if name]
    unwanted += [
        outdir / ".buildinfo.bak",
        *(outdir.rglob(".*.partial") if ledger.was_interrupted else ()),
    ]
    for path in unwanted:
        with suppress(OSError):  # Stops at the first folder that holds something else.
            path.unlink()
            while (path := path.parent) != outdir:
                path.rmdir()
    ledger.save()


def register(app: Sphinx) -> None:
    app.add_event(PAGE_INPUTS)
    pipeline.FIND_STALE_PAGES.connect(app, _find_stale_pages)
    pipeline.DECORATE_PAGE.connect(app, _claim_generated_page)
    pipeline.CLOSE_LEDGER.connect(app, _close)
