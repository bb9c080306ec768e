"""Find out which generator built a site, and run the steps of its import. None writes anything."""

from __future__ import annotations

import posixpath
from functools import partial
from typing import TYPE_CHECKING
from urllib.parse import unquote

from benchpost import starter
from benchpost.importer import (
    conf_py,
    leftovers,
    listings,
    metadata,
    news,
    places,
    posts,
    tex_macros,
    withheld,
)
from benchpost.importer.ablog.generator import ABlog
from benchpost.importer.addresses import find_addresses
from benchpost.importer.built.authority import OldSite
from benchpost.importer.built.unknown import UnknownGenerator
from benchpost.importer.data import text_at
from benchpost.importer.docusaurus.generator import Docusaurus
from benchpost.importer.generator import Generator
from benchpost.importer.hugo.generator import Hugo
from benchpost.importer.jekyll.generator import Jekyll
from benchpost.importer.links import Links
from benchpost.importer.markup import custom_elements
from benchpost.importer.mkdocs.generator import MkDocs
from benchpost.importer.model import BLOG, ImportedPage, Site
from benchpost.importer.navigation import Navigation
from benchpost.importer.output import as_yaml
from benchpost.importer.patterns import PatternError
from benchpost.importer.repository import Repository
from benchpost.util.problems import InputError, Kind, Problem
from benchpost.util.urls import ABSOLUTE

if TYPE_CHECKING:
    from pathlib import Path

    from benchpost.diff.sites import BuiltSite

GENERATORS: tuple[type[Generator], ...] = (Hugo, Docusaurus, MkDocs, ABlog, Jekyll)

# Settings may lie two folders down, and Hugo's two further, in config/_default.
_PLACES = ("*.*", "*/*.*", "*/*/*.*", "*/config/_default/*.*")
_NOT_THE_SITE = frozenset({"node_modules", "themes", "vendor", "venv", "tests", "examples"})


def find_sites(site: Site) -> list[tuple[type[Generator], str]]:
    """Each site's generator and settings file, the likeliest first."""
    paths = (path.relative_to(site.root) for place in _PLACES for path in site.root.glob(place))
    sources = [
        path.as_posix()
        for path in sorted(paths)
        if not any(name in _NOT_THE_SITE or name.startswith(".") for name in path.parts)
    ]
    found = [
        (generator, source)
        for generator in GENERATORS
        for source in sources
        if generator.is_settings_file(site, source) and site.holds(source)
    ]

    def unlikeliness(candidate: tuple[type[Generator], str]) -> tuple[bool, int]:
        # A _config.yml alone may be left from GitHub Pages' theme chooser.
        folder = _folder_of(candidate[1])
        has_posts = candidate[0] is Jekyll and site.holds(posixpath.join(folder, "_posts"))
        return not has_posts, len(folder.split("/")) if folder else 0

    # A site may have several settings files.
    folders = {(one[0], _folder_of(one[1])): one for one in found}
    return sorted(folders.values(), key=unlikeliness)


def _folder_of(settings_file: str) -> str:
    return posixpath.dirname(settings_file.replace("config/_default/", ""))


REPORT = "import-report.txt"


def _read_sources(site: Site) -> Generator:
    sites = find_sites(site)
    kind, path = next(iter(sites), (Generator, ""))
    for other, file in sites[1:]:
        text = f"only the {kind.name} site of {path} is imported, not this {other.name} site"
        site.note(file, "left_out", f"{text}; to import it instead, name its folder")
    try:
        generator = kind(site, path)
        generator.read()
    except PatternError as error:
        message = f"a pattern that decides what is published cannot be used: {error}"
        problem = Problem(Kind.SETTING, message, "correct or simplify it", 1, site.root / path)
        raise InputError(problem) from error
    return generator


def _read_served_sources(site: Site, old: OldSite) -> Generator:
    """Read the site with its generator's reader, or as plain Markdown if that finds more pages."""
    plain = UnknownGenerator(Site(site.root), old)
    plain.read()
    plain_matches = old.matches
    known = _read_sources(site)
    old.match_pages(site)
    if not (old.matches or plain_matches):
        message = f"no page in this folder has the text of a source in {site.root}"
        remedy = "build the old site from those sources, and name its output"
        raise InputError(Problem(Kind.SETTING, message, remedy, 1, old.built.folder))
    if 2 * len(old.matches) > len(plain_matches):
        return known
    old.matches = plain_matches
    return plain


def plan_import(source: Path, built: BuiltSite | None = None) -> Site:
    """Plan the new site. Raises ``InputError`` if the old one's settings cannot be read."""
    site, old = Site(source.resolve()), built and OldSite(built)
    generator = _read_served_sources(site, old) if old else _read_sources(site)
    site = generator.site
    if not (generator.reads_blog_folder and f"{BLOG}/".startswith(generator.profile.folder)):
        posts.read_github_posts(site)
    if old:
        old.enforce(site, generator.profile)
    withheld.enforce(site)
    repository = Repository.find(site, generator.profile)

    places.assign_paths(site)
    listings.keep_addresses(site, [*generator.listings(), *(old.listings(site) if old else ())])
    find_links = partial(Links, site, generator.profile, repository, generator.picture_address)
    posts.merge_pointers(site, find_links())
    links = find_links()  # Merging has changed where some links lead.
    variables = generator.convert(links)
    if old:
        old.restore_bodies(site)
    found = news.collect_news(site, links, variables)
    posts.keep_dates(site, found.announced)
    menu = [*generator.top_menu(), *generator.menu(), *generator.closing_menu()]
    withheld.resolve_unlisted(site, links.linked_pages(menu))
    addresses = find_addresses(site, links)
    custom_elements.set_apart(site)
    for page in site.pages:
        page.body = links.rewrite(page, page.body)
        for key in ("image", "link"):
            if target := text_at(page.fields, key):
                page.fields[key] = links.target(page, target)
        _drop_missing_image(site, page)
    if not generator.has_toctrees:
        listings.show_latest_posts(site, generator)
        Navigation(site, generator, links).build()
    tex_macros.import_macros(site, generator.profile)
    generator.note_leftovers()
    leftovers.note_host_redirects(site, generator.profile.path)
    metadata.note_author_details(site)
    if old:
        old.prefer_aliases(site)
    places.drop_clashing_urls(site)

    has_citations = any("bibliography" in page.fields for page in site.pages)
    site.texts |= starter.project_files(extras="cjk,references" if has_citations else "cjk")
    site.texts["conf.py"] = conf_py.format_conf_py(site, links, addresses, variables)
    if found.entries:
        site.texts["news.yml"] = as_yaml(found.entries)
    if authors := generator.authors():
        site.texts["authors.yml"] = as_yaml(authors)
    site.notes = site.report()
    if site.notes:
        site.texts[REPORT] = "".join(f"{note}\n" for note in site.notes)
    return site


def _drop_missing_image(site: Site, page: ImportedPage) -> None:
    """Drop an ``image`` that only the theme could find. The first picture then stands in."""
    image = unquote(text_at(page.fields, "image"))
    if not image or ABSOLUTE.match(image) or image[0] in "/{" or not page.collection:
        return
    path = posixpath.normpath(posixpath.join("/", posixpath.dirname(page.dest), image))[1:]
    if not any(asset.dest in (path, image) for asset in site.assets.values()):
        del page.fields["image"]
        text = "the picture that its front matter names is not found; set 'image:' to its path"
        site.tally(page.source, "image", text)
