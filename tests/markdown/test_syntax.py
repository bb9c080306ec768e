"""GitHub's and Jekyll's additions to Markdown."""

import pytest
from docutils import nodes

from tests.sites import Pages

DOLLARS = {
    "$10, not $20": [],
    "$300 and $600, or US$5-$10 ($290) and ($580)": [],
    "5$ or 6$, $5 or about 6$": [],
    "$HOME/$USER and ${A}:${B}": [],
    r"\$x\$ and `$y$`": [],
    "$5 and `a$`": [],
    "$x$": ["x"],
    "$`x`$ and $`a*b*`$": ["x", "a*b*"],
    "($2^n$), $5$, $2 n$ and $a_1*b_2*c$": ["2^n", "5", "2 n", "a_1*b_2*c"],
    "costs $5 when $x$ grows": ["x"],
    "设$x$为": ["x"],
    "so $$x$$ here": ["x"],
    "$$x$$ and $$y$$": ["x", "y"],
    "$$$ buys $x$\n\n$$\ny\n$$": ["x"],
    "$$\ny\n$$ where $x$ is small\n\n$$z$$": ["x"],
    "$(a+b)$": ["(a+b)"],
}
CASES = {
    **{f"dollars{n}": text for n, text in enumerate(DOLLARS)},
    "github": """
        > [!WARNING]
        > Hot

        - [x] done
        - [ ] open

        ~~old~~ www.example.org :tada: :no_such_emoji: 10:100:1 `:tada:` run --fast "now"
        """,
    "fences": """
        ```math
        a^2
        ```

        ```no-such-language
        def x
        ```

        ```Python title="x.py"
        def x(): ...
        ```

        ```json
        {"a": ... <b> $}
        ```

        ```
        def x
        ```
        """,
    "chunks": "```{r, echo=FALSE}\nx <- 1\n```\n\n```{python}\ndef x(): ...\n```",
    "literal": """
        {% cycle a b %}

        [a](https://example.org/){% b %} and [^a-z]

        <p title=":tada:">:tada: <code>:tada:</code></p>
        """,
    "swallowed": """
        {}

        {batch=8}

        []{} and `a`{} and [b]{% c %} and [d][]{}

        - % of peak

        It saves 50
        % of memory.

        [d]: https://example.org/
        """,
    "meant": """
        Text 1

        % A comment

        - Item
          % Another

        {.lead}
        A [span]{.big}.

        {style=lower-alpha}

        1. One

        {caption=Flow}
        ```mermaid
        flowchart LR
          a --> b
        ```
        """,
    "variable-heading": "# T\n\n## Version {{ site.name }}",
    "alt": "![The `fp6` kernel\nat $n^2$](a.png)",
    "display": "Text\n$$a$$\nmore\n\n$$\nb\n$$",
    "kramdown": """
        * Contents
        {:toc}

        **Careful** now.
        {: .notice--warning}

        > A tip.
        {: .prompt-tip }

        {: .note }
        Before.

        ![A](a.png){: width="50" h="9" .align-center} [out](https://example.org/){:target="_blank"}

        Plain
        {: .lead #here}

        Format with {:.1f} or `{: .x}`.
        """,
    "variables": """
        ---
        venue: Oslo
        ---
        [Paper]({{ site.links.paper }}) by {{site.name}} in {{ page.venue }}, [again][p].
        <img src="{{ site.baseurl }}/a.png"> `{{ site.name }}` {{ other }}

        :::{note}
        {{ site.name }}
        {{ site.nmae }}
        :::

        ```
        {{ site.name }}
        ```

        [p]: {{ site.links.paper }}
        """,
    "myst": """
        ---
        date: 2024-02-30
        myst:
          substitutions: {who: "*you*"}
          number_code_blocks: [c]
        ---
        Hi {{ who }} {sub}`2`

        Term
        : Meaning
        """,
    "labels": "(Part)=\n## Title\n\n$$a$$ (sum)\n\n<project:#Part> [](#sum)",
    "kramdown-ids": "# T\n\n## One {: #first}\n\n## Two {: .no_toc}\n\n> Tip\n{: .prompt-tip #tip}",
    "too-deep": "# T\n\n" + ">" * 100 + " lost\n\n" + "*" * 400 + "kept" + "*" * 400,
}
SITE = {"name": "Acme", "links": {"paper": "https://example.org/p"}}


@pytest.fixture(scope="module")
def pages(tmp_path_factory):
    return Pages(tmp_path_factory.mktemp("syntax"), CASES, benchpost_site_variables=SITE)


