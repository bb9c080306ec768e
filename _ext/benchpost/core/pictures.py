"""Which of the pictures in ``env.images`` are published, and under what name."""

from __future__ import annotations

import hashlib
import posixpath
from collections import Counter, defaultdict
from pathlib import PurePath
from typing import TYPE_CHECKING

from docutils import nodes

from benchpost.core import pipeline
from benchpost.core.compat import builder_of
from benchpost.core.pipeline import Phase
from benchpost.core.state import PageStore, known_from

if TYPE_CHECKING:
    from sphinx.application import Sphinx
    from sphinx.environment import BuildEnvironment


def picture_path(name: str) -> str:
    """Where the website holds the picture that has this name in ``env.images``."""
    return posixpath.normpath(f"_images/{name}")


class _Formats(PageStore[list[dict[str, str]]]):
    """For a page with a picture such as ``plot.*``: each picture's files, by media type."""

    name = "benchpost-picture-formats"


def _note_formats(app: Sphinx, doctree: nodes.document) -> None:
    env, images = app.env, list(doctree.findall(nodes.image))
    if patterns := [image["uri"] for image in images if image["uri"].endswith(".*")]:
        _Formats.of(env)[env.docname] = [image["candidates"] for image in images]
        for pattern in patterns:  # A new file in the folder may be a better format.
            env.note_dependency(posixpath.dirname(pattern))


@known_from(Phase.RESOLVE)
def published_pictures(env: BuildEnvironment) -> dict[str, set[str]]:
    """Each picture with the pages that show it. Of several formats, a builder takes only one."""
    owners = {source: set(docnames) for source, (docnames, _) in env.images.items()}
    preferred = ("*", *builder_of(env).supported_image_types)
    for docname, pictures in _Formats.of(env).items():
        chosen = {next(filter(None, map(files.get, preferred)), "") for files in pictures}
        for source in {source for files in pictures for source in files.values()} - chosen:
            owners.get(source, set()).discard(docname)
    return {source: docnames for source, docnames in owners.items() if docnames}


def _rename(app: Sphinx, env: BuildEnvironment) -> None:
    """Name copies by their path, not by the order in which pages happened to be read."""
    paths = {source: PurePath(source) for source in env.images}
    uses = Counter(path.name.casefold() for path in paths.values())
    for source, path in paths.items():
        name = path.name
        if uses[name.casefold()] > 1:
            mark = hashlib.blake2b(path.as_posix().encode(), digest_size=4).hexdigest()
            name = f"{path.stem}-{mark}{path.suffix}"
        env.images[source] = (env.images[source][0], name)


def picture_names_by_page(app: Sphinx) -> dict[str, list[str]]:
    """The names under which each page's pictures are copied."""
    names = defaultdict(list)
    for _, (docnames, name) in sorted(app.env.images.items()):
        for docname in docnames:
            names[docname].append(name)
    return names


def register(app: Sphinx) -> None:
    pipeline.NAME_PICTURES.connect(app, _rename)
    app.add_domain(_Formats)
    pipeline.RECORD_PAGE.connect(app, _note_formats)
