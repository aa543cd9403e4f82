import gc

import pytest


@pytest.fixture(autouse=True)
def _collect_only_new_garbage():
    """Parsed pages set the collector off so often that it would take a fifth of the time."""
    gc.freeze()
    yield
    gc.unfreeze()
