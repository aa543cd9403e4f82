"""Exports and imports that run in the background."""


def run() -> None:
    pass


def sweep() -> None:
    pass
