"""Counts the hidden rolls around a revealed one, since a GM could choose which to reveal.

The count comes from the headers, so every reader gets the same one and can check it.
"""

from collections.abc import Sequence
from typing import Any

from django.db.models import QuerySet

from campaign.ledger.models import Entry, Type, Visibility
from campaign.table.models import Viewer
from campaign.threads.models import Post

WINDOW = 10  # entries to each side


def _nearby_numbers(entry: Entry) -> list[int]:
    """The numbers of the nearby entries. Those made after the entry was opened never count."""
    end = entry.number + WINDOW + 1
    if hasattr(entry, "opening"):
        end = min(end, entry.opening.by)
    return [
        number for number in range(max(0, entry.number - WINDOW), end) if number != entry.number
    ]


def _gained_readers(entry: Entry, post: Post) -> bool:
    reveals = filter(None, (post.revealed_at, post.scene.revealed_at))
    return not post.is_private or any(time >= entry.created_at for time in reveals)


def counts(entries: Sequence[Entry], viewer: Viewer) -> dict[int, int]:
    """Returns the counts by entry number, for the cards that must show one.

    `entries` must have been loaded through `with_mend_and_opening`.

    A private roll can also reach someone with no reveal, as when a character changes player. So it
    has a count too whenever a nearby roll is hidden from this reader.
    """
    visible = [entry for entry in entries if entry.has_summary]
    opened = [entry for entry in visible if hasattr(entry, "opening")]
    private = [e for e in visible if (e.type, e.visibility) == (Type.ROLL, Visibility.PRIVATE)]
    if not (opened or private):
        return {}
    near = {entry.number: _nearby_numbers(entry) for entry in opened + private}
    rolls: QuerySet[Any] = Entry.objects.for_reader(viewer).filter(type=Type.ROLL)
    nearby = {number for each in near.values() for number in each}
    hidden = rolls.filter(number__in=nearby).exclude(visibility=Visibility.OPEN)
    is_visible = dict(hidden.values_list("number", "has_summary"))
    around = {
        own: [is_visible[n] for n in numbers if n in is_visible] for own, numbers in near.items()
    }
    textless = Post.objects.select_related("scene").defer("body", "html", "frame")
    posts = textless.in_bulk({entry.post_id for entry in private})
    shown = opened + [
        entry
        for entry in private
        if not all(around[entry.number]) or _gained_readers(entry, posts[entry.post_id or 0])
    ]
    return {entry.number: len(around[entry.number]) for entry in shown}
