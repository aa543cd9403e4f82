"""Reduces log entries to what one reader may see.

Pages and downloads are built from the result, never from `Entry`.
"""

import json
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, NamedTuple
from uuid import UUID

from django.db.models import Q, QuerySet
from django.utils.translation import gettext as _

from campaign.ledger import format, hidden_rolls
from campaign.ledger.models import Entry, Opening, Type, Words
from campaign.table.models import Viewer
from campaign.table.namesakes import strip_tag
from campaign.threads.models import Audience, Post, Scene

MENDS = (Type.VOID, Type.CORRECT, Type.OVERRIDE)


class WordsRow(NamedTuple):
    """A row of `Words`."""

    entry: int
    layer: str
    digest: str
    salt: str
    text: str


@dataclass(frozen=True)
class Layer:
    salt: str
    content: dict[str, Any]
    words: dict[str, dict[str, str]]
    placeholders: dict[str, str] = field(default_factory=dict)  # shown in place of withheld text

    def read(self) -> dict[str, Any]:
        def find(digest: str) -> str:
            if digest in self.words:
                return self.words[digest]["text"]
            return self.placeholders.get(digest) or _("[removed]")

        layer: dict[str, Any] = format.with_text(self.content, find)
        return layer

    def withhold(self, digest: str) -> None:
        self.words.pop(digest, None)
        self.placeholders[digest] = _("[private]")

    def as_json(self) -> dict[str, Any]:
        return {"salt": self.salt, "content": self.content, "words": self.words}


@dataclass(frozen=True)
class Disclosure:
    hash: str
    header: dict[str, Any]
    created_at: datetime
    post_id: int | None = None
    summary: Layer | None = None
    detail: Layer | None = None
    effects: Layer | None = None
    mended_by: int | None = None
    opened_by: int | None = None
    hidden_around: int | None = None  # see `hidden_rolls`

    def as_json(self) -> dict[str, Any]:
        layers = {name: layer.as_json() for name in format.LAYERS if (layer := getattr(self, name))}
        return {"hash": self.hash, "header": self.header, **layers}


def with_mend_and_opening(entries: QuerySet[Entry]) -> QuerySet[Entry]:
    return entries.select_related("mend", "opening")


def _words(entries: list[int]) -> list[Any]:
    return list(Words.objects.filter(entry__in=entries).values_list(*WordsRow._fields))


def _readable_posts(viewer: Viewer, keys: set[int]) -> list[int]:
    """Returns the keys of the posts whose text the viewer may read.

    Secret rolls with no narration sit in a GM-only post. Once they are opened, their text is
    readable by the audience that the post was meant for.
    """
    posts = Post.objects.filter(pk__in=keys)
    meant = Q(recipients=None) | Q(recipients__in=viewer.plays)
    unwritten = Q(meant, audience=Audience.GMS, body="", scene__in=Scene.objects.visible_to(viewer))
    seen = Q(pk__in=posts.visible_to(viewer).values("pk"))
    return list(posts.filter(seen | unwritten).values_list("pk", flat=True))


def disclose(
    entries: QuerySet[Entry] | list[Entry], viewer: Viewer, *, intentions: bool = True
) -> list[Disclosure]:
    """Returns each entry with only the layers and text that the viewer may see.

    `entries` must come from `Entry.objects.for_reader` or `visible_to`, for the same viewer. A list
    must have been loaded through `with_mend_and_opening`. Without `intentions`, their text is
    withheld from all but GMs, which saves a query.
    """
    loaded = entries if isinstance(entries, list) else list(with_mend_and_opening(entries))
    words = defaultdict(list)
    for row in map(WordsRow._make, _words([entry.pk for entry in loaded if entry.has_summary])):
        words[row.entry].append(row)
    aliases = {}
    if loaded and not viewer.is_gm:
        aliases = {str(c.uuid): c.alias for c in viewer.characters.values() if c.masked}
    around = hidden_rolls.counts(loaded, viewer)
    disclosed = [_disclosure(e, words[e.pk], viewer, aliases, around.get(e.number)) for e in loaded]
    if not viewer.is_gm:
        _withhold_private_posts(disclosed, viewer)
        _withhold_private_intentions(disclosed, viewer, look_up=intentions)
    return disclosed


