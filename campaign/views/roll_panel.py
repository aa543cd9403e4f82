"""The part of the desk in which a GM sets up a roll and reads its odds."""

import hashlib
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from campaign.play import turns
from campaign.play.board import Board
from campaign.play.forecast import Forecast, forecast
from campaign.play.models import Intention
from campaign.table.models import Character, Viewer
from campaign.table.refusal import Refused
from campaign.threads.models import Audience, Scene
from rules.engine import Modifier, Step
from rules.plug.actions import Cue, Declared, ModifierForm, modifiers_of
from rules.plug.fields import LineField, Rows, faults

ROLLING = ("roll", "roll_second")


class MannerForm(forms.Form):
    secret = forms.BooleanField(label=_("In secret"), required=False)
    override = LineField(
        label=_("To go ahead anyway, say why"),
        help_text=_("The card will show that you set the rule aside, and your reason."),
        max_length=300,
        required=False,
    )


@dataclass(frozen=True)
class Outlook:
    forecasts: list[Forecast] = field(default_factory=list)
    objections: list[str] = field(default_factory=list)
    hints: list[str] = field(default_factory=list)

    @property
    def stamp(self) -> str:
        return hashlib.sha256(repr([each.figures for each in self.forecasts]).encode()).hexdigest()


def _key(character: Character | None) -> str | None:
    return str(character.uuid) if character else None


class RollPanel:
    def __init__(
        self,
        viewer: Viewer,
        board: Board,
        scene: Scene,
        intention: Intention | None,
        data: QueryDict,
        *,
        planned: bool,
    ) -> None:
        self.board, self.data = board, data
        self.waiting = turns.waiting_in(viewer.campaign, scene)
        # A private aside is no order for the round, unless it was declared as one.
        self.orders = [
            each
            for each in self.waiting
            if each.plan or each == intention or each.post.audience == Audience.EVERYONE
        ]
        cue = Cue(
            _key(intention.character) if intention else None,
            intention.skill if intention else "",
            _key(intention.target) if intention else None,
            labels={key: character.gm_name for key, character in board.characters.items()},
            present=turns.present(board, scene, viewer),
            declared=self._declared(),
            plan=intention.plan if intention and planned else {},
            other_plans=tuple(
                (each.who, each.plan)
                for each in turns.plans_waiting(board.campaign)
                if each != intention
            ),
        )
        self.stamp = str(intention.version) if intention and cue.plan else ""
        if data.get("plan-version", self.stamp) != self.stamp:
            # The player has changed their spends, so the form starts again from what they now say.
            data = self.data = data.copy()
            for name in [name for name in data if name.endswith("-shown") or name == "action"]:
                del data[name]
        self.actions = [a for a in board.campaign.system.actions if a.offered(board.table)]
        asked = [action for action in self.actions if action.key == data.get("action")]
        strict = data.get("do") in ROLLING
        self.withdrawn = strict and "action" in data and not asked
        suited = [action for action in self.actions if action.suits(board.table, cue)]
        self.form = [*asked, *suited, *self.actions][0](board.table, cue, data, strict=strict)
        system, shown = board.campaign.system, data if "modifier-rows" in data else None
        self.rows = Rows(
            ModifierForm,
            "modifier",
            shown,
            spare=1,
            label=system.modifier_label,
            example=system.modifier_example,
        )
        self.manner = MannerForm(data)

    def _declared(self) -> dict[str, Declared]:
        """For each character, all that they have waiting. The latest with a plan gives the plan."""
        declared: dict[str, Declared] = {}
        for each in self.orders:
            if key := _key(each.character):
                before = declared.get(key, Declared("", ""))
                declared[key] = Declared(
                    f"{before.stamp}{each.uuid}:{each.version} ".strip(),
                    " / ".join(filter(None, [before.text, each.text])),
                    each.skill,
                    _key(each.target),
                    each.plan or before.plan,
                )
        return declared

    @property
    def tabs(self) -> list[tuple[str, object]]:
        return [(action.key, action.title) for action in self.actions]

    @property
    def kept(self) -> list[tuple[str, str]]:
        """What was set on the other tabs, to carry along until the GM comes back to them."""
        others = tuple(f"{a.key}-" for a in self.actions if a.key != self.form.key)
        undrawn = () if self.form.can_be_secret else ("secret",)
        names = [name for name in self.data if name.startswith(others) or name in undrawn]
        return [(name, value) for name in names for value in self.data.getlist(name)]

    @property
    def under_way(self) -> bool:
        return self.form.under_way(self.board.table)

    @property
    def answered(self) -> list[Intention]:
        """The waiting intentions that the action takes with it."""
        return [each for each in self.orders if _key(each.character) in self.form.answers()]

    @cached_property
    def faults(self) -> list[str]:
        if self.withdrawn:
            return [gettext("That action is no longer on offer. Nothing was rolled.")]
        if self.form.strict and self.form.fresh and "action" in self.data:
            return [gettext("Read below what this would do, then press the button again.")]
        rows = self.rows.faults() if self.form.takes_modifiers else []
        return [*faults(self.form), *rows, *faults(self.manner)]

    @property
    def modifiers(self) -> tuple[Modifier, ...]:
        return modifiers_of(self.rows) if self.form.takes_modifiers else ()

    def order(self) -> dict[str, Any]:
        """The arguments for `resolving.roll`."""
        if self.faults:
            raise Refused(" ".join(self.faults))
        if self.form.needs_preview and self.data.get("previewed") != self.outlook.stamp:
            raise Refused(gettext("Read below what this would do, then press the button again."))
        manner = self.manner.cleaned_data
        return {
            "steps": self.form.steps(self.modifiers),
            "secret": manner["secret"] and self.form.can_be_secret,
            "override": manner["override"],
        }

    @cached_property
    def outlook(self) -> Outlook:
        """The odds of each step, or else what is still missing."""
        if self.faults:
            return Outlook(hints=self.faults)
        board, system = self.board, self.board.campaign.system
        steps: list[Step[Any]] = self.form.steps(self.modifiers)
        try:
            objections = [o for step in steps for o in board.plan(step).objections]
            forecasts = [
                forecast(board, part) for step in steps for part in step.parts(board.table)
            ]
        except Refused as refusal:
            return Outlook(hints=[str(refusal)])
        worded = list(dict.fromkeys(map(system.refusal, objections)))
        return Outlook(forecasts, worded, system.cautions(self.modifiers) + self.form.cautions())
