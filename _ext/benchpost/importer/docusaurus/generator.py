"""Import a Docusaurus site: its settings and menus, and the order of the steps."""

from __future__ import annotations

import posixpath
import re
from collections import Counter
from functools import partial
from typing import TYPE_CHECKING

from benchpost.importer import leftovers, listings, metadata
from benchpost.importer.data import first_text, list_at, mapping_at, text_at
from benchpost.importer.docusaurus import config, versions
from benchpost.importer.docusaurus.mdx import Mdx
from benchpost.importer.docusaurus.reader import Reader, kebab_case
from benchpost.importer.generator import Generator, find_external_links, split_address
from benchpost.importer.javascript import Unknown, evaluate, read_variables
from benchpost.importer.markup.elements import tidy
from benchpost.importer.model import BLOG, BLOG_INDEX, HOME, ImportedPage, MenuItem, Profile
from benchpost.importer.places import url_key
from benchpost.importer.sources import files_in, find_line, folder_at, load_optional_yaml
from benchpost.util.urls import is_web_address

if TYPE_CHECKING:
    from collections.abc import Iterator

    from benchpost.importer.data import Data
    from benchpost.importer.links import Links
    from benchpost.importer.model import Site

# Settings that are carried over, or whose work the import or the new site does.
_CARRIED = (
    r"title|tagline|url|baseUrl|favicon|trailingSlash|i18n|staticDirectories|organizationName|projectName"
    r"|on\w+|markdown|future|themeConfig\.(?:navbar|footer|mermaid)|presets\.(?:blog|docs|pages|sitemap)"
    r"|plugins\.(?:content-\w+|client-redirects|sitemap|mermaid|ideal-image)"
)
_TRUNCATE = re.compile(r"<!--\s*truncate\s*-->")
_BUNDLED = re.compile(r"/assets/images/([^/]+)-[\da-f]{32}(\.\w+)$")
_FEEDS = {"rss": "rss.xml", "atom": "atom.xml", "json": "feed.json"}


