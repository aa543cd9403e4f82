from dataclasses import replace

import pytest

from campaign.ledger import disclose
from campaign.play.actions import characters
from rules.d100.attacks import Attack
from rules.d100.attempt import Ability
from rules.d100.checks import SkillCheck
from rules.d100.harm import Harm
from rules.d100.plug import face
from rules.d100.sheet import Cause, Characteristic
from rules.dice import parse
from tests.secrecy.twins import Leak, Twins
from tests.support.cast import key

pytestmark = pytest.mark.django_db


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
    cast.roll(Harm(key(cast.ines), parse(twin.either("13", "24")), Cause.FIRE))
    yield


def harmed_by_dice(cast, twin):
    twin.load(twin.either([(10, 6), (10, 8)], [(20, 19)]))
    cast.roll(Harm(key(cast.ines), parse(twin.either("2d10", "1d20+2")), Cause.FALL))
    yield


def unhealed_damage_edited(cast, twin):
    cast.roll(Harm(key(cast.ines), parse("20"), Cause.BITE))
    sheet = cast.state(cast.ines)
    mended = replace(sheet.wounds["w1"], unhealed=twin.either(0, 12))
    characters.amend(cast.gm, cast.ines, sheet.with_wound("w1", mended), "A week of rest")
    yield


def npc_of_another_body(cast, twin):
    characters.amend(cast.gm, cast.npc, replace(cast.state(cast.npc), body=twin.either(70, 75)), "")
    twin.load(20, 30)
    cast.roll(
        Attack(key(cast.ines), key(cast.npc), "f1"),
        SkillCheck(key(cast.npc), Ability(Characteristic.BODY)),
    )
    yield


SCRIPTS = [
    (shot, "Severe wound"),
    (cut, "Light wound"),
    (shot_with_doubles_or_without, "Severe wound"),
    (harmed_by_a_number, "Moderate wound"),
    (harmed_by_dice, "Moderate wound"),
    (unhealed_damage_edited, "A week of rest"),
    (npc_of_another_body, "Moderate wound"),
]


@pytest.mark.parametrize(("script", "told"), SCRIPTS, ids=[s.__name__ for s, _told in SCRIPTS])
def test_the_table_cannot_tell_the_twins_apart(dice, script, told):
    twins = Twins(dice)
    got = twins.play(script)
    assert all(told in got[role][twins.cast.url("log")] for role in twins.readers)


def test_hit_points_on_the_sheet_are_caught(dice, monkeypatch):
    monkeypatch.setattr(face, "_conditions", lambda sheet: [f"{sheet.hit_points} left"])
    with pytest.raises(Leak, match=r"(?s)-.*49 left.*\+.*48 left"):
        Twins(dice, readers=["ana"]).play(cut)


def test_the_salt_of_effects_is_not_masked_away(dice, monkeypatch):
    honest = disclose._disclosure

    def careless(entry, viewer):
        return replace(honest(entry, viewer), hash=entry.effects_salt)

    monkeypatch.setattr(disclose, "_disclosure", careless)
    with pytest.raises(Leak, match="hash"):
        Twins(dice, readers=["anonymous"]).play(cut)


def test_open_dice_tell_the_twins_apart(dice):
    with pytest.raises(Leak, match=r"(?s)-.*>23<.*\+.*>24<"):
        Twins(dice, readers=["anonymous"], open_dice=True).play(cut)


def test_twins_that_do_not_differ_prove_nothing(dice):
    def same(cast, twin):
        cast.roll(Harm(key(cast.ines), parse("13"), Cause.FIRE))
        yield

    with pytest.raises(AssertionError, match="prove nothing"):
        Twins(dice, readers=[]).play(same)
