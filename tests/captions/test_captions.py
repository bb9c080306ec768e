import pytest

from benchpost.captions.mentions import unmatched_mentions
from tests.sites import Pages, Site

TABLE = "| A |\n|---|\n| 1 |"
A, B = "![A](a.png)", "![B](b.png)"
ADOPTED = {
    "below": f"{A}\n\nFigure 1: Text",
    "above": f"**Figure 1.** Text\n\n{A}",
    "italic": f"{A}\n\n*Figure 1: Text*",
    "no-blank-line": f"{A}\n***Figure 1***: Text",
    "after-prose": f"Results:\n{A}\n*Figure 1: Text*",
    "after-empty": f"<figure>x<figcaption> </figcaption></figure>\n\n{A}\n\nFigure: Text",
    "line-above": f"_Figure 1: Text_<br>\n{A}",
    "html": '<p align="center"><img src="a.png" alt="A"><br><em>Figure 1: Text</em></p>',
    "two-divs": f"<div align=center>\n\n{A}\n\n</div>\n<div><i>Figure 1: Text</i></div>",
    "unclosed": f"<div align=center>\n\n{A}\n\n<div align=left>\n\nFigure 1: Text\n\nProse.",
    "loose-html": "<hr>\nA\n\n<a href=a.png>\n<img src=a.png alt=A></a>\nFigure 1. Text",
    "panels": f"<div id=x>\n\n{A}\n\n(a)\n\n{B}\n\n(b)\n</div>\n\nFigure 1: Text",
    "quoted": f"{A}\n\n> Figure 1: Text",
    "figcaption": "<figure><img src=a.png alt=A><figcaption>Figure 1: Text</figcaption></figure>",
    "counted": '<figure><img src="a.png" alt="A"><figcaption>Text</figcaption></figure>',
    "layout-table": f"| {A} |\n|:-:|\n| *Figure 1: Text* |",
    "in-list": f"- Step\n\n  {A}\n\n  Figure 1: Text",
    "directive": "```{figure} a.png\n:alt: A\nText\n```",
}
LIKE_PICTURES = {
    "video": '<video src="https://example.org/a.mp4"></video>\n\n*Figure 1: Text*',
    "iframe": '<p><iframe src="https://example.org/"></iframe><br>Figure 1: Text</p>',
    "svg": '<svg width="9" height="9"><circle r="4"/></svg>\n\nFigure 1: Text',
    "img": "```mermaid\nflowchart LR\n  a --> b\n```\n\nFigure 1: Text",
}
NAMED = f"```{{table}} Named\n:name: named\n{TABLE}\n```"
CASES = {
    **{name: f"# T\n\n{text}\n" for name, text in ADOPTED.items()},
    **{f"like-{tag}": text for tag, text in LIKE_PICTURES.items()},
    "prose": f"{TABLE}\n\nTable 1 summarizes it.\n\n{A}\n\n*Figure 1* above shows it.",
    "runs-above": f"Table 1: One\n\n{TABLE}\n\nTable 2: Two\n\n{TABLE.replace('1', '2')}",
    "runs-below": f"{A}\n\nFigure 1: One\n\n{B}\n\nFigure 2: Two",
    "one-paragraph": f"See {B} here:\n{A}\nFigure 1: One\n{B}\nFigure 2: Two",
    "two-lines": f"Figure 1: *One*\n*two*\n{A}",
    "mixed": f"{A}\n\nTable 1: Sizes\n\n{TABLE}",
    "wrapped": f"<div class=x>\n\n{TABLE}\n\n</div>\n\nTable 1: Sizes\n\n{A}",
    "last-row": f"{TABLE}\n*Table 1: Sizes*",
    "picture-of-table": f"{A}\n\n表 1 实验结果\n\n见表1，代表1个。",
    "several-pictures": f"<div align=center>\n\n{A}\n\n{B}\n\nFigure 1: Both\n\n</div>",
    "beside-directives": f"{TABLE}\n\nTable: First\n\n{NAMED}\n\nTable 3: Third\n\n{TABLE}",
    "faults": f"{A}\n\nFigure 2\n\n{A}\n\nFigure 2\n\nFigure 3:\n\nx\n\n{A}\n\nFigure 4",
    "mentions": f"""
        # Figure 1 in a heading

        See Fig. 2(b), Figures 1 and 2, `Figure 1`, Figure 12, Table 1
        of our paper and Table
        7.
        It makes the figure 2x smaller.

        {A}

        Figure 1: One

        (second)=
        {B}

        Figure 2: Two
        """,
    "numref": """
        {numref}`named`, {numref}`No. %s <second>`, {numref}`{name} <second>`, {ref}`second`

        {numref}`bare`

        (bare)=
        | A |
        |---|
        """,
    "blogs/2024-01-01-post": "Text",
    "blogs/2024-01-01-post.zh": f"```{{table}} 结果\n{TABLE}\n```",
    "japanese": f"---\nlang: ja\n---\n```{{table}} 結果\n{TABLE}\n```",
}


@pytest.fixture(scope="module")
def pages(tmp_path_factory):
    return Pages(tmp_path_factory.mktemp("captions"), CASES)


def test_nothing_else_warns(pages):
    assert [w for w in pages.build.warnings if not w.startswith(("faults", "numref"))] == []