class Docusaurus(Generator):
    """A site with a ``docusaurus.config.js`` or ``.ts``."""

    name = "Docusaurus"

    def __init__(self, site: Site, path: str) -> None:
        super().__init__(site, path)
        self.root = folder_at(posixpath.dirname(path))
        self.values = config.read_settings(site, path)
        self.theme = mapping_at(self.values, "themeConfig")
        first = partial(first_text, self.values)
        default = first("i18n.defaultLocale") or "en"
        locales = [
            str(one)
            for one in list_at(mapping_at(self.values, "i18n"), "locales")
            if isinstance(one, str)
        ]
        contents = [
            versions.choose_version(site, self.root, one)
            for one in config.content_plugins(self.values)
        ]
        self.readers = [
            Reader(site, self.root, content, locale, first("trailingSlash"))
            for locale in ("", *(one for one in locales if one != default))
            for content in contents
        ]
        self.blogs = [reader for reader in self.readers if reader.content.kind == "blog"]
        self.docs = [one for one in self.readers if one.content.kind == "docs" and not one.locale]
        domain = (site.read_text(f"{self.root}static/CNAME") or "").strip()
        self.profile = Profile(
            path,
            self.root,
            [reader.folder for reader in self.readers if not reader.locale],
            origin=split_address(first("url"))[0] or (f"https://{domain}" if domain else ""),
            baseurl=split_address(first("baseUrl"))[1],
            links_to_sources=True,
            title=first("title"),
            description=first("tagline"),
            copyright=first("themeConfig.footer.copyright"),
            language=default,
            logo=first("themeConfig.navbar.logo.src"),
            favicon=first("favicon"),
            social_links=find_external_links(mapping_at(self.theme, "footer").get("links")),
        )

    @classmethod
    def is_settings_file(cls, site: Site, path: str) -> bool:
        return bool(re.search(r"(?:^|/)docusaurus\.config\.[cm]?[jt]s$", path))

    def read(self) -> None:
        for reader in self.readers:
            content = reader.content
            top = f"{content.route}/".lstrip("/")
            if content.kind == "blog":
                top = f"{BLOG}/" + top * (content != self.blogs[0].content)
            reader.read(f"pages/{top}" if content.kind != "blog" and top == f"{BLOG}/" else top)
        for name in map(str, list_at(self.values, "staticDirectories") or ["static"]):
            self.site.add_static_files(files_in(self.site, top := folder_at(self.root, name)), top)
        is_home_free = not any(page.urls == ["/"] for page in self.site.pages)
        if is_home_free and any(not blog.content.route for blog in self.blogs):
            self.site.pages.append(ImportedPage(dest=HOME, urls=["/"]))  # It will list the posts.
        self.keep_addresses_as_feed_ids()
        for reader in self.docs:
            versions.keep_addresses(self.site, self.root, reader)
        self._add_untranslated_addresses()
        self._add_redirects()

    def _add_untranslated_addresses(self) -> None:
        """Keep the addresses at which each language served the untranslated pages."""
        owners = {url: page for page in self.site.pages for url in page.urls}
        pages = (page for reader in self.readers if not reader.locale for page in reader.pages)
        originals = {page: list(page.urls) for page in pages}
        for prefix in sorted({reader.prefix for reader in self.readers} - {""}):
            for page, urls in originals.items():
                successor = owners.get(prefix + urls[0], page)
                successor.urls += (prefix + url for url in urls if prefix + url not in owners)

    def _add_redirects(self) -> None:
        pages = {url_key(url): page for page in self.site.pages for url in page.urls}
        options = dict(config.plugins(self.values, "plugins")).get("client-redirects", {})
        lost = [key for key in options if key not in ("redirects", "id", "fromExtensions")]
        for key in filter(None, pages) if options.get("fromExtensions") else ():
            pages[key].urls.append(f"/{key}.html")
        for rule in list_at(options, "redirects"):
            target = text_at(rule, "to").partition("#")[0]
            successor = pages.get(url_key(target)) if target else None
            old = (
                [url for url in list_at(rule, "from") if isinstance(url, str)]
                if isinstance(rule, dict)
                else []
            )
            if successor and old:
                successor.urls += old
            elif old and is_web_address(target):
                self.site.redirects |= dict.fromkeys(old, text_at(rule, "to"))
            else:
                lost += old or ["those that are computed"]
        if lost:
            text = f"redirects not carried over: {', '.join(lost)}; use redirect_from"
            self.site.note(self.profile.path, "redirect", text)

    def listings(self) -> Iterator[tuple[str, str]]:
        published = set(listings.published_posts(self.site))
        for reader in self.blogs:
            original = next(one for one in self.blogs if one.content == reader.content)
            posts = [page for page in original.pages if page in published]
            options = reader.content.options
            tags = text_at(options, "tagsBasePath") or "tags"
            people = text_at(options, "authorsBasePath") or "authors"
            lists = Counter({("", BLOG_INDEX): len(posts)})
            known = load_optional_yaml(self.site, original.authors_file)
            for page in posts:
                lists.update(
                    (f"{tags}/{path}", listings.tag_page(label))
                    for label, path in original.tags_of(page)
                )
                for key in (key for key in list_at(page.fields, "authors") if isinstance(key, str)):
                    if own := mapping_at(known, key).get("page"):
                        lists[
                            f"{people}/{text_at(own, 'permalink') or kebab_case(key)}",
                            listings.author_page(key),
                        ] += 1
            size = text_at(options, "postsPerPage") or "10"
            for (path, successor), count in lists.items():
                later = (
                    f"{path}/page/{number}" for number in listings.later_page_numbers(count, size)
                )
                yield from (
                    (reader.address(one).rstrip("/") + "/" * (reader.slash == "true"), successor)
                    for one in (path, *later)
                )
            archive = text_at(options, "archiveBasePath") or "archive"
            yield from ((reader.address(path), BLOG_INDEX) for path in (tags, people, archive))
            kinds = list_at(mapping_at(options, "feedOptions"), "type") or ["rss", "atom"]
            names = (name for kind, name in _FEEDS.items() if kind in kinds or "all" in kinds)
            yield from (
                (f"{reader.prefix}{reader.content.route}/{name}", BLOG_INDEX) for name in names
            )

    def convert(self, links: Links) -> dict[str, str]:
        for page in (page for reader in self.readers for page in reader.pages):
            page.body = tidy(
                _TRUNCATE.sub("<!-- more -->", Mdx(self.site, self.root, page).convert(), 1)
            )
            if image := text_at(page.fields, "image"):
                page.fields["image"] = image.removeprefix("@site/static")
        return {}

    def picture_address(self, page: ImportedPage, written: str) -> str | None:
        """Find a picture by the hashed address that the bundler gave it."""
        if not (bundled := _BUNDLED.search(written)):
            return None
        name = f"/{bundled[1]}{bundled[2]}"
        found = [one.dest for one in self.site.assets.values() if f"/{one.source}".endswith(name)]
        return f"/{found[0]}" if len(found) == 1 else None

    def rank(self, page: ImportedPage) -> str:
        return text_at(page.data, "sidebar_position") or page.source

    def label(self, page: ImportedPage) -> str:
        return text_at(page.data, "sidebar_label")

    def _sidebars(self, reader: Reader) -> Data:
        path = posixpath.normpath(self.root + reader.content.sidebars)
        text = self.site.read_text(path) or ""
        config.note_unpaired_bracket(self.site, path, text)
        values = [evaluate(text, {})] if path.endswith(".json") else read_variables(text).values()
        found = [one for one in values if isinstance(one, dict)]
        return found[-1] if found else {}

    def menu(self) -> list[MenuItem]:
        return [
            entry
            for reader in self.docs
            for sidebar in self._sidebars(reader).values()
            for entry in _menu_items(sidebar, reader)
        ]

    def top_menu(self) -> list[MenuItem]:
        items = mapping_at(self.theme, "navbar").get("items")
        for line in _computed_menu_lines(items):
            text = "these menu entries are known only by running the file; add them to a toctree"
            self.site.tally(self.profile.path, "setting", text, line)
        listed = items if isinstance(items, list) else []
        return [entry for item in listed for entry in self._navbar_items(item)]

    def _navbar_items(self, item: object) -> list[MenuItem]:
        """An item that leads into the docs stands for their sidebar."""
        if not isinstance(item, dict):
            return []
        title, doc_id = first_text(item, "label"), text_at(item, "docId")
        for reader in self.docs:
            sidebars = self._sidebars(reader)
            if (name := text_at(item, "sidebarId")) in sidebars:
                return [MenuItem(title, "", _menu_items(sidebars[name], reader), reader.top)]
            by_url = {url_key(url): page for page in reader.pages for url in page.urls}
            page = reader.ids.get(doc_id) or by_url.get(url_key(text_at(item, "to")) or "/")
            if page and page.urls:
                menus = (MenuItem("", "", _menu_items(one, reader)) for one in sidebars.values())
                own = next((menu.children for menu in menus if page.urls[0] in menu.urls()), [])
                return [MenuItem(title, page.urls[0], own, reader.top)]
        return _menu_items(item, None)

    def authors(self) -> Data:
        known: Data = {}
        for reader in self.blogs:
            known = _read_authors(self.site, reader.authors_file) | known
        for reader in self.blogs:
            for page in reader.pages:
                keys = (one for one in list_at(page.data, "authors") if isinstance(one, str))
                for key in (key for key in keys if key not in known):
                    text = (
                        f"is not in {reader.authors_file}, so bylines show this key as a name; "
                        "add it to authors.yml, or generate that file and import again"
                    )
                    self.site.tally(
                        page.source, "front_matter", text, subject=f'the author "{key}"'
                    )
        return known

    def note_leftovers(self) -> None:
        presets = {
            key: value
            for _, options in config.plugins(self.values, "presets")
            for key, value in options.items()
        }
        named = {name: "on" for name, _ in config.plugins(self.values, "plugins", "themes")}
        values = self.values | {"presets": presets, "plugins": named, "themes": ""}
        values["stylesheets"] = [
            one for one in list_at(values, "stylesheets") if "katex" not in str(one)
        ]
        leftovers.note_settings(
            self.site,
            [self.profile.path],
            values,
            _CARRIED,
            r"themeConfig|presets|plugins|presets\.theme",
        )
        config.note_unread_folders(self.site, self.root, self.values)
        columns = list_at(mapping_at(self.theme, "footer"), "links")
        items = [
            *columns,
            *(i for c in columns if isinstance(c, dict) for i in list_at(c, "items")),
        ]
        if any(isinstance(item, dict) and "html" in item for item in items):
            source, line = find_line(self.site, [self.profile.path], "html", after="footer")
            remedy = 'add it to "footer_icons" in html_theme_options'
            text = f"not carried over: the footer's HTML; {remedy}"
            self.site.note(source, "setting", text, line)
        leftovers.note_folder(
            self.site,
            f"{self.root}src/theme",
            "the theme replaces these components: {}; redo them in _templates",
        )


