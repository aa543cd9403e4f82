"""After a mend, 2d20's pools and sheets are what the entries that still stand make them."""

import itertools
import json
import random
from contextlib import suppress
from dataclasses import replace

import pytest

from campaign.ledger import entropy
from campaign.play.actions import characters, mending
from campaign.play.board import Board
from campaign.play.mending import MendPlan
from campaign.table.errors import ActionError
from campaign.threads import actions as threads
from rules.engine import Modifier, Text
from rules.two_d20.aims import Aim, Purpose
from rules.two_d20.damage import Damage, Strike
from rules.two_d20.interludes import AdjustPools, EndScene, NewAdventure, Rest
from rules.two_d20.sheet import Weapon
from rules.two_d20.sides import Reroll, Side
from rules.two_d20.skill_tests import SkillTest
from rules.two_d20.spends import Spend, UseFortune
from tests.support.cast import key
from tests.support.crew import d20, sheet
from tests.support.desk import error
from tests.support.mending import CONFIRM, confirm, leftovers, mend, play, preview


def climb(character, difficulty=1, **side):
    return SkillTest(Side(key(character), "agility", "move", **side), difficulty)


def grant(**pools):
    return AdjustPools(Text("so be it"), **pools)


def blow(victim, damage):
    return Damage(Strike(key(victim), Weapon(dice=0), bonus=damage))


@pytest.fixture
def overspent(crew, dice):
    """Tomás buys a die and earns 2 on his reroll. Inés spends both."""
    play(crew, dice, grant(momentum=1))
    test = climb(crew.tomas, bought=1, reroll=Reroll.IF_FAILED)
    number = play(crew, dice, test, d20(15, 15, 15), d20(5, 5, 5))
    play(crew, dice, Spend(key(crew.ines), "fact"))
    assert crew.pools == (0, 4)
    return number


def test_momentum_spent_that_never_existed_is_named_and_can_be_let_go(crew, overspent):
    page = preview(crew, overspent)
    [leftover] = leftovers(page)
    assert "Inés" in leftover
    assert "It spent 1 Momentum that would not have been there." in leftover
    confirm(crew, page)
    assert (crew.pools, crew.state(crew.tomas).fortune) == ((0, 4), 3)
    assert "Overspent Momentum: 1, not charged" in crew.browser("ana").get(crew.scene).text


def test_it_can_be_charged_as_threat_until_the_spend_is_voided_too(crew, overspent):
    spend = crew.entries.last().number
    page = preview(crew, overspent)
    assert "changed the form" in error(page.press(CONFIRM, {"shortfall": "threat"}))
    page = page.press("Update preview", {"shortfall": "threat"})
    shown = page.texts("#then .stage-bar")
    confirm(crew, page)
    scene = crew.browser("ana").get(crew.scene)
    assert scene.texts(".stage-bar") == shown == ["Momentum 0/6 Threat 5 Changes"]
    assert "Overspent Momentum: 1, charged as Threat" in scene.text
    mend(crew, spend)
    assert crew.pools == (1, 4)


def test_a_shortfall_is_settled_once(crew, dice, overspent):
    more_threat = play(crew, dice, grant(threat=3))
    mend(crew, overspent, shortfall="threat")
    page = preview(crew, more_threat)
    assert not leftovers(page)
    confirm(crew, page)
    assert crew.pools == (0, 5)


@pytest.mark.parametrize("order", [(0, 1), (1, 0)])
@pytest.mark.parametrize("shortfall", ["let_go", "threat"])
def test_voiding_two_tests_in_either_order_mints_nothing(crew, dice, order, shortfall):
    play(crew, dice, grant(momentum=2))
    first = play(crew, dice, climb(crew.ines, bought=1), d20(5, 5, 5))
    second = play(crew, dice, climb(crew.tomas, 5, bought=2), d20(15, 15, 15, 15))
    assert crew.pools == (0, 4)
    for place in order:
        mend(crew, (first, second)[place], shortfall=shortfall)
    assert crew.pools == (2, 4)


