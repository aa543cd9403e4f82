"""One attack, outside the turns of a round, and getting a weapon ready."""

from django import forms
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from rules.d100.attacks import Attack
from rules.d100.defence import Guard
from rules.d100.orders import Mode
from rules.d100.plug.actions.choices import anyway, cover, no_doubles, skill_choices
from rules.d100.plug.actions.moves import readying, ways_to_fire
from rules.d100.plug.face import weapon_stat
from rules.d100.readying import Ready
from rules.d100.sheet import Characteristic, Firearm, Sheet
from rules.engine import Modifier, Step, Table
from rules.plug.actions import RESHAPES, ActionForm, Cue, modifier_fields, modifier_in, who
from rules.plug.fields import Chips, ManyChips

UNARMED = "unarmed"


def means_attack(sheet: Sheet, skill: str, target: str | None) -> bool:
    fighting = {"fight", "firearms", *(weapon.skill for weapon in sheet.weapons.values())}
    return target is not None and skill in fighting


def weapon_for(sheet: Sheet, skill: str) -> str | None:
    """The weapon that a player most likely meant by naming a skill."""
    return next((key for key, weapon in sheet.weapons.items() if weapon.skill == skill), None)


class AttackForm(ActionForm[Sheet]):
    key = "attack"
    title = _("Attack")
    rare = ("others", "skill", "no_doubles", "anyway")

    actor = who(_("Attacker"))
    victim = who(_("Target"))
    weapon = forms.ChoiceField(label=_("Weapon"), widget=Chips(attrs=RESHAPES))
    way = forms.ChoiceField(label=_("How"), required=False)
    cover = cover()
    defence = forms.ChoiceField(
        label=_("The target"), required=False, widget=forms.Select(attrs=RESHAPES)
    )
    point_blank = forms.BooleanField(label=_("Point blank (+10)"), required=False)
    others = forms.MultipleChoiceField(
        label=_("More targets"),
        help_text=_("Shots go round them in turn. Automatic fire may hit them, as you choose."),
        widget=ManyChips,
        required=False,
    )
    skill = forms.ChoiceField(label=_("Skill"), required=False)
    no_doubles = no_doubles()
    anyway = anyway()

    @classmethod
    def suits(cls, table: Table[Sheet], cue: Cue) -> bool:
        actor = table.actors.get(cue.actor or "")
        return actor is not None and means_attack(actor.sheet, cue.skill, cue.target)

    def build(self) -> None:
        cast = self.cast()
        actor = self.offer_one("actor", cast, self.cue.actor, *dict(cast))
        others = [(key, label) for key, label in cast if key != actor]
        victim = self.offer_one("victim", [("", "—"), *others], self.cue.target, self.cue.actor)
        self.ways = {}
        if not actor:
            return
        sheet = self.table[actor].sheet
        stats = {key: weapon_stat(weapon) for key, weapon in sheet.weapons.items()}
        weapons = {key: f"{s.label} {s.value}" for key, s in stats.items()} | {
            UNARMED: gettext("Unarmed")
        }
        skill = self.cue.skill if actor == self.cue.actor else ""
        defaults = [weapon_for(sheet, skill), UNARMED if skill == "fight" else None, *weapons]
        weapon = sheet.weapons.get(self.offer_one("weapon", weapons.items(), *defaults))
        skills = skill_choices(sheet, Characteristic.BODY, Characteristic.SPEED)
        self.offer("skill", [("", gettext("The weapon’s own")), *skills])
        defences = [("", gettext("Does not defend")), ("dodge", gettext("Dodges"))]
        if isinstance(weapon, Firearm):
            self.ways = ways_to_fire(weapon)
            self.offer("way", [(key, way[0]) for key, way in self.ways.items()], "single")
            self.offer("others", [other for other in others if other[0] != victim])
        else:
            defences.append(("fight", gettext("Blocks")))
            for name in ("way", "cover", "point_blank", "others"):
                del self.fields[name]
        if self.offer_one("defence", defences):
            self.section(gettext("The defence"), "", modifier_fields("guard-"))

    def clean(self) -> None:
        defence = self.cleaned_data.get("defence")
        self.guard = Guard(defence, modifier_in(self, "guard-")) if defence else None

    def steps(self, modifiers: tuple[Modifier, ...]) -> list[Step[Sheet]]:
        data = self.cleaned_data
        _label, mode, shots = self.ways.get(data.get("way", ""), ("", Mode.SINGLE, 1))
        attack = Attack(
            data["actor"],
            data["victim"],
            weapon=None if data["weapon"] == UNARMED else data["weapon"],
            skill=data["skill"] or None,
            modifiers=modifiers,
            point_blank=data.get("point_blank", False),
            anyway=data["anyway"],
            mode=mode,
            shots=shots,
            others=tuple(data.get("others", ())),
            cover=data.get("cover") or 0,
            guard=self.guard,
            doubles=not data["no_doubles"],
        )
        return [attack]


class ReadyForm(ActionForm[Sheet]):
    key = "ready"
    title = _("Reload")
    verb = _("Do it")
    takes_modifiers = False

    actor = who(_("Who"))
    move = forms.ChoiceField(label=_("What"), widget=Chips)

    @classmethod
    def offered(cls, table: Table[Sheet]) -> bool:
        return any(readying(actor.sheet) for actor in table.in_play)

    def build(self) -> None:
        cast = self.cast(actor for actor in self.table.in_play if readying(actor.sheet))
        actor = self.offer_one("actor", cast, self.cue.actor, *dict(cast))
        self.moves = readying(self.table[actor].sheet) if actor else {}
        self.offer("move", [(value, move[0]) for value, move in self.moves.items()], *self.moves)

    def steps(self, modifiers: tuple[Modifier, ...]) -> list[Step[Sheet]]:
        _label, order = self.moves[self.cleaned_data["move"]]
        return [Ready(self.cleaned_data["actor"], order.weapon or "", order.action)]
