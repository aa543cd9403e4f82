from dataclasses import replace

import pytest

from campaign.archive.book import chapters
from campaign.ledger import disclose
from campaign.pace.outgoing_posts import IntentionLine
from campaign.play.actions import characters, mending
from campaign.play.mending import MendPlan
from campaign.table.models import Viewer
from rules.d100.attacks import Attack
from rules.d100.attempt import Ability
from rules.d100.checks import SkillCheck
from rules.d100.clock import PassTime
from rules.d100.first_aid import Treat
from rules.d100.harm import Harm
from rules.d100.horde import SetHorde
from rules.d100.initiative import Initiative
from rules.d100.orders import HORDE, Action, Mode, Order
from rules.d100.plug import sheet_display
from rules.d100.rounds import GiveOrders
from rules.d100.sheet import Cause, Characteristic
from rules.d100.stage import SetPiece
from rules.dice import parse
from rules.engine import Modifier, Text
from tests.secrecy.twins import TABLE, Leak, Twins
from tests.support.cast import PISTOL, key

pytestmark = pytest.mark.django_db

STEADY = 10  # the open Body roll after a moderate wound


def shot(cast, twin):
    twin.load(twin.either(37, 38))
    resolution = cast.roll(Attack(key(cast.npc), key(cast.ines), "f1"))
    yield
    cast.finish(resolution)
    yield


def cut(cast, twin):
    twin.load(twin.either(23, 24))
    cast.roll(Attack(key(cast.npc), key(cast.ines), "m1"))
    yield


def shot_with_doubles_or_without(cast, twin):
    twin.load(twin.either(33, 49))
    cast.roll(Attack(key(cast.npc), key(cast.ines), "f1"))
    yield


def harmed_by_a_number(cast, twin):
    twin.load(None, STEADY)
    cast.roll(Harm(key(cast.ines), parse(twin.either("13", "24")), Cause.FIRE))
    yield


def harmed_by_dice(cast, twin):
    twin.load(twin.either([(10, 6), (10, 8)], [(20, 19)]), STEADY)
    cast.roll(Harm(key(cast.ines), parse(twin.either("2d10", "1d20+2")), Cause.FALL))
    yield


def unhealed_damage_edited(cast, twin):
    twin.load(None, STEADY)
    cast.roll(Harm(key(cast.ines), parse("20"), Cause.BITE))
    sheet = cast.state(cast.ines)
    mended = replace(sheet.wounds["w1"], unhealed=twin.either(0, 12))
    characters.amend(cast.gm, cast.ines, sheet.with_wound("w1", mended), "A week of rest")
    yield


def npc_of_another_body(cast, twin):
    characters.amend(cast.gm, cast.npc, replace(cast.state(cast.npc), body=twin.either(70, 75)), "")
    twin.load(20, STEADY, 30)
    cast.roll(
        Attack(key(cast.ines), key(cast.npc), "f1"),
        SkillCheck(key(cast.npc), Ability(Characteristic.BODY)),
    )
    yield


def round_with_a_dodge_that_halves(cast, twin):
    ines, npc = key(cast.ines), key(cast.npc)
    twin.load([(100, 40), (100, 20)], None, twin.either(28, 46), twin.either(5, 11), STEADY)
    cast.roll(Initiative((ines, npc)))
    orders = {ines: Order(Action.DEFEND, skill="dodge"), npc: Order(Action.ATTACK, ines, "f1")}
    cast.roll(GiveOrders("1-0", orders))
    assert cast.state(cast.ines).taken == twin.either(14, 23)
    yield


def automatic_fire(cast, twin):
    gunman = cast.state(cast.npc).with_weapon("f1", replace(PISTOL, automatic=True))
    characters.amend(cast.gm, cast.npc, gunman, "")
    twin.load(twin.either(13, 17), None, STEADY, STEADY)
    halted = cast.roll(Attack(key(cast.npc), key(cast.ines), "f1", mode=Mode.ONE_THIRD))
    yield
    cast.choose(halted, 1)
    assert cast.state(cast.ines).taken == twin.either(26, 34)
    yield


def bitten_by_a_horde(cast, twin):
    twin.load(None, None, twin.either(21, 44))
    cast.roll(SetHorde((key(cast.ines),), 2))
    cast.roll(GiveOrders("1-0", {key(cast.ines): Order()}))
    assert cast.state(cast.ines).taken == twin.either(6, 11)
    yield


def bleeding_by_the_round(cast, twin):
    ines = key(cast.ines)
    cast.roll(Harm(ines, parse(twin.either("25", "34")), Cause.BLADE))
    # The minute ends the stun: only someone who acts bleeds by the round.
    cast.roll(PassTime((ines,), 1), SetHorde((ines,), 1, SetPiece.HOLD, 3))
    twin.load(None, 30)
    cast.roll(GiveOrders("1-0", {ines: Order(Action.ATTACK, HORDE, "f1")}))
    assert cast.state(cast.ines).taken == twin.either(26, 35)
    yield


def bleeding_by_the_clock(cast, twin):
    ines = key(cast.ines)
    cast.roll(Harm(ines, parse(twin.either("25", "31")), Cause.BLADE), PassTime((ines,), 20))
    assert cast.state(cast.ines).taken == twin.either(29, 35)
    yield


def bleeding_stopped(cast, twin):
    ines = key(cast.ines)
    twin.load(None, twin.either(21, 33))
    cast.roll(Harm(ines, parse(twin.either("35", "33")), Cause.BLADE))
    cast.roll(Treat(key(cast.tomas), ines, "w1"), PassTime((ines,), 60))
    assert cast.state(cast.ines).taken == twin.either(32, 27)
    yield