def test_a_new_adventure_sets_fortune_whatever_was_voided_before_it(crew, dice):
    spend = play(crew, dice, UseFortune(key(crew.ines), "make_it_happen", 2))
    play(crew, dice, NewAdventure())
    characters.pregenerate(crew.gm, "Olga", sheet())
    mend(crew, spend)
    assert (crew.state(crew.ines).fortune, crew.pools) == (3, (0, 6))


def test_voiding_an_adventure_keeps_the_threat_that_a_newcomer_brought(crew, dice):
    play(crew, dice, grant(threat=5))
    adventure = play(crew, dice, NewAdventure())
    characters.pregenerate(crew.gm, "Olga", sheet())
    mend(crew, adventure)
    assert crew.pools == (0, 11)


def test_the_pools_are_counted_again_across_scenes_and_up_to_their_cap(crew, dice):
    play(crew, dice, grant(momentum=5))
    spend = play(crew, dice, Spend(key(crew.ines), "fact"))
    crew.scene = threads.open_scene(crew.gm, "The loft", "Dust.")
    play(crew, dice, climb(crew.tomas, 0), d20(5, 5))
    play(crew, dice, EndScene())
    assert crew.pools == (4, 4)
    mend(crew, spend)
    assert crew.pools == (5, 4)


def test_fortune_and_threat_that_never_existed_are_named(crew, dice):
    award = play(crew, dice, grant(threat=2, fortune=1, actors=(key(crew.ines),)))
    play(crew, dice, UseFortune(key(crew.ines), "make_it_happen", 4))
    play(crew, dice, climb(crew.npc, 5, bought=3), d20(15))
    page = preview(crew, award)
    threat, fortune = leftovers(page)
    assert "2 Threat that would not have been there" in threat
    assert "Inés" in fortune
    assert "Fortune" in fortune
    assert not page.soup.select("[name=shortfall]")
    confirm(crew, page)
    assert (crew.state(crew.ines).fortune, crew.pools) == (0, (0, 0))


def test_fortune_typed_by_hand_stands_and_the_preview_says_so(crew, dice):
    spend = play(crew, dice, UseFortune(key(crew.ines), "make_it_happen", 2))
    characters.amend(crew.gm, crew.ines, replace(crew.state(crew.ines), fortune=2), "a gift")
    page = preview(crew, spend)
    [leftover] = leftovers(page)
    assert "your value is kept. Fortune 3 → 2" in leftover
    confirm(crew, page)
    assert crew.state(crew.ines).fortune == 2


@pytest.mark.parametrize("order", list(itertools.permutations(range(2))))
def test_injuries_are_worked_out_again_and_keep_their_keys(crew, dice, order):
    blows = [play(crew, dice, blow(crew.ines, damage)) for damage in (6, 4, 5)]
    assert crew.state(crew.ines).defeated
    mend(crew, blows[order[0]])
    mend(crew, blows[order[1]])
    state = crew.state(crew.ines)
    assert (state.stress, list(state.injuries), state.state) == (5, ["w3"], "")


def test_voiding_a_rest_gives_an_injury_whose_key_lasts_through_later_mends(crew, dice):
    ines = key(crew.ines)
    play(crew, dice, blow(crew.ines, 4))
    play(crew, dice, blow(crew.ines, 4))
    rest = play(crew, dice, Rest((ines,)))
    other = play(crew, dice, blow(crew.tomas, 1))
    play(crew, dice, blow(crew.ines, 3))
    last = play(crew, dice, blow(crew.ines, 5))
    mend(crew, rest)
    assert sorted(crew.state(crew.ines).injuries) == ["w1", "w2", "w3"]
    care = SkillTest(
        Side(key(crew.tomas), "reason", "know"), aim=Aim(Purpose.TREAT, ines, injury="w2")
    )
    play(crew, dice, care, d20(5, 5))
    mend(crew, other)
    mend(crew, last)
    assert {k: i.treated for k, i in crew.state(crew.ines).injuries.items()} == {"w2": True}


