"""Questions as the first release stored them, by way of an archive and of the migration."""

from pathlib import Path

import pytest
from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor

from campaign.archive.transfer.importing import import_archive
from campaign.play.models import Question
from campaign.table.errors import ActionError
from tests.support import archives
from tests.support.cast import user
from tests.support.visitor import Visitor

pytestmark = pytest.mark.usefixtures("folders")

FIXTURES = Path(__file__).with_name("version_1")
STATES = {
    "d100": [
        ("Inés", "breakdown", "replaced"),  # hidden by Calm, until she broke again
        ("Inés", "breakdown", "asked"),
        ("Tomás", "breakdown", "calm"),
    ],
    "two_d20": [
        ("Inés", "reroll", "Ana"),  # whose answer was voided, so that it was asked again
        ("Inés", "reroll", "Gala"),
        ("Inés", "reroll", "mended"),
        ("Inés", "reroll", "asked"),
        ("Inés", "reroll", "waiting"),
        ("Inés", "reroll_damage", "victim_lost"),
        ("Tomás", "death", "moot"),  # stabilised, its post finished, and then dying again
        ("Tomás", "death", "asked"),
        ("Tomás", "death", "repeated"),
        ("Tomás", "death", "repeated"),
    ],
}


def states(campaign):
    return [
        (
            each.character.name,
            each.kind,
            str(each.answered_by or each.reason or ("asked" if each.asked_at else "waiting")),
        )
        for each in Question.objects.filter(resolution__campaign=campaign).order_by("pk")
    ]


def imported(system):
    return import_archive(FIXTURES / f"questions_{system}.zip", user(f"Kim-{system}")).campaign


@pytest.mark.django_db
@pytest.mark.parametrize("system", STATES)
def test_an_archive_of_version_1_gives_each_question_its_state_and_version_2_keeps_it(
    system, tmp_path
):
    campaign = imported(system)
    gm = campaign.members.seated().get()
    assert states(campaign) == STATES[system]
    assert states(archives.copied(campaign, gm.user, tmp_path)) == STATES[system]
    page = Visitor(gm.user).get(campaign.scenes.get())
    asked = sum(state == "asked" for *_, state in STATES[system])
    assert len(page.texts("#table .choice")) == asked
    assert len(page.texts(".question-note")) == len(STATES[system]) - asked


@pytest.mark.django_db(transaction=True)
def test_the_migration_gives_each_question_its_state():
    campaigns = {system: imported(system) for system in STATES}
    released = [("play", "0001_initial")]
    try:
        old = MigrationExecutor(connection).migrate(released).apps.get_model("play", "Question")
        for system in STATES:
            for record in archives.contents(FIXTURES / f"questions_{system}.zip")[
                "questions.jsonl"
            ]:
                old.objects.filter(uuid=record["id"]).update(closed_at=record["closed_at"])
        assert old.objects.filter(closed_at=None).count() == 10
    finally:
        call_command("migrate", verbosity=0)
    assert {system: states(campaign) for system, campaign in campaigns.items()} == STATES


@pytest.mark.django_db
@pytest.mark.parametrize(
    ("place", "change", "cause"),
    [
        (4, {"asked_at": "2026-01-01T00:00:00Z"}, "the same “character, item”"),
        (3, {"reason": "moot"}, "“closed_at”"),
        (0, {"reason": "moot"}, "“closed_at”"),
        (0, {"answered_by": None}, "“closed_at”"),
    ],
)
def test_an_archive_whose_questions_contradict_themselves_is_refused(
    place, change, cause, tmp_path
):
    keeper = user("Lou")
    archives.copied(imported("two_d20"), keeper, tmp_path)
    files = archives.contents(tmp_path / "copied.zip")
    files["questions.jsonl"][place] |= change
    with pytest.raises(ActionError, match=cause):
        import_archive(archives.packed(files, tmp_path / "bad.zip"), keeper, may_copy=True)
