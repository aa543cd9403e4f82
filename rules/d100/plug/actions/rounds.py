"""Orders for a round: as a player declares one, and as the GM settles them all."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from rules.d100.attempt import unable
from rules.d100.orders import HORDE, Action, Order
from rules.d100.plug.actions.attacks import means_attack, weapon_for
from rules.d100.plug.actions.choices import anyway, cover, no_doubles, skill_choices
from rules.d100.plug.actions.encounters import EncounterForm
from rules.d100.plug.actions.moves import move_for, moves, targets
from rules.d100.plug.tracker import tags
from rules.d100.plug.words import REFUSALS
from rules.d100.rounds import Proceed, against_order, may_recover, takes_part
from rules.d100.sheet import Characteristic, Sheet
from rules.d100.stage import SetPiece, encounter_of, stage_of, with_turn
from rules.engine import Facts, Modifier, Refusal, Step, Table
from rules.plug.actions import Cue, DeclarationForm, modifier_fields, modifier_in
from rules.plug.fields import LineField, ManyChips
from rules.plug.rows import flag

SWITCHES = ("head", "stays", "helped", "point_blank", "anyway", "guarded")


def order_fields(
    table: Table[Sheet], actor: str, labels: Mapping[str, str]
) -> dict[str, forms.Field]:
    """The part of an order that is the player's to give."""
    encounter = encounter_of(table)
    foes = [(key, labels.get(key, name)) for key, name in targets(table, actor).items()]
    offered = [(value, label) for value, (label, _order) in moves(table, actor).items()]
    fields: dict[str, forms.Field] = {
        "move": forms.ChoiceField(
            label=gettext("Action"), choices=offered, widget=forms.Select(attrs={"class": "move"})
        ),
        "victim": forms.ChoiceField(
            label=gettext("Target"),
            choices=foes,
            required=False,
            widget=forms.Select(attrs={"class": "aim"}),
        ),
    }
    if encounter.horde:
        fields["head"] = forms.BooleanField(
            label=gettext("Aim for the head (−30)"),
            required=False,
            widget=forms.CheckboxInput(attrs={"class": "aim"}),
        )
        if encounter.horde.piece is SetPiece.CROSS:
            fields["stays"] = flag(gettext("Stay back with someone"))
    if table[actor].sheet.firearms and len(foes) > 1:
        fields["others"] = forms.MultipleChoiceField(
            label=gettext("More targets, for several shots or automatic fire"),
            choices=[foe for foe in foes if foe[0] != HORDE],
            widget=ManyChips,
            required=False,
        )
    return fields


def order_from(table: Table[Sheet], actor: str, data: Facts) -> Order:
    _label, order = moves(table, actor)[data["move"]]
    order = replace(order, **{name: data[name] for name in SWITCHES if name in data})
    order = replace(order, doubles=not data.get("no_doubles"))
    if order.action is not Action.ATTACK:
        return replace(
            order, skill=(order.action is Action.DEFEND and data.get("skill")) or order.skill
        )
    others = tuple(other for other in data.get("others", ()) if other != data["victim"])
    skill, shelter = data.get("skill") or None, data.get("cover") or 0
    return replace(order, victim=data["victim"], others=others, skill=skill, cover=shelter)


class OrderDeclaration(DeclarationForm[Sheet]):
    rare = ("others",)

    def __init__(
        self, table: Table[Sheet], actor: str, data: QueryDict | None, plan: Facts
    ) -> None:
        super().__init__(table, actor, data, plan)
        encounter = encounter_of(table)
        turn = encounter.turn(actor)
        number = encounter.round + turn.done
        self.heading = gettext("%(name)s in round %(round)s") % {
            "name": table[actor].name,
            "round": number,
        }
        self.invitation = gettext("Declare for %(name)s") % {"name": table[actor].name}
        self.fields.update(order_fields(table, actor, {}))
        self.fields["words"] = LineField(
            label=gettext("In your own words"),
            help_text=gettext("Needed only for “Something else”."),
            max_length=500,
            required=False,
        )
        if turn.done:  # then it is for the next round, of which this one's turn says nothing
            self.table = with_turn(table, actor, **vars(type(turn)()))

    def clean(self) -> None:
        if self.cleaned_data.get("move") == "other" and not self.cleaned_data.get("words"):
            self.add_error("words", gettext("Say what it is that you do."))

    def objections(self) -> list[Refusal]:
        return against_order(
            self.table, self.actor, order_from(self.table, self.actor, self.cleaned_data)
        )

    def wording(self) -> str:
        data = self.cleaned_data
        if data["move"] == "other":
            return str(data["words"])
        order, names = order_from(self.table, self.actor, data), targets(self.table, self.actor)
        parts = [moves(self.table, self.actor)[data["move"]][0]]
        if order.action is Action.ATTACK:
            victims = ", ".join(names[victim] for victim in (order.victim, *order.others))
            parts += [
                f"→ {victims}",
                gettext("(at the head)") * (order.head and order.victim == HORDE),
            ]
        parts += [gettext("(staying back)") * order.stays, data["words"] and f"— {data['words']}"]
        return " ".join(filter(None, parts))


