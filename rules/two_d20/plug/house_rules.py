"""The 2d20 house rules, the campaign's own list of skills among them."""

import re
import zlib
from collections import defaultdict
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from rules import codec
from rules.engine import Facts, Text
from rules.plug.columns import keys_by_label, normalize_label
from rules.plug.fields import LineField
from rules.plug.rows import rating
from rules.text_input import fold, normalize_name
from rules.two_d20.plug.strings import SKILLS
from rules.two_d20.sheet import Sheet

MAX_SKILLS = 24


def _split(text: str) -> list[str]:
    return list(filter(None, map(normalize_name, re.split("[,;]", text))))


def _encode_skills(typed: str, stored: str) -> str:
    """Converts a typed skill list for storage: usual skills, in any language, become their keys.

    A name that the `stored` list already has stays the same skill, since sheets hold its key.
    """
    usual, listed = keys_by_label(SKILLS), defaultdict(list)
    for name in _split(stored):
        listed[fold(display_skills(name))].append(name)
    names: dict[str, str] = {}
    for name in _split(typed):
        if same := listed[fold(name)]:
            kept = same.pop(0) if len(same) > 1 else same[0]
            skill = kept if kept in SKILLS else name
        else:
            skill = usual.get(normalize_label(name), name)
        if fold(first := names.setdefault(skill, name)) != fold(name):
            raise ValidationError(
                gettext("“%(one)s” and “%(other)s” name the same skill. Keep one, or rename one."),
                params={"one": first, "other": name},
            )
    return ", ".join(names)


def display_skills(stored: str) -> str:
    return ", ".join(str(SKILLS.get(name, name)) for name in _split(stored))


def _skills_by_key(text: str) -> dict[str, Text | None]:
    """A skill's key comes from its name, so that it is the same on every sheet."""
    skills: dict[str, Text | None] = {}
    for name in _split(text):
        if name in SKILLS:
            skills[name] = None
        else:
            skills[f"s{zlib.crc32(fold(name).encode()):08x}"] = Text(name)
    return skills


def skill_list(house: Facts, *sheets: Sheet) -> dict[str, Text | None]:
    """The campaign's skills by key, with any that these sheets have kept from an earlier list."""
    skills = _skills_by_key(codec.unwrap_text(house["skills"]) or "") or dict.fromkeys(SKILLS)
    for sheet in sheets:
        focused = {focus.skill for focus in sheet.focuses.values()}
        for key, skill in sorted(sheet.skills.items()):
            if skill.value or key in focused:
                skills.setdefault(key, skill.name)
    return skills


def skill_label(key: str, name: object = None) -> str:
    return str(name or SKILLS.get(key, ""))


def _cost(label: Any) -> forms.Field:
    return rating(label, required=False, least=0, most=20)


class HouseForm(forms.Form):
    skills = LineField(
        label=_("Skills"),
        help_text=_(
            "Separate them with commas. Leave blank for Fight, Know, Move, Operate, Survive "
            "and Talk. Maximum Stress and medicine count Survive as 0 if it is left out."
        ),
        max_length=600,
        required=False,
    )
    critical_die = forms.ChoiceField(
        label=_("A test with a critical die"),
        choices=[
            ("three_dice", _("has three dice in all")),
            ("three_bonus", _("can have three extra dice")),
        ],
    )
    decay = rating(_("Momentum lost when a scene ends"), least=0, most=6)
    starting_threat = rating(_("Starting Threat for each player character"), least=0, most=20)
    starting_fortune = rating(_("Starting Fortune"), least=0, most=20)
    cost_die_1 = _cost(_("Momentum for the first extra die"))
    cost_die_2 = _cost(_("Momentum for the second extra die"))
    cost_die_3 = _cost(_("Momentum for the third extra die"))
    cost_question = _cost(_("Momentum for a question"))
    cost_fact = _cost(_("Momentum to establish a fact or remove a complication"))
    cost_hinder = _cost(_("Momentum to raise an opponent’s difficulty by 1"))
    cost_time = _cost(_("Momentum to halve the time"))
    cost_minor = _cost(_("Momentum for an extra minor action"))
    cost_action = _cost(_("Momentum for an extra standard action"))
    cost_damage = _cost(_("Momentum for a point of damage"))
    cost_treat = _cost(_("Momentum to treat another injury"))

    def __init__(self, data: Any, *, initial: Facts, prefix: str | None = None) -> None:
        super().__init__(data, initial=codec.unwrap_text(dict(initial)), prefix=prefix)
        self.stored_skills = self.initial["skills"] or ""
        self.initial["skills"] = display_skills(self.stored_skills)
        self.fields["cost_die_1"].help_text = gettext(
            "Leave a cost blank to take that spend out of the game."
        )

    def clean_skills(self) -> dict[str, str] | None:
        text = _encode_skills(self.cleaned_data["skills"], self.stored_skills)
        if len(_skills_by_key(text)) > MAX_SKILLS:
            raise ValidationError(
                gettext("A campaign can have at most %(limit)s skills.") % {"limit": MAX_SKILLS}
            )
        return {"text": text} if text else None
