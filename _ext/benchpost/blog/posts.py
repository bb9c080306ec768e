"""The catalogue of posts. This loads alone as an extension, which adds no pages."""

from __future__ import annotations

import posixpath
import re
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

from sphinx.builders.html import StandaloneHTMLBuilder
from sphinx.util.logging import getLogger

from benchpost.blog import compat, pictures, summaries
from benchpost.blog.header import read_image
from benchpost.blog.layout import Layout
from benchpost.blog.model import Catalogue, Post, newest_first
from benchpost.blog.outline import Outline, outline
from benchpost.blog.survey import Survey, Surveyor, page_header
from benchpost.blog.values import Values, is_web_address
from benchpost.core import METADATA
from benchpost.core.reporting import report
from benchpost.core.store import PageStore
from benchpost.problems import InputError, Kind, Problem

if TYPE_CHECKING:
    from docutils import nodes
    from sphinx.application import Sphinx
    from sphinx.environment import BuildEnvironment
    from sphinx.util.typing import ExtensionMetadata

logger = getLogger(__name__)


class Outlines(PageStore[Outline]):
    name = "benchpost-outlines"


@dataclass
class _Build:
    survey: Survey = field(default_factory=Survey)
    catalogue: Catalogue = field(default_factory=Catalogue)


_BUILDS: WeakKeyDictionary[BuildEnvironment, _Build] = WeakKeyDictionary()


def catalogue(env: BuildEnvironment) -> Catalogue:
    """The published posts. Ask once all pages are read."""
    return _BUILDS.get(env, _Build()).catalogue


def survey(env: BuildEnvironment) -> Survey:
    """What front matter and paths say. Valid while pages are read, too."""
    return _BUILDS.get(env, _Build()).survey


def layout(env: BuildEnvironment) -> Layout:
    return Layout.of(env.config.benchpost_blog_dirs)


def _withhold(
    app: Sphinx, env: BuildEnvironment, added: set[str], changed: set[str], removed: set[str]
) -> set[str]:
    found = Surveyor(env).survey()
    _BUILDS[env] = _Build(found)
    for docname, reason in sorted(found.withheld.items()):
        logger.info("%s is withheld: %s", env.doc2path(docname, base=False).as_posix(), reason)
    for problem in found.problems:
        report(env, problem)
    pageless = {*found.withheld, *(name for name, post in found.posts.items() if post.link)}
    for names in (env.found_docs, added, changed):
        names.difference_update(pageless)
    removed.update(pageless & env.all_docs.keys())
    return {parent for name in removed for parent in env.files_to_rebuild.get(name, ())}


def _read_outline(app: Sphinx, doctree: nodes.document) -> None:
    env, docname = app.env, app.env.docname
    Outlines.of(env)[docname] = outline(doctree, is_post=docname in survey(env).posts)
    if layout(env).prefix_of(docname) is not None:
        env.metadata[docname].setdefault("orphan", "")  # The index lists it, not a toctree.


def described(env: BuildEnvironment, post: Post, summary: str) -> Post:
    """A post, or any page in the guise of one, with what its text says of it."""
    own = Outlines.of(env).get(post.docname, Outline())
    image = own.image if own.image in env.images or is_web_address(own.image) else ""
    return replace(
        post,
        title=own.title or post.title or _title_from(post.docname),
        excerpt=summaries.from_markdown(summary) or own.excerpt,
        image=_written_image(env, post.docname) or image,
        minutes=own.minutes,
    )


def _written_image(env: BuildEnvironment, docname: str) -> str:
    values = Values(page_header(env, docname).fields, Kind.FRONT_MATTER, [])
    try:
        written = read_image(values)
        return pictures.adopt(env, docname, written) if written else ""
    except InputError as error:
        problem: Problem = replace(error.problem, line=values.fields.line_of("image"))
        report(env, problem, Path(env.doc2path(docname)))
        return ""


def _title_from(docname: str) -> str:
    folder, name = posixpath.split(docname)
    name = posixpath.basename(folder) if name.lower() in ("readme", "index") else name
    words = re.sub(r"[-_]+", " ", re.sub(r"^\d{4}-\d\d-\d\d-", "", name))
    return words[:1].upper() + words[1:]


def _make_catalogue(app: Sphinx, env: BuildEnvironment) -> None:
    build = _BUILDS[env]
    env.images.purge_doc(pictures.OWNER)
    posts = {
        name: described(env, post, build.survey.headers[name].summary)
        for name, post in build.survey.posts.items()
    }
    for name, post in posts.items():
        if post.original and not post.image:
            posts[name] = replace(post, image=posts[post.original].image)
    build.catalogue = Catalogue(newest_first(posts.values()))


def _finish_website(app: Sphinx) -> list[tuple[str, dict[str, object], str]]:
    builder = app.builder
    assert isinstance(builder, StandaloneHTMLBuilder)
    # Page metadata and feeds name these even where no page shows them.
    for path, (owners, name) in app.env.images.items():
        if pictures.OWNER in owners:
            builder.images[path] = name
    if builder.indexer:
        compat.forget_unused_terms(builder.indexer)
    return []


def setup(app: Sphinx) -> ExtensionMetadata:
    app.setup_extension("benchpost.core")
    app.add_domain(Outlines)
    app.connect("env-get-outdated", _withhold, priority=10)
    app.connect("doctree-read", _read_outline, priority=850)
    app.connect("env-updated", _make_catalogue, priority=1)
    app.connect("html-collect-pages", _finish_website)
    return METADATA
