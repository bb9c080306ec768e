"""Reading ``news.yml``, without a build."""

from datetime import UTC, datetime

import pytest

from benchpost.news import entries
from benchpost.site.authors import Directory
from benchpost.util import inline
from benchpost.util.dates import PostDate
from benchpost.util.inline import Span
from benchpost.util.problems import Kind

FIRST = "- date: 2024-01-01\n  title: First\n"
LAST = '- date: 2024-01-03\n  title: "Last"\n'


def read(text):
    return entries.read_entries(text, Directory(), datetime(2030, 1, 1, tzinfo=UTC))


def test_every_key_is_read():
    (entry,), problems = read(
        """
        - date: 2025-10
          title: 1.10
          link: a.md
          text: |
            Two
            *lines*
          tags: a, b
          author: Ann, Bob
          lang: zh_cn
          image: x.png
          pinned: yes
          items: [{title: Inner}, Bare]
        """
    )
    assert problems == []
    assert (entry.date, entry.title, entry.link) == (PostDate(2025, 10), "1.10", "a.md")
    assert entry.text == ("Two ", Span("em", ("lines",)))
    assert (entry.tags, entry.lang) == (("a", "b"), "zh-CN")
    assert [author.name for author in entry.authors] == ["Ann", "Bob"]
    assert (entry.image, entry.pinned) == ("x.png", True)
    assert [(item.title, item.text) for item in entry.items] == [("Inner", ()), ("", ("Bare",))]


@pytest.mark.parametrize("text", ["", "\n", "# Nothing yet\n", "[]", "---\n", "-\n"])
def test_an_empty_file_is_no_news(text):
    assert read(text) == ((), [])


@pytest.mark.parametrize(
    ("middle", "line", "said", "is_kept"),
    [
        ("- date: 2024-01-02\n  title: Version 3: out\n", 4, "quote text", False),
        ('- date: 2024-01-02\n  title: "Open\n', 4, "invalid YAML", False),
        ("- date: 2024-01-02\n  text: [Link](a.md)\n", 4, "starts with a symbol", False),
        ("- date: 2024-01-02\n\ttitle: Tab\n", 4, "not tabs", False),
        ("- date:\xa02024-01-02\n  title: T\n", 4, "no-break space", False),
        ("- date: 2024-01-02\n  title: *missing\n", 4, "unknown alias", False),
        ("- date: 2024-01-02\n  title: \x01\n", 4, "control character", False),
        ("- date: 2024-01-02\n  title: " + "[" * 50 + "\n", 4, "32 deep", False),
        ("- date: 2024-02-30\n  title: T\n", 3, "does not exist", False),
        ("- date: 03/05/2024\n  title: T\n", 3, "write 2024-03-05", False),
        ("- date: 2024-01-02\n", 3, "says nothing", False),
        ("- Just words\n", 3, "has no keys", False),
        ("- date: 2024-01-02\n  titel: T\n", 4, 'did you mean "title"', False),
        ("- date: 2024-01-02\n  title: [a, b]\n", 4, "not text", False),
        ("- date: 2024-01-02\n  text: " + "x" * 5001 + "\n", 4, "make it a post", False),
        ("- date: 2024-01-02\n  title: T\n  url: a.md\n", 5, 'did you mean "link"', True),
        ("- {date: 2024-01-02, title: One, zzz}\n", 3, "holds a comma", True),
        ("- date: 2024-01-02\n  title: T\n  title: U\n", 5, "repeated", True),
        ("- date: 2024-01-02\n  title: T\n  pinned: maybe\n", 5, "true or false", True),
        ("- date: 2024-01-02\n  title: T\n  lang: qq\n", 5, "not a language", True),
        ("- date: 2024-01-02\n  title: T\n  items: {title: U}\n", 5, "with a dash", True),
        ("- date: 2024-01-02\n  text: See ![this](x.png)\n", 4, "image:", True),
    ],
    ids=lambda value: value[:40] if isinstance(value, str) else None,
)
def test_a_wrong_entry_is_located_and_spares_the_others(middle, line, said, is_kept):
    found, (problem,) = read(FIRST + middle + LAST)
    assert (problem.kind, problem.line) == (Kind.NEWS, line)
    assert said in problem.text
    assert [entry.date.day for entry in found] == ([1, 2, 3] if is_kept else [1, 3])


def test_each_of_many_syntax_errors_is_named_and_aliases_still_work():
    broken = "- date: 2024-01-02\n  title: a: b\n" * 20
    found, problems = read(f"- &one {{date: 2024-01-01, title: One}}\n{broken}- *one\n")
    assert [entry.title for entry in found] == ["One", "One"]
    assert [problem.line for problem in problems] == list(range(3, 43, 2))


def test_entries_under_a_key_are_refused():
    found, (problem,) = read("news:\n" + FIRST)
    assert found == ()
    assert "no key above" in problem.remedy


def test_runaway_aliases_stop_at_a_limit():
    bomb = "- &a0 {date: 2024-01-02, title: x}\n" + "".join(
        f"- &a{n} {{date: 2024-01-02, title: x, items: [{', '.join([f'*a{n - 1}'] * 9)}]}}\n"
        for n in range(1, 12)
    )
    found, problems = read(FIRST + bomb + LAST)
    assert any("counting each use of an alias" in problem.message for problem in problems)
    assert len(problems) < 20
    assert (found[0].title, found[-1].title) == ("First", "Last")


def test_a_long_text_cannot_be_repeated_without_end():
    text = f"- &long {{date: 2024-01-02, title: {'x' * 100_000}}}\n" + "- *long\n" * 1000
    found, (problem,) = read(text)
    assert len(found) < 11
    assert "1,000,000 characters" in problem.message


@pytest.mark.parametrize(
    ("markdown", "expected"),
    [
        ("[a](<b c.md>) `d`", (Span("a", ("a",), "b c.md"), " ", Span("code", ("d",)))),
        ('<a href="x?a=1&amp;b">y</a>', (Span("a", ("y",), "x?a=1&b"),)),
        ("<b>open", (Span("strong", ("open",)),)),
        ("stray</i> <!-- note -->", ("stray",)),
        ("Vec<T> <script>x()</script>", ("Vec<T> <script>x()</script>",)),
        ("one\n\ntwo", ("one", Span("br"), "two")),
        ("# not a heading", ("# not a heading",)),
        ("[x](javascript:go())", (Span("a", ("x",), "javascript:go()"),)),
        ("At https://a.org/b.", ("At ", Span("a", ("https://a.org/b",), "https://a.org/b"), ".")),
        (":tada: 1:2:3", ("🎉 1:2:3",)),
    ],
)
def test_text_is_inline_markdown(markdown, expected):
    assert inline.parse(markdown) == expected


def test_deep_markup_keeps_its_text():
    assert inline.plain_text(inline.parse("<b>" * 1500 + "deep")) == "deep"