def healed_fully_or_not(cast, twin):
    ines = key(cast.ines)
    treat = Treat(key(cast.tomas), ines, "w1")
    twin.load(None, STEADY, twin.either(8, 9), None, twin.either(34, 21))
    cast.roll(Harm(ines, parse(twin.either("13", "24")), Cause.BITE))
    cast.roll(treat)
    assert cast.state(cast.ines).taken == twin.either(0, 5)
    yield
    cast.roll(PassTime((ines,), 120))
    cast.roll(treat)
    assert cast.state(cast.ines).taken == twin.either(0, 2)
    yield


def shot_and_mended(cast, twin):
    twin.load(twin.either(37, 38))
    cast.roll(Attack(key(cast.npc), key(cast.ines), "f1"))
    for how in (
        lambda case: case.correct((Modifier(-60, reason=Text("smoke")),)),
        lambda case: case.override("success"),
    ):
        mending.mend(cast.gm, cast.entries.last(), how, "my mistake")
    assert cast.state(cast.ines).taken == twin.either(37, 38)
    yield
    mending.mend(cast.gm, cast.entries.last(), MendPlan.void, "after all")
    cast.roll(Harm(key(cast.ines), parse(twin.either("3", "4")), Cause.FALL))
    yield


def graded_anew_and_shot_again(cast, twin):
    twin.load(twin.either(37, 38), twin.either(26, 28))
    first = cast.entries.count()
    cast.finish(cast.roll(Attack(key(cast.npc), key(cast.ines), "f1")))
    cast.finish(cast.choose(cast.roll(Attack(key(cast.npc), key(cast.ines), "f1")), 1))
    twin.load(None, twin.either(3, 4))
    entry = cast.entries.get(number=first)
    mending.mend(cast.gm, entry, lambda case: case.roll_again(()), "my mistake")
    assert cast.state(cast.ines).taken == twin.either(29, 32)
    yield


SCRIPTS = [
    (graded_anew_and_shot_again, "Voided by"),
    (shot_and_mended, "Overridden by"),
    (shot, "Severe wound"),
    (shot_with_doubles_or_without, "Severe wound"),
    (harmed_by_a_number, "Moderate wound"),
    (harmed_by_dice, "Moderate wound"),
    (unhealed_damage_edited, "A week of rest"),
    (npc_of_another_body, "Moderate wound"),
    (round_with_a_dodge_that_halves, "Takes half damage"),
    (automatic_fire, "It hits Inés ×2"),
    (bitten_by_a_horde, "The horde attacks Inés"),
    (bleeding_by_the_round, "Round 1 ends"),
    (bleeding_by_the_clock, "20 min"),
    (bleeding_stopped, "treats"),
    (healed_fully_or_not, "treats"),
]


def test_nobody_at_the_table_can_tell_the_twins_apart(dice):
    twins = Twins(dice, readers=TABLE)
    got = twins.play(cut)
    assert all("Light wound" in got[role][twins.cast.url("log")] for role in TABLE)
    assert "It is Inés’s turn" in got["ana"]["mail"]
    assert "It is Inés’s turn" in got["ana"]["pushes"]
    assert "Light wound" in got["ana"]["what mail, feeds and webhooks tell"]
    for book in ("the printable book", "the EPUB's book/s1.xhtml"):
        assert all("Light wound" in got[role][book] for role in TABLE)


@pytest.mark.parametrize(("script", "told"), SCRIPTS, ids=[s.__name__ for s, _told in SCRIPTS])
def test_the_victims_own_player_cannot_tell_the_twins_apart(dice, script, told):
    """Of the whole table, she is shown the most."""
    twins = Twins(dice, readers=["ana"])
    assert any(told in page for page in twins.play(script)["ana"].values())


def test_hit_points_on_the_sheet_are_caught(dice, monkeypatch):
    monkeypatch.setattr(sheet_display, "_conditions", lambda sheet: [f"{sheet.hit_points} left"])
    with pytest.raises(Leak, match=r"(?s)-.*49 left.*\+.*48 left"):
        Twins(dice, readers=["ana"]).play(cut)


def test_a_figure_in_a_players_book_is_caught(dice, monkeypatch):
    twins = Twins(dice, readers=["anonymous"])

    def careless(post, viewer):
        cards = chapters.cards_by_post([post], Viewer.of(twins.cast.gm))[post.pk]
        return IntentionLine(
            "Tries", " ".join(str(f.value) for card in cards for f in card.figures)
        )

    monkeypatch.setattr(chapters, "intention_line", careless)
    with pytest.raises(Leak, match=r"(?s)the EPUB.*-.*49.*\+.*48"):
        twins.play(cut)


def test_the_salt_of_effects_is_not_masked_away(dice, monkeypatch):
    honest = disclose._disclosure

    def careless(entry, *rest):
        return replace(honest(entry, *rest), hash=entry.effects_salt)

    monkeypatch.setattr(disclose, "_disclosure", careless)
    with pytest.raises(Leak, match="hash"):
        Twins(dice, readers=["anonymous"]).play(cut)


def test_open_dice_tell_the_twins_apart(dice):
    with pytest.raises(Leak, match=r"(?s)-.*>23<.*\+.*>24<"):
        Twins(dice, readers=["anonymous"], open_dice=True).play(cut)


def test_twins_that_do_not_differ_prove_nothing(dice):
    def same(cast, twin):
        cast.roll(Harm(key(cast.ines), parse("9"), Cause.FIRE))
        yield

    with pytest.raises(AssertionError, match="prove nothing"):
        Twins(dice, readers=[]).play(same)
