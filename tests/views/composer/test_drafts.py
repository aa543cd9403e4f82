import pytest
from django.conf import settings
from django.contrib.sessions.models import Session
from django.utils import timezone

from campaign.pace.actions import absences
from campaign.play.actions import departures, posting
from campaign.threads.actions import scenes
from campaign.threads.actions.drafts import MAX_LENGTH, merge
from campaign.threads.models import Post, Recipients
from campaign.threads.models.drafts import Draft
from tests.support.cast import key
from tests.support.pacing import say

LONG = ("¿Qué? 🎲 Íñigo waits.\n" * 150)[:2999] + "!"


def typed(page, name="body"):
    return page.soup.select_one(f"#composer [name={name}]").text


def ticked(page):
    return [box["value"] for box in page.soup.select("[name=to][checked]")]


def is_contested(page):
    return not page.soup.select_one("#rival").has_attr("hidden")


class Device:
    """An open page, saving as its script does."""

    def __init__(self, cast, editor, where=None):
        self.page = cast.browser("ana").get(where or cast.scene)
        self.sent = {"editor": editor, "turn": 0}

    def autosave(self, body, **changes):
        self.sent |= {"body": body, "turn": self.sent["turn"] + 1} | changes
        data = self.page.filled("Preview", self.sent)[1]
        address = self.page.soup.select_one("#draft")["data-address"]
        return self.page.visitor.client.post(address, data).json()

    def post(self, body, button="Post"):
        self.sent |= {"body": body, "turn": self.sent["turn"] + 1}
        return self.page.press(button, self.sent)


def sign_in(page, email="ana@example.org"):
    form = page.visitor.get(page.soup.select_one("main a.primary")["href"])
    return form.press("Sign in", {"login": email, "password": "a long password"})


def expired(cast, values):
    page = cast.browser("ana").get(cast.scene)
    Session.objects.update(expire_date=timezone.now())
    return page.press("Post", values)


def test_every_field_follows_its_writer_and_nobody_else(cast):
    words = {"ooc": "Back on Monday", "intention": "listen", "skill": "Fight"}
    Device(cast, "laptop").autosave("\n Half a\0 thought", to=key(cast.tomas), **words)
    page = cast.browser("ana").get(cast.scene)
    sent = page.filled("Post")[1]
    assert {name: sent[name][0] for name in words} == words
    assert (typed(page), ticked(page)) == ("\n Half a thought", [key(cast.tomas)])
    gm = cast.browser("gm")
    for other in (cast.browser("ben"), gm):
        assert "thought" not in other.get(cast.scene).html
        assert "thought" not in other.get(cast.url("save_draft", cast.scene)).html
    gm.post(cast.url("view_as", cast.ana), gm.get(cast.scene).filled("Post")[1])
    posed = gm.get(cast.scene)
    assert posed.soup.select(".posing")
    assert "thought" not in posed.html
    assert gm.get(cast.url("save_draft", cast.scene)).status == 404


def test_a_page_left_open_saves_nothing_to_whoever_signs_in_next(cast):
    page = cast.browser("ana").get(cast.scene)
    page.visitor.client.force_login(cast.ben.user)
    address = page.soup.select_one("#draft")["data-address"]
    assert page.visitor.post(address, page.filled("Post", {"body": "Mine"})[1]).status == 404
    assert not Draft.objects.exists()


def test_a_late_save_brings_back_neither_a_posted_draft_nor_older_words(cast):
    laptop = Device(cast, "laptop")
    laptop.autosave("She wai", turn=2)
    assert laptop.autosave("Sh", turn=1)["words"]["body"] == "She wai"
    laptop.sent["turn"] = 3
    assert typed(laptop.post("She waits.")) == ""
    assert laptop.autosave("She waits", turn=3)["words"] == {}
    assert laptop.autosave("She waits", editor="earlier")["heard"] is False
    assert typed(cast.browser("ana").get(cast.scene)) == ""


@pytest.mark.parametrize(
    ("choice", "kept"),
    [
        ("Keep both", "Mine\n\nTheirs"),
        ("Keep this draft", "Mine"),
        ("Keep the other draft", "Theirs"),
    ],
)
def test_two_devices_overwrite_nothing_until_the_writer_chooses(cast, choice, kept):
    laptop, phone = Device(cast, "laptop"), Device(cast, "phone")
    phone.autosave("Theirs")
    assert laptop.autosave("Mine")["heard"] is False
    page = laptop.page.press("Save draft", {"body": "Mine"})
    assert (is_contested(page), page.texts("#rival textarea")) == (True, ["Theirs"])
    page = page.press(choice)
    assert (is_contested(page), typed(page)) == (False, kept)


