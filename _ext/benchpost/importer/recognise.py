"""Find out which generator built the site in a folder."""

from __future__ import annotations

import posixpath
from typing import TYPE_CHECKING

from benchpost.importer.hugo import Hugo
from benchpost.importer.jekyll import Jekyll

if TYPE_CHECKING:
    from benchpost.importer.generator import Generator
    from benchpost.importer.model import Site

GENERATORS: tuple[type[Generator], ...] = (Jekyll, Hugo)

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
        folder = posixpath.dirname(candidate[1].replace("config/_default/", ""))
        has_posts = candidate[0] is Jekyll and site.holds(posixpath.join(folder, "_posts"))
        return not has_posts, len(folder.split("/")) if folder else 0

    return sorted(found, key=unlikeliness)
