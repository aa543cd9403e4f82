from concurrent.futures import ThreadPoolExecutor

from django.db import connection

from campaign.table.compiled import compiled
from campaign.table.models import Character, Viewer
from campaign.threads import actions as threads
from campaign.threads.models import Circle, Post, Voice
from tests.support.cast import Cast


def bodies_query():
    built = []

    @compiled(10)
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


def test_another_seat_role_or_character_gets_its_own_sql(cast):
    _built, bodies = bodies_query()
    threads.write(cast.gm, cast.scene, "Hush.", Voice.NARRATOR, Circle.of(cast.ines))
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