class RoundForm(EncounterForm):
    key = "round"
    title = _("Round")
    verb = _("Resolve the round")
    second_verb = _("Only the next turn")

    @classmethod
    def under_way(cls, table: Table[Sheet]) -> bool:
        encounter = stage_of(table).encounter
        return encounter is not None and encounter.begun

    @classmethod
    def suits(cls, table: Table[Sheet], cue: Cue) -> bool:
        encounter = encounter_of(table)
        return encounter.begun or cue.actor is None or cue.actor in encounter.to_act

    def build(self) -> None:
        self.encounter = encounter_of(self.table)
        self.actors = [a for a in self.encounter.to_act if takes_part(self.table, a)]
        self.stale: list[str] = []
        moved_on = self.restamp("moment", self.encounter.moment)
        if moved_on and not self.fresh:
            self.stale.append(str(REFUSALS["moved_on"]))
        for actor, name in self.cast(map(self.table.__getitem__, self.actors)):
            declared = self.cue.declared.get(actor)
            self._add_section(actor, name)
            if self.restamp(f"{actor}-stamp", declared.stamp if declared else "-") or moved_on:
                self._preset(actor)
                if not moved_on:
                    changed = gettext(
                        "%(name)s’s declaration has changed since you loaded the page."
                    )
                    self.stale.append(changed % {"name": name})

    def _add_section(self, actor: str, name: str) -> None:
        sheet, horde = self.table[actor].sheet, self.encounter.horde
        fields = order_fields(self.table, actor, self.cue.labels)
        usual = [key for key in fields if key != "others"]
        fields |= modifier_fields("")
        if sheet.firearms:
            fields |= {"cover": cover(), "point_blank": flag(gettext("Point blank (+10)"))}
        skills = skill_choices(sheet, Characteristic.BODY, Characteristic.SPEED)
        fields["skill"] = forms.ChoiceField(
            label=gettext("Skill"),
            choices=[("", gettext("The usual one")), *skills],
            required=False,
        )
        fields["guarded"] = flag(gettext("May also dodge, at half"))
        if horde and horde.piece is SetPiece.CROSS:
            fields["helped"] = flag(gettext("Is helped along"))
        fields |= {"no_doubles": no_doubles(), "anyway": anyway()}
        note = ""
        if declared := self.cue.declared.get(actor):
            note = f"“{declared.text}”"
        elif self.table[actor].is_player and not self.encounter.turn(actor).order:
            note = gettext("Has not declared.")
        self.section(
            " · ".join([name, *tags(self.table, actor)]),
            note,
            {f"{actor}-{key}": field for key, field in fields.items()},
            *(f"{actor}-{key}" for key in fields if key not in usual),
        )

    def _preset(self, actor: str) -> None:
        values = self._suggestion(actor)
        if values.get("move") not in moves(self.table, actor):
            values["move"] = "other" if actor in self.cue.declared else "wait"
        foes = targets(self.table, actor)
        if values.get("victim") not in foes:
            values["victim"] = next(iter(foes), "")
        values["others"] = [other for other in values.get("others", ()) if other in foes]
        for name in self.fields:
            if name.startswith(f"{actor}-") and name != f"{actor}-stamp":
                value = values.get(name.removeprefix(f"{actor}-")) or []
                listed = value if isinstance(value, list) else [value]
                self.values.setlist(self.add_prefix(name), [str(item) for item in listed])

    def _suggestion(self, actor: str) -> dict[str, Any]:
        me, given = self.table[actor], self.encounter.turn(actor).order
        declared = None if me.sheet.breakdown else self.cue.declared.get(actor)
        if unable(me) and not may_recover(me.sheet):
            return {"move": "wait"}
        if declared and declared.plan:
            return dict(declared.plan)
        if declared and means_attack(me.sheet, declared.skill, declared.target):
            weapon = weapon_for(me.sheet, declared.skill)
            return self._as_values(actor, Order(Action.ATTACK, declared.target or "", weapon))
        if declared or (me.is_player and not given):
            return {"move": "other" if declared else "wait"}
        return self._as_values(actor, given) if given else self._npc_values(actor)

    def _npc_values(self, actor: str) -> dict[str, Any]:
        """What it did last round, or else the first thing that the rules allow."""
        victim = next(iter(targets(self.table, actor)), "")
        offered = [
            replace(order, victim=victim) for _label, order in moves(self.table, actor).values()
        ]
        readying = (Action.PICK_UP, Action.UNJAM, Action.RELOAD)
        habit = self.encounter.habits.get(actor)
        fallen = (
            habit
            and habit.victim in self.table.actors
            and self.table[habit.victim].sheet.incapacity
        )
        candidates = (
            [replace(habit, victim=victim, others=()) if fallen else habit] if habit else []
        )
        candidates = [
            order for order in candidates if order.action in (Action.ATTACK, Action.DEFEND)
        ]
        candidates += [
            *offered[:1],
            *(order for order in offered if order.action in readying),
            *offered,
        ]
        return self._as_values(
            actor, next(order for order in candidates if self._allowed(actor, order))
        )

    def _allowed(self, actor: str, order: Order) -> bool:
        try:
            return not against_order(self.table, actor, order)
        except Refusal:
            return False

    def _as_values(self, actor: str, order: Order) -> dict[str, Any]:
        values = vars(order) | {
            "move": move_for(moves(self.table, actor), order),
            "others": list(order.others),
            "no_doubles": not order.doubles,
        }
        if order.action is Action.DEFEND and order.skill in ("dodge", "fight"):
            values["skill"] = ""
        for modifier in order.modifiers:
            values |= {"value": modifier.value, "reason": modifier.reason}
        return values

    def clean(self) -> None:
        for fault in self.stale:
            self.add_error(None, fault)
        self.own_modifiers = {actor: modifier_in(self, f"{actor}-") for actor in self.actors}

    def answers(self) -> list[str]:
        return self.actors

    def steps(self, modifiers: tuple[Modifier, ...]) -> list[Step[Sheet]]:
        orders = {}
        for actor in self.actors:
            prefix = f"{actor}-"
            data = {
                k.removeprefix(prefix): v
                for k, v in self.cleaned_data.items()
                if k.startswith(prefix)
            }
            orders[actor] = replace(
                order_from(self.table, actor, data), modifiers=self.own_modifiers[actor]
            )
        return [Proceed(self.encounter.moment, orders, whole=not self.by_second_verb)]
