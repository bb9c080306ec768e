"""What the old site showed reaches the new one, or the report names it."""

import pytest

from benchpost.util.problems import InputError
from tests.importer.sources import build_import, page
from tests.sites import picture

POST = "_posts/2024-03-05-first.md"
BUILT = "blogs/2024-03-05-first"
JEKYLL = {"_config.yml": "url: https://example.org\n", "index.md": page(title="Home")}


def post(tmp_path, body, files=(), **fields):
    files = JEKYLL | {POST: page(body, title="First", **fields)} | dict(files)
    planned, build = build_import(tmp_path, files)
    return [str(note) for note in planned.notes], build


def test_distill_footnotes_and_citations_become_ours(tmp_path):
    body = """
        It does 900<d-footnote>When *warm*.

        See<d-cite key="a, b"></d-cite>.</d-footnote>(twice), as `<d-footnote>x</d-footnote>` says.
        """
    entries = "@misc{a, title={Alpha}, year=2020}\n@misc{b, title={Beta}, year=2021}"
    files = {"assets/bibliography/refs.bib": entries}
    notes, build = post(tmp_path, body, files, bibliography="refs.bib")
    assert (notes, build.warnings) == ([], [])
    article = build.body(BUILT)
    assert "900[1](twice), as <d-footnote>x</d-footnote> says" in article.text
    assert article.select_one(".footnote em").text == "warm"
    assert len(article.select(".footnote a[href^='#ref-']")) == 2
    assert "[cjk,references]" in (tmp_path / "new/src/requirements.txt").read_text()


def test_an_unknown_element_is_named_and_stays_apart(tmp_path):
    notes, build = post(tmp_path, "Type <user-name>.\n\nIt does 900<side-note>Warm</side-note>ops.")
    assert [note.partition(" needs")[0] for note in notes] == [f"{POST}:6: component: <side-note>"]
    assert "900 Warm ops" in build.body(BUILT).text
    assert ["<side-note>" in warning for warning in build.warnings] == [True]


def test_a_details_block_holds_its_converted_liquid(tmp_path):
    body = """
        {% details The *answer* %}
        {% details Inner %}Deep.{% enddetails %}
        {% include figure.liquid path="assets/a.png" %}
        {% odd %}
        {% enddetails %}
        """
    notes, build = post(tmp_path, body, {"assets/a.png": picture()})
    outer = build.body(BUILT).details
    assert (outer.summary.em.text, outer.details.p.text) == ("answer", "Deep.")
    assert outer.img
    assert [note.partition(" is not")[0] for note in notes] == [f"{POST}:7: liquid: {{% odd %}}"]


@pytest.mark.parametrize("tag", ['span style="color: green"', "small", 'a href="https://a.org"'])
def test_kramdown_reads_markdown_in_a_span_on_its_own_line(tmp_path, tag):
    _, build = post(tmp_path, f"Text.\n\n<{tag}>\n*Provisional.*\n</{tag.split()[0]}>")
    assert build.body(BUILT).em.text == "Provisional."


def test_hugo_typesets_all_that_it_passed_through(tmp_path):
    settings = """
        baseURL = "https://example.org/"
        markup.goldmark.extensions.passthrough.delimiters.inline = [["$", "$"]]
        """
    body = r"""
        A build$^*$ reads $4$k rows for \$5, or `$x$k`.

        {{< figure src="/a.png" alt="A" caption="It is $2a + b$ at $40\%$, or $a*b*c < d$." >}}
        """
    files = {"content/posts/a.md": page(body, title="A", date="2024-01-01")}
    _, build = build_import(tmp_path, files | {"hugo.toml": settings, "static/a.png": picture()})
    assert build.warnings == []
    formulas = [
        node.astext() for node in build.doctree("blogs/a").findall() if node.tagname == "math"
    ]
    assert formulas == ["^*", "4", "2a + b", r"40\%", "a*b*c < d"]
    assert "for $5, or $x$k" in build.body("blogs/a").text


@pytest.mark.parametrize(
    ("pattern", "url"),
    [
        (":2006/:1/:2", "2024/3/5"),
        (":January/:Mon/:Monday", "march/tue/tuesday"),
        (":20060102/:002/:yearday/:weekday", "20240305/065/65/2"),
        (":year/:monthname/:day/:weekdayname/:15", "2024/march/05/tuesday/17"),
    ],
)
def test_hugo_permalinks_take_any_go_layout(imported, pattern, url):
    post = page(title="A", date="2024-03-05T17:00:00Z")
    settings = f'[permalinks]\nposts = "/{pattern}/:slug/"'
    site = imported({"hugo.toml": settings, "content/posts/a.md": post})
    assert site.pages["blogs/a.md"].urls[0] == f"/{url}/a/"


