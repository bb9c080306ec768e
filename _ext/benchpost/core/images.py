"""Name copied pictures by their path, not by the order in which pages happened to be read."""

from __future__ import annotations

import hashlib
import posixpath
from collections import Counter, defaultdict
from pathlib import PurePath
from typing import TYPE_CHECKING

from benchpost.core import pipeline
from benchpost.core.ledger import PAGE_INPUTS

if TYPE_CHECKING:
    from sphinx.application import Sphinx
    from sphinx.environment import BuildEnvironment


def picture_path(name: str) -> str:
    """Where the website holds the picture that has this name in ``env.images``."""
    return posixpath.normpath(f"_images/{name}")


def _rename(app: Sphinx, env: BuildEnvironment) -> None:
    paths = {source: PurePath(source) for source in env.images}
    uses = Counter(path.name.casefold() for path in paths.values())
    for source, path in paths.items():
        name = path.name
        if uses[name.casefold()] > 1:
            mark = hashlib.blake2b(path.as_posix().encode(), digest_size=4).hexdigest()
            name = f"{path.stem}-{mark}{path.suffix}"
        env.images[source] = (env.images[source][0], name)


def _names_by_page(app: Sphinx) -> dict[str, list[str]]:
    names = defaultdict(list)
    for _, (docnames, name) in sorted(app.env.images.items()):
        for docname in docnames:
            names[docname].append(name)
    return names


def register(app: Sphinx) -> None:
    pipeline.NAME_PICTURES.connect(app, _rename)
    app.connect(PAGE_INPUTS, _names_by_page)
