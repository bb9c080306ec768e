import pytest

from benchpost.base.labels import translate, translate_plural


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
