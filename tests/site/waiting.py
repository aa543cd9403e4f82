import time

import pytest


def eventually(condition, log=None):
    """Returns the condition's first true value. A failure shows the file `log`."""
    deadline = time.monotonic() + 180
    while not (result := condition()):
        if time.monotonic() > deadline:
            pytest.fail(f"It never happened.\n{log.read_text() if log else ''}")
        time.sleep(0.3)
    return result
