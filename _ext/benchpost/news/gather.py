"""Put together the news of a site, once in each build."""

from __future__ import annotations

import posixpath
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import unquote

from sphinx.util.logging import getLogger
from sphinx.util.nodes import clean_astext

from benchpost.core import pipeline
from benchpost.core.pages import OUTSIDE_LINKS, OutsideLink
from benchpost.core.pipeline import Phase
from benchpost.core.reporting import report
from benchpost.core.state import known_from
from benchpost.news.entries import read_entries
from benchpost.news.merge import Merger, parts_of
from benchpost.news.model import Item
from benchpost.news.query import News
from benchpost.site import pictures
from benchpost.site.cards import page_status, target_of
from benchpost.site.links.index import addresses
from benchpost.site.links.targets import Attachment, Dead, Page, attach, locate
from benchpost.site.posts import catalogue
from benchpost.site.survey import Surveyor, survey
from benchpost.util import files
from benchpost.util.dates import doubt_about_zone
from benchpost.util.docnames import FOLDER_PAGES
from benchpost.util.inline import spans
from benchpost.util.languages import normalise
from benchpost.util.problems import InputError, Kind, Problem

if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator
    from datetime import datetime

    from sphinx.application import Sphinx
    from sphinx.environment import BuildEnvironment

    from benchpost.news.entries import Entry
    from benchpost.site.links.targets import Target
    from benchpost.site.model import Post

logger = getLogger(__name__)

MAX_MEGABYTES = 1
OWNER = "<benchpost-news>"
"""Stands for a page at the root of the source folder, since ``news.yml`` is no document."""


def news_file(env: BuildEnvironment) -> Path:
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
    published: tuple[Entry, ...] = ()
    withheld: list[Entry] = field(default_factory=list)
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
    env: BuildEnvironment, entries: Iterable[Entry], now: datetime, result: _NewsFile
) -> Iterator[Entry]:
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
        elif reason := _why_withheld(env, link):  # Its title would give the post away.
            message = f'the entry is withheld with "{link}": {reason}'
            remedy = "publish that page, or add 'draft: true' to the entry"
            line = entry.fields.line_of("link" if entry.link else "text")
            result.problems.append(Problem(Kind.NEWS, message, remedy, line))
            result.withheld.append(entry)
        else:
            yield replace(entry, items=tuple(_publish(env, entry.items, now, result)))


def _hrefs(entries: Iterable[Entry]) -> Iterator[str]:
    for entry in entries:
        yield from filter(None, (entry.link, entry.image))
        yield from (span.href for span in spans(entry.text, "a"))
        yield from _hrefs(entry.items)


def _links(app: Sphinx) -> list[OutsideLink]:
    found = _news_yml(app.env)
    return [
        *(OutsideLink(OWNER, href) for href in _hrefs(found.published)),
        *(OutsideLink(OWNER, href, is_withheld=True) for href in _hrefs(found.withheld)),
    ]


def _add_pictures(app: Sphinx, env: BuildEnvironment) -> None:
    def with_picture(entry: Entry) -> Entry:
        try:
            image = entry.image and pictures.adopt(env, OWNER, entry.image)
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


def _check(app: Sphinx, env: BuildEnvironment) -> list[str]:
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


def register(app: Sphinx) -> None:
    pipeline.READ_NEWS.connect(app, _add_pictures)
    app.connect(OUTSIDE_LINKS, _links)
    pipeline.CHECK_LINKS_OUTSIDE_PAGES.connect(app, _check)
