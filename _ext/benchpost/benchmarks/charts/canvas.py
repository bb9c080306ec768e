"""SVG elements and measured text. Ink is ``currentColor``, so one drawing suits any page."""

from __future__ import annotations

import html
import math
import re
import unicodedata
from dataclasses import dataclass, field
from functools import cache
from importlib.resources import files
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from collections.abc import Iterable

    from PIL.ImageFont import FreeTypeFont

SIZE, SMALL = 13, 11.5
LINE = 1.3
"""The height of a line, in ems."""

_EM = 1000
_BOLD = 1.06
_SLACK = 1.03  # For a page in another typeface.
_PIECE = re.compile(
    r"[\u2e80-\uffef][、。，）]? ?|[^ \u2e80-\uffef]+?(?:[ /_-]+|$|(?=[\u2e80-\uffef]))| "
)


@cache
def _font() -> FreeTypeFont:
    from PIL import ImageFont

    path = files("fontpkg_inter") / "files" / "Inter[opsz,wght].ttf"
    return ImageFont.truetype(str(path), _EM, layout_engine=ImageFont.Layout.BASIC)


@cache
def _advance(character: str) -> float:
    if unicodedata.east_asian_width(character) in "WF":
        return 1.0  # Inter has none of these, and the fonts that do make them square.
    return 0.0 if unicodedata.combining(character) else _font().getlength(character) / _EM


def width_of(text: str, size: float = SIZE, *, is_bold: bool = False) -> float:
    """In pixels."""
    return sum(map(_advance, text)) * size * _SLACK * (_BOLD if is_bold else 1)


def least_width(text: str, size: float = SIZE) -> float:
    """The width that the text needs if no word is to be broken."""
    return max((width_of(piece.strip(), size) for piece in _PIECE.findall(text)), default=0)


def wrapped(text: str, width: float, size: float = SIZE, *, is_bold: bool = False) -> list[str]:
    """The text in lines no wider than ``width``. Only a word that is too long is broken."""
    room = width / (_BOLD if is_bold else 1)
    lines = [""]
    for word in _PIECE.findall(text):
        for piece in word if width_of(word.strip(), size) > room else [word]:
            if lines[-1] and width_of((lines[-1] + piece).strip(), size) > room:
                lines.append("")
            lines[-1] += piece
    return [line.strip() for line in lines if line.strip()]


INK, PAPER = "#1f2328", "#fff"
"""Where no page gives them. The stylesheet gives the page's colour to the class ``bp-paper``."""
MUTED = 0.8

_NOT_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_BASELINE = 0.36  # Below the middle of a digit, in ems.

XY = tuple[float, float]
Box = tuple[float, float, float, float]
"""Left, top, right and bottom."""


@dataclass(frozen=True)
class Slot:
    """The room for a panel. ``height`` is a suggestion."""

    left: float
    top: float
    width: float
    height: float

    @property
    def right(self) -> float:
        return self.left + self.width


def escaped(text: str) -> str:
    """Text that stays text in HTML and XML."""
    return html.escape(_NOT_XML.sub("\N{REPLACEMENT CHARACTER}", text))


def short(number: float) -> str:
    """A coordinate, to a tenth of a pixel."""
    return f"{number:z.1f}".removesuffix(".0")


def polyline(points: Iterable[XY]) -> str:
    """The data of a path through the points."""
    return "M" + "L".join(f"{short(x)} {short(y)}" for x, y in points)


@dataclass
class Canvas:
    width: int
    id_prefix: str
    height: int = 0
    definitions: dict[str, str] = field(default_factory=dict)
    elements: list[tuple[float | None, str]] = field(default_factory=list)
    """Each with its height on the canvas, if it is text."""
    cuts: list[float] = field(default_factory=list)
    """The heights at which a page may end."""
    lacks_labels: bool = False
    """Whether a point's label found no room."""
    unlabelled: list[str] = field(default_factory=list)
    """The points of a frontier for whose labels there was none."""
    overshoot: float = 0
    """How far an annotation reaches above its panel."""

    def markup(self, top: float = -math.inf, bottom: float = math.inf) -> str:
        """All that has been drawn, but for text above ``top`` or below ``bottom``."""
        shared = f"<defs>{''.join(self.definitions.values())}</defs>" if self.definitions else ""
        return shared + "".join(each for y, each in self.elements if y is None or top <= y < bottom)

    def add(
        self,
        tag: str,
        role: str,
        *,
        tip: str = "",
        text: str = "",
        **attributes: str | float | None,
    ) -> None:
        """An element of the class ``bp-ROLE``, which shows ``tip`` under the pointer."""
        written = "".join(
            f' {name.replace("_", "-")}="{value if isinstance(value, str) else _number(value)}"'
            for name, value in {"class": f"bp-{role}" if role else None, **attributes}.items()
            if value is not None
        )
        content = f"<title>{escaped(tip)}</title>" if tip else escaped(text)
        y = float(attributes["y"] or 0) if tag == "text" else None
        self.elements.append((y, f"<{tag}{written}>{content}</{tag}>"))

    def rect(
        self, role: str, corner: XY, opposite: XY, tip: str = "", **attributes: str | float | None
    ) -> None:
        """A rectangle between two corners."""
        (x, right), (y, bottom) = (sorted(ends) for ends in zip(corner, opposite, strict=True))
        size: dict[str, float] = {"x": x, "y": y, "width": right - x, "height": bottom - y}
        self.add("rect", role, tip=tip, text="", **size, **attributes)

    def stroke(
        self, role: str, path: str, colour: str = "currentColor", **attributes: str | float | None
    ) -> None:
        """A line along the path."""
        self.add("path", role, tip="", text="", d=path, fill="none", stroke=colour, **attributes)

    def text(
        self,
        role: str,
        at: XY,
        text: str,
        anchor: str = "start",
        *,
        size: float = SIZE,
        is_muted: bool = False,
        is_bold: bool = False,
        angle: int = 0,
        colour: str | None = None,
    ) -> None:
        """One line, centred on the height of ``at``, and turned anticlockwise around it."""
        x, y = at
        self.add(
            "text",
            role,
            text=text,
            x=x,
            y=y + size * _BASELINE,
            text_anchor=None if anchor == "start" else anchor,
            font_size=None if size == SIZE else size,
            font_weight="600" if is_bold else None,
            fill=colour,
            fill_opacity=MUTED if is_muted and not colour else None,
            transform=f"rotate({-angle} {short(x)} {short(y)})" if angle else None,
        )

    def paragraph(
        self,
        left: float,
        top: float,
        width: float,
        text: str,
        *,
        size: float = SIZE,
        is_muted: bool = False,
        is_bold: bool = False,
        is_centred: bool = False,
    ) -> float:
        """Wrapped text. Returns where it ends below."""
        x, anchor = (left + width / 2, "middle") if is_centred else (left, "start")
        for line in wrapped(text, width, size, is_bold=is_bold):
            at = (x, top + size * LINE / 2)
            self.text("", at, line, anchor, size=size, is_muted=is_muted, is_bold=is_bold)
            top += size * LINE
        return top


def _number(value: float) -> str:
    return f"{value:z.2g}" if abs(value) < 1 and round(value, 2) else short(value)
