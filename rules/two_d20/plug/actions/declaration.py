"""An intention that carries its spends and standing instructions."""

from collections.abc import Iterator

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext as _

from rules.engine import Facts, Refusal, Step, Table
from rules.keys import in_order
from rules.plug.actions import DeclarationForm
from rules.plug.fields import LineField
from rules.two_d20.aims import Aim, Purpose
from rules.two_d20.plug import words
from rules.two_d20.plug.actions import spending
from rules.two_d20.plug.actions.pools import PLAIN_SPENDS, PLAIN_USES
from rules.two_d20.plug.house import skill_label, skill_list
from rules.two_d20.sheet import Sheet
from rules.two_d20.spends import Spend, UseFortune
from rules.two_d20.stage import encounter_of, encounter_with
from rules.two_d20.trial import Trial
from rules.two_d20.turns import Move

# Others can change by the time that the GM comes to it, or are the GM's to sort out.
FIRM_RULES = ("dead", "mad", "dying", "defeated", "no_ammunition")


class PlanDeclaration(DeclarationForm[Sheet]):
    rare = ("attribute", "skill", "focus", "extra", "reroll_damage", *spending.WISHES)

    def __init__(
        self, table: Table[Sheet], actor: str, data: QueryDict | None, plan: Facts
    ) -> None:
        super().__init__(table, actor, data, plan)
        sheet, name = table[actor].sheet, {"name": table[actor].name}
        self.heading = _("What %(name)s tries") % name
        self.invitation = _("Declare for %(name)s, with Momentum or Fortune") % name
        self.kinds = dict(self._kinds())
        self.skills = {
            key: skill_label(key, own) for key, own in skill_list(table.house, sheet).items()
        }
        self.names = {a.id: str(a.name) for a in table.in_play if a.known}
        either = ("", _("The GM decides"))
        rerolls = {
            "": _("Let the dice stand"),
            "if_failed": _("Reroll with Fortune if I fail"),
            "ask_if_failed": _("Ask me if I fail"),
            "ask": _("Ask me in any case"),
        }
        self.fields.update(
            {
                "words": LineField(label=_("What do you try?"), max_length=500),
                "what": forms.ChoiceField(label=_("It is"), choices=self.kinds.items()),
                "target": spending.select(
                    _("On or against"), [("", _("Nobody")), *self.names.items()]
                ),
                **spending.side_fields(table, actor),
                "reroll": spending.select(_("After the dice"), rerolls.items()),
                "attribute": spending.select(_("Attribute"), [either, *words.ATTRIBUTES.items()]),
                "skill": spending.select(_("Skill"), [either, *self.skills.items()]),
                "focus": spending.select(_("Focus"), spending.focus_choices(sheet)),
                "extra": spending.select(_("As an extra action"), words.EXTRAS.items()),
                "reroll_damage": spending.select(
                    _("After the damage dice"),
                    (words.DAMAGE_REROLLS | {"ask": _("Ask me in any case")}).items(),
                ),
                **spending.wish_fields(table.house, *spending.WISHES),
            }
        )

    def _kinds(self) -> Iterator[tuple[str, str]]:
        weapons = self.table[self.actor].sheet.weapons
        yield "test", _("A test")
        for key in in_order(weapons):
            yield f"attack:{key}", _("An attack with %(weapon)s") % {"weapon": weapons[key].name}
        yield "attack:unarmed", _("An unarmed attack")
        yield "treat", _("Treating an injury")
        yield "stabilise", _("Stabilising someone")
        yield "quench", _("Stopping Persistent damage")
        if encounter_with(self.table, self.actor):
            yield "move", _("A move, or another minor action")
        for spend in PLAIN_SPENDS:
            if spending.cost(self.table.house, spend) is not None:
                yield f"spend:{spend}", _("Momentum: %(spend)s") % {"spend": words.SPENDS[spend]}
        for use in PLAIN_USES:
            yield f"fortune:{use}", _("Fortune: %(use)s") % {"use": words.FORTUNE[use]}

    def clean(self) -> None:
        data = self.cleaned_data
        kind = data.get("what", "").partition(":")[0]
        if kind in tuple(Purpose) and not data.get("target"):
            self.add_error("target", _("Say whom."))
        if kind == "move" and data.get("extra") == "fortune":
            self.add_error("extra", _("Fortune buys a standard action. Buy a move with Momentum."))
        if focus := self.table[self.actor].sheet.focuses.get(data.get("focus", "")):
            data["skill"] = data.get("skill") or focus.skill
        # What cannot apply is dropped, so that the post promises only what the GM will be offered.
        unused = {"damage", "reroll_damage"} if kind != "attack" else set()
        unused |= {"treat"} if kind != "treat" else set()
        if kind in ("spend", "fortune", "move"):
            unused = set(data) - {
                "words",
                "what",
                "target",
                "threat",
                *["extra"] * (kind == "move"),
            }
        for name in unused:
            data.pop(name, None)

    def _step(self) -> Step[Sheet]:
        data = self.cleaned_data
        kind, _colon, which = data["what"].partition(":")
        if kind == "spend":
            return Spend(self.actor, which, 1, data["threat"], data["target"])
        if kind == "fortune":
            return UseFortune(self.actor, which)
        if kind == "move":
            place = encounter_of(self.table).place(self.actor)
            return Move(self.actor, place, data["extra"], threat=data["threat"])
        # The attribute changes no cost, and this one gives nothing away.
        side = spending.side_from(
            self.actor, {**data, "attribute": "agility", "skill": data["skill"] or "fight"}
        )
        weapon = None if which == "unarmed" else which
        aim = (
            Aim(Purpose.ATTACK, data["target"], weapon, reroll_damage=data["reroll_damage"])
            if kind == "attack"
            else None
        )
        return Trial(side, aim=aim, extra=data["extra"])

    def objections(self) -> list[Refusal]:
        return [o for o in self._step().plan(self.table).objections if o.code in FIRM_RULES]

    def wording(self) -> str:
        terms = "; ".join(self._terms())
        return (
            f"{self.cleaned_data['words']} ({terms})" if terms else str(self.cleaned_data["words"])
        )

    def _terms(self) -> Iterator[str]:
        data = self.cleaned_data
        if data["what"] != "test":
            yield self.kinds[data["what"]] + (
                f" → {self.names[data['target']]}" if data["target"] else ""
            )
        elif data["target"]:
            yield f"→ {self.names[data['target']]}"
        if data.get("bought"):
            yield spending.dice_label(int(data["bought"]))
        for name, field in self.fields.items():
            if name in ("words", "what", "target", "bought") or not (value := data.get(name)):
                continue
            if isinstance(field, forms.ChoiceField):
                chosen = dict(field.choices)[value]  # type: ignore[arg-type]
                yield (
                    str(chosen)
                    if name in ("reroll", "attribute", "skill")
                    else f"{field.label}: {chosen}"
                )
            else:
                yield str(field.label) if value is True else f"{field.label} ×{value}"
