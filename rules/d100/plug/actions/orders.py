"""One combatant's order for a round: its fields, and the form in which a player declares it."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

from django import forms
from django.http import QueryDict

from rules.d100 import targets
from rules.d100.defence import defence_objections
from rules.d100.orders import HORDE, Action, Order
from rules.d100.plug.actions.moves import move_key, moves, readying_moves
from rules.d100.rounds import order_objections
from rules.d100.sheet import Firearm, Sheet
from rules.d100.stage import SetPiece, encounter_of, encounter_with, turn_of, with_encounter
from rules.engine import Facts, Refusal, Table
from rules.plug.declarations import DeclarationForm, Declared, weapon_name
from rules.plug.fields import LineField, ManyChips
from rules.plug.grammar import gettext as _
from rules.plug.rows import flag
from rules.plug.table_forms import NOBODY

SWITCHES = ("head", "stays", "helped", "point_blank", "anyway", "guarded")


def is_early(table: Table[Sheet], declared: Declared) -> bool:
    """Whether it is for a round that is still to come."""
    encounter = encounter_with(table, declared.actor)
    return bool(encounter and declared.plan.get("round", 0) > encounter.round)


def is_overdue(table: Table[Sheet], declared: Declared) -> bool:
    """Whether the turn that it was for is over, as when its roll was voided after the round."""
    encounter = encounter_with(table, declared.actor)
    past = encounter and declared.plan.get("round", encounter.round) < encounter.round
    return bool(past) or turn_of(table, declared.actor).has_voided_attack_for(declared.stamp)


def for_this_turn(table: Table[Sheet], own: Iterable[Declared]) -> list[Declared]:
    """Of one character's declarations. Failing any for this round, those that are overdue."""
    due = [each for each in own if not is_early(table, each)]
    return [each for each in due if not is_overdue(table, each)] or due


def usual_targets(table: Table[Sheet], actor: str) -> list[str]:
    """The horde, or the foes on their feet. Never an ally. With neither, only a blank."""
    return [HORDE] if encounter_of(table).horde else targets.foes(table, actor) or [""]


def victim_label(table: Table[Sheet], victim: str, labels: Mapping[str, str], *, left: bool) -> str:
    name = {"name": labels.get(victim, table[victim].name)}
    if targets.is_down(table, victim):
        return _("%(name)s (down)") % name
    return (_("%(name)s (has left)") if left else "%(name)s") % name


def victims_of_side(
    table: Table[Sheet], labels: Mapping[str, str], *, players: bool
) -> dict[str, str]:
    """Everyone in the encounter, with their labels. That side's foes on their feet come first."""
    encounter = encounter_of(table)
    here = [table[each] for each in encounter.sequence if not table[each].retired]
    here.sort(key=lambda other: (bool(other.sheet.incapacity), other.is_player == players))
    return ({HORDE: _("The horde")} if encounter.horde else {}) | {
        other.id: victim_label(
            table, other.id, labels, left=not targets.takes_part(table, other.id)
        )
        for other in here
    }


def target_choices(
    table: Table[Sheet], actor: str, victims: Mapping[str, str]
) -> dict[str, dict[str, str]]:
    """The choices of each field in which the actor picks targets, by the field's name."""
    victims = dict(victims)
    victims.pop(actor, None)
    choices = {"victim": dict([NOBODY]) | victims}
    if table[actor].sheet.firearms and len(victims) > 1:
        victims.pop(HORDE, None)
        choices["others"] = victims
    return choices


def order_fields(table: Table[Sheet], actor: str, *, several: bool) -> dict[str, forms.Field]:
    """The fields of an order that the player fills in. The caller adds the `target_choices`."""
    encounter = encounter_of(table)
    offered = [(value, label) for value, (label, _order) in moves(table, actor).items()]
    fields: dict[str, forms.Field] = {
        "move": forms.ChoiceField(
            label=_("Action"),
            choices=[NOBODY, *offered],
            widget=forms.Select(attrs={"class": "move"}),
            error_messages={
                "required": _("Choose what %(name)s does.") % {"name": table[actor].name}
            },
        ),
        "victim": forms.ChoiceField(
            label=_("Target"),
            required=False,
            widget=forms.Select(attrs={"class": "aim"}),
        ),
    }
    if encounter.horde:
        fields["head"] = forms.BooleanField(
            label=_("Aim for the head (−30)"),
            required=False,
            widget=forms.CheckboxInput(attrs={"class": "aim"}),
        )
        if encounter.horde.piece is SetPiece.CROSS:
            fields["stays"] = flag(_("Stay back with someone"))
    if several:
        fields["others"] = forms.MultipleChoiceField(
            label=_("More targets, for several shots or automatic fire"),
            widget=ManyChips,
            required=False,
        )
    return fields


def lacks_target(table: Table[Sheet], actor: str, data: Facts) -> bool:
    chosen = moves(table, actor).get(data.get("move", ""))
    return bool(chosen and chosen[1].action is Action.ATTACK and data.get("victim") == "")


def order_from(table: Table[Sheet], actor: str, data: Facts) -> Order:
    _label, order = moves(table, actor)[data["move"]]
    order = replace(order, **{name: data[name] for name in SWITCHES if name in data})
    order = replace(order, doubles=not data.get("no_doubles"))
    if order.action is not Action.ATTACK:
        return replace(
            order, skill=(order.action is Action.DEFEND and data.get("skill")) or order.skill
        )
    others = tuple(other for other in data.get("others", ()) if other != data["victim"])
    return replace(order, victim=data["victim"], others=others, skill=data.get("skill") or None)


