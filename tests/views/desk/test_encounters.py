import pytest

from campaign.play.models import Intention, Resolution
from rules.d100.initiative import Initiative
from tests.support.cast import key
from tests.support.declaring import send
from tests.support.desk import declare, error, fill, free_roll, orders


def scene(cast, role="ana"):
    return cast.browser(role).get(cast.scene)


def last_cards(cast):
    post = scene(cast).with_cards().soup.select(".post")[-1]
    return [" ".join(card.get_text(" ").split()[1:]) for card in post.select(".card")]


def titles(cast):
    return [
        " ".join(t.get_text().split())
        for t in scene(cast).with_cards().soup.select(".post")[-1].select(".card-title")
    ]


@pytest.fixture
def fight(cast, dice):
    """Tomás, then the stranger, then Inés."""
    dice.load(cast.gm, [(100, 10), (100, 60)])
    cast.finish(cast.roll(Initiative((key(cast.ines), key(cast.tomas)))))
    dice.load(cast.gm, 30)
    cast.finish(cast.roll(Initiative((key(cast.npc),))))
    return cast


def test_a_fight_is_started_from_the_desk_with_surprise(cast, dice):
    dice.load(cast.gm, [(100, 50), (100, 90)])
    both = [key(cast.ines), key(cast.npc)]
    fill(free_roll(cast), "fight", "Roll initiative", actors=both, surprised=key(cast.ines))
    assert scene(cast, "spectator").texts(".tracker li") == [
        "The stranger",
        "Inés Surprised",
    ]
    assert "taken by surprise" in error(declare(cast, "ana", "dodge"))


def test_everyone_sees_the_order_and_whose_move_is_awaited(fight):
    assert scene(fight).texts("#waiting li b") == ["Inés", "Tomás"]
    declare(fight, "ben", "dodge")
    assert scene(fight).texts(".tracker li") == [
        "Tomás ✓ has declared",
        "The stranger",
        "Inés",
    ]
    declare(fight, "ana", "fire:f1:shots2", fight.npc)
    assert scene(fight, "spectator").texts("#waiting li b") == ["The GM"]
    assert "Fire Pistol: 2 shots → The stranger" in scene(fight, "ben").text


def test_a_round_is_resolved_in_order_into_one_post(fight, dice):
    declare(fight, "ben", "dodge")
    declare(fight, "ana", "fire:f1:shots2", fight.npc)
    dice.load(fight.gm, None, 20, 9, 12, 80)
    desk = fight.browser("gm").get("/queue/")
    desk = desk.press("Resolve round", orders((fight.npc, "victim", key(fight.tomas))))
    assert "The queue is empty" in desk.press("Finish and next", {"narration": "Smoke."}).text

    assert titles(fight) == [
        "Round 1",
        "The stranger shoots at Tomás · Pistol",
        "Tomás dodges",
        "Inés shoots at The stranger · Pistol · shot 1 of 2",
        "Inés shoots at The stranger · Pistol · shot 2 of 2",
        "Round 1 ends",
    ]
    assert "Takes half damage Tomás · Light wound" in last_cards(fight)[2]
    assert (fight.state(fight.tomas).taken, fight.state(fight.npc).taken) == (10, 12)
    assert fight.state(fight.ines).firearms["f1"].loaded == 19
    assert set(Intention.objects.values_list("state", flat=True)) == {"resolved"}
    assert scene(fight).texts(".tracker h3") == ["Round 2"]


def test_step_by_step_the_gm_can_change_what_is_still_to_come(fight, dice):
    declare(fight, "ana", "fire:f1:single", fight.npc)
    dice.load(fight.gm, None, 90)
    desk = fight.browser("gm").get("/queue/").press("Resolve next turn")
    assert titles(fight) == ["Round 1", "The stranger shoots at Tomás · Pistol"]
    assert desk.texts("#panel .order .who b") == ["Inés"]
    assert desk.soup.select_one(".move [selected]")["value"] == "fire:f1:single"
    desk.press("Resolve next turn", orders((fight.ines, "move", "wait")))
    assert titles(fight)[2:] == ["Inés does nothing", "Round 1 ends"]


def test_a_round_halts_for_a_choice_and_then_goes_on(fight, dice):
    declare(fight, "ana", "strike:m1", fight.npc)
    dice.load(fight.gm, None, 88, None, 90)
    desk = fight.browser("gm").get("/queue/").press("Resolve round")
    assert "missed with doubles" in desk.text
    assert len(titles(fight)) == 2
    desk.press("The stranger’s weapon jams").press("Finish and next")
    assert titles(fight)[2:] == [
        "The stranger’s weapon jams",
        "Inés attacks The stranger · Axe",
        "Round 1 ends",
    ]
    assert free_roll(fight).soup.select(".move [selected]")[1]["value"] == "unjam:f1"


