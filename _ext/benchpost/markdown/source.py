"""Find and decode pages' files, whatever their names and encodings, and report bad ones."""

from __future__ import annotations

import codecs
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from sphinx.project import Project

from benchpost.core import compat
from benchpost.core.pages import MAX_PAGE_MEGABYTES, megabytes_allowed
from benchpost.core.patching import patches
from benchpost.core.reporting import report
from benchpost.site.links.paths import spelled_on_disk
from benchpost.util import files
from benchpost.util.problems import InputError

if TYPE_CHECKING:
    import os
    from collections.abc import Iterator

    from _typeshed import ReadableBuffer
    from sphinx.application import Sphinx
    from sphinx.environment import BuildEnvironment

_ENCODING = "benchpost_text"


def read_leniently(app: Sphinx, env: BuildEnvironment, docnames: list[str]) -> None:
    """Accept UTF-16 with a byte-order mark, and bad bytes, unless ``source_encoding`` is set."""
    if not compat.is_set_by_user(app.config, "source_encoding"):
        patches(env).apply(partial(_decoding_leniently, env))


@contextmanager
def _decoding_leniently(env: BuildEnvironment) -> Iterator[None]:
    """Sphinx decodes a page before any event, and only the name of the encoding can be chosen."""
    codec = codecs.CodecInfo(codecs.utf_8_encode, _decode, incrementaldecoder=_Decoder)
    find_codec, original = {_ENCODING: codec}.get, env.settings["input_encoding"]
    codecs.register(find_codec)
    env.settings["input_encoding"] = _ENCODING
    try:
        yield
    finally:
        env.settings["input_encoding"] = original
        codecs.unregister(find_codec)


def _decode(data: ReadableBuffer, errors: str = "strict", /) -> tuple[str, int]:
    return files.decode(bytes(data))[0], memoryview(data).nbytes


class _Decoder(codecs.BufferedIncrementalDecoder):
    def _buffer_decode(self, input: ReadableBuffer, errors: str, final: bool) -> tuple[str, int]:
        return _decode(input) if final else ("", 0)


def check_source(app: Sphinx, docname: str, source: list[str]) -> None:
    """Report a page that is too large or holds a bad byte."""
    might_be_too_large = len(source[0]) * 4 > MAX_PAGE_MEGABYTES * files.MEGABYTE
    if not might_be_too_large and "\ufffd" not in source[0]:
        return
    try:
        path = Path(app.env.doc2path(docname))
        _, problem = files.decode(files.read_bytes(path, megabytes_allowed(path)))
    except InputError as error:
        source[0], problem = "", error.problem
    if problem:
        report(app.env, problem)


class DecomposedProject(Project):
    """Finds files whose names have decomposed accents (NFD), as macOS writes them.

    Sphinx normalises each name to NFC, and on Linux then cannot open the file.
    """

    _is_discovering = False

    def discover(self, *args: Any, **kwargs: Any) -> set[str]:
        self._is_discovering = True
        try:
            return super().discover(*args, **kwargs)
        finally:
            self._is_discovering = False

    def path2doc(self, filename: str | os.PathLike[str]) -> str | None:
        docname = super().path2doc(filename)
        if not (self._is_discovering and docname) or docname.isascii() or docname in self.docnames:
            return docname
        actual = spelled_on_disk(Path(self.srcdir), Path(filename).as_posix())
        if actual is None or Path(self.srcdir, filename).exists():
            return docname
        compat.add_page(self, docname, Path(actual))
        return None  # Nothing is left for Sphinx to do.
