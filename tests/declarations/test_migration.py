import pytest
from django.core.management import call_command

from campaign.play.board import Board
from campaign.play.models import Intention, Stage
from rules.d100.initiative import Initiative, Reorder
from tests.support.cast import Cast, key
from tests.support.desk import declare, free_roll, orders


@pytest.mark.django_db(transaction=True)
def test_a_round_that_was_halted_before_the_upgrade_goes_on_as_it_was_ordered(dice):
    cast = Cast()
    order = tuple(map(key, (cast.tomas, cast.ines, cast.npc)))
    cast.finish(cast.roll(Initiative(order)))
    cast.finish(cast.roll(Reorder(order)))
    declare(cast, "ben", "other", words="bar the door")
    declare(cast, "ana", "fire:f1:shots2", cast.npc)
    free_roll(cast).press("Resolve round", orders((cast.npc, "move", "wait")))
    stage = Stage.objects.get()
    encounter = stage.data["encounter"]
    del encounter["cover"], encounter["fallback"]
    for turn in encounter["turns"].values():
        del turn["order"]["declarations"]
    encounter["turns"][key(cast.ines)]["order"]["cover"] = 20
    stage.save()

    try:
        call_command("migrate", "play", "0004", verbosity=0)
    finally:
        call_command("migrate", verbosity=0)

    assert Board(cast.campaign, cast.scene).table.stage.encounter.cover == {key(cast.npc): 20}
    dice.load(cast.gm, 90, 90)
    desk = cast.browser("gm").get("/queue/").press("Resolve round")
    assert ["−20 cover" in card for card in desk.texts(".card") if "shoots" in card] == [True] * 2
    desk.press("Finish and next")
    assert set(Intention.objects.values_list("state", flat=True)) == {"resolved"}
