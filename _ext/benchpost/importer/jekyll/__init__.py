"""Read a Jekyll site."""

from __future__ import annotations

import re
from functools import partial
from typing import TYPE_CHECKING

from benchpost.importer.generator import Entry, Generator, Profile, links_in
from benchpost.importer.jekyll import bodies, front_matter, leftovers, menus, newsdata, plugins
from benchpost.importer.jekyll.config import CONFIG_FILES, Config
from benchpost.importer.jekyll.data import read_data_files
from benchpost.importer.jekyll.listings import LISTING_LAYOUT, is_listing
from benchpost.importer.jekyll.reader import Reader
from benchpost.importer.listings import blog_front, home
from benchpost.importer.model import HOME, first_text, list_at, mapping_at, text_at
from benchpost.util.urls import ABSOLUTE

if TYPE_CHECKING:
    from collections.abc import Iterable

    from benchpost.importer.links import Links
    from benchpost.importer.model import Data, Page, Site


class Jekyll(Generator):
    name = "Jekyll"

    def __init__(self, site: Site, path: str) -> None:
        super().__init__(site, path)
        self.config = Config.read(site, path)
        self.profile = _profile(self.config)
        self.used: set[str] = set()
        """The includes and settings that pages have shown."""
        self.data_files = read_data_files(site, self.config)

    @classmethod
    def is_settings_file(cls, site: Site, path: str) -> bool:
        return path in CONFIG_FILES

    def read(self) -> None:
        Reader(self.site, self.config).read()
        for page in [*self.site.pages, *self.site.unpublished]:
            front_matter.translate(self.site, page, self.config)
        plugins.keep_feed_ids(self.site, self.config)
        newsdata.find_announcements(self.site, self.config, self.data_files)

    def listings(self) -> Iterable[tuple[str, str]]:
        site = self.site
        generated = list(plugins.generated_urls(site, self.config))
        has_posts = any(page.is_post for page in site.pages)
        for page in list(site.pages):
            is_candidate = page.dest != HOME and page.collection not in ("", "posts", "drafts")
            if is_candidate and is_listing(page):
                successor = blog_front(site) if has_posts else home(site, self)
                site.replace(page, successor)
        return generated

    def convert(self, links: Links) -> dict[str, str]:
        return bodies.convert(self.site, self.config, links, self.data_files, self.used)

    def picture_address(self, page: Page, written: str) -> str | None:
        """Chirpy puts a page's own prefix, and that of a CDN, before each picture's path."""
        folder = text_at(page.data, "media_subpath") or text_at(page.data, "img_path")
        cdn = self.config.text("cdn") or self.config.text("img_cdn")
        if not (folder or cdn) or ABSOLUTE.match(written):
            return None
        url = re.sub("/+", "/", f"/{folder}/{written}")
        if any(asset.url == url for asset in self.site.assets.values()):
            return url
        return cdn.rstrip("/") + url if ABSOLUTE.match(cdn) else None

    def lists_posts_at_home(self, page: Page) -> bool:
        return not page.body.strip() or bool(LISTING_LAYOUT.fullmatch(text_at(page.data, "layout")))

    def sections(self) -> dict[str, str]:
        shown_flat = ("posts", "pages", "tabs")  # Chirpy's tabs are its top menu.
        return {
            name: self.config.text("just_the_docs", "collections", name, "name")
            or re.sub("[-_]", " ", name).capitalize()
            for name in self.config.collections
            if name not in shown_flat
        }

    def rank(self, page: Page) -> str:
        settings = self.config.collections.get(page.collection, {})
        name = page.source.partition(f"_{page.collection}/")[2]
        if name in (listed := list_at(settings, "order")):
            return str(listed.index(name) - len(listed))
        keys = (text_at(settings, "sort_by"), "nav_order", "order", "weight")
        return next(filter(None, (text_at(page.data, key) for key in keys)), "")

    def menu(self) -> list[Entry]:
        return menus.read_menus(self.config, self.data_files)

    def closing_menu(self) -> list[Entry]:
        return menus.external_links(self.config)

    def menu_files(self) -> list[str]:
        folder = self.config.special_folder("data")
        paths = sorted((self.site.root / folder).glob("*.*"))
        names = (path.name for path in paths if menus.MENU_NAME.fullmatch(path.stem))
        return [*(f"{folder}/{name}" for name in names), self.config.path]

    def authors(self) -> Data:
        return front_matter.authors(self.site, self.config, self.data_files)

    def note_leftovers(self) -> None:
        leftovers.note_all(self.site, self.config, self.data_files, self.used)


def _profile(config: Config) -> Profile:
    first = partial(first_text, config.values)
    title = config.text("title")
    if title == "blank":  # In al-folio, this asks for the owner's name.
        title = f"{config.text('first_name')} {config.text('last_name')}".strip()
    return Profile(
        config.path,
        config.folder,
        origin=config.origin,
        baseurl=config.baseurl,
        title=title or config.text("name"),
        description=config.text("description"),
        author=first("author", "author.name", "social.name"),
        language=first("lang", "locale", "language"),
        copyright=config.text("copyright"),
        logo=first("logo"),
        favicon=first("favicon", "favicon_ico"),
        social_links=_social_links(config),
        repositories=[config.text("repository"), config.text("gh_edit_repository")],
    )


def _social_links(config: Config) -> list[Entry]:
    holders = {"minima": "social_links", "footer": "links", "author": "links"}
    found = links_in([mapping_at(config.values, name).get(key) for name, key in holders.items()])
    found += [Entry("", str(url)) for url in list_at(mapping_at(config.values, "social"), "links")]
    for name, title in (("github", "GitHub"), ("twitter", "Twitter")):
        if user := config.text(f"{name}_username"):
            found.append(Entry(title, f"https://{name}.com/{user}"))
    return found
