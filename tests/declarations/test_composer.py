"""One composer declares and talks, and does neither by mistake. All of it is without JavaScript."""

from dataclasses import replace

import pytest

from campaign.play.actions import characters, posting
from campaign.play.models import Intention
from campaign.table.models import Character
from campaign.threads.actions import drafts
from campaign.threads.models import Post
from campaign.threads.models.drafts import Draft
from rules.d100.initiative import Reorder
from tests.support.cast import key
from tests.support.declaring import composer, end_fight, main_button, send, start_fight
from tests.support.desk import error

pytestmark = pytest.mark.django_db

WORDS = {"body": "She backs away."}


@pytest.fixture(params=["cast", "crew"])
def game(request):
    return request.getfixturevalue(request.param)


@pytest.fixture
def fight(game):
    start_fight(game)
    return game


def scene(cast, role="ana"):
    return cast.browser(role).get(cast.scene)


def posted():
    return Post.objects.filter(body=WORDS["body"])


def target_of(intention):
    return intention.plan.get("victim") or intention.plan.get("target")


def test_the_defaults_attack_a_foe_once_and_the_next_post_is_talk(fight):
    page = scene(fight)
    assert len(page.soup.select("textarea.prose-input")) == 1
    path, data = page.filled("Post and declare", WORDS)

    for _double_click in range(2):
        page = page.visitor.post(path, data)

    intention = Intention.objects.get()
    assert (intention.post, target_of(intention)) == (posted().get(), key(fight.npc))
    assert "Pistol" in intention.text
    assert intention.text in page.texts("#composer .declared")[0]
    assert (main_button(page), page.texts("[name=body]")) == ("Post", [""])
    send(page, {"body": "“Run!”"})
    assert Intention.objects.count() == 1
    assert page.follow("Change declaration").texts("[name=body]") == [WORDS["body"]]


def test_talk_declares_nothing_and_plain_words_cannot_take_the_turn(fight):
    page = scene(fight).press("Post", WORDS | {"act": "talk", "intention": "shoot him"})
    assert "To try this in the fight, declare an action" in page.text

    page = page.press("Post", {"intention": ""})

    assert not Intention.objects.exists()
    assert main_button(page) == "Post and declare"
    assert not page.visitor.get(fight.url("edit_post", posted().get())).soup.select(
        "[name=intention]"
    )


def test_a_private_aside_in_plain_words_is_still_possible(fight):
    scene(fight).press("Post", {"act": "talk", "intention": "is he lying?", "to": "gms"})
    assert (Intention.objects.get().text, Intention.objects.get().plan) == ("is he lying?", {})


def test_text_from_before_a_fight_waits_for_a_choice(game):
    page = scene(game)
    start_fight(game)

    page = page.press("Post", WORDS | {"intention": "shoot him"}).press("Post")

    assert not posted().exists()
    for each in (page, scene(game)):
        assert "Choose: declare an action, or just talk" in each.text
        sent = each.filled("Post")[1]
        assert (sent["act"], sent["intention"]) == ([], ["shoot him"])
    page.press("Post and declare", {"act": "declare"})
    assert "shoot him" in posted().get().intention.text
    assert target_of(Intention.objects.get()) == key(game.npc)


def test_an_attack_is_not_declared_after_its_fight(fight):
    page = scene(fight)
    end_fight(fight)

    page = send(page, WORDS)

    assert "The fight is over for Inés" in page.text
    assert not posted().exists()
    send(page)
    assert posted().exists()
    assert not Intention.objects.exists()


def test_a_page_from_another_round_keeps_its_choices_and_asks_again(cast):
    start_fight(cast)
    page = scene(cast)
    cast.browser("gm").get(cast.url("unprompted", cast.scene)).press("Resolve round")

    page = send(page, WORDS | {"plan-move": "dodge"})

    assert "This is now for round 2" in page.text
    assert not posted().exists()
    send(page)
    assert {"move": "dodge", "round": 2}.items() <= posted().get().intention.plan.items()


@pytest.mark.parametrize("seat", ["player", "stand_in"])
def test_two_characters_declare_in_turn_and_never_with_each_others_choices(fight, seat):
    Character.objects.filter(pk=fight.tomas.pk).update(**{seat: fight.ana})
    page = send(scene(fight), WORDS | {"speaker": key(fight.tomas)})
    assert not Intention.objects.exists()
    assert page.texts("#composer .act legend") == ["Tomás in round 1"]
    assert len(page.soup.select("textarea.prose-input")) == 1

    page = send(page)

    assert Intention.objects.get().character == fight.tomas
    assert page.texts("#composer .act legend") == ["Inés in round 1"]


