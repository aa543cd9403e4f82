"""For a longer search: FUZZ_SEED=7 FUZZ_TIMES=100 bin/test tests/fuzz"""

import os
import random

import pytest


@pytest.fixture
def chance():
    return random.Random(int(os.environ.get("FUZZ_SEED", 0)))


@pytest.fixture
def rounds():
    return lambda usual: range(usual * int(os.environ.get("FUZZ_TIMES", 1)))
