"""Take withheld pages out of the build, and let no role or directive read one."""

from __future__ import annotations

import os
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from docutils import nodes
from docutils.parsers.rst import directives
from docutils.parsers.rst.languages import en
from sphinx import addnodes
from sphinx.transforms import SphinxTransform
from sphinx.util.docutils import new_document
from sphinx.util.logging import getLogger

from benchpost.core import pipeline
from benchpost.core.pages import (
    FORWARDS,
    HAS_POSTS,
    LANGUAGE,
    MAX_PAGE_MEGABYTES,
    read_front_matter,
)
from benchpost.core.pipeline import Phase
from benchpost.core.reporting import report
from benchpost.core.settings import setting_problem
from benchpost.core.state import known_from
from benchpost.site.drafts import is_draft, is_in_drafts_folder
from benchpost.site.layout import folder_prefix
from benchpost.site.survey import survey
from benchpost.util import files
from benchpost.util.problems import InputError, Kind, Problem
from benchpost.util.values import Values

if TYPE_CHECKING:
    from collections.abc import Callable

    from sphinx.application import Sphinx
    from sphinx.config import Config
    from sphinx.environment import BuildEnvironment

logger = getLogger(__name__)

_READ_A_FILE = ("csv-table", "literalinclude", "raw")
_REMEDY = "publish that page, or take it out of this one"


def _check_folders(app: Sphinx, config: Config) -> None:
    folders = config.benchpost_blog_dirs
    outside = [folder for folder in folders if folder_prefix(folder).startswith("../")]
    for folder in outside:
        message = f'the blog folder "{folder}" is outside the source folder'
        remedy = "move it inside, or put a symbolic link to it there"
        report(None, setting_problem(app, "benchpost_blog_dirs", message, remedy))
    if outside:
        config.benchpost_blog_dirs = [folder for folder in folders if folder not in outside]


def _withhold(
    app: Sphinx, env: BuildEnvironment, added: set[str], changed: set[str], removed: set[str]
) -> set[str]:
    found = survey(env)
    for docname, reason in sorted(found.withheld.items()):
        logger.info("%s is withheld: %s", env.doc2path(docname, base=False).as_posix(), reason)
    for problem in found.problems:
        report(env, problem)
    pageless = {*found.withheld, *(name for name, post in found.posts.items() if post.link)}
    for names in (env.found_docs, added, changed):
        names.difference_update(pageless)
    removed.update(pageless & env.all_docs.keys())
    return {parent for name in removed for parent in env.files_to_rebuild.get(name, ())}


def _language(app: Sphinx, docname: str) -> str | None:
    post = survey(app.env).posts.get(docname)
    return post.lang if post else None


def _links_of_pageless_posts(app: Sphinx) -> dict[str, str]:
    return {name: post.link for name, post in survey(app.env).posts.items() if post.link}


@known_from(Phase.SURVEY)
def _withheld_files(env: BuildEnvironment) -> dict[str, str]:
    """The reason for withholding each file, by its real path."""
    return {os.path.realpath(env.doc2path(n)): why for n, why in survey(env).withheld.items()}


def why_withheld(env: BuildEnvironment, path: str | Path) -> str:
    """Why a file must not be published, or "" if it is not the source of a withheld page."""
    withheld = _withheld_files(env)
    return withheld.get(os.path.realpath(env.srcdir / path), "") if withheld else ""


def is_draft_source(env: BuildEnvironment, path: Path) -> bool:
    """Whether a copied file is a draft. The survey has not seen the pages in copied folders."""
    is_page = path.suffix in env.config.source_suffix
    if is_page and why_withheld(env, path):
        return True
    if env.config.benchpost_preview:
        return False
    if is_page and is_draft(Values(read_front_matter(path).fields, Kind.FRONT_MATTER, [])):
        return True
    return "_drafts" in path.parts and is_in_drafts_folder(os.path.relpath(path, env.srcdir))


def _problem(env: BuildEnvironment, path: str | Path, line: int | None = None) -> Problem:
    name = Path(os.path.relpath(env.srcdir / path, env.srcdir)).as_posix()
    return Problem(Kind.LINK, f"{name} is withheld: {why_withheld(env, path)}", _REMEDY, line)


