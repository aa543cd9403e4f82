"""Markdown and BBCode to safe HTML.

The writer chooses no class, style or table, so nothing typed can imitate a roll card, a passage or
the edge of a post. The HTML is stored and read in every language, so it has no word of ours.
"""

import re
from dataclasses import dataclass
from uuid import UUID

import nh3

from campaign.threads.markup.dialect import markdown
from campaign.threads.markup.excerpts import plain, story_only, unspoiled
from campaign.threads.markup.limits import MAX_LENGTH, check_length
from campaign.threads.markup.mentions import Roll
from campaign.threads.markup.writer import Writer
from campaign.threads.names import Named, Names

__all__ = ["MAX_LENGTH", "Rendered", "parse", "plain", "render", "story_only", "unspoiled"]

_SURROGATE = re.compile(r"[\ud800-\udfff]")

# A second guard: the writer escapes all that was typed.
_cleaner = nh3.Cleaner(
    tags={
        *("p", "br", "hr", "h3", "h4", "pre", "blockquote", "ul", "ol", "li", "div"),
        *("details", "summary", "em", "strong", "u", "s", "a", "code", "cite", "span", "img"),
    },
    attributes={
        "a": {"href", "title"},
        "img": {"src", "alt", "title", "loading"},
        "ol": {"start"},
        "li": {"value"},
    },
    allowed_classes={
        "p": {"quoted"},
        "details": {"spoiler"},
        "div": {"ooc-note"},
        "span": {"ooc-note", "mention"},
    },
    tag_attribute_values={"div": {"role": {"note"}}, "span": {"role": {"note"}}},
    url_schemes={"http", "https", "mailto"},
    link_rel="nofollow ugc noopener noreferrer",
)


@dataclass(frozen=True)
class Rendered:
    html: str
    mentions: frozenset[Named] = frozenset()  # those to notify, so none from a quote
    images: frozenset[UUID] = frozenset()


def parse(source: str, names: Names | None = None) -> Rendered:
    check_length(source)
    writer = Writer()
    tokens = markdown.parse(_SURROGATE.sub("\ufffd", source), {"roll": names and Roll(names)})
    html = _cleaner.clean(writer.write(tokens))
    return Rendered(html, frozenset(writer.mentions), frozenset(writer.images))


def render(source: str) -> str:
    return parse(source).html
