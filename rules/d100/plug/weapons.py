"""The editor of a sheet's weapons, which also serves for a campaign's armoury."""

from collections.abc import Mapping
from dataclasses import fields, replace
from typing import Any

from django.http import QueryDict
from django.utils.translation import gettext as _

from rules.d100.plug.rows import FirearmRow, MeleeRow
from rules.d100.plug.strings import SKILLS, skill_label
from rules.d100.sheet import Firearm, Melee, Sheet
from rules.engine import Text
from rules.plug.columns import keys_by_label, normalize_label
from rules.plug.editors import CampaignRules, Editor
from rules.plug.fields import labelled_errors
from rules.plug.rows import ArmouryPicker, SheetRows, initial_rows, keyed_rows


def skill_keys(sheet: Sheet) -> dict[str, str]:
    """Maps each normalised skill name to its key. The sheet's own names win over the rules'."""
    named = {normalize_label(skill.name): key for key, skill in sheet.skills.items() if skill.name}
    return keys_by_label(SKILLS) | named


def _ratings(kind: type[Melee | Firearm], row: Mapping[str, Any]) -> dict[str, Any]:
    return {f.name: row[f.name] for f in fields(kind) if f.name in row} | {
        "name": Text(row["name"])
    }


class WeaponsEditor(Editor[Sheet]):
    template_name = "rules/d100/_weapons_editor.html"

    def __init__(
        self, sheet: Sheet, data: QueryDict | None, campaign_rules: CampaignRules[Sheet]
    ) -> None:
        self.sheet = sheet  # with the skills that its weapons may name
        melee = initial_rows(sheet.melee)
        for row in melee:
            named = row["skill"] != "fight" and row["skill"] in sheet.skills
            row["skill"] = skill_label(sheet, row["skill"]) if named else ""
        self.melee = SheetRows(MeleeRow, "melee", data, melee)
        self.firearms = SheetRows(FirearmRow, "firearm", data, initial_rows(sheet.firearms))
        self.issue = ArmouryPicker(data, campaign_rules.weapons)

    def faults(self) -> list[str]:
        names = skill_keys(self.sheet)
        unknown = _("%(name)s is used with “%(skill)s”, which is not a skill on this sheet.")
        rows = [row.cleaned_data for row in self.melee.valid()]
        return [
            *self.firearms.faults(),
            *self.melee.faults(),
            *labelled_errors(self.issue),
            *(
                unknown % r
                for r in rows
                if r["skill"] and names.get(normalize_label(r["skill"])) not in self.sheet.skills
            ),
        ]

    def edited(self) -> Sheet:
        names = skill_keys(self.sheet)
        melee = {
            key: Melee(
                **_ratings(
                    Melee, row | {"skill": names.get(normalize_label(row["skill"]), "fight")}
                )
            )
            for key, row in keyed_rows(self.melee.valid(), "m", self.sheet.melee)
        }
        firearms = {
            key: Firearm(**_ratings(Firearm, row))
            for key, row in keyed_rows(self.firearms.valid(), "f", self.sheet.firearms)
        }
        sheet = replace(self.sheet, melee=melee, firearms=firearms)
        for key, weapon in self.issue.issued({*self.sheet.weapons, *sheet.weapons}).items():
            sheet = sheet.with_weapon(key, weapon)
        return sheet
