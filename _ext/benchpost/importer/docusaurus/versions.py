"""Lead the addresses of every version of the docs to the one version that is imported."""

from __future__ import annotations

import posixpath
import re
from collections import Counter
from dataclasses import replace
from typing import TYPE_CHECKING

from benchpost.importer.data import flag_at, list_at, mapping_at, text_at
from benchpost.importer.docusaurus.config import CURRENT
from benchpost.importer.docusaurus.reader import Reader
from benchpost.importer.model import Site
from benchpost.importer.places import url_key
from benchpost.importer.sources import files_in, folder_at, load_yaml
from benchpost.util.problems import InputError

if TYPE_CHECKING:
    from benchpost.importer.docusaurus.config import ContentPlugin
    from benchpost.importer.model import ImportedPage


def version_paths(site: Site, root: str, docs: ContentPlugin) -> dict[str, str]:
    """Each published version's part of an address. The one served by default comes first."""
    source = f"{root}{docs.prefix}versions.json"
    try:
        listed = load_yaml(site.root / source) if site.holds(source) else []
    except InputError as error:
        site.note_unreadable(source, error.problem)
        listed = []
    if not isinstance(listed, list):
        site.note(source, "left_out", "it holds no list of versions; correct it and import again")
        listed = []
    options = docs.options
    names = [one for one in listed if isinstance(one, str)]
    names = [] if flag_at(options, "disableVersioning") else names
    names += [CURRENT] * flag_at(options, "includeCurrentVersion", True)
    only = list_at(options, "onlyIncludeVersions")
    names = [name for name in names if name in only] or names
    last = text_at(options, "lastVersion") or next(iter(names), CURRENT)
    found = {}
    for name in sorted(names, key=lambda name: name != last):
        usual = "" if name == last else "next" if name == CURRENT else name
        path = mapping_at(mapping_at(options, "versions"), name).get("path")
        found[name] = path.strip("/") if isinstance(path, str) else usual
    return found


def choose_version(site: Site, root: str, content: ContentPlugin) -> ContentPlugin:
    """The current docs or, if there are none, the version that was served by default."""
    names = list(version_paths(site, root, content)) if content.kind == "docs" else []
    sources = files_in(site, folder_at(root, content.path)) if names else []
    has_current = CURRENT in names and any(one.endswith((".md", ".mdx")) for one in sources)
    return content if has_current or not names else replace(content, version=names[0])


def keep_addresses(site: Site, root: str, imported: Reader) -> None:
    """Match the pages by address, id, file or name, and report those that have no successor."""
    docs = imported.content
    own = {page: list(page.urls) for page in imported.all_pages()}
    by_url = {url_key(url): page for page, urls in own.items() for url in urls}
    by_file = {_file_key(page): page for page in site.pages if page.dest.startswith(imported.top)}
    by_name = _by_name(imported.pages)
    for name, path in version_paths(site, root, docs).items():
        old = imported
        if name != docs.version:
            old = Reader(Site(site.root), root, replace(docs, version=name), "", imported.slash)
            old.read(imported.top)
        ids = {page: identifier for identifier, page in old.ids.items()}
        moved = {page: by_name.get(key) for key, page in _by_name(old.pages).items()}
        lost = []
        for page in (page for page in old.all_pages() if not page.is_draft):
            for url in own.get(page, page.urls):
                address = imported.address(f"{path}/{url.removeprefix(docs.route)}")
                successor = by_url.get(url_key(url)) or imported.ids.get(ids.get(page, ""))
                successor = successor or by_file.get(_file_key(page)) or moved.get(page)
                if not successor:
                    lost.append(address)
                elif url_key(address) not in by_url:
                    successor.urls.append(address)
        if old is not imported and old.pages:
            _report(site, old.folder.rstrip("/"), docs.version, lost)


def _file_key(page: ImportedPage) -> str:
    """A page's name, such that ``a.md`` and ``a/index.md`` have the same."""
    return page.docname.lower().removesuffix("/index")


def _by_name(pages: list[ImportedPage]) -> dict[tuple[str, str], ImportedPage]:
    """The pages that their file name and title single out, in whichever folder."""
    keys = {}
    for page in pages:
        heading = re.search(r"(?m)^# +(.*\S)", page.body)
        if title := text_at(page.data, "title") or (heading[1] if heading else ""):
            keys[page] = posixpath.basename(_file_key(page)), title.casefold()
    counts = Counter(keys.values())
    return {key: page for page, key in keys.items() if counts[key] == 1}


def _report(site: Site, folder: str, imported: str, lost: list[str]) -> None:
    text = f"only the {imported} version is imported, and this one's addresses lead to its pages"
    site.tally(folder, "left_out", f"{text}; publish other versions as builds of their own")
    if lost:
        remedy = "add each to its successor's redirect_from, or copy its page in"
        text = f"these addresses match no page of the {imported} version: {', '.join(lost)}"
        site.note(folder, "redirect", f"{text}; {remedy}")
