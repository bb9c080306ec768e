"""Find out which generator built the site in a folder."""

from __future__ import annotations

import posixpath
from typing import TYPE_CHECKING

from benchpost.importer.ablog import ABlog
from benchpost.importer.docusaurus import Docusaurus
from benchpost.importer.hugo import Hugo
from benchpost.importer.jekyll import Jekyll
from benchpost.importer.mkdocs import MkDocs

if TYPE_CHECKING:
    from benchpost.importer.generator import Generator
    from benchpost.importer.model import Site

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
