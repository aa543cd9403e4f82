"""Every tab of the 2d20 desk and every kind of declaration, through the pages."""

from dataclasses import replace

import pytest

from campaign.play.actions import campaigns, characters
from campaign.play.board import Board
from rules.engine import Text
from rules.two_d20.interludes import AdjustPools
from rules.two_d20.plug import TWO_D20
from rules.two_d20.sheet import Focus, Injury, PersistentDamage, Skill
from rules.two_d20.stage import Place
from rules.two_d20.turns import Arrange, EndTurns
from tests.support.cast import key
from tests.support.crew import PISTOL, d6, d20, sheet
from tests.support.declaring import composer, declare_plan, plan_values
from tests.support.desk import error, fill, free_roll

ODD = ("", "-1", "9" * 30, "a1:\x00 ñ")
DYING = {f"w{number}": Injury() for number in (1, 2, 3)}


def amend(crew, character, **changes):
    characters.amend(crew.gm, character, replace(crew.state(character), **changes), "earlier")


def log_step(crew, step):
    crew.finish(crew.roll(step))


def fight(crew, *more, **places):
    actors = tuple(map(key, (crew.ines, crew.npc, *more)))
    log_step(crew, Arrange(actors, (Text("Yard"), Text("Loft")), places))


def declare(crew, **plan):
    return declare_plan(crew, **{"words": "So."} | plan)


def queue(crew):
    return crew.browser("gm").get("/queue/")


def stage(crew):
    return Board(crew.campaign, crew.scene).table.stage


@pytest.fixture
def busy(crew):
    """A table at which every tab and every kind of declaration is on offer."""
    amend(crew, crew.ines, injuries={"w1": Injury()}, weapons={"a1": replace(PISTOL, burst=True)})
    amend(crew, crew.tomas, injuries=DYING, lingering=PersistentDamage(1, 2, 2))
    fight(crew, crew.tomas)
    return crew


@pytest.mark.parametrize("form", TWO_D20.forms.actions, ids=lambda form: form.key)
def test_a_tab_names_what_is_wrong_with_odd_input(busy, form):
    page = free_roll(busy, form.key)
    path, data = page.filled(page.texts("#roll")[0])
    own = [name for name in data if name.startswith(f"{form.key}-") and "-shown" not in name]
    chosen = [name for name in own if name.endswith(("-actor", "-actors", "-victims"))]
    before = busy.entries.count()
    for odd in ODD if own else ():
        refused = page.visitor.post(path, data | dict.fromkeys(own, odd))
        assert refused.status < 500
        assert error(refused)
        assert busy.entries.count() == before
    for odd in ODD[:2]:
        sent = data | dict.fromkeys(own, odd) | dict.fromkeys(chosen, key(busy.ines))
        assert page.visitor.post(path, sent).status < 500


@pytest.mark.parametrize(
    ("what", "target", "button"),
    [
        ("test", "npc", "Roll"),
        ("attack:a1", "npc", "Roll"),
        ("treat", "tomas", "Roll"),
        ("stabilise", "tomas", "Roll"),
        ("quench", "tomas", "Roll"),
        ("move", "npc", "Apply"),
        ("spend:question", "npc", "Spend points"),
        ("spend:fact", "ines", "Spend points"),
        ("spend:time", "tomas", "Spend points"),
        ("fortune:make_it_happen", "npc", "Spend points"),
    ],
)
def test_a_declaration_with_every_box_filled_is_ready_for_the_gm(busy, what, target, button):
    spends = {"bought": "1", "threat": "on", "reroll": "if_failed", "extra": "momentum"}
    wishes = {"damage": "2", "treat": "1", "question": "1", "fact": "on", "time": "on"}
    ability = {"attribute": "will", "focus": "f1", "reroll_damage": "blanks"}
    target = key(getattr(busy, target))
    assert not error(declare(busy, what=what, target=target, **spends, **wishes, **ability))
    before = busy.entries.count()
    assert not error(queue(busy).press(button))
    assert busy.entries.count() > before


def test_a_declaration_that_makes_no_sense_is_refused_with_its_cause(busy):
    page = composer(busy)
    path, data = page.filled("Post", plan_values("So.", what="test", target=""))
    refusals = {
        "Choose a target": {"what": "attack:unarmed"},
        "the same character": {"what": "attack:a1", "target": key(busy.ines)},
        "opponent to hinder": {"what": "spend:hinder"},
        "is not dying": {"what": "fortune:second_wind"},
        "no such focus": {"focus": "f1", "skill": "talk"},
        "three dice in all": {"critical": "on", "bought": "1"},
        "needs 1 Momentum": {"what": "move", "extra": "momentum"},
        "Buy a move with Momentum": {"what": "move", "extra": "fortune"},
    }
    for cause, plan in refusals.items():
        sent = data | {f"plan-{name}": value for name, value in plan.items()}
        assert cause in page.visitor.post(path, sent).text
    for odd in ODD:
        sent = {name: odd if name.startswith("plan-") else data[name] for name in data}
        assert page.visitor.post(path, sent).status < 500
    assert not busy.campaign.intentions.exists()


