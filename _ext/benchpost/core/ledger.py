"""Keep an incremental build equal to a clean one.

Sphinx rewrites a page when its own source changes, and never deletes a file. The ledger also
remembers, for each output folder, what else each page showed and which files were written.
"""

from __future__ import annotations

import hashlib
import json
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

from sphinx.builders.html import StandaloneHTMLBuilder

from benchpost.files import write_atomically

if TYPE_CHECKING:
    from collections.abc import Iterator

    from sphinx.application import Sphinx
    from sphinx.environment import BuildEnvironment

PAGE_INPUTS = "benchpost-page-inputs"
"""Event ``(app) -> Mapping[docname, value]``, asked on every build once all pages are read.

The value stands for what a page shows from outside its own source. The page is rewritten when
the value's ``repr`` changes, so that must be the same in every process: no sets.
"""


@dataclass
class _Ledger:
    path: Path
    digests: dict[str, str] = field(default_factory=dict)
    earlier_files: set[str] = field(default_factory=set)
    files: set[str] = field(default_factory=set)

    def save(self, digests: dict[str, str], files: set[str]) -> None:
        content = {"digests": digests, "files": sorted(files)}
        write_atomically(self.path, json.dumps(content, sort_keys=True).encode())


_LEDGERS: WeakKeyDictionary[Sphinx, _Ledger] = WeakKeyDictionary()


def claim(app: Sphinx, path: str | Path) -> None:
    """Own an output file. The first build that does not claim it again deletes it."""
    _LEDGERS[app].files.add((app.outdir / path).relative_to(app.outdir).as_posix())


def write_output(app: Sphinx, path: str | Path, data: bytes) -> None:
    """Claim a file, named from the output folder, and write it if it differs."""
    claim(app, path)
    write_atomically(app.outdir / path, data)


def rewrite_next_time(app: Sphinx, docname: str) -> None:
    if ledger := _LEDGERS.get(app):
        ledger.digests.pop(docname, None)


def digest_of(value: object) -> str:
    return hashlib.blake2b(repr(value).encode(errors="replace"), digest_size=8).hexdigest()


def _open(app: Sphinx, *_: object) -> list[str]:
    # Builders share the doctree folder, and the output folder is published.
    name = f"ledger-{app.builder.name}-{digest_of(str(app.outdir))}.json"
    ledger = _LEDGERS[app] = _Ledger(app.doctreedir / "benchpost" / name)
    with suppress(OSError, ValueError, KeyError, TypeError):  # Then every page is rewritten.
        content = json.loads(ledger.path.read_bytes())
        ledger.digests, ledger.earlier_files = dict(content["digests"]), set(content["files"])
    return []


def _find_stale_pages(app: Sphinx, env: BuildEnvironment) -> list[str]:
    inputs: dict[str, list[object]] = defaultdict(list)
    for by_page in app.emit(PAGE_INPUTS):
        for docname, value in by_page.items():
            inputs[docname].append(value)
    ledger = _LEDGERS[app]
    # The time of reading catches a page that another builder read since this one wrote it.
    digests = {name: digest_of((read, inputs[name])) for name, read in env.all_docs.items()}
    fresh = dict(digests.items() & ledger.digests.items())
    ledger.digests = digests
    ledger.files.update(_files_of_pages(app))
    # Saved before writing, so that the build after an interrupted one knows what to repair.
    ledger.save(fresh, ledger.earlier_files | ledger.files)
    return sorted(digests.keys() - fresh.keys())


def _files_of_pages(app: Sphinx) -> Iterator[str]:
    builder, env = app.builder, app.env
    if not isinstance(builder, StandaloneHTMLBuilder):
        return
    suffix = app.config.html_sourcelink_suffix
    for docname in env.all_docs:
        yield builder.get_output_path(docname).relative_to(app.outdir).as_posix()
        if app.config.html_copy_source:
            source = env.doc2path(docname, base=False).as_posix()
            yield f"_sources/{source}{'' if source.endswith(suffix) else suffix}"
    yield from (f"{builder.imagedir}/{name}" for _, name in env.images.values())
    yield from (f"_downloads/{Path(name).as_posix()}" for _, name in env.dlfiles.values())


def _claim_generated_page(app: Sphinx, pagename: str, *_: object) -> None:
    if pagename not in app.env.all_docs and isinstance(app.builder, StandaloneHTMLBuilder):
        claim(app, app.builder.get_output_path(pagename))


def _close(app: Sphinx, error: Exception | None) -> None:
    ledger = _LEDGERS.pop(app, None)
    if ledger is None or error or app.statuscode:
        return
    outdir = Path(app.outdir)
    for name in ledger.earlier_files - ledger.files:
        path = outdir / name
        with suppress(OSError):  # Stops at the first folder that holds something else.
            path.unlink(missing_ok=True)
            while (path := path.parent) != outdir:
                path.rmdir()
    ledger.save(ledger.digests, ledger.files)


def register(app: Sphinx) -> None:
    app.add_event(PAGE_INPUTS)
    app.connect("env-get-outdated", _open, priority=0)
    app.connect("env-get-updated", _find_stale_pages, priority=900)
    app.connect("html-page-context", _claim_generated_page)
    app.connect("build-finished", _close, priority=900)
