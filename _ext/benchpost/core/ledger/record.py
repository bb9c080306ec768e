"""What each output file was made from, and what it held."""

from __future__ import annotations

import filecmp
import json
import os
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from benchpost.core import cache, pipeline
from benchpost.core.builders import is_website
from benchpost.core.compat import builder_of
from benchpost.core.ledger import manifest
from benchpost.core.ledger.digests import Digests
from benchpost.core.pipeline import Phase
from benchpost.core.reporting import report
from benchpost.core.state import known_from
from benchpost.util.files import bytes_digest, digest_of, write_atomically
from benchpost.util.problems import InputError

if TYPE_CHECKING:
    from collections.abc import Callable, Mapping

    from sphinx.application import Sphinx
    from sphinx.builders import Builder
    from sphinx.environment import BuildEnvironment

    from benchpost.util.problems import Problem


_SPHINX_FILES = (".buildinfo", "objects.inv", "searchindex.js")
_RESERVED_FOLDERS = tuple(
    f"_{name}/" for name in ("downloads", "images", "pdf", "search", "share", "sources", "static")
)


def _manifest_of(builder: Builder) -> manifest.Manifest:
    """Only a website has its list in it: an EPUB would pack it, and Read the Docs wants one PDF."""
    outdir = Path(builder.outdir)
    if is_website(builder):
        return manifest.Manifest(outdir, outdir / manifest.NAME)
    name = f"files-{builder.name}-{digest_of(str(outdir))}"
    return manifest.Manifest(outdir, cache.folder(builder) / name)


class Ledger:
    """One builder's record. Files are named by their path from the output folder."""

    def __init__(self, builder: Builder) -> None:
        self.outdir = Path(builder.outdir)
        self.manifest = _manifest_of(builder)
        # Without a list, the files of earlier builds cannot be told from those of others.
        is_site = any((self.outdir / name).is_file() for name in _SPHINX_FILES)
        self._may_replace_all = not self.manifest.listed and (is_site or not is_website(builder))
        self._path = cache.records(builder) / f"{builder.name}.json"
        stored = {}
        with suppress(OSError, ValueError):
            stored = json.loads(self._path.read_bytes())
        self.digests = Digests(stored.get("digests", {}))
        self._inputs: dict[str, dict[str, str]] = stored.get("inputs", {})
        self._contents: dict[str, str] = stored.get("contents", {})
        self._tracked: set[str] = set()
        self.has_write_failed = False
        self.is_rehearsal = False
        """Whether only the warnings and the names of the files are wanted."""

    def name_of(self, path: str | Path) -> str:
        # pathlib would take a tenth of a large site's rebuild.
        return os.fspath(path).removeprefix(f"{self.outdir}{os.sep}").replace(os.sep, "/")

    def digest(self, name: str) -> str:
        """The digest of an output file as it is now, or "" if it is missing."""
        return self.digests.of(f"{self.outdir}/{name}")

    def try_to_claim(self, name: str, *, is_identical: bool = False) -> Problem | None:
        """Own a file, or say why not. ``is_identical``: it holds what would be written."""
        if name in self.manifest.claimed:
            return None
        is_reserved = name.startswith(_RESERVED_FOLDERS) or name in _SPHINX_FILES
        may_replace = is_identical or is_reserved or self._may_replace_all
        if not (problem := self.manifest.obstacle(name, may_replace=may_replace)):
            self.manifest.claim(name)
        return problem

    def require(self, name: str, *, is_identical: bool = False) -> None:
        """Own a file that Sphinx writes. Only stopping the build keeps it from doing so."""
        if problem := self.try_to_claim(name, is_identical=is_identical):
            raise InputError(problem)

    def has_same_inputs(self, name: str, inputs: object, aspect: str = "") -> bool:
        """Note what something is made from now, and say whether it was the last time too."""
        self._tracked.add(name)
        known = self._inputs.setdefault(name, {})
        earlier, known[aspect] = known.get(aspect), digest_of(inputs)
        return earlier == known[aspect]

    def is_intact(self, name: str) -> bool:
        """Whether a file holds what the last build left in it."""
        self._tracked.add(name)
        return self.digest(name) == (self._contents.get(name) or None)

    def is_copy_of(self, name: str, source: str | Path) -> bool:
        """Whether an output file is a current copy of ``source``, perhaps with metadata removed."""
        original = self.digests.of(source)
        is_unchanged = self.has_same_inputs(name, original, "copy") and self.is_intact(name)
        return is_unchanged or self.digest(name) == original

    def forget(self, name: str) -> None:
        """Have the next build make this again."""
        self._inputs.pop(name, None)

    def close(self) -> None:
        self.manifest.close()
        tracked = () if self.has_write_failed else self._tracked
        stored = {
            "inputs": {name: self._inputs[name] for name in tracked if name in self._inputs},
            "contents": {n: self.digest(n) for n in tracked if n in self.manifest.claimed},
            "digests": self.digests.seen,
        }
        write_atomically(self._path, json.dumps(stored).encode())


