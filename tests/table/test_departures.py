import pytest

from campaign.play.actions import characters, departures
from campaign.table.actions import members
from campaign.table.errors import ActionError
from campaign.table.models import Character, Member
from campaign.threads import actions as threads
from campaign.threads.models import Recipients, Voice
from tests.support.cast import key, sheet
from tests.support.visitor import Visitor


def now(row):
    return type(row).objects.get(pk=row.pk)


def test_leaving_ends_access_and_keeps_the_author(cast):
    intention, ana = cast.declare(), cast.browser("ana")
    threads.write(cast.ana, cast.scene, "Back soon", Voice.OOC)
    page = ana.get(cast.url("members")).follow("Leave campaign")
    assert "The GM takes charge of Inés" in page.text
    assert "You have left The Weir" in page.press("Leave campaign").text
    assert "The Weir" not in ana.get("/").text
    assert {ana.get(place).status for place in (cast.campaign, cast.scene, cast.ines)} == {404}
    assert (now(cast.ines).player, now(intention).state) == (None, "withdrawn")
    gm = cast.browser("gm")
    assert "Ana" in gm.get(cast.scene).texts("article")[-1]
    assert "Former members: Ana" in gm.get(cast.url("members")).text


def test_in_a_public_campaign_they_lose_their_secrets(cast):
    type(cast.campaign).objects.update(is_public=True)
    threads.write(cast.gm, cast.scene, "SECRETO-71", Voice.NARRATOR, Recipients.of(cast.ines))
    ana = cast.browser("ana")
    assert "SECRETO-71" in ana.get(cast.scene).text
    departures.remove(cast.gm, now(cast.ana))
    page = ana.get(cast.scene)
    assert page.status == 200
    assert "SECRETO-71" not in page.html


def test_a_request_in_flight_is_refused(cast):
    departures.remove(cast.gm, now(cast.ana))
    with pytest.raises(ActionError, match="no longer a member"):
        threads.write(cast.ana, cast.scene, "Too late", Voice.OOC)
    with pytest.raises(ActionError, match="not a member"):
        members.change_role(cast.gm, cast.ana, "gm")


def test_the_last_gm_cannot_leave_though_an_empty_seat_was_a_gms(cast):
    members.change_role(cast.gm, cast.ben, "gm")
    link = members.invite(cast.ben, "gm")
    departures.leave(cast.ben)
    assert now(link).revoked_at
    assert not cast.browser("gm").get(cast.url("leave")).soup.select("main form")
    with pytest.raises(ActionError, match="needs a GM"):
        departures.leave(cast.gm)
    with pytest.raises(ActionError, match="needs a GM"):
        members.change_role(cast.gm, cast.gm, "player")


def test_removal_passes_a_character_on_with_its_intention_and_shuts_the_groups_link(cast):
    intention, link = cast.declare(), members.invite(cast.gm, "player")
    page = cast.browser("gm").get(cast.url("remove_member", cast.ana))
    page.press("Remove Ana", {key(cast.ines): str(cast.ben.uuid)})
    assert (now(cast.ines).player, now(intention).state) == (cast.ben, "pending")
    assert "was revoked" in cast.browser("ana").get(link).text
    assert cast.browser("ben").get(cast.url("remove_member", cast.gm)).status == 404


def test_loans_end_both_ways_and_a_lenders_intention_stays(cast):
    Character.objects.filter(pk=cast.ines.pk).update(stand_in=cast.ben)
    Character.objects.filter(pk=cast.tomas.pk).update(stand_in=cast.ana)
    cast.tomas.player = cast.ana
    for_ben = cast.declare(character=cast.tomas)
    departures.leave(cast.ana)
    assert not Character.objects.exclude(stand_in=None).exists()
    assert now(for_ben).state == "pending"


