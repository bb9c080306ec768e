"""A marker planted in any private place is in no byte of any output, clean or incremental."""

import base64
import io
import json
import os
import random
import re
import zlib
from contextlib import suppress
from dataclasses import dataclass, field

import pypdfium2
import pytest
from PIL import Image

from tests.blog.helpers import post

# More for a longer hunt: BENCHPOST_SEEDS=20 pytest tests/test_privacy.py
SEEDS = range(int(os.environ.get("BENCHPOST_SEEDS", "2")))
FILE_NAME = re.compile(rb"/[a-z]{9}\b|[a-z]{9}\.(?:png|md)")
TABLE = "| Tool | Time (s) |\n|---|---|\n| {} | 1 |\n| Old | 2 |"


@dataclass
class Plant:
    """What one private place adds to the site, and the marker that gives it away."""

    word: str
    colour: tuple
    is_private: bool
    files: dict = field(default_factory=dict)
    text: str = ""
    """Markdown for a post of its own."""
    news: str = ""

    def picture(self, name):
        """A picture of the marker's colour, large enough to get variants and be shared."""
        image = Image.new("RGB", (480, 300), self.colour)
        image.paste(Image.frombytes("L", (480, 20), random.Random(0).randbytes(9600)))
        self.files[name] = encoded(image, "PNG")
        return f"![Figure](/{name})"

    def everything(self, folder="blogs"):
        """Content with a marker in each thing that becomes a file of its own."""
        self.files[f"{folder}/{self.word}.csv"] = f"Tool,Time\n{self.word},1\n"
        return "\n\n".join(
            [
                f"The word {self.word} is in a sentence.",
                self.picture(f"{folder}/{self.word}.png"),
                f"[Data](/{folder}/{self.word}.csv)",
                f"({self.word})=\n## About {self.word}",
                f":::{{benchmark}} Times\n:chart: bar\n\n{TABLE.format(self.word)}\n:::",
                f"```mermaid\ngraph LR\n  {self.word} --> B\n```",
            ]
        )

    def choose(self, private, public=""):
        return private if self.is_private else public


def encoded(image, kind, **options):
    buffer = io.BytesIO()
    image.save(buffer, kind, **options)
    return buffer.getvalue()


def photograph(word, kind):
    exif = Image.Exif()
    exif[0x013B] = word
    exif[0x8825] = {27: word.encode()}
    return encoded(Image.effect_noise((64, 48), 40).convert("RGB"), kind, exif=exif)


def marked_post(**fields):
    def plant(p):
        p.files[f"blogs/{p.word}.md"] = post(p.word, p.word, **p.choose(fields, {}))

    return plant


def draft(p):
    p.files[f"blogs/{p.word}.md"] = post(p.word, p.everything(), draft=p.choose("true", None))


def draft_with_public_files(p):
    p.files[f"_static/{p.word}.txt"] = p.word
    text = f"{p.everything('assets')}\n\n[More](../_static/{p.word}.txt)"
    p.files[f"blogs/{p.word}.md"] = post(p.word, text, draft=p.choose("true", None))


def only_block(p):
    p.text = f"::::{{only}} {p.choose('internal', 'not internal')}\n{p.everything('assets')}\n::::"


def unlinked_page(p):
    p.files[f"notes/{p.word}.md"] = f"# {p.word}\n\n{p.everything('assets')}"
    p.text = p.choose(f"<!-- [Plan](/notes/{p.word}.md) -->", f"[Plan](/notes/{p.word}.md)")


def draft_news(p):
    p.picture(f"assets/{p.word}.png")
    fields = f"title: {p.word}, image: assets/{p.word}.png{p.choose(', draft: true')}"
    p.news = f"- {{date: 2024-02-01, {fields}}}\n"


def comments(p):
    p.text = p.choose(f"<!-- {p.word} -->\n\n% {p.word}\n\n<div><!-- {p.word} --></div>", p.word)


def filtered_row(p):
    options = p.choose(":filter: Tool = Old\n")
    p.text = f":::{{benchmark}} Times\n:chart: bar\n{options}\n{TABLE.format(p.word)}\n:::"


def recorded_command(p):
    command = p.choose(f"TOKEN={p.word} /home/{p.word}/run", f"run {p.word}")
    runs = [{"command": command, "mean": 1.5, "stddev": 0.1, "times": [1.4, 1.6]}]
    p.files["blogs/runs.json"] = json.dumps({"results": runs})
    p.text = ":::{benchmark} Runs\n:data: runs.json\n:::"


