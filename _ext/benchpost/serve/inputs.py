"""Which files a site is made from."""

from __future__ import annotations

import sys
from collections import defaultdict
from pathlib import Path
from typing import TYPE_CHECKING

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


def shared_inputs(app: Sphinx) -> Iterator[Path]:
    """The files and folders that settings name, which may be outside the source folder."""
    config = app.config
    for setting in ("templates_path", "html_static_path", "html_extra_path", "html_theme_path"):
        yield from (Path(app.confdir, path).resolve() for path in config[setting])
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
    """A folder that was moved into place stands for all that it holds."""
    paths = set(changed)
    if folders := set(filter(Path.is_dir, changed)):
        paths.update(path for path in pages if not folders.isdisjoint(path.parents))
    return {docname for path in paths for docname in pages.get(path, ())}
