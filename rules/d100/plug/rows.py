"""The rows of the sheet editor: own skills and weapons."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from django import forms
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from rules import codec
from rules.d100.sheet import in_order, next_key
from rules.plug.fields import LineField, NumberField


def rating(label: Any, *, required: bool = True, least: int = 1) -> NumberField:
    return NumberField(label=label, min_value=least, max_value=999, required=required)


def flag(label: Any) -> forms.BooleanField:
    return forms.BooleanField(label=label, required=False)


class Row(forms.Form):
    key = forms.CharField(widget=forms.HiddenInput, required=False)
    name = LineField(label=_("Name"), max_length=60)
    remove = flag(_("Remove"))


class OwnSkillRow(Row):
    name = LineField(
        label=_("Own skill"),
        max_length=60,
        widget=forms.TextInput(attrs={"placeholder": _("a skill of their own")}),
    )
    value = rating(_("Value"))


class MeleeRow(Row):
    big = flag(_("Big: needs both hands"))
    heavy = flag(_("Heavy: breaks bones"))
    sharp = flag(_("Sharp: cuts or pierces"))
    bites = flag(_("Bites"))
    skill = LineField(
        label=_("Used with"),
        max_length=60,
        required=False,
        widget=forms.TextInput(attrs={"placeholder": _("Fight, or an own skill")}),
    )
    dropped = flag(_("Dropped"))

    field_order = ["name", "skill", "big", "heavy", "sharp", "bites", "dropped"]


class FirearmRow(Row):
    max_damage = rating(_("Maximum damage"))
    capacity = rating(_("Capacity"))
    loaded = rating(_("Loaded"), required=False, least=0)
    spare = rating(_("Spare rounds"), required=False, least=0)
    rate = NumberField(label=_("Shots a round"), min_value=1, max_value=10, required=False)
    burst = flag(_("Fires bursts"))
    automatic = flag(_("Automatic"))
    dropped = flag(_("Dropped"))
    jammed = flag(_("Jammed"))
    broken = flag(_("Ruined"))

    field_order = [
        "name",
        "max_damage",
        "capacity",
        "loaded",
        "spare",
        "rate",
        "burst",
        "automatic",
        "dropped",
        "jammed",
        "broken",
    ]

    def clean(self) -> None:
        data = self.cleaned_data
        capacity, loaded = data.get("capacity"), data.get("loaded")
        if capacity and loaded is None:
            data["loaded"] = capacity
        elif capacity and loaded is not None and loaded > capacity:
            self.add_error("loaded", gettext("It cannot hold more than its capacity."))
        if data.get("rate") is None:
            data.pop("rate", None)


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