def _refusal(env: BuildEnvironment, path: str | Path) -> str:
    return f"benchpost refused {os.path.realpath(env.srcdir / path)}"


def _refuses(env: BuildEnvironment, path: str | Path, at: nodes.Node | int | None) -> bool:
    """Warn if the page being read asks for a withheld file."""
    if not why_withheld(env, path):
        return False
    line, node = (at, None) if isinstance(at, int) else (None, at)
    report(env, _problem(env, path, line), node)
    env.current_document[_refusal(env, path)] = True
    env.note_reread()  # A post can come due with no change to any file.
    return True


def wrap_directive(app: Sphinx, name: str, is_skipped: Callable[[Any], bool]) -> None:
    """Have a directive, if the site has it, give nothing where ``is_skipped(directive)``."""
    stock: Any = directives.directive(name, en, new_document(""))[0]  # type: ignore[arg-type]
    if stock is None:
        return

    class Wrapped(stock):  # type: ignore[misc]
        def run(self) -> Any:
            return [] if is_skipped(self) else super().run()

    app.add_directive(name, Wrapped, override=True)


def _reads_withheld_file(directive: Any) -> bool:
    document, options = directive.state.document, directive.options
    env = document.settings.env
    names = filter(None, (*directive.arguments, *map(options.get, ("file", "diff"))))
    for name in names if _withheld_files(env) else ():
        # docutils starts from the included file, and Sphinx from the page.
        paths = (Path(document.current_source or "").parent / name, env.relfn2path(name)[1])
        if any(_refuses(env, path, directive.lineno) for path in paths):
            return True
    if "diff" in options:  # Sphinx notes only the other file.
        env.note_dependency(env.relfn2path(options["diff"])[0])
    return False


def _guard_directives(app: Sphinx) -> None:
    for name in _READ_A_FILE:
        wrap_directive(app, name, _reads_withheld_file)


def _guard_include(app: Sphinx, path: Path, docname: str, content: list[str]) -> None:
    if why_withheld(app.env, path):
        page = files.read_text(Path(app.env.doc2path(app.env.docname)), MAX_PAGE_MEGABYTES)
        _refuses(app.env, path, page.count("\n", 0, max(page.find(path.name), 0)) + 1)
        content[0] = ""


class _GuardFiles(SphinxTransform):
    """Leave only the text of a download or picture that names a withheld file."""

    default_priority = pipeline.GUARD_FILES

    def apply(self, **kwargs: object) -> None:
        for node in list(self.document.findall(nodes.Element) if _withheld_files(self.env) else ()):
            if isinstance(node, addnodes.download_reference | nodes.image):
                target = node.get("reftarget") or node.get("uri", "")
                if "://" not in target and _refuses(self.env, self.env.relfn2path(target)[1], node):
                    node.replace_self(nodes.inline("", node.astext()))


def _stop_other_routes(app: Sphinx, doctree: nodes.document) -> None:
    """There is no telling what part of a page another extension has made from the file."""
    env = app.env
    for path in env.dependencies.get(env.docname, ()):
        if why_withheld(env, path) and _refusal(env, path) not in env.current_document:
            raise InputError(replace(_problem(env, path, 1), path=Path(env.doc2path(env.docname))))


def _pages_that_use_withheld_files(app: Sphinx, env: BuildEnvironment, *_: object) -> list[str]:
    """A page is withheld with its original, although its own file has not changed."""
    uses = env.dependencies.items() if _withheld_files(env) else ()
    suffixes = tuple(env.config.source_suffix)
    return [
        docname
        for docname, paths in uses
        if any(why_withheld(env, path) for path in paths if path.name.endswith(suffixes))
    ]


def register(app: Sphinx) -> None:
    app.connect(HAS_POSTS, lambda app: True)
    app.connect(LANGUAGE, _language)
    app.connect(FORWARDS, _links_of_pageless_posts)
    pipeline.CHECK_SETTING_VALUES.connect(app, _check_folders)
    pipeline.WITHHOLD.connect(app, _withhold)
    app.add_transform(_GuardFiles)
    app.connect("builder-inited", _guard_directives)
    pipeline.CHECK_TOCTREES.connect(app, _pages_that_use_withheld_files)
    pipeline.GUARD_INCLUDE.connect(app, _guard_include)
    pipeline.RECORD_PAGE.connect(app, _stop_other_routes)
