"""The part of the desk in which a GM sets up a roll and reads its odds."""

from functools import cached_property
from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _

from campaign.play.board import Board
from campaign.play.forecast import Forecast, forecast
from campaign.play.models import Intention
from campaign.table.refusal import Refused
from rules.engine import Modifier, Step
from rules.plug.actions import Cue, ModifierForm, modifiers_of
from rules.plug.fields import LineField, Rows, faults


class MannerForm(forms.Form):
    secret = forms.BooleanField(label=_("In secret"), required=False)
    override = LineField(
        label=_("To go ahead anyway, say why"),
        help_text=_("The card will show that you set the rule aside, and your reason."),
        max_length=300,
        required=False,
    )


def _cue(board: Board, intention: Intention | None) -> Cue:
    labels = {key: character.gm_name for key, character in board.characters.items()}
    if intention is None:
        return Cue(labels=labels)
    actor, target = (str(c.uuid) if c else None for c in (intention.character, intention.target))
    return Cue(actor, intention.skill, target, labels)


class RollPanel:
    def __init__(
        self, board: Board, intention: Intention | None, data: QueryDict | None, *, strict: bool
    ) -> None:
        self.board, self.strict = board, strict
        self.actions = board.campaign.system.actions
        cue, values = _cue(board, intention), data or QueryDict()
        asked = [action for action in self.actions if action.key == values.get("action")]
        suited = [action for action in self.actions if action.suits(board.table, cue)]
        self.form = next(iter([*asked, *suited, *self.actions]))(
            board.table, cue, values, strict=strict
        )
        shown = data if "modifier-rows" in values else None
        self.rows = Rows(ModifierForm, "modifier", shown, spare=1)
        self.manner = MannerForm(values)

    @property
    def tabs(self) -> list[tuple[str, object]]:
        return [(action.key, action.title) for action in self.actions]

    @cached_property
    def faults(self) -> list[str]:
        rows = self.rows.faults() if self.form.takes_modifiers else []
        return [*faults(self.form), *rows, *faults(self.manner)]

    @property
    def modifiers(self) -> tuple[Modifier, ...]:
        return modifiers_of(self.rows) if self.form.takes_modifiers else ()

    def steps(self) -> list[Step[Any]]:
        if self.faults:
            raise Refused(" ".join(self.faults))
        return self.form.steps(self.modifiers)

    @cached_property
    def outlook(self) -> dict[str, list[Forecast] | list[str]]:
        """The odds of each step, or else what is still missing."""
        if self.faults:
            return {"missing": self.faults}
        try:
            forecasts = [forecast(self.board, step) for step in self.steps()]
        except Refused as refusal:
            return {"missing": [str(refusal)]}
        return {
            "forecasts": forecasts,
            "cautions": self.board.campaign.system.cautions(self.modifiers),
        }
