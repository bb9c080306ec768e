"""Read a page whatever its bytes are."""

from __future__ import annotations

import codecs
from pathlib import Path
from typing import TYPE_CHECKING

from benchpost.base import files
from benchpost.base.problems import InputError
from benchpost.core.compat import is_set_by_user
from benchpost.core.pages import MAX_PAGE_MEGABYTES
from benchpost.core.reporting import report

if TYPE_CHECKING:
    from _typeshed import ReadableBuffer
    from sphinx.application import Sphinx
    from sphinx.environment import BuildEnvironment

# Sphinx decodes a page before any event fires, and stops the build at a bad byte.
# The name of the encoding is the only way in.
_CODEC = "benchpost_text"


def _decode(data: ReadableBuffer, errors: str = "strict", /) -> tuple[str, int]:
    whole = bytes(data)
    return files.decode(whole)[0], len(whole)


class _Decoder(codecs.BufferedIncrementalDecoder):
    def _buffer_decode(self, input: ReadableBuffer, errors: str, final: bool) -> tuple[str, int]:
        return _decode(input) if final else ("", 0)


def _find_codec(name: str) -> codecs.CodecInfo | None:
    if name != _CODEC:
        return None
    utf8 = codecs.lookup("utf-8")
    return codecs.CodecInfo(utf8.encode, _decode, incrementaldecoder=_Decoder, name=_CODEC)


codecs.register(_find_codec)


def read_leniently(app: Sphinx, env: BuildEnvironment, docnames: list[str]) -> None:
    if not is_set_by_user(app.config, "source_encoding"):
        env.settings["input_encoding"] = _CODEC


def check_source(app: Sphinx, docname: str, source: list[str]) -> None:
    might_be_too_large = len(source[0]) * 4 > MAX_PAGE_MEGABYTES * files.MEGABYTE
    if not might_be_too_large and "\ufffd" not in source[0]:
        return
    try:
        _, problem = files.decode(
            files.read_bytes(Path(app.env.doc2path(docname)), MAX_PAGE_MEGABYTES)
        )
    except InputError as error:
        source[0], problem = "", error.problem
    if problem:
        report(app.env, problem)
