"""The forms in which a GM sets up a roll."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, ClassVar, Generic

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _

from rules.engine import Actor, Modifier, S, Step, Table, Text
from rules.plug.fields import LineField, NumberField, Rows

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise

# A field with these attributes redraws its form when it changes, since other fields depend on it.
RESHAPES = {"data-reshapes": ""}


@dataclass(frozen=True)
class Cue:
    """What an intention suggests, and how the GM knows each character."""

    actor: str | None = None
    skill: str = ""
    target: str | None = None
    labels: dict[str, str] = field(default_factory=dict)


class ActionForm(forms.Form, Generic[S]):
    """Always bound, to its defaults at first, so that there are always odds to show."""

    key: ClassVar[str]
    title: ClassVar["StrOrPromise"]
    verb: ClassVar["StrOrPromise"] = _("Roll")
    takes_modifiers: ClassVar[bool] = True
    rare: ClassVar[tuple[str, ...]] = ()  # fields that are folded away
    quiet = True  # faults are told together, beside the odds

    def __init__(self, table: Table[S], cue: Cue, data: QueryDict, *, strict: bool) -> None:
        """Unless `strict`, a choice that is no longer on offer falls back to its default."""
        self.table, self.cue, self.strict = table, cue, strict
        self.fresh = f"{self.key}-shown" not in data
        self.values = data.copy()
        super().__init__(self.values, prefix=self.key, use_required_attribute=False)
        if self.fresh:
            for name, declared in self.fields.items():
                if declared.initial is not None:
                    self.values[self.add_prefix(name)] = str(declared.initial)
        self.build()

    @classmethod
    def suits(cls, table: Table[S], cue: Cue) -> bool:
        """Whether the intention points to this action."""
        return False

    def build(self) -> None:
        """Fills in the choices, with `offer`."""

    def steps(self, modifiers: tuple[Modifier, ...]) -> list[Step[S]]:
        raise NotImplementedError

    def offer(
        self, name: str, choices: Iterable[tuple[str, Any]], *defaults: str | None
    ) -> list[str]:
        """Sets a field's choices, which may be grouped, and returns those that are chosen."""
        chooser = self.fields[name]
        assert isinstance(chooser, forms.ChoiceField)
        chooser.choices = list(choices)
        sent = [] if self.fresh else self.values.getlist(self.add_prefix(name))
        chosen = [value for value in sent if chooser.valid_value(value)]
        if self.fresh or not self.strict:
            many = isinstance(chooser, forms.MultipleChoiceField)
            if not chosen and (self.fresh or not many):
                offered = [d for d in defaults if d is not None and chooser.valid_value(d)]
                chosen = offered if many else offered[:1]
            self.values.setlist(self.add_prefix(name), chosen)
        return chosen

    def offer_one(
        self, name: str, choices: Iterable[tuple[str, Any]], *defaults: str | None
    ) -> str:
        return next(iter(self.offer(name, choices, *defaults)), "")

    def cast(self, actors: Iterable[Actor[S]] | None = None) -> list[tuple[str, str]]:
        actors = self.table.in_play if actors is None else actors
        return [(actor.id, self.cue.labels.get(actor.id, str(actor.name))) for actor in actors]

    def text(self, name: str) -> Text | None:
        return Text(self.cleaned_data[name]) if self.cleaned_data[name] else None

    def usual_fields(self) -> list[forms.BoundField]:
        return [bound for bound in self if bound.name not in self.rare]

    def rare_fields(self) -> list[forms.BoundField]:
        return [bound for bound in self if bound.name in self.rare]

    def rare_in_use(self) -> bool:
        return any(bound.data for bound in self.rare_fields())


class ModifierForm(forms.Form):
    value = NumberField(
        label=_("Modifier"),
        min_value=-999,
        max_value=999,
        # A phone's number pad has no minus key.
        widget=forms.TextInput(
            attrs={"class": "number", "placeholder": "+10", "autocomplete": "off"}
        ),
        error_messages={"required": _("Give the reason its number, such as +10 or −20.")},
    )
    reason = LineField(
        label=_("Reason"),
        max_length=120,
        widget=forms.TextInput(attrs={"placeholder": _("why, in a few words")}),
        error_messages={"required": _("Every modifier needs a reason, which the table will read.")},
    )


def modifiers_of(rows: Rows[ModifierForm]) -> tuple[Modifier, ...]:
    filled = (form.cleaned_data for form in rows.filled())
    return tuple(Modifier(row["value"], reason=Text(row["reason"])) for row in filled)
