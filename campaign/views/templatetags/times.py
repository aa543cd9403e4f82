from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

from django import template
from django.utils import dateformat, timezone
from django.utils.html import format_html
from django.utils.safestring import SafeString
from django.utils.timesince import timesince
from django.utils.translation import gettext as _

MINUTE = timedelta(minutes=1)

register = template.Library()


@register.simple_tag
def local_time(moment: datetime) -> SafeString:
    """Adds the zone if it is not the reader's, or if daylight saving makes the time ambiguous.

    Django's own `T` and `O` formats are empty for an ambiguous time.
    """
    local = timezone.localtime(moment)
    # Translators: a Django date format. "M" is the month with a capital, and "b" without.
    text = dateformat.format(local, _("j M Y, H:i"))
    instant = moment.astimezone(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
    if not isinstance(local.tzinfo, ZoneInfo):
        return format_html('<time datetime="{}" data-utc>{} UTC</time>', instant, text)
    if local.utcoffset() != local.replace(fold=1 - local.fold).utcoffset():
        text = f"{text} {local.tzname()}"
    return format_html('<time datetime="{}">{}</time>', instant, text)


@register.filter
def elapsed(moment: datetime) -> str:
    now = timezone.now()
    return timesince(moment, now) if now - moment >= MINUTE else _("under a minute")
