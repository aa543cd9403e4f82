"""The one source of the log's randomness. No setting selects another."""

import secrets


def new_secret() -> bytes:
    return secrets.token_bytes(32)


def new_salt() -> bytes:
    return secrets.token_bytes(32)
