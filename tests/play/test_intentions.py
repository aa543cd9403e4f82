import pytest

from campaign.play.actions import characters, posting
from campaign.play.models import Intention
from campaign.threads import actions as threads
from tests.factories import GMFactory, MemberFactory
from tests.support.cast import key, sheet


@pytest.fixture
def scene(cast):
    """Ana's page, once she has declared an intention."""
    post = {"body": "A breath.", "intention": "force the door", "skill": "Athletics"}
    return cast.browser("ana").get(cast.scene).press("Post", post)


def states(cast):
    return cast.browser("spectator").get(cast.scene).texts(".state")


def desk(cast):
    return cast.browser("gm").get("/queue/")


def queued(cast):
    return desk(cast).texts(".queue a > span:not(.help)")


def test_plain_words_are_enough(cast):
    page = cast.browser("ana").get(cast.scene).press("Post", {"intention": "  <b>oír</b>   algo "})
    assert page.texts(".tries-text") == queued(cast) == ["<b>oír</b> algo"]
    assert states(cast) == ["Waiting for the GM"]


def test_a_skill_and_a_target_show_on_the_post(cast):
    post = {"intention": "shove him", "skill": "Fight", "target": key(cast.tomas)}
    page = cast.browser("ana").get(cast.scene).press("Post", post)
    assert "With Fight. Against Tomás." in page.text


@pytest.mark.parametrize(
    ("values", "cause"),
    [
        ({"intention": "listen", "speaker": "ooc"}, "belongs to a player character"),
        ({"skill": "Fight"}, "Say what you try"),
        ({"intention": "x" * 1001}, "at most 1000"),
    ],
)
def test_a_refused_intention_posts_nothing_and_keeps_the_text(cast, values, cause):
    page = cast.browser("ana").get(cast.scene).press("Post", values | {"body": "A breath."})
    assert cause in page.text
    assert (page.texts("[name=body]"), len(page.texts(".post"))) == (["A breath."], 1)


def test_it_is_sent_back_answered_and_resolved_with_no_roll(cast, scene):
    assert "Write your question for the player" in desk(cast).press("Send back").text
    desk(cast).press("Send back", {"question": "With <what>?"})
    assert (states(cast), queued(cast)) == (["Sent back with a question"], [])
    assert "Answer the GM" not in cast.browser("ben").get(cast.scene).text

    page = cast.browser("ana").get("/").follow("The GM has a question")
    assert page.press("Answer the GM", {"answer": "x" * 5001}).texts("textarea") == ["x" * 5001]
    page = page.press("Answer the GM", {"answer": "My shoulder."})
    assert page.texts(".remark") == ["The GM asks: With <what>?", "Answer: My shoulder."]
    assert states(cast) == ["Waiting for the GM"]

    assert "Write the narration first" in desk(cast).press("Finish without rolling").text
    desk(cast).press("Finish without rolling", {"narration": "It was not locked."})
    assert (states(cast), queued(cast), cast.rolls.count()) == (["Resolved"], [], 0)


def test_it_is_withdrawn_and_declared_again_at_the_back_of_the_queue(cast, scene):
    cast.declare("listen", "notice", character=cast.tomas)
    page = scene.press("Withdraw")
    assert (states(cast)[0], queued(cast)) == ("Withdrawn", ["listen"])
    page.follow("Edit").press("Save", {"intention": "pick the lock"})
    assert queued(cast) == ["listen", "pick the lock"]


def test_an_edit_keeps_its_place_and_clearing_it_withdraws_it(cast, scene):
    cast.declare("listen", "notice", character=cast.tomas)
    page = scene.follow("Edit").press("Save", {"intention": "kick the door"})
    assert "With Athletics." in page.text
    assert queued(cast) == ["kick the door", "listen"]
    page.follow("Edit").press("Save", {"intention": ""})
    assert states(cast)[0] == "Withdrawn"


def test_an_edit_answers_a_question(cast, scene):
    desk(cast).press("Send back", {"question": "Which door?"})
    scene.follow("Edit").press("Save", {"intention": "force the back door"})
    assert queued(cast) == ["force the back door"]


def test_removing_its_post_withdraws_it_and_restoring_does_not_declare_it(cast, scene):
    page = scene.press("Remove")
    assert "force the door" not in page.text
    assert queued(cast) == []
    page.press("Restore")
    assert states(cast) == ["Withdrawn"]


