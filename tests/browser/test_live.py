import re

import pytest
from playwright.sync_api import expect

from campaign.play.actions import posting, resolving
from campaign.threads import actions as threads
from campaign.threads.models import GMS, PAGE_SIZE
from rules.d100.initiative import Initiative
from tests.support.cast import key
from tests.views.http.test_times import write_across_the_change_of_clocks
from tests.views.scenes.test_reading import fill, heave, left, narrate

pytestmark = pytest.mark.browser

SET_HIDDEN = """(hidden) => {
  Object.defineProperty(document, "hidden", {value: hidden, configurable: true});
  document.dispatchEvent(new Event("visibilitychange"));
}"""


def poll(page):
    """As when the network comes back, which spares the test the wait."""
    with page.expect_request_finished(lambda request: "/live/" in request.url):
        page.evaluate("dispatchEvent(new Event('online'))")


def top(locator):
    return pytest.approx(locator.bounding_box()["y"], abs=1)


def test_a_post_arrives_by_itself_and_leaves_a_draft_alone(cast, visit):
    fill(cast, 12)
    page = visit(cast.ana, cast.scene)
    draft = page.locator("#composer textarea[name=body]")
    draft.fill("Half a thought")
    page.locator(".post").first.evaluate("post => post.untouched = true")
    before = top(draft)
    narrate(cast, "A knock.")
    expect(page.locator(".divider + .post")).to_contain_text("A knock.")
    expect(page.locator("#live [role=status]")).to_have_text("New posts: Narrator")
    expect(draft).to_be_focused()
    expect(draft).to_have_value("Half a thought")
    assert draft.bounding_box()["y"] == before
    assert page.locator(".post").first.evaluate("post => post.untouched")
    assert left(cast, cast.ana) == 0


def test_the_divider_stays_while_the_reader_has_yet_to_pass_it(cast, visit):
    page = visit(cast.ana, cast.scene)
    first = page.locator(".post").first
    before = top(first)
    narrate(cast, "A knock.")
    poll(page)
    expect(page.get_by_text("A knock.")).to_be_visible()
    expect(page.locator(".divider + .post")).to_contain_text("The wheel has stopped.")
    assert first.bounding_box()["y"] == before


def test_a_reader_further_up_stays_put_and_gets_a_pill(cast, visit):
    posts = fill(cast, PAGE_SIZE - 1)
    page = visit(cast.ben, posts[8])
    here = page.locator(".post:target")
    expect(here).to_be_in_viewport()
    before = top(here)
    threads.edit(cast.gm, posts[0], "Longer.\n\n" * 10)
    narrate(cast, "Overleaf.")
    poll(page)
    pill = page.get_by_role("button", name="New posts")
    expect(pill).to_be_visible()
    expect(page.locator(".pages").first).to_contain_text("2")
    assert here.bounding_box()["y"] == before
    pill.press("Enter")
    expect(page.locator(".post").last).to_be_focused()
    expect(page.get_by_text("Overleaf.")).to_be_in_viewport()
    expect(pill).to_be_hidden()


def test_a_resolution_that_is_finished_further_up_is_pointed_out(cast, visit):
    resolution = cast.roll(heave(cast.ines))
    last = fill(cast, 12)[-1]
    page = visit(cast.ana, last)
    cast.finish(resolution, "It gives.")
    poll(page)
    page.get_by_role("button", name="New posts").click()
    expect(page.locator("#new + .post")).to_contain_text("It gives.")
    expect(page.get_by_text("It gives.")).to_be_in_viewport()


def test_a_post_that_is_being_answered_waits_its_turn(cast, visit):
    intention = cast.declare()
    resolving.send_back(cast.gm, intention, intention.version, "With what?")
    page = visit(cast.ana, cast.scene)
    answer = page.get_by_label("Your answer")
    answer.fill("My shoul")
    posting.withdraw(cast.ana, intention)
    narrate(cast, "A knock.")
    poll(page)
    expect(page.get_by_text("A knock.")).to_be_visible()
    expect(answer).to_have_value("My shoul")
    answer.fill("")
    answer.blur()
    poll(page)
    expect(page.locator(".post .state")).to_have_text("Withdrawn")


def test_the_tracker_moves_on_around_a_half_filled_declaration(cast, visit):
    fighters = Initiative((key(cast.ines), key(cast.tomas)))
    page = visit(cast.ana, cast.scene)
    cast.finish(cast.roll(fighters))
    poll(page)
    story = page.locator("#id_body")
    story.fill("She ducks")
    story.blur()
    cast.declare("hide", character=cast.tomas, skill="")
    poll(page)
    expect(page.locator("#waiting li b")).to_have_text(["Inés", "The GM"])
    expect(page.locator("#side")).to_contain_text("Open intentions")
    expect(story).to_have_value("She ducks")


def test_a_post_that_is_shared_moves_to_the_end(cast, visit):
    note, _later = narrate(cast, "A note.", GMS), narrate(cast, "Later.")
    page = visit(cast.gm, cast.scene)
    threads.share(note)
    poll(page)
    expect(page.locator(".post .prose")).to_have_text(
        ["The wheel has stopped.", "Later.", "A note."]
    )


def test_a_hidden_tab_says_so_in_its_title_and_reads_nothing(cast, visit):
    page = visit(cast.ana, cast.scene)
    page.evaluate(SET_HIDDEN, True)
    narrate(cast, "A knock.")
    poll(page)
    expect(page).to_have_title(re.compile("^● The mill"))
    assert left(cast, cast.ana) == 1
    with page.expect_response(re.compile("read=1")):
        page.evaluate(SET_HIDDEN, False)
    expect(page).to_have_title(re.compile("^The mill"))
    assert left(cast, cast.ana) == 0


def test_polling_outlasts_a_lost_network_and_a_strange_answer(cast, visit):
    page = visit(cast.ana, cast.scene)
    page.evaluate(
        """async () => {
          const real = window.fetch;
          const lost = () => Promise.reject(new TypeError());
          for (const fault of [lost, async () => new Response("Sign in", {status: 404})]) {
            window.fetch = fault;
            dispatchEvent(new Event("online"));
            await new Promise((resolve) => setTimeout(resolve));
          }
          window.fetch = real;
        }"""
    )
    narrate(cast, "A knock.")
    poll(page)
    expect(page.locator(".post .prose")).to_have_text(["The wheel has stopped.", "A knock."])


def test_madrid_tells_the_repeated_hour_apart_from_the_first_visit_on(cast, visit):
    write_across_the_change_of_clocks(cast)
    page = visit(cast.ana, cast.scene, timezone_id="Europe/Madrid")
    times = page.locator(".post time")
    expect(times.nth(1)).to_have_text("25 Oct 2026, 02:30 CEST")
    expect(times.nth(2)).to_have_text("25 Oct 2026, 02:30 CET")
    write_across_the_change_of_clocks(cast)
    poll(page)
    expect(times.nth(3)).to_have_text("25 Oct 2026, 02:30 CEST")
    expect(times.nth(4)).to_have_text("25 Oct 2026, 02:30 CET")
    cast.ana.user.refresh_from_db()
    assert cast.ana.user.time_zone == "Europe/Madrid"
