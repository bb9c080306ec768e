from textwrap import dedent

import pytest

from tests.benchmarks.tables import FIXTURES
from tests.sites import Site

BINDING = """
:::{benchmark} Step time, {bench}`binding[Bound][Speedup]` apart
:name: binding
:better: lower
:mean: Run 1, Run 2, Run 3
:baseline: No binding
:compare: speedup
:model: Qwen2.5-3B
:notes: From *three* runs.

| Set-up     | Run 1     | Run 2         | Run 3        |
|------------|-----------|---------------|--------------|
| No binding | 2707.32ms | 3127.24ms     | 2.826 s[^a]  |
| `Bound`    | 2649.06ms | **2641.82ms** | 2200.76ms    |
:::

[^a]: A footnote.
"""
QUOTING = "# Home {bench}`t[a][V]`\n\nA ratio of {bench}`t[a / b][V]`.\n\n```{toctree}\nz\n```\n"
QUOTED = "# Z\n\n```{benchmark} Data\n:name: t\n:data: data.csv\n```\n"


def cells(row):
    return [" ".join(cell.text.split()) for cell in row.select("th, td")]


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    site = Site(tmp_path_factory.mktemp("site"))
    defaults = {"hardware": "the site's", "software": "PyTorch 2", "source": "Nobody"}
    site.configure(benchpost_benchmark_defaults=defaults)
    said = "\nIt is {bench}`binding[Bound][Mean]`: {numref}`binding`, {ref}`binding`.\n"
    pages = {
        "index.md": "# Home\n" + said + "\n```{toctree}\n:glob:\na/*\n```\n",
        "a/post.md": "---\nbenchmark:\n  hardware: 2×A100\n  source: ''\n---\n"
        "# Gives {bench}`binding[Bound][Speedup]`\n" + said + BINDING + "\n- [](#binding)",
        "a/post.zh.md": "---\nlang: zh\n---\n# 绑核\n" + said + BINDING,
        "a/data.md": """
            # Data

            ```{benchmark} Text stays text
            :data: text.csv
            :columns: Shared [A, B]
            :chart: bar
            ```

            ```{benchmark} Two files
            :data: /pyperf.json as old, /pyperf.json as new
            :baseline: old
            :compare: speedup
            :hardware:
            ```
        """,
        "a/sayings.md": """
            # Sayings

            It takes {bench}`steps[b][time_ms]` ms, {bench}`steps[*][Change][min, words]`.

            ```{benchmark}
            :name: steps
            :numbers: leading
            :baseline: previous
            :compare: change inline
            :summary: sum

            | Step | time_ms |
            |------|---------|
            | a    | 90      |
            | b    | 67 ([log](https://example.org)) |
            ```
        """,
        "blogs/p.md": "---\ndate: 2024-01-01\n"
        "summary: Fully {bench}`binding[Bound][Speedup]` as fast\n---\n# P\n",
        "a/text.csv": "Name,A,B\n<b>*x*</b> --y {{ site.z }},1.5 s,2 s\n",
        "pyperf.json": (FIXTURES / "pyperf.json").read_bytes(),
    }
    build = site.write(pages).build()
    assert build.warnings == []
    return build


def test_the_table(built):
    table = built.body("a/post").select_one("table#binding")
    assert list(map(cells, table.select("tr"))) == [
        ["Set-up", "Run 1 (ms)", "Run 2 (ms)", "Run 3 (ms)", "Mean (ms)", "Speedup"],
        ["No binding", "2707.32", "3127.24", "2826[1]", "2887 ± 216", "1.00×"],
        ["Bound", "2649.06", "2641.82", "2200.76", "2497 ± 257", "1.16× ± 0.15†"],
    ]
    assert [th["scope"] for th in table.select("th")] == ["col"] * 6 + ["row"] * 2
    assert [strong.text for strong in table.select("strong")] == ["2641.82", "2497"]
    assert table.select_one(".bp-best strong").text == "2497"
    assert table.select_one("th code").text == "Bound"


