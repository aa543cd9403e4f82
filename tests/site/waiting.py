import time

import pytest


def eventually(condition, log=None):
    """Returns the condition's first true value. A failure shows the file `log`."""
    deadline, pause = time.monotonic() + 180, 0.02
    while not (result := condition()):
        if time.monotonic() > deadline:
            pytest.fail(f"It never happened.\n{log.read_text() if log else ''}")
        time.sleep(pause := min(pause * 1.3, 0.3))
    return result
