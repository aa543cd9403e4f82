"""A post as a Discord message, with only what an anonymous reader could see."""

import re
from typing import Any

from django.conf import settings
from django.utils.translation import gettext as _

from campaign.pace import outgoing_posts
from campaign.pace.models import Announcement
from campaign.pace.plain_text import DISCORD_MARKS, discord_length, for_discord
from campaign.table.models import Viewer

# Discord allows an embed 256, 256 and 4,096 characters in these, and 6,000 in all.
TITLE, AUTHOR, DESCRIPTION = 256, 256, 2000
AMBER = 0xEEB056


def _truncate(text: str, limit: int, *, markdown: bool = True) -> str:
    """Escapes one line of plain text, and cuts it to fit the limit."""
    marks = DISCORD_MARKS if markdown else r"(?!)"
    escaped: list[str] = []
    length = 0
    for letter in text.strip():
        piece = f"\\{letter}" if re.match(marks, letter) else letter
        length += discord_length(piece)
        if length >= limit:
            return "".join(escaped) + "…"
        escaped.append(piece)
    return "".join(escaped)


def message(announcement: Announcement) -> dict[str, Any] | None:
    """None if the post has been removed or hidden meanwhile."""
    campaign = announcement.webhook.campaign
    embed: dict[str, Any]
    if announcement.post_id is None:
        embed = {
            "title": _truncate(campaign.name, TITLE),
            "url": settings.ADDRESS + campaign.get_absolute_url(),
            "description": _("New posts that all members can read will appear here."),
        }
    else:
        anyone = Viewer(campaign, None)
        posts = list(outgoing_posts.readable_posts(anyone).filter(pk=announcement.post_id))
        if not posts:
            return None
        [outgoing] = outgoing_posts.build_outgoing(posts, anyone)
        embed = {
            "title": _truncate(outgoing.post.scene.title, TITLE),
            "url": outgoing.link,
            "author": {"name": _truncate(outgoing.speaker, AUTHOR, markdown=False)},
            "description": for_discord(outgoing.html, settings.ADDRESS, DESCRIPTION) or "…",
        }
    return {"embeds": [embed | {"color": AMBER}], "allowed_mentions": {"parse": []}}
