"""``benchpost pdf``."""

from __future__ import annotations

import os
import re
from pathlib import Path

import click

from benchpost.cli.site import build_site, source_argument, strict_option, verbose_option
from benchpost.util.docnames import FOLDER_PAGES
from benchpost.util.problems import did_you_mean

_SUFFIXES = (".md", ".markdown", ".rst", ".ipynb")


@click.command("pdf")
@source_argument
@click.option(
    "--page",
    metavar="DOC",
    help="Print only this page, as a paper, into SRC/_build/pdf/pages. "
    "Give its name, its file or its folder.",
)
@strict_option
@verbose_option
def command(source: Path, page: str | None, strict: bool, verbose: bool) -> None:
    """Print the site as one book, into SRC/_build/pdf."""
    from benchpost.pdf.builder import PAGE_SETTING

    settings = {} if page is None else {PAGE_SETTING: _docname(source, page)}
    if language := _language_on_read_the_docs():
        settings["language"] = language
    raise SystemExit(
        build_site(source, "pdf", strict=strict, verbose=verbose, settings=settings).statuscode
    )


def _language_on_read_the_docs() -> str:
    """The language that Read the Docs chose for the website, which it builds first."""
    output = os.environ.get("READTHEDOCS_OUTPUT", "")
    options = Path(output, "html/_static/documentation_options.js")
    text = options.read_text("utf-8") if output and options.is_file() else ""
    match = re.search(r"LANGUAGE: '([\w-]+)'", text)
    return match[1].replace("-", "_") if match else ""


def _docname(source: Path, page: str) -> str:
    """The page that a name or path means, from the site's folder or from the current one."""
    here = Path(page).absolute()
    for base in (source / page.lstrip("/"), here, here.resolve()):
        stems = [base, *(base / name for name in FOLDER_PAGES)]
        for file in (base, *(Path(f"{stem}{suffix}") for stem in stems for suffix in _SUFFIXES)):
            path = Path(os.path.normpath(file))
            if path.is_relative_to(source) and path.is_file():
                return path.relative_to(source).with_suffix("").as_posix()
    remedy = did_you_mean(page, _page_names(source), "name it from the site's folder")
    raise click.BadParameter(f"there is no page {page}; {remedy}", param_hint="--page")


def _page_names(source: Path) -> list[str]:
    names = []
    for folder, subfolders, file_names in os.walk(source):
        subfolders[:] = [name for name in subfolders if not name.startswith((".", "_build"))]
        paths = (Path(folder, name).relative_to(source) for name in file_names)
        names += [path.with_suffix("").as_posix() for path in paths if path.suffix in _SUFFIXES]
    return names
