"""Import a Jekyll site: its settings and menus, and the order of the steps."""

from __future__ import annotations

import posixpath
import re
import textwrap
from functools import partial
from typing import TYPE_CHECKING

from benchpost.importer import leftovers
from benchpost.importer.data import first_text, flag_at, list_at, mapping_at, text_at
from benchpost.importer.generator import Generator, find_external_links
from benchpost.importer.jekyll import bodies, lists, news
from benchpost.importer.jekyll.config import CONFIG_FILES, Config, read_data_files
from benchpost.importer.jekyll.lists import LISTING_LAYOUT, is_listing
from benchpost.importer.jekyll.reader import Reader, read_authors, translate_front_matter
from benchpost.importer.listings import ensure_blog_front, ensure_home
from benchpost.importer.model import HOME, NEWS, MenuItem, Profile
from benchpost.importer.posts import is_blank
from benchpost.util.urls import ABSOLUTE

if TYPE_CHECKING:
    from collections.abc import Iterable

    from benchpost.importer.data import Data
    from benchpost.importer.links import Links
    from benchpost.importer.model import ImportedPage, Site


class Jekyll(Generator):
    """A site with a ``_config.yml`` at its top or in ``docs/``."""

    name = "Jekyll"

    def __init__(self, site: Site, path: str) -> None:
        super().__init__(site, path)
        self.config = Config.read(site, path)
        self.profile = _profile(self.config)
        self.used: set[str] = set()
        """The includes and settings that pages have shown."""
        self.data_files = read_data_files(site, self.config)
        self.page_menu: list[MenuItem] = []
        """The menu that pages define in their front matter."""
        self.menu_pages: list[str] = []

    @classmethod
    def is_settings_file(cls, site: Site, path: str) -> bool:
        if path not in CONFIG_FILES:
            return False
        # Hexo's settings file has the same name, and Hexo marks its own sites in this way.
        package = site.read_text(posixpath.join(posixpath.dirname(path), "package.json"))
        return not re.search(r'"hexo"\s*:', package or "")

    def read(self) -> None:
        Reader(self.site, self.config).read()
        for page in [*self.site.pages, *self.site.data_documents]:
            translate_front_matter(self.site, page, self.config)
        published = (page for page in self.site.pages if page.is_published)
        marked = [page for page in published if text_at(page.data, "nav").lower() == "true"]
        self.page_menu = read_top_menu(marked)
        self.menu_pages = [page.source for page in marked]
        lists.keep_feed_ids(self.site, self.config)
        news.find_announcements(self.site, self.config, self.data_files)

    def listings(self) -> Iterable[tuple[str, str]]:
        site = self.site
        generated = list(lists.generated_urls(site, self.config))
        has_posts = any(page.is_post for page in site.pages)
        for page in list(site.pages):
            is_candidate = page.dest != HOME and page.collection not in ("", "posts", "drafts")
            if is_candidate and is_listing(page):
                successor = ensure_blog_front(site) if has_posts else ensure_home(site, self)
                site.replace(page, successor)
            elif is_candidate and _dropdown(page) and is_blank(page.body):
                site.replace(page, ensure_home(site, self))  # It held only the menu.
        return generated

    def convert(self, links: Links) -> dict[str, str]:
        return bodies.convert_bodies(self.site, self.config, links, self.data_files, self.used)

    def picture_address(self, page: ImportedPage, written: str) -> str | None:
        """Chirpy puts a page's own prefix, and that of a CDN, before each picture's path."""
        folder = text_at(page.data, "media_subpath") or text_at(page.data, "img_path")
        cdn = self.config.text("cdn") or self.config.text("img_cdn")
        if not (folder or cdn) or ABSOLUTE.match(written):
            return None
        url = re.sub("/+", "/", f"/{folder}/{written}")
        if any(asset.url == url for asset in self.site.assets.values()):
            return url
        return cdn.rstrip("/") + url if ABSOLUTE.match(cdn) else None

    def lists_posts_at_home(self, page: ImportedPage) -> bool:
        return not page.body.strip() or bool(LISTING_LAYOUT.fullmatch(text_at(page.data, "layout")))

    def sections(self) -> dict[str, str]:
        shown_flat = ("posts", "pages", "tabs")  # Chirpy's tabs are its top menu.
        return {
            name: self.config.text("just_the_docs", "collections", name, "name")
            or re.sub("[-_]", " ", name).capitalize()
            for name in self.config.collections
            if name not in shown_flat
        }

    def rank(self, page: ImportedPage) -> str:
        settings = self.config.collections.get(page.collection, {})
        name = page.source.partition(f"_{page.collection}/")[2]
        if name in (listed := list_at(settings, "order")):
            return str(listed.index(name) - len(listed))
        keys = (text_at(settings, "sort_by"), "nav_order", "order", "weight")
        return next(filter(None, (text_at(page.data, key) for key in keys)), "")

    def top_menu(self) -> list[MenuItem]:
        return [*read_menus(self.config, self.data_files, in_header=True), *self.page_menu]

    def menu(self) -> list[MenuItem]:
        return read_menus(self.config, self.data_files, in_header=False)

    def closing_menu(self) -> list[MenuItem]:
        return external_links(self.config)

    def menu_files(self) -> list[str]:
        folder = self.config.special_folder("data")
        paths = sorted((self.site.root / folder).glob("*.*"))
        names = (path.name for path in paths if MENU_NAME.fullmatch(path.stem))
        return [*(f"{folder}/{name}" for name in names), *self.menu_pages, self.config.path]

    def authors(self) -> Data:
        return read_authors(self.site, self.config, self.data_files)

    def note_leftovers(self) -> None:
        note_leftovers(self.site, self.config, self.data_files, self.used)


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


