import json
from concurrent.futures import ThreadPoolExecutor
from copy import deepcopy
from threading import Barrier

import pytest
from django.db import connection

from campaign.ledger.disclose import disclose
from campaign.ledger.models import Entry
from campaign.play.models import Intention, Resolution
from campaign.table.models import Viewer
from campaign.views.http import idempotency
from tests.support.cast import key
from tests.support.verifier import verify
from tests.support.visitor import Visitor

pytestmark = pytest.mark.django_db(transaction=True)


def sender(page, button, values=None):
    """Sends the page's form from another tab of the same browser."""
    form, tab = page.filled(button, values), Visitor()
    tab.client.cookies = deepcopy(page.visitor.client.cookies)
    return lambda: tab.post(*form)


def in_a_row(*senders):
    return [send() for send in senders]


def at_once(*senders):
    """Holds each request, with all that it has read, until every one is about to write."""
    barrier, act = Barrier(len(senders), timeout=60), idempotency.run_once

    def held(request, action):
        barrier.wait()
        return act(request, action)

    def run(send):
        try:
            return send()
        finally:
            connection.close()

    with pytest.MonkeyPatch.context() as patch, ThreadPoolExecutor(len(senders)) as pool:
        patch.setattr(idempotency, "run_once", held)
        return list(pool.map(run, senders))


either_way = pytest.mark.parametrize("send", [in_a_row, at_once])


def free_roll(cast, browser, action):
    return browser.get(cast.url("unprompted", cast.scene)).press("Switch", {"action": action})


@either_way
def test_a_post_sent_twice_is_one_post(cast, send):
    scene = cast.browser("ana").get(cast.scene)
    values = {"body": "She runs.", "intention": "reach the door"}
    pages = send(sender(scene, "Post", values), sender(scene, "Post", values))

    assert cast.scene.posts.filter(body="She runs.").count() == 1
    assert Intention.objects.count() == 1
    assert [page.texts(".state") for page in pages] == [["Waiting for the GM"]] * 2


@either_way
def test_an_attack_sent_twice_is_one_post_one_shot_and_one_wound(cast, dice, send):
    dice.load(cast.gm, 20, 20, 20)
    desk = free_roll(cast, cast.browser("gm"), "attack")
    values = {"attack-actor": key(cast.npc), "attack-victim": key(cast.ines)}
    pages = send(sender(desk, "Roll", values), sender(desk, "Roll", values))

    assert cast.scene.posts.count() == 2
    assert [entry.kind for entry in cast.rolls] == ["attack", "withstand"]
    assert [wound.damage for wound in cast.state(cast.ines).wounds.values()] == [20]
    assert cast.state(cast.npc).firearms["f1"].loaded == 20
    assert [page.path for page in pages] == [Resolution.objects.get().get_absolute_url()] * 2


@either_way
@pytest.mark.parametrize(
    ("button", "rolls", "told"),
    [
        ("Roll", 1, "has rolled for this"),
        ("Finish without rolling", 0, "has already resolved this"),
    ],
    ids=["rolling", "finishing"],
)
def test_two_gms_make_one_resolution_and_the_second_is_told(cast, send, button, rolls, told):
    intention = cast.declare()
    texts = {cast.gm: "The hinges give.", cast.seat("Hugo", "gm"): "The door holds."}
    senders = [
        sender(Visitor(gm.user).get(intention), button, {"narration": text})
        for gm, text in texts.items()
    ]
    pages = dict(zip(texts, send(*senders), strict=True))

    first = Resolution.objects.get().gm
    [second] = texts.keys() - {first}
    assert cast.scene.posts.count() == 3
    assert cast.rolls.count() == rolls
    assert told not in pages[first].text
    assert f"{first} {told}" in pages[second].text
    assert texts[second] in pages[second].texts("textarea")
    assert texts[second] not in cast.browser("ana").get(cast.scene).text


def test_a_roll_and_a_withdrawal_at_once_do_not_both_stand(cast):
    intention = cast.declare()
    desk, scene = at_once(
        sender(cast.browser("gm").get(intention), "Roll"),
        sender(cast.browser("ana").get(cast.scene), "Withdraw"),
    )
    intention.refresh_from_db()
    told = ("was withdrawn" in desk.text, "already rolled" in scene.text)
    assert (intention.state, cast.rolls.count(), told) in [
        ("resolving", 1, (False, True)),
        ("withdrawn", 0, (True, False)),
    ]


def test_rolls_made_at_once_get_consecutive_numbers_and_lose_no_wound(cast):
    gms = [cast.browser("gm"), Visitor(cast.seat("Hugo", "gm").user)] * 3
    values = {"harm-victims": key(cast.ines), "harm-amount": "1d6"}
    start = cast.entries.count()
    at_once(*(sender(free_roll(cast, gm, "harm"), "Apply damage", values) for gm in gms))

    assert [entry.number for entry in cast.rolls] == list(range(start, start + len(gms)))
    faces = [json.loads(entry.detail)["dice"][0]["face"] for entry in cast.rolls]
    assert [wound.damage for wound in cast.state(cast.ines).open_wounds.values()] == faces
    viewer = Viewer.of(cast.gm)
    log = disclose(Entry.objects.for_reader(viewer).order_by("number"), viewer)
    verify([entry.as_json() for entry in log])
