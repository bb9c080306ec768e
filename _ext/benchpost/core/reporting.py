"""Turn problems into Sphinx warnings, and give the same warnings on every build.

Sphinx warns only of the pages that it reads or writes, so ``-W`` would pass the second time.
Any warning given while a page is read is therefore kept and repeated, and a page that warns
while it is written is written again. Code that warns at another time must run on every build.
"""

from __future__ import annotations

import logging
import os
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from docutils import nodes
from docutils.utils import get_source_line
from sphinx.util.logging import NAMESPACE, get_node_location, getLogger

from benchpost.base.yamltree import Items
from benchpost.core import ledger, pipeline
from benchpost.core.pages import front_matter
from benchpost.core.store import PageStore

if TYPE_CHECKING:
    from sphinx.application import Sphinx
    from sphinx.environment import BuildEnvironment

    from benchpost.base.problems import Problem

logger = getLogger(__name__)


def report(
    env: BuildEnvironment | None, problem: Problem, at: nodes.Node | Path | None = None
) -> None:
    """Warn of a problem. A place that it lacks comes from ``at``, else the page being read."""
    path, line = (at, None) if isinstance(at, Path) else source_of(at)
    path = problem.path or path or (env.doc2path(env.docname) if env and env.docname else None)
    problem = replace(problem, path=Path(path) if path else None, line=problem.line or line or 1)
    if env and _is_silenced_by_page(env, problem):
        return
    logger.warning(
        "%s",
        problem.text,
        type="benchpost",
        subtype=problem.kind.code,
        location=f"{problem.path}:{problem.line}" if problem.path else None,
        extra={"problem": problem},
    )


def source_of(node: nodes.Node | None) -> tuple[Path | None, int | None]:
    """The file and line that a node, or its nearest located ancestor, came from."""
    source, line = get_source_line(node) if node is not None else (None, None)
    return Path(os.path.normpath(Path(source).absolute())) if source else None, line


def silenced_in(env: BuildEnvironment, docname: str) -> list[str]:
    """The names that a page's front matter lists in ``suppress_warnings``."""
    listed = front_matter(env, docname).fields.get("suppress_warnings")
    names = map(str, listed) if isinstance(listed, Items) else str(listed or "").split(",")
    return [name.strip() for name in names]


def _is_silenced_by_page(env: BuildEnvironment, problem: Problem) -> bool:
    docname = env.path2doc(problem.path) if problem.path else None
    names = silenced_in(env, docname) if docname else []
    return problem.kind.code in {name.removeprefix("benchpost.") for name in names}


@dataclass(frozen=True)
class LoggedWarning:
    """Any Sphinx warning, Benchpost's or not, in a form that can be stored."""

    level: int
    message: str
    type: str | None
    subtype: str | None
    location: str | None
    problem: Problem | None

    @classmethod
    def from_record(cls, env: BuildEnvironment, record: logging.LogRecord) -> LoggedWarning:
        """Take a record before Sphinx's own handler has rewritten it."""
        location = getattr(record, "location", None)
        if isinstance(location, nodes.Node):
            location = get_node_location(location)
        elif isinstance(location, tuple):
            docname, line = location
            location = f"{env.doc2path(docname)}:{line or ''}" if docname else None
        elif location and ":" not in str(location):
            location = f"{env.doc2path(str(location))}:"
        return cls(
            record.levelno,
            logging.LogRecord.getMessage(record),
            getattr(record, "type", None),
            getattr(record, "subtype", None),
            location,
            getattr(record, "problem", None),
        )

    def repeat(self) -> None:
        logger.log(
            self.level,
            "%s",
            self.message,
            type=self.type,
            subtype=self.subtype,
            location=self.location,
            extra={"problem": self.problem},
        )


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
        location = LoggedWarning.from_record(env, record).location or ""
        docname = env.docname or env.path2doc(location.rpartition(":")[0] or location)
        if docname:
            ledger.rewrite_next_time(self.app, docname)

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
    pipeline.NOTE_CONSISTENCY_CHECK.connect(app, listener.note_check)
    pipeline.START_PAGE.connect(app, listener.attach)
    pipeline.PREPARE_WRITING.connect(app, listener.start_writing)
    pipeline.CLEAN_UP.connect(app, listener.detach)
