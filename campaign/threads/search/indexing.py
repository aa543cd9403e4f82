from collections.abc import Iterable
from itertools import islice

from django.db import transaction
from django.db.models import Q

from campaign.threads import markup
from campaign.threads.models import Passage, Post, Scene
from campaign.threads.models.search import Document
from campaign.threads.search.words import stored

BATCH = 500


def _document(post: Post, campaign: int, text: str, passage: int | None = None) -> Document:
    return Document(
        post_id=post.pk,
        passage_id=passage,
        campaign_id=campaign,
        scene_id=post.scene_id,
        character_id=post.character_id,
        written_at=post.created_at,
        words=stored(text),
    )


def _store(posts: list[Post], campaigns: dict[int, int]) -> None:
    by_key = {post.pk: post for post in posts}
    passages = Passage.objects.filter(post__in=by_key).values_list("post", "pk", "html")
    texts = [*((post.pk, None, post.html) for post in posts), *passages]
    documents = [
        _document(by_key[key], campaigns[by_key[key].scene_id], markup.plain(html), passage)
        for key, passage, html in texts
    ]
    Document.objects.filter(post__in=by_key, intention="").delete()
    Document.objects.bulk_create(documents)


def index(post: Post) -> None:
    """Call it once the post's text and passages are stored, and when it moves to the end."""
    _store([post], {post.scene_id: post.scene.campaign_id})


@transaction.atomic
def index_many(posts: Iterable[Post]) -> None:
    """As `index`, in flat memory if `posts` is an iterator."""
    remaining = iter(posts)
    while batch := list(islice(remaining, BATCH)):
        scenes = Scene.objects.filter(pk__in={post.scene_id for post in batch})
        _store(batch, dict(scenes.values_list("pk", "campaign")))


def index_intention(post: Post, text: str) -> None:
    """What the post's character tries, which all its readers see. Empty, if there is nothing."""
    Document.objects.filter(~Q(intention=""), post=post).delete()
    if text:
        document = _document(post, post.scene.campaign_id, text)
        document.intention = text
        document.save()
