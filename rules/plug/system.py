"""All that the site asks of a rule system."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar, Generic

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext as _

from rules import codec
from rules.engine import Choice, Closing, Facts, Modifier, Refusal, S, Step, Table, Text
from rules.plug.actions import ActionForm
from rules.plug.columns import SheetColumns
from rules.plug.declarations import Declarations
from rules.plug.display import Card, Figure, Reading, Review, SheetFace, Stat, Tracker, signed
from rules.plug.mending import Mending
from rules.plug.words import CLOSINGS, REFUSALS

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise


@dataclass(frozen=True)
class Customs(Generic[S]):
    """What a campaign brings to the editing of its sheets."""

    house: Facts
    armoury: S | None = None


class Editor(ABC, Generic[S]):
    """Forms that turn one sheet into another: `SheetForm`s and `SheetRows`, under one prefix."""

    template_name: ClassVar[str]

    @abstractmethod
    def __init__(self, sheet: S, data: QueryDict | None, customs: Customs[S]) -> None: ...

    @abstractmethod
    def faults(self) -> list[str]:
        """What could not be read."""

    @abstractmethod
    def edited(self) -> S:
        """While there are faults this is a best guess, good only for counting points."""


class System(ABC, Generic[S]):
    key: ClassVar[str]
    name: ClassVar["StrOrPromise"]
    version: ClassVar[int]  # raised whenever the same dice would give another result
    house_defaults: ClassVar[Facts]
    house_form: ClassVar[type[forms.Form]]  # the page gives it a prefix

    modifier_label: ClassVar["StrOrPromise"]
    modifier_example: ClassVar[str]
    usual_modifier: ClassVar[int]  # a larger one gets a caution

    # The engine's codes in words.
    refusals: ClassVar[Mapping[str, "StrOrPromise"]]
    rules: ClassVar[Mapping[str, "StrOrPromise"]]  # short names, for when a GM overrides one
    questions: ClassVar[Mapping[str, "StrOrPromise"]]  # what each choice asks about `name`
    closings: ClassVar[Mapping[str, "StrOrPromise"]]  # and why it was closed unanswered
    chances: ClassVar[Mapping[str, "StrOrPromise"]]
    kinds: ClassVar[Mapping[str, "StrOrPromise"]]  # of entry, to filter the log by
    outcomes: ClassVar[Mapping[str, "StrOrPromise"]]
    interim: ClassVar[frozenset[str]] = frozenset()  # outcomes that wait for a reroll
    pages: ClassVar[Mapping[str, "StrOrPromise"]]  # titles of `rules/<key>/pages/<page>.html`

    sheet_type: type[S]
    stage_type: type[Any]
    world_type: type[Any] | None = None  # what it keeps about a whole campaign, such as pools
    armoury_editor: type[Editor[S]]
    sheet_editor: type[Editor[S]]
    health_editor: type[Editor[S]]
    mending: Mending[S]
    sheet_columns: type[SheetColumns[S]]
    actions: Sequence[type[ActionForm[S]]]
    steps: Sequence[type[Step[S]]]
    declarations: Declarations[S]

    def load(self, data: Facts) -> S:
        return codec.decode(data, self.sheet_type)

    def load_task(self, data: Facts) -> Step[S] | Choice:
        return codec.decode_task(data, {step.kind: step for step in self.steps})

    def house(self, chosen: Facts) -> dict[str, Any]:
        return {**self.house_defaults, **chosen}

    def house_rule(self, key: str, value: object) -> str:
        field = self.house_form.base_fields[key]
        shown = dict(getattr(field, "choices", ())).get(value, value)
        return f"{field.label}: {'—' if shown is None else shown}"

    # Sheets

    @abstractmethod
    def blank_sheet(self) -> S: ...

    @abstractmethod
    def stock_npcs(self) -> Mapping[str, tuple[str, S]]:
        """Ready-made sheets by key, each with its label."""

    @abstractmethod
    def stock_armoury(self) -> S:
        """A new campaign's weapons, kept as a sheet that belongs to nobody."""

    @abstractmethod
    def review(self, sheet: S) -> Review: ...

    @abstractmethod
    def face(self, sheet: S) -> SheetFace: ...

    @abstractmethod
    def sheet_figures(self, sheet: S) -> list[Figure]: ...

    @abstractmethod
    def skills(self, sheet: S) -> list[tuple[str, str]]:
        """What a player can name in an intention: keys and labels."""

    @abstractmethod
    def unharmed(self, sheet: S) -> S:
        """The same character as new, to copy an NPC from."""

    @abstractmethod
    def is_dead(self, sheet: S) -> bool: ...

    @abstractmethod
    def amendment(self, actor: str, sheet: S, reason: Text | None) -> Step[S]: ...

    def joining(self, actor: str) -> Step[S] | None:
        """What happens when a player character enters play."""
        return None

    # Scenes

    @abstractmethod
    def closing(self, choice: Choice, table: Table[S]) -> Closing | None:
        """None while the choice still has its cause."""

    @abstractmethod
    def tracker(self, table: Table[S]) -> Tracker | None: ...

    def ignoring_wounds(self, stage: Any) -> Collection[str]:
        """The characters whose wounds have no effect in this scene."""
        return ()

    def stage_notes(self, table: Table[S]) -> list[Stat]:
        """What is always in view in a scene, such as its clock."""
        return []

    # Words

    def pools_note(self, pools: Facts) -> str:
        """How the campaign's pools changed, from each one's value before and after."""
        return ""

    @abstractmethod
    def card(self, reading: Reading) -> Card: ...

    @abstractmethod
    def effect_figures(self, effects: Facts) -> list[Figure]: ...

    def refusal(self, refusal: Refusal) -> str:
        return {**REFUSALS, **self.refusals}[refusal.code] % refusal.facts

    def rule(self, code: str) -> str:
        return str(self.rules[code])

    def question(self, code: str, name: str) -> str:
        return self.questions[code] % {"name": name}

    def why_closed(self, reason: str, name: str) -> str:
        return {**CLOSINGS, **self.closings}.get(reason, CLOSINGS["moot"]) % {"name": name}

    def chance(self, code: str) -> str:
        return str(self.chances[code])

    def cautions(self, modifiers: Sequence[Modifier]) -> list[str]:
        """Doubts about the GM's modifiers that do not stop the roll."""
        caution = _(
            "%(value)s is unusually large. Most modifiers stay within %(usual)s either way."
        )
        large = (m.value for m in modifiers if abs(m.value) > self.usual_modifier)
        return [caution % {"value": signed(value), "usual": self.usual_modifier} for value in large]
