def keep_going() -> None:
    pass
