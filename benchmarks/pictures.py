"""Seeded pictures of the sizes that real posts have: exported charts, and photographs."""

from __future__ import annotations

from random import Random
from typing import TYPE_CHECKING

from PIL import Image, ImageDraw, ImageFilter, ImageFont

if TYPE_CHECKING:
    from pathlib import Path

CHART_SIZE, PHOTOGRAPH_SIZE = (2800, 1600), (3000, 2000)
_POSTS_PER_PHOTOGRAPH = 5


def chart(random: Random) -> Image.Image:
    """Bars with small labels, on white."""
    picture = Image.new("RGB", CHART_SIZE, "white")
    draw, font = ImageDraw.Draw(picture), ImageFont.load_default(36)
    width, height = CHART_SIZE
    for y in range(100, height - 99, 140):
        draw.line((150, y, width - 50, y), "lightgrey", 2)
        draw.text((40, y), str(height - 100 - y), "black", font, anchor="lm")
    for x in range(200, width - 150, 110):
        top = random.randrange(150, height - 200)
        draw.rectangle((x, top, x + 80, height - 100), tuple(random.randbytes(3)))
        draw.text((x + 40, top - 10), f"{random.random() * 10:.2f}", "black", font, anchor="mb")
    return picture


def photograph(random: Random) -> Image.Image:
    """Soft shapes under fine grain, which compresses about as a photograph does."""

    def noise(width: int, height: int) -> Image.Image:
        small = Image.frombytes("RGB", (width, height), random.randbytes(width * height * 3))
        return small.resize(PHOTOGRAPH_SIZE, Image.Resampling.BICUBIC)

    return Image.blend(noise(12, 8), noise(1000, 666).filter(ImageFilter.SMOOTH), 0.15)


def illustrate(posts: list[Path]) -> None:
    """Give each post a chart, and every fifth a photograph too."""
    for number, post in enumerate(posts):
        random = Random(post.name)
        pictures = {post.with_suffix(".png"): chart(random)}
        if number % _POSTS_PER_PHOTOGRAPH == 0:
            pictures[post.with_suffix(".jpg")] = photograph(random)
        with post.open("a", encoding="utf-8") as text:
            for path, picture in pictures.items():
                picture.save(path, quality=90)
                text.write(f"\n![A made-up picture]({path.name})\n")
