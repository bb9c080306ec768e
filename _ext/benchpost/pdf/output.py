"""Write the PDF files: the whole site's book, a single page, or one for each post."""

from __future__ import annotations

import pickle
import shutil
import threading
import time
from concurrent.futures import Future, wait
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

from sphinx.util.display import status_iterator
from sphinx.util.logging import getLogger, suppress_logging
from sphinx.util.osutil import relpath

from benchpost.blog.catalogue import all_pages, catalogue
from benchpost.core import ledger
from benchpost.core.cache import folder as cache_folder
from benchpost.core.cache import records as cache_records
from benchpost.core.compat import building_with
from benchpost.core.ledger.pages import digest_of_pages
from benchpost.core.reporting import recording_warnings, report
from benchpost.core.settings import setting_problem, site_url
from benchpost.pdf import contents
from benchpost.pdf.builder import PAGE_SETTING, PdfBuilder, fixed_post_path, post_path
from benchpost.pdf.manuscript import Manuscript
from benchpost.pdf.metadata import today
from benchpost.pdf.settings import read_options, template_files
from benchpost.site.survey import survey
from benchpost.util.files import digest_of, write_atomically
from benchpost.util.problems import InputError, Kind, Problem, did_you_mean

if TYPE_CHECKING:
    from collections.abc import Iterator, Set

    from sphinx.application import Sphinx

    from benchpost.pdf.typesetting import Options

logger = getLogger(__name__)

_SECONDS_BETWEEN_REPORTS = 5
_MADE_BY_TYPST = b"<xmp:CreatorTool>Typst"

# What a template may show, and fonts.
_ASSETS = (".gif", ".jpeg", ".jpg", ".pdf", ".png", ".svg", ".webp", ".otf", ".ttc", ".ttf")


@contextmanager
def _open_manuscript(builder: PdfBuilder, options: Options) -> Iterator[Manuscript]:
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


def _fail(app: Sphinx, problem: Problem) -> None:
    """End the build with status 1, without the crash report that an exception would bring."""
    app.statuscode = 1
    logger.error("%s", problem.text, location=f"{problem.path}:{problem.line or 1}")


def write_pdf(app: Sphinx, builder: PdfBuilder) -> None:
    """Write the book, or the one page that ``benchpost pdf --page`` names."""
    page = app.config[PAGE_SETTING]
    path = Path(app.outdir, f"pages/{page}.pdf" if page else builder.book_name)
    _keep_other_pdfs(app, builder)
    try:
        options = read_options(app)
        if page:
            _print(app, builder, options, path, _published(app, page))
        else:
            _print_unless_current(app, builder, options, path)
    except InputError as error:
        _fail(app, error.problem)
        return
    logger.info("The PDF is %s", relpath(path))


def _print(app: Sphinx, builder: PdfBuilder, options: Options, path: Path, page: str = "") -> None:
    with _open_manuscript(builder, options) as manuscript:
        if page:
            manuscript.write_paper(page)
        else:
            manuscript.write_book(_chosen_chapters(app))
        ledger.write_output(app, path, _typeset_with_progress(manuscript))
    if count := manuscript.addresses.unreachable:
        logger.info("%d links to the website are plain text; set html_baseurl to keep them", count)


def _print_unless_current(app: Sphinx, builder: PdfBuilder, options: Options, path: Path) -> None:
    """Print the book, or repeat its warnings if nothing that it is made from has changed."""
    env, kept = app.env, cache_records(app) / "book-warnings.pickle"
    settings = [(one.name, one.value) for one in app.config if _is_plain_data(one.value)]
    inputs = (
        (digest_of_pages(env), [page.digest for page in all_pages(env).values()]),
        (sorted(settings), sorted(app.tags), today(), _settings_digest(app, options)),
    )
    # A template may read any file.
    if ledger.is_current(app, path, inputs) and kept.is_file() and not options.template:
        for warning in pickle.loads(kept.read_bytes()):
            warning.repeat()
        return
    kept.unlink(missing_ok=True)
    with recording_warnings(env) as warnings:
        _print(app, builder, options, path)
    # The remedy for a missing glyph is to install a font, which changes none of the inputs.
    if not any(one.problem and one.problem.kind is Kind.GLYPH for one in warnings):
        write_atomically(kept, pickle.dumps(warnings))


