"""The editor of a d100 sheet's characteristics, skills and gear."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import fields, replace
from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from rules import codec
from rules.d100.plug.words import CHARACTERISTICS, SKILLS
from rules.d100.sheet import (
    FREE_SKILLS,
    KNOWN_SKILLS,
    Characteristic,
    Firearm,
    Melee,
    Sheet,
    Skill,
    in_order,
    next_key,
)
from rules.engine import Text
from rules.plug.fields import LineField, NumberField, ProseField, Rows, faults
from rules.plug.system import Editor
from rules.typed import fold


def _rating(label: Any, *, required: bool = True) -> NumberField:
    return NumberField(label=label, min_value=1, max_value=999, required=required)


def _flag(label: Any) -> forms.BooleanField:
    return forms.BooleanField(label=label, required=False)


def _text(value: str) -> Text | None:
    return Text(value) if value else None


class StatsForm(forms.Form):
    gear = ProseField(
        label=_("Other gear"),
        help_text=_("What the character carries, for the whole table to see."),
        max_length=5000,
        required=False,
    )

    def __init__(self, sheet: Sheet, data: QueryDict | None) -> None:
        super().__init__(data, initial={"gear": sheet.gear}, use_required_attribute=False)
        for characteristic in Characteristic:
            self.fields[characteristic] = _rating(CHARACTERISTICS[characteristic])
            self.initial[characteristic] = sheet.value_of(characteristic)
        for key in KNOWN_SKILLS:
            self.fields[key] = _rating(SKILLS[key], required=key in FREE_SKILLS)
            self.fields[f"{key}_name"] = LineField(
                label=gettext("Another name for %(skill)s") % {"skill": SKILLS[key]},
                max_length=60,
                required=False,
                widget=forms.TextInput(attrs={"placeholder": gettext("rename…")}),
            )
            if skill := sheet.skills.get(key):
                self.initial.update({key: skill.value, f"{key}_name": skill.name})

    def clean(self) -> None:
        for key in KNOWN_SKILLS:
            if self.cleaned_data.get(f"{key}_name") and self.cleaned_data.get(key, 0) is None:
                self.add_error(key, gettext("Give this skill a value, or clear its name."))


class Row(forms.Form):
    key = forms.CharField(widget=forms.HiddenInput, required=False)
    name = LineField(label=_("Name"), max_length=60)
    remove = _flag(_("Remove"))


class OwnSkillRow(Row):
    name = LineField(
        label=_("Own skill"),
        max_length=60,
        widget=forms.TextInput(attrs={"placeholder": _("a skill of their own")}),
    )
    value = _rating(_("Value"))


class MeleeRow(Row):
    big = _flag(_("Big: needs both hands"))
    heavy = _flag(_("Heavy: breaks bones"))
    sharp = _flag(_("Sharp: cuts or pierces"))
    skill = LineField(
        label=_("Used with"),
        max_length=60,
        required=False,
        widget=forms.TextInput(attrs={"placeholder": _("Fight, or an own skill")}),
    )
    dropped = _flag(_("Dropped"))

    field_order = ["name", "skill", "big", "heavy", "sharp", "dropped", "remove"]


class FirearmRow(Row):
    max_damage = _rating(_("Maximum damage"))
    capacity = _rating(_("Capacity"))
    loaded = NumberField(label=_("Loaded"), min_value=0, max_value=999, required=False)
    dropped = _flag(_("Dropped"))
    jammed = _flag(_("Jammed"))
    broken = _flag(_("Ruined"))

    field_order = ["name", "max_damage", "capacity", "loaded", "dropped", "jammed", "broken"]

    def clean(self) -> None:
        capacity, loaded = self.cleaned_data.get("capacity"), self.cleaned_data.get("loaded")
        if capacity and loaded is None:
            self.cleaned_data["loaded"] = capacity
        elif capacity and loaded is not None and loaded > capacity:
            self.add_error("loaded", gettext("It cannot hold more than its capacity."))


def _initial(items: Mapping[str, object]) -> list[dict[str, Any]]:
    return [{**codec.readable(codec.encode(items[key])), "key": key} for key in in_order(items)]


def _keyed(rows: Iterable[Row], prefix: str, known: Iterable[str]) -> Iterator[tuple[str, Any]]:
    """Each row under the key that it came with, or under a new one."""
    unclaimed = {key for key in known if key.startswith(prefix)}
    taken = set(unclaimed)
    for row in rows:
        key = row.cleaned_data.get("key", "")
        if key not in unclaimed:
            key = next_key(prefix, taken)
        unclaimed.discard(key)
        taken.add(key)
        yield key, row.cleaned_data


def _ratings(kind: type[Melee | Firearm], row: Mapping[str, Any]) -> dict[str, Any]:
    return {f.name: row[f.name] for f in fields(kind) if f.name in row} | {
        "name": Text(row["name"])
    }


class SheetEditor(Editor[Sheet]):
    template_name = "rules/d100/_sheet_editor.html"

    def __init__(self, sheet: Sheet, data: QueryDict | None) -> None:
        self.sheet = sheet
        self.stats = StatsForm(sheet, data)
        self.own = {}
        for characteristic in Characteristic:
            skills = sheet.skills_of(characteristic)
            own = _initial({key: skills[key] for key in skills if key not in KNOWN_SKILLS})
            self.own[characteristic] = Rows(
                OwnSkillRow, f"own-{characteristic}", data, own, spare=1
            )
        melee = _initial(sheet.melee)
        for row in melee:
            skill = sheet.skills.get(row["skill"])
            row["skill"] = (
                "" if row["skill"] == "fight" or not skill else skill.name or SKILLS[row["skill"]]
            )
        self.melee = Rows(MeleeRow, "melee", data, melee)
        self.firearms = Rows(FirearmRow, "firearm", data, _initial(sheet.firearms))

    def groups(self) -> Iterator[dict[str, Any]]:
        for characteristic in Characteristic:
            known = [key for key, governs in KNOWN_SKILLS.items() if governs is characteristic]
            yield {
                "characteristic": self.stats[characteristic],
                "skills": [(self.stats[key], self.stats[f"{key}_name"]) for key in known],
                "own": self.own[characteristic],
            }

    def faults(self) -> list[str]:
        rows: list[Rows[Any]] = [*self.own.values(), self.melee, self.firearms]
        if unreadable := [*faults(self.stats), *(f for group in rows for f in group.faults())]:
            return unreadable
        skills = self._skills()
        names = self._names(skills)
        twice = gettext("There are two skills called “%(name)s”. Keep one, or rename one.")
        unknown = gettext("%(name)s is used with “%(skill)s”, which is not a skill on this sheet.")
        return [
            *(
                twice % {"name": s.name}
                for k, s in skills.items()
                if s.name and names[fold(str(s.name))] != k
            ),
            *(
                unknown % row.cleaned_data
                for row in self.melee.filled()
                if row.cleaned_data["skill"]
                and names.get(fold(row.cleaned_data["skill"])) not in skills
            ),
        ]

    def edited(self) -> Sheet:
        self.faults()
        stats, skills = self.stats.cleaned_data, self._skills()
        names = self._names(skills)
        melee = {
            key: Melee(**_ratings(Melee, row | {"skill": names.get(fold(row["skill"]), "fight")}))
            for key, row in _keyed(self.melee.valid(), "m", self.sheet.melee)
        }
        firearms = {
            key: Firearm(**_ratings(Firearm, row))
            for key, row in _keyed(self.firearms.valid(), "f", self.sheet.firearms)
        }
        return replace(
            self.sheet,
            **{
                str(characteristic): stats.get(characteristic, 0)
                for characteristic in Characteristic
            },
            skills=skills,
            melee=melee,
            firearms=firearms,
            gear=_text(stats.get("gear", "")),
        )

    def _skills(self) -> dict[str, Skill]:
        stats = self.stats.cleaned_data
        skills = {
            key: Skill(characteristic, stats[key], _text(stats.get(f"{key}_name", "")))
            for key, characteristic in KNOWN_SKILLS.items()
            if stats.get(key) is not None
        }
        rows = [(c, row) for c, group in self.own.items() for row in group.valid()]
        keyed = _keyed((row for _c, row in rows), "own", self.sheet.skills)
        for (characteristic, _row), (key, row) in zip(rows, keyed, strict=True):
            # Typed in as an own skill, Firearms is still the skill that guns are fired with.
            known = {fold(str(SKILLS[k])): k for k in KNOWN_SKILLS if k not in skills}
            if (same := known.get(fold(row["name"]))) and KNOWN_SKILLS[same] is characteristic:
                skills[same] = Skill(characteristic, row["value"])
            else:
                skills[key] = Skill(characteristic, row["value"], Text(row["name"]))
        return skills

    @staticmethod
    def _names(skills: Mapping[str, Skill]) -> dict[str, str]:
        """The key that each name leads to. The rules' own names come first."""
        names = {fold(str(label)): key for key, label in SKILLS.items()}
        for key, skill in skills.items():
            if skill.name:
                names.setdefault(fold(str(skill.name)), key)
        return names
