"""Turn problems into Sphinx warnings."""

from __future__ import annotations

import logging
import os
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from docutils import nodes
from docutils.utils import get_source_line
from sphinx.util.logging import NAMESPACE, get_node_location, getLogger

from benchpost.core.pages import front_matter
from benchpost.util.yamltree import Items

if TYPE_CHECKING:
    from collections.abc import Iterator

    from sphinx.environment import BuildEnvironment

    from benchpost.util.problems import Problem

logger = getLogger(__name__)


def report(
    env: BuildEnvironment | None, problem: Problem, at: nodes.Node | Path | None = None
) -> None:
    """Warn of a problem. Its file and line default to those of ``at``, or the page being read."""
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


@contextmanager
def recording_warnings(env: BuildEnvironment) -> Iterator[list[LoggedWarning]]:
    """Collect the warnings that are given in a block. They are shown as usual."""
    warnings: list[LoggedWarning] = []

    class Recorder(logging.Handler):
        def emit(self, record: logging.LogRecord) -> None:
            warnings.append(LoggedWarning.from_record(env, record))

    sphinx_logger, recorder = logging.getLogger(NAMESPACE), Recorder(logging.WARNING)
    sphinx_logger.handlers.insert(0, recorder)  # Before Sphinx's handler rewrites the record.
    try:
        yield warnings
    finally:
        sphinx_logger.removeHandler(recorder)
