"""An entry in a few words, with what it means for the party: the player characters."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from rules.engine import Facts
from rules.plug.display import Card, CardInput, Tone
from rules.plug.grammar import gettext as _

# An action starts a line. The next three join the line of the entry that raised them: an effect
# adds to its results, a reroll replaces its dice and results, and a block undoes its hit.
Role = Literal["action", "effect", "reroll", "block", "bookkeeping"]

OPPOSITE: dict[Tone, Tone] = {"good": "bad", "bad": "good", "plain": "plain"}


@dataclass(frozen=True)
class Party:
    ids: frozenset[str] = frozenset()

    def tone(self, own: Tone, actor: str, against: str = "") -> Tone:
        """`own` is how it went for `actor`. An NPC may be friend or foe, so has no tone alone."""
        if against in self.ids:
            return OPPOSITE[own]
        return own if actor in self.ids else "plain"


@dataclass(frozen=True)
class Result:
    text: str
    tone: Tone = "plain"
    about: Facts | None = None  # whom it describes, if the text names nobody

    def on_line_of(self, subject: str) -> "Result":
        """Names whom it describes, unless the line is about them already."""
        if self.about is None or self.about["id"] == subject:
            return self
        return Result(f"{self.about['name']}: {self.text}", self.tone)


@dataclass(frozen=True)
class Gist:
    outcome: str = ""  # the card's, as the party would put it
    tone: Tone = "plain"
    results: tuple[Result, ...] = ()  # what its line says, before any wounds
    role: Role = "action"
    subject: str = ""  # the character whom the line is about, and need not name again
    rival_tones: tuple[Tone, ...] = ()

    def toned(self, card: Card) -> Card:
        tones: Sequence[Tone] = self.rival_tones or ["plain" for _rival in card.rivals]
        rivals = (replace(each, tone=tone) for each, tone in zip(card.rivals, tones, strict=True))
        return replace(card, tone=self.tone, rivals=tuple(rivals))


def plain_gist(card: Card, tone: Tone, subject: str, role: Role = "action") -> Gist:
    """Its line gives the outcome. With none, an effect gives its title and an action its notes."""
    words: tuple[str, ...] = (card.outcome,) if card.outcome else ()
    if not (words or card.wounded):
        words = card.notes if role in ("action", "bookkeeping") else (card.title,)
    return Gist(card.outcome, tone, tuple(Result(each, tone) for each in words), role, subject)


def attack_gist(
    reading: CardInput, party: Party, victim: Facts, *, hit: bool, critical: bool = False
) -> Gist:
    if victim["id"] not in party.ids:
        words = _("Critical hit") if critical else _("Hit") if hit else _("Miss")
    elif hit:
        words = (_("%(name)s is critically hit") if critical else _("%(name)s is hit")) % victim
    else:
        words = _("Misses %(name)s") % victim
    tone = party.tone("good" if hit else "bad", reading.actor_id, victim["id"])
    return Gist(words, tone, (Result(words, tone),), subject=victim["id"])


def wound_results(card: Card, party: Party) -> Iterator[Result]:
    for hurt in card.wounded:
        tone = party.tone("good" if hurt.wound.treated else "bad", hurt.victim)
        yield Result(hurt.wound.label, tone, {"id": hurt.victim, "name": hurt.name})
