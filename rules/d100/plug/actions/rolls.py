"""Checks, contests and harm."""

from django import forms
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from rules.d100.checks import SkillCheck
from rules.d100.contests import Contest, Side
from rules.d100.harm import Harm
from rules.d100.plug.actions.choices import (
    Abilities,
    anyway,
    no_doubles,
    suggested_ability,
    tension,
)
from rules.d100.plug.strings import CAUSES
from rules.d100.sheet import Cause, Sheet
from rules.engine import Modifier, Step
from rules.plug.actions import (
    RELOADS_FORM,
    ActionForm,
    CharactersField,
    clean_modifier,
    modifier_fields,
)
from rules.plug.fields import Chips, DiceField, LineField

MAX_SIDES = 6


class CheckForm(ActionForm[Sheet]):
    key = "check"
    title = _("Check")
    rare = ("no_doubles", "anyway")

    actors = CharactersField(label=_("Who"))
    ability = forms.ChoiceField(
        label=_("Skill"), widget=Chips, error_messages={"required": _("Choose what to roll.")}
    )
    tension = tension(
        _("Tense: roll if trained, fail if not. Relaxed: succeed if trained, roll at −30 if not.")
    )
    no_doubles = no_doubles()
    anyway = anyway()

    def build(self) -> None:
        chosen = self.offer("actors", self.cast(), self.cue.actor)
        self.abilities = Abilities([self.table[actor].sheet for actor in chosen])
        self.offer("ability", self.abilities.choices(), suggested_ability(self.table, self.cue))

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
            for actor in data["actors"]
        ]


class ContestForm(ActionForm[Sheet]):
    key = "contest"
    title = _("Contest")
    takes_modifiers = False
    rare = ("no_doubles", "anyway")

    actors = CharactersField(label=_("Contestants"))
    manner = forms.ChoiceField(
        label=_("Type of contest"),
        widget=Chips(attrs=RELOADS_FORM),
        choices=[
            ("same", _("The same skill, until one wins")),
            ("different", _("Different skills, once")),
        ],
        initial="same",
    )
    ability = forms.ChoiceField(label=_("Skill"))
    no_doubles = no_doubles()
    anyway = anyway()

    def build(self) -> None:
        self.chosen = self.offer("actors", self.cast(), self.cue.actor, self.cue.target)
        self.same = self.values.get(self.add_prefix("manner")) != "different"
        self.abilities = Abilities([self.table[actor].sheet for actor in self.chosen])
        cued = suggested_ability(self.table, self.cue)
        if self.same:
            self.offer("ability", self.abilities.choices(), cued, "bare:body")
        else:
            del self.fields["ability"]
        for actor, name in self.cast(self.table[actor] for actor in self.chosen):
            own = (
                {} if self.same else {f"{actor}-ability": forms.ChoiceField(label=gettext("Skill"))}
            )
            self.section(name, "", {**own, **modifier_fields(f"{actor}-")})
            if own:
                choices = Abilities([self.table[actor].sheet]).choices()
                self.offer(
                    f"{actor}-ability",
                    choices,
                    cued if actor == self.cue.actor else None,
                    "athletics",
                )

    def clean(self) -> None:
        self.own_modifiers = {actor: clean_modifier(self, f"{actor}-") for actor in self.chosen}
        if len(self.chosen) > MAX_SIDES:
            self.add_error(
                "actors", gettext("A contest has at most %(limit)s sides.") % {"limit": MAX_SIDES}
            )

    def steps(self, modifiers: tuple[Modifier, ...]) -> list[Step[Sheet]]:
        data = self.cleaned_data
        sides = tuple(
            Side(
                actor,
                self.abilities.of(
                    self.table[actor].sheet, data["ability" if self.same else f"{actor}-ability"]
                ),
                self.own_modifiers[actor],
            )
            for actor in self.chosen
        )
        return [Contest(sides, self.same, data["anyway"], doubles=not data["no_doubles"])]


class HarmForm(ActionForm[Sheet]):
    key = "harm"
    title = _("Damage")
    verb = _("Apply damage")
    takes_modifiers = False

    victims = CharactersField(label=_("Targets"))
    cause = forms.ChoiceField(
        label=_("Cause"), widget=Chips, choices=CAUSES.items(), initial="fall"
    )
    amount = DiceField(
        label=_("Damage"), help_text=_("A number, or dice such as 2d10. Players never see it.")
    )
    reason = LineField(
        label=_("What happened"),
        help_text=_("Optional. Players see this."),
        max_length=120,
        required=False,
    )

    def build(self) -> None:
        self.offer("victims", self.cast(), self.cue.actor)

    def steps(self, modifiers: tuple[Modifier, ...]) -> list[Step[Sheet]]:
        data = self.cleaned_data
        reason = self.text("reason")
        return [
            Harm(victim, data["amount"], Cause(data["cause"]), reason) for victim in data["victims"]
        ]
