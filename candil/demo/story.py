"""The demo campaign."""


def play() -> None:
    raise NotImplementedError
