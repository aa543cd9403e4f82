import os
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import timedelta
from zoneinfo import ZoneInfo

import environ
import pytest
from django.db import DatabaseError, connection
from django.db.utils import ConnectionHandler
from django.utils import timezone

from campaign.table import saving
from campaign.table.compiled import LONGEST, compiled
from campaign.table.models import Character, Viewer
from campaign.threads import actions as threads
from campaign.threads.models import GMS, Post, Recipients, Scene, Voice
from campaign.threads.models.drafts import Draft
from tests.support.cast import Cast


def bodies_query():
    built = []

    @compiled
    def posts(viewer):
        built.append(viewer)
        return Post.objects.visible_to(viewer).select_related("author").order_by("pk")

    return built, lambda member: [post.body for post in posts(Viewer.of(member))][1:]


def test_the_sql_is_built_once_and_the_rows_are_always_fresh(cast):
    built, bodies = bodies_query()
    assert bodies(cast.ana) == []
    threads.write(cast.gm, cast.scene, "A knock.", Voice.NARRATOR)
    assert bodies(cast.ana) == ["A knock."]
    assert len(built) == 1


def test_each_seat_role_and_character_gets_its_own_rows(cast):
    _built, bodies = bodies_query()
    threads.write(cast.gm, cast.scene, "Hush.", Voice.NARRATOR, Recipients.of(cast.ines))
    assert (bodies(cast.ana), bodies(cast.ben), bodies(cast.gm)) == (["Hush."], [], ["Hush."])
    Character.objects.filter(pk=cast.ines.pk).update(player=cast.ben)
    assert (bodies(cast.ana), bodies(cast.ben), bodies(cast.gm)) == ([], ["Hush."], ["Hush."])
    cast.ana.role = "gm"
    assert bodies(cast.ana) == ["Hush."]


def test_each_thread_asks_on_its_own_connection(transactional_db):
    cast, (built, bodies) = Cast(), bodies_query()

    def elsewhere():
        try:
            return bodies(cast.gm)
        finally:
            connection.close()

    with ThreadPoolExecutor() as pool:
        assert bodies(cast.gm) == pool.submit(elsewhere).result() == []
    assert len(built) == 1


def test_two_players_share_one_statement_and_neither_gets_the_others_rows(cast):
    built, bodies = bodies_query()
    threads.write(cast.gm, cast.scene, "For Inés.", Voice.NARRATOR, Recipients.of(cast.ines))
    threads.write(cast.gm, cast.scene, "For Tomás.", Voice.NARRATOR, Recipients.of(cast.tomas))
    assert (bodies(cast.ana), bodies(cast.ben)) == (["For Inés."], ["For Tomás."])
    assert len(built) == 1


def test_a_viewer_who_is_given_a_gms_rights_is_not_taken_for_a_visitor(cast):
    posts = compiled(lambda viewer: Post.objects.visible_to(viewer))
    secret = threads.write(cast.gm, cast.scene, "A note.", Voice.NARRATOR, GMS)
    visitor, clerk = Viewer(cast.campaign, None), Viewer(cast.campaign, None)
    clerk.is_gm = True
    assert secret in posts(clerk)
    assert secret not in posts(visitor)


def like_djangos(build, *arguments):
    assert compiled(build)(*arguments) == list(build(*arguments))
    return list(build(*arguments))


@pytest.mark.parametrize("text", ["100%", "%s $1 ?", "it's", "a\\b", "Inés", ""])
def test_text_stays_text_as_an_argument_and_as_a_constant(cast, text):
    post = threads.write(cast.gm, cast.scene, "x", Voice.NARRATOR)
    Post.objects.filter(pk=post.pk).update(body=text)
    assert like_djangos(lambda given: Post.objects.filter(body=given), text) == [post]
    assert like_djangos(lambda key: Post.objects.filter(body=text, pk=key), post.pk) == [post]


def test_times_uuids_and_json_are_compared_and_read_as_django_does(cast):
    post = threads.write(cast.gm, cast.scene, "x", Voice.NARRATOR)

    def build(key, since):
        found = Post.objects.filter(uuid=key, created_at__gte=since)
        return found.values_list("uuid", "created_at", "scene__campaign__house_rules")

    elsewhere = post.created_at.astimezone(ZoneInfo("Asia/Tokyo"))
    assert len(like_djangos(build, post.uuid, elsewhere)) == 1
    assert like_djangos(build, post.uuid, elsewhere + timedelta(microseconds=1)) == []


@pytest.mark.parametrize("length", [0, 1, 2, 3, 5, 8, 9, LONGEST + 1])
def test_a_list_of_any_length_finds_its_rows(cast, length):
    first = Character.objects.order_by("pk")[0].pk
    keys = list(range(first, first + length))
    found = like_djangos(lambda keys: Character.objects.filter(pk__in=keys).order_by("pk"), keys)
    assert len(found) == min(length, Character.objects.count())


@pytest.mark.parametrize(
    ("build", "argument", "fault"),
    [
        (lambda page: Post.objects.filter(page=page + 1), 1, ValueError),
        (lambda most: Post.objects.all()[:most], 1, ValueError),
        (lambda text: Post.objects.filter(body__contains=text), "x", ValueError),
        (lambda at: Post.objects.filter(created_at=at - timedelta(1)), timezone.now(), ValueError),
        (lambda _key: Post.objects.filter(created_at=timezone.now()), 1, ValueError),
        (lambda key: Post.objects.prefetch_related("recipients"), 1, TypeError),
        (lambda audience: Post.objects.filter(audience=audience), 0.5, TypeError),
    ],
)
def test_a_query_that_would_keep_a_value_is_refused(db, build, argument, fault):
    with pytest.raises(fault, match="compiled query"):
        compiled(build)(argument)


def test_a_query_cannot_read_more_of_a_model_than_its_key(cast):
    with pytest.raises(Scene.DoesNotExist):
        compiled(lambda scene: Post.objects.filter(body=scene.title))(cast.scene)


def test_a_row_is_saved_as_django_would_save_it(cast):
    words = {"body": "50% of it’s $1", "to": ["gms"]}
    ours, theirs = (
        Draft(member=each, scene=cast.scene, words=words) for each in (cast.ana, cast.ben)
    )
    saving.insert(ours)
    theirs.saved_at = ours.saved_at
    theirs.save()
    stored = Draft.objects.values("scene", "post", "words", "version", "heard", "saved_at")
    assert stored.get(pk=ours.pk) == stored.get(pk=theirs.pk)

    ours.words, ours.version = {}, 7
    saving.update(ours, "version")
    assert stored.get(pk=ours.pk) == stored.get(pk=theirs.pk) | {"version": 7}
    Draft.objects.all().delete()
    with pytest.raises(DatabaseError, match="no longer there"):
        saving.update(ours, "version")


@pytest.mark.postgres
@pytest.mark.django_db
def test_postgres_compiles_no_query_to_machine_code():
    settings = environ.Env.db_url_config(os.environ["TEST_POSTGRES_URL"])
    with closing(ConnectionHandler({"default": settings})["default"]) as database:
        assert database.cursor().execute("SHOW jit").fetchone() == ("off",)


def test_a_compiled_query_knows_that_a_gm_is_posing(cast):
    query = compiled(
        lambda viewer: Post.objects.none() if viewer.is_view_as else Post.objects.all()
    )
    assert query(Viewer.of(cast.ana))
    assert not query(Viewer(cast.campaign, cast.ana, is_view_as=True))
