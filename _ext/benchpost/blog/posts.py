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

from benchpost import compat
from benchpost.blog import pictures, roles, summaries
from benchpost.blog.header import SUMMARY_KEYS, read_image, read_summary
from benchpost.blog.languages import normalise
from benchpost.blog.layout import Layout, folder_prefix
from benchpost.blog.model import Catalogue, Post, Status, newest_first
from benchpost.blog.neighbours import Neighbours, find_neighbours
from benchpost.blog.outline import Outline, outline
from benchpost.blog.survey import Survey, Surveyor, page_values
from benchpost.blog.values import Values, is_web_address
from benchpost.config import setting_problem
from benchpost.core import METADATA
from benchpost.core.assets import add_static_folder
from benchpost.core.pages import FORWARDS, LANGUAGE
from benchpost.core.reporting import report
from benchpost.core.store import PageStore
from benchpost.problems import InputError, Kind

if TYPE_CHECKING:
    from docutils import nodes
    from sphinx.application import Sphinx
    from sphinx.config import Config
    from sphinx.environment import BuildEnvironment
    from sphinx.util.typing import ExtensionMetadata

logger = getLogger(__name__)

BYLINE_LINKS = "benchpost-byline-links"
"""Event ``(app, post) -> Iterable[(label, path in the website)]``: files to offer in a byline."""


class Outlines(PageStore[Outline]):
    name = "benchpost-outlines"


@dataclass
class _Build:
    survey: Survey = field(default_factory=Survey)
    catalogue: Catalogue = field(default_factory=Catalogue)
    other_pages: dict[str, Post] = field(default_factory=dict)
    neighbours: dict[str, Neighbours] = field(default_factory=dict)


_BUILDS: WeakKeyDictionary[BuildEnvironment, _Build] = WeakKeyDictionary()


def catalogue(env: BuildEnvironment) -> Catalogue:
    """The published posts. Ask once all pages are read."""
    return _BUILDS.get(env, _Build()).catalogue


def other_pages(env: BuildEnvironment) -> dict[str, Post]:
    """The title, summary and picture of each page that is no post."""
    return _BUILDS.get(env, _Build()).other_pages


def neighbours(env: BuildEnvironment) -> dict[str, Neighbours]:
    return _BUILDS.get(env, _Build()).neighbours


def survey(env: BuildEnvironment) -> Survey:
    """What front matter and paths say. Valid while pages are read, too."""
    return _BUILDS.get(env, _Build()).survey


def layout(env: BuildEnvironment) -> Layout:
    return Layout.of(env.config.benchpost_blog_dirs)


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
    compat.reset_toctree_names()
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


def _describe(env: BuildEnvironment, post: Post) -> Post:
    """Add what the page's text says, where its front matter is silent."""
    own = Outlines.of(env).get(post.docname, Outline())
    values = page_values(env, post.docname)
    image = own.image if own.image in env.images or is_web_address(own.image) else ""
    if written := read_image(values):
        try:
            image = pictures.adopt(env, post.docname, written)
        except InputError as error:
            values.complain("image", error.problem.message, error.problem.remedy, Kind.IMAGE)
    excerpt = summaries.from_markdown(_with_numbers(env, post.docname, values)) or own.excerpt
    for problem in values.problems:
        report(env, problem, Path(env.doc2path(post.docname)))
    title = own.title or post.title or _title_from(post.docname)
    return replace(post, title=title, excerpt=excerpt, image=image, minutes=own.minutes)


def _with_numbers(env: BuildEnvironment, docname: str, values: Values) -> str:
    summary = read_summary(values)
    if "{bench}`" not in summary:
        return summary
    from benchpost.benchmarks.role import with_numbers

    return with_numbers(
        env, docname, summary, values.fields.line_of(values.first_key(*SUMMARY_KEYS))
    )


def _title_from(docname: str) -> str:
    folder, name = posixpath.split(docname)
    name = posixpath.basename(folder) if name.lower() in ("readme", "index") else name
    words = re.sub(r"[-_]+", " ", re.sub(r"^\d{4}-\d\d-\d\d-", "", name))
    return words[:1].upper() + words[1:]


def _make_catalogue(app: Sphinx, env: BuildEnvironment) -> None:
    build = _BUILDS[env]
    env.images.purge_doc(pictures.OWNER)
    posts = {name: _describe(env, post) for name, post in build.survey.posts.items()}
    for name, post in posts.items():
        if post.original and not post.image:
            posts[name] = replace(post, image=posts[post.original].image)
    build.catalogue = Catalogue(newest_first(posts.values()))
    lang = normalise(env.config.language)
    for name in sorted(env.all_docs.keys() - posts.keys()):
        status: Status = "draft" if name in build.survey.drafts else "published"
        build.other_pages[name] = _describe(env, Post(name, "", lang=lang, status=status))


def _resolve_roles(app: Sphinx, env: BuildEnvironment) -> list[str]:
    build, outlines = _BUILDS[env], Outlines.of(env)

    def resolved(post: Post) -> Post:
        own = outlines.get(post.docname)
        if not own or not own.roles:
            return post
        excerpt = roles.resolve(app.builder, post.docname, post.excerpt, own.roles)
        return replace(post, excerpt=excerpt)

    build.catalogue = Catalogue(tuple(map(resolved, build.catalogue.everything)))
    build.other_pages = {name: resolved(page) for name, page in build.other_pages.items()}
    build.neighbours = find_neighbours(build.catalogue)
    return []


def _language(app: Sphinx, docname: str) -> str | None:
    post = survey(app.env).posts.get(docname)
    return post.lang if post else None


def _links_of_pageless_posts(app: Sphinx) -> dict[str, str]:
    return {name: post.link for name, post in survey(app.env).posts.items() if post.link}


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
    add_static_folder(app, Path(__file__).parent / "static")  # Whatever shows cards loads this.
    app.add_domain(Outlines)
    app.add_event(BYLINE_LINKS)
    app.connect("config-inited", _check_folders, priority=60)
    app.connect("env-get-outdated", _withhold, priority=10)
    app.connect("doctree-read", _read_outline, priority=850)
    app.connect("env-updated", _make_catalogue, priority=1)
    app.connect("env-get-updated", _resolve_roles, priority=850)
    app.connect(LANGUAGE, _language)
    app.connect(FORWARDS, _links_of_pageless_posts)
    app.connect("html-collect-pages", _finish_website)
    return METADATA
