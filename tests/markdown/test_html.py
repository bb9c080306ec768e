"""Raw HTML becomes nodes, or stays as it is where there is no node for it."""

import pytest
from docutils import nodes

from tests.sites import Pages

IMG = '<img src="a.png" width="120px" alt="A plot">'
HOLDERS = {
    "p": f'<p align="center">{IMG}</p>',
    "a": f'<a href="https://example.org/">{IMG}</a>',
    "div": f"<div align=center>\n\n{IMG}\n\n</div>",
    "details": f"<details><summary>More</summary>\n{IMG}\n</details>",
    "picture": f'<picture><source srcset="b.png" type="image/png">{IMG}</picture>',
    "cell": f"| Plot |\n|---|\n| {IMG} |",
    "html-cell": f"<table><tr><td>{IMG}</td></tr></table>",
    "list": f"- item\n\n  {IMG}",
    "link-around-div": f'<a href="https://example.org/"><div>{IMG}</div></a>',
    "note": f":::{{note}}\n{IMG}\n:::",
    "footnote": f"Text[^1]\n\n[^1]: {IMG}",
    "upper-case": "<IMG SRC='./a.png' WIDTH=120 ALT='A plot' />",
}
UNBROKEN = {
    "style": "<style>\n    a { b: c }\n\n    p > a { b: c }\n</style>",
    "script": '<script>\nlet a = 1;\n\na = a *2* 3 && "b";\n</script>',
    "svg": '<svg>\n\n    <path d="M0 0"></path>\n\n</svg>',
    "video": '<video src="https://example.org/a.mp4">\n\nNo video.\n\n</video>',
}
CASES = {
    **{f"unbroken-{name}": f"<div>\n{html}\n</div>\n\n*After*" for name, html in UNBROKEN.items()},
    "unbroken-pre": "> <div><pre>a\n>\n> # __b__\n> </pre></div>\n\n*After*",
    "unbroken-comment": "- <div><!-- a\n\n  ![](c.png)\n  --></div>\n- *After*",
    "left-open": "<div><pre>a</div>\n\n*After*\n\n```\n</pre>\n```",
    "ids": """
        <div id="head"><h1>Title</h1></div>

        [a](#head) [a](#body) [a](#row) [a](#term) [a](#fold) [a](#film) [a](#plot) [a](#raw)
        [a](#in-summary)

        <table><tbody id="body"><tr id="row"><td>1</td><td>2</td></tr></tbody></table>
        <dl><dt id="term">T</dt><dd>D</dd></dl>
        <details><summary id="fold"><h3>In summary</h3></summary>x</details>
        <video id="film" src="clip.mp4"></video>
        <div id="plot"></div>

        ```{raw} html
        <p id="raw">x</p>
        ```
        """,
    "marked-details": '<details markdown="1"><summary>S</summary>\n- *Item*\n</details>',
    **{f"in-{name}": f"# T\n\n{html}\n" for name, html in HOLDERS.items()},
    **{
        f"lost-{name}": f"# T\n\n{html}\n".replace("a.png", "c.png")
        for name, html in HOLDERS.items()
    },
    "schemes": """
        <picture>
          <source media="(prefers-color-scheme: dark)" srcset="b.png 2x">
          <img src="a.png" alt="A">
        </picture>

        ![A](a.png#gh-light-mode-only) ![A](b.png#gh-dark-mode-only)
        """,
    "row": '<p><img src=a.png width=30%> <img src=b.png style="height:9em;border:1px solid"></p>',
    "unbalanced": """
        # T

        </div></section></article></table>

        <div align="center">

        centred

        <div align="left">

        left

        </div>

        centred again

        - item
          </div>

        plain <b>bold
        """,
    "text": """
        Pass <model_name>, <output> or List<T>, then <s> and a <script> tag, if a<b.

        <your-token>

        `<b>code</b>`

        ```html
        <img src="nowhere.png">
        ```
        """,
    "inline": "H<sub>2</sub>O x<sup>2</sup> <kbd>Ctrl</kbd> <b>b *c*</b> <i>i</i> <u>u</u> a<br>b",
    "table": """
        <table>
        <caption>Sizes</caption>
        <tr><th rowspan="9">A</th><th colspan="2" align="right">B</th></tr>
        <tr><td rowspan="2">1</td><td>

        **2**

        </td><td>3</td></tr>
        <tr><td>4</td></tr>
        </table>
        """,
    "cell-list": "| A |\n|---|\n| <ul><li>x</li><li>*y*</li></ul> |\n| p<br>q |",
    "folded": """
        <details open>
        <summary><b>Log</b></summary>

        ```text
        line
        ```

        </details>

        after
        """,
    "kept": """
        <script>if (1 < 2 && x) { document.title = "<b>" }</script>

        <style>.mine > p { color: red }</style>

        <iframe src="https://example.org/e" width="300"></iframe>

        <div style="color: red" class="mine" data-x="1">

        *styled*

        </div>

        <span style="color: blue">blue</span> <svg viewBox="0 0 1 1"><path d="M0 0"/></svg>
        """,
    "directed": '<p dir="rtl" lang="he">שלום</p>\n<pre lang="c">int</pre>',
    "lettered": '<ol type="A" start="2"><li>B</li></ol>',
    "video": '<video controls poster="a.png"><source src="clip.mp4"></video>\n\n![Demo](clip.mp4)',
    "anchors": """
        # T

        [one](#one) [two](#Two) [three](#three) [four](#four)

        <a name="one"></a>

        ## Section <a id="Two"/>

        <div id="three">x</div>

        <a name="four">Open

        Still open <a name="one"></a>
        """,
    "marked": '<div markdown="1">\n*Stressed*\n</div>',
    "open-comment": "# T\n\n<!-- forgotten\n\nStill here\n",
    "deep": "# T\n\n" + "<blockquote>" * 200 + "Deep",
    "many-divs": "# T\n\n" + '<div align="center">\n\nText\n\n' * 1500,
}


