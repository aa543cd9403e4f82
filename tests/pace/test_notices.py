import email
import email.policy
import re
from datetime import UTC, datetime

import pytest
from django.db import transaction
from django.test import Client

from campaign.pace import dispatch
from campaign.pace.actions import channels
from campaign.pace.models import Notice
from campaign.play.actions import posting, resolving
from campaign.table.actions import applications
from campaign.table.models import Campaign, Member, User
from campaign.threads import actions as threads
from campaign.threads.models import Recipients, Scene
from campaign.threads.models.events import Event
from tests.support.desk import fill
from tests.support.pacing import body_for, narrate, resolve, say, subjects, tick


def bell(cast, role):
    return cast.browser(role).get("/account/").texts(".bell .count")


def test_players_hear_that_they_are_awaited_and_the_gm_once_all_have_answered(cast):
    assert subjects(cast.first_mail) == ["ana: It is Inés’s turn", "ben: It is Tomás’s turn"]
    narrate(cast)
    say(cast, cast.ines)
    assert tick() == []
    say(cast, cast.tomas)
    assert subjects(tick()) == ["gala: Everyone has answered you"]
    say(cast, cast.tomas)
    assert tick() == []


def test_an_intention_is_mailed_to_the_gm_and_its_question_to_the_player(cast):
    intention = cast.declare()
    assert "A breath.\n\nTries: force the door" in body_for("gala", tick())
    resolving.send_back(cast.gm, intention, intention.version, "With what?")
    letters = tick()
    assert subjects(letters) == ["ana: The GM has a question about your intention"]
    assert "With what?" in letters[0].body


def test_a_resolution_is_one_mail_with_its_roll_and_the_logs_head(cast, dice):
    cast.declare()
    tick()
    dice.load(cast.gm, 37)
    desk = cast.browser("gm").get("/queue/").press("Roll")
    assert tick() == []
    desk.press("Finish and next", {"narration": "The hinges *give*.\n\n[spoiler]A trap.[/spoiler]"})
    [letter], head = tick(), cast.entries.last()
    assert subjects([letter]) == ["ana: Your intention was resolved"]
    for part in (
        "37",
        "Success",
        "The hinges _give_.",
        "’s turn",
        f"#{head.number} {head.hash}",
    ):
        assert part in letter.body
    assert "A trap" not in letter.body
    link = re.search(r"https://lamp.example(\S+)", letter.body)[1]
    assert "The hinges" in cast.browser("ana").get(link).text


def test_nothing_is_due_from_a_write_that_was_rolled_back(cast):
    with transaction.atomic():
        cast.declare()
        assert Event.objects.exists()
        transaction.set_rollback(True)
    assert tick() == []


def test_a_private_passage_reaches_only_its_readers_mail(cast):
    narrate(cast, "@Inés and @Tomás, a knock. [private=Inés]SECRETO-71 for you.[/private]")
    letters = tick()
    assert "SECRETO-71" in body_for("ana", letters)
    assert "a knock." in body_for("ben", letters)
    assert not re.search("SECRETO|Only for|private", body_for("ben", letters))


def test_a_mention_where_its_member_cannot_read_tells_them_nothing(cast):
    narrate(cast, "A knock. [private=Inés]@Tomás lies.[/private]")
    narrate(cast, "@Tomás lies.", Recipients.of(cast.ines))
    threads.open_scene(cast.gm, "Cellar", "@Tomás lies.", Recipients.of(cast.ines))
    assert subjects(tick()) == ["ana: It is Inés’s turn"]
    assert not Notice.objects.filter(member=cast.ben, kind="mentioned").exists()


@pytest.mark.parametrize("meanwhile", ["removed", "edited", "left"])
def test_mail_is_worded_when_it_is_sent(cast, meanwhile):
    post = narrate(cast, "@Tomás, SECRETO-71")
    dispatch.run()
    assert Notice.objects.filter(kind="mentioned").exists()
    if meanwhile == "removed":
        posting.remove(cast.gm, post)
    elif meanwhile == "edited":
        threads.edit(cast.gm, post, "Nothing.")
    else:
        Member.objects.filter(pk=cast.ben.pk).update(user=None)
    assert tick() == []


