"""Build a site in a scratch folder with the extra rules on, and keep every warning."""

from __future__ import annotations

import io
import logging
import os
import re
import sys
from contextlib import redirect_stdout
from copy import copy
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

import click
from sphinx.application import Sphinx
from sphinx.util.logging import NAMESPACE, is_suppressed_warning

from benchpost.checks import rules
from benchpost.checks.findings import Finding, deduplicate
from benchpost.checks.old_urls import unserved
from benchpost.core import ledger
from benchpost.core.reporting import LoggedWarning, silenced_in
from benchpost.core.session import sphinx_session, tune_collector

if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator

    from sphinx.environment import BuildEnvironment

    from benchpost.checks.old_urls import OldUrl

_LOCATION = re.compile(r"(.*?)(?::docstring of .*)?(?::(\d*|None))?", re.DOTALL)
_REMEDIES = {
    "toc.not_included": "list it in a toctree, or add 'orphan: true' to its front matter",
    "toc.not_readable": "correct the name, or remove it from the toctree",
    "myst.directive_unknown": "correct the name, or add its extension to conf.py",
    "myst.role_unknown": "correct the name, or add its extension to conf.py",
}


class _Recorder(logging.Handler):
    def __init__(self) -> None:
        super().__init__(logging.WARNING)
        self.records: list[logging.LogRecord] = []

    def emit(self, record: logging.LogRecord) -> None:
        self.records.append(copy(record))  # Sphinx's handler goes on to rewrite it.


class _RecordedBuild(Sphinx):
    def __init__(self, source: Path, scratch: Path, recorder: _Recorder) -> None:
        self.recorder = recorder
        out, doctrees = scratch / "html", scratch / "doctrees"
        super().__init__(source, source, out, doctrees, "html", {}, None, io.StringIO())
        self.connect("env-before-read-docs", _rehearse)

    def setup_extension(self, extname: str) -> None:
        # The constructor removes all handlers, and then warns of settings. This runs in between.
        handlers = logging.getLogger(NAMESPACE).handlers
        if self.recorder not in handlers and not self.extensions:
            handlers.insert(0, self.recorder)
        super().setup_extension(extname)


def _rehearse(app: Sphinx, env: BuildEnvironment, docnames: list[str]) -> None:
    """Make no fonts or pictures, which are slow and never warn."""
    ledger.of(env).is_rehearsal = True


def check_site(source: Path, old_urls: Iterable[OldUrl] = ()) -> list[Finding]:
    """Build a site and return its findings. Raises ``InputError`` if it cannot be built.

    The build uses no cache: a cached page can keep a warning, such as a duplicate label, whose
    cause on another page is gone.
    """
    tune_collector()
    recorder = _Recorder()
    with (
        TemporaryDirectory(prefix="benchpost-check-") as scratch,
        sphinx_session(source),
        redirect_stdout(sys.stderr),  # What conf.py prints must not spoil the JSON.
    ):
        try:
            app = _RecordedBuild(source, Path(scratch), recorder)
            rules.register(app)
            app.build()
        finally:
            logging.getLogger(NAMESPACE).removeHandler(recorder)
        return deduplicate([*_findings(app, recorder.records), *unserved(app, old_urls)])


def _findings(app: Sphinx, records: list[logging.LogRecord]) -> Iterator[Finding]:
    for record in records:
        warning = LoggedWarning.from_record(app.env, record)
        if is_suppressed_warning(
            warning.type or "", warning.subtype or "", app.config.suppress_warnings
        ):
            continue
        if problem := warning.problem:
            path = Path(problem.path or app.confdir / "conf.py")
            line = problem.line or 1
            yield Finding(path, line, problem.kind.code, problem.message, problem.remedy)
        elif not _is_silenced_by_page(app, finding := _foreign_finding(app, warning)):
            yield finding


def _foreign_finding(app: Sphinx, warning: LoggedWarning) -> Finding:
    """A warning of Sphinx, MyST, docutils or another extension."""
    place = _LOCATION.fullmatch(warning.location or str(app.confdir / "conf.py"))
    assert place
    line = int(place[2]) if (place[2] or "").isdecimal() else 1
    kind = ".".join(filter(None, (warning.type, warning.subtype))) or "sphinx"
    message = click.unstyle(warning.message).strip().partition("\n\n")[0]
    for folder in (app.srcdir, app.outdir.parent):
        message = message.replace(f"{folder}{os.sep}", "")
    message = " ".join(message.split()).removesuffix(f" [{kind}]").rstrip(".")
    way_out = f'list "{kind}" in suppress_warnings' if warning.type else "add it to the baseline"
    remedy = _REMEDIES.get(kind, f"correct it, or {way_out}")
    return Finding(Path(os.path.normpath(app.srcdir / place[1])), line or 1, kind, message, remedy)


def _is_silenced_by_page(app: Sphinx, finding: Finding) -> bool:
    docname = app.env.path2doc(finding.path)
    names = silenced_in(app.env, docname) if docname else []
    return not {finding.kind, finding.kind.partition(".")[0]}.isdisjoint(names)
