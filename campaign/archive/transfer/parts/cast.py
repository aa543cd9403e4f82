"""Seats, characters and sheets."""

from collections.abc import Iterable, Mapping
from typing import Any
from uuid import UUID, uuid4

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db.models import Q, QuerySet

from campaign.archive.transfer import artwork, records
from campaign.archive.transfer.container import CHARACTERS, MEMBERS, decode
from campaign.archive.transfer.export_state import Departure, batches
from campaign.archive.transfer.faults import agrees, by_the_rules, within
from campaign.archive.transfer.import_index import Census
from campaign.archive.transfer.import_state import Arrival
from campaign.archive.transfer.parts.base import Part
from campaign.archive.transfer.redrawing import one_line
from campaign.pace.models import StandingOrders
from campaign.play.models import Armoury
from campaign.table.models import Character, Member
from campaign.threads.actions import portraits
from rules.engine import Actor, Text
from sheets.models import Sheet, SheetRevision, WoundDescription

Fields = Iterable[Mapping[str, Any]]


def portrait_name(character: UUID) -> str:
    return f"portraits/{character}.webp"


class Members(Part[records.Member]):
    name, record, model = MEMBERS, records.Member, Member
    own = ("name", "merged_into")

    def own_fields(self, rows: list[Member], departure: Departure) -> Fields:
        names = dict(departure.campaign.members.seated().values_list("pk", "user__name"))
        for seat in rows:
            heir = seat
            while heir.merged_into:
                heir = heir.merged_into
            if heir is seat:
                yield {"name": names.get(seat.pk, seat.former_name), "merged_into": None}
            else:  # with a name, it could be claimed a second time
                yield {"name": "", "merged_into": heir.uuid}

    def _merged(self, census: Census) -> dict[UUID, UUID]:
        seats = (decode(line, self.record) for _n, line in census.container.lines(self.name))
        return {seat.id: seat.merged_into for seat in seats if seat.merged_into}

    def check(self, record: records.Member, census: Census) -> None:
        agrees(not (record.name and record.merged_into), "merged_into")

    def check_file(self, census: Census) -> None:
        super().check_file(census)
        merged = self._merged(census)
        with within(self.name):
            census.require(Member, merged.values(), "merged_into")
            agrees(merged.keys().isdisjoint(merged.values()), "merged_into")

    def prepare(self, record: records.Member, row: Member, arrival: Arrival) -> None:
        row.former_name = one_line(record.name)

    def write_file(self, arrival: Arrival) -> None:
        super().write_file(arrival)
        for batch in batches(self._merged(arrival.census).items()):
            with arrival.writing():
                for seat, heir in batch:
                    merged = Member.objects.filter(pk=arrival.key(Member, seat))
                    merged.update(merged_into=arrival.key(Member, heir))


class Characters(Part[records.Character]):
    name, record, model = CHARACTERS, records.Character, Character
    own = ("has_portrait", "sheet")

    def own_fields(self, rows: list[Character], departure: Departure) -> Fields:
        sheets = Sheet.objects.in_bulk([row.sheet_id for row in rows])
        for row in rows:
            sheet = sheets[row.sheet_id]
            yield {
                "has_portrait": portrait_name(row.uuid) in departure.files,
                "sheet": records.Sheet(sheet.version, sheet.data),
            }

    def check(self, record: records.Character, census: Census) -> None:
        agrees(not (record.player if record.is_npc else record.alias), "is_npc")
        state = census.sheet(record.sheet.data, "sheet")
        census.sheet_versions[record.id] = record.sheet.version
        if record.status in Character.APPROVED:
            key, retired = str(record.id), record.status == "retired"
            name = Text(record.true_name)
            census.actors[key] = Actor(key, name, not record.is_npc, state, retired)
        if record.has_portrait:
            artwork.read(census.container, portrait_name(record.id), portrait=True)

    def prepare(self, record: records.Character, row: Character, arrival: Arrival) -> None:
        if record.has_portrait:
            picture = artwork.read(arrival.container, portrait_name(record.id), portrait=True)
            row.campaign, row.portrait = arrival.campaign, uuid4()
            default_storage.save(portraits.path_of(row), ContentFile(picture.data))

    def save(self, pairs: list[tuple[records.Character, Any]], arrival: Arrival) -> None:
        system = arrival.campaign.system_key
        sheets = Sheet.objects.bulk_create(
            Sheet(system_key=system, data=record.sheet.data, version=record.sheet.version)
            for record, _row in pairs
        )
        for (record, row), sheet in zip(pairs, sheets, strict=True):
            row.sheet_id = arrival.sheets[record.id] = sheet.pk
        super().save(pairs, arrival)


class _OfSheets(Part[Any]):
    """A sheet has no id, so it is named by its character."""

    own, path = ("character",), "sheet__character__campaign"

    def own_fields(self, rows: list[Any], departure: Departure) -> Fields:
        return ({"character": departure.sheet_owners[row.sheet_id]} for row in rows)

    def check(self, record: Any, census: Census) -> None:
        census.require(Character, [record.character], "character")

    def prepare(self, record: Any, row: Any, arrival: Arrival) -> None:
        row.sheet_id = arrival.sheets[record.character]


class SheetHistory(_OfSheets):
    name, record, model = "sheet_history.jsonl", records.SheetVersion, SheetRevision
    unique = ("character", "version")

    def rows(self, departure: Departure) -> QuerySet[Any]:
        cast = departure.campaign.characters.values("sheet")
        armoury = Armoury.objects.filter(campaign=departure.campaign).values("sheet")
        return SheetRevision.objects.filter(Q(sheet__in=cast) | Q(sheet__in=armoury))

    def check(self, record: records.SheetVersion, census: Census) -> None:
        super().check(record, census)
        agrees(record.character in census.sheet_versions, "character")
        agrees(record.version <= census.sheet_versions[record.character], "version")
        with by_the_rules("data"):
            census.system.engine.load_sheet(record.data)


class Wounds(_OfSheets):
    name, record, model = "wounds.jsonl", records.WoundDescription, WoundDescription


class Orders(Part[records.StandingOrders]):
    name, record, model = "standing_orders.jsonl", records.StandingOrders, StandingOrders
    path, unique = "character__campaign", ("character",)
