"""Translates the text that `PlanDeclaration.wording` stored."""

from django.utils.translation import gettext_lazy as _
from django.utils.translation import ngettext_lazy

from rules.engine import Facts
from rules.plug.terms import Terms
from rules.two_d20.plug import strings

KINDS = Terms(
    [
        _("An attack with %(weapon)s"),
        _("An unarmed attack"),
        _("Treating an injury"),
        _("Stabilising someone"),
        _("Stopping Persistent damage"),
        _("A move, or another minor action"),
        _("Momentum: %(spend)s"),
        _("Fortune: %(use)s"),
    ],
    nested={"spend": Terms(strings.SPENDS.values()), "use": Terms(strings.FORTUNE.values())},
)
WISHES = Terms(
    [
        _("Extra damage, %(cost)s each"),
        _("More injuries treated, %(cost)s each"),
        _("Questions for the GM, %(cost)s each"),
        _("Establish a fact, for %(cost)s"),
        _("Halve the time, for %(cost)s"),
    ]
)
ALONE = Terms(
    [
        ngettext_lazy("Buy %(count)s die", "Buy %(count)s dice", 1),
        ngettext_lazy("Buy %(count)s die", "Buy %(count)s dice", 2),
        _("Reroll with Fortune if I fail"),
        _("Ask me if I fail"),
        _("Always ask me"),
        _("Move after acting"),
        _("A critical die (1 Fortune)"),
        _("Pay with Threat if Momentum runs short"),
        _("On a success: %(spend)s"),
        *strings.ATTRIBUTES.values(),
        *strings.SKILLS.values(),
    ],
    nested={"spend": WISHES},
    formerly={"Ask me in any case": _("Always ask me")},
)
# These are followed by a colon and a choice; the next, by a colon and a name.
WITH_CHOICE = Terms(
    [_("As an extra action"), _("Damage reroll")],
    formerly=dict.fromkeys(["After the damage dice", "Tras los dados de daño"], _("Damage reroll")),
)
WITH_NAME = Terms([_("Move to"), _("Move within Reach of"), _("Focus")])
CHOICES = Terms(
    [*strings.EXTRAS.values(), *strings.DAMAGE_REROLLS.values(), _("Always ask me")],
    formerly=ALONE.formerly,
)


def translate(text: str, plan: Facts) -> str:
    if plan.get("words") == "":
        return "; ".join(map(_translate_term, text.split("; ")))
    start = f"{plan.get('words')} ("
    if not (text.startswith(start) and text.endswith(")")):
        return text
    return start + "; ".join(map(_translate_term, text[len(start) : -1].split("; "))) + ")"


def _translate_term(term: str) -> str:
    kind, arrow, target = term.partition(" → ")
    if KINDS.knows(kind):
        return KINDS.translate(kind) + arrow + target
    label, colon, value = term.partition(": ")
    if WITH_CHOICE.knows(label):
        return WITH_CHOICE.translate(label) + colon + CHOICES.translate(value)
    if WITH_NAME.knows(label):
        return WITH_NAME.translate(label) + colon + value
    label, times, count = term.partition(" ×")
    return ALONE.translate(label) + times + count
