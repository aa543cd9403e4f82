"""Who has met an NPC. The caller holds the campaign's lock."""

from collections.abc import Iterable

from campaign.table.models import Character
from campaign.threads import readers
from campaign.threads.models import Post


def introduce(characters: Iterable[Character], post: Post | None) -> None:
    """Makes the NPCs among them known to the post's readers or, with no post, to everyone."""
    strangers = [each for each in characters if each.is_npc and not each.introduced]
    if not strangers:
        return
    inside = readers.witnesses_of(post) if post else None
    if post is None or inside is None:
        Character.objects.filter(pk__in=[each.pk for each in strangers]).update(introduced=True)
        return
    post.strangers.add(*strangers)
    for stranger in strangers:
        stranger.known_to.add(*inside)


def introduce_to_new_readers(post: Post) -> None:
    """Introduces a post's NPCs to the readers that it has gained."""
    introduce(post.strangers.all(), post)
