import pytest

from benchpost.site.authors import Directory, parse_directory
from benchpost.site.drafts import is_draft
from benchpost.site.header import read_header
from benchpost.site.posts import Author, slug
from benchpost.util import frontmatter
from benchpost.util.problems import Kind
from benchpost.util.values import Values

ORCID = "0000-0002-1825-0097"  # ORCID's own example record.
AUTHORS = f"""
ann:
  name: Ann Author
  affiliation: [North Lab, South Lab]
  url: https://example.org/ann
  orcid: https://orcid.org/{ORCID}
team: Research and Development
"""


def values_of(text):
    return Values(frontmatter.parse(f"---\n{text}\n---\n").fields, Kind.FRONT_MATTER, [])


def read(text, name="blogs/post"):
    values = values_of(text)
    header = read_header(values, name, Directory(parse_directory(AUTHORS, values.problems)))
    return header, [(problem.line, problem.text) for problem in values.problems]


@pytest.mark.parametrize(
    ("text", "name", "tags"),
    [
        ("tags: a, b", "post", ("a", "b")),
        ("tags: [a, b, A, '']", "post", ("a", "b")),
        ("tags: a b", "2020-01-01-post", ("a", "b")),
        ("tags: a b\nlayout: post", "post", ("a", "b")),
        ("tags: deep learning", "post", ("deep learning",)),
        ("tags: deep learning, b", "2020-01-01-post", ("deep learning", "b")),
        ("tags: [1.10, no, 2024]", "post", ("1.10", "no", "2024")),
        ("tags: [C, C++, 'C#']", "post", ("C", "C++", "C#")),
        ("tags:", "post", ()),
    ],
)
def test_tags(text, name, tags):
    header, problems = read(text, name)
    assert (header.tags, problems) == (tags, [])


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("author: Bo, Cy", ["Bo", "Cy"]),
        ("authors: Bo, Cy, and Di", ["Bo", "Cy", "Di"]),
        ("authors: 甲、乙", ["甲", "乙"]),
        ("authors: Bo Li, Jr. & Cy", ["Bo Li, Jr.", "Cy"]),
        ("authors: ['Li, Bo', Cy]", ["Li, Bo", "Cy"]),
        ("author: Research and Development", ["Research and Development"]),
        ("authors: [ann, Ann Author, {name: Bo}]", ["Ann Author", "Bo"]),
        ("author: {name: Bo}", ["Bo"]),
        ("author: ''", []),
    ],
)
def test_author_names(text, names):
    header, problems = read(text)
    assert ([author.name for author in header.authors], problems) == (names, [])


def test_a_post_can_mark_an_author_and_change_the_affiliation():
    header, _ = read("authors:\n- ann*\n- {name: team, affiliation: East, equal_contribution: yes}")
    places = ("North Lab", "South Lab")
    assert header.authors == (
        Author("Ann Author", "ann", places, "https://example.org/ann", ORCID, True),
        Author("Research and Development", "team", ("East",), equal_contribution=True),
    )


def test_the_names_that_jekyll_and_mkdocs_use():
    header, problems = read("date:\n  created: 2024-01-02\n  updated: 2024-03-04")
    assert (header.date.day, header.updated.day, problems) == (2, 4, [])
    assert read("last_modified_at: 2024-03-04")[0].updated.day == 4
    assert parse_directory("authors:\n  bo: {name: Bo}", []) == [Author("Bo", "bo")]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("date: 2024-02-30", "does not exist"),
        ("date: [2024-02-03]", "is not text"),
        ("updated: soon", "is not a date"),
        ("tags: {a: b}", "not text"),
        pytest.param(f"tags: {list(range(501))}", "only the first 500", id="many tags"),
        pytest.param(f"authors: {list(range(501))}", "only the first 500", id="many authors"),
        ("pinned: maybe", "neither true nor false"),
        ("lang: klingonese", "is not a language"),
        ("link: 'javascript:alert(1)'", "cannot link"),
        ("authors: [[Bo]]", "has no name"),
        ("authors: [annn]", 'did you mean "ann"'),
        ("authors: [{name: Bo, url: 'javascript:x'}]", "not a web address"),
    ],
)
def test_an_unusable_value_is_reported_on_its_line(line, message):
    [(number, text)] = read(f"title: T\n{line}")[1]
    assert number == 3
    assert message in text


@pytest.mark.parametrize(
    ("text", "line", "message"),
    [
        ("bo:\n  name: Bo\n  afiliation: X", 3, 'did you mean "affiliation"'),
        ("bo:\n  orcid: 0000-0002-1825-0098", 2, "not an ORCID iD"),
        ("- Bo\n- Cy", 1, "have no keys"),
        ("bo:\n- Bo", 2, "is a list"),
        ("bo: Bo\nbo: Cy", 2, "is repeated"),
        ("bo: Bo\ncy: a: b", 2, "invalid YAML"),
    ],
)
def test_a_wrong_authors_file(text, line, message):
    problems = []
    parse_directory(text, problems)
    assert [(problem.kind, problem.line) for problem in problems] == [(Kind.AUTHORS, line)]
    assert message in problems[0].text


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        *((f"draft: {word}", True) for word in ("true", "Yes", "'true'", "ture", "[x]")),
        *((f"draft: {word}", False) for word in ("false", "NO", "")),
        ("published: false", True),
        ("published: 2024-01-01", False),
    ],
)
def test_what_is_a_draft(text, expected):
    assert is_draft(values_of(text)) is expected


def test_slugs_are_safe_and_distinct_file_names():
    names = ["C", "C++", "C#", "../up", "训练", "🚀", "🔥", "index", "x" * 300, "x" * 301, "हिन्दी"]
    slugs = [slug(name) for name in names]
    assert slugs[:5] == ["c", "c-plus-plus", "c-sharp", "up", "训练"]
    assert len(set(slugs) - {"", "index"}) == len(names)
    assert max(len(one.encode()) for one in slugs) <= 100
