"""One combatant's order for a round: its fields, and the form in which a player declares it."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext as _

from rules.d100 import targets
from rules.d100.defence import defence_objections
from rules.d100.orders import HORDE, Action, Order
from rules.d100.plug.actions.moves import moves
from rules.d100.rounds import order_objections
from rules.d100.sheet import Sheet
from rules.d100.stage import SetPiece, encounter_of, encounter_with, turn_of, with_encounter
from rules.engine import Facts, Refusal, Table
from rules.plug.declarations import DeclarationForm, Declared, weapon_name
from rules.plug.fields import LineField, ManyChips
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


def usual_target(table: Table[Sheet], actor: str, orders: Iterable[Order | None] = ()) -> str:
    """The horde, or the foe on their feet whom the fewest of the orders attack. Never an ally."""
    if encounter_of(table).horde:
        return HORDE
    return targets.least_attacked(targets.foes(table, actor), orders) or ""


def _victims(
    table: Table[Sheet], actor: str, labels: Mapping[str, str], kept: Iterable[str]
) -> dict[str, str]:
    """Foes on their feet come first. `kept` are listed even if they are dead or gone."""
    encounter, me = encounter_of(table), table[actor]
    here = [each for each in encounter.sequence if each != actor and not table[each].retired]
    listed = [table[each] for each in dict.fromkeys((*here, *kept)) if each in table.actors]
    listed.sort(key=lambda other: (bool(other.sheet.incapacity), other.is_player == me.is_player))
    victims = {HORDE: _("The horde")} if encounter.horde else {}
    for other in listed:
        label = "%(name)s"
        if targets.is_down(table, other.id):
            label = _("%(name)s (down)")
        elif targets.has_left(table, actor, other.id):
            label = _("%(name)s (has left)")
        victims[other.id] = label % {"name": labels.get(other.id, other.name)}
    return victims


def order_fields(
    table: Table[Sheet], actor: str, labels: Mapping[str, str], kept: Iterable[str] = ()
) -> dict[str, forms.Field]:
    """The fields of an order that the player fills in."""
    encounter, victims = encounter_of(table), list(_victims(table, actor, labels, kept).items())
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
            choices=[NOBODY, *victims],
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
    if table[actor].sheet.firearms and len(victims) > 1:
        fields["others"] = forms.MultipleChoiceField(
            label=_("More targets, for several shots or automatic fire"),
            choices=[victim for victim in victims if victim[0] != HORDE],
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
    slow = [
        any(each.code == "too_slow" for each in defence_objections(table, actor, foe))
        for foe in targets.foes(table, actor)
    ]
    sentence = _(
        "Every enemy comes before %(name)s in the order, and only the quicker can defend. "
        "As things stand, this defence will not be rolled."
    )
    return [sentence % {"name": table[actor].name}] if slow and all(slow) else []


class OrderDeclaration(DeclarationForm[Sheet]):
    """A player's order for this round, or for the next if the character has had their turn."""

    rare = ("others",)

    def __init__(
        self, table: Table[Sheet], actor: str, data: QueryDict | None, plan: Facts
    ) -> None:
        if encounter_of(table).turn(actor).done:
            table = _in_next_round(table, actor)
        super().__init__(table, actor, data, plan)
        name = {"name": table[actor].name}
        self.heading = _("%(name)s in round %(round)s") % (
            name | {"round": encounter_of(table).round}
        )
        self.invitation = _("Declare for %(name)s") % name
        self.fields.update(order_fields(table, actor, {}))
        self.fields["words"] = LineField(
            label=_("In your own words"),
            help_text=_("Needed only for “Something else”."),
            max_length=500,
            required=False,
        )
        if not plan:
            usual = {"move": next(iter(moves(table, actor))), "victim": usual_target(table, actor)}
            self.initial.update(usual)

    def clean(self) -> None:
        data = self.cleaned_data
        if data.get("move") == "other" and not data.get("words") and not self.has_error("words"):
            self.add_error("words", _("Say what it is that you do."))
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
