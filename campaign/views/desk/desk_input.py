"""What a GM sent from the desk."""

from dataclasses import dataclass, field
from uuid import UUID

from django.http import QueryDict

from rules.text_input import integer


@dataclass(frozen=True)
class DeskInput:
    """With its defaults, nothing was sent: the GM has only opened the desk."""

    data: QueryDict | None = None  # for the desk's forms
    button: str = ""
    # The intentions that the post answers, with the versions that the page loaded.
    answering: dict[UUID, int] = field(default_factory=dict)
    damaged: bool = False  # one of those could not be read
    version: int = 0  # the resolution's. A page from before the first roll has none, so is stale
    closing: tuple[str, ...] = ()  # the intentions that are ticked to be closed
    question: str = ""  # the player's question that the GM answers for them
    option: int | None = None  # of that question, or of the GM's own choice
    start_fight: bool = False  # the GM came by the scene's “Start a fight”

    @classmethod
    def parse(cls, data: QueryDict) -> "DeskInput":
        answering, damaged = {}, False
        for token in data.getlist("answering"):
            key, _colon, version = token.partition(":")
            try:
                answering[UUID(key)] = int(version)
            except ValueError:
                damaged = True
        question, _colon, option = data.get("answer", "").partition(":")
        return cls(
            data,
            data.get("do") or next((name for name in ("answer", "option") if name in data), ""),
            answering,
            damaged,
            integer(data.get("version", "")) or 0,
            tuple(data.getlist("close")),
            question,
            integer(data.get("option", option)),
        )
