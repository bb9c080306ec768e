"""Write one seeded site in the form that Benchpost or another generator wants.

``python benchmarks/generate.py OUT --posts N --tutorials N --flavour NAME``
"""

from __future__ import annotations

import argparse
from dataclasses import dataclass
from datetime import date, timedelta
from functools import cache
from itertools import accumulate
from pathlib import Path
from random import Random

_VOCABULARY_SIZE = 20_000
_TAGS = [f"topic-{number}" for number in range(20)]
_AUTHORS = ["Compilers", "Kernels", "Networking", "Releases", "Storage"]


@dataclass(frozen=True)
class Flavour:
    files: dict[str, str]
    content_folder: str = ""
    link: str = "../{}"
    has_heading: bool = True
    after_opening: str = ""


def _home(*patterns: str) -> str:
    return "\n".join(["# Home", "", "```{toctree}", ":glob:", ":maxdepth: 1", "", *patterns, "```"])


_HUGO_TOP = "<!doctype html>\n<title>{{ .Title }}</title>\n<h1>{{ .Title }}</h1>\n"
_HUGO_ITEM = '<p><a href="{{ .RelPermalink }}">{{ .Title }}</a></p>{{ end }}\n'
FLAVOURS = {
    "benchpost": Flavour(
        {
            "conf.py": 'project = "Trial"\nhtml_baseurl = "https://example.org/"\n'
            'extensions = ["benchpost"]\n',
            "index.md": _home("tutorials/*") + "\n\n```{news}\n:limit: 10\n```\n",
        }
    ),
    "plain": Flavour(
        {
            "conf.py": 'project = "Trial"\nhtml_theme = "furo"\n'
            'extensions = ["myst_parser", "sphinx_design", "sphinxcontrib.mermaid"]\n',
            "index.md": _home("tutorials/*", "blogs/*"),
        }
    ),
    "mkdocs": Flavour(
        {
            "mkdocs.yml": "site_name: Trial\n"
            "theme:\n  name: material\n  font: false\n"
            "plugins:\n- search\n- blog:\n    blog_dir: .\n    post_dir: blogs\n"
            "    authors: false\n"
            "markdown_extensions:\n- tables\n- pymdownx.highlight\n- pymdownx.superfences\n",
            "docs/index.md": "# Home\n",
        },
        content_folder="docs",
        after_opening="<!-- more -->",  # Without it, listings would hold whole posts.
    ),
    "hugo": Flavour(
        {
            "hugo.toml": 'baseURL = "https://example.org/"\n'
            'taxonomies = { tag = "tags" }\nservices = { rss = { limit = 20 } }\n',
            "layouts/_default/single.html": _HUGO_TOP + "{{ .TableOfContents }}\n{{ .Content }}\n",
            "layouts/_default/list.html": _HUGO_TOP + "{{ range .Pages }}" + _HUGO_ITEM,
            "layouts/index.html": f"{_HUGO_TOP}{{{{ range first 10 site.RegularPages }}}}"
            + _HUGO_ITEM,
        },
        content_folder="content",
        link='{{{{< relref "/{}" >}}}}',
        has_heading=False,
    ),
}


@cache
def _vocabulary() -> tuple[list[str], list[float]]:
    """Made-up words, as unevenly used as real ones, so that a search index has its true size."""
    random = Random("vocabulary")
    words: dict[str, None] = {}
    while len(words) < _VOCABULARY_SIZE:
        words["".join(map(random.choice, ("bcdhjlmnprstw", "aeiou") * 3))] = None
    return list(words), list(accumulate(1 / rank for rank, _ in enumerate(words, 1)))


class _Writer:
    """Writes one page, which depends on nothing but the seed and its name."""

    def __init__(self, name: str, number: int, flavour: Flavour, seed: int) -> None:
        self.random, self.number, self.flavour = Random(f"{name}/{seed}"), number, flavour

    def page(self) -> str:
        title = self.words(5).capitalize()
        blocks = [self.front_matter(title), f"# {title}" if self.flavour.has_heading else ""]
        closings = (self.link, self.code, self.table, self.code, self.link)
        for section, closing in enumerate(closings):
            blocks += [f"## {self.words(3).capitalize()}", self.paragraph()]
            blocks += [self.flavour.after_opening] if section == 0 else []
            blocks += [self.paragraph(), self.paragraph(), closing()]
        return "\n\n".join(filter(None, blocks)) + "\n"

    def front_matter(self, title: str) -> str:
        fields = {
            "title": title,
            "date": date(2010, 1, 1) + timedelta(days=self.number),
            "authors": f"[{self.random.choice(_AUTHORS)}]",
            "tags": f"[{', '.join(self.random.sample(_TAGS, 3))}]",
        }
        return "\n".join(["---", *(f"{key}: {value}" for key, value in fields.items()), "---"])

    def words(self, count: int) -> str:
        words, weights = _vocabulary()
        return " ".join(self.random.choices(words, cum_weights=weights, k=count))

    def paragraph(self) -> str:
        first, second, third = (self.words(17).capitalize() for _ in range(3))
        return f"{first} `{self.words(1)}`.\n{second} **{self.words(3)}**.\n{third}."

    def link(self) -> str:
        earlier = self.random.randrange(max(self.number, 1))
        return f"Read [{self.words(2)}]({self.flavour.link.format(_name('blogs', earlier))})."

    def code(self) -> str:
        call = "    {} = {}.{}(data, '{}')"
        body = [call.format(*self.words(4).split()) for _ in range(8)]
        return "\n".join(["```python", f"def {self.words(1)}(data: str) -> None:", *body, "```"])

    def table(self) -> str:
        rows = [self.words(3).split() for _ in range(5)]
        rows.insert(1, ["---"] * 3)
        return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def _name(folder: str, number: int) -> str:
    return f"{folder}/page-{number:05}.md"


def site_files(flavour: Flavour, posts: int, tutorials: int, seed: int = 0) -> dict[Path, str]:
    files = {Path(name): text for name, text in flavour.files.items()}
    for folder, count in {"blogs": posts, "tutorials": tutorials}.items():
        for number in range(count):
            name = _name(folder, number)
            files[Path(flavour.content_folder, name)] = _Writer(name, number, flavour, seed).page()
    return files


def main() -> None:
    parser = argparse.ArgumentParser(description="Write a seeded site of made-up words.")
    parser.add_argument("out", type=Path)
    parser.add_argument("--posts", type=int, default=100)
    parser.add_argument("--tutorials", type=int, default=20)
    parser.add_argument("--flavour", choices=FLAVOURS, default="benchpost")
    parser.add_argument("--seed", type=int, default=0)
    given = parser.parse_args()
    if given.posts < max(given.tutorials, 1):
        parser.error("pages link to posts, so there must be as many posts as tutorials")
    files = site_files(FLAVOURS[given.flavour], given.posts, given.tutorials, given.seed)
    for name, text in files.items():
        (given.out / name).parent.mkdir(parents=True, exist_ok=True)
        (given.out / name).write_text(text, "utf-8")


if __name__ == "__main__":
    main()
