"""Translates the text that `OrderDeclaration.wording` stored."""

from django.utils.translation import gettext_lazy as _
from django.utils.translation import ngettext_lazy

from rules.d100.plug.strings import MODES, SKILLS
from rules.engine import Facts
from rules.plug.terms import Terms

MOVES = Terms(
    [
        _("Fire %(weapon)s: %(how)s"),
        _("Strike with %(weapon)s"),
        _("Strike unarmed"),
        _("Defend: dodge"),
        _("Defend: block with %(skill)s"),
        _("Finish off the fallen with %(weapon)s"),
        _("Pick up %(weapon)s"),
        _("Clear the jam in %(weapon)s"),
        _("Reload %(weapon)s"),
        _("Do nothing"),
    ],
    nested={
        "how": Terms([*MODES.values(), ngettext_lazy("%(shots)s shot", "%(shots)s shots", 2)]),
        "skill": Terms([SKILLS["fight"]]),
    },
)
HORDE = Terms([_("The horde")])
NOTES = Terms([_("(at the head)"), _("(staying back)")])


def translate(text: str, plan: Facts) -> str:
    words = str(plan.get("words") or "")
    if plan.get("move") == "other":
        note = text.removeprefix(f"{words} ")
        return text if note == text else f"{words} {NOTES.translate(note)}"
    terms = text.removesuffix(f" — {words}")
    return _translate_terms(terms) + text[len(terms) :]


def _translate_terms(terms: str) -> str:
    rest, bracket, note = terms.rpartition(" (")
    if bracket and NOTES.knows(f"({note}"):
        return f"{_translate_terms(rest)} {NOTES.translate(f'({note}')}"
    move, arrow, targets = terms.partition(" → ")
    return MOVES.translate(move) + arrow + ", ".join(map(HORDE.translate, targets.split(", ")))
