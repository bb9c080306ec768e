"""Collect a site's news once in each build: read ``news.yml``, withhold, and merge with posts."""

from __future__ import annotations

import posixpath
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import unquote

from sphinx.util.logging import getLogger
from sphinx.util.nodes import clean_astext

from benchpost.blog.cards import target_of
from benchpost.blog.catalogue import catalogue
from benchpost.core import compat
from benchpost.core.pages import OutsideLink
from benchpost.core.pipeline import Phase
from benchpost.core.reporting import report
from benchpost.core.state import known_from
from benchpost.news.entries import read_entries
from benchpost.news.items import Item, Merger, parts_of
from benchpost.news.query import News
from benchpost.pictures.sources import add_named_picture
from benchpost.site.links.index import addresses
from benchpost.site.links.targets import Attachment, Dead, External, Page, attach, locate
from benchpost.site.survey import Surveyor, page_header, page_status, survey
from benchpost.util import files
from benchpost.util.dates import doubt_about_zone
from benchpost.util.docnames import FOLDER_PAGES
from benchpost.util.inline import spans
from benchpost.util.languages import normalise
from benchpost.util.problems import InputError, Kind, Problem
from benchpost.util.urls import is_web_address

if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator
    from datetime import datetime

    from sphinx.application import Sphinx
    from sphinx.builders import Builder
    from sphinx.environment import BuildEnvironment

    from benchpost.news.entries import NewsEntry
    from benchpost.site.links.targets import Target
    from benchpost.site.posts import Post

logger = getLogger(__name__)

MAX_MEGABYTES = 1
OWNER = "<benchpost-news>"
"""A placeholder docname in the source folder's root, since ``news.yml`` is not a document."""


def news_file(env: BuildEnvironment) -> Path:
    """The path of ``news.yml`` or ``news.yaml``, which may not exist."""
    usual, other = Path(env.srcdir, "news.yml"), Path(env.srcdir, "news.yaml")
    return other if other.exists() and not usual.exists() else usual


@known_from(Phase.RESOLVE)
def news(env: BuildEnvironment) -> News:
    """The site's news: its posts, merged with the entries of ``news.yml``."""
    written, found = _news_yml(env), catalogue(env)
    posts = {post.docname: _item_of(env, post) for post in found.everything}
    merger = Merger(posts, partial(_locate, env), partial(_title_of, env), written.problems)
    items = merger.items(written.published)
    if env.config.benchpost_preview:
        now = Surveyor(env).now
        items = [_with_status(env, item, now) for item in items]
    return News(tuple(items), posts, found, normalise(env.config.language))


def problems(env: BuildEnvironment) -> list[Problem]:
    """What is wrong with ``news.yml``, in the order of its lines."""
    news(env)  # Merging finds the dead links.
    path = news_file(env)
    unique = dict.fromkeys(replace(problem, path=path) for problem in _news_yml(env).problems)
    return sorted(unique, key=lambda problem: problem.line or 1)


@dataclass
class _NewsFile:
    published: tuple[NewsEntry, ...] = ()
    withheld: list[NewsEntry] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)


@known_from(Phase.CATALOGUE)
def _news_yml(env: BuildEnvironment) -> _NewsFile:
    result = _NewsFile()
    if (path := news_file(env)).exists():
        blog = Surveyor(env)
        try:
            text = files.read_text(path, MAX_MEGABYTES)
            entries, result.problems = read_entries(text, blog.directory, blog.now)
        except InputError as error:
            entries, result.problems = (), [error.problem]
        result.published = tuple(_publish(env, entries, blog.now, result))
    return result


def _publish(
    env: BuildEnvironment, entries: Iterable[NewsEntry], now: datetime, result: _NewsFile
) -> Iterator[NewsEntry]:
    """The entries that are due and are no drafts. The others are added to ``result``."""
    for entry in entries:
        reason = "it is a draft" if entry.is_draft else ""
        if not reason and entry.date and entry.date.is_after(now):
            reason = f"it is dated {entry.date.isoformat()}"
            if entry.date.depends_on_zone(now):
                doubt, line = doubt_about_zone(entry.date), entry.fields.line_of("date")
                message = f"the entry is withheld: {doubt.message}"
                result.problems.append(Problem(Kind.NEWS, message, doubt.remedy, line))
        _, link, _ = parts_of(entry)
        if reason and not env.config.benchpost_preview:
            logger.info("%s:%s is withheld: %s", news_file(env).name, entry.fields.line, reason)
            result.withheld.append(entry)
        elif reason := _why_withheld(env, link):  # Its title would reveal the post.
            message = f'the entry is withheld with "{link}": {reason}'
            remedy = "publish that page, or add 'draft: true' to the entry"
            line = entry.fields.line_of("link" if entry.link else "text")
            result.problems.append(Problem(Kind.NEWS, message, remedy, line))
            result.withheld.append(entry)
        else:
            yield replace(entry, items=tuple(_publish(env, entry.items, now, result)))


