import hashlib
import socket
from itertools import count

import pytest

from tests.forms import values


@pytest.fixture(autouse=True)
def _apart(db, dice, settings, tmp_path, monkeypatch):
    """The same dice each time, and no connection to anywhere."""
    numbers = count()
    dice.honest = lambda: hashlib.sha256(str(next(numbers)).encode()).digest()
    settings.MEDIA_ROOT = tmp_path
    settings.ACCOUNT_REAUTHENTICATION_TIMEOUT = 86400  # however long a walk takes
    settings.OPEN_SIGNUP = True
    settings.WEBHOOK_HOSTS = [values.WEBHOOK_HOST]
    monkeypatch.setattr(socket.socket, "connect", lambda *_: pytest.fail("A form called out."))
