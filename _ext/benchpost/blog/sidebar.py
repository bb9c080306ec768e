"""The blog's tags, authors and years in Furo's sidebar, where toctrees list nothing else."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING, Any

from sphinx import addnodes

from benchpost.blog.listings import most_used
from benchpost.core import pipeline
from benchpost.core.builders import is_website
from benchpost.core.ledger import PAGE_INPUTS
from benchpost.core.pages import language_of
from benchpost.core.pipeline import Phase
from benchpost.core.state import known_from
from benchpost.site import cards
from benchpost.site.links.targets import Page, uri_if_any
from benchpost.site.posts import catalogue, introduction, layout
from benchpost.site.templating import fill
from benchpost.util.files import digest_of
from benchpost.util.labels import translatable, translate

if TYPE_CHECKING:
    from sphinx.application import Sphinx
    from sphinx.environment import BuildEnvironment

    from benchpost.site.links.targets import Target
    from benchpost.site.model import Status

RECENT_POSTS = 5

_Link = tuple["Target | None", str, str, "Status"]
"""Where it leads, its text, the language of that, and the status of its post."""


def _is_only_a_blog(env: BuildEnvironment) -> bool:
    toc = env.tocs.get(env.config.root_doc)
    toctrees = toc.findall(addnodes.toctree) if toc else ()
    listed = {name for toctree in toctrees for _, name in toctree["entries"]}
    return listed <= {layout(env).index, introduction(env), "self"}


@known_from(Phase.RESOLVE)
def _groups(env: BuildEnvironment) -> dict[str, list[_Link]]:
    if not _is_only_a_blog(env):
        return {}
    posts, blog = catalogue(env), layout(env)
    kinds = {
        translatable("Tags"): (blog.tag, posts.tags, most_used(posts.tags)),
        translatable("Authors"): (blog.author, posts.authors, most_used(posts.authors)),
        translatable("Years"): (blog.year, posts.years, list(reversed(posts.years))),
    }
    return {
        heading: [(Page(page(slug)), groups[slug].name, "", "published") for slug in slugs]
        for heading, (page, groups, slugs) in kinds.items()
        if slugs
    }


def _groups_on(env: BuildEnvironment, page: str) -> dict[str, list[_Link]]:
    """Only the home page has the recent posts, or each new post would change every page."""
    if page != env.config.root_doc or not _groups(env):
        return _groups(env)
    posts = catalogue(env).posts[:RECENT_POSTS]
    recent = [(cards.target_of(env, one), one.title, one.lang, one.status) for one in posts]
    return {translatable("Recent posts"): recent, **_groups(env)}


def _inputs(app: Sphinx) -> dict[str, object]:
    env, home = app.env, app.config.root_doc
    if not (is_website(app.builder) and _groups(env)):
        return {}
    return {**dict.fromkeys(env.all_docs, digest_of(_groups(env))), home: _groups_on(env, home)}


def _extend(app: Sphinx, page: str, template: str, context: dict[str, Any], _: object) -> None:
    env = app.env
    if not (is_website(app.builder) and "furo_navigation_tree" in context and _groups(env)):
        return
    lang, url = language_of(env, page), partial(uri_if_any, app.builder, page)

    def entry(link: _Link) -> tuple[str, str, str, str]:
        target, text, text_lang, status = link
        href = "" if target == Page(page) else url(target) or "#"
        return href, text, text_lang, cards.status_label(status, lang)

    shown = _groups_on(env, page)
    groups = [(translate(name, lang), map(entry, links)) for name, links in shown.items()]
    context["furo_navigation_tree"] += fill(env, "blog-sidebar.html", lang, groups=groups)


def register(app: Sphinx) -> None:
    app.connect(PAGE_INPUTS, _inputs)
    pipeline.LIST_BLOG_IN_SIDEBAR.connect(app, _extend)
