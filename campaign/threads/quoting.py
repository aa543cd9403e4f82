"""Quotes a post without showing it to anyone who could not read it."""

import re
from dataclasses import dataclass

from django.utils.translation import gettext as _

from campaign.table.models import Viewer
from campaign.threads import ooc_notes, passages, post_text, readers
from campaign.threads.models import Audience, Post


@dataclass(frozen=True)
class Quotation:
    text: str
    circle: list[str]  # for the composer's recipients; empty for the whole scene
    secrecy: str  # "post" or "passage", whichever is private; or blank


def warning(secrecy: str) -> str:
    if secrecy == "post":
        return _(
            "You quoted a private post, so yours is now only for those who could read it. "
            "Check who can read it before you post."
        )
    if secrecy == "passage":
        return _(
            "The quote has a private passage. It stays private as long as you keep its "
            "[private] tags."
        )
    return ""


def quotation(post: Post, viewer: Viewer, otherwise: str = "") -> Quotation | None:
    """Builds the quotation. `otherwise` is the text to quote if the post has none."""
    whole = post_text.source_for(post, viewer)
    source = ooc_notes.split(whole)[0] or whole or otherwise
    if post.removed_at or not source:
        return None
    circle = []
    if post.audience != Audience.EVERYONE:
        inside = readers.recipients_seen_by(post, viewer).recipients
        circle = [str(character.uuid) for character in inside] or [Audience.GMS.value]
    name = re.sub(r"[\[\]]", "", post.speaker)
    text = f"[quote={name}]\n{source}\n[/quote]"
    secrecy = (
        "post" if circle else "passage" if post.frame and passages.split(source).pieces else ""
    )
    return Quotation(text, circle, secrecy)


def common_recipients(one: list[str], other: list[str]) -> list[str]:
    """The recipients that both lists allow, or else the GMs. An empty list means everyone."""
    if not (one and other):
        return one or other
    return [key for key in one if key in other] or [Audience.GMS.value]
