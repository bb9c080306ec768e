"""The resolution and the encoding of printed pictures."""

import io
from itertools import groupby
from operator import itemgetter

import pytest
from PIL import ExifTags, Image, ImageDraw

from benchpost.pictures import paper, raster
from tests.pdf.printed import Printed, print_book
from tests.pictures.test_website import photograph, saved
from tests.sites import picture

PAGE = """
    # Home

    ![Chart](chart.png)

    <img src="chart.png" width="200">

    ![Photograph](photograph.png)

    ![Small](small.png)
"""


def test_each_picture_has_the_resolution_and_encoding_that_suit_it(site, monkeypatch):
    chart = Image.new("RGBA", (3000, 600))
    ImageDraw.Draw(chart).rectangle((0, 0, 1500, 600), "teal")
    files = {"chart.png": chart, "photograph.png": photograph((2000, 400))}
    files["small.png"] = Image.new("RGB", (60, 30), "red")
    site.configure(extensions=["benchpost.markdown", "benchpost.pdf"])
    build = site.write({"index.md": PAGE, **{n: saved(i) for n, i in files.items()}}).build("pdf")
    book = Printed(build.out / "test.pdf")
    wide, narrow, photo, small = book.layout[-1].images
    for image in (wide, narrow, photo):
        assert 220 <= image["srcsize"][0] / image["width"] * 72 < 250
    assert small["srcsize"] == (60, 30)
    assert "Indexed" in str(wide["colorspace"])
    assert "DCTDecode" in str(photo["stream"].get_filters())
    page = book.document[len(book.document) - 1].render().to_pil().convert("RGB")
    left, right = (page.getpixel((x, wide["top"] + 20)) for x in (wide["x0"] + 9, wide["x1"] - 9))
    assert (left, right) == (pytest.approx((0, 128, 128), abs=2), (255, 255, 255))

    monkeypatch.delattr(paper, "printed")  # The next book takes them from the cache.
    assert site.build("pdf").warnings == []


def test_a_jpeg_keeps_its_colours_and_rotation_and_a_png_its_transparency(site):
    red, turned = Image.new("RGB", (80, 40), "red"), Image.Exif()
    turned[ExifTags.Base.Orientation] = 6
    half = Image.new("RGBA", (80, 40), (0, 0, 255, 128))
    files = {
        "plain.jpg": raster.encoded(red, "JPEG"),
        "grey.jpg": raster.encoded(Image.new("L", (80, 40), 100), "JPEG"),
        "cmyk.jpg": raster.encoded(red.convert("CMYK"), "JPEG"),
        "turned.jpg": raster.encoded(red, "JPEG", exif=turned),
        "half.png": saved(half),
    }
    page = "# Home\n\n" + "".join(f"![{name}]({name})\n\n" for name in files)
    template = "#let book(info, body) = { set page(fill: rgb(0, 255, 0)); body }"
    site.configure(benchpost_pdf_template="green.typ")
    book = print_book(site, {**files, "index.md": page, "green.typ": template})
    images, pixels = book.layout[-1].images, book.document[0].render().to_pil().convert("RGB")
    middles = [pixels.getpixel((one["x0"] + 9, one["top"] + 9)) for one in images]
    expected = [(255, 0, 0), (100, 100, 100), (255, 0, 0), (255, 0, 0), (0, 127, 128)]
    assert middles == [pytest.approx(colour, abs=40) for colour in expected]
    assert [one["width"] > one["height"] for one in images] == [True, True, True, False, True]
    assert images[0]["stream"].get_rawdata() == files["plain.jpg"]


@pytest.mark.parametrize(("mode", "kind"), [("RGB", "JPEG"), ("RGB", "PNG"), ("RGBA", "PNG")])
def test_typst_is_given_no_pixels_to_hold(mode, kind):
    image = photograph((300, 200)).convert(mode)
    image.putpixel((0, 0), (0, 0, 0, 0)[: len(mode)])
    data = raster.encoded(image, kind)
    (copy,) = paper.printed(Image.open(io.BytesIO(data)), data, 300, is_on_white=False)
    assert copy.data.startswith(b"%PDF-")


def figure(name, *panels, style=""):
    inner = "".join(
        f'<figure style="{own}"><img src="{source}"><figcaption>{name}{n}</figcaption></figure>'
        for n, (source, own) in enumerate(panels)
    )
    return f'<figure><div style="{style}">{inner}</div><figcaption>Both</figcaption></figure>\n\n'


def test_panels_stand_side_by_side_where_they_do_on_the_website(site):
    narrow, wide, half = ("narrow.png", ""), ("wide.png", ""), ("wide.png", "width: 50%")
    page = figure("fit", *[narrow] * 3) + figure("wide", wide, wide) + figure("half", *[half] * 4)
    page += figure("flex", wide, wide, wide, style="display: flex")
    files = {"narrow.png": picture(size=(300, 30)), "wide.png": picture(size=(1500, 100))}
    book = print_book(site, {**files, "index.md": f"# Home\n\n{page}"})
    words = (word for word in book.layout[-1].extract_words() if word["text"][:-1].islower())
    rows = [" ".join(word["text"] for word in row) for _, row in groupby(words, itemgetter("top"))]
    assert rows == [
        *("fit0 fit1", "fit2", "wide0", "wide1"),
        *("half0 half1", "half2 half3", "flex0 flex1 flex2"),
    ]
    assert (book.warnings, book.outside_margins()) == ([], {})
