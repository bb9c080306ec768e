"""Metadata leaves a picture, and its pixels, rotation and colours stay."""

import io
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageCms, ImageOps, ImageSequence, PngImagePlugin, features

from benchpost.pictures.metadata import strip_metadata

SECRET = "PRIVATE"
PROFILE = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
KINDS = ["JPEG", "MPO", "PNG", "WEBP", "GIF", "TIFF", *(["AVIF"] if features.check("avif") else [])]


def photograph(kind, orientation=6):
    exif = Image.Exif()
    exif.update({0x0112: orientation, 0x013B: f"{SECRET} owner"})
    exif[0x8769] = {0xA431: f"{SECRET} serial"}
    exif[0x8825] = {1: "N", 2: (12.0, 34.0, 56.0), 27: f"{SECRET} place".encode()}
    text = PngImagePlugin.PngInfo()
    text.add_text("exif:GPSLatitude", SECRET)
    image = Image.radial_gradient("L").resize((48, 32)).convert("RGB")
    frames = {"save_all": True, "append_images": [image.rotate(90)]}
    options = {
        "exif": exif.tobytes(),
        "xmp": f"<x>{SECRET}</x>".encode(),
        "comment": SECRET.encode(),
        "icc_profile": PROFILE,
        **({"pnginfo": text} if kind == "PNG" else {}),
        **(frames if kind in ("MPO", "GIF", "WEBP", "PNG") else {}),
    }
    buffer = io.BytesIO()
    image.save(buffer, kind, progressive=kind == "JPEG", **options)
    return buffer.getvalue()


def appearance(data):
    image = Image.open(io.BytesIO(data))
    frames = [image] if image.format == "MPO" else ImageSequence.Iterator(image)
    upright = [ImageOps.exif_transpose(frame).convert("RGB") for frame in frames]
    return [(one.size, one.tobytes()) for one in upright], image.info.get("icc_profile")


@pytest.mark.parametrize("kind", KINDS)
def test_only_the_metadata_is_lost(kind):
    original = photograph(kind)
    stripped = strip_metadata(original)
    assert SECRET.encode() in original
    assert SECRET.encode() not in stripped
    assert not Image.open(io.BytesIO(stripped)).getexif().get_ifd(0x8825)
    assert appearance(stripped) == appearance(original)
    assert strip_metadata(stripped) == stripped


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "GIF"])
def test_a_picture_without_metadata_keeps_its_bytes(kind):
    buffer = io.BytesIO()
    Image.radial_gradient("L").save(buffer, kind)
    assert strip_metadata(buffer.getvalue()) == buffer.getvalue()


@given(st.sampled_from(KINDS), st.data())
def test_a_damaged_picture_raises_nothing_and_does_not_grow(kind, data):
    damaged = bytearray(photograph(kind))
    damaged[data.draw(st.integers(0, len(damaged) - 1))] = data.draw(st.integers(0, 255))
    damaged = bytes(damaged[: data.draw(st.integers(0, len(damaged)))])
    assert len(strip_metadata(damaged)) <= len(damaged) + 64


@pytest.mark.parametrize("builder", ["singlehtml", "latex", "epub"])
def test_other_builders_publish_none_either(site, builder):
    site.write({"index.md": "# Home\n\n![Team](team.jpg)", "team.jpg": photograph("JPEG")})
    files = site.build(builder).files()
    for name in [name for name in files if name.endswith(".epub")]:
        book = zipfile.ZipFile(io.BytesIO(files[name]))
        files |= {f"{name}/{inner}": book.read(inner) for inner in book.namelist()}
    copies = [data for name, data in files.items() if name.endswith("team.jpg")]
    assert len(copies) == (2 if builder == "epub" else 1)
    assert set(copies) == {strip_metadata(photograph("JPEG"))}


def test_a_stripped_copy_is_current_until_its_original_changes(site):
    site.write({"index.md": "# Home\n\n![Team](team.jpg)", "team.jpg": photograph("JPEG")})
    site.build()
    assert "copying images" not in site.build().log
    turned = photograph("JPEG", orientation=3)
    files = site.write({"team.jpg": turned}).build().files()
    assert files["_images/team.jpg"] == strip_metadata(turned)
