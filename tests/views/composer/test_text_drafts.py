"""Drafts outside the composer, and what signing out leaves."""

from datetime import timedelta

import pytest
import time_machine
from django.utils import timezone
from django.utils.http import urlencode

from campaign.accounts.deletion import delete_account
from campaign.play.actions import departures
from campaign.threads.actions import drafts, images
from campaign.threads.models.drafts import Draft
from candil.purge import purge
from tests.support.pictures import upload
from tests.views.composer.test_drafts import expired, sign_in, typed


class Area:
    """A text area of Ana's, saving as its script does."""

    def __init__(self, cast, page=None, field="id_body", role="ana"):
        self.visitor = cast.browser(role)
        self.token = self.visitor.client.get("/drafts/owner/?token").json()["csrfmiddlewaretoken"]
        page = page or cast.url("edit_notes", cast.ines)
        self.place = {"owner": cast.ana.user.pk, "page": page, "field": field}
        self.address = f"/drafts/text/?{urlencode(self.place)}"
        self.hand = {"editor": "laptop", "turn": 0, "version": 0}

    def save(self, body, **more):
        self.hand["turn"] += 1
        data = {"csrfmiddlewaretoken": self.token, "body": body, "label": "Notes"}
        return self.visitor.client.post(self.address, data | self.hand | more)

    def send(self, body):
        path, data = self.visitor.get(self.place["page"]).filled("Save", {"body": body})
        stamp = urlencode(self.place | self.hand | {"taken": 1})
        return self.visitor.post(path, data | {"draft": stamp})


def listed(visitor):
    return visitor.get("/drafts/").texts("#drafts textarea")


def test_it_is_listed_for_its_writer_alone_until_it_is_discarded(cast):
    area = Area(cast)
    area.save("<b>Dear</b>\0 diary")
    assert listed(cast.browser("ana")) == ["<b>Dear</b> diary"]
    gm = Area(cast, role="gm")
    assert (gm.visitor.get(area.address).status, gm.save("Mine").status_code) == (404, 404)
    assert listed(gm.visitor) == []
    assert "diary" not in cast.browser("anonymous").get(area.address).html
    assert "You have no drafts" in area.visitor.get("/drafts/").press("Discard this draft").text


def test_a_save_that_arrives_after_its_form_is_ignored(cast):
    area = Area(cast)
    area.save("Dear")
    area.hand["turn"] = 3
    area.send("Dear diary")
    assert area.save("Dear di", turn=2).json() == {"version": 2, "words": {}, "heard": True}


def test_a_form_empties_no_draft_that_it_did_not_show_or_if_it_is_refused(cast):
    laptop, phone = Area(cast), Area(cast)
    phone.save("From her phone", editor="phone")
    laptop.send("From her laptop")
    phone.hand["editor"] = "phone"
    assert phone.send("Far too long. " * 10_000).texts("[role=alert]")
    assert listed(phone.visitor) == ["From her phone"]


@pytest.mark.parametrize("page", ["//elsewhere.example/", "javascript:alert(1)", "/gone/"])
def test_only_a_page_of_the_site_is_linked(cast, page):
    area = Area(cast, page)
    area.save("Words")
    assert (listed(area.visitor), area.visitor.get("/drafts/").texts("#drafts a")) == (
        ["Words"],
        [],
    )


@pytest.mark.parametrize("field", ["", "a\0b", "a" * 151])
def test_a_field_that_no_page_has_is_refused(cast, field):
    assert Area(cast, field=field).save("Words").status_code == 404


def test_their_number_is_limited_and_emptied_ones_make_room(cast, monkeypatch):
    monkeypatch.setattr(drafts, "MAX_TEXT_DRAFTS", 2)
    for number in range(6):
        Area(cast, field=f"empty-{number}").save("Gone")
        Draft.objects.update(words={})
    first, second, third = (Area(cast, field=name) for name in "abc")
    assert [area.save("Words").status_code for area in (first, second)] == [200, 200]
    assert "Discard some" in third.save("Words").json()["error"]
    assert first.save("More words").json()["heard"]
    assert Draft.objects.count() == 4


def test_it_outlasts_the_seat_and_goes_with_the_account(cast):
    area = Area(cast)
    area.save("Dear diary")
    user = cast.ana.user
    departures.remove(cast.gm, cast.ana)
    page = area.visitor.get("/drafts/")
    assert page.texts("#drafts :is(textarea, .notice)") == [
        "Dear diary",
        "You are no longer a member.",
    ]
    delete_account(user)
    assert not Draft.objects.exists()


@pytest.mark.django_db(transaction=True)
def test_it_loses_the_name_of_a_deleted_account_and_goes_with_its_campaign(cast):
    area = Area(cast)
    area.save("Ask @Ben")
    delete_account(cast.ben.user)
    assert listed(area.visitor) == ["Ask @…"]
    purge(cast.campaign)
    assert not Draft.objects.exists()


def test_an_image_that_it_cites_is_not_swept(cast):
    cited, _idle = (images.upload(cast.ana, upload()) for _image in range(2))
    Area(cast).save(cited.markup)
    with time_machine.travel(timezone.now() + images.KEPT_UNUSED + timedelta(days=1)):
        assert images.delete_unused() == 1
    assert cast.campaign.images.get() == cited


def test_no_page_of_an_account_is_stored_and_signing_out_empties_the_cache(cast):
    ana = cast.browser("ana")
    for path in ("/", "/drafts/", "/accounts/email/", "/nowhere/", cast.scene):
        assert "no-store" in ana.get(path).response["Cache-Control"]
    assert "no-store" in expired(cast, {"body": "Mine"}).response["Cache-Control"]
    ana = cast.browser("ana")
    page = ana.get("/account/")
    assert "Clear-Site-Data" not in page.response
    assert ana.client.post(*page.filled("Sign out"))["Clear-Site-Data"] == '"cache"'


def test_a_post_held_in_the_session_outlasts_its_writers_signing_out(cast):
    page = expired(cast, {"body": "Ana’s secret"})
    form = {"login": "ana@example.org", "password": "a long password"}
    page.visitor.get("/accounts/login/").press("Sign in", form)
    page.visitor.get("/account/").press("Sign out")
    assert listed(cast.browser("ana")) == ["Ana’s secret"]
    assert dict(page.visitor.client.session) == {}


def test_a_post_held_in_the_session_outlasts_another_accounts_visit(cast):
    page = expired(cast, {"body": "Ana’s secret"})
    sign_in(page, "ben@example.org").visitor.get("/account/").press("Sign out")
    assert not Draft.objects.exists()
    assert typed(sign_in(page)) == "Ana’s secret"
