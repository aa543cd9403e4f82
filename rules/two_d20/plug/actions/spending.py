"""Fields for a test's spends and reroll instructions, shared by the player's and GM's forms."""

from typing import Any

from django import forms
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from rules.engine import Facts, Refusal, Table
from rules.keys import sorted_keys
from rules.plug.rows import flag, rating
from rules.two_d20 import pools
from rules.two_d20.plug import strings
from rules.two_d20.sheet import Sheet
from rules.two_d20.sides import MAX_BOUGHT, Reroll, Side

WISHES = ("damage", "treat", "question", "fact", "time")


def select(label: Any, choices: Any, **attrs: str) -> forms.ChoiceField:
    return forms.ChoiceField(
        label=label, choices=list(choices), required=False, widget=forms.Select(attrs)
    )


def cost(house: Facts, spend: str, count: int = 1) -> int | None:
    try:
        return pools.price(house, spend, count)
    except Refusal:
        return None


def dice_label(count: int) -> str:
    return ngettext("Buy %(count)s die", "Buy %(count)s dice", count) % {"count": count}


def extra_choices(house: Facts, *, player: bool) -> list[tuple[str, Any]]:
    extras: dict[str, Any] = dict(strings.EXTRAS)
    if not player:
        extras["momentum"] = _("With Threat, at +1 difficulty")
    if cost(house, "action") is None:
        del extras["momentum"]
    return list(extras.items())


def focus_choices(sheet: Sheet, skill: str | None = None) -> list[tuple[str, str]]:
    keys = [key for key in sorted_keys(sheet.focuses) if skill in (None, sheet.focuses[key].skill)]
    return [
        ("", _("None")),
        *((key, f"{sheet.focuses[key].name} {sheet.rating(key)}") for key in keys),
    ]


def side_fields(table: Table[Sheet], actor: str) -> dict[str, forms.Field]:
    pool = (
        _("%(label)s (%(cost)s Momentum)")
        if table[actor].is_player
        else _("%(label)s (%(cost)s Threat)")
    )
    costs = {count: cost(table.house, "die", count) for count in range(1, MAX_BOUGHT + 1)}
    dice = [
        (str(n), pool % {"label": dice_label(n), "cost": c})
        for n, c in costs.items()
        if c is not None
    ]
    fields: dict[str, forms.Field] = {"bought": select(_("Extra dice"), [("", _("None")), *dice])}
    if table[actor].is_player or table[actor].sheet.fortune:
        fields["reroll"] = select(_("Reroll"), strings.REROLLS.items())
        fields["critical"] = flag(_("A critical die (1 Fortune)"))
    if table[actor].is_player:
        fields["threat"] = flag(_("Pay with Threat if Momentum runs short"))
    return fields


def wish_fields(house: Facts, plan: Facts, *wishes: str) -> dict[str, forms.Field]:
    """Fields for spends on a success. A declared one stays even if house rules have removed it."""
    labels = {
        "damage": _("Extra damage, %(cost)s each"),
        "treat": _("More injuries treated, %(cost)s each"),
        "question": _("Questions for the GM, %(cost)s each"),
        "fact": _("Establish a fact, for %(cost)s"),
        "time": _("Halve the time, for %(cost)s"),
    }
    fields: dict[str, forms.Field] = {}
    for wish in wishes:
        if (price := cost(house, wish)) is not None or plan.get(wish):
            spend = labels[wish] % {"cost": "—" if price is None else price}
            label = _("On a success: %(spend)s") % {"spend": spend}
            fields[wish] = (
                flag(label)
                if wish in ("fact", "time")
                else rating(label, required=False, least=0, most=10)
            )
    return fields


def wishes_in(data: Facts) -> dict[str, int]:
    return {wish: int(data[wish]) for wish in WISHES if data.get(wish)}


def side_from(actor: str, data: Facts) -> Side:
    return Side(
        actor,
        data["attribute"],
        data["skill"],
        data.get("focus") or None,
        int(data.get("bought") or 0),
        data.get("critical", False),
        data.get("threat", False),
        Reroll(data.get("reroll", "")),
    )


def momentum_needed(house: Facts, plan: Facts) -> int:
    """The Momentum that a declared plan needs from the pool before its dice."""
    kind, _colon, spend = plan.get("what", "").partition(":")
    if kind == "spend":
        return cost(house, spend, plan.get("count") or 1) or 0
    extra = (
        cost(house, "minor" if kind == "move" else "action")
        if plan.get("extra") == "momentum"
        else 0
    )
    return (cost(house, "die", int(plan.get("bought") or 0)) or 0) + (extra or 0)


def contention_warnings(
    table: Table[Sheet], wanted: int, others: tuple[tuple[str, Facts], ...]
) -> list[str]:
    claims = [(name, momentum_needed(table.house, plan)) for name, plan in others]
    claims = [(name, claim) for name, claim in claims if claim]
    held = pools.world_of(table).momentum
    if not wanted or not claims or wanted + sum(claim for _name, claim in claims) <= held:
        return []
    sentence = _(
        "Other waiting intentions plan to spend Momentum too: %(claims)s. The pool has "
        "%(held)s, and this costs %(wanted)s."
    )
    listed = ", ".join(f"{name} {claim}" for name, claim in claims)
    return [sentence % {"claims": listed, "held": held, "wanted": wanted}]
