from datetime import timedelta
from uuid import uuid4

import pytest
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.utils import timezone

from campaign.play.actions import characters
from campaign.table.models.dossiers import Topic
from campaign.threads import actions as threads
from campaign.threads.actions import dossiers, images
from campaign.threads.models import GMS, Recipients, Voice
from campaign.threads.models.drafts import Draft
from campaign.threads.models.images import Image
from campaign.views.http.access import view_as_key
from tests.factories import GMFactory
from tests.support.pictures import upload

TABLE = {"gm", "ana", "ben", "spectator"}


def readers(cast, image):
    url = image.get_absolute_url()
    answers = {role: cast.browser(role).client.get(url).status_code for role in cast.ROLES}
    assert set(answers.values()) <= {200, 404}
    return {role for role, status in answers.items() if status == 200}


def narrate(cast, body, *circle):
    return threads.write(cast.gm, cast.scene, body, Voice.NARRATOR, *circle)


@pytest.fixture
def image(cast):
    return images.upload(cast.gm, upload())


def test_an_upload_is_its_uploaders_until_it_is_posted(cast):
    ana = cast.browser("ana")
    token = ana.get(cast.scene).soup.select_one("[name=csrfmiddlewaretoken]")["value"]
    url, keys = cast.url("upload_image"), {"csrfmiddlewaretoken": token}
    answer = ana.client.post(url, keys | {"image": upload()})
    image = Image.objects.get()
    assert answer.json() == {"markup": f"![](image:{image.uuid})"}
    assert readers(cast, image) == {"ana"}
    threads.write(cast.ana, cast.scene, image.markup, cast.ines)
    assert readers(cast, image) == TABLE
    for sent, cause in [({"image": upload(b"<svg>")}, "SVG"), ({}, "Choose an image")]:
        answer = ana.client.post(url, keys | sent)
        assert answer.status_code == 400
        assert cause in answer.json()["error"]


def test_a_spectator_cannot_upload(cast, client):
    client.force_login(cast.spectator.user)
    assert client.post(cast.url("upload_image"), {"image": upload()}).status_code == 404
    assert not Image.objects.exists()


def test_a_public_campaign_shows_what_is_posted_to_anyone(cast, image):
    cast.campaign.is_public = True
    cast.campaign.save()
    assert readers(cast, image) == {"gm"}
    narrate(cast, image.markup)
    assert readers(cast, image) == set(cast.ROLES)


def test_an_image_follows_its_posts_audience_and_a_change_of_player(cast, image):
    narrate(cast, image.markup, Recipients.of(cast.ines))
    assert readers(cast, image) == {"gm", "ana"}
    characters.hand_to(cast.gm, cast.ines, cast.ben)
    assert readers(cast, image) == {"gm", "ben"}


def test_an_image_follows_its_passage(cast, image):
    post = narrate(cast, f"A map. [private=Inés]{image.markup}[/private]")
    assert readers(cast, image) == {"gm", "ana"}
    threads.edit(cast.gm, post, f"A map. [private=Tomás]{image.markup}[/private]")
    assert readers(cast, image) == {"gm", "ben"}
    threads.edit(cast.gm, post, f"A map. {image.markup}")
    assert readers(cast, image) == TABLE


def test_citing_an_image_gives_no_sight_of_it(cast, image):
    narrate(cast, image.markup, GMS)
    threads.write(cast.ben, cast.scene, image.markup, cast.tomas)
    dossiers.write(cast.ben, cast.tomas, Topic.DESCRIPTION, image.markup)
    assert readers(cast, image) == {"gm"}
    unposted = images.upload(cast.ana, upload())
    narrate(cast, unposted.markup)
    assert readers(cast, unposted) == {"ana"}


def test_removing_or_editing_a_post_withdraws_its_image(cast):
    image = images.upload(cast.ana, upload())
    post = threads.write(cast.ana, cast.scene, image.markup, cast.ines)
    threads.remove(cast.gm, post)
    assert readers(cast, image) == {"gm", "ana"}
    threads.restore(cast.gm, post)
    assert readers(cast, image) == TABLE
    threads.edit(cast.ana, post, "Wrong file.")
    assert readers(cast, image) == {"gm", "ana"}


def test_an_image_in_a_dossier_follows_its_text(cast, image):
    dossiers.write(cast.gm, cast.ines, Topic.NOTES, image.markup)
    assert readers(cast, image) == {"gm", "ana"}
    dossiers.write(cast.gm, cast.ines, Topic.DESCRIPTION, image.markup)
    assert readers(cast, image) == TABLE
    dossiers.write(cast.gm, cast.ines, Topic.DESCRIPTION, "Tall.")
    assert readers(cast, image) == {"gm", "ana"}


def test_view_as_shows_the_players_images_and_not_their_drafts(cast, image, client):
    unposted, shared = images.upload(cast.ana, upload()), images.upload(cast.gm, upload())
    narrate(cast, shared.markup, Recipients.of(cast.ines))
    narrate(cast, image.markup, GMS)
    client.force_login(cast.gm.user)
    session = client.session
    session[view_as_key(cast.campaign)] = str(cast.ana.uuid)
    session.save()
    seen = [client.get(i.get_absolute_url()).status_code for i in (shared, image, unposted)]
    assert seen == [200, 404, 404]


def test_a_cached_image_is_soon_checked_again(cast, image):
    post, ana, url = narrate(cast, image.markup), cast.browser("ana"), image.get_absolute_url()
    first = ana.client.get(url)
    assert first.getvalue().startswith(b"\x89PNG")
    assert first["Content-Type"] == "image/png"
    assert first["Cache-Control"] == "private, max-age=120, must-revalidate"
    again = {"If-None-Match": first["ETag"]}
    assert ana.client.get(url, headers=again).status_code == 304
    threads.remove(cast.gm, post)
    assert ana.client.get(url, headers=again).status_code == 404
    assert ana.client.get(f"/images/{uuid4()}/").status_code == 404


def test_a_copy_of_a_campaign_has_its_own_image_under_the_same_key(cast, image):
    otto = GMFactory(user=cast.outsider, name="The Weir, again")
    copy = otto.campaign.images.create(
        uuid=image.uuid, uploader=otto, extension="png", width=1, height=1
    )
    default_storage.save(copy.path, ContentFile(b"the copy"))
    url = image.get_absolute_url()
    assert cast.browser("outsider").client.get(url).getvalue() == b"the copy"
    assert cast.browser("gm").client.get(url).getvalue().startswith(b"\x89PNG")


def test_the_sweep_takes_only_old_uploads_that_nothing_cites(
    cast, django_capture_on_commit_callbacks
):
    old = [images.upload(cast.gm, upload()) for _ in range(5)]
    unused, posted, revised, drafted, noted = old
    narrate(cast, posted.markup)
    threads.edit(cast.gm, narrate(cast, revised.markup), "Never mind.")
    Draft.objects.create(member=cast.gm, scene=cast.scene, words={"body": drafted.markup})
    dossiers.write(cast.gm, cast.npc, Topic.NOTES, noted.markup)
    Image.objects.update(created_at=timezone.now() - timedelta(days=31))
    kept = {posted, revised, drafted, noted, images.upload(cast.gm, upload())}
    with django_capture_on_commit_callbacks(execute=True):
        assert images.delete_unused() == 1
    assert set(Image.objects.all()) == kept
    assert not default_storage.exists(unused.path)
    assert all(default_storage.exists(image.path) for image in kept)
