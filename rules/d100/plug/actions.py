"""The d100 rolls that a GM can ask for."""

from collections.abc import Iterable, Sequence
from typing import Any

from django import forms
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from rules.d100.attacks import Attack
from rules.d100.attempt import Ability
from rules.d100.checks import SkillCheck
from rules.d100.harm import Harm
from rules.d100.plug.face import weapon_stat
from rules.d100.plug.words import CAUSES, CHARACTERISTICS, SKILLS, skill_label
from rules.d100.sheet import KNOWN_SKILLS, Cause, Characteristic, Firearm, Sheet
from rules.engine import Modifier, Step, Table
from rules.plug.actions import RESHAPES, ActionForm, Cue
from rules.plug.fields import Chips, DiceField, LineField, ManyChips
from rules.typed import fold

UNARMED = "unarmed"


def who(label: Any, widget: type[forms.Widget] = forms.Select) -> forms.ChoiceField:
    kind = forms.MultipleChoiceField if widget is ManyChips else forms.ChoiceField
    return kind(
        label=label,
        widget=widget(attrs=RESHAPES),
        error_messages={"required": _("Choose a character.")},
    )


def anyway() -> forms.BooleanField:
    return forms.BooleanField(
        label=_("Roll even if the rules settle it without dice"),
        help_text=_("The card will say that you ruled so."),
        required=False,
    )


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
        yield (
            f"bare:{characteristic}",
            gettext("%(name)s itself") % {"name": CHARACTERISTICS[characteristic]},
        )


def cued_ability(table: Table[Sheet], cue: Cue) -> str | None:
    if cue.actor is None or cue.actor not in table.actors or not cue.skill:
        return None
    return Abilities.value(table[cue.actor].sheet, cue.skill)


class CheckForm(ActionForm[Sheet]):
    key = "check"
    title = _("Check")
    rare = ("no_doubles", "anyway")

    actors = who(_("Who"), ManyChips)
    ability = forms.ChoiceField(
        label=_("Skill"), widget=Chips, error_messages={"required": _("Choose what to roll.")}
    )
    tension = forms.ChoiceField(
        label=_("Situation"),
        widget=Chips,
        choices=[("tense", _("Tense")), ("relaxed", _("Relaxed"))],
        initial="tense",
    )
    no_doubles = forms.BooleanField(label=_("Doubles do not count"), required=False)
    anyway = anyway()

    def build(self) -> None:
        chosen = self.offer("actors", self.cast(), self.cue.actor)
        self.abilities = Abilities([self.table[actor].sheet for actor in chosen])
        self.offer("ability", self.abilities.choices(), cued_ability(self.table, self.cue))

    def steps(self, modifiers: tuple[Modifier, ...]) -> list[Step[Sheet]]:
        data = self.cleaned_data
        return [
            SkillCheck(
                actor,
                self.abilities.of(self.table[actor].sheet, data["ability"]),
                modifiers,
                relaxed=data["tension"] == "relaxed",
                anyway=data["anyway"],
                doubles=not data["no_doubles"],
            )
            for actor in dict.fromkeys(data["actors"])
        ]


def weapon_choices(sheet: Sheet) -> list[tuple[str, str]]:
    stats = {key: weapon_stat(weapon) for key, weapon in sheet.weapons.items()}
    carried = [(key, f"{stat.label} {stat.value}") for key, stat in stats.items()]
    return [*carried, (UNARMED, gettext("Unarmed"))]


def skill_choices(sheet: Sheet, *characteristics: Characteristic) -> list[tuple[str, str]]:
    return [
        (key, f"{skill_label(sheet, key)} {skill.value}")
        for characteristic in characteristics or Characteristic
        for key, skill in sheet.skills_of(characteristic).items()
    ]


class AttackForm(ActionForm[Sheet]):
    key = "attack"
    title = _("Attack")
    rare = ("skill", "anyway")

    actor = who(_("Attacker"))
    victim = who(_("Target"))
    weapon = forms.ChoiceField(label=_("Weapon"), widget=Chips(attrs=RESHAPES))
    point_blank = forms.BooleanField(label=_("Point blank (+10)"), required=False)
    skill = forms.ChoiceField(label=_("Skill"), required=False)
    anyway = anyway()

    @classmethod
    def suits(cls, table: Table[Sheet], cue: Cue) -> bool:
        if cue.actor is None or cue.actor not in table.actors or cue.target is None:
            return False
        weapons = table[cue.actor].sheet.weapons.values()
        return cue.skill in {"fight", "firearms", *(weapon.skill for weapon in weapons)}

    def build(self) -> None:
        cast = self.cast()
        actor = self.offer_one("actor", cast, self.cue.actor, *dict(cast))
        others = [(key, label) for key, label in cast if key != actor]
        self.offer("victim", [("", "—"), *others], self.cue.target, self.cue.actor)
        if not actor:
            return
        sheet = self.table[actor].sheet
        choices = weapon_choices(sheet)
        skill = self.cue.skill if actor == self.cue.actor else ""
        fitting = [key for key, weapon in sheet.weapons.items() if weapon.skill == skill]
        defaults = [*fitting, UNARMED if skill == "fight" else None, *dict(choices)]
        weapon = sheet.weapons.get(self.offer_one("weapon", choices, *defaults))
        skills = skill_choices(sheet, Characteristic.BODY, Characteristic.SPEED)
        self.offer("skill", [("", gettext("The weapon’s own")), *skills])
        if not isinstance(weapon, Firearm):
            del self.fields["point_blank"]

    def steps(self, modifiers: tuple[Modifier, ...]) -> list[Step[Sheet]]:
        data = self.cleaned_data
        attack = Attack(
            data["actor"],
            data["victim"],
            weapon=None if data["weapon"] == UNARMED else data["weapon"],
            skill=data["skill"] or None,
            modifiers=modifiers,
            point_blank=data.get("point_blank", False),
            anyway=data["anyway"],
        )
        return [attack]


class HarmForm(ActionForm[Sheet]):
    key = "harm"
    title = _("Harm")
    verb = _("Deal harm")
    takes_modifiers = False

    victims = who(_("Who is hurt"), ManyChips)
    cause = forms.ChoiceField(label=_("By"), widget=Chips, choices=CAUSES.items(), initial="fall")
    amount = DiceField(
        label=_("Damage"), help_text=_("A number, or dice such as 2d10. Players never see it.")
    )
    reason = LineField(
        label=_("What happened"),
        help_text=_("Optional. The table reads this."),
        max_length=120,
        required=False,
    )

    def build(self) -> None:
        self.offer("victims", self.cast(), self.cue.actor)

    def steps(self, modifiers: tuple[Modifier, ...]) -> list[Step[Sheet]]:
        data = self.cleaned_data
        reason = self.text("reason")
        return [
            Harm(victim, data["amount"], Cause(data["cause"]), reason)
            for victim in dict.fromkeys(data["victims"])
        ]