@pytest.mark.parametrize("end", ["\r\n", "\n", "\r", "\x0b", "\x85", "\u2028"])
def test_a_line_break_in_a_title_adds_no_header(cast, end):
    Scene.objects.update(title=f"Él{end}Bcc: otto@example.org{end}{end}X")
    cast.declare()
    [letter] = tick()
    sent = email.message_from_bytes(letter.message().as_bytes(), policy=email.policy.default)
    assert (sent["Bcc"], letter.recipients()) == (None, ["gala@example.org"])
    assert sent["Subject"].endswith("The Weir · Él Bcc: otto@example.org X")


def test_mail_is_in_its_readers_language(cast):
    cast.browser("ben").get("/", headers={"Accept-Language": "es"})
    User.objects.filter(pk=cast.ana.user_id).update(language="es")
    narrate(cast, "@Inés @Tomás @Sol")
    assert subjects(tick()) == [
        "ana: Narrador te ha mencionado",
        "ben: Narrador te ha mencionado",
        "sol: Narrator mentioned you",
    ]


def test_a_digest_comes_once_at_eight_on_the_readers_clock(cast, later):
    User.objects.update(time_zone="Europe/Madrid")
    later(datetime(2026, 10, 24, 12, tzinfo=UTC))
    cast.browser("ben").get("/notifications/settings/").press("Save", {"mail": "digest"})
    narrate(cast, "@Tomás, one.")
    narrate(cast, "@Tomás, two.")
    assert tick() == []
    later(datetime(2026, 10, 25, 6, 59, tzinfo=UTC))
    assert tick() == []
    later(minutes=1)
    letters = tick()
    assert subjects(letters) == ["ben: Your daily digest: 2 notifications"]
    assert re.search("one.*two", letters[0].body, re.DOTALL)
    later(days=1)
    assert tick() == []


def test_a_topic_can_be_kept_out_of_mail_and_stays_on_the_site(cast):
    cast.browser("ben").get("/notifications/settings/").press("Save", {"topics": ["awaited"]})
    narrate(cast, "@Tomás")
    assert tick() == []
    assert "Narrator mentioned you" in cast.browser("ben").get("/notifications/").text


def test_one_click_unsubscribes_without_signing_in_and_a_mere_visit_does_not(cast):
    [headers] = [m.extra_headers for m in cast.first_mail if m.to == ["ben@example.org"]]
    link = headers["List-Unsubscribe"].strip("<>").removeprefix("https://lamp.example")
    program = Client(enforce_csrf_checks=True)
    program.get(link)
    narrate(cast, "@Tomás")
    assert len(tick()) == 1
    narrate(cast, "@Tomás")
    dispatch.run()
    key, _, value = headers["List-Unsubscribe-Post"].partition("=")
    assert program.post(link, {key: value}).status_code == 200
    assert tick() == []
    assert program.post("/unsubscribe/guess/").status_code == 404


def test_the_bell_counts_what_is_neither_read_nor_dealt_with(cast):
    intention = cast.declare()
    narrate(cast, "@Tomás")
    tick()
    assert [bell(cast, role) for role in ("gm", "ana", "ben")] == [["1"], [], ["2"]]
    cast.browser("ben").get(cast.scene)
    assert bell(cast, "ben") == ["1"]
    assert cast.browser("ben").get("/notifications/").texts("#notices .fresh") == ["new"]
    resolve(cast, intention)
    tick()
    assert [bell(cast, role) for role in ("gm", "ana", "ben")] == [[], ["2"], []]


def test_the_bell_does_not_count_a_mention_while_its_post_is_removed(cast):
    cast.browser("ben").get("/notifications/")
    post = say(cast, cast.ines, "@Tomás")
    tick()
    threads.remove(cast.ana, post)
    assert bell(cast, "ben") == []
    threads.restore(cast.ana, post)
    assert bell(cast, "ben") == ["1"]


def test_a_mention_that_was_read_before_its_notice_was_made_does_not_ring(cast):
    cast.browser("ben").get("/notifications/")
    say(cast, cast.ines, "@Tomás")
    cast.browser("ben").get(cast.scene)
    tick()
    assert bell(cast, "ben") == []


