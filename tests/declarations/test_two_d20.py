"""A declared action keeps its target and spends until it is carried out or closed."""

from dataclasses import replace

import pytest

from campaign.play.actions import campaigns, characters
from campaign.play.board import Board
from campaign.play.models import Intention
from rules.engine import Text
from rules.two_d20.interludes import AdjustPools
from rules.two_d20.sheet import Ending, Focus, Injury
from rules.two_d20.stage import Place
from rules.two_d20.turns import Arrange
from tests.support.cast import key
from tests.support.crew import PISTOL, d20
from tests.support.declaring import composer, declare_plan, send
from tests.support.desk import error, fill, free_roll

MISS = d20(15, 15, 15)


def amend(crew, character, **changes):
    characters.amend(crew.gm, character, replace(crew.state(character), **changes), "earlier")


def declare(crew, role="ana", **plan):
    return declare_plan(crew, role, **{"words": "So."} | plan)


def queue(crew):
    return crew.browser("gm").get("/queue/")


def place(crew, character):
    return Board(crew.campaign, crew.scene).table.stage.encounter.place(key(character))


def sent(page, button="Roll"):
    return {name: values[0] for name, values in page.filled(button)[1].items() if values}


def reprice(crew, **prices):
    campaigns.configure(crew.gm, campaigns.Settings("The Weir", house_rules=prices))


@pytest.fixture
def fight(crew):
    """Inés is behind cover in the yard, with Tomás. The stranger is in the loft."""
    amend(crew, crew.ines, focuses={"f1": Focus(Text("Pistols"), "fight", 3)})
    places = {key(crew.ines): Place(0, cover=2), key(crew.npc): Place(1)}
    actors = tuple(map(key, (crew.ines, crew.tomas, crew.npc)))
    crew.finish(crew.roll(Arrange(actors, (Text("Yard"), Text("Loft")), places)))
    crew.finish(crew.roll(AdjustPools(Text("a good start"), momentum=3)))
    return crew


def shoot(crew, **more):
    spends = {"bought": "1", "focus": "f1", "reroll": "ask_if_failed"}
    return declare(crew, what="attack:a1", target=key(crew.npc), **spends | more)


def assert_as_declared(crew, desk):
    expected = {
        "action": "attack",
        "attack-actor": key(crew.ines),
        "attack-victim": key(crew.npc),
        "attack-weapon": "a1",
        "attack-bought": "1",
        "attack-focus": "f1",
        "attack-reroll": "ask_if_failed",
    }
    assert expected.items() <= sent(desk).items()
    assert "An attack with Pistol → The stranger" in desk.texts("#panel .declared")[0]
    assert not desk.texts(".difference")


def test_a_move_before_the_attack_drops_nothing(fight):
    shoot(fight)

    assert_as_declared(fight, fill(queue(fight), "move", "Apply", zone="1"))


def test_an_npc_that_goes_early_drops_nothing(fight, dice):
    shoot(fight)
    dice.load(fight.gm, MISS[:2])

    desk = fill(queue(fight), "attack", None, actor=key(fight.npc))
    assert (sent(desk)["attack-victim"], sent(desk)["attack-bought"]) == (key(fight.ines), "")

    assert_as_declared(fight, desk.press("Roll", {"attack-early": "on"}))


def test_a_player_declares_a_move_and_an_attack_in_one_turn(fight, dice):
    assert (
        "Move within Reach of: The stranger" in shoot(fight, beside=key(fight.npc), reroll="").text
    )
    dice.load(fight.gm, None, MISS)

    desk = queue(fight).press("Apply")
    assert place(fight, fight.ines) == Place(1, key(fight.npc), cover=0)
    assert desk.texts(".combatant:has(.awaited) .who button") == ["Tomás"]
    desk = desk.press("Roll")

    assert "Inés pays 1 Momentum for an extra die" in desk.text
    assert "Not as declared" not in desk.text
    assert "The queue is empty" in desk.press("Finish and next").text


def test_a_move_can_come_after_the_action_and_in_a_later_post(fight, dice):
    shoot(fight, zone="Loft", move_after="on", reroll="")
    dice.load(fight.gm, MISS)

    desk = queue(fight).press("Roll").press("Finish and next")

    assert (sent(desk, "Apply")["action"], sent(desk, "Apply")["move-zone"]) == ("move", "1")
    assert "The queue is empty" in desk.press("Apply").press("Finish and next").text
    assert fight.entries.filter(kind="test").count() == 1


def test_an_attack_from_the_encounters_desk_takes_its_declaration_with_it(fight, dice):
    shoot(fight)
    desk = fill(free_roll(fight), "attack", None, actor=key(fight.ines))
    assert_as_declared(fight, desk)

    shoot(fight, bought="2")
    desk = desk.press("Roll")

    assert "Inés’s declaration has changed" in error(desk)
    fill(desk, "attack", "Roll", actor=key(fight.ines))
    assert Intention.objects.get().state == "resolving"
    assert "3 Momentum" in fight.browser("gm").get(fight.scene).with_cards().text


def test_another_test_neither_takes_a_declared_attacks_spends_nor_uses_it_up(fight, dice):
    shoot(fight)
    dice.load(fight.gm, MISS[:2])

    desk = fill(queue(fight), "test", "Roll", attribute="insight", skill="know", free="on")

    assert fight.pools == (3, 4)
    assert_as_declared(fight, desk)