def _is_plain_data(value: object) -> bool:
    """Whether a setting's ``repr`` is the same in every process."""
    if isinstance(value, dict):
        return all(map(_is_plain_data, value.items()))
    if isinstance(value, list | tuple):
        return all(map(_is_plain_data, value))
    return isinstance(value, str | int | float | None)


def _keep_other_pdfs(app: Sphinx, builder: PdfBuilder) -> None:
    """Keep the PDFs of earlier runs, unless they may contain a page that is now withdrawn."""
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


def _chosen_chapters(app: Sphinx) -> list[contents.Chapter]:
    setting = "benchpost_pdf_pages"
    patterns, docnames = app.config[setting], app.env.all_docs
    for pattern in patterns:
        if not any(contents.matches(docname, pattern) for docname in docnames):
            remedy = did_you_mean(pattern, docnames, "write page names without their suffix")
            report(None, setting_problem(app, setting, f'no page matches "{pattern}"', remedy))
    if chapters := contents.chapters(app.env, patterns):
        return chapters
    raise InputError(
        setting_problem(app, setting, "there is nothing to print", f"change {setting}")
    )


def _typeset_with_progress(manuscript: Manuscript) -> bytes:
    """Run Typst in a thread, since it shows no progress and cannot be interrupted."""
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


def write_posts(app: Sphinx, rewritten: Set[str]) -> None:
    """Write a PDF of each post that changed. ``rewritten`` names the pages with new HTML."""
    docnames = [name for name in catalogue(app.env).by_docname if name in app.env.all_docs]
    try:
        options = read_options(app)
        settings = _settings_digest(app, options)
        stale = [
            name
            for name in docnames
            if not ledger.is_current(app, fixed_post_path(name), settings, "settings")
            or name in rewritten
        ]
        website = app.builder
        with building_with(app, PdfBuilder) as builder:
            builder.website = website
            progress = ("writing PDFs... ", "darkgreen", len(stale), app.config.verbosity)
            for docname in status_iterator(stale, *progress):
                _write_post(app, builder, options, docname, settings)
    except InputError as error:
        _fail(app, error.problem)
        return
    for name in docnames:
        path, typeset = post_path(app.builder, name), Path(app.outdir, fixed_post_path(name))
        if not ledger.is_current(app, path, name) or name in stale:
            ledger.write_output(app, path, typeset.read_bytes())


def _write_post(
    app: Sphinx, builder: PdfBuilder, options: Options, docname: str, settings: str
) -> None:
    path = fixed_post_path(docname)
    with _open_manuscript(builder, options) as manuscript:
        with suppress_logging():  # Resolving the page for the website has given its warnings.
            manuscript.write_paper(docname)
        # Pictures are named by a hash of their content, so the text changes when they do.
        texts = [source.text for source in manuscript.sources.values()]
        if not ledger.is_current(app, path, (settings, texts), "text"):
            ledger.write_output(app, path, manuscript.typeset())
        if manuscript.problems:  # Rebuild it next time, so that they are reported again.
            ledger.of(app.env).forget(path)


def _settings_digest(app: Sphinx, options: Options) -> str:
    digests = ledger.of(app.env).digests
    template = template_files(options.template) if options.template else None
    beside = options.template.parent.iterdir() if options.template else ()
    files = [*beside, *(file for folder in options.font_folders for file in folder.rglob("*"))]
    assets = [digests.of(file) for file in sorted(files) if file.suffix.lower() in _ASSETS]
    config = app.config
    return digest_of((options, config.project, config.author, site_url(config), template, assets))