def test_a_focus_outlives_its_skills_place_in_the_campaigns_list(crew):
    amend(crew, crew.ines, skills={"move": Skill(0)}, focuses={"f1": Focus(Text("Ice"), "move", 3)})
    house = {"skills": {"text": "Fight, Talk"}}
    campaigns.configure(crew.gm, campaigns.Settings("The Weir", house_rules=house))
    assert "(Move; Focus: Ice 3)" in declare(crew, focus="f1").text


def test_a_burst_reaches_those_beside_its_target(crew, dice):
    amend(crew, crew.ines, weapons={"a1": replace(PISTOL, burst=True)})
    dog = characters.create_npc(crew.gm, "A dog", sheet())
    fight(crew, dog, **{key(dog): Place(beside=key(crew.npc))})
    declare(crew, what="attack:a1", target=key(crew.npc))
    dice.load(crew.gm, d20(5, 15), d6(2, 1, 5))
    queue(crew).press("Roll")
    assert (crew.state(crew.npc).stress, crew.state(dog).stress) == (3, 4)
    assert crew.state(crew.ines).weapons["a1"].ammunition == 4


def test_the_gm_is_told_that_sealed_damage_will_not_be_rerolled(crew):
    fight(crew)
    declare(crew, what="attack:a1", target=key(crew.npc), reroll_damage="blanks")
    desk = queue(crew)
    assert "cannot be rerolled" not in desk.text
    assert "cannot be rerolled" in fill(desk, "attack", None, victim=key(crew.tomas)).text


def test_an_opponent_is_hindered_with_threat(crew):
    fight(crew)
    declare(crew, what="spend:hinder", target=key(crew.npc), threat="on")
    queue(crew).press("Spend points").press("Finish and next")
    [bar] = crew.browser("ben").get(crew.scene).texts(".stage-bar")
    assert "Threat 6 The stranger’s next test +1" in bar


def test_injuries_are_overcome_until_the_gm_ends_the_scene(crew):
    amend(crew, crew.ines, injuries={"w1": Injury()})
    log_step(crew, AdjustPools(Text("a good start"), momentum=2))
    declare(crew, what="fortune:overcome")
    desk = queue(crew).press("Spend points")
    assert (stage(crew).overcoming, crew.state(crew.ines).fortune) == ((key(crew.ines),), 2)
    desk = fill(desk, "interlude", "Apply", what="scene")
    assert (stage(crew).overcoming, crew.pools) == ((), (1, 4))
    fill(desk, "interlude", "Apply", what="adventure")
    assert (crew.state(crew.ines).fortune, crew.pools) == (3, (0, 4))


def test_a_second_action_has_to_be_bought(crew, dice):
    fight(crew)
    declare(crew, attribute="agility", skill="move")
    dice.load(crew.gm, d20(1, 5), d20(5, 15))
    desk = queue(crew).press("Roll")
    desk = fill(desk, "test", "Roll", attribute="will", skill="talk")
    assert "has to be bought" in error(desk)
    desk = desk.press("Roll", {"test-extra": "momentum"})
    assert "+1 extra action = 2 needed" in desk.text
    assert crew.pools == (0, 4)


def test_taking_cover_does_not_break_away(crew):
    fight(crew, **{key(crew.npc): Place(beside=key(crew.ines))})
    fill(free_roll(crew), "move", "Apply", cover="2")
    encounter = stage(crew).encounter
    assert encounter.place(key(crew.ines)).cover == 2
    assert encounter.within_reach(key(crew.ines)) == [key(crew.npc)]


def test_the_round_ends_though_the_last_to_play_is_dead(crew):
    fight(crew)
    log_step(crew, EndTurns((key(crew.ines),)))
    amend(crew, crew.npc, injuries=DYING)
    desk = fill(free_roll(crew), "harm", "Apply damage", victims=key(crew.npc), fixed="5")
    desk = fill(desk, "turns", "End turns")
    assert stage(crew).encounter.round == 2
    fill(desk, "end", "End encounter")
    assert stage(crew).encounter is None
