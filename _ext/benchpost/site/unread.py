"""Find the files in a blog folder that look like posts, but that no parser takes."""

from __future__ import annotations

import os
import posixpath
import re
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import quote

from sphinx.util.matching import Matcher

from benchpost.util.problems import Kind, Problem

if TYPE_CHECKING:
    from collections.abc import Callable, Iterator

    from sphinx.environment import BuildEnvironment

_RENAME = "rename it to .md"
_CONVERT = "convert it to Markdown"
_REMEDIES = {
    **dict.fromkeys((".md", ".markdown", ".mdown", ".mkd", ".mkdn", ".html"), _RENAME),
    **dict.fromkeys((".adoc", ".asciidoc", ".org", ".qmd", ".rmd", ".textile"), _CONVERT),
    ".mdx": f"convert the site with 'benchpost import', {_RENAME}",
    ".ipynb": 'install Benchpost with its [notebooks] extra and add "myst_nb" to extensions',
}
# Elsewhere these are more likely a post's working files.
_OFTEN_ATTACHED = (".ipynb", ".qmd", ".rmd")
_NAMED_AS_A_POST = re.compile(r"[^/]+|.*/(?:index\.|\d{4}-\d\d-\d\d)[^/]*|\d{4}/[^/]+")


def unread_posts(
    env: BuildEnvironment, prefixes: tuple[str, ...], source_of: Callable[[str], str]
) -> Iterator[Problem]:
    """A problem for each such file, unless a page names it or was made from it."""
    found = {
        path
        for prefix in prefixes
        for path in _files(env, prefix)
        if posixpath.splitext(path)[0] not in env.found_docs and _is_like_a_post(env, prefix, path)
    }
    sources = "\n".join(map(source_of, env.found_docs)) if found else ""
    for path in sorted(found):
        name, suffix = posixpath.basename(path), posixpath.splitext(path)[1]
        is_attached = suffix.lower() != ".mdx" and (name in sources or quote(name) in sources)
        if not is_attached:
            message = f"the file is not published, as nothing reads {suffix} files"
            remedy = f"{_REMEDIES[suffix.lower()]}, or list it in exclude_patterns"
            yield Problem(Kind.UNREAD, message, remedy, path=Path(env.srcdir, path))


def _files(env: BuildEnvironment, prefix: str) -> Iterator[str]:
    """The files with a suffix that posts have, but that this site does not read."""
    config = env.config
    copied = (*config.templates_path, *config.html_static_path, *config.html_extra_path)
    is_excluded = Matcher([*config.exclude_patterns, *copied])
    read, waiting = tuple(config.source_suffix), [prefix]
    while waiting:
        folder = waiting.pop()
        with suppress(OSError), os.scandir(Path(env.srcdir, folder)) as entries:
            for entry in entries:
                name, path = entry.name, folder + entry.name
                if name.startswith((".", "_")) or name.endswith(read):
                    continue
                if entry.is_dir(follow_symlinks=False):
                    waiting += [] if is_excluded(path) else [f"{path}/"]
                elif name[name.rfind(".") :].lower() in _REMEDIES and not is_excluded(path):
                    yield path


def _is_like_a_post(env: BuildEnvironment, prefix: str, path: str) -> bool:
    if path.lower().endswith(".html"):  # Jekyll's have front matter.
        with suppress(OSError), Path(env.srcdir, path).open("rb") as file:
            return file.read(3) == b"---"
        return False
    is_named = _NAMED_AS_A_POST.fullmatch(path.removeprefix(prefix))
    return bool(is_named) or not path.lower().endswith(_OFTEN_ATTACHED)
