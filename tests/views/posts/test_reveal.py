import pytest

from campaign.table.models import Character, Viewer
from campaign.threads import actions as threads
from campaign.threads.models import GMS, Recipients, Voice
from campaign.threads.models.marks import Flag
from tests.support.cast import key


def narrate(cast, body, *only):
    return threads.write(cast.gm, cast.scene, body, Voice.NARRATOR, *only)


def told():
    return {str(flag.member) for flag in Flag.objects.filter(reason="revealed")}


def reads(cast, words, where=None):
    roles = ("ana", "ben", "spectator")
    return [role for role in roles if words in cast.browser(role).get(where or cast.scene).html]


def test_a_post_is_revealed_to_one_and_then_to_all_and_its_passages_stay_hidden(cast):
    post = narrate(cast, "A key. [private=Inés]It is fake.[/private]", Recipients.of(cast.ines))
    assert cast.browser("ana").get(post).texts(".circle") == ["Only for Inés"]
    page = cast.browser("gm").get(post).follow("Reveal…")
    assert page.texts(".chip") == ["Tomás"]
    assert "Choose at least one" in page.press("Reveal to selected").text
    page = page.press("Reveal to selected", {"to": key(cast.tomas)})
    assert told() == {"Ben"}
    assert reads(cast, "A key.") == ["ana", "ben"]
    page.follow("Reveal…").press("Reveal to everyone")
    assert told() == {"Sol"}
    assert reads(cast, "A key.") == ["ana", "ben", "spectator"]
    assert reads(cast, "fake") == ["ana"]


def test_one_passage_is_revealed_and_the_other_is_not(cast):
    post = narrate(cast, "Rain. [private=Inés]A key.[/private] [private=Inés]A knife.[/private]")
    page = cast.browser("gm").get(post).follow("Reveal…").follow("Reveal this passage…")
    page.press("Reveal to selected", {"to": key(cast.tomas)})
    assert told() == {"Ben"}
    assert (reads(cast, "A key."), reads(cast, "knife")) == (["ana", "ben"], ["ana"])


def test_a_reveal_survives_a_typo_mended_but_passes_to_no_new_secret(cast):
    post = narrate(cast, "Rain. [private=Inés]The key is under teh mat.[/private]")
    cast.browser("gm").get(cast.url("reveal_passage", post.passages.get())).press(
        "Reveal to everyone"
    )
    threads.edit(cast.gm, post, "Rain. [private=Inés]The key is under the mat.[/private]")
    assert reads(cast, "the mat") == ["ana", "ben", "spectator"]
    threads.edit(cast.gm, post, "Rain. [private=Inés]Tomás lies.[/private]")
    assert reads(cast, "lies.") == ["ana"]


@pytest.fixture
def revealed(cast):
    post = narrate(cast, "Rain. [private=Inés]A key.[/private] [private=Inés]A knife.[/private]")
    cast.browser("gm").get(cast.url("reveal_passage", post.passages.first())).press(
        "Reveal to everyone"
    )
    return post


def editing(cast, post):
    page = cast.browser("gm").get(cast.url("edit_post", post))
    return page, page.filled("Save")[1]["body"][0]


def test_a_revealed_passage_stays_so_however_it_is_reworded(cast, revealed):
    page, source = editing(cast, revealed)
    assert "keeps its present readers" in page.text
    page = page.press("Preview", {"body": source.replace("A key.", "Something brass glints.")})
    assert page.texts("#preview .passage-for") == ["Revealed to everyone", "Only for Inés"]
    page.press("Save")
    assert (reads(cast, "brass"), reads(cast, "knife")) == (["ana", "ben", "spectator"], ["ana"])
    revealed.refresh_from_db()
    assert "[revealed" not in revealed.body


def test_saving_a_revealed_passage_untouched_is_no_edit(cast, revealed):
    editing(cast, revealed)[0].press("Save")
    assert not revealed.revisions.exists()


def test_a_copy_of_a_revealed_passage_s_mark_reveals_nothing(cast, revealed):
    page, source = editing(cast, revealed)
    copy = source.partition("A key.")[0] + "SECRETO-71[/private]"
    page.press("Save", {"body": f"{copy} {source}"})
    assert (reads(cast, "SECRETO"), reads(cast, "A key.")) == (["ana"], ["ana", "ben", "spectator"])


def test_a_revealed_passage_is_quoted_and_found_for_its_present_readers(cast, revealed):
    knife = cast.browser("gm").get(cast.url("reveal_passage", revealed.passages.last()))
    knife.press("Reveal to selected", {"to": key(cast.tomas)})
    cast.browser("ana").get(cast.url("quote", revealed)).press("Post")
    pages = [cast.browser(role).get(cast.scene).text for role in ("ben", "spectator")]
    assert [(page.count("A key."), page.count("knife")) for page in pages] == [(2, 2), (2, 0)]
    ben, search = cast.browser("ben"), cast.url("search")
    assert ben.get(f"{search}?q=key").texts(".hit .eyebrow") == []
    assert ben.get(f"{search}?q=knife").texts(".hit .eyebrow") == ["Private passage"] * 2


def test_a_post_edited_since_the_gm_read_it_is_not_revealed(cast):
    post = threads.write(cast.ana, cast.scene, "A key.", cast.ines, GMS)
    page = cast.browser("gm").get(cast.url("reveal_post", post))
    threads.edit(cast.ana, post, "A confession.")
    page = page.press("Reveal to everyone")
    assert "has been edited since" in page.text
    assert reads(cast, "confession") == ["ana"]
    page.press("Reveal to everyone")
    assert reads(cast, "confession") == ["ana", "ben", "spectator"]


def test_revealing_a_passage_of_a_bare_post_brings_the_post_along(cast):
    post = narrate(cast, "[private=Inés]A key.[/private] [private]A trap.[/private]")
    page = cast.browser("gm").get(post).follow("Reveal…").follow("Reveal this passage…")
    page.press("Reveal to selected", {"to": key(cast.tomas)})
    assert (reads(cast, "A key."), reads(cast, "A trap.")) == (["ana", "ben"], [])


def test_a_scene_is_revealed_with_its_npcs_and_without_its_private_posts(cast):
    scene = threads.open_scene(cast.gm, "The loft", "Dust.", Recipients.of(cast.ines))
    threads.write(cast.gm, scene, "Good evening.", cast.npc)
    threads.write(cast.gm, scene, "A key.", Voice.NARRATOR, Recipients.of(cast.ines))

    def knows(member):
        return cast.npc in Character.objects.visible_to(Viewer.of(member))

    assert (knows(cast.ana), knows(cast.ben)) == (True, False)
    page = cast.browser("gm").get(cast.url("reveal_scene", scene))
    page.press("Reveal to selected", {"to": key(cast.tomas)})
    assert told() == {"Ben"}
    assert (knows(cast.ben), knows(cast.spectator)) == (True, False)
    assert (reads(cast, "Dust.", scene), reads(cast, "A key.", scene)) == (["ana", "ben"], ["ana"])


@pytest.mark.parametrize("role", ["ana", "spectator"])
def test_only_a_gm_reveals(cast, role):
    post = narrate(cast, "A key. [private=Inés]Fake.[/private]", Recipients.of(cast.ines))
    assert "Reveal…" not in cast.browser(role).get(cast.scene).text
    for name, what in [("post", post), ("passage", post.passages.get()), ("scene", cast.scene)]:
        assert cast.browser(role).get(cast.url(f"reveal_{name}", what)).status == 404
