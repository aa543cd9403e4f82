from datetime import UTC, datetime

import pytest
import time_machine

from campaign.ledger.append import EntryContent, EntrySpec, append
from campaign.play.actions import characters
from campaign.threads import actions as threads
from campaign.views.log import log_pages
from rules.d100.attempt import Ability
from rules.d100.checks import SkillCheck
from tests.support.cast import key, sheet


def check(cast, character, **manner):
    step = SkillCheck(key(character), Ability.of(cast.state(character), "athletics"), ())
    cast.roll(step, **manner)
    return cast.entries.last().number


def note(cast, type="adjust", **heading):
    entry = append(
        EntrySpec(type, "rules_changed", cast.gm, **heading), EntryContent("", {"changed": {}})
    )
    return entry.number


def numbers(page):
    return [int(number.removeprefix("#")) for number in page.texts(".log-table tbody th")]


def found(cast, role="ana", **query):
    return numbers(cast.browser(role).get(cast.url("log"), data=query))


def test_filters_narrow_the_log_alone_and_together(cast, dice):
    dice.load(cast.gm, 5, 95, 5)
    mill, hit, miss = cast.scene, check(cast, cast.ines), check(cast, cast.ines)
    cast.scene = threads.open_scene(cast.gm, "The ford", "Water.")
    his = check(cast, cast.tomas)
    assert found(cast, kind="check") == [his, miss, hit]
    assert found(cast, outcome="success") == [his, hit]
    assert found(cast, scene=mill.uuid) == [miss, hit]
    assert found(cast, character=key(cast.ines), type="roll") == [miss, hit]
    assert found(cast, character=key(cast.ines), outcome="success") == [hit]
    page = cast.browser("ana").get(cast.url("log"), data={"scene": mill.uuid, "kind": "joined"})
    assert "No entries match" in page.text


def test_both_ends_of_a_span_of_days_are_in_it(cast):
    made = []
    for moment in [(1, 23, 59, 59), (2, 0, 0, 0), (3, 23, 59, 59), (4, 0, 0, 0)]:
        with time_machine.travel(datetime(2001, 3, *moment, tzinfo=UTC), tick=False):
            made.append(note(cast))
    assert found(cast, since="2001-03-02", until="2001-03-03") == [made[2], made[1]]
    assert len(found(cast, since="0001-01-01", until="9999-12-31")) == cast.entries.count()


def test_a_secret_roll_is_found_only_by_its_header(cast, dice):
    dice.load(cast.gm, 5)
    number = check(cast, cast.ines, secret=True)
    asked = {"character": key(cast.ines), "scene": cast.scene.uuid}
    for name, value in (asked | {"kind": "check", "outcome": "success"}).items():
        assert found(cast, "gm", type="roll", **{name: value}) == [number]
        assert found(cast, "ana", type="roll", **{name: value}) == []
    assert found(cast, "ana", type="roll", since="2001-01-01") == [number]


def test_the_choices_betray_no_unmet_npc_and_no_secret_roll(cast):
    def offered(role):
        page = cast.browser(role).get(cast.url("log")).follow("Filter")
        return page.texts(".log-filter option")

    before = offered("ana")
    lurker = characters.create_npc(cast.gm, "The lurker", sheet())
    check(cast, lurker, secret=True)
    assert offered("ana") == before
    assert "The lurker" in offered("gm")
    page = cast.browser("ana").get(cast.url("log"), data={"character": key(lurker)})
    assert page.texts(".fault") == ["That is not one of the choices. Pick one from the list."]


@pytest.mark.parametrize(
    ("query", "cause"),
    [
        ({"since": "01/02/2026"}, "year-month-day"),
        ({"since": "2026-02-02", "until": "2026-02-01"}, "before the start date"),
        ({"scene": "\x00"}, "not one of the choices"),
    ],
)
def test_a_filter_that_cannot_be_read_says_why_and_lists_nothing(cast, query, cause):
    page = cast.browser("ana").get(cast.url("log"), data=query)
    assert cause in page.texts(".fault")[0]
    assert numbers(page) == []


@pytest.mark.parametrize("edge", ["before=x", "after=", "before=1&after=2", "before=" + "9" * 30])
def test_a_page_that_is_not_there_is_not_found(cast, edge):
    assert cast.browser("ana").get(f"{cast.url('log')}?type=roll&{edge}").status == 404


def test_a_narrowed_log_pages_both_ways_and_new_entries_shift_nothing(cast, monkeypatch):
    monkeypatch.setattr(log_pages, "PAGE_SIZE", 2)
    made = [note(cast) for _ in range(5)][::-1]
    first = cast.browser("ana").get(cast.url("log"), data={"kind": "rules_changed"})
    assert first.texts(".pages a") == ["Older entries"]
    note(cast)
    second = first.follow("Older entries")
    third = second.follow("Older entries")
    assert [numbers(page) for page in (first, second, third)] == [made[:2], made[2:4], made[4:]]
    assert third.texts(".pages a") == ["Newer entries"]
    assert numbers(third.follow("Newer entries")) == made[2:4]


def test_a_page_takes_the_same_few_queries_however_long_the_log(cast, django_assert_num_queries):
    ana = cast.browser("ana")
    for length in (1, 4):
        for _ in range(length):
            step = SkillCheck(key(cast.ines), Ability.of(cast.state(cast.ines), "athletics"), ())
            cast.finish(cast.roll(step, intention=cast.declare()))
        ana.get(cast.url("log"))
        with django_assert_num_queries(9):
            ana.get(cast.url("log"))
        with django_assert_num_queries(11):
            ana.get(cast.url("log"), data={"kind": "check"})


def test_mends_are_counted_for_everyone_even_if_secret(cast):
    rolled = check(cast, cast.ines, secret=True)
    voids = [note(cast, "void", secret=True, refers=rolled) for _ in range(2)]
    note(cast, "override", secret=True, refers=rolled)
    page = cast.browser("spectator").get(cast.url("log"))
    assert page.texts(".log-counts a") == [
        "2 voided rolls",
        "0 corrections",
        "1 override",
        "0 revealed rolls",
    ]
    assert numbers(page.follow("2 voided rolls")) == voids[::-1]


def test_a_rekey_is_announced(cast):
    ana = cast.browser("ana")
    assert "restored from a copy" not in ana.get(cast.url("log")).text
    number = note(cast, "rekey")
    assert numbers(ana.get(cast.url("log")).follow("See when")) == [number]
