"""What a card says once a hidden roll comes to light, and what it keeps back."""

from pathlib import Path

import pytest
from django.core.management import call_command

from campaign.archive.transfer.importing import import_archive
from campaign.ledger.models import Entry
from campaign.ledger.verify import verify
from campaign.pace import outgoing_posts
from campaign.play.actions import characters, mending, resolving, revealing
from campaign.play.cards import cards_of
from campaign.play.mending import MendPlan
from campaign.table.models import Viewer
from campaign.threads import actions as threads
from campaign.threads.actions import reveal, scenes
from campaign.threads.models import EVERYONE, GMS, Recipients
from rules.dice import parse
from rules.engine import Text
from rules.plain_dice import PlainRoll
from tests.secrecy.twins import books
from tests.support.cast import Cast, key, sheet, user

FIVE = "5 other hidden rolls within ten entries of this one."
NOBODY = Recipients.of()


def roll(cast, circle=EVERYONE, scene=None, *, actor=None, secret=False):
    step = PlainRoll(parse("1d100"), actor and key(actor), Text("Whether the sluice holds"))
    resolution_target = resolving.ResolutionTarget(scene or cast.scene, circle=circle)
    return resolving.roll(cast.gm, resolution_target, [step], secret=secret)


def six(cast, *where, **manner):
    """Each in a post of its own. Returns the third."""
    return [roll(cast, *where, **manner) for _each in range(6)][2]


def a_post_revealed(cast):
    revealing.reveal_post(cast.gm, six(cast, NOBODY).post, EVERYONE)


def a_post_revealed_to_one(cast):
    revealing.reveal_post(cast.gm, six(cast, NOBODY).post, Recipients.of(cast.tomas))


def a_gms_post_shared(cast):
    resolution = six(cast, GMS)
    resolution_target = resolving.ResolutionTarget(
        cast.scene, {}, resolution, resolution.version, EVERYONE
    )
    resolving.finish(cast.gm, resolution_target, "So it goes.")


def a_scene_revealed(cast):
    scene = threads.open_scene(cast.gm, "The cellar", "Dark.", GMS)
    six(cast, EVERYONE, scene)
    reveal.reveal_scene(cast.gm, scene, EVERYONE)


def a_scene_widened(cast):
    scene = threads.open_scene(cast.gm, "The cellar", "Dark.", Recipients.of(cast.ines))
    six(cast, EVERYONE, scene)
    scenes.set_audience(cast.gm, scene, Recipients.of(cast.ines, cast.tomas))


def a_character_handed_over(cast):
    spare = characters.pregenerate(cast.gm, "Rita", sheet())
    for circle in (NOBODY, NOBODY, Recipients.of(spare), NOBODY, NOBODY, NOBODY):
        roll(cast, circle)
    characters.hand_to(cast.gm, spare, cast.ben)


def a_roll_opened_among_private_ones(cast):
    for place in range(6):
        resolution = roll(cast, EVERYONE if place == 2 else NOBODY, secret=place == 2)
        if place == 2:
            cast.finish(resolution)
    mending.open_rolls(cast.gm, cast.rolls[2].number)


def every_roll_opened(cast):
    cast.finish(six(cast, secret=True))
    mending.open_rolls(cast.gm)


@pytest.mark.parametrize(
    "route",
    [
        a_post_revealed,
        a_post_revealed_to_one,
        a_gms_post_shared,
        a_scene_revealed,
        a_scene_widened,
        a_character_handed_over,
        a_roll_opened_among_private_ones,
        every_roll_opened,
    ],
)
def test_the_card_counts_the_hidden_rolls_around_it_wherever_it_is_read(cast, route):
    route(cast)
    entry, ben, viewer = cast.rolls[2], cast.browser("ben"), Viewer.of(cast.ben)
    [outgoing] = outgoing_posts.build_outgoing(
        [outgoing_posts.readable_posts(viewer).get(pk=entry.post_id)], viewer
    )
    texts = {
        "scene": ben.get(entry.post.scene).text,
        "entry": ben.get(entry).text,
        "CSV": ben.client.get(cast.url("log_csv")).getvalue().decode(),
        "book": books(ben.client, cast.campaign)["the printable book"],
        "mail, feed and Discord": outgoing.html,
    }
    assert [place for place, text in texts.items() if FIVE not in text] == []