def test_the_caption_carries_the_provenance(built):
    assert " ".join(built.body("a/post").caption.text.split()).rstrip("¶") == (
        "Table 1 Step time, 1.16×† apart Lower is better. Baseline: No binding. "
        "Model: Qwen2.5-3B · Hardware: 2×A100 · Software: PyTorch 2"
    )
    notes = built.body("a/post").select_one(".bp-benchmark-notes")
    assert notes.em.text == "three"
    assert "over 3 runs. † Within the noise" in notes.text


def test_a_result_file_fills_in_what_the_author_leaves_open(built):
    table = built.body("a/data").select("table")[1]
    assert "Date: 20" in table.caption.text
    assert "Baseline: old, in each group." in table.caption.text
    assert "Hardware" not in table.caption.text
    assert [th.text for th in table.select("th[rowspan]")] == ["sorted", "reversed"]
    assert len(table.select("tbody th")) == 6


@pytest.mark.parametrize(
    ("page", "label", "href"),
    [
        ("index", "Table 1", "a/post.html#binding"),
        ("a/post", "Table 1", "#binding"),
        ("a/post.zh", "表 1", "#binding"),
    ],
)
def test_a_name_is_looked_up_on_the_same_page_first(built, page, label, href):
    paragraph = next(p for p in built.body(page).select("p") if p.text.startswith("It is"))
    assert paragraph.text == f"It is 2497 ms: {label}, Step time, 1.16×† apart."
    assert [link["href"] for link in paragraph.select("a")] == [f"{href}--1-4", href, href]


def test_a_link_takes_only_the_authors_words_from_the_caption(built):
    assert built.body("a/post").select_one("li a").text == "Step time, 1.16×† apart"


def test_a_quote_in_a_summary(built):
    assert "Fully 1.16×† as fast" in built.body("blogs/index").text


def test_a_translation_has_its_own_words(built):
    assert "越低越好" in built.body("a/post.zh").caption.text


def test_a_quote_in_a_heading_reaches_titles_and_contents(built):
    assert built.page("a/post").title.text.startswith("Gives 1.16×")
    assert built.body().select_one(".toctree-wrapper").find(string="1.16×")


def test_remarks_inline_comparisons_and_summaries(built):
    table = built.body("a/sayings").table
    assert list(map(cells, table.select("tr"))) == [
        *(["Step", "time_ms"], ["a", "90"], ["b", "67 (log) (−25.6%)"], ["Total", "157"])
    ]
    assert table.select_one("td a").text == "log"


def test_a_quote_says_what_it_compares_and_leads_to_its_cells(built):
    body = built.body("a/sayings")
    assert body.p.text == "It takes 67 ms, 25.6% lower."
    link = body.select(".bp-quote-link")[1]
    assert link["aria-description"] == "Minimum. time_ms: b (67 ms) against a (90 ms)."
    targets = [body.find(id=id_) for id_ in link["data-cells"].split()]
    assert [target.text.split()[0] for target in targets] == ["67", "90"]
    assert link["href"] == f"#{targets[0]['id']}"


def test_the_download(built):
    href = built.body("a/post").select_one(".bp-download a")["href"]
    assert href == "../_downloads/benchmarks/a/post/binding.csv"
    assert (
        built.text(f"a/{href}").splitlines()[2].startswith("Bound,2649.06,2641.82,2200.76,2497.21")
    )


def test_text_from_a_file_stays_text(built):
    body = built.body("a/data")
    assert list(map(cells, body.table.select("tr"))) == [
        ["Name", "Shared (s)"],
        ["A", "B"],
        ["<b>*x*</b> --y {{ site.z }}", "1.5", "2"],
    ]
    picture = body.select_one(".bp-chart img")
    assert "2 s (B, <b>*x*</b> --y {{ site.z }})" in picture["alt"]
    assert "&lt;b&gt;" in built.text(f"a/{picture['src']}")
    assert not body.select(".bp-chart b")