def _social_links(config: Config) -> list[MenuItem]:
    holders = {"minima": "social_links", "footer": "links", "author": "links"}
    found = find_external_links(
        [mapping_at(config.values, name).get(key) for name, key in holders.items()]
    )
    found += [
        MenuItem("", str(url)) for url in list_at(mapping_at(config.values, "social"), "links")
    ]
    for name, title in (("github", "GitHub"), ("twitter", "Twitter")):
        if user := config.text(f"{name}_username"):
            found.append(MenuItem(title, f"https://{name}.com/{user}"))
    return found


MENU_NAME = re.compile(
    r"(?:\w+[_-])?(?:nav(?:igation)?|menus?|sidebar|toc)|navbar-links|header_pages|nav_pages"
)
# The names under which Minimal Mistakes, Beautiful Jekyll and minima look for their headers' links.
_HEADER_MENUS = ("main", "navbar-links", "header_pages", "nav_pages")
_TITLE_KEYS = ("title", "name", "text", "label", "page")
_URL_KEYS = ("url", "link", "href", "path", "permalink")


def read_menus(config: Config, data_files: Data, *, in_header: bool) -> list[MenuItem]:
    """The header's menus, or all others, as one. The longest, which was the sidebar, leads."""
    menus = []
    for holder in (data_files, config.values, mapping_at(config.values, "minima")):
        for name, value in holder.items():
            if MENU_NAME.fullmatch(name):
                is_several = isinstance(value, dict) and name != "navbar-links"
                named = value.items() if is_several else [(name, value)]
                menus += [
                    _menu_items(one) for key, one in named if (key in _HEADER_MENUS) == in_header
                ]
    menus.sort(key=lambda menu: -sum(entry.size() for entry in menu))
    return [entry for menu in menus for entry in menu]


def read_top_menu(pages: Iterable[ImportedPage]) -> list[MenuItem]:
    """al-folio's menu, from the pages with ``nav: true``. Each is a link or a dropdown."""

    def order(page: ImportedPage) -> int:
        number = text_at(page.data, "nav_order")
        return int(number) if re.fullmatch(r"-?\d{1,9}", number) else 0

    menu = []
    for page in sorted(pages, key=order):
        if children := _dropdown(page):
            menu.append(MenuItem(text_at(page.data, "title"), "", children))
        else:
            menu += [MenuItem("", url) for url in page.urls[:1]]
    return menu


def _dropdown(page: ImportedPage) -> list[MenuItem]:
    """The items of the menu that a page defines, without its dividers."""
    children = list_at(page.data, "children") if flag_at(page.data, "dropdown") else []
    return [item for item in _menu_items(children) if item.url]


def external_links(config: Config) -> list[MenuItem]:
    """What just-the-docs shows after the pages."""
    listed = (config.values.get(key) for key in ("nav_external_links", "aux_links"))
    return [entry for value in listed for entry in _menu_items(value)]


def _menu_items(value: object) -> list[MenuItem]:
    if isinstance(value, dict):
        return [_titled_item(title, target) for title, target in value.items()]
    return (
        [entry for item in value for entry in _parse_item(item)] if isinstance(value, list) else []
    )


