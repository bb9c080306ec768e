"""Open, scale and encode pictures that are made of pixels."""

from __future__ import annotations

import io
import warnings
from contextlib import contextmanager, suppress
from typing import IO, TYPE_CHECKING, Any

from PIL import ExifTags, Image, ImageCms, ImageOps

if TYPE_CHECKING:
    from collections.abc import Iterator
    from pathlib import Path

MAX_MEGAPIXELS = 80
_ON_ITS_SIDE = (5, 6, 7, 8)


class UnreadableError(Exception):
    """Its text is a clause that says what is wrong with a picture."""


@contextmanager
def opened(file: Path | IO[bytes]) -> Iterator[Image.Image]:
    """A picture whose pixels are not read yet. A bad one raises ``UnreadableError``, even later."""
    too_large = UnreadableError(f"it is over the limit of {MAX_MEGAPIXELS} megapixels")
    try:
        with warnings.catch_warnings(action="ignore"), Image.open(file) as image:
            if image.width * image.height > MAX_MEGAPIXELS * 1_000_000:
                raise too_large
            if image.format == "EPS":  # Pillow would run Ghostscript.
                raise UnreadableError("it is PostScript")
            yield image
    except Image.DecompressionBombError as error:
        raise too_large from error
    except (OSError, SyntaxError, ValueError, EOFError) as error:
        raise UnreadableError("it is corrupt, or not a picture") from error


def upright_size(image: Image.Image) -> tuple[int, int]:
    """Width and height once the camera's rotation is applied, from the header alone."""
    # A PNG's own getexif() decodes every pixel.
    orientation = Image.Image.getexif(image).get(ExifTags.Base.Orientation)
    return (image.height, image.width) if orientation in _ON_ITS_SIDE else image.size


def decoded(image: Image.Image) -> Image.Image:
    """The first frame, upright, as RGB or, if any of it is transparent, as RGBA.

    Its ``info`` holds only a colour profile, so a camera's data is not passed on.
    """
    is_upright = Image.Image.getexif(image).get(ExifTags.Base.Orientation, 1) == 1
    frame = image if is_upright else ImageOps.exif_transpose(image)
    profile = image.info.get("icc_profile")
    if frame.mode.startswith("I;16"):
        frame = frame.point(lambda value: value / 256).convert("L")
    if not (alpha := _alpha(frame)):
        frame.info.pop("transparency", None)  # Pillow warns when it has to drop an unused one.
    if profile and frame.mode in ("CMYK", "L", "LA"):  # It would not describe RGB.
        frame, profile = in_srgb(frame.convert("L") if frame.mode == "LA" else frame.copy()), None
    if alpha and frame.mode in ("RGBA", "P"):
        frame = frame.convert("RGBA")
    else:
        frame = frame.convert("RGB")
        if alpha:
            frame.putalpha(alpha)
    frame.info = {"icc_profile": profile} if profile else {}
    return frame


def _alpha(image: Image.Image) -> Image.Image | None:
    """The picture's opacity, unless all of it is opaque, as in most exported charts."""
    if not image.has_transparency_data:
        return None
    alpha = (image if image.mode == "RGBA" else image.convert("RGBA")).getchannel("A")
    return None if alpha.getextrema() == (255, 255) else alpha


def in_srgb(image: Image.Image) -> Image.Image:
    """An opaque picture in sRGB. A profile that does not fit it is ignored, as browsers do."""
    if profile := image.info.get("icc_profile"):
        with suppress(ImageCms.PyCMSError):
            own, srgb = io.BytesIO(profile), ImageCms.createProfile("sRGB")
            image = ImageCms.profileToProfile(image, own, srgb, outputMode="RGB") or image
    image.info = {}
    return image


def on_white(image: Image.Image) -> Image.Image:
    """A decoded picture as it looks on a white page."""
    if image.mode != "RGBA":
        return image
    page = Image.new("RGB", image.size, "white")
    page.paste(image, mask=image)
    page.info = image.info
    return page


def scaled(image: Image.Image, width: int) -> Image.Image:
    """The picture at this width, or as it is if it is no wider."""
    if width >= image.width:
        return image
    height = max(1, round(image.height * width / image.width))
    # Hamming keeps small labels as sharp as Lanczos does, in half the time and with no halo.
    return image.resize((width, height), Image.Resampling.HAMMING, reducing_gap=2)


def encoded(image: Image.Image, kind: str, **options: Any) -> bytes:
    """The bytes of a file in one of Pillow's formats, with the picture's colour profile."""
    buffer = io.BytesIO()
    image.save(buffer, kind, icc_profile=image.info.get("icc_profile"), **options)
    return buffer.getvalue()
