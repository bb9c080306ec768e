"""After any edits, an incremental build gives the files and warnings of a clean one."""

import difflib
import os
import random
import shutil

import pytest

from tests.sites import picture

# More for a longer hunt: BENCHPOST_SEEDS=50 pytest tests/test_incremental.py
SEEDS = range(int(os.environ.get("BENCHPOST_SEEDS", "4")))
ROUNDS = 2
UPHEAVALS = ["touch everything", "drop the cache", "move the project", "remove static files"]
WORDS = ["alpha", "bravo", "kernel", "latency", "memory", "offload", "shard", "tensor", "训练"]
POSTS = [
    *("blogs/a.md", "blogs/a.zh.md", "blogs/b.md", "blogs/2022-03-04-c.md", "blogs/d/README.md"),
    *("blogs/d/japanese/README.md", "blogs/e/README.md", "blogs/e/README_cn.md", "blogs/f.md"),
    *("blogs/g/h/i.md", "blogs/j.md", "blogs/k.md"),
]
TUTORIALS = ["tutorials/one.md", "tutorials/two.md", "tutorials/three.md"]
STAND_INS = ["blogs/README.md", "blogs/index.md", "blogs/tags/alpha.md"]
STATIC = ["_static/own.css", "_static/deep/x.js", "extra/.well-known/a.txt", "_templates/page.html"]
FILES = ["blogs/p.png", "blogs/d/p.png", "blogs/data.csv", "blogs/authors.yml", "news.yml"]
HOME = """
# Home

```{news}
:limit: 3
:more: 2
```

```{news}
:style: cards
:tags: alpha
```

```{gallery}
```

```{toctree}
:glob:
tutorials/*
```
"""


class Author:
    """Makes random changes to a site."""

    def __init__(self, site, seed):
        self.site = site
        self.random = random.Random(seed)
        self.log = []

    def words(self, count):
        return " ".join(self.random.choices(WORDS, k=count))

    def maybe(self, chance, text):
        return text if self.random.random() < chance else ""

    def date(self):
        return f"{self.random.randint(2022, 2024)}-0{self.random.randint(1, 9)}"

    def link(self):
        target = self.random.choice([*POSTS, *TUTORIALS, "blogs/", "blogs/data.csv"])
        return f"[{self.maybe(0.7, self.words(1))}](/{target}{self.maybe(0.2, '#alpha')})"

    def page(self):
        choice, maybe = self.random.choice, self.maybe
        fields = [
            maybe(0.9, f"date: {self.date()}{maybe(0.8, '-15')}\n")
            or maybe(0.5, "date: 2999-01\n"),
            maybe(0.8, f"tags: [{choice(WORDS[:3])}, {choice(WORDS)}]\n"),
            maybe(0.7, f"authors: [{choice(['ann', 'Bob', 'ann*, Cy'])}]\n"),
            maybe(0.1, "draft: true\n"),
            maybe(0.1, "pinned: true\n"),
            maybe(0.2, f"summary: 'On {self.link()}'\n"),
            maybe(0.2, f"image: /{choice(FILES[:2])}\n"),
            maybe(0.2, f"redirect_from: /old/{self.random.randrange(10**6)}/\n"),
        ]
        if maybe(0.1, "link only"):
            return (
                f"---\ntitle: {self.words(2)}\nlink: https://example.com/\n{''.join(fields)}---\n"
            )
        blocks = [
            f"# {self.words(3)}",
            f"{self.words(8)} {self.link()} {maybe(0.2, '$x^2$')}.",
            maybe(0.5, f"![{self.words(1)}](/{choice(FILES[:2])})\n\nFigure 1: {self.words(2)}"),
            f"## {choice(WORDS[:2])}",
            f"{self.words(5)} {self.link()}.",
            maybe(0.3, "```{benchmark} Times\n:data: /blogs/data.csv\n```"),
            maybe(0.2, "```{literalinclude} /blogs/data.csv\n```"),
            maybe(0.3, f"Table: {self.words(2)}\n\n| a |\n|---|\n| 1 |"),
        ]
        return f"---\n{''.join(fields)}---\n" + "\n\n".join(filter(None, blocks)) + "\n"

    def content(self, name):
        if name.endswith(".png"):
            return picture(colour=f"#{self.random.randrange(4096):03x}")
        if name == "news.yml":
            return f"- date: {self.date()}\n  text: 'See {self.link()}'\n"
        if name.endswith(".csv"):
            return f"Tool,Time\nA,{self.random.randint(100, 999)} ms\n"
        if name.endswith(".html"):
            block = f"{{% block footer %}}{self.words(2)}{{% endblock %}}"
            return f'{{% extends "!page.html" %}}{block}'
        if name.endswith(".yml"):
            return f"ann: {{name: {self.words(2)}, affiliation: {self.words(1)}}}\n"
        return self.page() if name.endswith(".md") else self.words(3)

    def write(self, *names):
        self.site.write({name: self.content(name) for name in names})

    def change(self):
        [names] = self.random.choices([POSTS, TUTORIALS, STAND_INS, FILES, STATIC], [6, 1, 1, 3, 2])
        name, other = self.random.sample(names, 2)
        path = self.site.src / name
        actions = ["edit", "delete", *(["rename", "retitle"] if name.endswith(".md") else [])]
        action = self.random.choice(actions) if path.exists() else "add"
        self.log.append((action, name, other)[: 3 if action == "rename" else 2])
        if action == "rename":
            self.site.write({other: path.read_bytes(), name: None})
        elif action == "retitle":
            self.site.write({name: path.read_bytes().replace(b"\n# ", b"\n# New ", 1)})
        elif action == "delete":
            self.site.write({name: None})
        else:
            self.write(name)
        if path.exists() and self.maybe(0.5, "as mv, cp -p and tar leave it"):
            os.utime(path, (0, 0))

    def upheaval(self, kind):
        """What happens to a project between two runs of CI."""
        self.log.append(kind)
        site = self.site
        if kind == "touch everything":
            for path in site.src.rglob("*"):
                os.utime(path)
        elif kind == "drop the cache":
            shutil.rmtree(site.root / "build/doctrees")
        elif kind == "remove static files":
            site.write({name: None for name in STATIC if (site.src / name).exists()})
        else:
            site.root = site.root.rename(site.root.with_name(f"{site.root.name}-moved"))
            site.src = site.root / "src"


