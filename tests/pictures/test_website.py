"""Variants of pictures, their markup, and the dialog that enlarges them."""

import io
import random

import pytest
from axe_playwright_python.sync_playwright import Axe
from PIL import Image, ImageCms

from benchpost.checks.run import check_site
from benchpost.pictures import raster, screen
from benchpost.pictures.sizes import natural_size
from tests.sites import Pages, Site, picture


def photograph(size=(1000, 300), seed=0):
    noise = random.Random(seed).randbytes(3 * 40 * 12)
    return Image.frombytes("RGB", (40, 12), noise).resize(size, Image.Resampling.BICUBIC)


def saved(image, kind="PNG", **options):
    buffer = io.BytesIO()
    image.save(buffer, kind, **options)
    return buffer.getvalue()


@pytest.fixture
def variants(tmp_path):
    def make(data, recipe="figure"):
        (tmp_path / "file").write_bytes(data)
        copies = screen.make_copies(tmp_path / "file", [recipe])[recipe]
        return [copy.data and Image.open(io.BytesIO(copy.data)) for copy in copies]

    return make


@pytest.mark.parametrize("kind", ["JPEG", "PNG"])
def test_a_cameras_rotation_is_applied_and_its_data_dropped(variants, tmp_path, kind):
    image, exif = photograph((300, 100)), Image.Exif()
    image.paste("red", (0, 0, 50, 100))
    exif[0x0112] = 6
    (variant,) = variants(saved(image, kind, exif=exif, quality=100))
    assert variant.size == natural_size(tmp_path / "file") == (100, 300)
    assert variant.getpixel((50, 10)) == pytest.approx((255, 0, 0), abs=5)
    assert not variant.getexif()


