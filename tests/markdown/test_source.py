"""Files as editors save them, and files that are broken."""

import pytest

from tests.sites import Pages

PAGE = "---\ntitle: Café\n---\nText\n\n<b>x</b>\n\n```\ncode\n```\n\n[dead](nowhere.md)\n"
VARIANTS = {
    "bom": PAGE.encode("utf-8-sig"),
    "crlf": PAGE.replace("\n", "\r\n").encode("utf-8-sig"),
    "cr": PAGE.replace("\n", "\r").encode(),
    "utf16": PAGE.replace("\n", "\r\n").encode("utf-16"),
}
BROKEN = {
    "latin1": (b"# T\n\nCaf\xe9 kept\n", 3, "encoding"),
    "yaml": (b"---\ntitle: A\nsummary: b: c\n---\nkept\n", 3, "front_matter"),
    "unopened": (b"title: A\n---\nkept\n", 1, "front_matter"),
    "unclosed": (b"---\ntitle: A\n\nkept\n", 1, "front_matter"),
    "myst-key": (b"---\ntitle: A\nmyst: {nope: 1}\n---\nkept\n", 3, "front_matter"),
}


@pytest.fixture(scope="module")
def pages(tmp_path_factory):
    broken = {name: data for name, (data, *_) in BROKEN.items()}
    cases = {"clean": PAGE, "huge": b"word " * 1_100_000, **VARIANTS, **broken}
    cases["silenced"] = "---\nsuppress_warnings: [link]\n---\n[a](x.md) ![b](x.png)"
    return Pages(tmp_path_factory.mktemp("source"), cases)


@pytest.mark.parametrize("name", VARIANTS)
def test_an_ordinary_variant_changes_nothing(pages, name):
    assert pages[name] == pages["clean"]
    assert [warning[:2] for warning in pages.warnings(name)] == [(12, "link")]


@pytest.mark.parametrize("name", BROKEN)
def test_a_broken_page_warns_once_and_still_builds(pages, name):
    assert [warning[:2] for warning in pages.warnings(name)] == [BROKEN[name][1:]]
    assert "kept" in pages[name].get_text()


def test_a_page_over_the_limit_is_refused(pages):
    assert pages.warnings("huge") == [
        (1, "encoding", "the file is over the limit of 5 MB; split or shorten it")
    ]


def test_a_page_can_turn_off_a_kind_of_warning(pages):
    assert [kind for _, kind, _ in pages.warnings("silenced")] == ["image"]
