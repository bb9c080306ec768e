import pytest
import yaml

from benchpost.util import frontmatter, yamltree
from benchpost.util.files import decode
from benchpost.util.problems import InputError, Kind


def load(text):
    return yamltree.load(text, Kind.NEWS)


def test_scalars_stay_as_written_and_know_their_line():
    value = load("date: 2024-02-30\nlang: no\ntags:\n  - 1.10\nnothing: ~\nword: 'null'\n")
    assert yamltree.plain(value) == {
        "date": "2024-02-30",
        "lang": "no",
        "tags": ["1.10"],
        "nothing": "",
        "word": "null",
    }
    assert (value.line_of("tags"), value["tags"][0].line) == (3, 4)


def test_typed_values_are_pyyamls_except_that_dates_stay_text():
    text = "a: [1, 0x1F, 1.10, -.inf, yes, Off, ~, '2', !!str 3, two]\nb: {c: , d: \"\"}\n"
    assert repr(yamltree.typed(load(text))) == repr(yaml.safe_load(text))
    texts = ["2024-02-30", "2024-02-03", "0x_", "=", "<<", "9" * 5000]
    assert yamltree.typed(load("".join(f"- {text}\n" for text in texts))) == texts


def test_merged_keys_yield_to_own_keys():
    assert load("a: &a {x: 1, y: 2}\nb: {y: 3, <<: *a}")["b"] == {"x": "1", "y": "3"}


BOMB = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(60))


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        ("a: 1\nb: c: d\n", 2, "invalid YAML"),
        ('a: "open\nb: 2\nc: 3\n', 1, "invalid YAML"),
        ("a: 1\nb: \x01\n", 2, "control character"),
        ("a: 1\na: 2\n", 2, "repeated"),
        ("a: &a [*a]\n", 1, "unknown alias"),
        ("a: 1\n---\nb: 2\n", 3, "second YAML document"),
        ("[" * 500 + "]" * 500, 1, "32 deep"),
        (BOMB, 15, "100,000 values"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_bad_yaml_is_refused_with_its_line(text, line, words):
    with pytest.raises(InputError) as caught:
        load(text)
    assert caught.value.problem.line == line
    assert words in caught.value.problem.message


@pytest.mark.parametrize(
    "data",
    [
        b"---\ntitle: A\n---\nText",
        b"\xef\xbb\xbf---\r\ntitle: A\r\n---\r\nText",
        b"\n--- \ntitle: A\n...\nText",
        "---\ntitle: A\n---".encode("utf-16"),
    ],
)
def test_ordinary_variants_of_front_matter_read_alike(data):
    matter = frontmatter.parse(decode(data)[0])
    assert (matter.fields, matter.problems) == ({"title": "A"}, ())


@pytest.mark.parametrize("source", ["---\n\nProse.\n\n---\n", "---\nProse.\n", "Note: this\n---\n"])
def test_rules_and_headings_are_not_front_matter(source):
    assert frontmatter.parse(source) == frontmatter.FrontMatter()


def test_front_matter_without_its_opening_line_is_read_and_reported():
    matter = frontmatter.parse("title: A\ndraft: true\n---\nText")
    assert (matter.text("draft"), matter.line_count) == ("true", 3)
    assert "opening line" in matter.problems[0].message


@pytest.mark.parametrize("source", ["---\ndraft: true\n", "---\na: b: c\n---\n", "---\na:b\n---\n"])
def test_unreadable_front_matter_says_so(source):
    matter = frontmatter.parse(source)
    assert not matter.is_readable
    assert len(matter.problems) == 1
