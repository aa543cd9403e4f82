"""Builds and appends log entries. No other module writes new ones."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from datetime import UTC
from functools import partial
from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from campaign.ledger import entropy, format
from campaign.ledger.models import Chain, Entry, Mention, Type, Visibility, Words
from campaign.table import saving
from campaign.table.compiled import compiled
from campaign.table.models import Campaign, Character, Member
from campaign.threads.models import Post
from rules import codec
from rules.engine import Dice, Facts

Encoded = tuple[bytes, list[Words]]  # a layer's bytes, and the text rows that it holds as hashes


@dataclass(frozen=True)
class Heading:
    """The parts of an entry that are fixed before its dice are rolled."""

    type: str
    kind: str
    by: Member
    actor: Facts | None = None
    characters: Collection[Character] = ()
    post: Post | None = None
    intentions: Collection[Facts] = ()
    modifiers: Collection[object] = ()
    attempt: int = 1
    override: Facts | None = None
    sealed: bool = False
    secret: bool = False
    refers: int | None = None
    # A mend is exactly as visible as the entry that it mends, whoever can read the post by now.
    inherited: Visibility | None = None

    @property
    def visibility(self) -> Visibility:
        if self.inherited:
            return self.inherited
        if self.secret:
            return Visibility.SECRET
        if self.post and self.post.is_private:
            return Visibility.PRIVATE
        return Visibility.SEALED if self.sealed else Visibility.OPEN


@dataclass(frozen=True)
class Content:
    outcome: str = ""
    summary: Facts = field(default_factory=dict)
    detail: Facts = field(default_factory=dict)
    effects: Facts = field(default_factory=dict)
    changes: Collection[Facts] = ()
    reused: Collection[Facts] = ()  # for a correction, the dice of the original roll


@transaction.atomic
def start(gm: Member) -> Entry:
    """Writes entry 0, whose hash identifies the chain."""
    campaign = gm.campaign
    Chain.objects.create(campaign=campaign, next_secret=entropy.new_secret().hex())
    facts = {"campaign": campaign.uuid, "open_dice": campaign.open_dice}
    return append(Heading(Type.START, "start", gm), Content(summary=facts))


@compiled
def _locked(campaign: Campaign) -> QuerySet[Chain]:
    return Chain.objects.select_for_update().filter(campaign=campaign)


@transaction.atomic
def append(heading: Heading, content: Content | Callable[[Dice], Content]) -> Entry:
    """Writes the next entry, with dice drawn from the secret that the last one committed to.

    The secret is spent only if the transaction commits. So the caller must show nobody the dice,
    nor anything that follows from them, until then.
    """
    [chain] = _locked(heading.by.campaign)
    entry, words = draw_up(chain, heading, content)
    saving.insert(entry, *words, *(Mention(entry=entry, character=c) for c in heading.characters))
    saving.update(chain, "length", "head", "next_secret")
    return entry


def encoded_effects(content: Content) -> Encoded:
    """Encodes Effects. They do not depend on the chain, so this can run before taking the lock."""
    return _encoded("effects", {"facts": content.effects, "changes": list(content.changes)})


def draw_up(
    chain: Chain,
    heading: Heading,
    content: Content | Callable[[Dice], Content],
    effects: Encoded | None = None,
) -> tuple[Entry, list[Words]]:
    """Builds the next entry and advances `chain`, without saving either."""
    campaign = heading.by.campaign
    secret, next_secret = bytes.fromhex(chain.next_secret), entropy.new_secret()
    dice = format.DerivedDice(secret)
    if callable(content):
        content = content(dice)
    entry = Entry(
        campaign=campaign,
        number=chain.length,
        created_at=timezone.now().replace(microsecond=0),
        type=heading.type,
        visibility=heading.visibility,
        refers=heading.refers,
        post=heading.post,
        kind=heading.kind,
        outcome=content.outcome,
    )
    header = {
        "format": format.VERSION,
        "number": entry.number,
        "time": entry.created_at.astimezone(UTC).strftime("%Y-%m-%dT%H:%M:%SZ"),
        "type": str(entry.type),
        "visibility": str(entry.visibility),
        "refers": entry.refers,
        "previous": chain.head or None,
        "next_secret": format.sha256(next_secret),
    }
    words: list[Words] = []
    plain = _layers(campaign, heading, content, secret, dice)
    layers = {name: _encoded(name, layer) for name, layer in plain.items()}
    layers["effects"] = effects or encoded_effects(content)
    for name, (encoded, said) in layers.items():
        salt = entropy.new_salt() if name == "effects" else format.derived_salt(secret, name)
        for each in said:
            each.entry = entry
        words += said
        header[name] = format.commitment(salt, encoded)
        setattr(entry, name, encoded.decode())
        setattr(entry, f"{name}_salt", salt.hex())
    entry.header = format.canonical(header).decode()
    entry.hash = format.sha256(entry.header.encode())
    chain.length, chain.head, chain.next_secret = entry.number + 1, entry.hash, next_secret.hex()
    return entry, words


def _layers(
    campaign: Campaign, heading: Heading, content: Content, secret: bytes, dice: format.DerivedDice
) -> dict[str, Any]:
    system = campaign.system
    return {
        "summary": {
            "kind": heading.kind,
            "by": heading.by.uuid,
            "post": heading.post and heading.post.uuid,
            "intentions": list(heading.intentions),
            "actor": heading.actor,
            "modifiers": list(heading.modifiers),
            "attempt": heading.attempt,
            "override": heading.override,
            "sealed": heading.sealed,
            "outcome": content.outcome,
            "facts": content.summary,
        },
        "detail": {
            "secret": secret.hex(),
            "system": {"key": system.key, "version": system.version, "house": campaign.house},
            "dice": dice.thrown,
            **({"reused": list(content.reused)} if content.reused else {}),
            "facts": content.detail,
        },
    }


def _encoded(name: str, layer: object) -> Encoded:
    words: list[Words] = []
    keep = partial(_keep_apart, words, name)
    return format.canonical(format.without_text(codec.encode(layer), keep)), words


def _keep_apart(words: list[Words], layer: str, text: str) -> str:
    salt = entropy.new_salt()
    digest = format.commitment(salt, text.encode())
    words.append(Words(layer=layer, digest=digest, salt=salt.hex(), text=text))
    return digest