def order_cautions(table: Table[Sheet], actor: str, order: Order) -> list[str]:
    """Warnings that an allowed order may have no effect."""
    if order.action is Action.ATTACK:
        down = [v for v in (order.victim, *order.others) if targets.is_down(table, v)]
        sentence = _("%(target)s is down. When %(name)s’s turn comes, the GM says what happens.")
        return [sentence % {"target": table[v].name, "name": table[actor].name} for v in down]
    if order.action is not Action.DEFEND or encounter_of(table).horde:
        return []
    foes = targets.foes(table, actor)
    slow = (
        any(each.code == "too_slow" for each in defence_objections(table, actor, foe))
        for foe in reversed(foes)  # the slowest first, since one that is slower settles it
    )
    sentence = _(
        "Every enemy comes before %(name)s in the order, and defending needs an earlier turn "
        "than the attacker’s. Unless the order changes, this defence will not be rolled."
    )
    return [sentence % {"name": table[actor].name}] if foes and all(slow) else []


def _likely_order(table: Table[Sheet], actor: str) -> tuple[str, str]:
    """A move and a target to start from: last round's attack, as far as it is still possible."""
    sheet, habit = table[actor].sheet, encounter_of(table).habits.get(actor)
    foes, offered = usual_targets(table, actor), moves(table, actor)

    def is_ready(order: Order) -> bool:
        weapon = sheet.weapons.get(order.weapon or "")
        is_empty = isinstance(weapon, Firearm) and (weapon.jammed or weapon.loaded < order.shots)
        return order.action is Action.ATTACK and not (is_empty or (weapon and weapon.dropped))

    ready = [key for key, (_label, order) in offered.items() if is_ready(order)]
    armed = [key for key in ready if key != "unarmed"]
    repeated = [key for key in ready if habit and key == move_key(sheet, habit)]
    move = [*repeated, *armed, *readying_moves(sheet), "unarmed"][0]
    return move, habit.victim if habit and habit.victim in foes else foes[0]


class OrderDeclaration(DeclarationForm[Sheet]):
    """A player's order for this round, or for the next if the character has had their turn."""

    rare = ("others",)

    def __init__(
        self, table: Table[Sheet], actor: str, data: QueryDict | None, plan: Facts
    ) -> None:
        if encounter_of(table).turn(actor).done:
            table = _in_next_round(table, actor)
        super().__init__(table, actor, data, plan)
        self.round = encounter_of(table).round
        victims = victims_of_side(table, {}, players=table[actor].is_player)
        choices = target_choices(table, actor, victims)
        self.fields.update(order_fields(table, actor, several="others" in choices))
        for key, listed in choices.items():
            self.fields[key].choices = listed  # type: ignore[attr-defined]
        self.fields["words"] = LineField(
            label=_("What do you try?"), max_length=500, required=False
        )
        if not plan:
            self.initial["move"], self.initial["victim"] = _likely_order(table, actor)

    def clean(self) -> None:
        data = self.cleaned_data
        if data.get("move") == "other" and not data.get("words") and not self.has_error("words"):
            self.add_error("words", _("Describe what you do."))
        if lacks_target(self.table, self.actor, data):
            self.add_error("victim", _("Choose a target."))
        chosen = moves(self.table, self.actor).get(data.get("move", ""))
        if chosen and chosen[1].action is not Action.ATTACK:
            for name in ("victim", "others"):  # hidden beside such a move, so they mean nothing
                self.errors.pop(name, None)
                data.pop(name, None)

    def plan(self) -> Facts:
        name = weapon_name(self.table[self.actor].sheet.weapons, self.cleaned_data["move"])
        return {**self.cleaned_data, "round": encounter_of(self.table).round, "weapon_name": name}

    def is_for_same_turn(self, plan: Facts) -> bool:
        return plan.get("round") in (None, encounter_of(self.table).round)

    def _order(self) -> Order:
        return order_from(self.table, self.actor, self.cleaned_data)

    def objections(self) -> list[Refusal]:
        me = self.table[self.actor]
        broken = order_objections(self.table, self.actor, self._order())
        return broken or [Refusal("gm_decides", name=me.name)] * bool(me.sheet.breakdown)

    def cautions(self) -> list[str]:
        return order_cautions(self.table, self.actor, self._order())

    def wording(self) -> str:
        data, order = self.cleaned_data, self._order()
        parts: list[Any] = [moves(self.table, self.actor)[data["move"]][0]]
        if order.action is Action.ATTACK:
            names = (
                _("The horde") if victim == HORDE else str(self.table[victim].name)
                for victim in (order.victim, *order.others)
            )
            parts += [
                f"→ {', '.join(names)}",
                _("(at the head)") * (order.head and order.victim == HORDE),
            ]
        staying = _("(staying back)") * order.stays
        parts += [staying, data["words"] and f"— {data['words']}"]
        return " ".join(
            filter(None, [data["words"], staying] if data["move"] == "other" else parts)
        )


def _in_next_round(table: Table[Sheet], actor: str) -> Table[Sheet]:
    sheet = table[actor].sheet
    if sheet.stun:
        stun = replace(sheet.stun, wait=max(0, sheet.stun.wait - 1))
        table = table.with_sheet(actor, replace(sheet, stun=stun))
    return with_encounter(table, encounter_of(table).next_round())