def counted(entries):
    """Momentum and Threat by plain sums over the cards that stand, each in its roll's place."""
    momentum, threat, fresh, earner = 0, 4, 0, None

    def pay(rows):
        nonlocal momentum, threat, fresh
        for row in rows:
            own = min(fresh, row["momentum"]) if row["by"]["id"] == earner else 0
            fresh, momentum = fresh - own, max(0, momentum - row["momentum"] + own)
            threat = max(0, threat + row["threat"])

    for step, facts in entries:
        if isinstance(step, NewAdventure):
            momentum, threat, fresh = 0, 4, 0
        elif isinstance(step, EndScene):
            momentum, fresh = max(0, momentum - 1), 0
        elif isinstance(step, AdjustPools):
            momentum, threat = max(0, min(6, momentum + step.momentum)), threat + step.threat
        elif isinstance(step, Spend):
            pay(facts["spent"])
        else:
            fresh = 0
            pay(facts.get("spent", ()))
            total, earner = momentum + facts.get("margin", 0), step.side.actor
            momentum, fresh = min(6, total), max(0, total - 6)
    return momentum, threat


@pytest.mark.parametrize("seed", range(4))
def test_after_random_play_and_mends_the_pools_are_those_of_a_plain_count(crew, seed, monkeypatch):
    rng = random.Random(seed)
    monkeypatch.setattr(entropy, "new_secret", lambda: rng.randbytes(32))
    scenes, standing = [crew.scene, threads.open_scene(crew.gm, "The loft", "Dust.")], {}

    def act():
        who, threat = rng.choice([crew.ines, crew.tomas]), rng.random() < 0.5
        steps = [
            climb(who, rng.randint(0, 1), bought=rng.randint(0, 2), threat=threat),
            Spend(key(who), rng.choice(["fact", "question"]), threat=threat),
            grant(momentum=rng.choice([-1, 2, 4]), threat=rng.randint(0, 1)),
            EndScene(),
            NewAdventure(),
        ]
        [step] = rng.choices(steps, [10, 6, 4, 1, 0.5])
        crew.scene, number = rng.choice(scenes), crew.entries.count()
        resolution = crew.roll(step)
        while resolution.agenda:  # a complication, which is told
            resolution = crew.choose(resolution, 0)
        standing[number] = step, crew.entries.get(number=number)

    def amend():
        place = rng.choice(list(standing))
        step, entry = standing[place]
        modifiers = (Modifier(rng.choice([-2, -1, 1, 2]), reason=Text("the dark")),)
        corrects = isinstance(step, SkillTest) and rng.random() < 0.4
        how = (lambda case: case.correct(modifiers)) if corrects else MendPlan.void
        shown = how(MendPlan(entry)).table
        standing[place] = step, mending.mend(crew.gm, entry, how, "a slip")
        if not corrects:
            del standing[place]
        assert Board(crew.campaign, entry.post.scene).table == shown

    for _move in range(40):
        with suppress(ActionError):
            (amend if len(standing) > 3 and rng.random() < 0.35 else act)()
        cards = [(step, json.loads(entry.summary)["facts"]) for step, entry in standing.values()]
        assert crew.pools == counted(cards)
    assert crew.entries.filter(type="void").count() > 2


@pytest.mark.parametrize("voided", ["the overcoming", "a blow"])
def test_the_preview_shows_injuries_as_ignored_only_if_they_will_be(crew, dice, voided):
    play(crew, dice, blow(crew.ines, 5))
    numbers = {
        "a blow": play(crew, dice, blow(crew.ines, 1)),
        "the overcoming": play(crew, dice, UseFortune(key(crew.ines), "overcome")),
    }
    page = preview(crew, numbers[voided])
    now, after = page.texts(".side-by-side > div")
    confirm(crew, page)
    assert "Ignoring injuries" in now
    result = "Ignoring injuries" in crew.browser("gm").get(crew.ines).text
    assert ("Ignoring injuries" in after) == result == (voided == "a blow")