def differences(incremental, clean):
    found = [f"left behind: {name}" for name in sorted(incremental.keys() - clean.keys())]
    found += [f"missing: {name}" for name in sorted(clean.keys() - incremental.keys())]
    for name in sorted(clean.keys() & incremental.keys()):
        if incremental[name] != clean[name]:
            sides = (files[name].decode(errors="replace") for files in (incremental, clean))
            lines = difflib.unified_diff(*map(str.splitlines, sides), name, name, n=0, lineterm="")
            found += [f"differs: {name}", *(line[:300] for line in list(lines)[2:8])]
    return found


@pytest.mark.parametrize("seed", SEEDS)
def test_an_incremental_build_equals_a_clean_one(site, seed):
    builder, jobs = ("html", "dirhtml")[seed // 2 % 2], seed % 2 + 1
    site.configure(
        html_baseurl="https://example.org/en/stable/",
        benchpost_posts_per_page=3,
        benchpost_feed_length=4,
        html_static_path=["_static"],
        html_css_files=["own.css"],
        html_extra_path=["extra"],
        templates_path=["_templates"],
    )
    author = Author(site.write({"index.md": HOME}), seed)
    author.write(*author.random.sample(POSTS, 8), *TUTORIALS[:2], *FILES, *STATIC, STAND_INS[0])
    assert "blogs/atom.xml" in site.build(builder, jobs=jobs).files()
    for turn in range(ROUNDS):
        for step in range(2):
            for _ in range(author.random.randint(1, 3)):
                author.change()
            if step == turn:
                author.upheaval(UPHEAVALS[(seed + turn) % len(UPHEAVALS)])
            incremental = site.build(builder, jobs=jobs)
        clean = site.build(builder, into="clean")
        found = differences(incremental.files(), clean.files())
        assert not found, "\n".join([str(author.log), *found])
        assert sorted(incremental.warnings) == sorted(clean.warnings), author.log
        shutil.rmtree(site.root / "clean")
