"""Exports and imports the log. Any column that the hashed layers hold is filled from them."""

import json
from collections import defaultdict
from collections.abc import Iterator
from uuid import UUID

import msgspec

from campaign.archive.transfer import records
from campaign.archive.transfer.container import decode
from campaign.archive.transfer.export_state import Departure, batches
from campaign.archive.transfer.import_state import Arrival
from campaign.archive.transfer.log_records import LOG, MARGINS, Reading
from campaign.archive.transfer.parts.base import by_weight
from campaign.ledger import download, format
from campaign.ledger.models import Entry, Mend, Mention, Opening, Words
from campaign.ledger.verify_json import canonical
from campaign.play.models import PoolChange, Recipe
from campaign.table.models import Character, Viewer
from campaign.threads.models import Post


def lines(departure: Departure) -> Iterator[bytes]:
    """The log as a GM downloads it, so that `candil verify` accepts the file as it is."""
    viewer = Viewer(departure.campaign, None)
    viewer.is_gm = True
    for stretch in download.json_lines(viewer):
        yield from stretch.encode().splitlines()


def margins(departure: Departure) -> Iterator[records.Margin]:
    entries = Entry.objects.filter(campaign=departure.campaign).order_by("number")
    for batch in batches(list(entries.values_list("pk", "number"))):
        keys, named = [key for key, _number in batch], defaultdict(list)
        mentions = Mention.objects.filter(entry__in=keys).order_by("pk")
        for key, character in mentions.values_list("entry", "character"):
            named[key].append(departure.ids[Character][character])
        recipes = {
            each.entry_id: records.Recipe(each.step, each.before, each.changes, each.then)
            for each in Recipe.objects.filter(entry__in=keys)
        }
        for key, number in batch:
            yield records.Margin(number, named[key], recipes.get(key))


def _row(entry: Reading, arrival: Arrival) -> Entry:
    header, record = entry.header, entry.record
    row = Entry(
        campaign=arrival.campaign,
        number=entry.number,
        hash=record["hash"],
        header=canonical(header).decode(),
        created_at=entry.time,
        type=header["type"],
        visibility=header["visibility"],
        refers=header["refers"],
        post_id=arrival.key(Post, entry.summary.post),
        kind=entry.summary.kind,
        outcome=entry.summary.outcome,
    )
    for name in format.LAYERS:
        setattr(row, name, canonical(record[name]["content"]).decode())
        setattr(row, f"{name}_salt", record[name]["salt"])
    return row


class Writer:
    def __init__(self, arrival: Arrival) -> None:
        self.arrival = arrival
        self.keys: list[int] = []  # by number

    def write(self) -> None:
        container = self.arrival.container
        both = zip(container.lines(LOG), container.lines(MARGINS), strict=True)
        weighed = ((len(line) + len(margin), (line, margin)) for (_n, line), (_m, margin) in both)
        for batch in by_weight(weighed):
            entries = [Reading(json.loads(line)) for line, _margin in batch]
            beside = [decode(margin, records.Margin) for _line, margin in batch]
            rows = [_row(entry, self.arrival) for entry in entries]
            with self.arrival.writing():
                Entry.objects.bulk_create(rows)
                self.keys += [row.pk for row in rows]
                self._write_beside(list(zip(entries, beside, strict=True)))

    def _write_beside(self, pairs: list[tuple[Reading, records.Margin]]) -> None:
        words, mentions, recipes, pools, mends, openings = [], [], [], [], [], []
        for entry, margin in pairs:
            key, number, summary = self.keys[entry.number], entry.number, entry.summary
            words += [
                Words(entry_id=key, layer=layer, digest=digest, **kept)
                for layer in format.LAYERS
                for digest, kept in entry.record[layer]["words"].items()
                if "\0" not in kept["text"]  # which PostgreSQL cannot hold
            ]
            named = [*margin.characters, *([UUID(summary.actor.id)] if summary.actor else [])]
            characters = self.arrival.all_keys(Character, named)
            mentions += [Mention(entry_id=key, character_id=each) for each in characters]
            if margin.recipe:
                recipes.append(Recipe(entry_id=key, **msgspec.structs.asdict(margin.recipe)))
            if summary.facts.pools:
                pools.append(PoolChange(entry_id=key))
            mends += [Mend(entry_id=self.keys[each], by=number) for each in entry.mends]
            openings += [Opening(entry_id=self.keys[each], by=number) for each in entry.opens]
        Words.objects.bulk_create(words)
        Mention.objects.bulk_create(mentions)
        Recipe.objects.bulk_create(recipes)
        PoolChange.objects.bulk_create(pools)
        Mend.objects.bulk_create(mends)
        Opening.objects.bulk_create(openings)
