"""The resolution and the encoding of printed pictures."""

import pytest
from PIL import Image, ImageDraw

from benchpost.pictures import paper
from tests.pdf.printed import Printed
from tests.web.test_pictures import photograph, saved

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
