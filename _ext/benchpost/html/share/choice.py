"""Choose and write each page's share picture: its own, its chart, or a card."""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

from benchpost import __version__
from benchpost.blog.cards import short_names
from benchpost.blog.catalogue import all_pages
from benchpost.blog.outline import Outline, Outlines
from benchpost.core import ledger, pipeline
from benchpost.core.builders import is_website
from benchpost.core.pages import PICTURE_RECIPES
from benchpost.core.pipeline import Phase
from benchpost.core.settings import site_url
from benchpost.core.state import known_from
from benchpost.html.share.fitting import draw_svg
from benchpost.html.share.model import HEIGHT, WIDTH, Card, font_files
from benchpost.pictures.sizes import natural_size
from benchpost.pictures.sources import picture_path_or_url
from benchpost.pictures.variants import copies_of
from benchpost.site.header import read_image
from benchpost.site.posts import Post
from benchpost.site.survey import page_values
from benchpost.util.files import digest_of
from benchpost.util.urls import host_name, is_web_address

if TYPE_CHECKING:
    from sphinx.application import Sphinx
    from sphinx.environment import BuildEnvironment

# What Facebook, LinkedIn and X all accept.
_SUFFIXES = (".png", ".jpg", ".jpeg", ".gif", ".webp")
_REFUSED = re.compile(r"[^?#]*\.(?:svgz?|avif)(?:[?#]|$)", re.IGNORECASE)
_MOST_BYTES = 5_000_000
_LEAST_SIDE = 200
_LEAST_WIDTH_TO_FIT = 400
_ANY_GENERATED_PAGE = ""


@dataclass(frozen=True)
class SharePicture:
    """``path`` is from the website's root, or a URL. With a ``card``, the file is ours to make."""

    path: str
    size: tuple[int, int] | None = None
    card: Card | None = None
    source: str = ""
    """A picture to show in place of the card, by its path from the source folder."""


def share_picture(env: BuildEnvironment, page: str) -> SharePicture | None:
    """A page's picture. Its URL is absolute, so a site with no address has only remote ones."""
    chosen = _chosen(env)
    return chosen.get(page) or chosen.get(_ANY_GENERATED_PAGE)


@known_from(Phase.RESOLVE)
def _chosen(env: BuildEnvironment) -> dict[str, SharePicture]:
    pages = all_pages(env)
    if not site_url(env.config):
        return {n: one for n, page in pages.items() if (one := _remote(page.image))}
    chosen = {_ANY_GENERATED_PAGE: _made(env, Post("", env.config.project))}
    for name, page in pages.items():
        if page.status == "published" and not page.link:
            chosen[name] = _own(env, page) or _chart(env, page) or _made(env, page)
    return chosen


def _outline(env: BuildEnvironment, page: Post) -> Outline:
    return Outlines.of(env).get(page.docname, Outline())


def _remote(url: str) -> SharePicture | None:
    """A build fetches nothing, so only its name can tell that a picture will not do."""
    if not (is_web_address(url) and host_name(url)) or _REFUSED.match(url):
        return None
    return SharePicture(url)


def _own(env: BuildEnvironment, page: Post) -> SharePicture | None:
    if is_web_address(page.image):
        return _remote(page.image)
    file = env.srcdir / page.image
    if not page.image or not file.is_file():
        return None
    size, is_drawing = natural_size(file), _is_drawing(page.image)
    is_usual = file.suffix.lower() in _SUFFIXES and file.stat().st_size <= _MOST_BYTES
    is_named = bool(read_image(page_values(env, page.docname)))
    if size and is_usual and (min(size) >= _LEAST_SIDE or is_named):
        return SharePicture(picture_path_or_url(env, page.image), size)
    is_worth_fitting = size[0] >= _LEAST_WIDTH_TO_FIT or is_named if size else is_drawing
    return _made(env, page, page.image) if is_worth_fitting else None


def _chart(env: BuildEnvironment, page: Post) -> SharePicture | None:
    chart = _outline(env, page).chart
    return _made(env, page, chart) if chart else None


def _made(env: BuildEnvironment, page: Post, source: str = "") -> SharePicture:
    """It is named after all that it is made from, for social sites keep a picture by its URL."""
    config = env.config
    date = page.date.format(page.lang) if page.date else ""
    facts = (short_names(page.authors, page.lang), date)
    variables = config.html_theme_options.get("light_css_variables") or {}
    card = Card(
        title=page.title,
        site=config.project,
        byline=" · ".join(filter(None, facts)),
        host=host_name(site_url(config)),
        colour=str(variables.get("color-brand-primary", "")),
    )
    content = source and ledger.of(env).digests.of(env.srcdir / source)
    name = digest_of((__version__, card, content, len(font_files())))
    return SharePicture(f"_share/{name}.png", (WIDTH, HEIGHT), card, source)


def _is_drawing(source: str) -> bool:
    return source.lower().endswith(".svg")


def _recipes(app: Sphinx) -> list[tuple[str, str]]:
    sources = {picture.source for picture in _chosen(app.env).values()}
    return [(source, "share") for source in sources if source and not _is_drawing(source)]


def _fitted(env: BuildEnvironment, source: str) -> bytes | None:
    if _is_drawing(source):
        return draw_svg(env.srcdir / source)
    return next((copy.read() for copy in copies_of(env, source, "share")), None)


def _draw(env: BuildEnvironment, card: Card, source: str) -> bytes:
    from benchpost.html.share.card import draw  # Pillow is slow to import.

    return _fitted(env, source) or draw(card)


def _write(app: Sphinx) -> None:
    if not is_website(app.builder):
        return
    for picture in dict.fromkeys(_chosen(app.env).values()):
        if picture.card:
            draw = partial(_draw, app.env, picture.card, picture.source)
            ledger.write_slow_output(app, picture.path, (), draw)


def register(app: Sphinx) -> None:
    app.connect(PICTURE_RECIPES, _recipes)
    pipeline.WRITE_FILES.connect(app, _write)