@pytest.mark.parametrize(("width", "scheme"), [(375, "dark"), (1200, "light")])
def test_decimal_points_line_up_and_the_page_does_not_scroll(built, browser, width, scheme):
    page = browser.new_page(viewport={"width": width, "height": 800}, color_scheme=scheme)
    page.goto((built.out / "a/post.html").as_uri())
    starts = page.evaluate(
        """[...document.querySelectorAll("tbody tr")].map(row => [...row.querySelectorAll("td p")]
            .map(p => { const r = new Range(); r.selectNode(p.firstChild);
                        return r.getBoundingClientRect().left; }))"""
    )
    assert starts[0][-1] == pytest.approx(starts[1][-1], abs=1)
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    assert page.evaluate("document.querySelector('caption').getBoundingClientRect().right") <= width
    page.close()


@pytest.mark.parametrize("jobs", [1, 2])
def test_changing_a_data_file_rewrites_the_pages_that_quote_it(site, jobs):
    others = {f"p{n}.md": "---\norphan: true\n---\n# P\n" for n in range(5)}
    site.write({"index.md": QUOTING, "z.md": QUOTED, "data.csv": "N,V\na,6\nb,3\n", **others})
    assert "A ratio of 2.00×." in site.build(jobs=jobs).body().text
    again = site.write({"data.csv": "N,V\na,9\nb,3\n"}).build(jobs=jobs)
    assert "A ratio of 3.00×." in again.body().text
    assert again.app.env.titles["index"].astext() == "Home 9"
    assert again.warnings == []
    pages = ["index.html", "z.html", "_downloads/benchmarks/z/t.csv"]
    clean = site.build(into="clean")
    assert list(map(again.text, pages)) == list(map(clean.text, pages))
    assert "no targets are out of date" in site.build().log


def test_a_table_that_goes_away_takes_its_download_and_breaks_its_quotes(site):
    site.write({"index.md": QUOTING, "z.md": QUOTED, "data.csv": "N,V\na,6\nb,3\n"}).build()
    again = site.write({"z.md": QUOTED.replace("name: t", "name: tt")}).build()
    assert [name for name in again.files() if name.endswith(".csv")] == [
        "_downloads/benchmarks/z/tt.csv"
    ]
    assert again.warnings[1].startswith('index.md:3: WARNING: there is no benchmark "t"; did you')
    assert "A ratio of ??." in again.body().text


def test_problems_are_located_given_once_and_repeated_on_the_next_build(site):
    page = """
        ---
        benchmark:
          hardwar: x
        ---
        # Home

        {bench}`later[a][V]` and {bench}`broken[a][V]` and {unknown}`role`

        {bench}`later[c][V]`

        :::{benchmark} Broken
        :name: broken
        :basline: a
        :mean: V, X

        | N | V |
        | a | 1 |
        :::

        :::{benchmark} Ragged
        | N | V |
        | a | 1 | lost |
        :::

        :::{benchmark} No file
        :data: dta.csv
        :::

        :::{benchmark} Bad file
        :data: data.csv
        :::
    """
    later = "---\norphan: true\n---\n# Z\n:::{benchmark}\n:name: later\n|N|V|\n|a|7|\n:::\n"
    site.write({"index.md": page, "z.md": later, "data.csv": "N,V\na,1\nb,2,3\n"})
    first, second = site.build(), site.build()
    assert sorted(first.warnings) == sorted(second.warnings)
    expected = {
        "index.md:3": 'did you mean "hardware"?',
        "index.md:7": "unknown",
        "index.md:9": 'there is no row "c"',
        "index.md:13": 'did you mean "baseline"?',
        "index.md:14": 'there is no column "X"',
        "index.md:22": "this row has 3 cells",
        "index.md:26": 'did you mean "data.csv"?',
        "data.csv:3": "this row has 3 cells",
    }
    places = [warning.split(": ")[0] for warning in first.warnings]
    assert sorted(places) == sorted(expected)
    assert all(expected[at] in text for at, text in zip(places, first.warnings, strict=True))
    body = first.body()
    assert "7 and ?? and" in body.text
    assert cells(body.select("tbody tr")[0]) == ["a", "1"]
    assert "lost" in body.text


