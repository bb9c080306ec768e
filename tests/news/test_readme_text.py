"""The README's markers and Markdown, without a build."""

from urllib.parse import unquote

import pytest
from bs4 import BeautifulSoup
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from benchpost.news.readme.markers import END, START, fill_blocks, find_blocks, find_readme
from benchpost.util.inline import Span, plain_text, spans
from benchpost.util.markdown import markdown
from benchpost.util.problems import InputError

GITHUB = MarkdownIt("commonmark").enable(["strikethrough", "table"])


def fill(text):
    return fill_blocks(text, find_blocks(text), lambda block: ["- new"])


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (f"a\n{START}\nold\n{END}\nz", f"a\n{START}\n\n- new\n\n{END}\nz"),
        (f"a\n{START}\r\n{END}\n", f"a\n{START}\r\n\r\n- new\r\n\r\n{END}\n"),
        (f"{START}\r{END}", f"{START}\r\r- new\r\r{END}"),
        (f"\ufeff{START}{END} z", f"\ufeff{START}\n\n- new\n\n{END} z"),
        (f"- a\n  {START}\n  {END}\n", f"- a\n  {START}\n\n  - new\n\n  {END}\n"),
        (f"{START}\n{END}\n" * 2, f"{START}\n\n- new\n\n{END}\n" * 2),
        ("<!--news:start-->\n<!--news:end-->", "<!--news:start-->\n\n- new\n\n<!--news:end-->"),
        (f"{START}\nold {END}\n", f"{START}\n\n- new\n\n{END}\n"),
        (f"<td>\n    {START}\n    {END}\n", f"<td>\n    {START}\n\n- new\n\n{END}\n"),
    ],
)
def test_only_what_lies_between_markers_changes_and_only_once(before, after):
    assert fill(before) == after
    assert fill(after) == after


@pytest.mark.parametrize(
    "text", [f"```\n{START}\n{END}\n```\n", f"Write `{START}`.\n", f"a\n\n    {START}\n"]
)
def test_markers_in_code_are_not_markers(text):
    assert find_blocks(text) == []


@pytest.mark.parametrize(
    ("markers", "line"),
    [([START], 1), ([END], 1), ([END, START], 1), ([START, START, END], 1), ([START, END, END], 3)],
)
def test_an_unpaired_marker_is_located(markers, line):
    with pytest.raises(InputError, match="no partner") as caught:
        find_blocks("\n".join(markers))
    assert caught.value.problem.line == line


def test_the_nearest_readme_with_markers_is_found_but_not_another_sites(tmp_path):
    source = tmp_path / "repo/web/docs"
    source.mkdir(parents=True)
    (tmp_path / "repo/.git").mkdir()
    (source / "README.md").write_text("# No markers\n")
    (tmp_path / "README.md").write_text(f"{START}\n{END}\n")
    assert find_readme(source) is None
    (tmp_path / "repo/Readme.md").write_text(f"{START}\n{END}\n")
    assert find_readme(source).path == tmp_path / "repo/Readme.md"
    (tmp_path / "repo/conf.py").touch()
    assert find_readme(source) is None


PIECES = [*"ab1 *_`~[]()<>&\\!#-+.:$|=中，", "&amp;", "<b>", "-->", "1. "]
words = st.lists(st.sampled_from(PIECES), min_size=1, max_size=6).map("".join)
styled = st.builds(Span, st.sampled_from(["em", "strong", "del", "code"]), st.tuples(words))
unlinked = st.lists(words | styled, min_size=1, max_size=3).map(tuple)
links = st.builds(Span, st.just("a"), unlinked, words.map("https://example.org/{}".format))


@given(st.lists(words | styled | links, min_size=1, max_size=5).map(tuple))
def test_markdown_reads_back_as_the_same_text_links_and_styles(line):
    item = BeautifulSoup(GITHUB.render(f"- {markdown(line)}"), "html.parser").li
    assert item.text.split() == plain_text(line).split()
    assert [unquote(a["href"]) for a in item("a")] == [link.href for link in spans(line, "a")]
    for tag, names in (("em", "em"), ("strong", "strong"), ("code", "code"), ("del", ["s", "del"])):
        assert len(item(names)) == len(list(spans(line, tag)))


def test_ordinary_text_is_left_readable():
    text = "Q&A: core_binding is 2.5× faster (C++, #1)"
    assert markdown((text,)) == text
