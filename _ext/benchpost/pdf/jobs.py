"""Print the book, or one page, for the ``pdf`` builder."""

from __future__ import annotations

import shutil
import threading
import time
from concurrent.futures import Future, wait
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

from sphinx.util.logging import getLogger
from sphinx.util.osutil import relpath

from benchpost.core import ledger
from benchpost.core.cache import folder as cache_folder
from benchpost.core.reporting import report
from benchpost.core.settings import setting_problem
from benchpost.pdf import contents
from benchpost.pdf.builder import PAGE_SETTING, PdfBuilder
from benchpost.pdf.manuscript import Manuscript
from benchpost.pdf.settings import read_options
from benchpost.site.survey import survey
from benchpost.util.problems import InputError, Kind, Problem, did_you_mean

if TYPE_CHECKING:
    from collections.abc import Iterator

    from sphinx.application import Sphinx

    from benchpost.pdf.typesetting import Options

logger = getLogger(__name__)

_SECONDS_BETWEEN_REPORTS = 5
_MADE_BY_TYPST = b"<xmp:CreatorTool>Typst"


@contextmanager
def manuscript_for(builder: PdfBuilder, options: Options) -> Iterator[Manuscript]:
    """An empty manuscript. Its problems are reported when the block ends, however it ends."""
    parent = cache_folder(builder)  # On the same drive as the user's template.
    parent.mkdir(parents=True, exist_ok=True)
    for abandoned in filter(Path.is_dir, parent.glob("pdf-*")):  # By a run that was killed.
        shutil.rmtree(abandoned, ignore_errors=True)
    with TemporaryDirectory(prefix="pdf-", dir=parent, ignore_cleanup_errors=True) as folder:
        manuscript = Manuscript(builder, options, Path(folder))
        try:
            yield manuscript
        finally:
            for problem in dict.fromkeys(manuscript.problems):
                report(builder.env, problem)


def fail(app: Sphinx, problem: Problem) -> None:
    """End the build with status 1, without the crash report that an exception would bring."""
    app.statuscode = 1
    logger.error("%s", problem.text, location=f"{problem.path}:{problem.line or 1}")


def write_pdf(app: Sphinx, builder: PdfBuilder) -> None:
    page = app.config[PAGE_SETTING]
    path = Path(app.outdir, f"pages/{page}.pdf" if page else builder.book_name)
    _keep_other_pdfs(app, builder)
    try:
        with manuscript_for(builder, read_options(app)) as manuscript:
            if page:
                manuscript.write_paper(_published(app, page))
            else:
                manuscript.write_book(_chosen_entries(app))
            ledger.write_output(app, path, _typeset_with_progress(manuscript))
    except InputError as error:
        fail(app, error.problem)
        return
    if count := manuscript.addresses.unreachable:
        logger.info("%d links to the website are plain text; set html_baseurl to keep them", count)
    logger.info("The PDF is %s", relpath(path))


def _keep_other_pdfs(app: Sphinx, builder: PdfBuilder) -> None:
    """A run prints one file. Those of earlier runs stay, unless they may hold a withdrawn page."""
    record = ledger.of(app.env)
    has_same_drafts = record.has_same_inputs("withheld", sorted(survey(app.env).withheld))
    if has_same_drafts and builder.book_name in record.manifest.listed:
        ledger.claim(app, builder.book_name)
    for path in sorted(Path(app.outdir).glob("pages/**/*.pdf")):
        name = record.name_of(path)
        is_published = name.removeprefix("pages/").removesuffix(".pdf") in app.env.all_docs
        if record.manifest.is_inside(name) and _MADE_BY_TYPST in path.read_bytes():
            if is_published:
                record.manifest.claim(name)
            else:
                record.manifest.delete(name)


def _published(app: Sphinx, docname: str) -> str:
    if docname in app.env.all_docs:
        return docname
    reason = survey(app.env).withheld.get(docname, "it is excluded, or only a link")
    message, path = f"{docname} is not a page of the site: {reason}", app.env.doc2path(docname)
    raise InputError(Problem(Kind.PDF, message, "name a published page", 1, Path(path)))


def _chosen_entries(app: Sphinx) -> list[contents.Entry]:
    setting = "benchpost_pdf_pages"
    patterns, docnames = app.config[setting], app.env.all_docs
    for pattern in patterns:
        if not any(contents.matches(docname, pattern) for docname in docnames):
            remedy = did_you_mean(pattern, docnames, "write page names without their suffix")
            report(None, setting_problem(app, setting, f'no page matches "{pattern}"', remedy))
    if entries := contents.entries(app.env, patterns):
        return entries
    raise InputError(
        setting_problem(app, setting, "there is nothing to print", f"change {setting}")
    )


def _typeset_with_progress(manuscript: Manuscript) -> bytes:
    """Typst reports nothing and cannot be interrupted, so it runs beside the main thread."""
    result: Future[bytes] = Future()

    def typeset() -> None:
        try:
            result.set_result(manuscript.typeset())
        except BaseException as error:  # Typst's panics are not Exceptions.
            result.set_exception(error)

    logger.info("typesetting...")
    start = time.monotonic()
    threading.Thread(target=typeset, daemon=True).start()
    while not wait([result], _SECONDS_BETWEEN_REPORTS).done:
        logger.info("typesetting... %d s", time.monotonic() - start)
    return result.result()