def test_a_dead_target_is_asked_about(fight):
    shoot(fight)
    amend(fight, fight.npc, ending=Ending.DEAD)

    desk = queue(fight).press("Roll")

    assert error(desk) == "Inés’s target, The stranger, is down. What now?"
    assert desk.texts(".declared .fault") == ["The stranger is down. Choose another target."]
    assert sent(desk)["attack-victim"] == ""
    assert not fight.rolls.exists()


def test_a_weapon_that_is_gone_is_named_by_its_field(fight):
    shoot(fight)
    amend(fight, fight.ines, weapons={})

    assert queue(fight).texts(".declared .fault") == [
        "What was chosen under “Action” is no longer available. Choose again."
    ]


def test_a_new_weapon_under_the_declared_ones_key_is_chosen_by_the_gm_and_marked(fight):
    shoot(fight)
    amend(fight, fight.ines, weapons={"a1": replace(PISTOL, name=Text("Shotgun"))})

    desk = queue(fight).press("Roll")

    assert error(desk).startswith("Weapon")
    desk = desk.press("Update odds", {"attack-weapon": "a1"})
    assert desk.texts(".difference") == ["Not as declared. Inés · weapon: Pistol → Shotgun"]


def test_an_old_tab_changes_only_what_its_player_changed(fight):
    shoot(fight)
    old = composer(fight)
    declare(fight, bought="2")

    send(old, {"plan-reroll": "if_failed"})

    plan = Intention.objects.get().plan
    assert (plan["bought"], plan["reroll"], plan["focus"]) == ("2", "if_failed", "f1")


def test_a_page_from_before_the_targets_death_names_the_cause(fight):
    page = fight.browser("ana").get(fight.scene)
    amend(fight, fight.npc, ending=Ending.DEAD)

    plan = {"intention": "So.", "plan-what": "attack:a1", "plan-target": key(fight.npc)}

    assert "The stranger is down. Choose another target." in send(page, plan).text


def test_care_for_someone_unhurt_is_refused_when_declared(crew):
    assert "Tomás has no" in error(declare(crew, what="treat", target=key(crew.tomas)))


def test_care_does_not_pass_to_another_patient(crew):
    for each in (crew.ines, crew.tomas):
        amend(crew, each, injuries={"w1": Injury()})
    declare(crew, what="treat", target=key(crew.tomas))
    amend(crew, crew.tomas, injuries={})

    desk = queue(crew)

    assert "Tomás has no" in desk.texts("#panel .declared .fault")[0]
    assert "Tomás, cannot be chosen for this. What now?" in error(desk.press("Roll"))


def test_a_test_for_two_keeps_the_spends_of_the_one_who_declared(fight, dice):
    declare(fight, bought="1", attribute="agility", skill="fight", focus="f1")
    dice.load(fight.gm, MISS, MISS[:2])

    desk = fill(queue(fight), "test", "Roll", actors=[key(fight.ines), key(fight.tomas)])

    assert fight.pools == (2, 4)
    assert "Pistols" in desk.texts(".card")[0]
    assert "Not as declared" not in desk.text


@pytest.mark.parametrize(
    ("plan", "price", "without", "mark"),
    [
        ({"bought": "2"}, "cost_die_2", {"test-bought": "1"}, "extra dice"),
        ({"question": "1"}, "cost_question", {"test-question": ""}, "spends on a success"),
    ],
)
def test_a_spend_that_lost_its_price_needs_the_gms_choice(fight, plan, price, without, mark):
    declare(fight, attribute="agility", skill="move", **plan)
    reprice(fight, **{price: None})

    desk = queue(fight).press("Roll")

    assert error(desk)
    assert not fight.rolls.exists()
    assert f"Not as declared: {mark}" in desk.press("Roll", without).texts(".card")[0]


def test_cover_stays_in_its_zone(fight):
    desk = fill(free_roll(fight), "move", "Apply", actor=key(fight.ines), what="reload")
    assert place(fight, fight.ines).cover == 2

    desk = fill(desk, "arrange", None)
    desk.press("Update encounter", {f"arrange-{key(fight.ines)}-zone": "1"})

    assert place(fight, fight.ines) == Place(1)


def test_the_end_closes_attacks_but_not_care(fight):
    amend(fight, fight.ines, injuries={"w1": Injury()})
    shoot(fight)
    declare(fight, "ben", what="treat", target=key(fight.ines))

    desk = free_roll(fight, "end")
    [listed] = desk.texts(".difference")
    desk.press("End encounter")

    assert "closes Inés’s declaration" in listed
    assert [each.state for each in Intention.objects.all()] == ["closed", "pending"]


def test_a_private_declaration_is_not_taken_into_a_public_roll(fight):
    page = fight.browser("ana").get(fight.scene)
    plan = {"intention": "A hidden gun.", "plan-what": "attack:a1", "plan-target": key(fight.npc)}
    send(page, plan | {"to": "gms"})

    fill(free_roll(fight), "attack", "Roll", actor=key(fight.ines), victim=key(fight.npc))

    assert fight.rolls.exists()
    assert Intention.objects.get().state == "pending"
