"""Resolutions and intentions."""

from django.utils.translation import gettext as _

from campaign.archive.transfer import records
from campaign.archive.transfer.faults import agrees, by_the_rules, damaged, repeated
from campaign.archive.transfer.import_index import Census
from campaign.archive.transfer.import_state import Arrival
from campaign.archive.transfer.parts.base import Part
from campaign.play.models import ROLLED, Intention, Question, Remark, Resolution
from campaign.play.questions import MOOT
from rules.engine import Choice


def _is_choice(item: records.Task, census: Census, field: str) -> bool:
    with by_the_rules(field):
        task = census.system.engine.load_task(item.task)
        if isinstance(task, Choice):
            census.system.wording.question(task.code, "")
            agrees(task.about in census.actors, field)
    return isinstance(task, Choice)


class Resolutions(Part[records.Resolution]):
    name, record, model = "resolutions.jsonl", records.Resolution, Resolution
    unique = ("post",)

    def check(self, record: records.Resolution, census: Census) -> None:
        census.resolved.add(record.post.int)
        for item in record.agenda:
            _is_choice(item, census, "agenda")


class Questions(Part[records.Question]):
    name, record, model = "questions.jsonl", records.Question, Question
    path = "resolution__campaign"

    def check(self, record: records.Question, census: Census) -> None:
        agrees(_is_choice(record.item, census, "item"), "item")
        endings = bool(record.answered_by) + bool(record.reason)
        unexplained = census.container.manifest.candil_archive == 1 and not endings
        agrees(endings == bool(record.closed_at) or unexplained, "closed_at")
        if record.asked_at and not record.closed_at:
            asked = (record.character.int, record.item.task["choice"])
            if asked in census.asked:
                raise repeated("character, item")
            census.asked.add(asked)

    def prepare(self, record: records.Question, row: Question, arrival: Arrival) -> None:
        row.kind = record.item.task["choice"]
        if row.closed_at and not (row.answered_by_id or row.reason):
            row.reason = MOOT  # until `old_questions` finds the reason in the log


class Intentions(Part[records.Intention]):
    name, record, model = "intentions.jsonl", records.Intention, Intention
    unique = ("post",)

    def check(self, record: records.Intention, census: Census) -> None:
        agrees((record.state in ROLLED) == bool(record.resolution), "state")
        if record.state == "sent_back":
            census.unasked.add(record.id.int)


class Remarks(Part[records.Remark]):
    name, record, model = "remarks.jsonl", records.Remark, Remark
    path = "intention__campaign"

    def check(self, record: records.Remark, census: Census) -> None:
        if record.kind == "question":
            census.unasked.discard(record.intention.int)

    def check_file(self, census: Census) -> None:
        super().check_file(census)
        if census.unasked:
            raise damaged(self.name, _("an intention that was sent back has no question"))
