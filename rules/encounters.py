"""What the encounters of every system share."""

from typing import Any, Self

from rules.engine import Refusal, Table


class BaseEncounter:
    """A system keeps one as the `encounter` of its stage, or None outside a fight."""

    order: tuple[str, ...]

    @classmethod
    def including(cls, table: Table[Any], *actors: str) -> Self | None:
        """The scene's encounter, if they are all in it."""
        encounter: Self | None = table.stage.encounter if table.stage else None
        return encounter if encounter and all(each in encounter.order for each in actors) else None

    @classmethod
    def of(cls, table: Table[Any]) -> Self:
        if (encounter := cls.including(table)) is None:
            raise Refusal("no_encounter")
        return encounter