def test_a_rival_that_changed_again_is_shown_again(cast):
    laptop, phone = Device(cast, "laptop"), Device(cast, "phone")
    phone.autosave("Theirs")
    page = laptop.page.press("Save draft", {"body": "Mine"})
    phone.autosave("Theirs, and more")
    page = page.press("Keep this draft")
    assert (typed(page), page.texts("#rival textarea")) == ("Mine", ["Theirs, and more"])


def test_posting_leaves_another_device_s_words_alone(cast):
    laptop, phone = Device(cast, "laptop"), Device(cast, "phone")
    phone.autosave("Theirs")
    assert typed(laptop.post("Mine")) == "Theirs"
    assert Post.objects.latest("pk").body == "Mine"


@pytest.mark.parametrize(
    ("one", "other", "both"),
    [([], ["a"], ["a"]), (["a", "b"], ["b", "c"], ["b"]), (["a"], ["b"], ["gms"])],
)
def test_drafts_that_are_joined_reach_no_new_reader(one, other, both):
    words = merge({"body": "No", "to": one}, {"body": "Say No", "to": other})
    assert words == {"body": "No\n\nSay No", "to": both}


def test_a_draft_for_someone_who_has_left_does_not_become_public(cast):
    laptop = Device(cast, "laptop")
    laptop.autosave("Psst", to=key(cast.tomas))
    type(cast.tomas).objects.filter(pk=cast.tomas.pk).update(status="retired")
    assert ticked(cast.browser("ana").get(cast.scene)) == ["gms"]
    page = laptop.post("Psst")
    assert ("no longer here" in page.text, ticked(page)) == (True, ["gms"])


def test_a_draft_too_long_to_save_says_so(cast):
    assert "at most 300,000" in Device(cast, "laptop").autosave("x" * (MAX_LENGTH + 1))["error"]


def test_an_edit_has_a_draft_of_its_own(cast):
    post = posting.publish(cast.ana, cast.scene, "She waits.", cast.ines)
    edit = cast.url("edit_post", post)
    Device(cast, "laptop", edit).autosave("She runs.")
    ana = cast.browser("ana")
    assert (typed(ana.get(edit)), typed(ana.get(cast.scene))) == ("She runs.", "")
    posting.revise(cast.ana, post, "She sits.", None)
    assert "edited since you began" in ana.get(edit).text
    assert typed(ana.get(edit).press("Discard changes")) == "She sits."
    Device(cast, "phone", edit).post("She hides.", "Save")
    assert (Post.objects.get(pk=post.pk).body, Draft.objects.get().words) == ("She hides.", {})
    theirs = f"{cast.url('save_draft', cast.scene)}?post={post.uuid}"
    assert cast.browser("ben").get(theirs).status == 404


def test_3000_characters_are_back_after_the_sign_in_expired(cast):
    page = expired(cast, {"body": LONG, "to": key(cast.tomas)})
    assert not Draft.objects.exists()
    page = sign_in(page)
    assert (len(LONG), typed(page), ticked(page)) == (3000, LONG, [key(cast.tomas)])
    assert typed(page.press("Post")) == ""
    assert Post.objects.latest("pk").body == LONG


def test_held_words_are_not_given_to_another_who_signs_in(cast):
    page = sign_in(expired(cast, {"body": "Ana’s secret"}), "ben@example.org")
    assert typed(page) == ""


def test_held_words_do_not_overwrite_a_newer_draft(cast):
    page = expired(cast, {"body": "Mine"})
    Device(cast, "phone").autosave("Theirs")
    page = sign_in(page)
    assert (typed(page), page.texts("#rival textarea")) == ("Mine", ["Theirs"])
    assert typed(page.press("Keep the other draft")) == "Theirs"


@pytest.mark.parametrize(
    ("origin", "back"), [("http://testserver", "Mine"), ("http://elsewhere.example", "")]
)
def test_an_expired_form_is_held_only_if_it_was_ours(cast, origin, back):
    ana = cast.browser("ana")
    path, data = ana.get(cast.scene).filled("Post", {"body": "Mine"})
    del ana.client.cookies[settings.CSRF_COOKIE_NAME]
    assert ana.post(path, data, headers={"Origin": origin}).status == 403
    assert typed(ana.get(cast.scene)) == back


