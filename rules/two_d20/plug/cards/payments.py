"""Card notes on what an entry paid and gained."""

from collections.abc import Iterator

from django.utils.translation import gettext as _

from rules.engine import Facts
from rules.two_d20.plug.strings import FORTUNE, SPENDS


def _price(paid: Facts) -> str:
    if paid["threat"] < 0:
        return _("%(points)s Threat") % {"points": -paid["threat"]}
    momentum = _("%(points)s Momentum") % {"points": paid["momentum"]}
    given = _("%(points)s Threat to the GM") % {"points": paid["threat"]}
    return " + ".join(
        [momentum] * (bool(paid["momentum"]) or not paid["threat"]) + [given] * bool(paid["threat"])
    )


def payments(summary: Facts) -> Iterator[str]:
    sentence = _("%(name)s pays %(price)s for %(what)s.")
    for paid in summary.get("spent", ()):
        yield sentence % {"name": paid["by"]["name"], "price": _price(paid), "what": _what(paid)}
    for paid in summary.get("fortune", ()):
        price = _("%(points)s Fortune") % paid
        yield sentence % {"name": paid["by"]["name"], "price": price, "what": FORTUNE[paid["use"]]}
    for unpaid in summary.get("unpaid", ()):
        yield _("Not enough was left for all that was asked: %(what)s.") % {
            "what": SPENDS[unpaid["spend"]]
        }
    labels = {"momentum": _("Momentum"), "threat": _("Threat")}
    pools = summary.get("pools", {})
    if changed := [f"{labels[k]} {pools[k][0]} → {pools[k][1]}" for k in labels if k in pools]:
        yield " · ".join(changed)


def _what(paid: Facts) -> str:
    return (
        f"{SPENDS[paid['spend']]} ×{paid['count']}"
        if paid["count"] > 1
        else str(SPENDS[paid["spend"]])
    )
