"""A PDF of each post, built with the website and only when it would differ."""

from __future__ import annotations

from typing import TYPE_CHECKING

from sphinx.util.display import status_iterator
from sphinx.util.logging import suppress_logging

from benchpost.core import ledger
from benchpost.core.compat import building_with
from benchpost.core.settings import site_url
from benchpost.pdf import post_path
from benchpost.pdf.builder import PdfBuilder
from benchpost.pdf.jobs import fail, manuscript_for
from benchpost.pdf.settings import read_options, template_files
from benchpost.site.posts import catalogue
from benchpost.util.files import digest_of
from benchpost.util.problems import InputError

if TYPE_CHECKING:
    from collections.abc import Set

    from sphinx.application import Sphinx

    from benchpost.pdf.typesetting import Options


# What a template may show, and fonts.
_ASSETS = (".gif", ".jpeg", ".jpg", ".pdf", ".png", ".svg", ".webp", ".otf", ".ttc", ".ttf")


def write_posts(app: Sphinx, rewritten: Set[str]) -> None:
    """``rewritten`` names the pages whose HTML was written again, which may have changed."""
    docnames = [name for name in catalogue(app.env).by_docname if name in app.env.all_docs]
    try:
        options = read_options(app)
        settings = _settings_digest(app, options)
        stale = [
            name
            for name in docnames
            if not ledger.is_current(app, post_path(name), settings, "settings")
            or name in rewritten
        ]
        website = app.builder
        with building_with(app, PdfBuilder) as builder:
            builder.website = website
            progress = ("writing PDFs... ", "darkgreen", len(stale), app.config.verbosity)
            for docname in status_iterator(stale, *progress):
                _write_post(app, builder, options, docname, settings)
    except InputError as error:
        fail(app, error.problem)


def _write_post(
    app: Sphinx, builder: PdfBuilder, options: Options, docname: str, settings: str
) -> None:
    path = post_path(docname)
    with manuscript_for(builder, options) as manuscript:
        with suppress_logging():  # Resolving the page for the website has given its warnings.
            manuscript.write_paper(docname)
        # Pictures are named by their content, so the text stands for them too.
        texts = [source.text for source in manuscript.sources.values()]
        if not ledger.is_current(app, path, (settings, texts), "text"):
            ledger.write_output(app, path, manuscript.typeset())
        if manuscript.problems:  # Then it is made again, to repeat them.
            ledger.of(app.env).forget(path)


def _settings_digest(app: Sphinx, options: Options) -> str:
    digests = ledger.of(app.env).digests
    template = template_files(options.template) if options.template else None
    beside = options.template.parent.iterdir() if options.template else ()
    files = [*beside, *(file for folder in options.font_folders for file in folder.rglob("*"))]
    assets = [digests.of(file) for file in sorted(files) if file.suffix.lower() in _ASSETS]
    config = app.config
    return digest_of((options, config.project, config.author, site_url(config), template, assets))
