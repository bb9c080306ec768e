"""Mistyped keys in front matter."""

import re

import pytest

from benchpost.site.key_typos import POST_KEYS, find_typos
from benchpost.util import frontmatter
from tests.sites import ROOT, Pages


def typos(key):
    return list(find_typos(frontmatter.parse(f"---\n{key}: x\n---\n").fields, POST_KEYS, str))


@pytest.mark.parametrize(
    "pair",
    [
        *("titel title", "tgas tags", "dtae date", "tittle title", "Title title", "pined pinned"),
        *("sumary summary", "summery summary", "autors authors", "redirect-from redirect_from"),
    ],
)
def test_a_slip_names_the_right_key(pair):
    key, right = pair.split()
    (problem,) = typos(key)
    assert f'slip for "{right}"' in problem.message


def test_other_words_are_the_authors_own():
    words = "data dates tag tabs tile titles subtitle images line links long update benchmarks toc"
    assert [word for word in words.split() if typos(word)] == []


def test_every_key_in_the_manual_is_known():
    manual = (ROOT / "docs/reference/front-matter.md").read_text("utf-8")
    cells = " ".join(re.findall(r"^\| (`.*?) \|", manual, re.MULTILINE))
    assert set(re.findall(r"`(\w+)`", cells)) - set(POST_KEYS) == {"draft"}


def test_a_build_warns_unless_the_key_is_meant(tmp_path):
    cases = {
        "blogs/slip": "---\ndate: 2024-01-01\ntgas: [a]\n---\n# A",
        "page": "---\ntitel: A\ntgas: [a]\n---\n# A",
        "both": "---\ntitle: A\ntitel: Ein\n---\n",
        "shown": "---\ntitel: Ein\n---\n# A\n\n{{ page.titel }}",
    }
    pages = Pages(tmp_path, cases)
    lines = {name: [line for line, _, _ in pages.warnings(name)] for name in cases}
    assert lines == {"blogs/slip": [3], "page": [2], "both": [], "shown": []}
