"""What the 2d20 forms share: starting from the player's plan, and the parts of a test."""

from dataclasses import replace
from typing import Any, ClassVar

from django import forms
from django.utils.translation import gettext as _

from rules.engine import Facts, Modifier, Table
from rules.plug.actions import RESHAPES, ActionForm, Cue, who
from rules.plug.fields import Chips
from rules.plug.rows import flag
from rules.two_d20.acting import players_to_act
from rules.two_d20.aims import Aim
from rules.two_d20.plug import words
from rules.two_d20.plug.actions import spending
from rules.two_d20.plug.house import skill_label, skill_list
from rules.two_d20.sheet import Sheet
from rules.two_d20.sides import Side
from rules.two_d20.stage import encounter_with
from rules.two_d20.trial import Trial

OPPONENT = "versus-"


class PlannedForm(ActionForm[Sheet]):
    declared_as: ClassVar[tuple[str, ...]] = ()  # the kinds of plan that it resolves
    handed_over = False

    @classmethod
    def suits(cls, table: Table[Sheet], cue: Cue) -> bool:
        return cue.plan.get("what", "").partition(":")[0] in cls.declared_as

    def acting(self, actors: list[str]) -> None:
        """A player's spends and choices are theirs alone: they go and come back with them."""
        changed = self.restamp("acting", " ".join(actors))
        self.handed_over = changed and not self.fresh and bool(self.cue.plan)
        for name in ("attribute", "skill", "focus") if self.handed_over and not self.strict else ():
            self.values.pop(self.add_prefix(name), None)

    def plan_of(self, actor: str) -> Facts:
        return self.cue.plan if actor == self.cue.actor else {}

    @property
    def planned(self) -> str:
        """What follows the colon in the plan: a weapon, a spend, a use of Fortune."""
        return str(self.cue.plan.get("what", "")).partition(":")[2]

    @property
    def target(self) -> str | None:
        return self.cue.plan.get("target") or self.cue.target

    def start_from(
        self, plan: Facts, fields: dict[str, forms.Field], prefix: str = ""
    ) -> dict[str, forms.Field]:
        for name, field in fields.items():
            value = str(plan.get(name) or "")
            valid = not isinstance(field, forms.ChoiceField) or field.valid_value(value)
            if self.fresh or self.handed_over:
                self.values[self.add_prefix(prefix + name)] = value if valid else ""
        return {prefix + name: field for name, field in fields.items()}

    def turn_fields(self, actor: str) -> dict[str, forms.Field]:
        extras: dict[str, Any] = dict(words.EXTRAS)
        if not self.table[actor].is_player:
            extras["momentum"] = _("With Threat, at +1 difficulty")
        fields: dict[str, forms.Field] = {
            "extra": spending.select(_("As an extra action"), extras.items())
        }
        if players_to_act(self.table, actor):
            fields["early"] = flag(_("Goes before the players (1 Threat)"))
        return fields

    def cautions(self) -> list[str]:
        data = self.cleaned_data
        payer = data.get("actor") or next(iter(data.get("actors", ())), "")
        if not (payer and self.table[payer].is_player):
            return []
        wanted = spending.counted_on(
            self.table.house, {**data, "what": f"{self.key}:{data.get('spend', '')}"}
        )
        return spending.contention(self.table, wanted, self.cue.other_plans)


class TrialForm(PlannedForm):
    def add_ability(
        self, actors: list[str], attribute: str | None, skill: str | None, prefix: str = ""
    ) -> None:
        """The player's own choice of skill comes before the default given here."""
        sheets = [self.table[actor].sheet for actor in actors]
        alone = sheets[0] if len(sheets) == 1 else None
        plan = self.plan_of(actors[0]) if alone else {}
        if not prefix:
            self.acting(actors)
        named = self.cue.skill if actors == [self.cue.actor] else None
        widget: Any = forms.Select if prefix or (attribute and skill) else Chips
        self.fields[f"{prefix}attribute"] = forms.ChoiceField(label=_("Attribute"), widget=widget)
        self.fields[f"{prefix}skill"] = forms.ChoiceField(
            label=_("Skill"), widget=widget(attrs=RESHAPES)
        )
        attributes = [
            (k, f"{name} {alone.attributes[k]}" if alone else name)
            for k, name in words.ATTRIBUTES.items()
        ]
        labels = {
            k: skill_label(k, name) for k, name in skill_list(self.table.house, *sheets).items()
        }
        skills = [(k, f"{name} {alone.skill(k)}" if alone else name) for k, name in labels.items()]
        self.offer(f"{prefix}attribute", attributes, plan.get("attribute"), attribute)
        fallback = next(iter(labels)) if skill else None
        chosen = self.offer_one(f"{prefix}skill", skills, plan.get("skill"), named, skill, fallback)
        if alone and len(focuses := spending.focus_choices(alone, chosen)) > 1:
            self.fields[f"{prefix}focus"] = spending.select(_("Focus"), ())
            self.offer(f"{prefix}focus", focuses, plan.get("focus"))

    def add_spends(self, actor: str, *wishes: str, **more: forms.Field) -> None:
        fields = spending.side_fields(self.table, actor)
        turn, rare = (
            self.turn_fields(actor),
            spending.wish_fields(self.table.house, *wishes, "question", "fact", "time") | more,
        )
        (fields if encounter_with(self.table, actor) else rare).update(turn)
        self.section(_("Spends"), "", self.start_from(self.plan_of(actor), fields | rare), *rare)

    def add_opponent(self, actor: str, candidates: list[str], skill: str) -> None:
        self.fields["opponent"] = who(_("Opposed by"), required=False)
        cast = self.cast(self.table[key] for key in candidates if key != actor)
        if opponent := self.offer_one("opponent", [("", _("Nobody")), *cast]):
            before = set(self.fields)
            self.add_ability([opponent], "agility", skill, OPPONENT)
            ability = {name: field for name, field in self.fields.items() if name not in before}
            spends = self.start_from({}, spending.side_fields(self.table, opponent), OPPONENT)
            self.section(dict(cast)[opponent], "", ability | spends, *spends)

    def side(self, actor: str, prefix: str = "") -> Side:
        data = {
            k.removeprefix(prefix): v for k, v in self.cleaned_data.items() if k.startswith(prefix)
        }
        side = spending.side_from(actor, data)
        return replace(side, skill_name=skill_list(self.table.house).get(side.skill))

    def trial(self, actor: str, modifiers: tuple[Modifier, ...], aim: Aim | None = None) -> Trial:
        data = self.cleaned_data
        return Trial(
            self.side(actor),
            int(data.get("difficulty") or 0),
            modifiers,
            self.side(data["opponent"], OPPONENT) if data.get("opponent") else None,
            aim,
            spending.wishes_in(data),
            data.get("extra", ""),
            data.get("early", False),
            data.get("free", False),
        )
