"""A spectator holds no character, whatever they had as a player."""

import pytest

from campaign.archive.transfer.exporting import export
from campaign.archive.transfer.importing import import_archive
from campaign.play.actions import characters, mending
from campaign.play.mending import MendPlan
from campaign.table.actions import members
from campaign.table.errors import ActionError
from campaign.table.models import Member, Viewer
from campaign.table.models.dossiers import Topic
from campaign.threads import actions as threads
from campaign.threads.actions import dossiers
from campaign.threads.models import Recipients
from rules.d100.harm import Harm
from rules.d100.sheet import Cause
from rules.dice import parse
from tests.support.cast import key, sheet, user
from tests.support.pacing import awaited, narrate

DIES = 0


@pytest.fixture
def draft(cast):
    """Ben is now a spectator. He had retired Tomás, and had sent this draft in."""
    draft = characters.draft(cast.ben, "Bruno", sheet())
    characters.submit(cast.ben, draft)
    dossiers.write(cast.ben, cast.tomas, Topic.NOTES, "Dear diary")
    characters.set_retired(cast.gm, cast.tomas, retired=True)
    members.change_role(cast.gm, cast.ben, "spectator")
    return draft


def test_their_characters_do_not_come_into_play(cast, draft):
    with pytest.raises(ActionError, match=r"Ben is a spectator now.*assign Bruno"):
        characters.approve(cast.gm, draft)
    with pytest.raises(ActionError, match=r"Ben is a spectator now.*assign Tomás"):
        characters.set_retired(cast.gm, cast.tomas, retired=False)


def test_they_read_none_of_their_characters_secrets(cast, draft):
    post = narrate(cast, "For him alone.", Recipients.of(cast.tomas))
    scene = threads.open_scene(cast.gm, "The cellar", "Dark.", Recipients.of(cast.tomas))
    ben = cast.browser("ben")
    for hidden in (post, scene, draft):
        assert ben.client.get(hidden.get_absolute_url()).status_code == 404
    assert "Dear diary" not in ben.get(cast.tomas).text


def test_someone_else_can_play_them_and_the_rest_go_back(cast, draft):
    characters.hand_to(cast.gm, draft, cast.ana)
    characters.approve(cast.gm, draft)
    members.change_role(cast.gm, cast.ben, "player")
    characters.set_retired(cast.gm, cast.tomas, retired=False)
    assert Viewer.of(cast.ben).plays == [cast.tomas.pk]


def test_a_death_undone_does_not_make_them_play(cast):
    cast.finish(cast.choose(cast.roll(Harm(key(cast.tomas), parse("500"), Cause.FALL)), DIES))
    members.change_role(cast.gm, cast.ben, "spectator")
    mending.mend(cast.gm, cast.entries.get(kind="harm"), MendPlan.void, "A dream")
    narrate(cast)
    cast.tomas.refresh_from_db()
    assert (cast.tomas.status, cast.tomas.player, awaited(cast)) == ("active", None, ["Inés"])


def test_an_archive_gives_a_spectator_no_character(cast, tmp_path):
    cast.ines.stand_in = cast.ben
    cast.ines.save()
    Member.objects.filter(pk=cast.ben.pk).update(role="spectator")
    export(cast.campaign, tmp_path / "weir.zip")
    copy = import_archive(tmp_path / "weir.zip", user("Kim"), may_copy=True).campaign
    seat = copy.members.get(uuid=cast.ben.uuid)
    ben = members.join(cast.ben.user, members.invite_to_seat(copy.members.seated().get(), seat))
    assert Viewer.of(ben).plays == []
