import pytest

from benchpost.site.translations import Candidate, pair
from benchpost.util.dates import parse_date
from benchpost.util.languages import parse_language
from tests.sites import CORPUS, needs_corpus


def families(*posts, site="en"):
    """Each post is "name" or "name lang" or "name lang date"; "-" is no language."""
    candidates = []
    for post in posts:
        name, lang, date, *_ = [*post.split(), "", ""]
        candidates.append(Candidate(f"b/{name}", "b/", lang.strip("-"), date and parse_date(date)))
    return sorted(
        [f"{version.docname[2:]} {version.lang}" for version in family]
        for family in pair(candidates, site).families
    )


@pytest.mark.parametrize(
    ("original", "translation", "lang"),
    [
        ("x/README", "x/README-Chinese", "zh"),
        ("x/README", "x/README_cn", "zh"),
        ("x/README", "x/README.zh-CN", "zh-CN"),
        ("x/README", "x/README_zh_tw", "zh-TW"),
        ("x/README", "x/japanese/README", "ja"),
        ("x/README", "x/ko", "ko"),
        ("x/index", "x/index.pt-br", "pt-BR"),
        ("post", "post.zh", "zh"),
        ("post", "post-de", "de"),
        ("post", "fr/post", "fr"),
        ("en/post", "ja/post", "ja"),
        ("post.en", "post.es", "es"),
    ],
)
def test_the_usual_names_pair_up(original, translation, lang):
    assert families(translation, original) == [[f"{original} en", f"{translation} {lang}"]]


@pytest.mark.parametrize(
    ("original", "translation"),
    [
        ("x/README", "x/zhongwen"),
        ("x/README", "x/other/README"),
        ("x/hello", "x/nihao"),
        ("hello", "hello-hanyu"),
    ],
)
def test_lang_pairs_a_post_with_the_one_beside_it(original, translation):
    assert families(original, f"{translation} zh") == [[f"{original} en", f"{translation} zh"]]


@pytest.mark.parametrize(
    "posts",
    [
        ("how-to-do-it en", "how-to-do en"),
        ("how-to-do-it", "learning-chinese", "it/README", "ml/post", "post"),
        ("hello", "nihao zh"),
        ("2024/hello", "2024/nihao zh"),
        ("x/a", "x/b", "x/c zh"),
        ("x/README - 2024-01-01", "x/meetup zh 2024-05-05"),
        ("x", "x/README"),
    ],
)
def test_unrelated_posts_stay_apart_and_keep_their_language(posts):
    expected = [[f"{post.split()[0]} {'zh' if ' zh' in post else 'en'}"] for post in posts]
    assert families(*posts) == sorted(expected)


def test_translations_pair_without_an_original():
    assert families("x/japanese/README", "x/chinese/README") == [
        ["x/chinese/README zh", "x/japanese/README ja"]
    ]


def test_a_lone_translation_keeps_its_language():
    assert families("x/README_cn", "y.ja") == [["x/README_cn zh"], ["y.ja ja"]]


def test_the_original_is_in_the_language_of_the_site():
    assert families("a.en", "a.ja", site="ja") == [["a.ja ja", "a.en en"]]


def test_two_versions_in_one_language_clash_and_both_stay():
    result = pair([Candidate(name, "") for name in ("a", "a.zh", "a_cn")], "en")
    assert [(one.docname, other.docname) for one, other in result.clashes] == [("a_cn", "a.zh")]
    assert sum(map(len, result.families)) == 3


@pytest.mark.parametrize(
    ("written", "tag"),
    [("zh_cn", "zh-CN"), ("Japanese", "ja"), ("no", "no"), ("sr-latn", "sr-Latn"), ("xx", "")],
)
def test_language_tags(written, tag):
    assert parse_language(written) == tag


@needs_corpus
def test_the_twenty_translations_of_the_corpus_pair_up():
    root = CORPUS / "blogs"
    names = [path.relative_to(root).with_suffix("").as_posix() for path in root.glob("*/**/*.md")]
    found = families(*names)
    translated = [one for family in found if len(family) > 1 for one in family if " en" not in one]
    assert len(translated) == 20
    assert len(found) == 26
    for family in found:
        assert len({one.split("/")[0] for one in family}) == 1