def test_a_gm_narrates_in_a_fight_with_no_action_to_choose(fight):
    page = scene(fight, "gm")
    assert len(page.soup.select("textarea.prose-input")) == 1
    assert not page.soup.select("#composer .plan")
    page.press("Post", WORDS)
    assert posted().exists()


def test_the_draft_keeps_the_action(fight):
    name, move = ("plan-move", "dodge") if fight.SYSTEM == "d100" else ("plan-what", "move")
    scene(fight).press("Save draft", WORDS | {name: move})
    assert scene(fight).filled("Post and declare")[1][name] == [move]


def test_spends_outside_a_fight_are_shown_before_they_are_declared(crew):
    page = scene(crew).press("Post", WORDS | {"intention": "climb", "act": "declare"})
    assert not posted().exists()

    page.press("Post", {"plan-critical": "on"})

    assert posted().get().intention.text == "climb (A critical die (1 Fortune))"


def test_an_empty_gun_and_a_fallen_foe_are_not_the_defaults(cast):
    state = cast.state(cast.ines)
    empty = {"f1": replace(state.firearms["f1"], loaded=0)}
    characters.amend(cast.gm, cast.ines, replace(state, firearms=empty), "spent")
    start_fight(cast)
    assert scene(cast).filled("Post")[1]["plan-move"] == ["strike:m1"]
    cast.finish(cast.roll(Reorder((key(cast.ines), key(cast.tomas)))))
    assert scene(cast).filled("Post")[1]["plan-victim"] == [""]


def test_mending_the_text_leaves_the_declaration_as_it_was(cast):
    start_fight(cast)
    send(scene(cast), WORDS)
    before, state = Intention.objects.get(), cast.state(cast.ines)
    empty = {"f1": replace(state.firearms["f1"], loaded=0)}
    characters.amend(cast.gm, cast.ines, replace(state, firearms=empty), "spent")

    assert not error(send(composer(cast), {"body": "She stands."}))

    after = Intention.objects.get()
    assert (after.post.body, after.text, after.plan) == ("She stands.", before.text, before.plan)


def keep_old_draft(cast, **words):
    """As the separate declaration form of earlier versions did."""
    page, field = cast.scene.get_absolute_url(), f"id_{key(cast.ines)}_body"
    drafts.save(drafts.TextDraftKey(cast.ana.user, page, field), words, drafts.DraftVersion(0))


def test_both_old_drafts_come_back_as_one_with_their_readers(fight):
    place = drafts.PostDraftKey(fight.ana, fight.scene)
    drafts.save(place, {"speaker": key(fight.ines), "body": "Said."}, drafts.DraftVersion(0))
    keep_old_draft(fight, body="Done.", drawn="", to=["gms"])

    for _again in range(2):
        sent = scene(fight).filled("Post and declare")[1]
        assert (sent["body"][0].split(), sent["to"]) == (["Said.", "Done."], ["gms"])
    assert Draft.objects.exclude(words={}).count() == 1


@pytest.mark.parametrize("is_withdrawn", [False, True])
def test_an_old_draft_of_a_change_to_a_private_declaration_stays_private(cast, is_withdrawn):
    start_fight(cast)
    send(scene(cast), WORDS | {"to": "gms"})
    keep_old_draft(cast, body="She palms the key.", drawn=WORDS["body"])
    if is_withdrawn:
        posting.withdraw(cast.ana, Intention.objects.get())
    scene(cast)

    send(composer(cast))

    assert Intention.objects.get(state="pending").post.body == "She palms the key."
    assert "palms" not in scene(cast, "ben").html


def test_the_declare_route_still_takes_a_post(cast):
    start_fight(cast)
    page = scene(cast)
    token = {"csrfmiddlewaretoken": page.filled("Post")[1]["csrfmiddlewaretoken"]}
    plan = {"plan-move": "other", "plan-words": "bar the door", "circle": "gms"}

    page.visitor.post(cast.url("declare", cast.scene, cast.ines), token | WORDS | plan)

    assert posted().get().intention.text == "bar the door"
    assert "bar the door" not in scene(cast, "ben").html
