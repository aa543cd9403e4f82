"""The rows of the sheet editor: own skills and weapons."""

from django import forms
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from rules.plug.fields import LineField, NumberField
from rules.plug.rows import Row, flag, rating


class OwnSkillRow(Row):
    name = LineField(
        label=_("Custom skill"),
        max_length=60,
        widget=forms.TextInput(attrs={"placeholder": _("skill name")}),
    )
    value = rating(_("Value"))


class MeleeRow(Row):
    skill = LineField(
        label=_("Skill"),
        max_length=60,
        required=False,
        widget=forms.TextInput(attrs={"placeholder": _("Fight, or a custom skill")}),
    )
    big = flag(_("Big: needs both hands"))
    heavy = flag(_("Heavy: breaks bones"))
    sharp = flag(_("Sharp: cuts or pierces"))
    bites = flag(_("Bites"))
    dropped = flag(_("Dropped"))


class FirearmRow(Row):
    counters = ("loaded", "spare")

    max_damage = rating(_("Maximum damage"))
    capacity = rating(_("Capacity"))
    loaded = rating(_("Loaded"), required=False, least=0)
    spare = rating(_("Spare rounds"), required=False, least=0)
    rate = NumberField(label=_("Shots per round"), min_value=1, max_value=10, required=False)
    burst = flag(_("Fires bursts"))
    automatic = flag(_("Automatic"))
    dropped = flag(_("Dropped"))
    jammed = flag(_("Jammed"))
    broken = flag(_("Ruined"))

    def clean(self) -> None:
        data = self.cleaned_data
        capacity, loaded = data.get("capacity"), data.get("loaded")
        if capacity and loaded is None:
            data["loaded"] = capacity
        elif capacity and loaded is not None and loaded > capacity:
            self.add_error("loaded", gettext("It cannot hold more than its capacity."))
        if data.get("rate") is None:
            data.pop("rate", None)
