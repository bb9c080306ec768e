"""The process that builds the site once, and then renders edited pages until it is replaced.

It is run as ``python -m benchpost.serve.builds SRC``, and exchanges pickles with ``worker`` on
its standard streams. It is first told whether to build afresh, and answers with an ``Outcome``;
then it is sent sets of changed files, and answers with pages.
"""

from __future__ import annotations

import gc
import io
import os
import pickle
import re
import sys
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from queue import SimpleQueue
from threading import Thread
from typing import TYPE_CHECKING, Any, BinaryIO

from sphinx.application import Sphinx, builtin_extensions

from benchpost.core.session import (
    describe_os_error,
    escape_unprintable,
    root_cause,
    sphinx_session,
    tune_collector,
)
from benchpost.serve import inputs
from benchpost.serve.early import EarlyRenderer
from benchpost.serve.model import Folders, Notice, Outcome

if TYPE_CHECKING:
    from sphinx.environment import BuildEnvironment

# Imported while the process waits for its request. One that is missed only costs time.
_PRELOADED = (
    *builtin_extensions,
    *("myst_parser.parsers.sphinx_", "sphinx_design.extension", "sphinxcontrib.mermaid", "furo"),
    *("benchpost.markdown.parser", "benchpost.blog.listings", "benchpost.blog.feeds.publish"),
    *(
        "benchpost.news.directive",
        "benchpost.benchmarks.extension.directives",
        "benchpost.html.search",
    ),
)


_COLOUR = re.compile(r"\x1b\[[\d;]*m")
_WARNING = re.compile(
    r"(?:(?P<file>[^\n]+?)(?::(?P<line>\d*))?: )??(?:WARNING|ERROR|CRITICAL): (?P<text>.*)",
    re.DOTALL,
)


def notice_from_warning(printed: str, source: Path) -> Notice:
    """Read one warning as Sphinx prints it."""
    printed = _COLOUR.sub("", printed).strip()
    match = _WARNING.fullmatch(printed)
    if not match:
        return Notice(printed)
    return Notice(match["text"], _shown(match["file"], source), int(match["line"] or 0) or None)


def notice_from_error(error: BaseException, source: Path) -> Notice:
    """Say what stopped a build, and where."""
    cause = root_cause(error, source)
    if isinstance(cause, OSError):
        return Notice(describe_os_error(cause))
    return Notice(cause.problem.text, _shown(cause.problem.path, source), cause.problem.line)


def _shown(file: str | Path | None, source: Path) -> str:
    if file and Path(file).is_relative_to(source):
        return Path(file).relative_to(source).as_posix()
    return str(file or "")


class _Warnings(io.StringIO):
    """A stream that collects Sphinx's warnings, each of which arrives in one ``write``."""

    def __init__(self, source: Path) -> None:
        super().__init__()
        self.source = source
        self.notices: list[Notice] = []

    def write(self, text: str) -> int:
        if text.strip():
            self.notices.append(notice_from_warning(text, self.source))
        return len(text)


class Build:
    """One build of the site, which can then render single pages."""

    def __init__(self, folders: Folders, *, is_fresh: bool = False) -> None:
        self.folders, self.is_fresh = folders, is_fresh
        self.renderer: EarlyRenderer | None = None
        self.has_read = False

    def run(self) -> Outcome:
        """Build the site. A failure is reported in the outcome, not raised."""
        source, preloaded = self.folders.source, set(sys.modules)
        warnings = _Warnings(source)
        try:
            app = self._application(warnings)
            app.build()
        except (Exception, SystemExit) as error:
            failure = notice_from_error(error, source)
            code = frozenset(inputs.own_code(source, preloaded))
            return Outcome((failure, *warnings.notices), has_failed=True, code=code)
        pages = inputs.pages_by_input(app.env)
        self.renderer = EarlyRenderer(app, pages, self.folders.scratch)
        return Outcome(
            tuple(dict.fromkeys(warnings.notices)),
            inputs=frozenset((*pages, *inputs.shared_inputs(app))),
            code=frozenset(inputs.own_code(source, preloaded)),
            pages=dict(inputs.source_pages(app)),
            withheld=dict(inputs.withheld_pages(app)),
        )

    def warm_up(self) -> None:
        """Render a page if the build read none, so that the next edit waits for no imports."""
        if self.renderer and not self.has_read:
            with suppress(OSError):
                self.render(frozenset({max(self.renderer.sources(), key=os.path.getmtime)}))
        gc.freeze()

    def render(self, changed: frozenset[Path]) -> dict[str, bytes]:
        """The output files made from these changed files, by path; none if rendering fails."""
        try:
            return self.renderer.render(changed) if self.renderer else {}
        except Exception:  # The next build hits the same error, and reports it.
            self.renderer = None
            return {}

    def _application(self, warnings: _Warnings) -> Sphinx:
        folders = self.folders
        app = Sphinx(
            folders.source,
            folders.source,
            folders.output,
            folders.doctrees,
            "html",
            status=None,
            warning=warnings,
            confoverrides={"benchpost_preview": True, "benchpost_picture_variants": False},
            freshenv=self.is_fresh,
        )
        app.connect("env-before-read-docs", self._note_reading)
        return app

    def _note_reading(self, app: Sphinx, env: BuildEnvironment, docnames: list[str]) -> None:
        self.has_read = bool(docnames)


class _Channel:
    """Pickles over stdin and stdout. What the site's code prints is redirected to stderr."""

    def __init__(self) -> None:
        self._replies = os.fdopen(os.dup(1), "wb")
        self._requests: SimpleQueue[Any] = SimpleQueue()
        Thread(target=self._listen, args=(os.fdopen(os.dup(0), "rb"),), daemon=True).start()
        os.dup2(2, 1)
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)

    def _listen(self, stream: BinaryIO) -> None:
        try:
            while True:
                self._requests.put(pickle.load(stream))
        finally:
            os._exit(0)  # The parent process has ended.

    def receive(self) -> Any:
        return self._requests.get()

    def send(self, reply: object) -> None:
        sys.stdout.flush()
        pickle.dump(reply, self._replies)
        self._replies.flush()


def main(source: Path) -> None:
    """Build once when asked, then render edited pages until the preview ends this process."""
    channel = _Channel()
    escape_unprintable()
    for name in _PRELOADED:
        with suppress(Exception):  # The build reports it, if it needs the module.
            import_module(name)
    # Python dates its bytecode to the second, and would miss a quick edit to an extension.
    sys.dont_write_bytecode = True
    gc.freeze()
    tune_collector()
    build = Build(Folders(source), is_fresh=channel.receive())
    with sphinx_session(source):
        channel.send(build.run())
        build.warm_up()
        while True:
            channel.send(build.render(channel.receive()))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
