import pytest

from campaign.table.models import Viewer
from campaign.threads import actions as threads
from campaign.threads import unread
from campaign.threads.actions import marks
from campaign.threads.actions.reveal import reveal_post
from campaign.threads.models import EVERYONE, GMS, Recipients, Voice
from campaign.threads.models.marks import Flag, ReadMark


def narrate(cast, *circle, count=1):
    return [
        threads.write(cast.gm, cast.scene, f"Beat {n}.", Voice.NARRATOR, *circle)
        for n in range(count)
    ][-1]


def activity(cast, member):
    return unread.activity(Viewer.of(member), [cast.scene])[cast.scene.pk]


def test_own_posts_are_not_unread(cast):
    own = threads.write(cast.ana, cast.scene, "Hello.", cast.ines)
    assert activity(cast, cast.ana) == unread.Activity(2, own, 1, False)
    assert activity(cast, cast.ben) == unread.Activity(2, own, 2, False)


def test_a_hidden_post_changes_nothing_for_the_others(cast):
    before = activity(cast, cast.ben), unread.first(Viewer.of(cast.ben), cast.scene)
    secret = narrate(cast, Recipients.of(cast.ines))
    narrate(cast, GMS)
    assert (activity(cast, cast.ben), unread.first(Viewer.of(cast.ben), cast.scene)) == before
    assert activity(cast, cast.ana) == unread.Activity(2, secret, 2, False)
    assert activity(cast, cast.gm).posts == 3


def test_a_revealed_post_joins_the_count(cast):
    secret = narrate(cast, Recipients.of(cast.ines))
    reveal_post(cast.gm, secret, EVERYONE)
    assert activity(cast, cast.ben) == unread.Activity(2, secret, 2, True)


def test_a_mark_never_moves_back(cast):
    last = narrate(cast, count=3)
    marks.advance(cast.ana, cast.scene.pk, last.position - 1)
    marks.advance(cast.ana, cast.scene.pk, 1)
    assert activity(cast, cast.ana).unread == 1
    assert unread.first(Viewer.of(cast.ana), cast.scene) == last


def test_the_count_stops_and_the_link_does_not(cast):
    narrate(cast, count=unread.MAX_COUNT + 5)
    found = activity(cast, cast.ana)
    assert (found.unread, found.capped, found.posts) == (
        unread.MAX_COUNT,
        True,
        unread.MAX_COUNT + 6,
    )
    assert unread.first(Viewer.of(cast.ana), cast.scene).body == "The wheel has stopped."


def test_a_newcomers_backlog_is_history_until_they_start_on_it(cast):
    narrate(cast, count=3)
    late = cast.seat("Lola", "player")
    assert activity(cast, late).unread == 0
    fresh = narrate(cast)
    assert activity(cast, late).unread == 1
    assert unread.first(Viewer.of(late), cast.scene) == fresh
    marks.advance(late, cast.scene.pk, 1)
    assert activity(cast, late).unread == 4


@pytest.mark.parametrize("reason", ["finished", "revealed"])
def test_a_flag_makes_a_post_unread_once(cast, reason):
    post, _later = narrate(cast), narrate(cast)
    marks.read_all(cast.ana)
    for _twice in range(2):
        marks.flag(post, [cast.gm, cast.ana, cast.ben], reason)
    counts = [activity(cast, member).unread for member in (cast.gm, cast.ana, cast.ben)]
    # A former GM can be shown their own post.
    assert counts == [int(reason == "revealed"), 1, 3]
    assert activity(cast, cast.ana).revealed == (reason == "revealed")
    assert unread.first(Viewer.of(cast.ana), cast.scene) == post
    assert Flag.objects.filter(member=cast.ana).count() == 1


def test_a_flag_on_a_post_that_is_no_longer_theirs_says_nothing(cast):
    secret = narrate(cast, Recipients.of(cast.ines))
    marks.read_all(cast.ana)
    marks.flag(secret, [cast.ana], "revealed")
    assert activity(cast, cast.ana).revealed
    secret.recipients.set([cast.tomas])
    found = activity(cast, cast.ana)
    assert (found.unread, found.revealed) == (0, False)
    assert unread.first(Viewer.of(cast.ana), cast.scene) is None


def test_a_post_that_moves_to_the_end_when_shared_is_unread(cast):
    secret, _later = narrate(cast, GMS), narrate(cast)
    marks.read_all(cast.ana)
    threads.share(secret)
    assert activity(cast, cast.ana) == unread.Activity(3, secret, 1, False)


def test_marking_all_read_leaves_hidden_scenes_unread(cast):
    hidden = threads.open_scene(cast.gm, "The loft", "Dust.", Recipients.of(cast.tomas))
    marks.read_all(cast.ana)
    assert [mark.scene for mark in ReadMark.objects.all()] == [cast.scene]
    hidden.recipients.add(cast.ines)
    [news] = unread.unread_scenes(Viewer.of(cast.ana))
    assert (news.scene, news.unread) == (hidden, 1)


def test_activity_takes_four_queries_however_many_scenes(cast, django_assert_num_queries):
    scenes = [threads.open_scene(cast.gm, f"Room {n}", "Dust." * n) for n in range(5)]
    viewer = Viewer.of(cast.ana)
    assert viewer.plays
    with django_assert_num_queries(4):
        found = unread.activity(viewer, scenes)
        assert [str(a.last.author) for a in found.values() if a.last] == ["Gala"] * 4
    assert [found[scene.pk].unread for scene in scenes] == [0, 1, 1, 1, 1]
