"""Give the same warnings on every build.

Sphinx warns only of the pages that it reads or writes, so ``-W`` would pass the second time.
Any warning given while a page is read is therefore kept and repeated, and a page that warns
while it is written is written again. Code that warns at another time must run on every build.
"""

from __future__ import annotations

import errno
import logging
from typing import TYPE_CHECKING

from sphinx.util.logging import NAMESPACE

from benchpost.core import pipeline
from benchpost.core.ledger.record import of, rewrite_next_time
from benchpost.core.reporting import LoggedWarning
from benchpost.core.state import PageStore

if TYPE_CHECKING:
    from sphinx.application import Sphinx
    from sphinx.environment import BuildEnvironment


class _KeptWarnings(PageStore[list[LoggedWarning]]):
    """The warnings that reading each page gave."""

    name = "benchpost-warnings"


class _Listener(logging.Handler):
    """Hears every warning, and notes the page that it belongs to."""

    def __init__(self, app: Sphinx) -> None:
        super().__init__(logging.WARNING)
        self.app = app
        self.is_writing = False
        self.is_checked = False

    def emit(self, record: logging.LogRecord) -> None:
        env = self.app.env
        if not self.is_writing:
            if env.docname:
                warning = LoggedWarning.from_record(env, record)
                _KeptWarnings.of(env).setdefault(env.docname, []).append(warning)
            return
        for error in (one for one in record.args or () if isinstance(one, OSError)):
            of(env).has_write_failed = True  # Sphinx goes on, and leaves part of a file.
            if error.errno == errno.ENOSPC:
                self.app.statuscode = 1
        location = LoggedWarning.from_record(env, record).location or ""
        docname = env.docname or env.path2doc(location.rpartition(":")[0] or location)
        if docname in env.all_docs:
            rewrite_next_time(self.app, docname)

    def attach(self, *_: object) -> None:
        # A parallel reader starts with no handlers, so this is repeated for each page.
        handlers = logging.getLogger(NAMESPACE).handlers
        if self not in handlers:
            handlers.insert(0, self)

    def start_reading(self, app: Sphinx, env: BuildEnvironment, docnames: list[str]) -> None:
        self.is_writing = self.is_checked = False
        kept = _KeptWarnings.of(env)
        for docname in sorted(kept.keys() - set(docnames)):
            for warning in kept[docname]:
                warning.repeat()

    def note_check(self, *_: object) -> None:
        self.is_checked = True

    def start_writing(self, *_: object) -> None:
        if not self.is_checked:  # Sphinx looks for pages in no toctree only after a change.
            self.app.env.check_consistency()
        self.is_writing = True
        self.attach()

    def detach(self, *_: object) -> None:
        logging.getLogger(NAMESPACE).removeHandler(self)


def _pages_with_foreign_warnings(
    app: Sphinx, env: BuildEnvironment, added: set[str], changed: set[str], removed: set[str]
) -> list[str]:
    """Read these again after any change: a repeated label's cause may be in another page."""
    kept = _KeptWarnings.of(env) if added or changed or removed else {}
    return [name for name, warnings in kept.items() if not all(w.problem for w in warnings)]


def register(app: Sphinx) -> None:
    listener = _Listener(app)
    app.add_domain(_KeptWarnings)
    pipeline.REPEAT_WARNINGS.connect(app, listener.start_reading)
    pipeline.RECHECK_WARNINGS.connect(app, _pages_with_foreign_warnings)
    app.connect("env-check-consistency", listener.note_check)
    pipeline.START_PAGE.connect(app, listener.attach)
    app.connect("write-started", listener.start_writing)
    pipeline.CLEAN_UP.connect(app, listener.detach)
