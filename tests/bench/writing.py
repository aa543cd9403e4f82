"""Replies and rolls. Each is timed from its POST to its redirect, and sends a page's real form."""

from itertools import count, cycle

from django.urls import reverse

from campaign.ledger.models import Entry
from campaign.play.actions import characters, resolving
from campaign.table.models import Character, Viewer
from campaign.threads import search
from tests.bench import prose, seeding
from tests.bench.browser import Browser, Form
from tests.bench.seeding import Story
from tests.bench.timing import Figures, Method, report, require


def replies(story: Story, method: Method, players: list[Browser]) -> Figures:
    """The players take turns, which keeps each within the limit on writes."""
    path, viewer = story.scene.get_absolute_url(), Viewer.of(story.gm)
    turns = zip(count(8_000_000), cycle(zip(players, story.cast, strict=True)))
    sent = []

    def fill() -> tuple[Browser, Form]:
        number, (browser, character) = next(turns)
        sent.append(number)
        typed = {"speaker": str(character.uuid), "body": prose.body(number)}
        return browser, browser.send(path).hidden_fields("composer") | typed

    def reply() -> float:
        browser, form = fill()
        return browser.send(path, form, status=302).ms

    times = method.sample(method.writes, reply)
    browser, form = fill()
    queries = browser.queries(path, form)
    for number in sent:
        hits = search.find(viewer, search.Query(search.parse(prose.label(number)))).hits
        saved = [hit.post.body for hit in hits] == [prose.body(number)]
        require(saved, "a reply was not saved exactly once, or cannot be searched for")
    return report("reply", times, queries)


def rolls(story: Story, method: Method, gm: Browser) -> Figures:
    """Each throws for damage, and wounds an NPC. Between two, the post is finished and it heals."""
    campaign = story.gm.campaign
    path = reverse("unprompted", args=[campaign.slug, story.scene.uuid])
    logged = Entry.objects.filter(campaign=campaign, type="roll", kind="harm", outcome="hurt")
    order = {
        "do": "roll",
        "action": "harm",
        "harm-shown": "1",
        "harm-victims": str(story.npc.uuid),
        "harm-cause": "fall",
        "harm-amount": "1d4",
    }

    def fill() -> Form:
        return gm.send(path).hidden_fields("desk") | order

    def settle() -> None:
        npc = Character.objects.get(pk=story.npc.pk)
        require(len(npc.sheet_state.wounds) == 1, "a roll left no wound")
        resolution_target = resolving.ResolutionTarget.resuming(
            campaign.resolutions.get(finished_at=None)
        )
        resolving.finish(story.gm, resolution_target, "The keeper stumbles.")
        characters.amend(story.gm, npc, seeding.SHEET, "")

    def roll() -> float:
        ms = gm.send(path, fill(), status=302).ms
        settle()
        return ms

    times = method.sample(method.writes, roll)
    queries = gm.queries(path, fill())
    settle()
    require(logged.count() == method.warm_ups + method.writes + 1, "a roll was not logged once")
    return report("roll", times, queries)