@known_from(Phase.SURVEY)
def of(env: BuildEnvironment) -> Ledger:
    """The ledger of the running build."""
    filecmp.clear_cache()  # Sphinx copies by it, and it knows files by their size and date.
    return Ledger(builder_of(env))


def claim(app: Sphinx, path: str | Path, *, is_identical: bool = False) -> bool:
    """Own an output file, or warn that it must not be written and return False.

    The first build that does not claim it again deletes it.
    """
    ledger = of(app.env)
    if problem := ledger.try_to_claim(ledger.name_of(path), is_identical=is_identical):
        report(None, problem)
    return not problem


def is_current(app: Sphinx, path: str | Path, inputs: object, aspect: str = "") -> bool:
    """Claim a file, and say whether it can stay as it is. If not, the caller must write it.

    ``inputs`` is all that it is made from. Its ``repr`` must be the same in every process: no sets.
    """
    if not claim(app, path):
        return True
    ledger = of(app.env)
    name = ledger.name_of(path)
    return ledger.has_same_inputs(name, inputs, aspect) and ledger.is_intact(name)


def write_output(app: Sphinx, path: str | Path, data: bytes) -> None:
    """Claim a file, named from the output folder, and write it if it differs."""
    ledger = of(app.env)
    name = ledger.name_of(path)
    is_identical = ledger.manifest.is_foreign(name) and ledger.digest(name) == bytes_digest(data)
    if claim(app, name, is_identical=is_identical):
        write_atomically(f"{ledger.outdir}/{name}", data)


def write_slow_output(app: Sphinx, path: str, inputs: object, make: Callable[[], bytes]) -> None:
    """Make and write a file unless it is current. ``make`` must have nothing to warn of."""
    if not is_current(app, path, inputs):
        write_output(app, path, b"" if of(app.env).is_rehearsal else make())


def page_key(builder: Builder, docname: str) -> str:
    """The name under which the ledger knows a page."""
    if is_website(builder):
        return of(builder.env).name_of(builder.get_output_path(docname))
    return docname


def rewrite_next_time(app: Sphinx, docname: str) -> None:
    """Have the next build write a page again."""
    of(app.env).forget(page_key(app.builder, docname))


def _close(app: Sphinx, old_files: Mapping[str, int]) -> None:
    if app.statuscode:
        return
    if app.fresh_env_used:  # The last build may have been killed in the middle of a file.
        for path in app.outdir.rglob(".*.partial"):
            path.unlink()
    if problem := of(app.env).manifest.find_leftovers(old_files):
        raise InputError(problem)
    of(app.env).close()


def register(app: Sphinx) -> None:
    old_files: dict[str, int] = {}

    def note_old_files(app: Sphinx) -> None:
        if is_website(app.builder):
            old_files.update(manifest.unlisted_content(Path(app.outdir)))

    pipeline.NOTE_OLD_OUTPUT.connect(app, note_old_files)
    pipeline.CLOSE_LEDGER.connect(app, lambda app: _close(app, old_files))
