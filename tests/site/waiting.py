import time

import pytest


def eventually(condition):
    for _attempt in range(900):
        if condition():
            return
        time.sleep(0.2)
    pytest.fail("it never happened")
