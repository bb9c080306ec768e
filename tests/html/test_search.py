import json
from urllib.parse import quote

import pytest
import Stemmer
from sphinx.search import IndexBuilder
from sphinx.search.en import SearchEnglish

from benchpost.html.search.index import SearchIndex, stored_at
from benchpost.html.search.words import Vocabulary
from tests.sites import Site

ALONE = {"extensions": ["myst_parser", "benchpost.html.search"], "html_theme": "furo"}
HOME = "# Home\n\n```{toctree}\n:glob:\n:hidden:\n\n*\n```\n"
PAGES = {
    "index.md": HOME,
    "zh.md": "# 调试方法\n\n我们使用DeepSpeed训练大型模型，**节**省内\n存。𠮷野家 2024年\n",
    "ja.md": "# 概要\n\nこのオプティマイザはOffloadingで学習を高速化します。ＧＰＵとﾒﾓﾘ\n",
    "ko.md": "# 소개\n\n모델을 학습합니다\n",
    "en.md": "# Training\n\nDeepSpeed trains for universities at intervals. 模 or 型.\n",
    "title.md": "# 模型\n\nNothing else.\n",
}
OBJECTS = """
    # Objects

    ```{py:function} pkg.run()
    Runs <span title="hidden">quickly</span>.
    ```

    ```{index} ! single: Warm-up; steps
    ```

    ## Second heading

    % A commented remark.

    ```{rubric} Unlisted
    :class: no-search
    ```
"""


def index_of(build):
    return json.loads(build.text("searchindex.js").removeprefix("Search.setIndex(")[:-1])


def searcher(browser, build, **options):
    """Search from disk, with Benchpost's search page or with Sphinx's."""
    page, errors = browser.new_page(offline=True, **options), []
    page.on("pageerror", lambda error: errors.append(error))

    def search(query):
        page.goto(f"{(build.out / 'search.html').as_uri()}?q={quote(query)}")
        page.wait_for_selector("[data-query], .search-summary:not(:empty)", timeout=15_000)
        links = page.locator("ul.search a").evaluate_all("all => all.map(a => a.pathname)")
        assert not errors
        return list(dict.fromkeys(link.rpartition("/")[2].removesuffix(".html") for link in links))

    search.page = page
    return search


@pytest.fixture(scope="module", params=["furo", "alabaster"])
def search(request, tmp_path_factory, browser):
    site = Site(tmp_path_factory.mktemp("search"))
    site.configure(**ALONE | {"html_theme": request.param})
    return searcher(browser, site.write(PAGES).build())


@pytest.mark.parametrize(
    ("query", "pages"),
    [
        ("训练", ["zh"]),
        ("训练大型模型", ["zh"]),
        ("节省内存", ["zh"]),
        ("调试", ["zh"]),
        ("𠮷野", ["zh"]),
        ("模型", ["title", "zh"]),
        ("训", ["zh"]),
        ("DeepSpeed", ["en", "zh"]),
        ("deepspeed 模型", ["zh"]),
        ("使用DeepSpeed训练", ["zh"]),
        ("训练 学習", []),
        ("Offloading 训练", []),
        ("オプティマイザ", ["ja"]),
        ("高速化", ["ja"]),
        ("offload", ["ja"]),
        ("gpu メモリ", ["ja"]),
        ("ｇｐｕ", ["ja"]),
        ("모델", ["ko"]),
        ("interval", ["en"]),  # Snowball 3.0 and 3.1 stem it differently.
        ("trained the university", ["en"]),
    ],
)
def test_queries_from_disk(search, query, pages):
    assert search(query) == pages


@pytest.mark.parametrize("language", ["zh_CN", "ja", "de"])
def test_a_site_in_another_language(site, browser, language):
    site.configure(**ALONE, language=language).write({**PAGES, "de.md": "# Das Haus\n"})
    search = searcher(browser, site.build())
    assert search("DeepSpeed 训练") == ["zh"]
    assert search("Häusern") == (["de"] if language == "de" else [])


def test_terms():
    terms = Vocabulary(SearchEnglish({})).terms("The ZeRO-3 runs, 123456 用GPU训练。 a_run, ZeRO++")
    once = dict.fromkeys(["zero3", "3", "gpu", "用", "训", "练", "训练", "a_run", "zero++"], 1)
    assert terms == {"zero": 2, "run": 2, **once}


def test_sphinxs_index_has_all_that_sphinx_would_put_in_it(site):
    site.write({"index.md": HOME, "objects.md": OBJECTS})
    ours = site.configure(**ALONE).build()
    stock = site.configure(extensions=["myst_parser"]).build(into="stock")
    assert type(ours.app.builder.indexer) is SearchIndex
    assert type(ours.app.builder.indexer.lang.stemmer) is Stemmer.Stemmer
    assert index_of(ours)["objects"]["pkg"]
    ours, stock = index_of(ours), index_of(stock)
    terms = [{**index.pop("terms"), **index.pop("titleterms")} for index in (ours, stock)]
    assert terms[0].items() >= terms[1].items()
    assert ours | {"envversion": 0} == stock | {"envversion": 0}


def test_a_rebuilt_index_equals_a_clean_one(site):
    site.configure(**ALONE).write({**PAGES, "index.md": "# Home\n", "objects.md": OBJECTS}).build()
    changes = [
        {"en.md": "# Changed\n\n训练\n"},
        {"a.md": "# First\n", "ja.md": None},
        {"ko.md": None},
    ]
    for number, change in enumerate(changes):
        rebuilt = site.write(change).build()
        assert rebuilt.files() == site.build(into=f"clean{number}").files()
    expected = rebuilt.files()
    assert "_search/pages/ko.js" not in expected
    for lost in ("searchindex.js", "_search/pages/en.js", "_search/index.js"):
        (rebuilt.out / lost).unlink()
        assert site.build().files() == expected
    stored_at(rebuilt.app.builder).unlink()
    assert site.build().files() == expected


def test_the_users_own_search_page_wins(site):
    site.write({"t/search.html": '{% extends "!search.html" %}'})
    files = site.configure(**ALONE, templates_path=["t"]).build().files()
    assert b"searchtools.js" in files["search.html"]
    assert not [name for name in files if "_search/" in name or "benchpost-search" in name]


def test_the_users_own_splitter_wins(site):
    options = {"type": "sphinx.search.ja.DefaultSplitter"}
    build = site.configure(**ALONE, language="ja", html_search_options=options).build()
    assert type(build.app.builder.indexer) is IndexBuilder


def test_a_page_can_stay_out(site):
    site.write({"index.md": HOME + "\nShown\n", "a.md": "---\nno-search: true\n---\n# A\n\nHush\n"})
    build = site.build()
    assert {"shown", "hush"} & index_of(build)["terms"].keys() == {"shown"}
    assert not [n for n, data in build.files().items() if "_search/" in n and b"Hush" in data]