def _hrefs(entries: Iterable[NewsEntry]) -> Iterator[str]:
    for entry in entries:
        yield from filter(None, (entry.link, entry.image))
        yield from (span.href for span in spans(entry.text, "a"))
        yield from _hrefs(entry.items)


def outside_links(app: Sphinx) -> list[OutsideLink]:
    """The links and pictures of all entries, which help to decide what is published."""
    found = _news_yml(app.env)
    return [
        *(OutsideLink(OWNER, href) for href in _hrefs(found.published)),
        *(OutsideLink(OWNER, href, is_withheld=True) for href in _hrefs(found.withheld)),
    ]


def add_pictures(app: Sphinx, env: BuildEnvironment) -> None:
    """Add the pictures of the published entries to the site."""

    def with_picture(entry: NewsEntry) -> NewsEntry:
        try:
            image = entry.image and add_named_picture(env, OWNER, entry.image)
        except InputError as error:
            image = ""
            found.problems.append(replace(error.problem, line=entry.fields.line_of("image")))
        return replace(entry, image=image, items=tuple(map(with_picture, entry.items)))

    found = _news_yml(env)
    found.published = tuple(map(with_picture, found.published))


def _why_withheld(env: BuildEnvironment, href: str) -> str:
    known = addresses(env.config)
    written = unquote(href.partition("#")[0].partition("?")[0])
    readings = (known.site_path(href), known.source_path(href), *known.without_prefix(written))
    paths = (posixpath.normpath(path).lstrip("/") for path in (written, *readings) if path)
    names = (
        name
        for path in paths
        for name in (posixpath.splitext(path)[0], path, *(f"{path}/{n}" for n in FOLDER_PAGES))
    )
    return next(filter(None, map(survey(env).withheld.get, names)), "") if href else ""


def _item_of(env: BuildEnvironment, post: Post) -> Item:
    target = target_of(env, post)
    return Item(
        label=(post.title,),
        target=target.instead if isinstance(target, Dead) else target,
        date=post.date,
        tags=post.tags,
        authors=post.authors,
        lang=post.lang,
        image=post.image,
        pinned=post.pinned,
        post=post,
        is_post=True,
    )


def _with_status(env: BuildEnvironment, item: Item, now: datetime) -> Item:
    targets = (item.target, *item.links.values())
    found = {page_status(env, target.name) for target in targets if isinstance(target, Page)}
    if item.post:
        found.add(item.post.status)
    if item.date and item.date.is_after(now):
        found.add("scheduled")
    found = {*found, item.status} - {"published"}
    status = min(found, default=item.status)  # "draft" wins over "scheduled".
    nested = tuple(_with_status(env, each, now) for each in item.items)
    return replace(item, status=status, items=nested)


def _locate(env: BuildEnvironment, href: str) -> Target:
    # A bare "#part" means the home page, which is where such a list is usually kept.
    return locate(env, env.config.root_doc if href.startswith("#") else OWNER, href)


def _title_of(env: BuildEnvironment, target: Target) -> str:
    title = env.titles.get(target.name) if isinstance(target, Page) else None
    return clean_astext(title) if title else ""


def check_news(app: Sphinx, env: BuildEnvironment) -> list[str]:
    """Report the problems of ``news.yml``, and publish the files that it links to."""
    env.dlfiles.purge_doc(OWNER)
    if not news_file(env).exists():
        return []
    for problem in problems(env):
        report(env, problem)
    # The README and the feed link to these even if no page does.
    for item in (each for entry in news(env).entries for each in entry.walk()):
        for target in (item.target, *item.links.values()):
            if isinstance(target, Attachment):
                attach(env, OWNER, target)
    return []


def _external_links(env: BuildEnvironment) -> Iterator[tuple[str, Path, int]]:
    for name, item in news(env).posts.items():
        if isinstance(item.target, External):
            line = page_header(env, name).fields.line_of("link")
            yield item.target.url, Path(env.doc2path(name)), line
    path = news_file(env)
    for item in (each for entry in news(env).entries for each in entry.walk()):
        targets = (item.target, *item.links.values())
        urls = [target.url for target in targets if isinstance(target, External)]
        urls += [item.image] if is_web_address(item.image) and not item.post else []
        yield from ((url, path, item.line_number) for url in urls)


def add_to_linkcheck(app: Sphinx, builder: Builder) -> None:
    """Give Sphinx's ``linkcheck`` the links of all news, whether or not a page shows them."""
    if builder.name != "linkcheck":
        return
    from sphinx.builders.linkcheck import CheckExternalLinksBuilder, Hyperlink

    assert isinstance(builder, CheckExternalLinksBuilder)
    for written, path, line in _external_links(app.env):
        url = app.emit_firstresult("linkcheck-process-uri", written) or written
        name = compat.name_as_source(app.env, path)
        builder.hyperlinks.setdefault(url, Hyperlink(url, name, app.env.doc2path(name), line))
