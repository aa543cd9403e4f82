"""A shared computer keeps nothing of whoever signs out, and they lose nothing."""

import json

import pytest
from django.contrib.sessions.models import Session
from django.utils import timezone
from playwright.sync_api import expect

from campaign.play.actions import posting
from campaign.table.models.dossiers import Topic
from campaign.threads.actions import dossiers
from campaign.threads.models import Post
from tests.browser.test_draft_saving import COPIES, settle
from tests.browser.test_text_drafts import other_draft, press, unsent, write
from tests.browser.test_writing import editor

pytestmark = pytest.mark.browser

STORED = "[...Object.values(localStorage), ...Object.values(sessionStorage)]"


def sign_out(page):
    page.goto("/account/")
    press(page, "Sign out")
    expect(page.get_by_text("You have signed out")).to_be_visible()


def sign_in(page, name):
    page.goto("/accounts/login/")
    page.locator("[name=login]").fill(f"{name}@example.org")
    page.locator("[name=password]").fill("a long password")
    press(page, "Sign in")


def test_signing_out_saves_what_only_the_browser_has_and_clears_it(cast, stormy):
    scene = stormy()
    notes, account = scene.context.new_page(), scene.context.new_page()
    notes.goto(cast.url("edit_notes", cast.ines))
    account.goto("/account/")
    account.evaluate("localStorage.setItem('anything else', '1')")
    notes.evaluate("sessionStorage.setItem('candil typed', 'A title')")
    for page in (scene, notes):
        page.route("**/draft*/**", lambda route: route.abort())
    editor(scene).fill("In the tunnel")
    settle(scene, "Your draft is saved in this browser")
    write(notes.locator("#id_body"), "Dear diary", until="Your draft is saved in this browser")
    cast.browser("ana").get(cast.scene).press("Save draft", {"body": "From her phone"})

    account.route("**/drafts/text/*", lambda route: route.abort())
    account.get_by_role("button", name="Sign out").click()
    expect(account.get_by_role("alert")).to_contain_text("You are still signed in")
    account.unroute("**/drafts/text/*")
    press(account, "Sign out")

    assert unsent() == ["Dear diary", "From her phone", "In the tunnel"]
    for page in (scene, notes, account):
        expect(page.locator(".masthead").get_by_role("link", name="Sign in")).to_be_visible()
        assert set(page.evaluate(STORED)) <= {"/"}  # htmx notes the present path


def test_signing_out_keeps_the_head_that_was_verified(cast, stormy):
    page = stormy(where=cast.url("log"))
    page.get_by_role("button", name="Verify log").click()
    expect(page.get_by_text("This browser now remembers")).to_be_visible()
    sign_out(page)
    sign_in(page, "ana")
    page.goto(cast.url("log"))
    page.get_by_role("button", name="Verify log").click()
    expect(page.get_by_text("where this browser last verified")).to_be_visible()


def test_words_typed_after_the_sign_in_expired_wait_for_their_writer(cast, stormy):
    url = cast.url("edit_notes", cast.ines)
    page = stormy(where=url)
    Session.objects.update(expire_date=timezone.now())
    write(page.locator("#id_body"), "Dear diary", until="your sign-in has expired")
    sign_in(page, "gala")
    for _page in range(2):
        page.go_back(wait_until="networkidle")
    assert page.url.endswith(url)
    expect(page.locator("#id_body")).to_have_value("")
    page.goto("/drafts/", wait_until="networkidle")
    expect(page.get_by_text("You have no drafts.")).to_be_visible()
    sign_out(page)
    assert unsent() == []
    sign_in(page, "ana")
    page.wait_for_function(f"() => {COPIES} === 0")
    assert unsent() == ["Dear diary"]


def test_what_the_last_release_left_in_a_browser_reaches_its_owner(cast, stormy):
    post = posting.publish(cast.ana, cast.scene, "She sits.", cast.ines)
    posting.revise(cast.ana, post, "She stands.", None)
    dossiers.write(cast.gm, cast.ines, Topic.NOTES, "Newer.")
    notes = cast.url("edit_notes", cast.ines)
    composer = f"{cast.url('save_draft', cast.scene)}?member={cast.ana.uuid}"

    def text(member, editor, words):
        copy = {"editor": editor, "words": words, "readers": [], "at": 1}
        return f"candil draft page {member.user.pk} {notes} id_body {editor}", json.dumps(copy)

    def post_at(address, words):
        copy = {"editor": "abc", "turn": 3, "version": 0, "words": {"body": words}, "at": 1}
        return f"candil draft {address} abc", json.dumps(copy)

    page = stormy(where="/account/")
    left = [
        text(cast.ana, "1-2", "One tab"),
        text(cast.ana, "3-4", "Another tab"),
        text(cast.gm, "5-6", "The GM’s"),
        post_at(composer, "A post"),
        post_at(f"{composer}&post={post.uuid}", "She lies."),
    ]
    page.evaluate("left => left.forEach((pair) => localStorage.setItem(...pair))", left)
    page.goto("/drafts/")
    expect(page.get_by_role("button", name="Discard this draft")).to_have_count(4)
    assert unsent() == ["A post", "Another tab", "One tab", "She lies."]
    assert page.evaluate(COPIES) == 1

    # Neither says what it began from, so neither replaces the newer text unasked.
    page.goto(notes)
    expect(other_draft(page)).to_contain_text(" tab")
    expect(page.locator("#id_body")).to_have_value("Newer.")
    page.goto(cast.url("edit_post", post))
    press(page, "Save")
    expect(page.locator(".conflict")).to_be_visible()
    assert Post.objects.get(pk=post.pk).body == "She stands."