def camera_data(p):
    for name in ("blogs/a.jpg", "blogs/b.png", "blogs/c.jpg", "assets/d.webp", "_static/e.jpg"):
        kind = {"jpg": "JPEG"}.get(name[-3:], name.rpartition(".")[2])
        p.files[name] = photograph(p.word, kind)
    inline = f"data:image/jpeg;base64,{base64.b64encode(p.files['blogs/a.jpg']).decode()}"
    p.files["blogs/f.svg"] = (
        '<svg xmlns="http://www.w3.org/2000/svg" width="64" height="48">'
        f'<image width="64" height="48" href="{inline}"/></svg>'
    )
    pictures = f"![A](a.jpg) ![B](b.png) [C](c.jpg) ![F](f.svg) ![G]({inline})"
    p.text = f"{pictures} {p.choose('', p.word)}"


PLACES = {
    **{
        place.__name__: place
        for place in (
            *(draft, draft_with_public_files, only_block, unlinked_page, draft_news),
            *(comments, filtered_row, recorded_command, camera_data),
        )
    },
    "future_post": marked_post(date="2031-01-01"),
    "unreadable_date": marked_post(date="2031-02-30"),
    "unknown_zone": marked_post(date="2030-01-15 09:00 PST"),
    "other_marking": marked_post(status="draft"),
}
# The cache holds a published page's doctree, and so these.
IN_PUBLISHED_SOURCES = {"comments", "filtered_row", "only_block", "unlinked_page", "camera_data"}


def write_site(site, seed, *, is_private):
    chance, plants = random.Random(seed), {}
    for number, (name, place) in enumerate(chance.sample(list(PLACES.items()), len(PLACES))):
        word = "".join(chance.choices("bdfgjkmpqvwxz", k=9))
        plant = plants[name] = Plant(word, (250, 8 + number * 18, 130), is_private)
        place(plant)
        site.write(plant.files)
        site.write({f"blogs/post-{number}.md": post(f"Post {number}", plant.text or "Text.")})
    news = "".join(plant.news for plant in plants.values())
    site.write({"news.yml": news, "index.md": "# Home\n\n```{news}\n:style: cards\n```\n"})
    return plants


def layers(name, data):
    """A file's name and bytes, and whatever is packed inside them."""
    yield name.encode()
    yield data
    for match in re.finditer(rb"(?:stream\r?\n|zlib\.\n)", data):
        with suppress(zlib.error):
            yield zlib.decompressobj().decompress(data[match.end() :])
    for match in re.finditer(rb"base64,([\w+/]+)", data):
        with suppress(ValueError):
            yield base64.b64decode(match[1] + b"==")
    if name.endswith(".pdf"):
        yield from (page.get_textpage().get_text_range().encode() for page in document(data))


def document(data):
    return pypdfium2.PdfDocument(data)


def main_colours(name, data):
    """The colours that fill a good part of a picture, or of a PDF's page."""
    images = []
    if name.endswith(".pdf"):
        images = [page.render(scale=0.2).to_pil() for page in document(data)]
    elif name.endswith((".png", ".webp", ".jpg")):
        images = [Image.open(io.BytesIO(data))]
    for image in images:
        small = image.convert("RGB").resize((40, 40), Image.Resampling.NEAREST)
        yield from (colour for count, colour in small.getcolors(1600) if count > 15)


def leaks(files, plants):
    """The files that give each place away."""
    found = {}
    for name, data in files.items():
        content, colours = b"\n".join(layers(name, data)).lower(), set(main_colours(name, data))
        for place, plant in plants.items():
            distances = (max(map(abs, map(int.__sub__, one, plant.colour))) for one in colours)
            if plant.word.encode() in content or min(distances, default=255) < 6:
                found.setdefault(place, []).append(name)
    return found


@pytest.mark.parametrize("seed", SEEDS)
def test_no_output_holds_anything_private(site, monkeypatch, seed):
    monkeypatch.setenv("SOURCE_DATE_EPOCH", "1894701600")  # 2030-01-15 10:00 UTC
    builder = ("html", "dirhtml")[seed % 2]
    site.configure(
        html_baseurl="https://example.org/",
        html_static_path=["_static"],
        benchpost_public_files=["assets"],
    )
    plants = write_site(site, seed, is_private=False)
    # As plain sphinx-build has it, the website's cache is in its folder.
    inside = f"{builder}/.doctrees"
    # The search is not blind: it finds every marker while the same content is public.
    assert leaks(site.build(builder, cache=inside).files(), plants).keys() == PLACES.keys()
    assert leaks(site.build("pdf").files(), plants).keys() >= PLACES.keys() - {"unlinked_page"}

    plants = write_site(site, seed, is_private=True)
    incremental = site.build(builder, cache=inside).files()
    cache = {name: incremental.pop(name) for name in list(incremental) if ".doctrees" in name}
    assert leaks(incremental, plants) == {}
    cache = {name: FILE_NAME.sub(b"", data) for name, data in cache.items()}  # Sphinx lists all.
    assert leaks(cache, {name: plants[name] for name in plants.keys() - IN_PUBLISHED_SOURCES}) == {}
    assert leaks(site.build("pdf").files(), plants) == {}
    assert leaks(site.build(builder, into="clean").files(), plants) == {}
