"""Give each ``<img>`` tag of a written page its size, its variants and a link that enlarges it.

This comes after the writer, so that it works with any theme's or extension's translator, and so
that feeds, which take the page first, name only originals, whose addresses last.
"""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import partial
from html import escape, unescape
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import unquote

from sphinx.util.osutil import relative_uri

from benchpost.core import METADATA, pipeline
from benchpost.core.assets import add_static_folder
from benchpost.core.builders import website_builder
from benchpost.core.pages import language_of
from benchpost.pictures import variants
from benchpost.pictures.sizes import pixels
from benchpost.pictures.sources import THUMBNAIL
from benchpost.site.layout import introduction
from benchpost.util.labels import translate
from benchpost.util.urls import absolute, is_web_address

if TYPE_CHECKING:
    from collections.abc import Callable

    from sphinx.application import Sphinx
    from sphinx.util.typing import ExtensionMetadata

    from benchpost.pictures.variants import Picture

_PART = re.compile(
    r"<!--.*?-->|<(script|style|textarea|picture)\b.*?</\1>"  # Left as they are.
    r"|<(?P<end>/?)(?P<control>a|button|label|summary)(?=[\s>])[^>]*>"
    r'|<img(?P<attributes>(?:\s+[\w-]+="[^"]*")+)\s*/?>',
    re.DOTALL,
)
_ATTRIBUTE = re.compile(r'([\w-]+)="([^"]*)"')
_DETOUR = re.compile(r'( (?:src|href)="(?:\.\./)*)_images/\.\./')
_TAG = re.compile(r"<[^>]*>")
_SCHEMES = ("only-light", "only-dark")
_COLUMN = 736
_NARROWEST_COLUMN = 288
_WIDEST_ICON = 64
_CHARACTERS_ON_FIRST_SCREEN = 1200
# The eye gains nothing from a third dot to a pixel, so such a phone takes the narrow variant too.
_DENSE_PHONE = "(max-width: 440px) and (min-resolution: 2.5x) 225px"
_CARD = 320


@dataclass
class _PictureTags:
    """``url`` is from the website's root, as is the path that ``find`` takes."""

    url: str
    find: Callable[[str, bool], Picture | None]
    may_link: bool
    link_label: str
    _open_controls: int = 0
    _has_picture: bool = False

    def improve(self, html: str) -> str:
        """The HTML with each picture's size, variants, laziness and link to its original."""
        # Sphinx reaches a picture among the public files by way of its own folder.
        return _PART.sub(self._part, _DETOUR.sub(r"\1", html))

    def _part(self, match: re.Match[str]) -> str:
        if match["control"]:
            self._open_controls = max(0, self._open_controls + (-1 if match["end"] else 1))
            return match[0]
        image = dict(_ATTRIBUTE.findall(match["attributes"] or ""))
        source, classes = image.get("src", ""), image.get("class", "").split()
        is_free = not self._open_controls and {THUMBNAIL, "no-scaled-link"}.isdisjoint(classes)
        may_link, schemes = self.may_link and is_free, [c for c in classes if c in _SCHEMES]
        if is_web_address(source):  # Only a size that its author gave says that it is shrunken.
            is_sized = {"width", "height", "style"} & image.keys()
            is_figure = is_sized and not _is_icon(pixels(image.get("width", "")))
            return self._link(match[0], image, schemes) if may_link and is_figure else match[0]
        path = unquote(absolute(f"/{self.url}", unescape(source))).removeprefix("/")
        if "srcset" in image or not (picture := self.find(path, THUMBNAIL in classes)):
            return match[0]
        shown = _set_size(image, picture.size) if picture.size else None
        if picture.size and picture.variants:
            image["srcset"] = self._srcset(picture, image["src"])
            image["sizes"] = _card_sizes(picture.size) if THUMBNAIL in classes else _sizes(shown)
        # Of a light and a dark picture, the hidden one is fetched unless it is lazy.
        if picture.size and (schemes or not self._is_on_first_screen(match)):
            image.setdefault("loading", "lazy")
        # A card in a list is far narrower than one in a grid, which only the browser can tell.
        if THUMBNAIL in classes and "sizes" in image and image.get("loading") == "lazy":
            image["sizes"] = f"auto, {image['sizes']}"
        self._has_picture = self._has_picture or not _is_icon(shown)
        tag = "".join(["<img", *(f' {key}="{value}"' for key, value in image.items()), " />"])
        if may_link and _may_be_shrunken(picture.size, shown):
            return self._link(tag, image, schemes)
        return tag

    def _link(self, tag: str, image: dict[str, str], schemes: list[str]) -> str:
        """The link is hidden along with its picture, and has a name even if that has none."""
        classes = " ".join(["bp-enlarge", *schemes])
        name = "" if image.get("alt", "").strip() else f' aria-label="{escape(self.link_label)}"'
        return f'<a class="{classes}" href="{image["src"]}"{name}>{tag}</a>'

    def _srcset(self, picture: Picture, original: str) -> str:
        folder = relative_uri(self.url, "_images")
        return ", ".join(
            f"{f'{folder}/{variant.name}' if variant.size else original} {variant.width}w"
            for variant in reversed(picture.variants)
        )

    def _is_on_first_screen(self, match: re.Match[str]) -> bool:
        if self._has_picture:
            return False
        return len(_TAG.sub("", match.string[: match.start()])) < _CHARACTERS_ON_FIRST_SCREEN


