"""First aid, shaking off a stun, and the passing of time."""

from collections.abc import Iterable

from django import forms
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from rules.d100.arithmetic import Severity
from rules.d100.clock import PassTime
from rules.d100.first_aid import LIGHT_WOUNDS, Treat
from rules.d100.plug.actions.choices import anyway, no_doubles, skill_choices, tension
from rules.d100.sheet import FREE_SKILLS, Characteristic, Sheet
from rules.d100.stun import RecoverFromStun
from rules.engine import Modifier, Step, Table
from rules.plug.actions import ActionForm, CharactersField, Cue, character_field
from rules.plug.display import WoundLine
from rules.plug.fields import Chips, LineField, NumberField


def _treatable(sheet: Sheet, lines: Iterable[WoundLine]) -> dict[str, str]:
    """Choices of wound to treat: bleeding ones first, then the untreated."""
    choices, titles = {}, {line.key: line.title for line in lines}
    for key, wound in sorted(
        sheet.open_wounds.items(), key=lambda w: (not w[1].bleeds, w[1].treated)
    ):
        if wound.severity is Severity.LIGHT:
            choices[LIGHT_WOUNDS] = gettext("All light wounds")
        else:
            treated = f" · {gettext('treated')}" if wound.treated else ""
            choices[key] = titles[key] + treated
    return choices


class TreatForm(ActionForm[Sheet]):
    key = "treat"
    title = _("First aid")
    rare = ("no_doubles", "anyway")

    healer = character_field(_("Healer"))
    patient = character_field(_("Patient"))
    wound = forms.ChoiceField(label=_("Wound"), widget=Chips)
    skill = forms.ChoiceField(label=_("Skill"))
    kit = forms.ChoiceField(
        label=_("Equipment"),
        choices=[
            ("kit", _("A first-aid kit")),
            ("improvised", _("Something improvised")),
            ("none", _("Nothing")),
        ],
        initial="kit",
    )
    tension = tension(
        _(
            "Tense: roll if trained, fail if not. "
            "Relaxed: the trained can fail only on a severe wound, and the untrained roll at −30."
        )
    )
    minutes = NumberField(
        label=_("Duration in minutes"),
        help_text=_("Optional. This time passes for the healer and the patient before the roll."),
        min_value=0,
        max_value=100_000,
        required=False,
    )
    no_doubles = no_doubles()
    anyway = anyway()

    @classmethod
    def offered(cls, table: Table[Sheet]) -> bool:
        return any(actor.sheet.open_wounds for actor in table.in_play)

    @classmethod
    def is_default_for(cls, table: Table[Sheet], cue: Cue) -> bool:
        return cue.skill == "first_aid"

    def build(self) -> None:
        cast = self.cast()
        medics = [actor.id for actor in self.table.in_play if "first_aid" in actor.sheet.skills]
        healer = self.offer_one("healer", cast, self.cue.actor, *medics, *dict(cast))
        hurt = self.cast(actor for actor in self.table.in_play if actor.sheet.open_wounds)
        patient = self.offer_one("patient", hurt, self.cue.target, self.cue.actor, *dict(hurt))
        wounds = _treatable(self.table[patient].sheet, self.cue.wounds(patient)) if patient else {}
        self.offer("wound", wounds.items(), *wounds)
        learned = skill_choices(self.table[healer].sheet, Characteristic.MIND) if healer else []
        skills = {"first_aid": gettext("Untrained")} | {
            k: v for k, v in learned if k not in FREE_SKILLS
        }
        self.offer("skill", skills.items(), self.cue.skill or None, "first_aid")

    def steps(self, modifiers: tuple[Modifier, ...]) -> list[Step[Sheet]]:
        data = self.cleaned_data
        both = tuple(dict.fromkeys((data["healer"], data["patient"])))
        treat = Treat(
            data["healer"],
            data["patient"],
            data["wound"],
            data["skill"],
            modifiers,
            relaxed=data["tension"] == "relaxed",
            kit=data["kit"],
            anyway=data["anyway"],
            doubles=not data["no_doubles"],
        )
        return [PassTime(both, data["minutes"]), treat] if data["minutes"] else [treat]


class RecoverForm(ActionForm[Sheet]):
    key = "recover"
    title = _("Recover from stun")

    actors = CharactersField(label=_("Stunned characters"))

    @staticmethod
    def stunned(table: Table[Sheet]) -> list[str]:
        return [
            actor.id for actor in table.in_play if actor.sheet.stun and not actor.sheet.incapacity
        ]

    @classmethod
    def offered(cls, table: Table[Sheet]) -> bool:
        return bool(cls.stunned(table))

    @classmethod
    def is_default_for(cls, table: Table[Sheet], cue: Cue) -> bool:
        return cue.actor in cls.stunned(table)

    def build(self) -> None:
        stunned = self.stunned(self.table)
        first = self.cue.actor if self.cue.actor in stunned else stunned[0]
        self.offer("actors", self.cast(self.table[actor] for actor in stunned), first)

    def steps(self, modifiers: tuple[Modifier, ...]) -> list[Step[Sheet]]:
        return [RecoverFromStun(actor, modifiers) for actor in self.cleaned_data["actors"]]


class TimeForm(ActionForm[Sheet]):
    key = "time"
    title = _("Time")
    verb = _("Advance time")
    takes_modifiers = False
    can_be_secret = False
    needs_preview = True

    actors = CharactersField(label=_("Characters"))
    amount = NumberField(label=_("Duration"), min_value=1, max_value=1000, initial=5)
    unit = forms.ChoiceField(
        label=_("Unit"),
        widget=Chips,
        choices=[
            ("1", _("minutes")),
            ("60", _("hours")),
            ("1440", _("days")),
            ("rounds", _("rounds of exertion")),
        ],
        initial="1",
    )
    reason = LineField(label=_("What happens meanwhile"), max_length=120, required=False)

    def build(self) -> None:
        self.offer("actors", self.cast(), *self.cue.present)

    def steps(self, modifiers: tuple[Modifier, ...]) -> list[Step[Sheet]]:
        data = self.cleaned_data
        actors, amount, reason = data["actors"], data["amount"], self.text("reason")
        if data["unit"] == "rounds":
            return [PassTime(actors, active_rounds=amount, reason=reason)]
        return [PassTime(actors, minutes=amount * int(data["unit"]), reason=reason)]