def test_rejoining_gives_back_the_seat_and_what_nobody_took_over(cast):
    user = cast.ana.user
    draft = characters.draft(cast.ana, "Marta", sheet())
    characters.submit(cast.ana, draft)
    departures.leave(cast.ana)
    assert now(draft).status == "draft"
    characters.hand_to(cast.gm, cast.ines, cast.ben)
    again = members.join(user, members.invite(cast.gm, "player"))
    assert (again.pk, again.left_at, again.former_user) == (cast.ana.pk, None, None)
    assert list(again.characters.all()) == [draft]


def test_a_former_gm_rejoins_in_the_invitations_role(cast):
    user = cast.gm.user
    departures.hand_over(cast.gm, cast.ana, None)
    assert members.join(user, members.invite(cast.ana, "spectator")).role == "spectator"


@pytest.mark.parametrize(("then", "status"), [("gm", 200), ("player", 404), ("leave", 404)])
def test_handing_over(cast, then, status):
    gm = cast.browser("gm")
    page = gm.get(cast.url("settings")).follow("Transfer campaign")
    page = page.press("Transfer campaign", {"successor": str(cast.ana.uuid), "then": then})
    assert "Ana is now a GM" in page.text
    assert gm.get(cast.url("settings")).status == status
    assert (now(cast.gm).user is None) == (then == "leave")
    assert cast.browser("ana").get(cast.url("settings")).status == 200


@pytest.fixture
def unclaimed(cast):
    """Ana's seat as an import leaves it."""
    cast.declare()
    threads.write(cast.gm, cast.scene, "SECRETO-71", Voice.NARRATOR, Recipients.of(cast.ines))
    Member.objects.filter(pk=cast.ana.pk).update(user=None, former_name="Anita")
    return now(cast.ana)


def seat_link(cast):
    page = cast.browser("gm").get(cast.url("members")).press("Create link")
    return page.soup.select_one(".seats input[readonly]")["value"].removeprefix("http://testserver")


@pytest.mark.parametrize("role", ["outsider", "spectator", "ben"])
def test_whoever_accepts_a_seats_link_gets_its_posts_and_characters(cast, unclaimed, role):
    link, claimant = seat_link(cast), cast.browser(role)
    seen = cast.browser("ben").get(cast.url("members"))
    assert "Anita" in seen.text
    assert link not in seen.html
    late = cast.browser("ana").get(link)
    claimant.get(link).press("Claim posts and characters")
    owner = now(cast.ines).player
    assert owner.user == getattr(getattr(cast, role), "user", cast.outsider)
    assert (owner.role, owner.posts.filter(character=cast.ines).count()) == ("player", 1)
    assert "SECRETO-71" in claimant.get(cast.scene).text
    assert "Anita" not in cast.browser("gm").get(cast.url("members")).text
    assert "has been used" in late.press("Claim posts and characters").text


def test_a_claimant_who_once_left_ends_with_one_seat(cast, unclaimed):
    user = cast.ben.user
    departures.leave(cast.ben)
    seat = members.join(user, members.invite_to_seat(cast.gm, unclaimed))
    assert set(seat.characters.all()) == {cast.ines, cast.tomas}
    departures.leave(seat)
    assert members.join(user, members.invite(cast.gm, "player")) == cast.ben


def test_a_gm_claims_their_former_self_and_its_link_dies(cast, unclaimed):
    link, gm = seat_link(cast), cast.browser("gm")
    gm.get(cast.url("members")).follow("This was me").press("Claim posts and characters")
    assert (now(cast.ines).player, now(cast.gm).role) == (cast.gm, "gm")
    assert "was revoked" in Visitor().get(link).text


def test_a_seats_link_outlasts_a_handover(cast, unclaimed):
    link = members.invite_to_seat(cast.gm, unclaimed)
    departures.hand_over(cast.gm, cast.ben, None)
    assert members.join(cast.outsider, link) == unclaimed


def test_a_seat_that_someone_left_cannot_be_claimed(cast):
    departures.leave(cast.ana)
    for action in (members.invite_to_seat, members.claim_own):
        with pytest.raises(ActionError):
            action(cast.gm, cast.ana)
