import pytest


@pytest.fixture
def folders(settings, tmp_path):
    """A data folder of the test's own, so that it can tell what was left in it."""
    settings.DATA = tmp_path / "data"
    settings.MEDIA_ROOT = settings.DATA / "uploads"
    settings.MEDIA_ROOT.mkdir(parents=True)
