"""A real project's blog, unedited."""

import re
import shutil
from collections import Counter
from urllib.parse import unquote, urlsplit

import pytest

from tests.sites import CORPUS, Site, needs_corpus

pytestmark = needs_corpus


@pytest.fixture(scope="module")
def build(tmp_path_factory):
    site = Site(tmp_path_factory.mktemp("corpus"))
    for folder in ("blogs", "docs/assets"):
        shutil.copytree(CORPUS / folder, site.src / folder)
    return site.write({"index.md": "# Home\n\n```{news}\n:limit: 5\n```\n"}).build()


@pytest.fixture(scope="module")
def posts(build):
    names = (name for name in build.app.env.all_docs if name.count("/") > 1)
    return {name: build.page(name) for name in names}


def test_only_true_faults_warn(build):
    kinds = Counter(re.search(r"\[(\S+)\]$", warning)[1] for warning in build.warnings)
    del kinds["benchpost.undated"]
    assert kinds == {"benchpost.link_syntax": 4, "benchpost.fragment": 2}


def test_every_post_is_well_formed_and_complete(build, posts):
    assert len(posts) == 45
    for name, page in posts.items():
        assert len(page.select("h1")) == 1
        assert max(Counter(found["id"] for found in page.select("[id]")).values()) == 1
        urls = [urlsplit(tag.get("src") or tag["href"]) for tag in page.select("img, a[href]")]
        for url in urls:
            if url.path and not url.scheme:
                assert ((build.out / name).parent / unquote(url.path)).is_file()
    assert sum(len(page.select("[role=main] section img")) for page in posts.values()) == 304


def test_every_caption_is_adopted(posts):
    assert sum(len(page.select(".caption-number")) for page in posts.values()) == 243
    label = re.compile(r"\W*(Table|Fig\w*|表|图|図)\s*\d+\s*[:：.]")
    paragraphs = (p.get_text() for page in posts.values() for p in page.select("p"))
    assert [text for text in paragraphs if label.match(text)] == []