@pytest.fixture(scope="module")
def pages(tmp_path_factory):
    return Pages(tmp_path_factory.mktemp("html"), CASES, {"clip.mp4": b"film"})


@pytest.mark.parametrize("holder", HOLDERS)
def test_a_picture_is_copied_and_sized_wherever_it_stands(pages, holder):
    (image,) = pages[f"in-{holder}"].select("img")
    assert (image["alt"], image["width"]) == ("A plot", "120")
    assert (pages.build.out / image["src"]).is_file()
    assert not list(pages.build.doctree(f"in-{holder}").findall(nodes.raw))


@pytest.mark.parametrize("holder", HOLDERS)
def test_a_missing_picture_warns_on_its_line(pages, holder):
    ((line, kind, _),) = pages.warnings(f"lost-{holder}")
    assert kind == "image"
    assert "c.png" in CASES[f"lost-{holder}"].splitlines()[line - 1]
    assert not pages[f"lost-{holder}"].select("img")


def test_nothing_else_warns(pages):
    expected = ("lost-", "open-comment", "deep")
    assert [warning for warning in pages.build.warnings if not warning.startswith(expected)] == []


def test_light_and_dark_pictures(pages):
    found = [(image["src"], image["class"][1:]) for image in pages["schemes"].select("img")]
    assert found == [("_images/a.png", ["only-light"]), ("_images/b.png", ["only-dark"])] * 2


def test_pictures_stay_side_by_side_with_their_style(pages):
    (paragraph,) = pages["row"].select("p")
    first, second = (image["style"] for image in paragraph.select("img"))
    assert "width: 30%" in first
    assert "height: 9em" in second
    assert "border: 1px solid" in second


def test_unbalanced_tags_are_repaired_as_a_browser_would(pages):
    html = pages.build.text("unbalanced.html")
    for tag in ("div", "section", "article", "strong"):
        assert html.count(f"<{tag}") == html.count(f"</{tag}>")
    assert pages.texts("unbalanced", ".bp-align-center p") == ["centred", "centred again", "item"]
    assert pages.texts("unbalanced", ".bp-align-left p") == ["left"]
    assert pages.texts("unbalanced", "section > p") == ["plain bold"]


def test_text_that_looks_like_a_tag_stays_visible(pages):
    assert pages.texts("text", "p") == [
        "Pass <model_name>, <output> or List<T>, then <s> and a <script> tag, if a<b.",
        "<your-token>",
        "<b>code</b>",
    ]
    assert pages.texts("text", "pre") == ['<img src="nowhere.png">']


def test_text_level_elements(pages):
    tags = ("sub", "sup", "kbd", "strong", "em", "u", "br")
    found = [pages.texts("inline", tag) for tag in tags]
    assert found == [["2"], ["2"], ["Ctrl"], ["b c"], ["c", "i"], ["u"], [""]]
    assert not list(pages.build.doctree("inline").findall(nodes.raw))


