"""The forms that edit a sheet, and what they are told of the campaign."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, Generic

from django.http import QueryDict

from rules.engine import Facts, S


@dataclass(frozen=True)
class CampaignRules(Generic[S]):
    """What a campaign brings to the editing of its sheets."""

    house: Facts
    armoury: S | None = None

    @property
    def weapons(self) -> Mapping[str, Any]:
        """The armoury's weapons by key, for a system whose sheets have `weapons`."""
        return getattr(self.armoury, "weapons", {})


class Editor(ABC, Generic[S]):
    """Forms that turn one sheet into another: `SheetForm`s and `SheetRows`, under one prefix."""

    template_name: str

    @abstractmethod
    def faults(self) -> list[str]:
        """What could not be read."""

    @abstractmethod
    def edited(self) -> S:
        """While there are faults this is a best guess, good only for counting points."""


# Usually the class itself.
EditorFactory = Callable[[S, QueryDict | None, CampaignRules[S]], Editor[S]]
