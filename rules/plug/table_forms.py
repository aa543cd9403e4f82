"""The base of declaration and action forms, whose choices depend on the table."""

from dataclasses import dataclass
from functools import cached_property
from typing import Generic

from django import forms
from django.forms.utils import ErrorList

from rules.engine import S, Table
from rules.plug.grammar import gettext as _

NOBODY = ("", "—")


@dataclass(frozen=True)
class Section:
    heading: str
    note: str
    fields: list[forms.BoundField]
    rare: list[forms.BoundField]
    actor: str = ""  # the combatant in whose row it goes

    @property
    def rare_in_use(self) -> bool:
        return any(bound.value() or bound.errors for bound in self.rare)

    @property
    def rare_has_errors(self) -> bool:
        return any(bound.errors for bound in self.rare)

    @property
    def rare_in_words(self) -> str:
        """The rare fields that are filled in, to show while they are folded."""
        return " · ".join(_in_words(bound) for bound in self.rare if bound.value())


def _in_words(bound: forms.BoundField) -> str:
    if isinstance(bound.field, forms.BooleanField):
        return str(bound.label)
    value, choices = bound.value(), getattr(bound.field, "choices", ())
    labels = {str(key): str(label) for key, label in choices}
    chosen = map(str, value if isinstance(value, list) else [value])
    return f"{bound.label}: {', '.join(labels.get(each, each) for each in chosen)}"


class TableForm(forms.Form, Generic[S]):
    table: Table[S]

    @cached_property
    def unlabelled(self) -> set[str]:
        """The fields whose errors say what they are about, so `labelled_errors` adds no label."""
        return set()

    def full_clean(self) -> None:
        """Rewords `invalid_choice`, which a stale page causes.

        Django's message would show an id.
        """
        super().full_clean()
        for name, errors in self.errors.items():
            for error in errors.as_data():
                if error.code == "invalid_choice" and error.params:
                    self.errors[name] = ErrorList([self.unavailable(name, error.params["value"])])
                    self.unlabelled.add(name)

    def unavailable(self, name: str, choice: str) -> str:
        actor = self.table.actors.get(choice)
        if actor is None or not self.may_name(choice):
            gone = _("What was chosen under “%(field)s” is no longer available. Choose again.")
            return gone % {"field": self[name].label}
        if actor.retired:
            return _("%(name)s is down. Choose another target.") % {"name": actor.name}
        return _("%(name)s cannot be chosen for this now. Choose again.") % {"name": actor.name}

    def may_name(self, actor: str) -> bool:
        return self.table[actor].known