def test_nobody_else_withdraws_it(cast, scene):
    path, _keys = scene.filled("Withdraw")
    ben = cast.browser("ben")
    assert "not yours" in ben.post(path, ben.get(cast.scene).filled("Post")[1]).text
    assert states(cast) == ["Waiting for the GM"]


def test_from_its_first_roll_it_cannot_be_withdrawn_reworded_or_sent_back(cast, scene):
    editor, other_tab = scene.follow("Edit"), desk(cast)
    assert "Send back" not in desk(cast).press("Roll").text
    assert "Withdraw" not in cast.browser("ana").get(cast.scene).text

    assert "already rolled" in scene.press("Withdraw").text
    page = editor.press("Save", {"intention": "knock politely"})
    assert "already rolled" in page.text
    assert page.filled("Save")[1]["intention"] == ["knock politely"]
    page = other_tab.press("Send back", {"question": "Which door?"})
    assert "cannot be sent back" in page.text
    assert "Which door?" in page.texts("textarea")
    assert (states(cast), queued(cast)) == (["Being resolved"], ["force the door"])


def test_after_the_roll_its_post_is_edited_or_removed_and_the_log_stands(cast, scene):
    rolled = desk(cast).press("Roll")
    log = list(cast.entries.values())
    page = scene.follow("Edit").press("Save", {"body": "A deep breath."})
    assert ("A deep breath." in page.text, states(cast)) == (True, ["Being resolved"])
    page.press("Remove")
    rolled.press("Finish and next", {"narration": "It holds."})
    assert Intention.objects.get().state == "resolved"
    assert list(cast.entries.values()) == log


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda page: page.follow("Edit").press("Save", {"intention": "knock"}), "has changed"),
        (lambda page: page.follow("Edit").press("Save", {"skill": "Fight"}), "has changed"),
        (lambda page: page.follow("Edit").press("Save", {"body": "A run-up."}), "has changed"),
        (lambda page: page.press("Withdraw"), "was withdrawn"),
        (lambda page: page.press("Remove"), "was withdrawn"),
    ],
    ids=["words", "skill", "post", "withdrawn", "removed"],
)
def test_roll_is_refused_if_it_changed_since_it_was_loaded(cast, scene, change, cause):
    loaded = desk(cast)
    change(scene)
    page = loaded.press("Roll", {"narration": "The hinges groan."})
    assert cause in page.texts("[role=alert]")[0]
    assert "The hinges groan." in page.texts("textarea")
    assert not cast.rolls.exists()


def test_having_read_the_change_the_gm_can_roll(cast, scene):
    loaded = desk(cast)
    scene.follow("Edit").press("Save", {"intention": "kick the door"})
    page = loaded.press("Roll")
    assert page.texts(".work .tries-text") == ["kick the door"]
    page.press("Roll")
    assert states(cast) == ["Being resolved"]


@pytest.mark.parametrize("values", [{}, {"speaker": "ooc"}])
def test_the_gm_takes_any_player_s_post(cast, values):
    cast.browser("ana").get(cast.scene).press("Post", values | {"body": "She climbs."})
    page = cast.browser("gm").get(cast.scene)
    assert page.text.count("Add to queue") == 1
    page = page.press("Add to queue")
    assert page.texts("h1") == ["Inés The mill"]
    assert "Added to the queue by the GM" in cast.browser("ana").get(cast.scene).text
    page.press("Finish without rolling", {"narration": "She is up."})
    assert states(cast) == ["Resolved"]


def test_the_queue_spans_campaigns_oldest_first_with_the_started_on_top(cast):
    gm = GMFactory(user=cast.gm.user, name="Ash")
    ana = MemberFactory(gm=gm, user=cast.ana.user)
    nuria = characters.pregenerate(gm, "Nuria", sheet(), ana)
    cast.declare("first")
    posting.publish(ana, threads.open_scene(gm, "Ford"), "", nuria, posting.Declaration("second"))
    third = cast.declare("third")
    assert queued(cast) == ["first", "third", "second"]  # each campaign together

    cast.browser("gm").get(third).press("Roll")
    assert queued(cast) == ["third", "first", "second"]
    page = desk(cast).press("Finish and next", {"narration": "Done."})
    assert (page.texts(".work .tries-text"), page.texts("header .count")) == (["first"], ["2"])
    assert "The queue is empty" in cast.browser("ana").get("/queue/").text