def test_transparency_and_colour_survive(variants):
    image = photograph().convert("RGBA")
    image.paste((0, 0, 0, 0), (0, 0, 500, 300))
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    data = saved(image, icc_profile=profile)
    found = variants(data)
    assert [variant.width for variant in found] == [1000, 800]
    for variant in found:
        assert (
            variant.getpixel((5, 5))[3],
            variant.getpixel((390 * variant.width // 400, 5))[3],
        ) == (0, 255)
        assert variant.info["icc_profile"] == profile
    assert min(variants(data, "thumbnail")[0].getpixel((5, 5))) > 250


@pytest.mark.parametrize(("mode", "kind"), [("CMYK", "JPEG"), ("LA", "PNG"), ("I;16", "PNG")])
def test_other_modes_keep_their_brightness(variants, mode, kind):
    grey = photograph((300, 100)).convert("L")
    image = grey.convert("I").point(lambda v: v * 257) if mode == "I;16" else grey
    variant = variants(saved(image.convert(mode), kind, quality=100))[0].convert("L")
    assert variant.getpixel((70, 50)) == pytest.approx(grey.getpixel((70, 50)), abs=8)


def test_what_cannot_be_copied_is_served_as_it_is(variants):
    frames = [photograph((200, 100), seed) for seed in (1, 2)]
    animation = saved(frames[0], "GIF", save_all=True, append_images=frames[1:])
    assert variants(animation) == []
    assert len(variants(animation, "thumbnail")) == 1
    assert variants(saved(photograph())[:5000]) == variants(b"version https://git-lfs") == []
    assert variants(saved(photograph((20, 17000)))) == []


def test_no_variant_is_larger_than_its_original(tmp_path):
    noise = Image.frombytes("L", (1600, 400), random.Random(0).randbytes(640_000))
    (path := tmp_path / "a.jpg").write_bytes(saved(noise, "JPEG", quality=20))
    widest, *others = screen.make_copies(path, ["figure"])["figure"]
    assert (widest.width, widest.data) == (1600, b"")
    assert others
    assert all(0 < len(variant.data) < path.stat().st_size for variant in others)


def test_a_light_picture_is_its_own_wide_variant(variants):
    wide, narrow = variants(saved(photograph((2000, 100)), "JPEG", quality=95))
    assert (wide, narrow.width) == (b"", 800)


def test_a_picture_is_decoded_once_for_its_page_its_card_and_sharing(site, monkeypatch):
    decoded, decode = [], raster.decoded
    monkeypatch.setattr(raster, "decoded", lambda image: decoded.append(1) or decode(image))
    site.configure(html_baseurl="https://example.org/")
    post = "---\ndate: 2024-01-02\n---\n# Post\n\n![A](a.bmp)\n"
    build = site.write({"blogs/a.md": post, "blogs/a.bmp": saved(photograph(), "BMP")}).build()
    assert build.body("blogs/a").img["srcset"] != build.body("blogs/index").img["srcset"]
    shared = build.page("blogs/a").select_one("[property='og:image']")["content"]
    assert Image.open(build.out / shared.removeprefix("https://example.org/")).mode == "RGB"
    assert len(decoded) == 1


def test_a_check_decodes_no_picture(site, monkeypatch):
    decoded = []
    monkeypatch.setattr(raster, "decoded", decoded.append)
    site.configure(html_baseurl="https://example.org/")
    post = "---\ndate: 2024-01-02\n---\n# Post\n\n![A](a.bmp)\n"
    site.write({"blogs/a.md": post, "blogs/a.bmp": saved(photograph(), "BMP")})
    assert (check_site(site.src), decoded) == ([], [])


CASES = {
    "plain": "# T\n\n![Chart](wide.png)\n\n*Figure 1: What it shows*\n\n![](wide.png)\n",
    "sized": '# T\n\n<img src="wide.png" width="500"> <img src="wide.png" width="50%">'
    ' <img src="wide.png" height="60"> <img src="wide.png" width="20">\n',
    "late": f"# T\n\n{'Words. ' * 300}\n\n![A](wide.png)\n",
    "linked": "# T\n\n[![A](wide.png)](plain.md) ![B](wide.png){.no-scaled-link} ![C](a.png)\n",
    "schemes": "# T\n\n![A](wide.png#gh-light-mode-only) ![A](wide.png#gh-dark-mode-only)\n",
    "deep/public": "# T\n\n![A](</assets/p q.png>) [Original](</assets/p q.png>)"
    " [Built](https://example.org/_images/p%20q.png)\n",
    "blogs/post": "---\ndate: 2024-01-02\n---\n# Post\n\n![A](</assets/p q.png>)\n",
}
FILES = {"wide.png": saved(photograph()), "assets/p q.png": saved(photograph(seed=3))}


@pytest.fixture(scope="module")
def pages(tmp_path_factory):
    settings = {"benchpost_public_files": ["assets"], "html_baseurl": "https://example.org/"}
    return Pages(tmp_path_factory.mktemp("pictures"), CASES, FILES, **settings)


def test_pictures_have_their_size_and_variants(pages):
    assert pages.build.warnings == []
    first = pages["plain"].img
    assert (first["src"], first["width"], first["height"]) == ("_images/wide.png", "1000", "300")
    for candidate in first["srcset"].split(", "):
        url, width = candidate.split()
        assert f"{Image.open(pages.build.out / url).width}w" == width


def test_only_the_first_screen_is_loaded_at_once(pages):
    names = ("plain", "late", "schemes")
    found = [[image.get("loading") for image in pages[name].select("img")] for name in names]
    assert found == [[None, "lazy"], ["lazy"], ["lazy", "lazy"]]


def test_shrunken_pictures_link_to_their_originals(pages):
    assert [a["href"] for a in pages["sized"].select("a")] == ["_images/wide.png"] * 3
    assert [a["href"] for a in pages["linked"].select("a")] == ["plain.html"]


def test_a_public_picture_is_stored_once_and_feeds_name_the_original(pages):
    files = pages.build.files()
    assert [n for n, data in files.items() if data == FILES["assets/p q.png"]] == ["assets/p q.png"]
    page = pages["deep/public"]
    assert {page.img["src"], *(a["href"] for a in page.select("a"))} == {"../assets/p%20q.png"}
    feed = pages.build.text("blogs/atom.xml")
    assert "https://example.org/assets/p%20q.png" in feed
    assert "_images" not in feed


def test_a_card_has_a_thumbnail(pages):
    url, width = pages["blogs/index"].img["srcset"].split(", ")[-1].split()
    assert (Image.open(pages.build.out / "blogs" / url).width, width) == (640, "640w")


def test_variants_follow_their_originals(site):
    def post(extra=""):
        return f"---\ndate: 2024-01-02\n{extra}---\n# Post\n\n![A](a.png)\n"

    def webp(build):
        return {name for name in build.files() if name.endswith(".webp")}

    site.write({"index.md": "# Home\n\n```{news}\n:style: cards\n```\n", "blogs/a.md": post()})
    site.write({"blogs/README.md": "# Blog\n\n![B](b.png)\n", "blogs/b.png": picture()})
    first = webp(site.write({"blogs/a.png": saved(photograph((500, 100)))}).build())
    site.write({"blogs/a.png": saved(photograph((500, 150))), "blogs/b.png": FILES["wide.png"]})
    changed = site.build()
    assert changed.warnings == []
    assert first
    assert first.isdisjoint(webp(changed))
    assert changed.files() == site.build(into="clean").files()
    withheld = site.write({"blogs/a.md": post("draft: true\n"), "blogs/b.png": picture()}).build()
    assert webp(withheld) == set()
    assert list((site.root / "build/doctrees/benchpost/pictures").iterdir()) == []


def test_one_setting_turns_variants_off(site):
    site.write({"index.md": CASES["plain"], **FILES})
    build = site.build(benchpost_picture_variants=False)
    assert (build.body().img["width"], build.body().img.get("srcset")) == ("1000", None)
    assert not list(build.out.rglob("*.webp"))


def serious_violations(page):
    found = Axe().run(page).response["violations"]
    return [one["id"] for one in found if one["impact"] in ("serious", "critical")]


def test_in_a_browser(pages, browser):
    page = browser.new_page(viewport={"width": 800, "height": 600}, color_scheme="dark")
    page.goto((pages.build.out / "sized.html").as_uri())
    sizes = page.locator("article img").evaluate_all("all => all.map(i => [i.width, i.height])")
    half = page.locator("article").bounding_box()["width"] / 2
    assert sizes == [[500, 150], [half, round(half * 0.3)], [200, 60], [20, 6]]
    page.goto((pages.build.out / "schemes.html").as_uri())
    assert page.locator("a.bp-enlarge:visible").count() == 1

    page.goto((pages.build.out / "plain.html").as_uri())
    assert serious_violations(page) == []
    link = page.locator("a.bp-enlarge").first
    link.press("Enter")
    assert page.locator("dialog figcaption").inner_text().endswith("What it shows")
    page.wait_for_selector("dialog img[src$='wide.png']")
    assert serious_violations(page) == []
    page.keyboard.press("Escape")
    page.wait_for_selector("dialog", state="detached")
    assert link.evaluate("link => link === document.activeElement")
    page.close()


def test_a_phone_takes_the_small_thumbnail_for_a_list(site, browser):
    post = "---\ndate: 2024-01-0{}\n---\n# Post\n\n![A](a.bmp)\n"
    files = {f"blogs/{day}.md": post.format(day) for day in range(1, 5)}
    build = site.write({**files, "blogs/a.bmp": saved(photograph((1600, 900)), "BMP")}).build()
    page = browser.new_page(viewport={"width": 390, "height": 844}, device_scale_factor=2)
    page.goto((build.out / "blogs/index.html").as_uri())
    last = page.locator(".bp-thumbnail").last
    last.scroll_into_view_if_needed()
    assert last.evaluate("i => i.decode().then(() => i.currentSrc)").endswith("-320.webp")
    page.close()


@pytest.fixture(scope="module")
def small_picture(tmp_path_factory):
    text = "# Home\n\n![A plot](a.png)\n\nFigure 1: See [the end](#end).\n\n## End\n"
    files = {"index.md": text, "a.png": picture(size=(720, 360))}
    return Site(tmp_path_factory.mktemp("dialog")).write(files).build().out / "index.html"


@pytest.fixture(params=[1280, 360])
def enlarged(request, small_picture, browser):
    page = browser.new_page(viewport={"width": request.param, "height": 900})
    page.goto(small_picture.as_uri())
    page.locator("a.bp-enlarge").click()
    yield page
    page.close()


def test_the_picture_fills_the_window_and_zooms_past_its_own_size(enlarged):
    window, widths = enlarged.viewport_size["width"], []
    for button in ("Zoom out", "Zoom in", "Zoom in", "Zoom out", "Zoom out"):
        enlarged.get_by_role("button", name=button).press("Enter")
        widths.append(enlarged.locator("dialog img").bounding_box()["width"] / window)
    assert widths == [1, 2, 4, 2, 1]


def test_keys_and_the_mouse_pan_a_zoomed_picture(enlarged):
    def left():
        return enlarged.locator("dialog img").bounding_box()["x"]

    enlarged.keyboard.type("++")
    start = left()
    enlarged.keyboard.press("ArrowRight")
    assert left() == start - 80
    enlarged.mouse.move(100, 400)
    enlarged.mouse.down()
    enlarged.mouse.move(150, 400)
    enlarged.mouse.up()
    assert left() == start - 30
    enlarged.mouse.click(150, 400)
    assert left() == 0


@pytest.mark.parametrize("way", ["back", "escape", "link"])
def test_closing_the_dialog_leaves_nothing_in_the_history(enlarged, small_picture, way):
    if way == "back":
        enlarged.go_back()
    elif way == "escape":
        enlarged.keyboard.press("Escape")
    else:
        enlarged.locator("dialog").get_by_text("the end").click()
        enlarged.wait_for_url("**#end")
        enlarged.go_back()
    enlarged.wait_for_selector("dialog", state="detached")
    assert enlarged.url == small_picture.as_uri()
    enlarged.go_back()
    assert enlarged.url == "about:blank"