@pytest.mark.parametrize("added", ["@Tomás", "[private=Tomás]@Tomás[/private]"])
def test_a_mention_added_to_a_post_already_read_rings(cast, added):
    cast.browser("ben").get("/notifications/")
    post = say(cast, cast.ines, "A nod.")
    cast.browser("ben").get(cast.scene)
    cast.browser("ana").get(cast.url("edit_post", post)).press("Save", {"body": f"A nod. {added}"})
    tick()
    assert bell(cast, "ben") == ["1"]


def test_no_figure_leaves_the_site_even_for_a_gm(cast):
    feed = channels.open_feed(cast.gm)
    desk = cast.browser("gm").get(cast.url("unprompted", cast.scene))
    desk = fill(desk, "harm", "Apply damage", victims=str(cast.ines.uuid), amount="17")
    page = desk.press("Finish", {"narration": "@Inés falls."}).visitor.get(cast.scene)
    assert "17" in page.with_cards().texts(".card [data-gm-only]")[0]
    atom = Client().get(feed.get_absolute_url()).content.decode()
    for text in (body_for("ana", tick()), *re.findall("<summary.*?</summary>", atom, re.S)[:1]):
        assert "wound" in text
        assert not re.search(r"(?<![\w/-])(17|43)(?![\w/-])", text)


def test_each_step_of_a_draft_character_is_told_to_whoever_is_next(cast):
    submit = "Submit for approval"
    ana, gm = cast.browser("ana"), cast.browser("gm")
    ana.get("/notifications/")
    ana.get(cast.url("new_character")).press(submit, {"name": "Nuria", "sheet-body": "70"})
    assert subjects(tick()) == ["gala: Nuria needs your approval"]
    gm.get("/").follow("Nuria needs").press("Send back", {"note": "Give her a trade."})
    sent = tick()
    assert subjects(sent) == ["ana: The GM asks for changes to Nuria"]
    assert "Give her a trade." in sent[0].body
    assert (bell(cast, "gm"), bell(cast, "ana")) == ([], ["1"])
    ana.get("/notifications/").follow("asks for changes").follow("Edit draft").press(submit)
    gm.get("/").follow("Nuria needs").press("Approve")
    assert subjects(tick()) == ["ana: The GM has approved Nuria"]
    assert bell(cast, "gm") == []


def test_a_second_return_quotes_the_new_note(cast):
    submit = "Submit for approval"
    ana, gm = cast.browser("ana"), cast.browser("gm")
    ana.get(cast.url("new_character")).press(submit, {"name": "Nuria", "sheet-body": "70"})
    gm.get("/").follow("Nuria needs").press("Send back", {"note": "Give her a trade. " * 20})
    ana.get("/notifications/").follow("asks for changes").follow("Edit draft").press(submit)
    gm.get("/").follow("Nuria needs").press("Send back", {"note": "And a surname."})
    assert "And a surname." in ana.get("/notifications/").text


def test_a_draft_that_is_taken_back_leaves_the_bell(cast):
    page = cast.browser("ana").get(cast.url("new_character"))
    page = page.press("Submit for approval", {"name": "Nuria", "sheet-body": "70"})
    assert bell(cast, "gm") == ["1"]
    page.follow("Edit draft").press("Save draft")
    assert bell(cast, "gm") == []


def test_a_gm_is_not_told_of_their_own_approval(cast):
    page = cast.browser("gm").get(cast.url("new_character"))
    values = {"name": "Nuria", "sheet-body": "70", "player": cast.gm.uuid}
    page.press(page.texts("main button[value=finish]")[0], values)
    assert cast.campaign.characters.in_play().filter(true_name="Nuria").exists()
    assert not Notice.objects.filter(kind=Notice.Kind.APPROVED).exists()


def test_a_gm_hears_of_an_application_and_its_author_of_being_accepted(cast):
    Campaign.objects.update(is_public=True)
    applications.save_listing(cast.gm, pitch="Mud.", language="en", players_wanted=1)
    page = cast.browser("outsider").get(cast.url("apply"))
    page.press(page.texts("main form button")[-1], {"words": "A miller."})
    assert subjects(tick()) == ["gala: Someone has applied to play"]
    cast.browser("gm").get("/notifications/").follow("Someone has applied").press(
        "Accept as a player"
    )
    assert subjects(tick()) == ["otto: Your application was accepted"]