def _withhold_private_posts(entries: list[Disclosure], viewer: Viewer) -> None:
    """Opening a roll publishes its dice and mends, but its text stays as private as its post."""
    opened = [
        (entry.post_id, layer)
        for entry in entries
        for layer in (entry.summary, entry.detail)
        if layer and entry.post_id and (entry.opened_by or entry.header["type"] in MENDS)
    ]
    if not opened:
        return
    readable = set(_readable_posts(viewer, {post for post, _layer in opened}))
    private = [layer for post, layer in opened if post not in readable]
    known = {str(each.uuid) for each in viewer.known_characters} if private else set()
    for layer in private:
        names = {digest for character, digest in _names(layer.content) if character in known}
        for digest in {*layer.words, *layer.placeholders} - names:
            layer.withhold(digest)


def _withhold_private_intentions(entries: list[Disclosure], viewer: Viewer, look_up: bool) -> None:
    """Shows an intention's text only to readers of its own post, whoever may read the roll."""
    summaries = [entry.summary for entry in entries if entry.summary]
    quoted = [(layer, each) for layer in summaries for each in layer.content["intentions"]]
    readable: set[UUID] = set()
    if quoted and look_up:
        keys = {UUID(intention["id"]) for _layer, intention in quoted}
        posts = Post.objects.visible_to(viewer).filter(intention__uuid__in=keys)
        readable.update(posts.values_list("intention__uuid", flat=True))
    for layer, intention in quoted:
        if UUID(intention["id"]) not in readable:
            layer.withhold(intention["says"]["words"])


def _disclosure(
    entry: Entry,
    said: list[WordsRow],
    viewer: Viewer,
    aliases: Mapping[str, str],
    around: int | None,
) -> Disclosure:
    header = json.loads(entry.header)
    if not entry.has_summary:
        return Disclosure(entry.hash, header, entry.created_at)
    summary = _layer(entry, said, "summary", aliases)
    opening: Opening | None = getattr(entry, "opening", None)
    has_detail = viewer.is_gm or opening or not summary.content["sealed"]
    return Disclosure(
        entry.hash,
        header,
        entry.created_at,
        entry.post_id,
        summary,
        _layer(entry, said, "detail", aliases) if has_detail else None,
        _layer(entry, said, "effects", aliases) if viewer.is_gm else None,
        entry.mend.by if hasattr(entry, "mend") else None,
        opening.by if opening else None,
        around,
    )


def _names(value: Any) -> Iterator[tuple[str, str]]:
    """Yields the id of each character named in a layer, with the hash of the logged name."""
    if isinstance(value, dict):
        if value.keys() == {"id", "name"}:
            yield value["id"], value["name"]["words"]
        value = list(value.values())
    if isinstance(value, list):
        for item in value:
            yield from _names(item)


def _is_alias(logged: Mapping[str, str] | None, alias: str) -> bool:
    return logged is not None and alias in (logged["text"], strip_tag(logged["text"]))


def _layer(entry: Entry, said: list[WordsRow], name: str, aliases: Mapping[str, str]) -> Layer:
    content = json.loads(getattr(entry, name))
    # No trigger protects `Words`, so text that no longer matches its hash counts as struck out.
    words = {
        w.digest: {"salt": w.salt, "text": w.text}
        for w in said
        if w.layer == name and w.digest == format.commitment(bytes.fromhex(w.salt), w.text.encode())
    }
    # An NPC may have been logged under its true name before it was given an alias.
    placeholders = {
        digest: aliases[character]
        for character, digest in (_names(content) if aliases else ())
        if character in aliases and not _is_alias(words.get(digest), aliases[character])
    }
    kept = {digest: text for digest, text in words.items() if digest not in placeholders}
    return Layer(getattr(entry, f"{name}_salt"), content, kept, placeholders)