def labels(member):
    viewer = Viewer.of(member)
    rolls = Entry.objects.visible_to(viewer).filter(type="roll").order_by("number")
    return [" ".join(card.labels) for card in cards_of(rolls, viewer)]


def test_those_who_saw_every_roll_as_it_fell_need_no_count(cast):
    six(
        cast, EVERYONE, threads.open_scene(cast.gm, "The cellar", "Dark.", Recipients.of(cast.ines))
    )
    assert labels(cast.ana) == [""] * 6


def test_the_count_reaches_ten_entries_to_each_side_and_an_opening_fixes_it(cast):
    for _each in range(12):
        roll(cast, secret=True)
    mending.open_rolls(cast.gm, cast.rolls.last().number)
    roll(cast, secret=True)
    [label] = labels(cast.ben)
    assert "10 other hidden rolls" in label


@pytest.mark.django_db(transaction=True)
def test_a_roll_opened_before_the_upgrade_counts_private_ones_too():
    a_roll_opened_among_private_ones(cast := Cast())
    try:
        call_command("migrate", "ledger", "0002", verbosity=0)
    finally:
        call_command("migrate", verbosity=0)
    assert FIVE in labels(cast.ben)[0]


@pytest.mark.django_db
def test_an_old_archives_opened_roll_keeps_its_count(settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path
    path = Path(__file__).parents[1] / "archive/version_1/d100.zip"
    gm = import_archive(path, user("Kim")).campaign.members.seated().get()
    assert any("and revealed by" in label and ". 0 other" not in label for label in labels(gm))


def in_a_private_post(cast, **manner):
    cast.finish(roll(cast, Recipients.of(cast.ines), **manner))


def meant_for_one(cast, **manner):
    cast.finish(roll(cast, Recipients.of(cast.ines), **manner), "")


def in_a_private_scene(cast, **manner):
    scene = threads.open_scene(cast.gm, "The cellar", "Dark.", Recipients.of(cast.ines))
    cast.finish(roll(cast, EVERYONE, scene, **manner), "")


def log_of(cast, role):
    client = cast.browser(role).client
    names = ("log", "log_csv", "log_jsonl")
    return [client.get(cast.url(name)).getvalue().decode() for name in names]


@pytest.mark.parametrize("place", [in_a_private_post, meant_for_one, in_a_private_scene])
def test_opening_a_private_posts_roll_leaves_its_words_with_its_readers(cast, place):
    place(cast, actor=cast.npc, secret=True)
    place(cast, actor=cast.tomas, secret=True)
    mending.open_rolls(cast.gm)
    mending.mend(cast.gm, cast.rolls.last(), MendPlan.void, "The sluice was shut")
    for text in log_of(cast, "ana"):
        assert "sluice holds" in text
        assert "sluice was shut" in text
    *pages, download = texts = log_of(cast, "ben")
    assert [text for text in texts if "sluice" in text or "stranger" in text] == []
    assert all("[private]" in page for page in pages)
    assert "Tomás" in cast.browser("ben").get(cast.rolls.last()).texts(".card")[0]
    assert verify(download.splitlines()).hidden == 0


def test_opening_a_secret_roll_of_a_public_scene_tells_what_it_was_for(cast):
    cast.finish(roll(cast, secret=True), "")
    mending.open_rolls(cast.gm)
    assert all("sluice holds" in text for text in log_of(cast, "ben"))


def test_every_log_page_says_what_the_host_could_do(crew):
    ana = crew.browser("ana")
    for address in (*map(crew.url, ("log", "fairness", "pools")), crew.url("entry", 0)):
        assert "could foresee or choose dice" in ana.get(address).text
