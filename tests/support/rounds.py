"""A finished round of three against three, in either system, in which every attack hits."""

from dataclasses import replace

from campaign.play.actions import resolving
from campaign.play.board import Board
from rules.d100.orders import Action, Order
from rules.d100.rounds import GiveOrders
from rules.two_d20.aims import Aim, Purpose
from rules.two_d20.sides import Side
from rules.two_d20.skill_tests import SkillTest
from rules.two_d20.turns import EndTurns
from tests.factories import CharacterFactory
from tests.support.cast import key
from tests.support.crew import d6, d20
from tests.support.fights import fight

NARRATION = "Six shots, and the flour hangs in the air like fog. Somebody is praying."


def three_against_three(table, dice):
    """Returns the GM's post. Everyone has Inés's sheet, and is shot by their opposite number."""
    armed = table.ines.sheet.data
    for character in (table.tomas, table.npc):
        character.sheet.data = armed
        character.sheet.save()
    third = CharacterFactory(
        gm=table.gm, name="Maximiliano Etxeberria", sheet=table.state(table.ines), player=table.ben
    )
    party, foes = (table.ines, table.tomas, third), (table.npc, *fight(table, 6))
    pairs = dict(zip(map(key, (*party, *foes)), map(key, (*foes, *party)), strict=True))
    declared = [table.declare("fire back", skill="", character=each) for each in party]
    target = resolving.ResolutionTarget.of(*declared)
    play = _d100_round if table.SYSTEM == "d100" else _two_d20_round
    return table.finish(play(table, dice, target, pairs), NARRATION).post


def _d100_round(table, dice, target, pairs):
    dice.load(table.gm, *[14] * 20)
    shot = Order(Action.ATTACK, weapon="f1")
    orders = {actor: replace(shot, victim=victim) for actor, victim in pairs.items()}
    moment = Board(table.campaign, table.scene).table.stage.encounter.moment
    return resolving.roll(table.gm, target, [GiveOrders(moment, orders)])


def _two_d20_round(table, dice, target, pairs):
    for actor, victim in pairs.items():
        dice.load(table.gm, d20(3, 9), d6(2, 2, 2))
        aim = Aim(Purpose.ATTACK, victim, "a1")
        attack = SkillTest(Side(actor, "coordination", "fight"), aim=aim)
        target = resolving.ResolutionTarget.resuming(resolving.roll(table.gm, target, [attack]))
    return resolving.roll(table.gm, target, [EndTurns(tuple(pairs))])
