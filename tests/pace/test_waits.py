from datetime import timedelta

import pytest

from campaign.pace.actions import passing, timing
from campaign.play.actions import characters, posting, resolving
from campaign.table.errors import ActionError
from campaign.threads import actions as threads
from campaign.threads.actions import scenes
from campaign.threads.actions.reveal import reveal_scene
from campaign.threads.models import EVERYONE, GMS, Recipients, Voice
from tests.support import archives
from tests.support.cast import sheet
from tests.support.desk import declare
from tests.support.pacing import START, awaited, narrate, resolve, run_out, say, state, tick


def since(cast, character, role="spectator"):
    return (state(cast, role).of(character).since - START) / timedelta(hours=1)


def test_the_gm_asks_each_character_answers_and_then_the_gm_is_awaited(cast, later):
    assert awaited(cast) == ["Inés", "Tomás"]
    later(hours=1)
    say(cast, cast.ines)
    assert awaited(cast) == ["Tomás"]
    later(hours=1)
    say(cast, cast.tomas)
    assert (awaited(cast), since(cast, None)) == (["GM"], 2)
    later(hours=1)
    narrate(cast)
    assert (awaited(cast), since(cast, cast.ines)) == (["Inés", "Tomás"], 3)


def test_more_posts_from_the_gm_do_not_start_the_wait_again(cast, later):
    later(hours=5)
    narrate(cast)
    assert since(cast, cast.tomas) == 0


def test_talk_out_of_character_neither_asks_nor_answers(cast):
    say(cast, cast.ines)
    posting.publish(cast.ben, cast.scene, "Back soon.", Voice.OOC)
    posting.publish(cast.gm, cast.scene, "No hurry.", Voice.OOC)
    assert awaited(cast) == ["Tomás"]


def test_a_player_whose_intention_waits_is_awaited_only_from_its_resolution(cast, later):
    first, second = cast.declare(), cast.declare(character=cast.tomas, skill="")
    assert awaited(cast) == ["GM"]
    later(hours=1)
    resolve(cast, first)
    assert awaited(cast) == ["Inés", "GM"]
    later(hours=70)
    resolve(cast, second)
    assert (since(cast, cast.ines), since(cast, cast.tomas)) == (1, 71)


def test_an_intention_sent_back_awaits_its_player_until_they_answer(cast, later):
    intention = cast.declare()
    later(hours=2)
    resolving.send_back(cast.gm, intention, intention.version, "With what?")
    assert (awaited(cast), since(cast, cast.ines)) == (["Inés", "Tomás"], 2)
    assert "has a question to answer" in cast.browser("ben").get(cast.scene).texts("#waiting")[0]
    posting.answer(cast.ana, intention, "My shoulder.")
    assert awaited(cast) == ["Tomás", "GM"]


def test_a_player_passes_in_one_tap_until_the_gm_writes_again(cast):
    page = cast.browser("ana").get(cast.scene)
    assert page.texts("#waiting button") == ["Pass (Inés)"]
    page = page.press("Pass (Inés)")
    assert page.texts("#waiting li b") == ["Tomás"]
    assert "Inés passes." in cast.browser("spectator").get(cast.scene).text
    narrate(cast)
    assert awaited(cast) == ["Inés", "Tomás"]
    assert state(cast).passes == []


def test_an_old_page_cannot_pass_on_a_post_that_it_did_not_show(cast, later):
    page = cast.browser("ana").get(cast.scene)
    say(cast, cast.ines)
    later(hours=1)
    narrate(cast)
    assert "has changed" in page.press("Pass (Inés)").text
    assert "Inés" in awaited(cast)


def test_only_their_player_or_a_gm_passes_for_a_character(cast):
    with pytest.raises(ActionError, match="You do not play Inés"):
        passing.pass_turn(cast.ben, cast.scene, cast.ines)
    passing.pass_turn(cast.gm, cast.scene, cast.ines)
    assert awaited(cast) == ["Tomás"]


def test_private_posts_change_nothing_that_the_others_see(cast, later):
    say(cast, cast.ines)
    before = state(cast, "ben")
    later(hours=1)
    narrate(cast, "A whisper.", Recipients.of(cast.ines))
    assert awaited(cast, "ana") == awaited(cast, "gm") == ["Inés", "Tomás"]
    assert state(cast, "ben") == before
    passing.pass_turn(cast.ana, cast.scene, cast.ines)
    assert awaited(cast, "ana") == ["Tomás"]
    assert state(cast, "ben") == before
    secret = posting.Declaration("pocket the key")
    posting.publish(cast.ana, cast.scene, "", cast.ines, secret, Recipients.of())
    assert awaited(cast, "gm") == ["Tomás", "GM"]
    assert state(cast, "ben") == before


def test_a_private_post_does_not_answer_one_for_the_whole_scene(cast):
    say(cast, cast.ines, circle=Recipients.of())
    assert awaited(cast, "ana") == awaited(cast, "ben") == ["Inés", "Tomás"]


