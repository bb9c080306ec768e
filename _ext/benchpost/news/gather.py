"""Put together the news of a site, once in each build."""

from __future__ import annotations

import posixpath
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import unquote

from sphinx.util.logging import getLogger
from sphinx.util.nodes import clean_astext

from benchpost.core import pipeline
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
from benchpost.util.docnames import FOLDER_PAGES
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
    (entries, problems), found = _news_yml(env), catalogue(env)
    posts = {post.docname: _item_of(env, post) for post in found.everything}
    merger = Merger(posts, partial(_locate, env), partial(_title_of, env), problems)
    items = merger.items(entries)
    if env.config.benchpost_preview:
        now = Surveyor(env).now
        items = [_with_status(env, item, now) for item in items]
    return News(tuple(items), posts, found, normalise(env.config.language))


def problems(env: BuildEnvironment) -> list[Problem]:
    """What is wrong with ``news.yml``, in the order of its lines."""
    news(env)  # Merging finds the dead links.
    path = news_file(env)
    unique = dict.fromkeys(replace(problem, path=path) for problem in _news_yml(env)[1])
    return sorted(unique, key=lambda problem: problem.line or 1)


@known_from(Phase.CATALOGUE)
def _news_yml(env: BuildEnvironment) -> tuple[tuple[Entry, ...], list[Problem]]:
    if not (path := news_file(env)).exists():
        return (), []
    try:
        text = files.read_text(path, MAX_MEGABYTES)
    except InputError as error:
        return (), [error.problem]
    blog = Surveyor(env)
    entries, problems = read_entries(text, blog.directory)
    return tuple(_publish(env, entries, blog.now, problems)), problems


def _read(app: Sphinx, env: BuildEnvironment) -> None:
    _news_yml(env)  # Now, as it adds pictures to the site.


def _publish(
    env: BuildEnvironment, entries: Iterable[Entry], now: datetime, problems: list[Problem]
) -> Iterator[Entry]:
    """The entries that are due, with their pictures added to the site."""
    for entry in entries:
        if entry.date and entry.date.is_after(now) and not env.config.benchpost_preview:
            place = f"{news_file(env).name}:{entry.fields.line}"
            logger.info("%s is withheld: it is dated %s", place, entry.date.isoformat())
            continue
        _, link, _ = parts_of(entry)
        if reason := _why_withheld(env, link):  # Its title would give the post away.
            message = f'the entry is withheld with "{link}": {reason}'
            remedy = "publish that page, or date the entry for the day that you will"
            line = entry.fields.line_of("link" if entry.link else "text")
            problems.append(Problem(Kind.NEWS, message, remedy, line))
            continue
        try:
            image = entry.image and pictures.adopt(env, OWNER, entry.image)
        except InputError as error:
            image = ""
            line = entry.fields.line_of("image")
            problems.append(replace(error.problem, line=line))
        yield replace(entry, image=image, items=tuple(_publish(env, entry.items, now, problems)))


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
    status = min(found - {"published"}, default=item.status)  # "draft" wins over "scheduled".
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
    pipeline.READ_NEWS.connect(app, _read)
    pipeline.CHECK_LINKS_OUTSIDE_PAGES.connect(app, _check)
