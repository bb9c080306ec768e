"""Write the new site's ``conf.py``."""

from __future__ import annotations

import html
import json
import posixpath
import re
from collections import Counter
from typing import TYPE_CHECKING
from urllib.parse import unquote

from benchpost.importer.model import BLOG, HOME, ImportedPage, MenuItem
from benchpost.importer.sources import find_line
from benchpost.util.urls import is_web_address

if TYPE_CHECKING:
    from collections.abc import Iterator

    from benchpost.importer.addresses import Addresses
    from benchpost.importer.data import Data
    from benchpost.importer.links import Links
    from benchpost.importer.model import Site
    from benchpost.importer.repository import Repository

_HEADER = '"""Sphinx settings: https://www.sphinx-doc.org/en/master/usage/configuration.html"""'


def format_conf_py(
    site: Site, links: Links, addresses: Addresses, variables: dict[str, str]
) -> str:
    """The text of ``conf.py``. ``variables`` are the site variables that pages still use."""
    profile, repository = links.profile, links.repository
    project = profile.title or site.root.name
    for source in [source for source, asset in site.assets.items() if asset.dest == "CNAME"]:
        if f"//{(site.read_text(source) or '').strip()}/" in addresses.own:
            del site.assets[source]  # sphinx.ext.githubpages writes it.
    author = re.sub(r"^\d{4}\S* ", "", _copyright_holder(profile.author)) or project
    settings: Data = {
        "project": project,
        "author": author,
        "copyright": _copyright_holder(profile.copyright or profile.author) or author,
        "language": _language(profile.language),
        # Without the second, GitHub Pages would run Jekyll on the built site.
        "extensions": ["benchpost", *(["sphinx.ext.githubpages"] if profile.path else [])],
        "html_title": project,
        "html_logo": _picture(site, links, profile.logo),
        "html_favicon": _picture(site, links, profile.favicon)
        or ("favicon.ico" if "favicon.ico" in _asset_paths(site) else ""),
        "html_theme_options": _footer_links([*_repository_link(repository), *profile.social_links]),
        "exclude_patterns": _exclude_patterns(site),
        "html_baseurl": addresses.own,
        "benchpost_former_urls": addresses.former,
        "benchpost_external_urls": addresses.siblings,
        "benchpost_repository_urls": repository.folder_urls(site.pages),
        "benchpost_public_files": _public_files(site),
        "benchpost_moved_files": _moved_files(site),
        "benchpost_site_variables": _nest_variables(variables),
        "benchpost_redirects": site.redirects,
    }
    for name, value in profile.conf.items():
        own = settings.get(name)
        settings[name] = list(dict.fromkeys([*own, *value])) if isinstance(own, list) else value
    lines = [f"{name} = {_literal(value)}" for name, value in settings.items() if value]
    return "\n".join([_HEADER, "", *lines, ""])


def _literal(value: object, indent: str = "") -> str:
    """Python for a value, with one item on each line if it is long."""
    inner = f"{indent}    "
    if isinstance(value, dict):
        items = [f"{_literal(key)}: {_literal(item, inner)}" for key, item in value.items()]
    elif isinstance(value, list | tuple):
        items = [_literal(item, inner) for item in value]
    else:
        return json.dumps(value, ensure_ascii=False) if isinstance(value, str) else repr(value)
    opening, closing = (
        "{}" if isinstance(value, dict) else "[]" if isinstance(value, list) else "()"
    )
    if len(short := ", ".join(items)) <= 58 and (len(items) != 1 or opening != "("):
        return opening + short + closing
    return "".join([opening, *(f"\n{inner}{item}," for item in items), f"\n{indent}{closing}"])


def _copyright_holder(notice: str) -> str:
    """A copyright notice without the word and sign that the theme adds."""
    text = html.unescape(re.sub(r"<[^<>]*>|\]\([^()]*\)|\[", "", notice))
    return " ".join(re.sub(r"^\s*copyright|©|\(c\)", "", text, flags=re.IGNORECASE).split())


