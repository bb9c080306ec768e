import pytest

from tests.blog.feeds.samples import FILES, SITE
from tests.sites import Site


@pytest.fixture(scope="session")
def blog(tmp_path_factory):
    site = Site(tmp_path_factory.mktemp("feeds"))
    return site.configure(html_baseurl=SITE, project="A & <B>").write(FILES)


@pytest.fixture(scope="session", params=["html", "dirhtml"])
def built(blog, request):
    return blog.build(request.param)
