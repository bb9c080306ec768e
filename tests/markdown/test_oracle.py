"""Nothing is lost in silence: built pages against GitHub's parser.

``BENCHPOST_GFM_SPEC`` names ``test/spec.txt`` of github/cmark-gfm, and ``BENCHPOST_SITES`` any
folders of Markdown, separated as in ``PATH``.
"""

import os
import random
import re
import shutil
from itertools import count
from pathlib import Path

import pytest

from tests.markdown.oracle import losses
from tests.sites import CORPUS, Pages, Site

SPEC = os.environ.get("BENCHPOST_GFM_SPEC", "")
SITES = [CORPUS / "blogs", *filter(None, os.environ.get("BENCHPOST_SITES", "").split(os.pathsep))]
# An escape keeps an address from being linked; and CommonMark 0.31 reads these as comments.
DEPARTURES = ("<foo\\+@", "<!-- foo--->")

# W is a new word, I is inline text, and B is a block.
INLINES = (
    *("W", "W W", "*I*", "**I**", "~~I~~", "`W`", "`W|W`", "[W](https://example.org/W)"),
    *("https://example.org/W", '"https://example.org/W"', "<https://example.org/W>"),
    *("![](a.png)", "<img src=b.png>", "[![](a.png)](https://example.org/W)", "<b>I</b>"),
    *("<kbd>W</kbd>", '<a href="https://example.org/W">W</a>', "<span>I", "I</div>", "W<br>W"),
    *("$W$", "$5 W", r"\(W^2\)", r"\[W\]", "{W}", "[W]", "[W]{W}", "`W`{W}", "{W}`W`", "W | W"),
    *("<W>I</W>", '<Tabs a="b">I</Tabs>', "{{ W }}", "{{< W >}}", "{% W %}", "W::W::W", "% W"),
    *("**W：**字", "字\\\nW", "I I", "I\nI", "(W)=", "W[^W]"),
)
BLOCKS = (
    *("I", "I", "I\nI", "## I", "I\n---", "---", "- B\n- B", "1. B", "- [x] I", "> B", "B\nB"),
    *("> [!NOTE]\n> B", "> [!TIP] I\n> B", ":::tip I\nB\n:::", '!!! note "W"\n\n    B'),
    *('=== "W"\n\n    B', "```\nW\n```", "    W", "$$\nW\n- W\n$$", "I\n: I", "+++ W"),
    *("| I | I |\n|---|---|\n| I | I |", "| W |\n|---|\n| I |\n\nTable 1: I", "![](a.png)\nI"),
    *("<div>\nI\n</div>", "<div align=center>\n\nB\n\n</div>", "<div markdown>\nB\n</div>"),
    "<details><summary>I</summary>\n\nB\n\n</details>",
    "<figure><img src=a.png><figcaption>I</figcaption></figure>",
    "<table><tr><td>I</td><td>\n\nB\n\n</td></tr></table>",
)


def document(seed):
    """A page of random markup, in which no word occurs twice."""
    chance, numbers = random.Random(seed), count()

    def word():
        return "zq" + "".join(chr(ord("a") + int(digit)) for digit in str(next(numbers)))

    def expand(template, depth):
        def part(match):
            if match[0] == "W" or depth > 3:
                return word()
            text = expand(chance.choice(INLINES if match[0] == "I" else BLOCKS), depth + 1)
            before = template[: match.start()].rpartition("\n")[2]
            margin = re.sub(r"[^>]", " ", before) if match[0] == "B" else ""
            return text.replace("\n", f"\n{margin}")

        return re.sub(r"(?<![A-Z])[WIB](?![A-Z])", part, template)

    return "# Title\n\n" + expand("\n\n".join("B" * 8), 0) + "\n"


def lost_in(cases, build, only=""):
    found = {
        name: [item for item in losses(text, build, name) if re.search(only, item)]
        for name, text in cases.items()
    }
    return {name: lost for name, lost in found.items() if lost}


def build_all(root, cases):
    # As bytes, which are written without being dedented.
    return Pages(root, {name: text.encode() for name, text in cases.items()}).build


def test_the_oracle_sees_each_kind_of_loss(tmp_path):
    build = build_all(tmp_path, {"page": "kept ![](a.png) [kept](https://example.org/a)"})
    written = "kept gone ![](a.png) ![](b.png) [kept](https://example.org/b)"
    assert losses(written, build, "page") == ["gone", "b.png", "https://example.org/b"]


def test_generated_documents(tmp_path):
    seeds = range(int(os.environ.get("BENCHPOST_DOCUMENTS", "40")))
    cases = {f"seed{seed}": document(seed) for seed in seeds}
    # GitHub also shows the tags inside an indented box, as code. They are no words of the author's.
    assert lost_in(cases, build_all(tmp_path, cases), only=r"zq|\.png") == {}


@pytest.mark.skipif(not SPEC, reason="set BENCHPOST_GFM_SPEC to cmark-gfm's test/spec.txt")
def test_the_examples_of_the_specification(tmp_path):
    examples = re.findall(r"(?ms)^`{32} example[^\n]*\n(.*?)^\.$", Path(SPEC).read_text("utf-8"))
    assert len(examples) > 600
    cases = {
        f"example{number}": "# Title\n\n" + text.replace("→", "\t")
        for number, text in enumerate(examples, 1)
        if not any(part in text for part in DEPARTURES)
    }
    assert lost_in(cases, build_all(tmp_path, cases)) == {}


@pytest.mark.e2e
@pytest.mark.parametrize("folder", list(map(Path, SITES)), ids=lambda folder: folder.name)
def test_real_sites(tmp_path, folder):
    if not folder.is_dir():
        pytest.skip("set BENCHPOST_CORPUS to a checkout of DeepSpeed")
    site = Site(tmp_path).configure(benchpost_preview=True)
    shutil.copytree(folder, site.src / "pages")
    build = site.build()
    names = sorted(name for name in build.app.env.all_docs if name.startswith("pages/"))
    assert names
    cases = {name: Path(build.app.env.doc2path(name)).read_text("utf-8") for name in names}
    assert lost_in(cases, build) == {}
