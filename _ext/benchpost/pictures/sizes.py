"""The size at which a browser shows a picture that nothing scales."""

from __future__ import annotations

import math
import re
from contextlib import suppress
from typing import TYPE_CHECKING
from xml.etree import ElementTree

if TYPE_CHECKING:
    from pathlib import Path

SHARE_SIZE = (1200, 630)
"""Of the picture that social sites show beside a link."""

_LENGTH = re.compile(r"\s*(\d{1,6}(?:\.\d*)?|\.\d+)\s*([a-z]*)\s*")
_PIXELS = {"": 1, "px": 1, "pt": 96 / 72, "pc": 16, "in": 96, "cm": 96 / 2.54, "mm": 96 / 25.4}


def pixels(length: str) -> float | None:
    """A CSS length in pixels, or ``None`` if it depends on the page or is no length."""
    match = _LENGTH.fullmatch(length.lower())
    return float(match[1]) * _PIXELS[match[2]] if match and match[2] in _PIXELS else None


def natural_size(path: Path) -> tuple[int, int] | None:
    """Width and height in CSS pixels, or ``None`` if the file does not give them."""
    if path.suffix.lower() == ".svg":
        return _drawing_size(path)
    from benchpost.pictures import raster  # Pillow is slow to import.

    with suppress(raster.UnreadableError), raster.opened(path) as image:
        return raster.upright_size(image)
    return None


def view_box_size(path: Path) -> tuple[int, int] | None:
    """An SVG file's size in its own units, which gives its shape if it has no natural size."""
    with suppress(ValueError):
        _, _, width, height = map(float, _root(path).get("viewBox", "").replace(",", " ").split())
        if 1 <= width < math.inf and 1 <= height < math.inf:
            return round(width), round(height)
    return None


def _root(path: Path) -> dict[str, str]:
    """The attributes of an SVG file's root, or none if it cannot be read."""
    with (
        suppress(OSError, ElementTree.ParseError, ValueError, LookupError),
        path.open("rb") as file,
    ):
        _, root = next(ElementTree.iterparse(file, ["start"]))
        return dict(root.attrib)
    return {}


def _drawing_size(path: Path) -> tuple[int, int] | None:
    root = _root(path)
    width, height = (round(pixels(root.get(side, "")) or 0) for side in ("width", "height"))
    return (width, height) if width and height else None