def _picture(site: Site, links: Links, written: str) -> str:
    """The new path of a logo or icon."""
    if not written or is_web_address(written):
        return written
    path = unquote(links.target(ImportedPage(links.profile.path, HOME), "/" + written.lstrip("/")))[
        1:
    ]
    if path in _asset_paths(site):
        return path
    source, line = find_line(site, [links.profile.path], written)
    text = f"the logo or icon {written} is not in the folder; set html_logo or html_favicon"
    site.note(source, "setting", text, line)
    return ""


def _repository_link(repository: Repository) -> list[MenuItem]:
    return [MenuItem("GitHub", f"https://github.com/{name}") for name in repository.names[:1]]


def _footer_links(entries: list[MenuItem]) -> Data:
    """The theme options for these links, escaped since Furo prints them as HTML."""
    named = {e.url: e.title or e.url.split("/")[2] for e in entries if is_web_address(e.url)}
    icons = [
        {"name": html.escape(name), "url": html.escape(url), "html": html.escape(name), "class": ""}
        for url, name in named.items()
    ]
    return {"footer_icons": icons} if icons else {}


def _language(tag: str) -> str:
    language, _, region = tag.replace("-", "_").partition("_")
    if not re.fullmatch("[a-z]{2,3}", language) or language == "en":
        return ""
    # Sphinx tells regions apart only for these.
    if language == "zh":
        return "zh_TW" if region.upper() in ("TW", "HK", "HANT") else "zh_CN"
    return f"pt_{region.upper()}" if language == "pt" and region else language


def _asset_paths(site: Site) -> set[str]:
    return {asset.dest for asset in site.assets.values()}


def _exclude_patterns(site: Site) -> list[str]:
    documents = sorted(
        name for name in _asset_paths(site) if name.endswith((".rst", ".md", ".markdown"))
    )
    patterns = [re.sub(r"[*?\[]", r"[\g<0>]", name) for name in documents]
    return patterns if site.page_at("README.md") else ["README.md", *patterns]


def _public_files(site: Site) -> list[str]:
    """The files that had an address, or the outermost folders that hold nothing else."""
    private = [page.dest for page in site.pages]
    private += [
        asset.dest for asset in site.assets.values() if not asset.url or asset.stays_with_page
    ]
    mixed = {folder for path in private for folder in _outer_paths(path)} | {BLOG}
    public = (
        asset.dest for asset in site.assets.values() if asset.url and not asset.stays_with_page
    )
    return sorted({next(p for p in _outer_paths(path) if p not in mixed) for path in public})


def _moved_files(site: Site) -> dict[str, str]:
    """The old address of each moved picture, or of the outermost folder that moved whole."""
    moves = {asset: list(_moves(asset.url, asset.dest)) for asset in site.assets.values()}
    inside = Counter(folder for asset in moves for folder in _outer_paths(asset.dest))
    inside.update(
        f for page in site.pages if not page.is_published for f in _outer_paths(page.dest)
    )
    inside[BLOG] += 1  # It will hold posts that were never anywhere else.
    shared = Counter(move for asset in moves if asset.stays_with_page for move in moves[asset])
    found: dict[str, str] = {}
    for asset in (asset for asset in moves if asset.url and asset.stays_with_page):
        for old, new in reversed(moves[asset]):
            if shared[old, new] == inside[new] and found.setdefault(old, new) == new:
                break
    return found


def _moves(url: str, dest: str) -> Iterator[tuple[str, str]]:
    """A file's old address and new path, and then those of each folder that moved with it."""
    yield url, dest
    while posixpath.basename(url) == posixpath.basename(dest):
        url, dest = posixpath.dirname(url), posixpath.dirname(dest)
        if not (dest and url.strip("/")):
            return
        yield f"{url}/", dest


def _outer_paths(path: str) -> list[str]:
    parts = path.split("/")
    return ["/".join(parts[:length]) for length in range(1, len(parts) + 1)]


def _nest_variables(variables: dict[str, str]) -> Data:
    tree: Data = {}
    for name, value in sorted(variables.items()):
        *outer, last = name.split(".")
        branch = tree
        for key in outer:
            branch = branch.setdefault(key, {})
        branch[last] = value
    return tree
