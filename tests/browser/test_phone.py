import pytest
from django.urls import reverse

from campaign.ledger.models import Entry
from campaign.play import queue
from campaign.table.models import Character, Member
from campaign.threads.models import Scene
from candil.demo import false_light, story

pytestmark = pytest.mark.browser

PHONE = {"width": 390, "height": 844}


def overflowing(page, paths):
    """By how many pixels each page is wider than the screen, for those that are."""
    excess = {}
    for path in paths:
        assert page.goto(path).ok, path
        page.locator("details").evaluate_all("all => all.forEach((each) => (each.open = true))")
        excess[path] = page.evaluate("document.documentElement.scrollWidth") - PHONE["width"]
    return {path: pixels for path, pixels in excess.items() if pixels > 0}


@pytest.mark.parametrize("role", ["gm", "player"])
def test_the_demos_screens_fit_a_phone(visit, role):
    false_light.play(story.play())
    member = Member.objects.filter(role=role).earliest("pk")
    slug, sergeant = member.campaign.slug, Character.objects.get(true_name="Amparo Quiroga")
    things = [member.campaign, *Scene.objects.all(), sergeant, Entry.objects.get(kind="harm")]
    paths = ["/", *(thing.get_absolute_url() for thing in things)]
    paths += [reverse(name, args=[slug]) for name in ("cast", "new_character", "log", "members")]
    if member.is_gm:
        paths += [waiting.url for waiting in queue.waiting_for(member.user)]
        paths += [reverse(n, args=[slug, sergeant.uuid]) for n in ("edit_character", "wounds")]
        paths.append(reverse("settings", args=[slug]))
    assert overflowing(visit(member, "/", viewport=PHONE), paths) == {}


def test_the_welcome_page_fits_a_phone(visit):
    assert overflowing(visit(None, "/", viewport=PHONE), ["/"]) == {}
