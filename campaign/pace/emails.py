"""The mail that carries a user's notices, in their language and time zone.

A push is worded from the same parts.
"""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

from django.conf import settings
from django.core.mail import EmailMessage
from django.urls import reverse
from django.utils import dateformat, timezone, translation
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from campaign.ledger.models import Entry
from campaign.pace import notifying, outgoing_posts, plain_text
from campaign.pace.models import Notice, Preference
from campaign.pace.notice_text import NoticeText, notice_texts
from campaign.table import zones
from campaign.table.models import Campaign, User

LONGEST_POST = 4000  # characters; the link has the rest
RULE = "-" * 40


@contextmanager
def in_user_locale(user: User) -> Iterator[None]:
    language = user.language or user.browser_language or settings.LANGUAGE_CODE
    with translation.override(language), timezone.override(zones.zone_or_utc(user.time_zone)):
        yield


def most_urgent_first(notices: Iterable[Notice]) -> list[NoticeText]:
    return sorted(notice_texts(notices), key=lambda w: Notice.Kind.values.index(w.notice.kind))


def post_text(words: NoticeText, limit: int) -> str:
    """As much of the notice's post as may leave the site."""
    if not words.post:
        return ""
    [outgoing] = outgoing_posts.build_outgoing([words.post], words.viewer)
    return plain_text.for_mail(outgoing.html, settings.ADDRESS, limit)


def deadline_text(words: NoticeText) -> str:
    if not words.due:
        return ""
    local = timezone.localtime(words.due)
    when = dateformat.format(local, "D " + _("j M Y, H:i"))
    return _("Deadline: %(time)s") % {"time": f"{when} {local.tzname()}"}


def _receipt(campaign: Campaign) -> str:
    head = Entry.objects.filter(campaign=campaign).values("number", "hash").latest("number")
    keep = _(
        "Keep this receipt. If this entry ever disappears from the roll log, the log has been "
        "rewritten."
    )
    log = settings.ADDRESS + reverse("log", args=[campaign.slug])
    return f"{keep}\n#{head['number']} {head['hash']}\n{log}"


def _section(words: NoticeText) -> str:
    parts = [f"{words.headline}\n{words.place}", words.detail]
    parts += [post_text(words, LONGEST_POST), deadline_text(words), settings.ADDRESS + words.path]
    if words.notice.kind == Notice.Kind.RESOLVED:
        parts.append(_receipt(words.viewer.campaign))
    return "\n\n".join(filter(None, parts))


def _subject(items: Sequence[NoticeText], preference: Preference) -> str:
    only_reminders = all(item.notice.kind == Notice.Kind.REMINDER for item in items)
    if preference.mail == Preference.Mail.DIGEST and not only_reminders:
        subject = ngettext(
            "Your daily digest: %(count)s notification",
            "Your daily digest: %(count)s notifications",
            len(items),
        ) % {"count": len(items)}
    else:
        subject = f"{items[0].headline} · {items[0].place}"
    # Names and titles are users' text, so strip anything that could end the header.
    printable = "".join(letter if letter.isprintable() else " " for letter in subject)
    return "[Candil] " + " ".join(printable.split())


def build_email(user: User, notices: Sequence[Notice]) -> EmailMessage | None:
    preference = notifying.preference_of(user)
    if not user.is_active or preference.mail == Preference.Mail.OFF:
        return None
    leave = settings.ADDRESS + reverse("unsubscribe", args=[preference.token])
    with in_user_locale(user):
        items = most_urgent_first(notices)
        if not items:
            return None
        footer = _("Notification settings: %(choose)s\nUnsubscribe: %(leave)s") % {
            "choose": settings.ADDRESS + reverse("notification_settings"),
            "leave": leave,
        }
        body = f"\n\n{RULE}\n\n".join([*map(_section, items), footer])
        subject = _subject(items, preference)
    headers = {
        "List-Unsubscribe": f"<{leave}>",
        "List-Unsubscribe-Post": "List-Unsubscribe=One-Click",
    }
    return EmailMessage(subject, f"{body}\n", to=[user.email], headers=headers)
