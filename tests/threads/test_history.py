from campaign.play.actions import posting, resolving, revealing
from campaign.threads import actions as threads
from campaign.threads.models import EVERYONE, Recipients, Voice
from campaign.threads.models.events import Event
from campaign.threads.models.marks import Flag


def edited(cast, first, *later, circle=EVERYONE):
    post = threads.write(cast.gm, cast.scene, first, Voice.NARRATOR, circle)
    for body in later:
        threads.edit(cast.gm, post, body)
    return post


def history(cast, role, post):
    return cast.browser(role).get(cast.url("post_history", post))


def versions(cast, role, post):
    return history(cast, role, post).texts(".version .prose")


def test_each_reader_gets_only_the_versions_and_passages_that_were_theirs(cast):
    post = edited(
        cast,
        "Rain. [private=Inés]A key.[/private]",
        "Rain. [private=Tomás]A key.[/private]",
        "Snow. [private=Tomás]A knife.[/private]",
    )
    assert versions(cast, "spectator", post) == ["Snow.", "Rain."]
    assert versions(cast, "ana", post) == ["Snow.", "Rain.", "Rain. Only for Inés A key."]
    assert versions(cast, "ben", post) == [
        "Snow. Only for Tomás A knife.",
        "Rain. Only for Tomás A key.",
        "Rain.",
    ]
    page = cast.browser("gm").get(post).follow("edited")
    assert len(page.texts(".version")) == 3


def test_an_edit_of_a_passage_alone_leaves_no_trace_for_others(cast):
    post, ben = edited(cast, "Rain.  Wind."), cast.browser("ben")

    def seen():
        return ben.get(post).texts(".post"), history(cast, "ben", post).texts("main")

    before = seen()
    threads.edit(cast.gm, post, "Rain. [private=Inés]A key.[/private] Wind.")
    assert seen() == before
    assert "edited" in cast.browser("gm").get(post).text


def test_a_passage_added_to_a_post_already_read_is_news_to_its_reader_once(cast):
    post = edited(cast, "Rain.")
    for role in ("ana", "ben"):
        cast.browser(role).get(post)
    threads.edit(cast.gm, post, "Rain. [private=Inés]A key.[/private]")
    assert [flag.member for flag in Flag.objects.all()] == [cast.ana]
    cast.browser("ana").get(post)
    threads.edit(cast.gm, post, "Rain. [private=Inés]A brass key.[/private]")
    assert not Flag.objects.exists()


def test_a_reveal_shows_a_post_as_it_stands_and_not_its_drafts(cast):
    post = edited(cast, "The miller did it.", "Someone did it.", circle=Recipients.of(cast.ines))
    assert history(cast, "ben", post).status == 404
    revealing.reveal_post(cast.gm, post, EVERYONE)
    threads.edit(cast.gm, post, "Nobody did it.")
    assert versions(cast, "ben", post) == ["Nobody did it.", "Someone did it."]
    assert len(versions(cast, "ana", post)) == 3


def test_a_revealed_passage_brings_none_of_its_earlier_wordings(cast):
    post = edited(
        cast, "Rain. [private=Inés]Miller.[/private]", "Rain. [private=Inés]Him.[/private]"
    )
    revealing.reveal_passage(cast.gm, post.passages.get(), EVERYONE)
    assert "Miller" not in history(cast, "ben", post).html
    assert versions(cast, "ben", post)[0] == "Rain. Revealed to everyone Him."


def test_a_long_history_is_paged(cast):
    post = edited(cast, *(f"Take {number}." for number in range(12)))
    page = cast.browser("ben").get(cast.url("post_history", post) + "?page=2")
    assert page.texts(".version .prose") == ["Take 1.", "Take 0."]


def test_a_removed_post_s_words_stay_with_its_author_and_the_gms(cast):
    post = posting.publish(cast.ana, cast.scene, "She waits.", cast.ines)
    Event.objects.all().delete()
    posting.remove(cast.gm, post)
    assert history(cast, "ben", post).status == 404
    for role in ("ana", "gm"):
        assert "She waits." in cast.browser(role).get(post).follow("View removed text").text
    threads.restore(cast.gm, post)
    assert versions(cast, "ben", post) == ["She waits."]
    assert list(Event.objects.values_list("kind", flat=True)) == ["moved", "moved"]


def test_a_reworded_intention_keeps_its_earlier_wording(cast):
    post = cast.declare("force the door").post
    posting.revise(cast.ana, post, post.body, posting.Declaration("knock"))
    page = cast.browser("ben").get(post).follow("edited")
    assert page.texts(".tries-text") == ["force the door"]


def test_an_intention_edited_after_its_resolution_shows_the_text_that_was_resolved(cast):
    declaration = posting.Declaration("force the door")
    post = posting.publish(cast.ana, cast.scene, "She kicks.", cast.ines, declaration)
    posting.revise(cast.ana, post, "She shoves.", declaration)
    post.refresh_from_db()
    resolving.finish(cast.gm, resolving.ResolutionTarget.of(post.intention), "It gives.")

    def resolved(role):
        return cast.browser(role).get(post).texts(".resolved-text .prose")

    posting.revise(cast.ana, post, "She shoves. [private]With a knife.[/private]", None)
    assert (resolved("ben"), resolved("gm")) == ([], ["She shoves."])
    posting.revise(cast.ana, post, "She knocks.", None)
    assert resolved("ben") == ["She shoves."]
    [marked] = history(cast, "ben", post).texts(".version:has(.tag) .prose")
    assert marked == "She shoves."
