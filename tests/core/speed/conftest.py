import pickle

import pytest

from tests.sites import Site


@pytest.fixture(scope="package")
def saved(tmp_path_factory):
    page = "# T\n\n- *a* **b `c`** **g**\n  > **d**\n\n| e |\n|---|\n| [f](#t) |\n"
    site = Site(tmp_path_factory.mktemp("document")).write({"index.md": page})
    return pickle.dumps(site.build("dummy").doctree())


@pytest.fixture
def tree(saved):
    return pickle.loads(saved)