def test_a_round_halts_at_something_else_so_that_the_gm_can_roll_for_it(fight):
    assert "Describe what" in declare(fight, "ben", "other").text
    declare(fight, "ben", "other", words="bar the door")
    desk = fight.browser("gm").get("/queue/")
    desk = desk.press("Resolve round", orders((fight.npc, "move", "wait")))
    assert titles(fight) == ["Round 1", "Tomás does something else"]
    desk = fill(desk, "check", "Roll", ability="athletics")
    desk.press("Resolve round")
    assert titles(fight)[2:] == ["Tomás · Athletics", "Round 1 ends"]


def test_declaring_again_changes_the_same_post(fight):
    declare(fight, "ana", "dodge")
    declare(fight, "ana", "unarmed", fight.npc)
    assert Intention.objects.get().text == "Strike unarmed → The stranger"


def test_a_declaration_made_since_the_gm_loaded_the_round_stops_it(fight):
    declare(fight, "ben", "dodge")
    desk = fight.browser("gm").get("/queue/")
    declare(fight, "ana", "unarmed", fight.npc)
    before = fight.entries.count()
    desk = desk.press("Resolve round", {"narration": "Kept."})
    assert "Inés’s declaration has changed" in error(desk)
    assert fight.entries.count() == before
    assert desk.soup.select(".move [selected]")[2]["value"] == "unarmed"
    assert desk.texts("[name=narration]") == ["Kept."]


def test_two_gms_cannot_both_resolve_one_round(fight):
    first, second = free_roll(fight), free_roll(fight)
    first.press("Resolve round", orders((fight.npc, "move", "wait")))
    assert "has changed" in error(second.press("Resolve round"))
    assert scene(fight).texts(".tracker h3") == ["Round 2"]


def test_an_impossible_declaration_is_refused_with_its_rule_and_the_text_is_kept(fight):
    edit = fight.browser("gm").get(fight.url("edit_character", fight.ines))
    edit.press("Save", {"sheet-firearm-f1-loaded": "1", "reason": "spent"})
    page = send(scene(fight), {"plan-move": "fire:f1:shots3", "body": "She aims."})
    assert "holds 1, and this takes 3" in error(page)
    assert page.texts("[name=body]") == ["She aims."]
    assert not Intention.objects.exists()


def test_attacking_and_defending_at_once_is_refused_and_can_be_overridden(fight, dice):
    both = orders((fight.npc, "guarded", "on"))
    desk = free_roll(fight).press("Resolve round", both)
    assert "nobody can both attack and defend" in error(desk)
    assert not Resolution.objects.filter(finished_at=None).exists()
    dice.load(fight.gm, None, 90)
    desk = desk.press("Resolve round", {"override": "he has two hands"})
    assert not error(desk)
    assert any("he has two hands" in card for card in last_cards(fight))


def test_the_gm_reorders_and_ends_the_fight(fight):
    desk = fill(
        free_roll(fight),
        "reorder",
        "Save turn order",
        **{f"{key(fight.ines)}-place": "1", f"{key(fight.tomas)}-leaves": "on"},
    )
    assert scene(fight).texts(".tracker .who") == ["Inés", "The stranger"]
    fill(desk, "end", "End encounter")
    assert not scene(fight).texts(".tracker")


def test_holding_a_position_loses_lead_when_most_fail(cast, dice):
    both = [key(cast.ines), key(cast.tomas)]
    fill(free_roll(cast), "horde", "Save horde", actors=both, piece="hold", density="2").press(
        "Finish"
    )
    assert scene(cast).texts(".gauge") == ["Lead 2 rounds of lead"]
    declare(cast, "ana", "fire:f1:single", "horde")
    dice.load(cast.gm, None, 15)
    cast.browser("gm").get("/queue/").press("Resolve round")
    assert "Hit Not enough to hold the horde off" in last_cards(cast)[1]
    assert scene(cast).texts(".gauge") == ["Lead 1 round of lead"]


def test_crossing_open_ground_tracks_each_character(cast, dice):
    both = [key(cast.ines), key(cast.tomas)]
    fill(free_roll(cast), "horde", "Save horde", actors=both, piece="cross", size="3").press(
        "Finish"
    )
    dice.load(cast.gm, None, 29, 5, 90)
    free_roll(cast).press("Resolve round")
    assert scene(cast).texts(".gauge") == ["Inés 3 rounds to go", "Tomás 2 rounds to go"]


def test_clearing_a_space_counts_head_shots_and_those_finished_off(cast, dice):
    both = [key(cast.ines), key(cast.npc)]
    fill(free_roll(cast), "horde", "Save horde", actors=both, piece="clear", size="2").press(
        "Finish"
    )
    declare(cast, "ana", "finish_off:f1")
    dice.load(cast.gm, None, 40)
    cast.browser("gm").get("/queue/").press("Resolve round").press("Finish and next")
    assert scene(cast).texts(".gauge") == ["Zombies 1 of 2 killed"]
    declare(cast, "ana", "fire:f1:single", "horde", head="on")
    dice.load(cast.gm, None, 5, 90)
    cast.browser("gm").get("/queue/").press("Resolve round")
    assert scene(cast).texts(".gauge") == ["Zombies the way is clear"]
