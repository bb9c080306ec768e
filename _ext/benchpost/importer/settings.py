"""The new site's ``conf.py``."""

from __future__ import annotations

import json
import re
from typing import TYPE_CHECKING

from benchpost.importer.model import BLOG

if TYPE_CHECKING:
    from benchpost.importer.generator import Profile
    from benchpost.importer.model import Data, Site
    from benchpost.importer.repository import Repository

_LOCAL = re.compile(r"//(?:localhost|127\.0\.0\.1|0\.0\.0\.0)\b")
_HEADER = '"""Sphinx settings: https://www.sphinx-doc.org/en/master/usage/configuration.html"""'


def conf_py(site: Site, profile: Profile, repository: Repository, variables: dict[str, str]) -> str:
    project = profile.title or site.root.name
    address, *former = _addresses(site, profile, repository) or [""]
    author = profile.author or project
    settings = {
        "project": project,
        "author": author,
        "copyright": author,
        "language": _language(profile.language),
        # Without the second, GitHub Pages would run Jekyll on the built site.
        "extensions": ["benchpost", *(["sphinx.ext.githubpages"] if profile.path else [])],
        "html_title": project,
        "html_favicon": "favicon.ico" if "favicon.ico" in _places(site) else "",
        "exclude_patterns": _not_pages(site),
        "html_baseurl": address,
        "benchpost_former_urls": former,
        "benchpost_repository_urls": repository.folder_urls(site.pages),
        "benchpost_public_files": _public_files(site),
        "benchpost_site_variables": _nested(variables),
    }
    lines = [f"{name} = {_literal(value)}" for name, value in settings.items() if value]
    return "\n".join([_HEADER, "", *lines, ""])


def _literal(value: object) -> str:
    # JSON of strings, lists and mappings is Python too.
    short = json.dumps(value, ensure_ascii=False)
    return short if len(short) <= 60 else json.dumps(value, ensure_ascii=False, indent=4)


def _addresses(site: Site, profile: Profile, repository: Repository) -> list[str]:
    """The site's address, then the others at which GitHub Pages served it."""
    found = [f"{profile.origin}{profile.baseurl}/"] if profile.origin else []
    domain = (site.read_text(f"{profile.folder}CNAME") or "").strip()
    if re.fullmatch(r"[\w.-]+", domain):
        # GitHub Pages serves the site there, whatever `url` says.
        is_declared = profile.origin.partition("//")[2].removeprefix("www.") == domain.removeprefix(
            "www."
        )
        found.insert(len(found) if is_declared else 0, f"https://{domain}/")
    for name in repository.names if profile.path else ():
        owner, project = name.split("/")
        host = f"{owner.lower()}.github.io"
        found.append(f"https://{host}/" + ("" if project.lower() == host else f"{project}/"))
    return list(dict.fromkeys(url for url in found if not _LOCAL.search(url)))


def _language(tag: str) -> str:
    language, _, region = tag.replace("-", "_").partition("_")
    if not re.fullmatch("[a-z]{2,3}", language) or language == "en":
        return ""
    # Sphinx tells regions apart only for these.
    if language == "zh":
        return "zh_TW" if region.upper() in ("TW", "HK", "HANT") else "zh_CN"
    return f"pt_{region.upper()}" if language == "pt" and region else language


def _places(site: Site) -> set[str]:
    return {asset.dest for asset in site.assets.values()}


def _not_pages(site: Site) -> list[str]:
    documents = sorted(name for name in _places(site) if name.endswith((".rst", ".md")))
    patterns = [re.sub(r"[*?\[]", r"[\g<0>]", name) for name in documents]
    return patterns if site.page_at("README.md") else ["README.md", *patterns]


def _public_files(site: Site) -> list[str]:
    """The files that had an address, or the outermost folders that hold nothing else."""
    private = [page.dest for page in site.pages]
    private += [asset.dest for asset in site.assets.values() if not asset.url]
    mixed = {folder for path in private for folder in _outer_paths(path)} | {BLOG}
    public = (asset.dest for asset in site.assets.values() if asset.url)
    return sorted({next(p for p in _outer_paths(path) if p not in mixed) for path in public})


def _outer_paths(path: str) -> list[str]:
    parts = path.split("/")
    return ["/".join(parts[:length]) for length in range(1, len(parts) + 1)]


def _nested(variables: dict[str, str]) -> Data:
    tree: Data = {}
    for name, value in sorted(variables.items()):
        *outer, last = name.split(".")
        branch = tree
        for key in outer:
            branch = branch.setdefault(key, {})
        branch[last] = value
    return tree