def test_a_scene_for_part_of_the_group_awaits_only_them(cast):
    cellar = threads.open_scene(cast.gm, "The cellar", "Dark.", Recipients.of(cast.tomas))
    assert awaited(cast, "gm", cellar) == ["Tomás"]


@pytest.fixture
def solo(cast):
    timing.set_pace(cast.gm, 24)
    passing.set_standing_orders(cast.ben, cast.tomas, "Keep to the wall.")
    return scenes.open_scene(cast.gm, "The loft", "Dust.", Recipients.of(cast.ines))


@pytest.mark.parametrize("button", ["Reveal to everyone", "Reveal to selected"])
def test_reading_a_revealed_scene_is_not_taking_part_in_it(cast, solo, later, button):
    page = cast.browser("gm").get(cast.url("reveal_scene", solo))
    page.press(button, {"to": cast.tomas.uuid})
    narrate(cast, circle=Recipients.of(cast.tomas), scene=solo)
    assert awaited(cast, "ben", solo) == ["Inés"]
    assert "Tomás" not in cast.browser("gm").get(solo).texts("#side")[0]
    tick()
    run_out(later, hours=24)
    tick()
    assert not solo.posts.filter(character=cast.tomas).exists()
    say(cast, cast.tomas, scene=solo)
    narrate(cast, scene=solo)
    assert awaited(cast, "ben", solo) == ["Inés", "Tomás"]


def test_someone_who_is_added_to_a_revealed_scene_takes_part(cast, solo):
    mar = characters.pregenerate(cast.gm, "Mar", sheet(), cast.seat("Mar", "player"))
    reveal_scene(cast.gm, solo, Recipients.of(cast.tomas))
    scenes.set_audience(cast.gm, solo, Recipients.of(cast.ines, cast.tomas, mar))
    assert awaited(cast, "gm", solo) == ["Inés", "Mar"]


def test_a_revealed_scene_keeps_its_cast_through_an_archive(cast, solo, tmp_path):
    reveal_scene(cast.gm, solo, EVERYONE)
    copy = archives.copied(cast.campaign, cast.outsider, tmp_path)
    cast.gm = archives.claim_seats(copy, cast.campaign)
    assert awaited(cast, "gm", copy.scenes.get(uuid=solo.uuid)) == ["Inés"]


def test_a_prepared_scene_awaits_those_to_whom_it_is_first_shown(cast):
    scene = scenes.open_scene(cast.gm, "The loft", "Dust.", GMS)
    reveal_scene(cast.gm, scene, EVERYONE)
    assert awaited(cast, "gm", scene) == ["Inés", "Tomás"]


def test_a_party_that_splits_is_awaited_where_each_has_written(cast, later):
    later(hours=1)
    north, south = (threads.open_scene(cast.gm, name, "A road.") for name in ("North", "South"))
    later(hours=1)
    say(cast, cast.ines, scene=north)
    say(cast, cast.tomas, scene=south)
    assert awaited(cast) == []
    narrate(cast, scene=north)
    assert (awaited(cast, scene=north), awaited(cast, scene=south)) == (["Inés"], ["GM"])
    timing.set_scene_timing(cast.gm, north, cast=[cast.tomas])
    assert awaited(cast, scene=north) == ["Tomás"]


def test_a_newcomer_is_awaited_from_the_next_post_and_a_character_with_no_player_never(cast, later):
    later(hours=1)
    characters.pregenerate(cast.gm, "Marta", sheet(), cast.seat("Mar", "player"))
    characters.pregenerate(cast.gm, "Spare", sheet(), None)
    assert awaited(cast) == ["Inés", "Tomás"]
    later(hours=1)
    narrate(cast)
    assert awaited(cast) == ["Inés", "Tomás", "Marta"]


def test_in_an_encounter_talk_is_no_declaration_and_a_pass_lasts_the_round(fight):
    say(fight, fight.ines)
    assert awaited(fight) == ["Inés", "Tomás"]
    passing.pass_turn(fight.ana, fight.scene, fight.ines)
    declare(fight, "ben", "dodge")
    assert awaited(fight) == ["GM"]
    page = fight.browser("spectator").get(fight.scene)
    assert page.texts(".tracker li") == ["Tomás ✓ has declared", "Inés passes"]
    desk = fight.browser("gm").get("/queue/").press("Resolve round")
    desk.press("Finish and next", {"narration": "They circle."})
    assert (state(fight).round, awaited(fight)) == (2, ["Inés", "Tomás"])


def test_home_says_where_the_reader_is_awaited(cast):
    assert "Post as Inés, or pass" in cast.browser("ana").get("/").texts("#awaited")[0]
    say(cast, cast.ines)
    say(cast, cast.tomas)
    assert cast.browser("ana").get("/").texts("#awaited") == []
    assert "Everyone has answered you" in cast.browser("gm").get("/").texts("#awaited")[0]
