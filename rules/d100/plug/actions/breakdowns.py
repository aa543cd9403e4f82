"""Forms for mental challenges, and for ending a breakdown."""

from django import forms
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from rules.d100.breakdowns import Aid, Calm, Challenge
from rules.d100.plug.actions.choices import no_doubles, skill_choices
from rules.d100.sheet import Characteristic, Sheet
from rules.engine import Modifier, Step, Table
from rules.plug.actions import ActionForm, CharactersField, Cue, character_field
from rules.plug.fields import LineField


class ChallengeForm(ActionForm[Sheet]):
    key = "challenge"
    title = _("Mental challenge")

    actors = CharactersField(label=_("Characters"))
    horror = LineField(label=_("Cause"), max_length=120, required=False)

    def build(self) -> None:
        self.offer("actors", self.cast(), self.cue.actor)

    def steps(self, modifiers: tuple[Modifier, ...]) -> list[Step[Sheet]]:
        actors = self.cleaned_data["actors"]
        return [Challenge(actor, modifiers, self.text("horror")) for actor in actors]


class CalmForm(ActionForm[Sheet]):
    key = "calm"
    title = _("Calm down")
    verb = _("Calm down")
    rare = ("no_doubles",)

    patient = character_field(_("Character"))
    helper = character_field(_("Helper"), required=False)
    skill = forms.ChoiceField(label=_("Skill"), required=False)
    no_doubles = no_doubles()

    @classmethod
    def offered(cls, table: Table[Sheet]) -> bool:
        return any(actor.sheet.breakdown for actor in table.in_play)

    @classmethod
    def is_default_for(cls, table: Table[Sheet], cue: Cue) -> bool:
        target = table.actors.get(cue.target or "")
        return target is not None and target.is_player and target.sheet.breakdown is not None

    def build(self) -> None:
        broken = self.cast(actor for actor in self.table.in_play if actor.sheet.breakdown)
        patient = self.offer_one("patient", broken, self.cue.target, self.cue.actor, *dict(broken))
        companions = [choice for choice in self.cast() if choice[0] != patient]
        nobody = ("", gettext("Nobody: the cause is escaped, gone or destroyed"))
        if helper := self.offer_one("helper", [nobody, *companions], self.cue.actor):
            skills = skill_choices(
                self.table[helper].sheet, Characteristic.MIND, Characteristic.SOUL
            )
            self.offer(
                "skill", [("", gettext("No fitting skill: Soul −30")), *skills], self.cue.skill
            )
        else:
            del self.fields["skill"], self.fields["no_doubles"]

    def steps(self, modifiers: tuple[Modifier, ...]) -> list[Step[Sheet]]:
        data = self.cleaned_data
        if not data["helper"]:
            return [Calm(data["patient"])]
        return [
            Aid(
                data["helper"],
                data["patient"],
                data["skill"] or None,
                modifiers,
                not data["no_doubles"],
            )
        ]
