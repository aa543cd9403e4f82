from candil.commands import Commands


def add_to(commands: Commands) -> None:
    pass