@pytest.mark.parametrize("name", ADOPTED)
def test_a_typed_caption_is_adopted(pages, name):
    (figure,) = pages[name].select("figure#figure-1")
    assert figure.img["alt"] == "A"
    assert pages.texts(name, "figcaption") == ["Figure 1 Text"]
    assert pages[name].get_text().count("Figure") == 1


@pytest.mark.parametrize("tag", LIKE_PICTURES)
def test_what_takes_a_pictures_place_takes_its_caption(pages, tag):
    assert pages[f"like-{tag}"].select(f"figure#figure-1 {tag}")
    assert pages.texts(f"like-{tag}", "figcaption") == ["Figure 1 Text"]


def test_a_sentence_stays_prose(pages):
    assert not pages["prose"].select("caption, figure")


def test_captions_in_a_run_keep_their_own_subjects(pages):
    assert pages.texts("runs-above", "table") == ["Table 1 One A 1", "Table 2 Two A 2"]
    figures = pages["runs-below"].select("figure")
    assert [(f.img["alt"], f.figcaption.get_text().split()[-1]) for f in figures] == [
        ("A", "One"),
        ("B", "Two"),
    ]


def test_captions_and_pictures_may_share_a_paragraph(pages):
    assert pages.texts("one-paragraph", "section > p:has(img)") == ["See here:"]
    assert pages.texts("one-paragraph", "figure:has(> img[alt=A])") == ["Figure 1 One"]
    assert pages.texts("one-paragraph", "figure:has(> img[alt=B])") == ["Figure 2 Two"]
    assert pages.texts("two-lines", "figcaption") == ["Figure 1 One two"]


@pytest.mark.parametrize("name", ["mixed", "wrapped", "last-row"])
def test_a_table_gets_its_caption(pages, name):
    assert pages.texts(name, "table") == ["Table 1 Sizes A 1"]


def test_the_authors_word_is_kept_and_its_mentions_link(pages):
    assert pages.texts("picture-of-table", "figure#table-1 figcaption") == ["表 1 实验结果"]
    assert pages.texts("picture-of-table", 'p > a[href="#table-1"]') == ["表1"]


def test_pictures_in_one_div_share_its_caption(pages):
    assert len(pages["several-pictures"].select("figure img")) == 2


def test_typed_and_counted_captions_share_one_sequence(pages):
    found = pages.texts("beside-directives", "caption")
    assert found == ["Table 1 First", "Table 2 Named", "Table 3 Third"]
    assert len(pages.build.page("beside-directives").select("[id=named]")) == 1
    assert len(pages["beside-directives"].select(".table-wrapper > table")) == 3


def test_a_gap_and_a_repeat_warn_and_keep_their_numbers(pages):
    assert [(line, text.split(";")[0]) for line, _, text in pages.warnings("faults")] == [
        (3, 'there is "Figure 2" but no number 1'),
        (7, '"Figure 2" is used twice'),
    ]
    assert pages.texts("faults", ".caption-number") == ["Figure 2", "Figure 2", "Figure 4"]


def test_mentions_link(pages):
    links = pages["mentions"].select("p > a.internal:not(:has(img))")
    assert [(link.get_text(), link["href"]) for link in links] == [
        ("Fig. 2", "#second"),
        ("Figures 1", "#figure-1"),
        ("2", "#second"),
    ]
    lost = unmatched_mentions(pages.build.doctree("mentions"))
    assert [mention.text for mention in lost] == ["Figure 12", "Table\n7"]


def test_numref_reaches_any_page(pages):
    assert pages.texts("numref", "p")[0] == "Table 2, No. 2, Two, Two"
    assert pages["numref"].a["href"] == "beside-directives.html#named"
    assert pages.warnings("numref") == [
        (3, "caption", 'the table "bare" has no caption, and so no number; give it a caption')
    ]


def test_a_counted_label_is_in_the_pages_language(pages):
    assert pages.texts("japanese", "caption") == ["表 1 結果"]
    assert pages.texts("blogs/2024-01-01-post.zh", "caption") == ["表 1 结果"]


@pytest.mark.parametrize("settings", [{}, {"numfig": True}])
def test_numbers_restart_on_each_page_and_references_follow_them(site, settings):
    home = "# Home\n\n{numref}`named`\n\n```{toctree}\n:glob:\n*\n```"
    site.configure(**settings).write({"index.md": home, "b.md": f"# B\n\n{NAMED}"}).build()
    build = site.write({"a.md": f"# A\n\nTable: First\n\n{TABLE}"}).build()
    for name in "ab":
        assert [n.get_text() for n in build.body(name).select(".caption-number")] == ["Table 1 "]
    build = site.write({"b.md": f"# B\n\nTable: New\n\n{TABLE}\n\n{NAMED}"}).build()
    assert build.body().select_one("p a").get_text() == "Table 2"
    assert "no targets are out of date" in site.build().log
    assert "Table 2 Named" in site.build("text").text("b.txt")


def test_an_empty_header_cell_is_no_header(tmp_path):
    page = "# Home\n\n|  | Time |\n|--|--|\n| a | 1 |\n"
    cells = Site(tmp_path).write({"index.md": page}).build().body().select("thead tr > *")
    assert [(cell.name, cell.text) for cell in cells] == [("td", ""), ("th", "Time")]
