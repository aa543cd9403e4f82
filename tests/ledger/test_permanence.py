import json

import pytest

from campaign.ledger.models import Chain, Mention, Words
from campaign.play.models import Resolution
from tests.support.verifier import faces, verify


def stored(cast):
    tables = (cast.entries, Chain.objects, Words.objects, Mention.objects)
    return [list(table.order_by("pk").values()) for table in tables]


def thrown(entry):
    return [die["face"] for die in json.loads(entry.detail)["dice"]]


def test_a_roll_that_fails_after_the_dice_gives_the_same_dice_again(cast, records, monkeypatch):
    desk = cast.browser("gm").get(cast.url("unprompted", cast.scene))
    desk = desk.press("Switch", {"action": "dice"})
    before, lost = stored(cast), []

    def fail(*arguments):
        lost.extend(thrown(cast.rolls.get()))
        raise OSError("the disk is full")

    with monkeypatch.context() as patch:
        patch.setattr(Resolution, "get_absolute_url", fail)
        with pytest.raises(OSError, match="disk is full"):
            desk.press("Roll", {"dice-notation": "10d100", "dice-purpose": "luck"})
    assert stored(cast) == before
    assert not Resolution.objects.exists()

    promised = bytes.fromhex(Chain.objects.get().next_secret)
    desk.press("Roll", {"dice-notation": "10d100+1", "dice-purpose": "other words"})
    assert thrown(cast.rolls.get()) == lost == faces(promised, [100] * 10)
    verify(records("gm"))


def test_reading_the_odds_draws_no_die(cast):
    intention, before = cast.declare(), stored(cast)
    desk = cast.browser("gm").get(intention)
    desk = desk.press("Update odds", {"modifier-0-value": "10", "modifier-0-reason": "rot"})
    assert "55% to succeed" in desk.text
    assert stored(cast) == before


def test_nothing_done_to_a_post_touches_its_rolls(cast, dice):
    intention = cast.declare()
    dice.load(cast.gm, 37)
    gm, ana = cast.browser("gm"), cast.browser("ana")
    desk = gm.get(intention).press("Roll")
    before, cards = stored(cast), ana.get(cast.scene).with_cards().texts(".card")
    assert len(cards) == 1

    def unchanged(showing):
        scene = ana.get(cast.scene)
        return (
            showing in scene.text
            and scene.with_cards().texts(".card") == cards
            and stored(cast) == before
        )

    gm.get(desk.path).press("Finish and next", {"narration": "It gives."})
    assert unchanged("It gives.")

    post = Resolution.objects.get().post
    editor = gm.get(cast.url("edit_post", post)).press("Preview", {"body": "It *holds*."})
    assert "<em>holds</em>" in editor.html
    assert unchanged("It gives.")

    editor.press("Save")
    assert unchanged("It holds")

    ana.get(cast.url("edit_post", intention.post)).press("Save", {"body": "A long breath."})
    assert unchanged("A long breath.")

    gm.get(cast.scene).press("Remove", within=f"#post-{post.uuid}")
    assert unchanged("This post was removed.")
    assert "It holds" not in ana.get(cast.scene).text
    assert ana.get(cast.scene).with_cards().texts(f"#post-{post.uuid} .card") == cards

    ana.get(cast.scene).press("Remove", within=f"#post-{intention.post.uuid}")
    gm.get(cast.scene).press("Restore", within=f"#post-{post.uuid}")
    assert unchanged("It holds")
    assert "force the door" in ana.get(cast.rolls.get()).text
