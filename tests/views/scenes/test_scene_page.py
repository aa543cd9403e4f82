from datetime import timedelta

import time_machine
from django.utils import timezone

from campaign.pace.actions import absences, passing, timing
from campaign.play.actions import characters, resolving
from campaign.table.actions import accounts, members
from campaign.threads import actions as threads
from campaign.threads.actions import drafts
from campaign.threads.actions.reveal import reveal_passage
from campaign.threads.models import PAGE_SIZE, Recipients, Voice
from campaign.views.scenes import poll
from rules.d100.harm import Harm
from rules.d100.sheet import Cause
from rules.dice import parse
from tests.factories import CharacterFactory, PostFactory, SceneFactory
from tests.support.cast import key, sheet
from tests.views.scenes.test_reading import fill, heave, narrate


def shown(browser, where):
    """Once everything on it has been read."""
    browser.get(where)
    return poll.VOLATILE.sub("", browser.get(where).html)


def test_each_kind_of_write_shows_on_the_page(cast):
    cast.scene.refresh_from_db()
    post = narrate(cast, "A knock. [private=Tomás]A voice.[/private]")
    ana, place = cast.browser("ana"), drafts.PostDraftKey(cast.ana, cast.scene)
    writes = {
        "pace": lambda: timing.set_pace(cast.gm, 48, enforced=True),
        "pass": lambda: passing.pass_turn(cast.ben, cast.scene, cast.tomas),
        "edit": lambda: threads.edit(cast.gm, post, post.body.replace("knock", "bang")),
        "reveal": lambda: reveal_passage(cast.gm, post.passages.get(), Recipients.of(cast.ines)),
        "rename": lambda: accounts.rename(cast.gm.user, "Galatea"),
        "draft": lambda: drafts.save(place, {"body": "So far."}, drafts.DraftVersion(0)),
        "away": lambda: absences.announce(cast.ana),
        "sheet": lambda: characters.amend(cast.gm, cast.ines, sheet(), "Robbed."),
        "roll": lambda: resolving.roll(
            cast.gm, resolving.ResolutionTarget(cast.scene), [heave(cast.ines)]
        ),
        "role": lambda: members.change_role(cast.gm, cast.ana, "gm"),
        "demotion": lambda: members.change_role(cast.gm, cast.ana, "player"),
    }
    for name, write in writes.items():
        before = shown(ana, cast.scene)
        write()
        after = shown(ana, cast.scene)
        assert before != after == shown(ana, cast.scene), name


def test_a_deadline_and_an_absence_show_on_time_though_nobody_writes(cast):
    now, ana = timezone.now(), cast.browser("ana")
    timing.set_pace(cast.gm, 1, enforced=False)
    absences.announce(cast.ben, now + timedelta(minutes=65), now + timedelta(minutes=69))
    for minutes, tags in [(59, []), (62, ["late"] * 2), (66, ["late", "late", "away"])]:
        with time_machine.travel(now + timedelta(minutes=minutes)):
            assert ana.get(cast.scene).texts("#waiting .tag") == tags
            assert ("late" in ana.get("/").texts(".tag")) == bool(tags)
    with time_machine.travel(now + timedelta(minutes=70)):
        assert ana.get(cast.scene).texts("#waiting .tag") == ["late"] * 2


def test_the_page_follows_its_reader_language_zone_and_number(cast):
    narrate(cast, "SECRETO-71", Recipients.of(cast.ines))
    fill(cast, PAGE_SIZE)
    first = f"{cast.scene.get_absolute_url()}?page=1"
    ana = cast.browser("ana")
    assert "SECRETO-71" in ana.get(first).text
    assert "SECRETO-71" not in ana.get(cast.scene).text + cast.browser("ben").get(first).text
    accounts.choose_language(cast.ana.user, "es")
    assert "Narrator" not in ana.get(first).text
    times = ana.get(first).texts(".post time")
    accounts.choose_time_zone(cast.ana.user, "Asia/Tokyo")
    assert ana.get(first).texts(".post time") != times


def test_a_gm_who_views_as_a_player_is_not_given_their_draft(cast):
    drafts.save(
        drafts.PostDraftKey(cast.ana, cast.scene), {"body": "SECRETO-71"}, drafts.DraftVersion(0)
    )
    assert "SECRETO-71" in cast.browser("ana").get(cast.scene).text
    gm = cast.browser("gm")
    session = gm.client.session
    session[f"view as in {cast.campaign.uuid}"] = str(cast.ana.uuid)
    session.save()
    page = gm.get(cast.scene)
    assert "Viewing as Ana" in page.text
    assert "SECRETO-71" not in page.text


def test_each_form_gets_a_key_of_its_own(cast):
    threads.write(cast.ana, cast.scene, "Mine.", Voice.OOC)
    one, other = (cast.browser("ana").get(cast.scene) for _device in range(2))
    keys = [field["value"] for page in (one, other) for field in page.soup.select("[name=once]")]
    assert len(set(keys)) == len(keys) > 2
    assert "Again." in other.press("Post", {"body": "Again."}).texts(".post .prose")


def test_the_sheet_button_is_about_the_readers_characters_in_this_scene(cast, dice):
    absent = CharacterFactory(gm=cast.gm, name="Amparo", player=cast.ana, sheet=sheet())
    dice.load(cast.gm, 20)
    cast.finish(cast.roll(Harm(key(absent), parse("1d20"), Cause.FALL)))
    assert cast.browser("ana").get(cast.scene).texts(".bottom-bar .wounded") == ["Wounds: 1"]

    other = SceneFactory(gm=cast.gm)
    PostFactory(author=cast.ana, scene=other, speaker=cast.ines)
    page = cast.browser("ana").get(other)

    first, second = page.texts("[data-live=first] .brief")
    assert ("Inés" in first, "Amparo" in second, "wound" in second) == (True, True, True)
    assert page.texts(".bottom-bar .wounded") == []
