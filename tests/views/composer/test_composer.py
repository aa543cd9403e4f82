from io import BytesIO

from django.core.files.uploadedfile import SimpleUploadedFile
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from campaign.play.actions import characters, posting
from campaign.threads import ooc_notes
from campaign.threads.models import Post, Recipients, Voice
from campaign.threads.models.drafts import Draft
from rules.d100.initiative import Initiative
from tests.support.cast import key, sheet
from tests.views.composer.test_drafts import ticked, typed


def narrate(cast, body, *recipients):
    circle = [Recipients.of(*recipients)] if recipients else []
    return posting.publish(cast.gm, cast.scene, body, Voice.NARRATOR, None, *circle)


def png():
    file = BytesIO()
    Image.new("RGB", (40, 30), "teal").save(file, "PNG")
    return file.getvalue()


def test_the_note_is_stored_last_and_edited_apart(cast):
    ana = cast.browser("ana")
    ana.get(cast.scene).press("Post", {"body": "¿Qué? 🎲", "ooc": " [ooc]Away[/ooc] today"})
    post = Post.objects.latest("pk")
    assert post.body == "¿Qué? 🎲\n\n[ooc]Away today[/ooc]"
    page = ana.get(cast.url("edit_post", post))
    assert (typed(page), typed(page, "ooc")) == ("¿Qué? 🎲", "Away today")
    page.press("Save")
    assert not post.revisions.exists()


@given(st.lists(st.sampled_from(["[ooc]", "[/ooc]", "\n\n", " ", "a"]), max_size=8).map("".join))
def test_splitting_off_the_note_loses_nothing(body):
    assert ooc_notes.join(*ooc_notes.split(body)) == body


def test_inigo_can_be_mentioned_and_written_to(cast):
    ivo = cast.seat("Ivo", "player")
    inigo = characters.pregenerate(cast.gm, "Íñigo Muñoz", sheet(), ivo)
    ana = cast.browser("ana")
    offered = [each["name"] for each in ana.get(cast.url("mention_names")).response.json()["names"]]
    assert offered[:3] == ["Inés", "Íñigo Muñoz", "Tomás"]
    ana.get(cast.scene).press("Post", {"body": "@Íñigo Muñoz ¿Qué? 🎲", "to": key(inigo)})
    post = Post.objects.latest("pk")
    assert (list(post.recipients.all()), post.mentions.get().member) == ([inigo], ivo)
    assert "¿Qué?" not in cast.browser("ben").get(cast.scene).text


def test_a_preview_shows_passages_and_the_note_and_posts_nothing(cast):
    values = {"body": "Hello. [private=tomas]Psst[/private]", "ooc": "Brb"}
    [shown] = cast.browser("ana").get(cast.scene).press("Preview", values).texts(".preview")
    assert "Only for Tomás" in shown
    assert "Brb" in shown
    assert Post.objects.count() == 1


def test_quotes_add_up_in_the_draft_once_each(cast):
    first, second = Post.objects.get(), narrate(cast, "Rain.\n\n[ooc]Brb[/ooc]")
    ana = cast.browser("ana")
    ana.get(cast.scene).press("Save draft", {"body": "Rain"})
    for post in (first, second, first):
        page = ana.get(cast.url("quote", post))
    quotes = [f"[quote=Narrator]\n{text}\n[/quote]" for text in (first.body, "Rain.")]
    assert (typed(page).strip(), ticked(page)) == ("\n\n".join(["Rain", *quotes]), [])


def test_a_quoted_secret_stays_one(cast):
    secret = narrate(cast, "SECRETO-71", cast.ines)
    ana, ben = cast.browser("ana"), cast.browser("ben")
    assert ben.get(cast.url("quote", secret)).status == 404
    page = ana.get(cast.url("quote", secret))
    assert "You quoted a private post" in page.text
    assert page.press("Post").text.count("SECRETO-71") == 2
    assert "SECRETO" not in ben.get(cast.scene).html


def test_a_quoted_passage_stays_private(cast):
    post = narrate(cast, "Rain. [private=Inés]SECRETO-71[/private]")
    ana, ben = cast.browser("ana"), cast.browser("ben")
    page = ana.get(cast.url("quote", post))
    assert "The quote has a private passage" in page.text
    assert page.press("Post").text.count("SECRETO-71") == 2
    page = ben.get(cast.url("quote", post))
    assert "Rain." in typed(page)
    assert "SECRETO" not in page.html
    assert "The quote has" not in page.html


def test_nothing_is_quoted_from_a_removed_post_or_ahead_of_a_click(cast):
    post, ana = narrate(cast, "Oops."), cast.browser("ana")
    ana.get(cast.url("quote", post), headers={"Sec-Purpose": "prefetch"})
    posting.remove(cast.gm, post)
    assert "no text to quote" in ana.get(cast.url("quote", post)).text
    assert not Draft.objects.exists()


def test_what_arrived_meanwhile_is_shown_once_before_posting(cast):
    page = cast.browser("ana").get(cast.scene)
    narrate(cast, "A knock.")
    narrate(cast, "SECRETO-71", cast.tomas)
    page = page.press("Preview", {"body": "She waits."}).press("Post")
    assert (page.texts(".missed .prose"), typed(page)) == (["A knock."], "She waits.")
    assert Post.objects.count() == 3
    narrate(cast, "SECRETO-72", cast.tomas)
    posting.publish(cast.ana, cast.scene, "From her phone.", cast.ines)
    page.press("Post")
    assert Post.objects.latest("pk").body == "She waits."


def test_a_narration_that_was_finished_meanwhile_is_shown(cast):
    resolution = cast.roll(Initiative((key(cast.ines), key(cast.tomas))))
    page = cast.browser("ana").get(cast.scene)
    cast.finish(resolution, "The hinges give.")
    page = page.press("Post", {"body": "Again.", "act": "talk"})
    assert page.texts(".missed .prose") == ["The hinges give."]


def test_an_image_is_attached_without_javascript(cast, settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path
    page = cast.browser("ana").get(cast.scene)
    page = page.press("Post", {"body": "Look.", "image": SimpleUploadedFile("a.png", b"text")})
    assert page.texts("#attach .fault")
    assert typed(page) == "Look."
    page = page.press("Post", {"image": SimpleUploadedFile("a.png", png())})
    [image] = page.soup.select(".post .prose img")
    assert cast.browser("ben").client.get(image["src"]).status_code == 200


def test_the_sheet_at_hand_is_the_speaker_s_and_has_no_gm_figure(cast):
    own = cast.browser("ana").get(cast.url("speaker_sheet")).text
    assert own.startswith("Inés")
    assert "Athletics 45" in own
    assert "Pistol" in own
    address = f"{cast.url('speaker_sheet')}?speaker={key(cast.npc)}"
    page = cast.browser("gm").get(address)
    assert "Firearms 65" in page.text
    assert not page.soup.select("[data-gm-only]")
    assert cast.browser("ana").get(address).text == own


def test_a_player_of_two_writes_as_whichever_last_spoke_in_the_scene(cast):
    def chosen():
        return cast.browser("ana").get(cast.scene).texts("[name=speaker] option[selected]")

    for name in ("Aldo", "Zoe"):
        other = characters.pregenerate(cast.gm, name, sheet(), cast.ana)
    for speaker in (other, cast.ines):
        posting.publish(cast.ana, cast.scene, "Here.", speaker)
        assert chosen() == [speaker.name]