def test_a_table_keeps_its_spans_and_is_made_rectangular(pages):
    rows = [
        [
            (cell.name, cell.get_text().strip(), cell.get("rowspan"), cell.get("colspan"))
            for cell in row.select("th, td")
        ]
        for row in pages["table"].select("tr")
    ]
    assert rows == [
        [("th", "A", None, None), ("th", "B", None, "2")],
        [("td", "1", "2", None), ("td", "2", None, None), ("td", "3", None, None)],
        [("td", "4", None, None), ("td", "", None, None)],
    ]
    assert pages.texts("table", "caption") == ["Table 1 Sizes"]
    assert pages.texts("table", "th.text-right, td strong") == ["B", "2"]


def test_a_markdown_cell_may_hold_blocks(pages):
    assert pages.texts("cell-list", "td li") == ["x", "y"]
    assert pages["cell-list"].select("td br")


def test_details_spans_markdown_blocks(pages):
    assert pages.texts("folded", "details[open] > summary > strong, details pre") == ["Log", "line"]
    assert pages.texts("folded", "section > p") == ["after"]


def test_what_has_no_node_stays_as_it_is(pages):
    html = pages.build.text("kept.html")
    assert '<script>if (1 < 2 && x) { document.title = "<b>" }</script>' in html
    assert "<style>.mine > p { color: red }</style>" in html
    assert '<iframe src="https://example.org/e" width="300"></iframe>' in html
    assert '<svg viewBox="0 0 1 1"><path d="M0 0"></path></svg>' in html
    assert pages.texts("kept", 'div.mine[style="color: red"][data-x="1"] em') == ["styled"]
    assert pages.texts("kept", 'span[style="color: blue"]') == ["blue"]


def test_a_block_keeps_its_direction_and_language(pages):
    assert pages.texts("directed", "[dir=rtl] p") == pages.texts("directed", "[lang]") == ["שלום"]


def test_a_list_keeps_its_letters(pages):
    assert pages.texts("lettered", 'ol.upperalpha[start="2"]') == ["B"]


def test_a_local_video_is_copied(pages):
    first, second = pages["video"].select("video")
    assert (pages.build.out / first.source["src"]).read_bytes() == b"film"
    assert (pages.build.out / first["poster"]).is_file()
    assert second["src"] == first.source["src"]


def test_named_anchors_exist_once(pages):
    for name in ("one", "Two", "three", "four"):
        assert len(pages["anchors"].select(f"[id={name}]")) == 1
        assert len(pages["anchors"].select(f'a[href="#{name}"]')) == 1


def test_kramdown_can_ask_for_markdown_in_html(pages):
    assert pages.texts("marked", "em") == ["Stressed"]
    assert pages.texts("marked-details", "details > summary, details li em") == ["S", "Item"]


@pytest.mark.parametrize("name", UNBROKEN)
def test_a_blank_line_does_not_end_what_is_kept_whole(pages, name):
    assert UNBROKEN[name] in pages.build.text(f"unbroken-{name}.html")
    assert pages.texts(f"unbroken-{name}", "em") == ["After"]


def test_a_blank_line_does_not_end_code_or_a_comment(pages):
    assert pages["unbroken-pre"].pre.get_text() == "a\n\n# __b__\n"
    assert pages.texts("unbroken-comment", "li") == ["", "After"]
    assert pages.texts("left-open", "em") == ["After"]


def test_any_id_can_be_linked_to(pages):
    links = pages["ids"].select("p > a")
    assert [len(pages["ids"].select(link["href"])) for link in links] == [1] * 9
    assert pages["ids"].select("div#plot")


@pytest.mark.parametrize(("name", "text"), [("open-comment", "Still here"), ("deep", "Deep")])
def test_html_past_repair_warns_and_loses_no_text(pages, name, text):
    assert [warning[:2] for warning in pages.warnings(name)] == [(3, "markup")]
    assert text in pages[name].get_text()


def test_unclosed_divs_do_not_pile_up(pages):
    assert len(pages["many-divs"].select("section > .bp-align-center > p")) == 1500


@pytest.mark.parametrize("builder", ["text", "latex", "man", "singlehtml", "epub", "xml"])
def test_other_builders_still_build(pages, builder):
    build = pages.site.build(builder, copyright="x", version="1", exclude_patterns=["deep.md"])
    assert not [warning for warning in build.warnings if "unknown node" in warning]
    assert build.files()
