"""The blog in the sidebar: its one entry, and its tags, authors and years if it is all there is."""

from __future__ import annotations

import re
from functools import partial
from typing import TYPE_CHECKING, Any

from sphinx import addnodes

from benchpost.blog import cards
from benchpost.blog.catalogue import catalogue
from benchpost.blog.listings import TITLE, has_blog, most_used
from benchpost.core import pipeline
from benchpost.core.builders import is_website, website_builder
from benchpost.core.ledger import PAGE_INPUTS
from benchpost.core.pages import language_of
from benchpost.core.pipeline import Phase
from benchpost.core.state import known_from
from benchpost.core.templates import fill
from benchpost.site.layout import introduction, layout
from benchpost.site.links.targets import Page, uri_if_any
from benchpost.site.posts import status_label
from benchpost.util.files import digest_of
from benchpost.util.labels import translatable, translate

if TYPE_CHECKING:
    from collections.abc import Iterator

    from sphinx.application import Sphinx
    from sphinx.environment import BuildEnvironment

    from benchpost.site.links.targets import Target
    from benchpost.site.posts import Status

RECENT_POSTS = 5
_PYDATA_HEADER = "generate_header_nav_html"

_Link = tuple["Target | None", str, str, "Status"]
"""Where it leads, its text, the language of that, and the status of its post."""


def _reachable_toctrees(env: BuildEnvironment) -> Iterator[addnodes.toctree]:
    waiting, seen = [env.config.root_doc], {env.config.root_doc}
    while waiting:
        toc = env.tocs.get(waiting.pop())
        for toctree in toc.findall(addnodes.toctree) if toc else ():
            yield toctree
            waiting += [name for name in toctree["includefiles"] if name not in seen]
            seen.update(toctree["includefiles"])


class _BlogEntry:
    """The "Blog" entry, which is added where no toctree names the index."""

    def __init__(self) -> None:
        self.needs_entry = False

    def inputs(self, app: Sphinx) -> dict[str, object]:
        """Every page shows the sidebar, yet Sphinx rewrites none of them when it changes."""
        env = app.env
        if not website_builder(app):
            return {}
        toctrees = list(_reachable_toctrees(env))
        names = [env.config.root_doc, *(name for tree in toctrees for _, name in tree["entries"])]
        is_placed = {layout(env).index, introduction(env)}.intersection(names)
        self.needs_entry = has_blog(env) and not is_placed
        shown = (
            self.needs_entry and layout(env).prefixes,
            [
                [tree.get(key) for key in ("caption", "entries", "hidden", "numbered", "maxdepth")]
                for tree in toctrees
            ],
            [env.titles[name].pformat() for name in names if name in env.titles],
        )
        return dict.fromkeys(env.all_docs, digest_of(shown))

    def add_entry(
        self, app: Sphinx, page: str, template: str, context: dict[str, Any], doctree: object
    ) -> None:
        if self.needs_entry and (toctree := context.get("toctree")):
            entry = _entry(app, page, "sidebar.html")
            context["toctree"] = lambda **options: entry + toctree(**options)

    def add_to_header(
        self, app: Sphinx, page: str, template: str, context: dict[str, Any], doctree: object
    ) -> None:
        """PyData's theme shows the top of the site in its header, without asking ``toctree``."""
        if self.needs_entry and (links := context.get(_PYDATA_HEADER)):
            entry = _entry(app, page, "pydata-entry.html")
            context[_PYDATA_HEADER] = lambda *args, **options: entry + links(*args, **options)


def _entry(app: Sphinx, page: str, template: str) -> str:
    blog, lang = layout(app.env), language_of(app.env, page)
    return fill(
        app.env,
        template,
        lang,
        title=translate(TITLE, lang),
        href=app.builder.get_relative_uri(page, blog.index) or "#",
        is_current=blog.prefix_of(page) is not None,
    )


def _mark_placed_entry(
    app: Sphinx, page: str, template: str, context: dict[str, Any], doctree: object
) -> None:
    """A post is in no toctree, so the entry of the index stands for it in Furo's sidebar."""
    blog, tree = layout(app.env), context.get("furo_navigation_tree", "")
    if not tree or "current-page" in tree or blog.prefix_of(page) is None:
        return
    href = re.escape(app.builder.get_relative_uri(page, blog.index))
    entry = rf'(<li class="toctree-l\d+[^"]*)("><a class="reference internal" href="{href}">)'
    context["furo_navigation_tree"] = re.sub(entry, r"\1 current current-page\2", tree, count=1)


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
        return href, text, text_lang, status_label(status, lang)

    shown = _groups_on(env, page)
    groups = [(translate(name, lang), map(entry, links)) for name, links in shown.items()]
    context["furo_navigation_tree"] += fill(env, "blog-sidebar.html", lang, groups=groups)


def register(app: Sphinx) -> None:
    entry = _BlogEntry()
    app.connect(PAGE_INPUTS, entry.inputs)
    pipeline.DECORATE_PAGE.connect(app, entry.add_entry)
    pipeline.EXTEND_HEADER.connect(app, entry.add_to_header)
    pipeline.MARK_SIDEBAR.connect(app, _mark_placed_entry)
    app.connect(PAGE_INPUTS, _inputs)
    pipeline.LIST_BLOG_IN_SIDEBAR.connect(app, _extend)
