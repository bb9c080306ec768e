"""The steps of an import, in order. None writes anything."""

from __future__ import annotations

from typing import TYPE_CHECKING

from benchpost import starter
from benchpost.importer import (
    bodies,
    leftovers,
    listings,
    metadata,
    news,
    newsdata,
    places,
    posts,
    settings,
)
from benchpost.importer.jekyll.config import Config
from benchpost.importer.jekyll.data import read_data_files
from benchpost.importer.jekyll.reader import Reader
from benchpost.importer.links import Links
from benchpost.importer.model import Site, text_at
from benchpost.importer.navigation import Navigation
from benchpost.importer.output import as_yaml
from benchpost.importer.repository import Repository

if TYPE_CHECKING:
    from pathlib import Path

REPORT = "import-report.txt"


def plan(source: Path) -> Site:
    """The new site. Raises ``InputError`` if ``_config.yml`` cannot be read."""
    site = Site(source.resolve())
    config = Config.find(site)
    if config.path:
        Reader(site, config).read()
    for page in [*site.pages, *site.unpublished]:
        metadata.translate(page, config)
    posts.read_github_posts(site)
    repository = Repository.find(site, config)
    data_files = read_data_files(site, config)
    newsdata.find_announcements(site, config, data_files)

    places.assign(site)
    listings.replace_listings(site, config)
    posts.merge_pointers(site, Links(site, config, repository))
    links = Links(site, config, repository)
    variables = bodies.convert(site, config, links, data_files)
    found = news.collect(site, links, variables)
    posts.keep_dates(site, found.announced)
    for page in site.pages:
        page.body = links.rewrite(page, page.body)
        for key in ("image", "link"):
            if target := text_at(page.fields, key):
                page.fields[key] = links.target(page, target)
    listings.show_latest_posts(site, config)
    Navigation(site, config, links).build(data_files)
    if config.path:
        leftovers.note_all(site, config, data_files)
    places.drop_clashing_urls(site)

    site.texts |= starter.project_files()
    site.texts["conf.py"] = settings.conf_py(site, config, repository, variables)
    if found.entries:
        site.texts["news.yml"] = as_yaml(found.entries)
    if authors := metadata.authors(site, config, data_files):
        site.texts["authors.yml"] = as_yaml(authors)
    site.notes = sorted(set(site.notes))
    if site.notes:
        site.texts[REPORT] = "".join(f"{note}\n" for note in site.notes)
    return site
