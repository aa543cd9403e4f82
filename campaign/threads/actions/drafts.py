"""Keeps drafts. Words are replaced only by someone who has had them in front of them."""

from dataclasses import dataclass

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from campaign.table import saving
from campaign.table.actions.members import take_seat
from campaign.table.compiled import compiled
from campaign.table.models import Member
from campaign.table.refusal import Refused
from campaign.threads import markup, merging
from campaign.threads.models import Post, Scene
from campaign.threads.models.drafts import Draft, Words
from campaign.threads.quoting import Quotation, narrowed

MAX_LENGTH = 3 * markup.MAX_LENGTH  # room for a post that has yet to be cut down
EDITORS_REMEMBERED = 20


@compiled
def _drafts(member: Member, scene: Scene, post: Post | None) -> QuerySet[Draft]:
    return Draft.objects.filter(member=member, scene=scene, post=post)


@dataclass(frozen=True)
class Place:
    """Whose draft, and of what: a new post in the scene, or an edit of `post`."""

    member: Member
    scene: Scene
    post: Post | None = None

    def blank(self) -> Draft:
        return Draft(member=self.member, scene=self.scene, post=self.post)

    def draft(self) -> Draft:
        return next(iter(_drafts(self.member, self.scene, self.post)), None) or self.blank()


@dataclass(frozen=True)
class Hand:
    """Where words come from. A page without JavaScript has no editor, and counts no turns."""

    version: int  # of the draft that the page last saw
    editor: str = ""
    turn: int = 0

    def holds(self, draft: Draft) -> bool:
        return self.version == draft.version or (bool(self.editor) and self.editor == draft.editor)

    def was_heard(self, draft: Draft) -> bool:
        return bool(self.editor) and self.turn <= dict(draft.heard).get(self.editor, -1)


def fits(words: Words) -> bool:
    """An edit's draft also holds the post as it was `drawn`, which has the same room again."""
    typed = sum(len("".join(value)) for name, value in words.items() if name != "drawn")
    return max(typed, len(words.get("drawn", ""))) <= MAX_LENGTH


def merged(first: Words, second: Words) -> Words:
    """Every word of both, for no more readers than either had."""
    words = second | {name: value for name, value in first.items() if value}
    for name in ("body", "ooc"):
        if name in words:
            words[name] = merging.union(first.get(name, ""), second.get(name, ""))
    if "intention" in words:  # a single line
        lines = merging.union(first.get("intention", ""), second.get("intention", ""))
        words["intention"] = " / ".join(filter(None, lines.split("\n")))
    if to := narrowed(first.get("to", []), second.get("to", [])):
        words["to"] = to
    return words


def _locked(place: Place) -> Draft:
    take_seat(place.member)
    return place.draft()


def _replace(draft: Draft, words: Words, editor: str = "") -> None:
    draft.words, draft.editor, draft.saved_at = words, editor, timezone.now()
    draft.version += 1


def _hear(draft: Draft, hand: Hand) -> None:
    if hand.editor and not hand.was_heard(draft):
        others = [pair for pair in draft.heard if pair[0] != hand.editor]
        draft.heard = [*others, [hand.editor, hand.turn]][-EDITORS_REMEMBERED:]
    if draft.pk:
        saving.update(draft, "words", "version", "editor", "heard", "saved_at")
    else:
        saving.insert(draft)


@transaction.atomic
def save(place: Place, words: Words, hand: Hand) -> Draft:
    """The draft as it then stands. If it has other words, these came late or met a rival's."""
    if not fits(words):
        raise Refused(
            _("A draft can have at most %(limit)s characters.") % {"limit": f"{MAX_LENGTH:,}"}
        )
    draft = _locked(place)
    if draft.words == words:
        _hear(draft, hand)
    elif hand.holds(draft) and not hand.was_heard(draft):
        _replace(draft, words, hand.editor)
        _hear(draft, hand)
    return draft


@transaction.atomic
def clear(place: Place, hand: Hand) -> None:
    """The page's words were posted or discarded. Those from another device stay."""
    draft = _locked(place)
    if hand.holds(draft):
        _replace(draft, {})
    _hear(draft, hand)


def spend(place: Place, words: Words, hand: Hand) -> None:
    """As `save` and then `clear`, for words that were posted. The caller holds the lock."""
    draft = place.draft()
    if hand.holds(draft) or draft.words == words:
        _replace(draft, {})
    _hear(draft, hand)


@transaction.atomic
def give_way(place: Place, hand: Hand) -> None:
    """The page's words are given up for the stored ones."""
    _hear(_locked(place), hand)


@transaction.atomic
def quote(place: Place, quotation: Quotation) -> None:
    """A quotation that the draft already has is not added again."""
    draft = _locked(place)
    words = merged(draft.words, {"body": "", "to": quotation.circle})
    if quotation.text not in words["body"]:
        words["body"] = f"{words['body'].rstrip()}\n\n{quotation.text}\n\n".lstrip("\n")
    if words != draft.words:
        _replace(draft, words)
        draft.save()


@transaction.atomic
def discard(draft: Draft) -> bool:
    """Needs no seat, which its writer may have lost. False if it has changed since it was read."""
    draft.member.campaign.lock()
    unchanged = Draft.objects.filter(pk=draft.pk, version=draft.version)
    return bool(unchanged.update(words={}, editor="", version=draft.version + 1))
