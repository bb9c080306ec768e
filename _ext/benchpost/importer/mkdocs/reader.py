"""Find the pages, posts and other files of a MkDocs site."""

from __future__ import annotations

import posixpath
import re
from fnmatch import fnmatchcase
from functools import cache, partial
from typing import TYPE_CHECKING

from benchpost.importer import metadata, withheld
from benchpost.importer.data import flag_at, list_at, mapping_at, text_at
from benchpost.importer.mkdocs.blog import Blog
from benchpost.importer.model import BLOG, BLOG_FRONT
from benchpost.importer.notebooks import Notebook
from benchpost.importer.patterns import compile_gitignore, compile_regexes
from benchpost.importer.sources import files_in, load_optional_yaml, read_leniently

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

    from benchpost.importer.data import Data
    from benchpost.importer.model import ImportedPage, Site

_SPENT = re.compile(
    r"slug|template|hide|icon|status|search|social|comments|readtime|links|draft|render_macros"
)
_IN_DRAFT_DOCS = "draft_docs names it"
_PASSWORDS_FOR_ALL = {"global_password", "use_secret", "password_inventory", "password_file"}
_BLOG_FOLDER = re.compile(r"(?:blogs?|posts|news)/(?:posts/)?")


class Reader:
    """Adds to the site what MkDocs would read from the docs folder."""

    def __init__(
        self, site: Site, folder: str, values: Data, plugins: list[tuple[str, Data]]
    ) -> None:
        self.site = site
        self.folder = folder
        self.values = values
        self.blogs = [Blog(options) for name, options in plugins if name == "blog"]
        self.plugins = dict(plugins)
        self.meta_file = text_at(self.plugins, "meta", "meta_file") or ".meta.yml"
        self.excluded = _patterns("/templates/\n" + text_at(values, "exclude_docs"))
        self.drafts = _patterns(text_at(values, "draft_docs"))
        self.reads_notebooks = any(re.search("jupyter|notebooks", name) for name, _ in plugins)
        self.yaml_at = cache(partial(load_optional_yaml, site))
        languages = list_at(dict(plugins).get("i18n", {}), "languages")
        self.locales = {text_at(one, "locale"): flag_at(one, "default") for one in languages}
        self.locales.pop("", None)
        only = text_at(self.plugins, "i18n", "build_only_locale")
        unbuilt = (text_at(one, "locale") for one in languages if not flag_at(one, "build", True))
        self.unbuilt = {one for one in self.locales if one != only} if only else set(unbuilt)

    def address(self, path: str) -> str:
        """The old address for a path from the docs folder, with no suffix."""
        path = path.replace("%", "%25")  # It was in the file's name, so it is no escape.
        folder, name = posixpath.split(path)
        if name in ("index", "README"):
            return f"/{folder}/".replace("//", "/")
        return f"/{path}/" if flag_at(self.values, "use_directory_urls", True) else f"/{path}.html"

    def read(self) -> None:
        """Add the pages and other files."""
        for source in files_in(self.site, self.folder):
            path = source.removeprefix(self.folder)
            if reason := self.reason_to_exclude(path):
                withheld.exclude(self.site, source, reason)
                continue
            if self.drafts.match_file(path):
                withheld.withhold_file(self.site, source, _IN_DRAFT_DOCS)
            if path.lower().endswith((".md", ".markdown")):
                self.add_page(read_leniently(self.site, source), path)
            elif blog := self.blog_of(path):
                inner = path.removeprefix(blog.post_folder)
                self.site.add_file(source, self.blog_top(blog) + inner, f"/{blog.folder}{inner}")
            else:
                self.site.add_static_files([source], self.folder)
            if path.endswith(".ipynb") and self.reads_notebooks:
                notebook = Notebook(source)
                if notebook.read(self.site):
                    self.add_page(notebook.page, path)
                    notebook.add_pictures(self.site)
                    if not any(flag_at(one, "include_source") for one in self.plugins.values()):
                        withheld.withhold_file(self.site, source, "include_source is off")
        self.note_undated()
        served = {asset.url for asset in self.site.assets.values()}
        for page in self.site.pages:  # Templates put the site's address before this.
            if (url := f"/{text_at(page.fields, 'image')}") in served:
                page.fields["image"] = url

    def reason_to_exclude(self, path: str) -> str:
        """Why MkDocs or a plugin ignored a file, or ""."""
        folder, name = posixpath.split(path)
        if self.excluded.match_file(path):
            return "exclude_docs names it, or it is a template"
        if _is_excluded_by_plugin(path, self.plugins.get("exclude", {})):
            return "the exclude plugin names it"
        if name == self.meta_file and "meta" in self.plugins:
            return "it holds front matter for other pages"
        if self.without_locale(posixpath.splitext(path)[0])[1] in self.unbuilt:
            return "its language is not built"
        index = posixpath.join(folder, "index.md")
        has_index = name == "README.md" and self.site.holds(self.folder + index)
        if has_index and not self.reason_to_exclude(index):
            return "the index.md beside it took its address"
        return ""

    def reason_to_withhold(self, page: ImportedPage, path: str) -> str:
        """Why a page is not for all readers, or ""."""
        if self.drafts.match_file(path):
            return _IN_DRAFT_DOCS
        if flag_at(page.data, "draft"):
            return withheld.IS_DRAFT if self.blog_of(path) else withheld.WAS_SERVED_AS_DRAFT
        if (options := self.plugins.get("encryptcontent")) is not None:
            keys = (text_at(page.data, key) for key in ("password", "level", "use_secret"))
            if any(keys) or options.keys() & _PASSWORDS_FOR_ALL:
                return "a password may have protected it"
        return ""

    def note_undated(self) -> None:
        """Report the pages of a blog folder that are no posts, since they have no date."""
        if self.blogs or not any(page.is_post for page in self.site.pages):
            return
        for page in (page for page in self.site.pages if not page.is_post):
            if _BLOG_FOLDER.match(page.dest) and not page.dest.endswith("/index.md"):
                text = "with no date, this is a page; to make it a post, add one and import again"
                self.site.tally(page.source, "date", text)

    def blog_of(self, path: str) -> Blog | None:
        """The blog whose folder of posts holds a path."""
        return next((blog for blog in self.blogs if path.startswith(blog.post_folder)), None)

    def blog_top(self, blog: Blog) -> str:
        """The new folder of a blog's posts."""
        return f"{BLOG}/" + blog.folder * (blog is not self.blogs[0])

    def add_page(self, page: ImportedPage, path: str) -> None:
        """Add a page, with its new front matter, old address and new path."""
        stem, locale = self.without_locale(posixpath.splitext(path)[0])
        data = page.data = self.inherited(path, page.written)
        if dates := mapping_at(data, "date"):
            data |= {"date": text_at(dates, "created"), "updated": text_at(dates, "updated")}
        tags = [*list_at(data, "tags"), *list_at(data, "categories")]
        metadata.translate(page, [tag for tag in tags if isinstance(tag, str)], _SPENT)
        if reason := self.reason_to_withhold(page, path):
            withheld.withhold_page(self.site, page, reason)
        old, suffix = stem, f".{locale}.md" if locale else ".md"
        page.dest = posixpath.join(locale, re.sub(r"(?<![^/])README$", "index", stem) + ".md")
        if (blog := self.blog_of(stem)) and stem != f"{blog.folder}index":
            page.collection, page.dest = (
                "posts",
                self.blog_top(blog) + stem.removeprefix(blog.post_folder) + suffix,
            )
            old = blog.path_of(page, posixpath.basename(stem))
            blog.posts.append(page)
            page.body = page.body.replace(blog.option("post_excerpt_separator"), "<!-- more -->", 1)
            _add_related_links(page)
        elif self.blogs and self.blogs[0].folder and page.dest == f"{self.blogs[0].folder}index.md":
            page.dest = BLOG_FRONT
        elif not self.blogs and "date" in page.fields and (top := _BLOG_FOLDER.match(stem)):
            page.collection, page.dest = "posts", f"{BLOG}/{stem[top.end() :]}{suffix}"
        page.urls = [self.address(posixpath.join(locale, old))]
        if locale:
            page.fields["lang"] = locale
        self.site.pages.append(page)

    def without_locale(self, stem: str) -> tuple[str, str]:
        """Split off the i18n plugin's suffix or top folder. The default language is ""."""
        for locale, is_default in self.locales.items():
            rest = stem.removesuffix(f".{locale}").removeprefix(f"{locale}/")
            if rest != stem:
                return rest, "" if is_default else locale
        return stem, ""

    def inherited(self, path: str, written: Data) -> Data:
        """A page's front matter, merged with the meta files of the folders above it."""
        data = dict(written)
        while "meta" in self.plugins and path:
            path = posixpath.dirname(path)
            for key, value in self.yaml_at(
                posixpath.join(self.folder, path, self.meta_file)
            ).items():
                own = data.setdefault(key, value)
                if isinstance(own, list) and isinstance(value, list):
                    data[key] = [*value, *(item for item in own if item not in value)]
        return data


def _add_related_links(page: ImportedPage) -> None:
    """Append the links that the theme showed beside a post."""
    lines = []
    items = list_at(page.data, "links")
    for item in items:  # It grows by the links of each group.
        for title, target in item.items() if isinstance(item, dict) else [("", item)]:
            if isinstance(target, list):
                items += target
            elif isinstance(target, str):
                lines.append(
                    f"- [{title}]({target if '://' in target else '/' + target.lstrip('/')})"
                )
    if lines:
        page.append("\n".join(["**Related links**", "", *lines]))


def _patterns(text: str) -> GitIgnoreSpec:
    """MkDocs's manual puts comments after patterns, which a ``.gitignore`` cannot have."""
    return compile_gitignore(line.split(" #")[0].strip() for line in text.split("\n"))


def _is_excluded_by_plugin(path: str, options: Data) -> bool:
    if any(pattern.match(path) for pattern in compile_regexes(list_at(options, "regex"))):
        return True
    return any(fnmatchcase(path, str(pattern)) for pattern in list_at(options, "glob"))