def test_tables_that_disagree_must_be_told_apart(site):
    table = "---\norphan: true\n---\n# T\n:::{benchmark}\n:name: t\n|N|V|\n|a|%d|\n:::\n"
    home = "# Home\n\n{bench}`t[a][V]` {bench}`y:t[a][V]`\n"
    build = site.write({"index.md": home, "x.md": table % 1, "y.md": table % 2}).build()
    assert "?? 2" in build.body().text
    [warning] = build.warnings
    assert 'as in "x:t[…]"' in warning


def test_it_loads_alone_in_restructuredtext_under_any_theme(site):
    page = dedent("""
        Home
        ====

        It takes :bench:`t[new][Time]` (:numref:`t`).

        .. benchmark:: Some *times*
           :name: t
           :better: lower
           :colums: Time
           :mean: Time
           :chart: bar

           | Tool | Time    | Mean |
           |------|---------|------|
           | old  | 2 s     | 2 s  |
           | new  | **1 s** | 3 s  |
    """)
    site.configure(extensions=["benchpost.benchmarks"], html_theme="alabaster")
    build = site.write({"index.md": None, "index.rst": page}).build()
    assert [warning.split(": ")[0] for warning in build.warnings] == ["index.rst:9", "index.rst:16"]
    assert "It takes 1 s (Table 1)." in build.body().text
    assert build.body().caption.em.text == "times"
    assert "benchpost-benchmarks.css" in build.text("index.html")


@pytest.mark.parametrize(
    ("builder", "path"),
    [
        ("dirhtml", "index.html"),
        ("singlehtml", "index.html"),
        ("text", "index.txt"),
        ("latex", "test.tex"),
        ("man", "test.1"),
    ],
)
def test_other_builders(site, builder, path):
    site.configure(
        extensions=["myst_parser", "benchpost.benchmarks"], myst_enable_extensions=["colon_fence"]
    )
    build = site.write({"index.md": "# Home\n" + BINDING}).build(builder)
    assert build.warnings == []
    assert all(text in build.text(path) for text in ("2497", "1.16", "Qwen2.5"))
    assert ("binding.csv" in build.text(path)) == builder.endswith("html")


def test_bad_yaml_warns_once_and_a_long_list_of_files_is_read(site):
    files = ", ".join(f"t.csv as The results of build number {n}" for n in range(10))
    page = f"""
        # Home

        See {{numref}}`t`: {{bench}}`t[a][C]`.

        ```{{benchmark}} Bad
        :name: t
        :data: t.csv
        :compute: "C" = 2 * B
        ```

        ```{{benchmark}} Many
        :data: {files}
        ```
    """
    build = site.write({"index.md": page, "t.csv": "N,B\na,1\n"}).build()
    (warning,) = build.warnings
    assert "Invalid options format" in warning
    assert build.body().p.text == "See Table 1: ??."
    assert [len(table.select("tbody tr")) for table in build.body().select("table")] == [1, 10]


def test_a_plain_number_is_whole_in_other_builders(site):
    page = "# Home\n\n:::{benchmark}\n| E | T |\n|-|-|\n| a | 33 |\n| b | 55 |\n:::\n"
    assert "| 33 " in site.write({"index.md": page}).build("text").text("index.txt")


def test_each_plain_number_gets_its_own_cell_and_anchor(site):
    table = "| E | A | B | C |\n|-|-|-|-|\n| a | 1.5 | OOM | 3 |\n| b | 4.25 | 5 | 6 |"
    page = f"# Home\n\n:::{{benchmark}} T\n:name: t\n{table}\n:::\n"
    build = site.write({"index.md": page}).build()
    assert "| b | 4.25 | 5 | 6 |" in build.text("index.html.md")
    found = {cell["id"]: cell.text.strip() for cell in build.page().select("tbody td")}
    assert found == {
        "t--0-1": "1.5",
        "t--0-2": "OOM",
        "t--0-3": "3",
        "t--1-1": "4.25",
        "t--1-2": "5",
        "t--1-3": "6",
    }
