"""The editor of a d100 sheet's characteristics, skills and gear."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext

from rules.d100.plug.rows import OwnSkillRow
from rules.d100.plug.strings import CHARACTERISTICS, SKILLS
from rules.d100.plug.weapons import WeaponsEditor
from rules.d100.sheet import FREE_SKILLS, KNOWN_SKILLS, Characteristic, Sheet, Skill
from rules.engine import Text
from rules.plug.columns import keys_by_label, normalize_label
from rules.plug.editors import CampaignRules, Editor
from rules.plug.fields import LineField, labelled_errors
from rules.plug.rows import SheetForm, SheetRows, gear_field, initial_rows, keyed_rows, rating


def _text(value: str | None) -> Text | None:
    return Text(value) if value else None


class StatsForm(SheetForm):
    gear = gear_field()

    def __init__(self, sheet: Sheet, data: QueryDict | None) -> None:
        super().__init__(data, initial={"gear": sheet.gear})
        for characteristic in Characteristic:
            self.fields[characteristic] = rating(CHARACTERISTICS[characteristic])
            self.initial[characteristic] = sheet.value_of(characteristic)
        for key in KNOWN_SKILLS:
            self.fields[key] = rating(SKILLS[key], required=key in FREE_SKILLS)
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


class SheetEditor(Editor[Sheet]):
    template_name = "rules/d100/_sheet_editor.html"

    def __init__(
        self, sheet: Sheet, data: QueryDict | None, campaign_rules: CampaignRules[Sheet]
    ) -> None:
        self.stored = sheet
        self.stats = StatsForm(sheet, data)
        self.own = {}
        for characteristic in Characteristic:
            skills = sheet.skills_of(characteristic)
            own = initial_rows({key: skills[key] for key in skills if key not in KNOWN_SKILLS})
            self.own[characteristic] = SheetRows(
                OwnSkillRow, f"own-{characteristic}", data, own, spare=1
            )
        self.sheet = self._trained(sheet) if data is not None else sheet
        self.weapons = WeaponsEditor(self.sheet, data, campaign_rules)

    def groups(self) -> Iterator[dict[str, Any]]:
        for characteristic in Characteristic:
            known = [key for key, governs in KNOWN_SKILLS.items() if governs is characteristic]
            yield {
                "characteristic": self.stats[characteristic],
                "skills": [(self.stats[key], self.stats[f"{key}_name"]) for key in known],
                "own": self.own[characteristic],
            }

    def _is_new(self, key: str, name: Text) -> bool:
        return key not in self.stored.skills or self.stored.skills[key].name != name

    def _names_taken(self) -> Iterator[Text]:
        """New names that another skill has, in any language."""
        usual = keys_by_label(SKILLS)
        named = {key: skill.name for key, skill in self.sheet.skills.items() if skill.name}
        taken = {
            normalize_label(name) for key, name in named.items() if not self._is_new(key, name)
        }
        for key, name in named.items():
            if self._is_new(key, name):
                if normalize_label(name) in taken or usual.get(normalize_label(name), key) != key:
                    yield name
                taken.add(normalize_label(name))

    def faults(self) -> list[str]:
        twice = gettext("There are two skills called “%(name)s”. Keep one, or rename one.")
        return [
            *labelled_errors(self.stats),
            *(fault for rows in self.own.values() for fault in rows.faults()),
            *(twice % {"name": name} for name in self._names_taken()),
            *self.weapons.faults(),
        ]

    def edited(self) -> Sheet:
        return self.weapons.edited()

    def _trained(self, sheet: Sheet) -> Sheet:
        self.stats.is_valid()
        stats = self.stats.cleaned_data
        skills = {
            key: Skill(characteristic, stats[key], _text(stats.get(f"{key}_name")))
            for key, characteristic in KNOWN_SKILLS.items()
            if stats.get(key) is not None
        }
        rows = [(c, row) for c, group in self.own.items() for row in group.valid()]
        usual = keys_by_label(SKILLS)
        own = keyed_rows((row for _c, row in rows), "own", sheet.skills)
        for (characteristic, _row), (key, row) in zip(rows, own, strict=True):
            # Typed in as an own skill, Firearms is still the skill that guns are fired with.
            name = Text(row["name"])
            same = usual.get(normalize_label(name), "") if self._is_new(key, name) else ""
            if same not in skills and KNOWN_SKILLS.get(same) is characteristic:
                skills[same] = Skill(characteristic, row["value"])
            else:
                skills[key] = Skill(characteristic, row["value"], name)
        values = {str(c): stats.get(c, 0) for c in Characteristic}
        sheet = sheet.with_body(values.pop(Characteristic.BODY))
        return replace(sheet, **values, skills=skills, gear=_text(stats.get("gear")))
