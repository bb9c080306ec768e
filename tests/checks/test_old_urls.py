"""``check --old-urls``, ``benchpost_redirects`` and ``feed_id``."""

import pytest
from click.testing import CliRunner

from benchpost.checks import old_urls
from benchpost.cli import main
from benchpost.util.problems import InputError
from tests.sites import Site

SITEMAP = """<?xml version="1.0"?>
<urlset><url><loc>https://a.example/tag/x/</loc></url>
<!-- <url><loc>https://a.example/comment/</loc></url> -->
<url><loc><![CDATA[https://www.a.example/out]]></loc><image:loc>/a.png</image:loc></url>
<url><loc>
  https://a.example/gone/?a=1&amp;b=2</loc></url></urlset>
"""


def test_the_command_names_what_is_not_served_and_what_is_wrong(tmp_path):
    redirects = {"/tag/x/": "blogs/tags/x", "/out": "https://b.example/", "/y/": "blogs/tags/y"}
    site = Site(tmp_path).configure(
        html_baseurl="https://a.example/", benchpost_redirects=redirects
    )
    post = "---\ntags: [x]\nfeed_id: same\n---\n# A\n"
    site.write({"blogs/2020-01-02-a.md": post, "blogs/2021-01-02-b.md": post})
    (sitemap := tmp_path / "sitemap.xml").write_text(SITEMAP)
    result = CliRunner().invoke(main, ["check", str(site.src), "--old-urls", str(sitemap)])
    gone, shared, nowhere = result.stdout.splitlines()
    assert result.exit_code == 1
    assert (
        "sitemap.xml:5: redirect: the site no longer serves https://a.example/gone/?a=1&b" in gone
    )
    assert "b.md:3: front_matter: blogs/2020-01-02-a has the same feed_id" in shared
    assert 'conf.py:4: redirect: benchpost_redirects "/y/" leads to "blogs/tags/y"' in nowhere


def test_an_index_is_followed_to_the_sitemaps_beside_it(tmp_path):
    index = tmp_path / "sitemap.xml"
    index.write_text("<sitemapindex><loc>https://a.example/en/sitemap.xml</loc></sitemapindex>")
    with pytest.raises(InputError, match="not beside it"):
        old_urls.read(index)
    (tmp_path / "en").mkdir()
    (tmp_path / "en/sitemap.xml").write_text(SITEMAP)
    assert len(old_urls.read(index)) == 3


@pytest.mark.parametrize("text", ["", "# None\n", "<html><body>Not found</body></html>"])
def test_a_file_without_addresses_proves_nothing(tmp_path, text):
    (tmp_path / "urls").write_text(text)
    with pytest.raises(InputError, match="lists no addresses"):
        old_urls.read(tmp_path / "urls")
