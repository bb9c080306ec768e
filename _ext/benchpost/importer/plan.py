"""The steps of an import, in order. None writes anything."""

from __future__ import annotations

import posixpath
from typing import TYPE_CHECKING
from urllib.parse import unquote

from benchpost import starter
from benchpost.importer import (
    dropped,
    listings,
    macros,
    metadata,
    news,
    places,
    posts,
    settings,
    withheld,
)
from benchpost.importer.generator import Generator
from benchpost.importer.links import Links
from benchpost.importer.model import BLOG, Page, Site, text_at
from benchpost.importer.navigation import Navigation
from benchpost.importer.output import as_yaml
from benchpost.importer.recognise import find_sites
from benchpost.importer.repository import Repository
from benchpost.util.urls import ABSOLUTE

if TYPE_CHECKING:
    from pathlib import Path

REPORT = "import-report.txt"


def plan(source: Path) -> Site:
    """The new site. Raises ``InputError`` if the old one's settings cannot be read."""
    site = Site(source.resolve())
    sites = find_sites(site)
    kind, path = next(iter(sites), (Generator, ""))
    for other, file in sites[1:]:
        text = f"only the {kind.name} site of {path} is imported, not this {other.name} site"
        site.note(file, "left_out", f"{text}; to import it instead, name its folder")
    generator = kind(site, path)
    generator.read()
    if not (generator.reads_blog_folder and f"{BLOG}/".startswith(generator.profile.folder)):
        posts.read_github_posts(site)
    withheld.enforce(site)
    repository = Repository.find(site, generator.profile)

    places.assign(site)
    listings.keep_addresses(site, generator)
    posts.merge_pointers(site, Links(site, generator, repository))
    links = Links(site, generator, repository)
    variables = generator.convert(links)
    found = news.collect(site, links, variables)
    posts.keep_dates(site, found.announced)
    withheld.resolve_unlisted(site, links.linked_pages())
    for page in site.pages:
        page.body = links.rewrite(page, page.body)
        for key in ("image", "link"):
            if target := text_at(page.fields, key):
                page.fields[key] = links.target(page, target)
        _drop_missing_image(site, page)
    if not generator.has_toctrees:
        listings.show_latest_posts(site, generator)
        Navigation(site, generator, links).build()
    macros.carry_over(site, generator.profile)
    generator.note_leftovers()
    dropped.note_host_redirects(site, generator.profile.path)
    metadata.note_author_details(site)
    places.drop_clashing_urls(site)

    site.texts |= starter.project_files()
    site.texts["conf.py"] = settings.conf_py(site, links, variables)
    if found.entries:
        site.texts["news.yml"] = as_yaml(found.entries)
    if authors := generator.authors():
        site.texts["authors.yml"] = as_yaml(authors)
    site.notes = site.report()
    if site.notes:
        site.texts[REPORT] = "".join(f"{note}\n" for note in site.notes)
    return site


def _drop_missing_image(site: Site, page: Page) -> None:
    """Themes looked for these in folders of their own. The post's first picture stands in."""
    image = unquote(text_at(page.fields, "image"))
    if not image or ABSOLUTE.match(image) or image[0] in "/{" or not page.collection:
        return
    path = posixpath.normpath(posixpath.join("/", posixpath.dirname(page.dest), image))[1:]
    if not any(asset.dest in (path, image) for asset in site.assets.values()):
        del page.fields["image"]
        text = "the picture that its front matter names is not found; set 'image:' to its path"
        site.tally(page.source, "image", text)