def _set_size(image: dict[str, str], natural: tuple[int, int]) -> float | None:
    """Reserve the picture's room. Give its width in pixels, unless that depends on the page."""
    declared = (part.partition(":") for part in image.get("style", "").split(";"))
    style = {name.strip(): value for name, _, value in declared}
    aspect = natural[0] / natural[1]
    width, height = (pixels(image.get(side, "")) for side in ("width", "height"))
    width = width or (height * aspect if height else natural[0])
    image.setdefault("width", str(max(1, round(width))))
    image.setdefault("height", str(max(1, round(width / aspect))))
    image["class"] = f"bp-picture {image.get('class', '')}".strip()
    if "width" in style:
        return pixels(style["width"])
    if {"height", "max-height"} & style.keys() and width == natural[0]:
        image["style"] = f"width: auto; {image['style']}"
        height = pixels(style.get("height", ""))
        return height * aspect if height else width
    return width


def _sizes(shown: float | None) -> str:
    width = round(min(shown or _COLUMN, _COLUMN))
    return f"{_DENSE_PHONE}, (max-width: {width}px) 100vw, {width}px"


def _card_sizes(natural: tuple[int, int]) -> str:
    """A tall picture takes only part of the width of its card."""
    share = min(1, natural[0] / natural[1] / (16 / 9))
    return f"{int(_CARD * share) or 1}px"


def _is_icon(shown: float | None) -> bool:
    return shown is not None and shown <= _WIDEST_ICON


def _may_be_shrunken(natural: tuple[int, int] | None, shown: float | None) -> bool:
    if natural is None:  # A drawing that takes the width of the column.
        return True
    return not _is_icon(shown) and natural[0] > min(shown or _COLUMN, _NARROWEST_COLUMN)


def _improve_pictures(
    app: Sphinx, page: str, template: str, context: dict[str, Any], doctree: object
) -> None:
    env, builder = app.env, website_builder(app)
    if builder and "<img" in context.get("body", ""):
        is_document = page in env.all_docs
        # Only these pages are written again when a picture changes.
        owner = page if is_document else introduction(env)
        language = language_of(env, page) if is_document else app.config.language
        context["body"] = _PictureTags(
            url=builder.get_target_uri(page),
            find=partial(variants.find, env, owner),
            may_link=app.config.html_scaled_image_link,
            link_label=translate("Enlarge the picture", language),
        ).improve(context["body"])


def _take_over_links(app: Sphinx) -> None:
    """Sphinx links only the pictures that are given a size, and gives those links no name."""
    if builder := website_builder(app):
        builder.html_scaled_image_link = False


def setup(app: Sphinx) -> ExtensionMetadata:
    app.setup_extension("benchpost.pictures.sources")
    add_static_folder(app, Path(__file__).parent / "static")
    app.connect("builder-inited", _take_over_links)
    pipeline.MAKE_VARIANTS.connect(app, variants.publish)
    pipeline.IMPROVE_PICTURES.connect(app, _improve_pictures)
    return METADATA
