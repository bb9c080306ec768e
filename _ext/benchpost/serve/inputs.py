"""Which files a site is made from."""

from __future__ import annotations

import sys
from collections import defaultdict
from pathlib import Path
from typing import TYPE_CHECKING
from zlib import crc32

from sphinx.util.nodes import clean_astext

from benchpost.core.ledger.sources import FollowedLinks
from benchpost.serve.model import SourcePage
from benchpost.site.survey import page_header, source_text, survey
from benchpost.util.files import content_digest

if TYPE_CHECKING:
    from collections.abc import Iterator, Set

    from sphinx.application import Sphinx
    from sphinx.environment import BuildEnvironment


def pages_by_input(env: BuildEnvironment) -> dict[Path, set[str]]:
    """The pages that read each source, data file, included file and picture, by real path."""
    pages = defaultdict(set)
    for docname in env.all_docs:
        for path in (env.doc2path(docname), *env.dependencies.get(docname, ())):
            pages[Path(env.srcdir, path).resolve()].add(docname)
    return dict(pages)


def source_pages(app: Sphinx) -> Iterator[tuple[str, SourcePage]]:
    """Each page's path in the output folder, with its source."""
    env = app.env
    for docname in env.all_docs:
        title = clean_astext(env.titles[docname]).replace("<no title>", "")
        source = env.doc2path(docname, base=False).as_posix()
        digest, lines = content_digest(env.doc2path(docname)), _line_checksums(env, docname)
        yield _output_path(app, docname), SourcePage(source, title, digest, lines)


def _line_checksums(env: BuildEnvironment, docname: str) -> frozenset[int]:
    lines = source_text(env, docname).split("\n")[page_header(env, docname).line_count :]
    prose = (line for line in lines if line.strip() and not line.startswith("#"))
    return frozenset(crc32(line.encode(errors="replace")) for line in prose)


def withheld_pages(app: Sphinx) -> Iterator[tuple[str, str]]:
    """The output path of each source that has no page even in a preview, with the reason."""
    found = survey(app.env)
    links = {name: f"it is only a link to {p.link}" for name, p in found.posts.items() if p.link}
    for docname, reason in (links | found.withheld).items():
        source = app.env.doc2path(docname, base=False).as_posix()
        yield _output_path(app, docname), f"{source} has no page, because {reason}."


def _output_path(app: Sphinx, docname: str) -> str:
    suffix = app.config.html_file_suffix
    return docname + (".html" if suffix is None else suffix)


def shared_inputs(app: Sphinx) -> Iterator[Path]:
    """The symbolic links that pages use, and what settings name, even outside the source folder."""
    config = app.config
    for setting in ("templates_path", "html_static_path", "html_extra_path", "html_theme_path"):
        yield from (Path(app.confdir, path).resolve() for path in config[setting])
    yield from (Path(link) for links in FollowedLinks.of(app.env).values() for link in links)
    for path in ("conf.py", "news.yml", config.html_logo, config.html_favicon):
        if path:
            yield Path(app.confdir, path).resolve()


def own_code(source: Path, preloaded: Set[str]) -> Iterator[Path]:
    """``conf.py`` and the imported modules that are not installed packages."""
    yield (source / "conf.py").resolve()
    for name, module in list(sys.modules.items()):
        file = getattr(module, "__dict__", {}).get("__file__")
        if not isinstance(file, str) or name.partition(".")[0] in sys.stdlib_module_names:
            continue
        is_installed = "site-packages" in file or "dist-packages" in file
        if not is_installed and (name not in preloaded or Path(file).is_relative_to(source)):
            yield Path(file).resolve()


def pages_made_from(changed: Set[Path], pages: dict[Path, set[str]]) -> set[str]:
    """The pages that read any changed file. A changed folder stands for all that it holds."""
    paths = set(changed)
    if folders := set(filter(Path.is_dir, changed)):
        paths.update(path for path in pages if not folders.isdisjoint(path.parents))
    return {docname for path in paths for docname in pages.get(path, ())}
