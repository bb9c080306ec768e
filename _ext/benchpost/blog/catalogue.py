"""The catalogue of posts. This loads alone as an extension, which adds no pages."""

from __future__ import annotations

from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from sphinx.builders.html import StandaloneHTMLBuilder

from benchpost.blog import cards, summaries
from benchpost.blog.outline import Outline, Outlines, outline
from benchpost.core import METADATA, compat, pipeline
from benchpost.core.assets import add_static_folder
from benchpost.core.pages import (
    FILL_ROLES,
    FORMULA_TEXT,
    PICTURE_RECIPES,
    language_of,
)
from benchpost.core.pipeline import Phase
from benchpost.core.reporting import report
from benchpost.core.sphinx_labels import TranslateAdmonitions
from benchpost.core.state import known_from
from benchpost.pictures.sources import (
    NO_PAGE,
    add_named_picture,
)
from benchpost.site import withholding
from benchpost.site.header import SUMMARY_KEYS, read_image, read_summary
from benchpost.site.layout import layout
from benchpost.site.links.targets import Attachment, Dead, attach, locate
from benchpost.site.posts import Catalogue, Excerpt, Post, Run, Status, newest_first, plain_text
from benchpost.site.survey import page_values, survey
from benchpost.util.docnames import title_from_path
from benchpost.util.languages import normalise
from benchpost.util.problems import InputError, Kind
from benchpost.util.urls import is_web_address
from benchpost.util.values import Values

if TYPE_CHECKING:
    from docutils import nodes
    from sphinx.application import Sphinx
    from sphinx.environment import BuildEnvironment
    from sphinx.util.typing import ExtensionMetadata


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
            image = add_named_picture(env, post.docname, written)
        except InputError as error:
            values.complain("image", error.problem.message, error.problem.remedy, Kind.IMAGE)
    summary = _from_markdown(env, _written_summary(env, post.docname, values))
    is_new = bool(summary) and not summaries.open_alike(summary, own.excerpt)
    post = replace(post, excerpt=summary or own.excerpt, has_standfirst=is_new)
    for problem in values.problems:
        report(env, problem, Path(env.doc2path(post.docname)))
    title = own.title or _readable_title(env, post.title) or title_from_path(post.docname)
    return replace(post, title=title, image=image, minutes=own.minutes)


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
    env.images.purge_doc(NO_PAGE)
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
        excerpt = summaries.resolve_roles(app.builder, post.docname, post.excerpt, own.roles)
        return replace(post, excerpt=excerpt)

    pages.catalogue = Catalogue(tuple(map(resolved, pages.catalogue.everything)))
    pages.others = {name: resolved(page) for name, page in pages.others.items()}
    return []


def check_front_matter_links(app: Sphinx, env: BuildEnvironment) -> list[str]:
    """Check the links in ``summary:`` and ``link:``, which no parser sees."""
    env.dlfiles.purge_doc(NO_PAGE)
    for post in (*catalogue(env).everything, *other_pages(env).values()):
        values = page_values(env, post.docname)
        excerpt = summaries.from_markdown(read_summary(values))
        summary_key = values.first_key(*SUMMARY_KEYS)
        links = {run.href: summary_key for runs in excerpt for run in runs}
        links[post.link or post.elsewhere] = "link"
        for href in filter(None, links):
            target = locate(env, post.docname, href)
            if isinstance(target, Dead):
                problem = replace(target.problem, line=values.fields.line_of(links[href]))
                report(env, problem, Path(env.doc2path(post.docname)))
            found = target.instead if isinstance(target, Dead) else target
            if isinstance(found, Attachment):
                attach(env, NO_PAGE, found)
    return []


def _card_pictures(app: Sphinx) -> set[tuple[str, str]]:
    pages = (*catalogue(app.env).posts, *other_pages(app.env).values())
    return {(page.image, "thumbnail") for page in pages}


def _finish_website(app: Sphinx) -> list[tuple[str, dict[str, object], str]]:
    builder = app.builder
    assert isinstance(builder, StandaloneHTMLBuilder)
    # Page metadata and feeds name these even where no page shows them.
    for path, (owners, name) in app.env.images.items():
        if NO_PAGE in owners:
            builder.images[path] = name
    if builder.indexer:
        compat.forget_unused_terms(builder.indexer)
    return []


def setup(app: Sphinx) -> ExtensionMetadata:
    app.setup_extension("benchpost.pictures.sources")
    add_static_folder(app, Path(__file__).parent / "static")  # Whatever shows cards loads this.
    app.add_domain(Outlines)
    withholding.register(app)
    cards.register(app)
    app.add_post_transform(TranslateAdmonitions)
    pipeline.RECORD_OUTLINE.connect(app, _read_outline)
    pipeline.LIST_POSTS_AND_TABLES.connect(app, _make_catalogue)
    pipeline.RESOLVE_SUMMARIES.connect(app, _resolve_roles)
    app.connect(PICTURE_RECIPES, _card_pictures)
    app.connect("html-collect-pages", _finish_website)
    return METADATA
