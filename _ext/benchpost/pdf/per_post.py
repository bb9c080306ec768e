"""A PDF of each post, built with the website and only when it would differ."""

from __future__ import annotations

import json
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from sphinx.util.display import status_iterator
from sphinx.util.logging import suppress_logging

from benchpost import __version__
from benchpost.base.files import digest_of, write_atomically
from benchpost.base.problems import InputError
from benchpost.core import ledger
from benchpost.core.cache import folder as cache_folder
from benchpost.core.compat import building_with
from benchpost.core.settings import site_url
from benchpost.pdf import fonts, post_path
from benchpost.pdf.builder import PdfBuilder
from benchpost.pdf.jobs import fail, manuscript_for
from benchpost.pdf.settings import read_options, template_files
from benchpost.site.posts import catalogue

if TYPE_CHECKING:
    from collections.abc import Set

    from sphinx.application import Sphinx

    from benchpost.pdf.typesetting import Options


def write_posts(app: Sphinx, rewritten: Set[str]) -> None:
    """``rewritten`` names the pages whose HTML was written again, which may have changed."""
    docnames = [name for name in catalogue(app.env).by_docname if name in app.env.all_docs]
    for docname in docnames:
        ledger.claim(app, post_path(docname))
    try:
        options = read_options(app)
        stamps = _Stamps(app, options)
        stale = [name for name in docnames if name in rewritten or not stamps.has(name)]
        stamps.doubt(stale)
        website = app.builder
        with building_with(app, PdfBuilder) as builder:
            builder.website = website
            progress = ("writing PDFs... ", "darkgreen", len(stale), app.config.verbosity)
            for docname in status_iterator(stale, *progress):
                _write_post(builder, options, docname, stamps)
        stamps.save()
    except InputError as error:
        fail(app, error.problem)


def _write_post(builder: PdfBuilder, options: Options, docname: str, stamps: _Stamps) -> None:
    with manuscript_for(builder, options) as manuscript:
        with suppress_logging():  # Resolving the page for the website has given its warnings.
            manuscript.write_paper(docname)
        # Pictures are named by their content, so the text stands for them too.
        digest = digest_of([source.text for source in manuscript.sources.values()])
        if digest != stamps.doubted.get(docname):
            write_atomically(Path(builder.outdir, post_path(docname)), manuscript.typeset())
        if not manuscript.problems:  # A PDF with warnings is made again, to repeat them.
            stamps.digests[docname] = digest


class _Stamps:
    """The digest of what each PDF in an output folder was made from."""

    def __init__(self, app: Sphinx, options: Options) -> None:
        self.outdir = Path(app.outdir)
        self.path = cache_folder(app) / f"pdf-{digest_of(str(app.outdir))}.json"
        self.settings = digest_of(
            [
                (__version__, options, app.config.project, app.config.author, site_url(app.config)),
                template_files(options.template) if options.template else None,
                fonts.version_of([*fonts.packaged_folders(), *options.font_folders]),
            ]
        )
        self.digests: dict[str, str] = {}
        self.doubted: dict[str, str] = {}
        with suppress(OSError, ValueError, KeyError, TypeError):  # Then all are made again.
            self.digests = dict(json.loads(self.path.read_bytes())[self.settings])

    def has(self, docname: str) -> bool:
        return docname in self.digests and (self.outdir / post_path(docname)).is_file()

    def doubt(self, docnames: list[str]) -> None:
        """Forget these on disk first, so that the build after an interrupted one redoes them."""
        self.doubted = {name: self.digests[name] for name in docnames if self.has(name)}
        for name in docnames:
            self.digests.pop(name, None)
        self.save()

    def save(self) -> None:
        write_atomically(self.path, json.dumps({self.settings: self.digests}).encode())
