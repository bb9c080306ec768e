"""The static and extra files that Sphinx copies into a website. Drafts are kept out of them."""

from __future__ import annotations

import os
import posixpath
import re
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from sphinx.util.matching import DOTFILES, Matcher

from benchpost.core import pipeline
from benchpost.core.builders import is_website
from benchpost.core.compat import builder_of
from benchpost.core.ledger import record
from benchpost.core.pages import IS_UNPUBLISHED, NEVER_PAGES
from benchpost.core.pipeline import Phase
from benchpost.core.state import known_from

if TYPE_CHECKING:
    from collections.abc import Iterator

    from sphinx.application import Sphinx
    from sphinx.config import Config
    from sphinx.environment import BuildEnvironment

_TEMPLATE_SUFFIX = re.compile(r"(?:_t|\.jinja)$", re.IGNORECASE)


@dataclass(frozen=True)
class CopiedFile:
    """A file that a setting copies into the website."""

    address: str
    """Its path in the website."""
    path: Path
    top: Path
    """The file or folder that the setting names."""


@dataclass
class _Plan:
    files: dict[str, Path] = field(default_factory=dict)
    settings: dict[str, list[str]] = field(default_factory=dict)
    """The values under which Sphinx copies just those files."""
    namesakes: list[str] = field(default_factory=list)
    """Files that Sphinx skips all the same, as a withheld one in another folder has their name."""


def copies(env: BuildEnvironment) -> dict[str, Path]:
    """The source of each copied file, by its path in the website."""
    return _plan(env).files


@known_from(Phase.SURVEY)
def static_candidates(env: BuildEnvironment) -> dict[CopiedFile, tuple[str, str, str]]:
    """The files of the static and extra folders, withheld or not.

    Each has its setting, its entry there, and the name that ``exclude_patterns`` must match.
    """
    config, patterns, found = env.config, _users_patterns(env.config), {}
    for setting, hidden in (("html_static_path", ["**/.*"]), ("html_extra_path", [])):
        for entry in config[setting]:
            top = Path(builder_of(env).confdir, entry)
            for name, path in _walk(top, Matcher([*patterns, *hidden])):
                address = _static(name) if hidden else posixpath.normpath(name)
                found[CopiedFile(address, path, top)] = setting, entry, name
    return found


@known_from(Phase.CATALOGUE)
def _plan(env: BuildEnvironment) -> _Plan:
    builder, config, plan = builder_of(env), env.config, _Plan()
    if is_website(builder):
        for folder in reversed(builder.theme.get_theme_dirs()):
            plan.files |= {_static(n): path for n, path in _walk(Path(folder, "static"), DOTFILES)}
    plan.settings = {name: list(config[name]) for name in ("html_static_path", "html_extra_path")}
    patterns = plan.settings["exclude_patterns"] = _users_patterns(config)
    for file, (setting, entry, name) in static_candidates(env).items():
        if not env.events.emit_firstresult(IS_UNPUBLISHED, file.path):
            plan.files[file.address] = file.path
        elif file.path == file.top:
            plan.settings[setting].remove(entry)
        else:
            patterns.append(name.replace("[", "?"))
    is_skipped = Matcher(patterns[len(_users_patterns(config)) :])
    plan.namesakes = [
        file.address
        for file, (_, _, name) in static_candidates(env).items()
        if plan.files.get(file.address) == file.path and is_skipped(name)
    ]
    for logo in filter(None, (config.html_logo, config.html_favicon)):
        plan.files |= {_static(n): path for n, path in _walk(Path(builder.confdir, logo), DOTFILES)}
    return plan


def _users_patterns(config: Config) -> list[str]:
    """Sphinx has one setting for what is no page and what is not copied. Ours is for pages."""
    patterns = list(config.exclude_patterns)
    for start in range(len(patterns)):
        if tuple(patterns[start : start + len(NEVER_PAGES)]) == NEVER_PAGES:
            del patterns[start : start + len(NEVER_PAGES)]
            break
    return patterns


def _static(name: str) -> str:
    return posixpath.normpath(f"_static/{_TEMPLATE_SUFFIX.sub('', name)}")


def _walk(top: Path, is_excluded: Matcher) -> Iterator[tuple[str, Path]]:
    """The files that Sphinx's ``copy_asset`` takes, each with the name that it matches."""
    if os.path.isfile(top):  # noqa: PTH113  (a logo may be a URL, too long for a name)
        yield top.name, top
    for parent, folders, names in os.walk(top, followlinks=True):
        folder = Path(parent).relative_to(top).as_posix()
        folders[:] = sorted(name for name in folders if not is_excluded(f"{folder}/{name}"))
        for name in sorted(names):
            if not is_excluded(f"{folder}/{name}") and (path := Path(parent, name)).exists():
                yield f"{folder}/{name}", path


def register(app: Sphinx) -> None:
    originals = ExitStack()

    def prepare(*_: object) -> None:
        if app.builder.format != "html":
            return
        for setting, value in _plan(app.env).settings.items():
            originals.callback(setattr, app.config, setting, app.config[setting])
            app.config[setting] = value
        ledger = record.of(app.env)
        for name, path in copies(app.env).items() if is_website(app.builder) else ():
            is_foreign = ledger.manifest.is_foreign(name)
            is_identical = is_foreign and ledger.is_copy_of(name, path)
            ledger.require(name, is_identical=is_identical)
            if name in _plan(app.env).namesakes:
                record.write_output(app, name, path.read_bytes())

    pipeline.PREPARE_COPIES.connect(app, prepare)
    pipeline.CLEAN_UP.connect(app, lambda *_: originals.close())
