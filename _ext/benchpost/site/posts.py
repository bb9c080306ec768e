"""The catalogue of posts. This loads alone as an extension, which adds no pages."""

from __future__ import annotations

from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from sphinx.builders.html import StandaloneHTMLBuilder
from sphinx.util.logging import getLogger

from benchpost.core import METADATA, compat, pipeline
from benchpost.core.assets import add_static_folder
from benchpost.core.pages import FILL_ROLES, FORMULA_TEXT, FORWARDS, LANGUAGE, language_of
from benchpost.core.pipeline import Phase
from benchpost.core.reporting import report
from benchpost.core.settings import setting_problem
from benchpost.core.state import known_from
from benchpost.site import card_node, pictures, roles, summaries, withholding
from benchpost.site.header import SUMMARY_KEYS, read_image, read_summary
from benchpost.site.layout import Layout, folder_prefix
from benchpost.site.model import Catalogue, Excerpt, Post, Run, Status, newest_first, plain_text
from benchpost.site.outline import Outline, Outlines, outline
from benchpost.site.sphinx_labels import TranslateAdmonitions
from benchpost.site.survey import page_values, survey
from benchpost.util.docnames import READMES, title_from_path
from benchpost.util.languages import normalise
from benchpost.util.problems import InputError, Kind
from benchpost.util.urls import is_web_address
from benchpost.util.values import Values

if TYPE_CHECKING:
    from docutils import nodes
    from sphinx.application import Sphinx
    from sphinx.config import Config
    from sphinx.environment import BuildEnvironment
    from sphinx.util.typing import ExtensionMetadata

logger = getLogger(__name__)


@dataclass
class _Pages:
    """The roles in their summaries are resolved a phase later, which replaces both values."""

    catalogue: Catalogue
    others: dict[str, Post]


def catalogue(env: BuildEnvironment) -> Catalogue:
    """The published posts."""
    return _pages(env).catalogue


def other_pages(env: BuildEnvironment) -> dict[str, Post]:
    """The title, summary and picture of each page that is no post."""
    return _pages(env).others


def all_pages(env: BuildEnvironment) -> dict[str, Post]:
    """Posts, their translations and the other pages, by name."""
    return {**other_pages(env), **catalogue(env).by_docname}


def layout(env: BuildEnvironment) -> Layout:
    """The blog's folders, and the names of its generated pages."""
    return Layout.of(env.config.benchpost_blog_dirs)


def introduction(env: BuildEnvironment) -> str:
    """The README that opens the generated index, or ""."""
    blog = layout(env)
    if not blog.prefixes or blog.index in env.found_docs:
        return ""
    names = (blog.root + name for name in READMES)
    return next((name for name in names if name in env.found_docs), "")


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
    excerpt = _from_markdown(env, _written_summary(env, post.docname, values)) or own.excerpt
    for problem in values.problems:
        report(env, problem, Path(env.doc2path(post.docname)))
    title = own.title or _readable_title(env, post.title) or title_from_path(post.docname)
    return replace(post, title=title, excerpt=excerpt, image=image, minutes=own.minutes)


def _from_markdown(env: BuildEnvironment, text: str) -> Excerpt:
    def readable(run: Run) -> Run:
        plain = "math" in run.styles and env.events.emit_firstresult(FORMULA_TEXT, run.text)
        return replace(run, plain=plain) if plain else run

    return tuple(tuple(map(readable, runs)) for runs in summaries.from_markdown(text))


def _readable_title(env: BuildEnvironment, title: str) -> str:
    """The title of a post that has no page, and so was never parsed."""
    runs = [run for line in _from_markdown(env, title) for run in line]
    return plain_text(runs) if any(run.plain for run in runs) else title


def _written_summary(env: BuildEnvironment, docname: str, values: Values) -> str:
    summary = read_summary(values)
    line = values.fields.line_of(values.first_key(*SUMMARY_KEYS))
    filled = summary and env.events.emit_firstresult(FILL_ROLES, docname, summary, line)
    return filled or summary


@known_from(Phase.CATALOGUE)
def _pages(env: BuildEnvironment) -> _Pages:
    if Outlines.name not in env.domaindata:
        return _Pages(Catalogue(), {})
    env.images.purge_doc(pictures.OWNER)
    posts = {name: _describe(env, post) for name, post in survey(env).posts.items()}
    for name, post in posts.items():
        if post.original and not post.image:
            posts[name] = replace(post, image=posts[post.original].image)
    pages = _Pages(Catalogue(newest_first(posts.values())), {})
    for name in sorted(env.all_docs.keys() - posts.keys()):
        status: Status = "draft" if name in survey(env).drafts else "published"
        lang = normalise(language_of(env, name))
        pages.others[name] = _describe(env, Post(name, "", lang=lang, status=status))
    return pages


def _make_catalogue(app: Sphinx, env: BuildEnvironment) -> None:
    _pages(env)  # Even if nothing asks for it: it adds pictures, and gives warnings.


def _resolve_roles(app: Sphinx, env: BuildEnvironment) -> list[str]:
    pages, outlines = _pages(env), Outlines.of(env)

    def resolved(post: Post) -> Post:
        own = outlines.get(post.docname)
        if not own or not own.roles:
            return post
        excerpt = roles.resolve(app.builder, post.docname, post.excerpt, own.roles)
        return replace(post, excerpt=excerpt)

    pages.catalogue = Catalogue(tuple(map(resolved, pages.catalogue.everything)))
    pages.others = {name: resolved(page) for name, page in pages.others.items()}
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
    app.setup_extension("benchpost.site.sources")
    add_static_folder(app, Path(__file__).parent / "static")  # Whatever shows cards loads this.
    app.add_domain(Outlines)
    withholding.register(app)
    card_node.register(app)
    app.add_post_transform(TranslateAdmonitions)
    pipeline.CHECK_SETTING_VALUES.connect(app, _check_folders)
    pipeline.WITHHOLD.connect(app, _withhold)
    pipeline.RECORD_OUTLINE.connect(app, _read_outline)
    pipeline.LIST_POSTS_AND_TABLES.connect(app, _make_catalogue)
    pipeline.RESOLVE_SUMMARIES.connect(app, _resolve_roles)
    app.connect(LANGUAGE, _language)
    app.connect(FORWARDS, _links_of_pageless_posts)
    pipeline.WRITE_GENERATED_PAGES.connect(app, _finish_website)
    return METADATA
