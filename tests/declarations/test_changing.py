"""A declaration is changed like any other edit, and its words keep their readers."""

import pytest

from campaign.play.actions import characters, posting
from campaign.play.models import Intention
from rules.d100.harm import Fate
from rules.d100.initiative import Initiative
from tests.support.cast import key, sheet
from tests.support.declaring import composer, send
from tests.support.desk import declare, error


@pytest.fixture
def fight(cast):
    cast.thug = characters.create_npc(cast.gm, "Thug", sheet())
    cast.finish(cast.roll(Initiative(tuple(map(key, (cast.ines, cast.npc, cast.thug))))))
    return cast


def tab(cast):
    return composer(cast)


def declared():
    intention = Intention.objects.get(state="pending")
    return intention.text, intention.post.body


def test_two_tabs_that_change_different_things_both_hold(fight):
    declare(fight, "ana", "fire:f1:single", fight.npc)
    old = tab(fight)
    declare(fight, "ana", "fire:f1:single", fight.thug)

    send(old, {"body": "She aims."})

    assert declared() == ("Fire Pistol: one shot → Thug", "She aims.")


def test_two_actions_are_picked_between(fight):
    declare(fight, "ana", "dodge")
    old = tab(fight)
    declare(fight, "ana", "fire:f1:single", fight.thug)

    page = send(old, {"plan-move": "unarmed", "plan-victim": key(fight.thug)})

    assert page.texts(".conflict .value") == ["Strike unarmed", "Fire Pistol: one shot"]
    assert declared()[0] == "Fire Pistol: one shot → Thug"
    send(page, {"pick-plan-move": "mine"})
    assert declared()[0] == "Strike unarmed → Thug"


def test_a_target_who_has_died_is_not_merged_away(fight):
    declare(fight, "ana", "fire:f1:single", fight.thug)
    old = tab(fight)
    fight.finish(fight.roll(Fate(key(fight.thug), "dies")))

    assert "Thug is down. Choose another target." in send(old, {"body": "She aims."}).text


def test_private_words_do_not_go_into_another_tabs_public_declaration(fight):
    page = tab(fight)
    declare(fight, "ana", "dodge")

    page = send(page, {"body": "She palms the key.", "to": "gms"})
    assert "You have declared for Inés meanwhile" in page.text
    assert declared() == ("Defend: dodge", "")

    posting.withdraw(fight.ana, Intention.objects.get())
    send(tab(fight))
    assert declared()[1] == "She palms the key."
    assert "palms" not in fight.browser("ben").get(fight.scene).html


def test_a_change_to_a_declaration_that_has_gone_declares_nothing_and_stays_private(fight):
    send(tab(fight), {"body": "She palms the key.", "to": "gms"})
    old = tab(fight)
    posting.withdraw(fight.ana, Intention.objects.get())

    page = send(old, {"body": "She palms the coin.", "plan-move": "dodge"})
    assert "has been removed since you opened the page" in error(page)
    send(page)

    intention = Intention.objects.get()
    assert (intention.state, intention.post.body) == ("withdrawn", "She palms the coin.")
    assert "palms" not in fight.browser("ben").get(fight.scene).html


def test_a_revealed_passage_stays_revealed_when_the_declaration_is_changed(fight):
    send(tab(fight), {"body": "She aims. [private=Inés]A key.[/private]"})
    page = fight.browser("gm").get(Intention.objects.get().post)
    page.follow("Reveal…").follow("Reveal this passage…").press("Reveal to everyone")
    page = tab(fight)
    [source] = page.filled("Save")[1]["body"]

    send(page, {"body": source.replace("A key.", "Something brass.")})

    assert "Something brass." in fight.browser("ben").get(fight.scene).text
