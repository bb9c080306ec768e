"""The blog in the navigation: its entry, and the home page's sidebar if it is all there is."""

from __future__ import annotations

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


@known_from(Phase.RESOLVE)
def needs_entry(env: BuildEnvironment) -> bool:
    """Whether the navigation gains "Blog", as no toctree names the index."""
    listed = {name for tree in _reachable_toctrees(env) for _, name in tree["entries"]}
    is_placed = {layout(env).index, introduction(env)} & {env.config.root_doc, *listed}
    return has_blog(env) and not is_placed


def _navigation_inputs(app: Sphinx) -> dict[str, object]:
    """Every page shows the navigation, yet Sphinx rewrites none of them when it changes."""
    env = app.env
    if not website_builder(app):
        return {}
    toctrees = list(_reachable_toctrees(env))
    names = [env.config.root_doc, *(name for tree in toctrees for _, name in tree["entries"])]
    keys = ("parent", "caption", "entries", "hidden", "numbered", "maxdepth")
    shown = (
        needs_entry(env) and layout(env).prefixes,
        [[tree.get(key) for key in keys] for tree in toctrees],
        [env.titles[name].pformat() for name in names if name in env.titles],
    )
    return dict.fromkeys(env.all_docs, digest_of(shown))


def _add_entry(app: Sphinx, page: str, template: str, context: dict[str, Any], _: object) -> None:
    if website_builder(app) and needs_entry(app.env) and (toctree := context.get("toctree")):
        entry = _entry(app, page, "sidebar.html")
        context["toctree"] = lambda **options: entry + toctree(**options)


def _add_to_header(
    app: Sphinx, page: str, template: str, context: dict[str, Any], _: object
) -> None:
    """PyData's theme shows the top of the site in its header, without asking ``toctree``."""
    if website_builder(app) and needs_entry(app.env) and (links := context.get(_PYDATA_HEADER)):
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
    recent = [
        (cards.target_of(env, one), one.title, one.lang, one.status)
        for one in posts.posts[:RECENT_POSTS]
    ]
    found: dict[str, list[_Link]] = {translatable("Recent posts"): recent}
    for heading, (page, groups, slugs) in kinds.items():
        found[heading] = [(Page(page(slug)), groups[slug].name, "", "published") for slug in slugs]
    return {heading: links for heading, links in found.items() if links}


def _home_inputs(app: Sphinx) -> dict[str, object]:
    groups = _groups(app.env) if is_website(app.builder) else {}
    return {app.config.root_doc: groups} if groups else {}


def blog_links(app: Sphinx, page: str) -> str:
    """Recent posts, tags, authors and years, for the home page of a site that is only a blog."""
    env = app.env
    if page != env.config.root_doc or not _groups(env):
        return ""
    lang, url = language_of(env, page), partial(uri_if_any, app.builder, page)

    def entry(link: _Link) -> tuple[str, str, str, str]:
        target, text, text_lang, status = link
        return url(target) or "#", text, text_lang, status_label(status, lang)

    groups = [(translate(name, lang), map(entry, links)) for name, links in _groups(env).items()]
    return fill(env, "blog-sidebar.html", lang, groups=groups)


def register(app: Sphinx) -> None:
    app.connect(PAGE_INPUTS, _navigation_inputs)
    app.connect(PAGE_INPUTS, _home_inputs)
    pipeline.DECORATE_PAGE.connect(app, _add_entry)
    pipeline.EXTEND_HEADER.connect(app, _add_to_header)
