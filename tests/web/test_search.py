import json

import pytest
import Stemmer
from sphinx.search import IndexBuilder
from sphinx.search.en import SearchEnglish

from benchpost.web.search.index import SearchIndex
from benchpost.web.search.words import Vocabulary
from tests.sites import Site

ALONE = {"extensions": ["myst_parser", "benchpost.web.search"], "html_theme": "furo"}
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


def searcher(browser, build):
    page, errors = browser.new_page(offline=True), []
    page.on("pageerror", lambda error: errors.append(error))

    def search(query):
        page.goto(f"{(build.out / 'search.html').as_uri()}?q={query}")
        page.wait_for_selector(".search-summary:not(:empty)", timeout=15_000)
        links = page.locator("ul.search a").evaluate_all("all => all.map(a => a.pathname)")
        assert not errors
        return list(dict.fromkeys(link.rpartition("/")[2].removesuffix(".html") for link in links))

    return search


@pytest.fixture(scope="module")
def search(tmp_path_factory, browser):
    site = Site(tmp_path_factory.mktemp("search")).configure(**ALONE)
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
    site.configure(**ALONE, language=language).write({**PAGES, "de.md": "# Die Häuser\n"})
    search = searcher(browser, site.build())
    assert search("DeepSpeed 训练") == ["zh"]
    assert search("Haus") == (["de"] if language == "de" else [])


def test_terms():
    terms = Vocabulary(SearchEnglish({})).terms("The ZeRO-3 runs, 42 用GPU训练。好")
    assert terms == {"zero", "run", "gpu", "用", "训", "练", "训练", "好"}


def test_english_is_indexed_as_sphinx_would_but_with_the_fast_stemmer(site):
    site.write({"index.md": HOME, "objects.md": OBJECTS})
    ours = site.configure(**ALONE).build()
    stock = site.configure(extensions=["myst_parser"]).build(into="stock")
    assert type(ours.app.builder.indexer) is SearchIndex
    assert type(ours.app.builder.indexer.lang.stemmer) is Stemmer.Stemmer
    assert index_of(ours)["objects"]["pkg"]
    assert index_of(ours) | {"envversion": 0} == index_of(stock) | {"envversion": 0}


def test_a_rebuilt_index_equals_a_clean_one(site):
    site.configure(**ALONE).write({**PAGES, "index.md": "# Home\n", "objects.md": OBJECTS}).build()
    changes = [
        {"en.md": "# Changed\n\n训练\n"},
        {"a.md": "# First\n", "ja.md": None},
        {"ko.md": None},
    ]
    for number, change in enumerate(changes):
        rebuilt = site.write(change).build()
        assert index_of(rebuilt) == index_of(site.build(into=f"clean{number}"))
    expected = index_of(rebuilt)
    (rebuilt.out / "searchindex.js").unlink()
    assert index_of(site.build()) == expected


def test_the_users_own_splitter_wins(site):
    options = {"type": "sphinx.search.ja.DefaultSplitter"}
    build = site.configure(**ALONE, language="ja", html_search_options=options).build()
    assert type(build.app.builder.indexer) is IndexBuilder


def test_a_page_can_stay_out(site):
    site.write({"index.md": HOME + "\nShown\n", "a.md": "---\nno-search: true\n---\n# A\n\nHush\n"})
    assert {"shown", "hush"} & index_of(site.build())["terms"].keys() == {"shown"}
