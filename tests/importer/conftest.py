import pytest

from tests.importer.sources import Imported


@pytest.fixture
def imported(tmp_path):
    return lambda files: Imported(tmp_path / "old", files)