_PLATFORMS = {
    "github": ("GitHub", "https://github.com/"),
    "linkedin": ("LinkedIn", "https://www.linkedin.com/in/"),
    "x": ("X", "https://x.com/"),
    "twitter": ("Twitter", "https://twitter.com/"),
    "bluesky": ("Bluesky", "https://bsky.app/profile/"),
    "email": ("Mail", "mailto:"),
}


def _read_authors(site: Site, source: str) -> Data:
    """The entries for the new ``authors.yml``."""
    listed = load_optional_yaml(site, source)
    links = {key: _take_social_links(one) for key, one in listed.items() if isinstance(one, dict)}
    people = metadata.convert_authors(site, source, listed)
    for key, person in people.items():
        if isinstance(person, dict) and links.get(key):
            person["links"] = links[key]
    return people


def _take_social_links(author: Data) -> dict[str, str]:
    """Take an author's ``socials`` out. Each is an address, or a name on a known platform."""
    links = {}
    for key, value in list(mapping_at(author, "socials").items()):
        label, prefix = _PLATFORMS.get(key, (key.capitalize(), ""))
        if isinstance(value, str) and (prefix or is_web_address(value)):
            links[label] = value if re.match(r"\w+:", value) else prefix + value.lstrip("@")
            del author["socials"][key]
    return links


