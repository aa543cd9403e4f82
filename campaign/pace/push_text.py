"""What a device shows for a user's notices: one notification for each scene or campaign."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from django.urls import reverse
from django.utils.translation import get_language, ngettext
from django.utils.translation import gettext as _

from campaign.pace import emails, notifying
from campaign.pace.models import Absence, Notice
from campaign.pace.notice_text import NoticeText
from campaign.table.models import User

MOST_AT_ONCE = 3  # more notifications than this become one
# In characters. At four bytes each, they fit the 4,096 bytes that every push service takes.
LONGEST_TITLE, LONGEST_BODY, LONGEST_POST = 120, 600, 300


@dataclass(frozen=True)
class Notification:
    """`static/js/service_worker.js` shows it."""

    title: str
    body: str
    path: str  # that a click opens
    page: str  # that it is about. It replaces an earlier notification about the same page
    language: str


def _clip(text: str, length: int) -> str:
    """Also drops control characters, each of which would take six bytes as JSON."""
    plain = "".join(letter if letter >= " " or letter == "\n" else " " for letter in text)
    return plain if len(plain) <= length else plain[: length - 1] + "…"


def notification(title: str, lines: Sequence[str], path: str, page: str) -> Notification:
    body = "\n".join(dict.fromkeys(filter(None, lines)))
    return Notification(
        _clip(title, LONGEST_TITLE), _clip(body, LONGEST_BODY), path, page, get_language()
    )


def _page(words: NoticeText) -> str:
    return (words.notice.scene or words.viewer.campaign).get_absolute_url()


def _of_page(items: Sequence[NoticeText]) -> Notification:
    first, *rest = items
    others = [each.headline for each in rest if each.headline != first.headline]
    post = emails.post_text(first, LONGEST_POST).replace("\n\n", "\n")
    lines = [first.place, *others, emails.deadline_text(first), first.detail, post]
    return notification(first.headline, lines, first.path, _page(first))


def _summary(items: Sequence[NoticeText]) -> Notification:
    title = ngettext("%(count)s notification", "%(count)s notifications", len(items))
    lines, path = [f"{each.headline} · {each.place}" for each in items], reverse("notifications")
    return notification(title % {"count": len(items)}, lines, path, path)


def of_notices(user: User, keys: Sequence[int]) -> list[tuple[Notification, set[int]]]:
    """Each with the keys of its notices. Those that are read, muted or untrue are left out."""
    notices = Notice.objects.filter(user=user, pk__in=keys).unread()
    wanted = notices.exclude(kind__in=notifying.preference_of(user).muted).exclude(
        kind__in=notifying.WAIT_KINDS, member__in=Absence.objects.current().values("member")
    )
    related = wanted.select_related("user", "member__campaign", "scene__campaign", "character")
    with emails.in_user_locale(user):
        items, pages = emails.most_urgent_first(related.order_by("pk")), defaultdict(list)
        for words in items:
            pages[_page(words)].append(words)
        if len(pages) > MOST_AT_ONCE:
            return [(_summary(items), {each.notice.pk for each in items})]
        return [(_of_page(group), {each.notice.pk for each in group}) for group in pages.values()]


def of_test(user: User) -> Notification:
    path = reverse("notification_settings")
    with emails.in_user_locale(user):
        body = _("You will hear from Candil on this device, even when it is closed.")
        return notification(_("Notifications are on"), [body], path, path)
