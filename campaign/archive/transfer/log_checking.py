"""Verifies an archive's log, and that it belongs with the rest."""

import json
from collections.abc import Iterator
from uuid import UUID

import msgspec
from django.utils.translation import gettext as _

from campaign.archive.transfer import records
from campaign.archive.transfer.container import MANIFEST, decode
from campaign.archive.transfer.faults import Flaw, agrees, by_the_rules, newer, unverified, within
from campaign.archive.transfer.import_index import Census
from campaign.archive.transfer.log_records import LOG, MARGINS, Change, Reading
from campaign.ledger import format
from campaign.ledger.disclose import Disclosure, Layer
from campaign.ledger.verify import verify
from campaign.ledger.verify_faults import Fault
from campaign.play import cards, snapshots
from campaign.table.models import Character, Member
from campaign.threads.models import Post
from rules.engine import Step, Table


def check_log(census: Census) -> None:
    manifest = census.container.manifest
    with within(MANIFEST):
        agrees(manifest.lines.get(LOG) == manifest.lines.get(MARGINS), "lines")
    try:
        report = verify(_Checker(census).lines())
    except Fault as fault:
        if fault.code == "format":
            raise newer() from None
        raise unverified(fault) from None
    with within(MANIFEST):
        agrees(report.name == manifest.chain, "chain")
        agrees(report.head == manifest.head, "head")


class _Checker:
    def __init__(self, census: Census) -> None:
        self.census = census
        self.mended: set[int] = set()
        self.opened: set[int] = set()

    def lines(self) -> Iterator[str]:
        """Feeds lines to the verifier, and checks each here once the verifier has passed it."""
        container = self.census.container
        both = zip(container.lines(LOG), container.lines(MARGINS), strict=True)
        for (place, line), (beside, margin) in both:
            yield line.decode(errors="surrogateescape")
            with within(LOG, place):
                entry = self._entry(json.loads(line))
            with within(MARGINS, beside):
                self._margin(decode(margin, records.Margin), entry)

    def _entry(self, record: records.Data) -> Reading:
        census = self.census
        if "effects" not in record:
            raise Flaw(_("the entry lacks the layers that only a GM has"))
        entry = Reading(record)
        summary, header = entry.summary, entry.header
        agrees(1970 <= entry.time.year < 3000, "time")
        agrees(entry.rules.key == census.system.key, "system")
        census.require(Member, [summary.by], "by")
        census.require(Post, [summary.post], "post")
        census.require(Character, [UUID(summary.actor.id)] if summary.actor else [], "actor")
        for numbers, done, field in (
            (entry.mends, self.mended, "mends"),
            (entry.opens, self.opened, "opens"),
        ):
            for number in numbers:
                agrees(0 <= number < entry.number and number not in done, field)
                done.add(number)
        summary_layer, detail, effects = (Layer(**record[name]) for name in format.LAYERS)
        told = Disclosure(record["hash"], header, entry.time, None, summary_layer, detail, effects)
        with by_the_rules("summary"):
            cards.card_of(census.system, told)
        return entry

    def _margin(self, margin: records.Margin, entry: Reading) -> None:
        census, recipe, post = self.census, margin.recipe, entry.summary.post
        agrees(margin.number == entry.number, "number")
        census.require(Character, margin.characters, "characters")
        if recipe is None:
            return
        agrees(post and post.int in census.resolved, "recipe")
        with by_the_rules("recipe"):
            agrees(isinstance(census.system.engine.load_task(recipe.step), Step), "step")
            for task in recipe.then:
                census.system.engine.load_task(task)
            parts = recipe.before.keys() - {snapshots.STAGE, snapshots.WORLD}
            agrees(parts <= census.actors.keys(), "before")
            table = Table({key: census.actors[key] for key in parts})
            snapshots.restored(table, recipe.before, census.system)
            for change in msgspec.convert(recipe.changes, list[Change]):
                agrees(change.path[0] in recipe.before, "changes")