def test_nothing_else_warns(pages):
    assert [w for w in pages.build.warnings if not w.startswith(("variables", "too-deep"))] == []


@pytest.mark.parametrize(("index", "text"), list(enumerate(DOLLARS)))
def test_prices_are_not_maths(pages, index, text):
    found = pages.build.doctree(f"dollars{index}").findall(nodes.math)
    assert [node.astext() for node in found] == DOLLARS[text]


def test_display_maths(pages):
    for name, expected in (("display", ["a", "b"]), ("fences", ["a^2"])):
        found = pages.build.doctree(name).findall(nodes.math_block)
        assert [node.astext() for node in found] == expected


def test_githubs_additions(pages):
    body = pages["github"]
    assert pages.texts("github", ".admonition.warning p")[-1] == "Hot"
    assert [box.has_attr("checked") for box in body.select("input")] == [True, False]
    assert pages.texts("github", "del") == ["old"]
    assert body.select_one("a")["href"] == "http://www.example.org"
    assert pages.texts("github", "section > p") == [
        'old www.example.org 🎉 :no_such_emoji: 10:100:1 :tada: run --fast "now"'
    ]


def test_fence_languages(pages):
    blocks = pages["fences"].select("pre")
    assert [bool(block.select("span[class]")) for block in blocks] == [False, True, True, False]


def test_code_chunks_are_code(pages):
    assert [bool(block.select("span[class]")) for block in pages["chunks"].select("pre")] == [1, 1]


def test_what_only_looks_like_myst_stays_visible(pages):
    assert pages.texts("literal", "p") == [
        "{% cycle a b %}",
        "a{% b %} and [^a-z]",
        "🎉 :tada:",
    ]


def test_braces_that_set_nothing_and_per_cent_signs_are_text(pages):
    assert pages.texts("swallowed", "p") == [
        "{}",
        "{batch=8}",
        "[]{} and a{} and [b]{% c %} and d{}",
        "% of peak",
        "It saves 50 % of memory.",
    ]


def test_mysts_comments_and_attributes_still_work(pages):
    assert pages.texts("meant", "p.lead .big, ol.loweralpha, .caption-text") == [
        *("span", "One", "Figure 1 Flow")
    ]
    assert not set("%{") & set(pages["meant"].get_text())


def test_a_heading_is_named_by_its_variables_value(pages):
    assert pages.texts("variable-heading", "section#version-acme > h2") == ["Version Acme"]


def test_alternative_text_keeps_all_its_words(pages):
    assert pages["alt"].img["alt"] == "The fp6 kernel at n^2"


def test_kramdown_attribute_lists(pages):
    boxes = pages["kramdown"].select(".admonition")
    assert [(box["class"][-1], box.select("p")[-1].get_text()) for box in boxes] == [
        ("warning", "Careful now."),
        ("tip", "A tip."),
        ("note", "Before."),
    ]
    assert pages["kramdown"].select('img.align-center[width="50"]')
    assert pages.texts("kramdown", "a[target=_blank], p.lead#here, li") == ["out", "Plain"]
    assert pages.texts("kramdown", "p")[-1] == "Format with {:.1f} or {: .x}."


def test_kramdown_ids_on_headings_and_boxes(pages):
    assert pages.texts("kramdown-ids", "section#first > h2, section#two > h2") == ["One", "Two"]
    assert pages["kramdown-ids"].select(".admonition #tip")


def test_variables_work_in_text_links_and_html_but_not_code(pages):
    body = pages["variables"]
    assert pages.texts("variables", "p")[0] == (
        "Paper by Acme in Oslo, again. {{ site.name }} {{ other }}"
    )
    assert [link["href"] for link in body.select("a.external")] == ["https://example.org/p"] * 2
    assert body.img["src"] == "_images/a.png"
    assert pages.texts("variables", ".note p")[-1] == "Acme {{ site.nmae }}"
    assert pages.texts("variables", "pre") == ["{{ site.name }}"]
    assert pages.warnings("variables") == [
        (9, "variable", 'site.nmae is not defined; did you mean "name"?')
    ]


def test_myst_and_its_page_settings_still_work(pages):
    assert pages.texts("myst", "em, sub, dt") == ["you", "2", "Term"]


def test_a_link_may_name_a_label_or_an_equation(pages):
    assert pages.texts("labels", "p a") == ["Title", "(1)"]


def test_nesting_has_a_stated_limit(pages):
    assert [warning[:2] for warning in pages.warnings("too-deep")] == [(3, "markup"), (5, "markup")]
    assert "kept" in pages["too-deep"].get_text()
