"""What a post's page shows around its text.

It is added as finished HTML, so it stays out of the search index, the feeds and the PDF.
"""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING, Any
from urllib.parse import quote

from markupsafe import Markup
from sphinx.util.logging import suppress_logging
from sphinx.util.osutil import relative_uri

from benchpost.blog import cards
from benchpost.blog.catalogue import catalogue
from benchpost.blog.citation import Citation
from benchpost.blog.neighbours import Neighbours, find_neighbours
from benchpost.blog.rendering import add_below_title
from benchpost.core import pipeline
from benchpost.core.builders import website_builder
from benchpost.core.compat import is_set_by_user
from benchpost.core.ledger import PAGE_INPUTS
from benchpost.core.pages import BYLINE_LINKS, language_of
from benchpost.core.pipeline import Phase
from benchpost.core.settings import site_url
from benchpost.core.state import known_from
from benchpost.core.templates import fill
from benchpost.site.layout import layout
from benchpost.site.links.targets import locate, uri_if_any
from benchpost.site.posts import slug, status_label
from benchpost.site.survey import survey
from benchpost.util.languages import own_name

if TYPE_CHECKING:
    from docutils import nodes
    from sphinx.application import Sphinx
    from sphinx.environment import BuildEnvironment

    from benchpost.site.posts import Post


_VALUES = "benchpost_post_values"


@known_from(Phase.RESOLVE)
def neighbours(env: BuildEnvironment) -> dict[str, Neighbours]:
    """The older, newer and related posts of each post."""
    return find_neighbours(catalogue(env))


def _values(app: Sphinx, post: Post) -> dict[str, Any]:
    env, builder, blog = app.env, app.builder, layout(app.env)
    here, base = builder.get_target_uri(post.docname), site_url(app.config)
    url = partial(builder.get_relative_uri, post.docname)
    href = partial(uri_if_any, builder, post.docname)

    def entry(other: Post | None) -> tuple[str, str, str, str] | None:
        if not other:
            return None
        label = status_label(other.status, post.lang)
        return other.title, href(cards.target_of(env, other)), other.lang, label

    near = neighbours(env)[post.docname]
    versions = sorted(catalogue(env).versions(post), key=lambda one: (one.original, one.lang))
    files = [link for links in app.emit(BYLINE_LINKS, post) for link in links]
    pdf = next((base + quote(path) for _, path in files if base and path.endswith(".pdf")), "")
    project = app.config.project if is_set_by_user(app.config, "project") else ""
    owner = app.config.author if is_set_by_user(app.config, "author") else project
    citation = Citation(post, project, owner, base and base + here, pdf)
    return {
        "post": post,
        "standfirst": _standfirst(app, post),
        "page_url": base and base + here,
        "status": status_label(post.status, post.lang),
        "authors": [(author, url(blog.author(author.slug))) for author in post.authors],
        "tags": [(tag, url(blog.tag(slug(tag)))) for tag in post.tags],
        "files": [(label, relative_uri(here, quote(path))) for label, path in files],
        "elsewhere": post.elsewhere and href(locate(env, post.docname, post.elsewhere)),
        "languages": [
            (
                one.lang,
                own_name(one.lang),
                "" if one is post else href(cards.target_of(env, one)),
                status_label(one.status, post.lang) if one.status != post.status else "",
            )
            for one in versions
            if post.translations
        ],
        "alternates": _alternates(app, post, [one for one in versions if not one.link]),
        "older": entry(near.older),
        "newer": entry(near.newer),
        "related": [entry(other) for other in near.related],
        "bibtex": citation.bibtex(),
        "scholar_tags": citation.scholar_tags() if post.status == "published" else [],
    }


def _standfirst(app: Sphinx, post: Post) -> Markup:
    """The summary, below the title. Only Benchpost's look has a place for it."""
    builder = website_builder(app)
    if not (builder and post.has_standfirst and app.config.html_theme == "furo"):
        return Markup()
    with suppress_logging():  # The catalogue has reported what is wrong with a summary.
        (line,) = cards.Cards(builder, post.docname).summary(post)
        line["classes"] = ["bp-standfirst"]
        return Markup(builder.render_partial(line)["fragment"])


def _alternates(app: Sphinx, post: Post, versions: list[Post]) -> list[tuple[str, str]]:
    if len(versions) < 2:
        return []
    base, builder = site_url(app.config), app.builder

    def address(name: str) -> str:
        if base:
            return base + builder.get_target_uri(name)
        own = builder.get_target_uri(name).rpartition("/")[2] or "./"
        return builder.get_relative_uri(post.docname, name) or own

    pairs = [(one.lang, address(one.docname)) for one in versions]
    return [*pairs, ("x-default", pairs[0][1])]


def _shown(app: Sphinx, post: Post) -> object:
    """What ``_values`` depends on. This is asked of every post on every build, so makes no URL."""
    env = app.env
    near = neighbours(env)[post.docname]
    others = (near.older, near.newer, *near.related, *catalogue(env).versions(post)[1:])
    return (
        cards.card_inputs(env, post) if post.has_standfirst else post.digest,
        [one and (one.title, one.lang, one.status, cards.target_of(env, one)) for one in others],
        post.elsewhere and locate(env, post.docname, post.elsewhere),
        [list(links) for links in app.emit(BYLINE_LINKS, post)],
    )


def _inputs(app: Sphinx) -> dict[str, object]:
    posts = catalogue(app.env).everything if website_builder(app) else ()
    return {post.docname: _shown(app, post) for post in posts if not post.link}


def _add_byline(app: Sphinx, doctree: nodes.document, page: str) -> None:
    env = app.env
    if not website_builder(app):
        return
    if post := catalogue(env).by_docname.get(page):
        values = doctree[_VALUES] = _values(app, post)
        add_below_title(doctree, fill(env, "byline.html", post.lang, **values))
    elif page in survey(env).drafts:
        lang, is_unlinked = language_of(env, page), page in survey(env).unlinked
        status = status_label("draft", lang)
        notice = fill(env, "notice.html", lang, status=status, is_unlinked=is_unlinked)
        add_below_title(doctree, notice)


def _add_footer(
    app: Sphinx, page: str, template: str, context: dict[str, Any], doctree: nodes.document | None
) -> None:
    if doctree is None or not (values := doctree.get(_VALUES)):
        return
    render = partial(fill, app.env, **values)
    lang = context["language"] = values["post"].lang
    context["body"] += render("footer.html", lang)
    if not app.config.benchpost_preview:
        context["body"] += render("comments.html", lang)
    context["metatags"] = context.get("metatags", "") + render("post-head.html", lang)


def register(app: Sphinx) -> None:
    app.connect(PAGE_INPUTS, _inputs)
    pipeline.ADD_BELOW_TITLE.connect(app, _add_byline)
    pipeline.DECORATE_PAGE.connect(app, _add_footer)
