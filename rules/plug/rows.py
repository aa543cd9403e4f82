"""What the rows of every sheet editor share."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _

from rules import codec
from rules.keys import in_order, next_key
from rules.plug.fields import LineField, ManyChips, NumberField, ProseField


def rating(label: Any, *, required: bool = True, least: int = 1, most: int = 999) -> NumberField:
    return NumberField(label=label, min_value=least, max_value=most, required=required)


def flag(label: Any) -> forms.BooleanField:
    return forms.BooleanField(label=label, required=False)


class Row(forms.Form):
    key = forms.CharField(widget=forms.HiddenInput, required=False)
    name = LineField(label=_("Name"), max_length=60)
    remove = flag(_("Remove"))


def gear_field() -> ProseField:
    return ProseField(
        label=_("Other gear"),
        help_text=_("What the character carries, for the whole table to see."),
        max_length=5000,
        required=False,
    )


class Issue(forms.Form):
    """Picks weapons from the armoury."""

    def __init__(self, data: QueryDict | None, stock: Mapping[str, Any]) -> None:
        super().__init__(data)
        self.stock = stock
        if stock:
            choices = [(key, str(stock[key].name)) for key in in_order(stock)]
            self.fields["armoury"] = forms.MultipleChoiceField(
                label=_("Add from the armoury"), choices=choices, widget=ManyChips, required=False
            )

    def issued(self, taken: Iterable[str]) -> dict[str, Any]:
        """Copies of the picked weapons, under keys that are not taken."""
        weapons: dict[str, Any] = {}
        for key in self.cleaned_data.get("armoury", ()) if self.is_valid() else ():
            weapons[next_key(key[0], {*taken, *weapons})] = self.stock[key]
        return weapons


def initial(items: Mapping[str, object]) -> list[dict[str, Any]]:
    return [{**codec.readable(codec.encode(items[key])), "key": key} for key in in_order(items)]


def keyed(rows: Iterable[Row], prefix: str, known: Iterable[str]) -> Iterator[tuple[str, Any]]:
    """Each row under the key that it came with, or under a new one."""
    unclaimed = {key for key in known if key.startswith(prefix)}
    taken = set(unclaimed)
    for row in rows:
        key = row.cleaned_data["key"]
        if key not in unclaimed:
            key = next_key(prefix, taken)
        unclaimed.discard(key)
        taken.add(key)
        yield key, row.cleaned_data
