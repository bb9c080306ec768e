"""Give Sphinx's ``linkcheck`` the links of all news, whether or not a page shows them."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from benchpost.core import compat, pipeline
from benchpost.news.gather import news, news_file
from benchpost.site.links.targets import External
from benchpost.site.survey import page_header
from benchpost.util.urls import is_web_address

if TYPE_CHECKING:
    from collections.abc import Iterator

    from sphinx.application import Sphinx
    from sphinx.builders import Builder
    from sphinx.environment import BuildEnvironment


def _links(env: BuildEnvironment) -> Iterator[tuple[str, Path, int]]:
    for name, item in news(env).posts.items():
        if isinstance(item.target, External):
            line = page_header(env, name).fields.line_of("link")
            yield item.target.url, Path(env.doc2path(name)), line
    path = news_file(env)
    for item in (each for entry in news(env).entries for each in entry.walk()):
        targets = (item.target, *item.links.values())
        urls = [target.url for target in targets if isinstance(target, External)]
        urls += [item.image] if is_web_address(item.image) and not item.post else []
        yield from ((url, path, item.line_number) for url in urls)


def _add_links(app: Sphinx, builder: Builder) -> None:
    if builder.name != "linkcheck":
        return
    from sphinx.builders.linkcheck import CheckExternalLinksBuilder, Hyperlink

    assert isinstance(builder, CheckExternalLinksBuilder)
    for written, path, line in _links(app.env):
        url = app.emit_firstresult("linkcheck-process-uri", written) or written
        name = compat.name_as_source(app.env, path)
        builder.hyperlinks.setdefault(url, Hyperlink(url, name, app.env.doc2path(name), line))


def register(app: Sphinx) -> None:
    pipeline.PREPARE_WRITING.connect(app, _add_links)
