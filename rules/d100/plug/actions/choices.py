"""Fields and choices that several of the forms share."""

from collections.abc import Iterable, Sequence
from typing import Any

from django import forms
from django.utils.translation import gettext, pgettext_lazy
from django.utils.translation import gettext_lazy as _

from rules.d100.attempt import Ability
from rules.d100.plug.strings import CHARACTERISTICS, SKILLS, skill_label
from rules.d100.sheet import KNOWN_SKILLS, Characteristic, Sheet
from rules.engine import Table
from rules.plug.actions import Cue
from rules.plug.fields import Chips
from rules.text_input import fold


def anyway() -> forms.BooleanField:
    return forms.BooleanField(
        label=_("Roll even if the rules settle it without dice"),
        help_text=_("The card will show that you called for the roll."),
        required=False,
    )


def no_doubles() -> forms.BooleanField:
    return forms.BooleanField(label=_("Doubles do not count"), required=False)


def tension(help_text: Any) -> forms.ChoiceField:
    choices = [("tense", _("Tense")), ("relaxed", _("Relaxed"))]
    return forms.ChoiceField(
        label=_("Situation"),
        help_text=help_text,
        widget=Chips,
        choices=choices,
        initial="tense",
    )


def cover(label: Any, usual: int = 0) -> forms.TypedChoiceField:
    """A cover field. Blank means the `usual` cover."""
    none = pgettext_lazy("cover", "None")
    kept = [("", gettext("Unchanged, −%(cover)s") % {"cover": usual}), (0, none)]
    choices = [
        *(kept if usual else [("", none)]),
        (10, _("Light, −10")),
        (20, _("Good, −20")),
        (30, _("Almost full, −30")),
    ]
    return forms.TypedChoiceField(
        label=label, choices=choices, coerce=int, empty_value=None, required=False
    )


def skill_choices(sheet: Sheet, *characteristics: Characteristic) -> list[tuple[str, str]]:
    return [
        (key, f"{skill_label(sheet, key)} {skill.value}")
        for characteristic in characteristics or Characteristic
        for key, skill in sheet.skills_of(characteristic).items()
    ]


class Abilities:
    """What some characters can be tested on. Own skills of the same name count as one."""

    def __init__(self, sheets: Sequence[Sheet]) -> None:
        self.sheets = sheets
        self.skills: dict[str, Ability] = {k: Ability(c, k) for k, c in KNOWN_SKILLS.items()}
        for sheet in sheets:
            for key, skill in sheet.skills.items():
                ability = Ability(skill.characteristic, "other", skill.name)
                self.skills.setdefault(self.value(sheet, key), ability)

    @staticmethod
    def value(sheet: Sheet, key: str) -> str:
        own = key in sheet.skills and key not in KNOWN_SKILLS
        return f"own:{fold(skill_label(sheet, key))}" if own else key

    def of(self, sheet: Sheet, value: str) -> Ability:
        for key in sheet.skills:
            if self.value(sheet, key) == value:
                return Ability.of(sheet, key)
        if value in self.skills:
            return self.skills[value]
        kind, characteristic = value.split(":")
        return Ability(Characteristic(characteristic), "other" if kind == "untrained" else None)

    def choices(self) -> list[tuple[str, Any]]:
        return [(str(CHARACTERISTICS[c]), list(self._group(c))) for c in Characteristic]

    def _group(self, characteristic: Characteristic) -> Iterable[tuple[str, str]]:
        alone = self.sheets[0] if len(self.sheets) == 1 else None
        for value, ability in self.skills.items():
            if ability.characteristic is not characteristic:
                continue
            if alone is None:
                yield value, str(ability.name or SKILLS[value])
            elif (key := self.of(alone, value).skill or "") in alone.skills:
                yield value, f"{skill_label(alone, key)} {alone.skills[key].value}"
        yield f"untrained:{characteristic}", gettext("Untrained")
        name = str(CHARACTERISTICS[characteristic])
        yield (
            f"bare:{characteristic}",
            f"{name} {alone.value_of(characteristic)}" if alone else name,
        )


def suggested_ability(table: Table[Sheet], cue: Cue) -> str | None:
    if cue.actor is None or cue.actor not in table.actors or not cue.skill:
        return None
    return Abilities.value(table[cue.actor].sheet, cue.skill)