def _titled_item(title: str, target: object) -> MenuItem:
    """``Title: url``, or ``Title:`` above a list."""
    if isinstance(target, list) and len(target) == 1 and isinstance(target[0], str):
        target = target[0]
    return (
        MenuItem(title, target)
        if isinstance(target, str)
        else MenuItem(title, "", _menu_items(target))
    )


def _parse_item(item: object) -> list[MenuItem]:
    if not isinstance(item, dict):
        return [MenuItem("", item)] if isinstance(item, str) else []
    title = next(filter(None, (text_at(item, key) for key in _TITLE_KEYS)), "")
    url = next(filter(None, (text_at(item, key) for key in _URL_KEYS)), "")
    if not (title or url):
        return _menu_items(item)
    below = next((value for value in item.values() if isinstance(value, list)), [])
    return [MenuItem(title, url, _menu_items(below))]


# Settings that are carried over, or whose work the import or the new site does.
_CARRIED = (
    r"title|name|(?:first|last)_name|description|authors?|copyright|lang(?:uage)?|locale|(?:base)?url"
    r"|(?:gh_edit_)?repository|logo|favicon(?:_ico)?|(?:github|twitter)_username|permalink|timezone"
    r"|collections|defaults|source|destination|\w+_dir|include|exclude|keep_files|encoding|sass"
    r"|markdown(?:_ext)?|kramdown|highlighter|excerpt_separator|paginat\w+|feed|jekyll-archives"
    r"|(?:remote_)?theme|gems|(?:img_)?cdn|just_the_docs|nav_external_links|aux_links"
    r"|minima\.(?:social_links|nav_pages)|footer\.links|social\.(?:name|links)"
    r"|plugins\.(?:jemoji|jekyll-(?:feed|sitemap|seo-tag|archives|redirect-from|paginate.*"
    r"|gist|gfm-admonitions|remote-theme|include-cache|relative-links))"
)
_FOLDERS = {
    "layouts": "the theme replaces these layouts: {}; move any text of theirs into pages",
    "plugins": "these plugins do not run: {}; redo any pages that they made",
}


def note_leftovers(site: Site, config: Config, data_files: Data, used: set[str]) -> None:
    """Report the settings, templates and data that have no place in the new site.

    ``used`` has the includes and settings whose content is now in pages.
    """
    plugins = [*list_at(config.values, "plugins"), *list_at(config.values, "gems")]
    values = config.values | {"plugins": dict.fromkeys(map(str, plugins), "on")}
    # What a page showed of a group of settings does not include the services in it.
    shown = "|".join(re.escape(name) for name in used if name in values) or "$^"
    carried = rf"{_CARRIED}|{MENU_NAME.pattern}|(?:{shown})\.(?!analytics|comments).*"
    values = {name: v for name, v in values.items() if name not in used or isinstance(v, dict)}
    groups = f"plugins|minima|footer|social|{shown}"
    leftovers.note_settings(site, [config.path], values, carried, groups)
    text = "no page included these, so they were the theme's: {}; redo them in _templates"
    leftovers.note_folder(site, config.special_folder("includes"), text, but=used)
    for name, text in _FOLDERS.items():
        folder = config.special_folder(name)
        if site.holds(folder) and (found := list((site.root / folder).glob("[!.]*"))):
            site.note(folder, "left_out", text.format(_shortened_list(path.name for path in found)))
    kept = {"authors", NEWS} if site.announcements else {"authors"}
    if names := [name for name in data_files if name not in kept and not MENU_NAME.fullmatch(name)]:
        text = f"only what pages showed of this data is kept: {_shortened_list(names)}"
        site.note(config.special_folder("data"), "left_out", f"{text}; copy what you need")
    announced = {page.source for page in site.announcements}
    for name in {page.collection for page in site.data_documents if page.source not in announced}:
        folder = config.folder + f"{config.text('collections_dir')}/_{name}".lstrip("/")
        text = "this collection had no pages, so only what others showed of it is kept"
        site.note(folder, "left_out", f"{text}; copy what you need")
    for page in site.pages:
        layout = text_at(page.data, "layout")
        is_empty = is_blank(page.body) and page.is_readable and not page.is_draft
        if layout and is_empty and "link" not in page.fields:
            text = f'all that it showed came from the layout "{layout}"; write it in {page.dest}'
            site.note(page.source, "left_out", text)


def _shortened_list(names: Iterable[str]) -> str:
    return textwrap.shorten(", ".join(sorted(names)), 200, placeholder=" …")