@pytest.mark.parametrize("extensions", ["", "[project.markdown_extensions.pymdownx.keys]"])
def test_zensical_settings_are_read(imported, extensions):
    settings = f"""
        [project]
        site_name = "New"
        site_url = "https://example.org/new/"
        use_directory_urls = false
        nav = ["index.md", {{ Two = "b.md" }}, {{ One = "a.md" }}]
        {extensions}
        """
    pages = {f"docs/{name}.md": f"# {name}\n\n++ctrl+c++" for name in ("index", "a", "b")}
    site = imported({"zensical.toml": settings, "mkdocs.yml": "site_name: Old"} | pages)
    assert (site.settings["project"], site.notes) == ("New", [])
    assert site.pages["a.md"].urls == ["/a.html"]
    assert "Two <b>\nOne <a>" in site.body("index.md")
    assert "<kbd>" in site.body("a.md")


def test_an_author_key_without_a_name_is_reported(imported):
    settings = """
        module.exports = {url: 'https://example.org',
          presets: [['classic', {blog: {authorsMapPath: 'made.yml'}}]]};
        """
    files = {"docusaurus.config.js": settings, "blog/2024-01-01-a.md": page(authors="[k7]")}
    assert any('"k7" is not in blog/made.yml' in note for note in imported(files).notes)


def test_the_address_is_suggested_and_never_guessed(imported):
    site = imported({"_config.yml": "repository: team/notes", "index.md": page()})
    assert "html_baseurl" not in site.settings
    assert 'add html_baseurl = "https://team.github.io/notes/"' in site.notes[0]


@pytest.mark.parametrize(
    ("baseurl", "link"), [("", "https://team.github.io/other/page/"), ("/notes", "/other/page/")]
)
def test_a_link_to_a_sibling_project_is_no_dead_link(tmp_path, baseurl, link):
    settings = {"_config.yml": f"url: https://team.github.io\nbaseurl: {baseurl}"}
    notes, build = post(
        tmp_path, f"[a]({link}) [b](https://team.github.io{baseurl}/2024/x/)", settings
    )
    assert build.body(BUILT).find("a", href="https://team.github.io/other/page/")
    assert ["/2024/x/" in warning for warning in build.warnings] == [True]
    assert ["https://team.github.io/other/ is taken" in note for note in notes] == [True]


def test_a_post_with_no_date_is_reported(imported):
    site = imported({"blogs/a/README.md": "# A"})
    assert [note.partition(",")[0] for note in site.notes] == [
        "blogs/a/README.md:1: date: left undated"
    ]


@pytest.mark.parametrize(("title", "posts"), [("Science", 1), ("A review", 2)])
def test_two_announcements_of_one_article_are_one_post(imported, title, posts):
    link = "https://elsewhere.example/article"
    files = {
        POST: page("", title="Science", link=link),
        "blogs/a/README.md": f"# {title}\n\n{link}",
    }
    site = imported(files)
    assert sum(one.is_post for one in site.site.pages) == posts
    assert ("date: 2024-03-05" in site.text("blogs/a/README.md")) == (posts == 1)


def test_kramdown_ends_bold_text_before_a_letter(imported):
    site = imported({"a.md": page("**A**, the **(i, i)**th of `**(i)**th` and $$**(a)**b$$")})
    assert (
        site.body("a.md") == "**A**, the <strong>(i, i)</strong>th of `**(i)**th` and $$**(a)**b$$"
    )


@pytest.mark.parametrize("is_on", [True, False])
def test_kramdown_may_read_markdown_in_every_block(imported, is_on):
    settings = f"kramdown: {{parse_block_html: {is_on}}}"
    site = imported({"_config.yml": settings, "a.md": page("<div>\n## A\n</div>")})
    assert ("<div>\n\n## A" in site.body("a.md")) == is_on


def test_an_entity_in_a_title_needs_no_semicolon(imported):
    site = imported({"a.md": page(title="Part &#35&#49 of R&D")})
    assert site.pages["a.md"].fields["title"] == "Part #1 of R&D"


def test_hugo_takes_any_spelling_of_true(imported):
    files = {"hugo.toml": "", "config/_default/hugo.yaml": "uglyURLs: True", "content/a.md": page()}
    assert imported(files).pages["a.md"].urls == ["/a.html"]


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("mkdocs.yml", "site_name:\xa0A\nsite_url: b", "no-break space"),
        ("mkdocs.yml", "site_name: A\nnav:\n\t- a.md", "not tabs"),
        ("mkdocs.yml", "```yaml\nsite_name: A\n```", "lines with ```"),
        ("hugo.toml", 'title =\xa0"A"', "no-break space"),
    ],
)
def test_pasted_settings_get_a_message_that_names_the_cause(imported, name, text, cause):
    with pytest.raises(InputError) as caught:
        imported({name: text, "content/a.md": page()})
    assert cause in caught.value.problem.remedy
