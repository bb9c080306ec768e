from functools import cache
from itertools import count
from string import Formatter

import pytest
from babel.messages.extract import extract_from_file
from babel.messages.pofile import read_po

from benchpost.util.labels import FOLDER, translate, translate_plural

LANGUAGES = ("de", "es", "fr", "ja", "ko", "zh")
IN_PYTHON = {"translate": (1,), "translatable": (1,), "translate_plural": (1, 2)}
IN_TEMPLATES = {"_": (1,), "ngettext": (1, 2)}


@cache
def labels_in_use():
    package = FOLDER.parent.parent
    python = (path for path in package.rglob("*.py") if b"util.labels import" in path.read_bytes())
    found = [one for path in python for one in extract_from_file("python", path, IN_PYTHON)]
    for path in package.glob("*/templates/*.html"):
        found += extract_from_file("jinja2.ext:babel_extract", path, IN_TEMPLATES)
    return {label for _, label, *_ in found}


def placeholders(text):
    """``{}`` counts as ``{0}``, ``{1}`` and so on, so that a translation may reorder them."""
    numbers = map(str, count())
    names = (name for _, name, *_ in Formatter().parse(text) if name is not None)
    return sorted(name or next(numbers) for name in names)


def forms(text):
    return [text] if isinstance(text, str) else text


@pytest.mark.parametrize("lang", sorted({*LANGUAGES, *(p.stem for p in FOLDER.glob("*.po"))}))
def test_every_label_is_translated_with_its_placeholders(lang):
    with (FOLDER / f"{lang}.po").open("rb") as file:
        messages = [one for one in read_po(file, abort_invalid=True) if one.id]
    translated = {one.id for one in messages if all(forms(one.string)) and not one.fuzzy}
    assert labels_in_use() - translated == set(), f"add these to {lang}.po"
    assert translated - labels_in_use() == set(), f"remove these from {lang}.po"
    for message in messages:
        for text in forms(message.string):
            assert placeholders(text) == placeholders(forms(message.id)[0]), text


@pytest.mark.parametrize(
    ("lang", "expected"),
    [
        ("zh", "第 2 页"),
        ("zh_CN", "第 2 页"),
        ("DE-at", "Seite 2"),
        ("en", "Page 2"),
        ("sw", "Page 2"),
        ("../locale/de", "Page 2"),
    ],
)
def test_a_label_is_in_the_language_or_else_english(lang, expected):
    assert translate("Page {number}", lang, number=2) == expected


def test_plurals_follow_the_language():
    def posts(lang):
        return [translate_plural("{count} post", "{count} posts", n, lang) for n in (0, 1, 2)]

    assert posts("en") == ["0 posts", "1 post", "2 posts"]
    assert posts("fr") == ["0 article", "1 article", "2 articles"]
    assert posts("ko") == ["글 0개", "글 1개", "글 2개"]
