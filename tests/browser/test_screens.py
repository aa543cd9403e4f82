"""Every main screen of the demo fits a phone, and passes axe's WCAG 2.2 AA rules in both themes."""

import pytest
from django.urls import reverse

from campaign.ledger.models import Entry
from campaign.play import queue
from campaign.table.models import Campaign, Character, Member
from campaign.threads.models import Passage, Scene
from tests.browser.accessibility import faults, walk

pytestmark = pytest.mark.browser

PHONE = {"width": 390, "height": 844}


def screens(member):
    campaign, celso = member.campaign, Character.objects.get(true_name="Celso Barrio")
    whisper = Passage.objects.get().post

    def under(names, *things):
        keys = [campaign.slug, *(thing.uuid for thing in things)]
        return [reverse(name, args=keys) for name in names.split()]

    harm = Entry.objects.filter(campaign=campaign).get(kind="harm")
    things = [campaign, celso, harm, whisper.scene, harm.post.scene, Scene.objects.latest("pk")]
    paths = ["/", *(thing.get_absolute_url() for thing in things), *under("cast members pace log")]
    if member.is_gm:
        waiting = queue.waiting_for(member.user)
        paths += [each.url for each in {each.scene: each for each in waiting[::-1]}.values()]
        paths += under("settings open_scene arrange set_pace discord roster export armoury")
        paths += under("edit_character wounds", celso) + under("time_scene", whisper.scene)
        return paths + under("reveal_passage", Passage.objects.get())
    things = [campaign.scenes.filter(stage__isnull=False).latest("pk")]
    things.append(campaign.scenes.filter(is_handout=True).earliest("pk"))
    paths += [thing.get_absolute_url() for thing in things]
    paths += under("new_character absence book fairness") + under("standing_orders", celso)
    paths += under("edit_post", member.posts.earliest("pk")) + under("post_history", whisper)
    paths += [f"{under('search')[0]}?q=bell", f"{whisper.scene.get_absolute_url()}?story=1"]
    return [*paths, *map(reverse, ["notifications", "notification_settings", "profile", "found"])]


@pytest.mark.parametrize("name", ["Irene", "Hugo"], ids=["gm", "player"])
def test_a_members_screens(demo, visit, name):
    member = Member.objects.filter(user__name=name).earliest("pk")
    assert walk(visit(member, "/", viewport=PHONE), screens(member)) == {}


def test_a_visitors_screens(visit, cast):
    Campaign.objects.update(is_public=True)
    paths = ["/", *map(reverse, ["account_login", "directory", "formatting"]), "/rules/d100/"]
    page = visit(None, "/", viewport=PHONE)
    assert walk(page, [*paths, cast.scene.get_absolute_url()]) == {}
    page.locator("h1").evaluate("(h1) => Object.assign(h1.style, {color: '#222', width: '500px'})")
    assert [fault.partition(" at ")[0] for fault in faults(page)] == [
        "126 px too wide",
        "dark: color-contrast",
    ]