def test_the_draft_outlives_a_fault_in_posting_it(cast, monkeypatch):
    monkeypatch.setattr(posting, "publish_locked", lambda *arguments: 1 / 0)
    ana = cast.browser("ana")
    ana.client.raise_request_exception = False
    assert ana.get(cast.scene).press("Post", {"body": LONG}).status == 500
    assert typed(ana.get(cast.scene)) == LONG


def test_the_same_words_from_a_page_drawn_before_they_were_posted_are_no_new_post(cast):
    ana, words = cast.browser("ana"), {"body": "She waits.", "intention": "listen"}
    first, second = ana.get(cast.scene), ana.get(cast.scene)
    first.press("Post", words)
    say(cast, cast.tomas)
    page = second.press("Post", words)
    assert "You had already posted that" in page.text
    assert (Post.objects.filter(author=cast.ana).count(), typed(page)) == (1, "")


def test_the_same_words_are_a_new_post_in_a_later_turn_or_for_other_readers(cast):
    ana = cast.browser("ana")
    ana.get(cast.scene).press("Post", {"body": "Yes."})
    say(cast, cast.tomas)
    for changed in ({}, {"to": key(cast.tomas)}, {"to": "gms"}, {"to": "gms", "speaker": "ooc"}):
        ana.get(cast.scene).press("Post", {"body": "Yes."} | changed)
    assert Post.objects.filter(body="Yes.").count() == 5


@pytest.mark.parametrize(
    ("change", "place", "cause"),
    [
        (lambda c: scenes.close(c.gm, c.scene), "The Weir · The mill", "is closed to new posts"),
        (
            lambda c: scenes.set_audience(c.gm, c.scene, Recipients.of(c.tomas)),
            "The Weir",
            "no longer in",
        ),
        (lambda c: departures.remove(c.gm, c.ana), "A campaign that you were in", "a member"),
    ],
)
def test_a_draft_that_cannot_be_posted_can_be_copied_and_discarded(cast, change, place, cause):
    ana = cast.browser("ana")
    ana.get(cast.scene).press("Save draft", {"body": "Unsent.", "intention": "listen"})
    assert typed(ana.get("/drafts/").follow("Continue writing")) == "Unsent."
    change(cast)
    page = ana.get("/").follow("Your drafts")
    assert page.texts("#drafts label, #drafts textarea") == [place, "Unsent. listen"]
    assert cause in page.texts("#drafts .notice")[0]
    assert "Unsent." not in cast.browser("gm").get("/drafts/").text
    assert "You have no drafts." in page.press("Discard this draft").text


def test_a_closed_scene_leads_to_its_draft(cast):
    ana = cast.browser("ana")
    ana.get(cast.scene).press("Save draft", {"body": "Unsent."})
    scenes.close(cast.gm, cast.scene)
    assert "Unsent." in ana.get(cast.scene).follow("Read or copy it").text


def test_the_edit_of_a_removed_post_is_listed_and_no_newer_words_are_discarded(cast):
    ana, post = cast.browser("ana"), say(cast, cast.ines)
    ana.get(cast.url("edit_post", post)).press("Save draft", {"body": "A wink."})
    stale = ana.get("/drafts/")
    ana.get(cast.url("edit_post", post)).press("Save draft", {"body": "A bow."})
    posting.remove(cast.gm, post)
    assert "That draft has changed" in stale.press("Discard this draft").text
    page = ana.get("/drafts/")
    assert page.texts("#drafts textarea") == ["A bow."]
    assert "This post has been removed" in page.text


def test_a_draft_keeps_its_speaker_when_a_loan_ends_under_it(cast):
    absences.announce(cast.ana, stand_in=cast.ben)
    ben = cast.browser("ben")
    ben.get(cast.scene).press("Save draft", {"body": "She runs.", "speaker": key(cast.ines)})
    absences.come_back(cast.ana)
    page = ben.get(cast.scene)
    assert "Choose another under “Write as” before you post it." in page.text
    for _twice in range(2):
        assert page.texts("[name=speaker] [selected]") == ["Inés (no longer yours)"]
        page = page.press("Post")
        assert "You can no longer write as that character." in page.text
    page.press("Post", {"speaker": key(cast.tomas)})
    assert Post.objects.get(body="She runs.").character == cast.tomas