def _menu_items(value: object, docs: Reader | None, depth: int = 0) -> list[MenuItem]:
    """The items of a sidebar, or of the navigation bar."""
    if depth > 8:
        return []
    if isinstance(value, list):
        return [entry for item in value for entry in _menu_items(item, docs, depth + 1)]
    if isinstance(value, str):
        value = {"type": "doc", "id": value}
    if not isinstance(value, dict):
        return []
    if not value.keys() & {"type", "label", "to", "href"}:  # Titles, each above its items.
        return [
            MenuItem(title, "", _menu_items(items, docs, depth + 1))
            for title, items in value.items()
        ]
    page = docs.ids.get(first_text(value, "id", "link.id")) if docs else None
    url = page.urls[0] if page and page.urls else first_text(value, "to", "href")
    title = first_text(value, "label", "aria-label", "title")
    return [MenuItem(title, url, _menu_items(value.get("items"), docs, depth + 1))]


def _computed_menu_lines(items: object, depth: int = 0) -> Iterator[int]:
    """The line of each item of the navigation bar, or address of one, that code makes."""
    if isinstance(items, Unknown):
        yield items.line
    elif isinstance(items, dict):
        yield from _computed_menu_lines([items.get(key) for key in ("items", "to", "href")], depth)
    elif isinstance(items, list) and depth < 4:
        for item in items:
            yield from _computed_menu_lines(item, depth + 1)
