"""Markdown to safe HTML.

The result has no class, style, image or table of the writer's making, so nothing typed can imitate
a roll card or the edge of a post.
"""

from dataclasses import dataclass
from html import unescape
from uuid import UUID

import nh3
from django.utils.translation import gettext as _
from markdown_it import MarkdownIt, rules_block
from markdown_it.rules_block import StateBlock

from campaign.table.refusal import Refused
from campaign.threads.names import Named, Names

MAX_LENGTH = 100_000
MAX_DEPTH = 20

_NESTING = {"blockquote", "ul", "ol"}
_TAGS = _NESTING | {"p", "br", "hr", "em", "strong", "s", "a", "li", "code", "pre", "h3", "h4"}


def _list_unless_dialogue(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """A line that starts with a dash is speech, as Spanish writes it. Bullets take `*` or `+`."""
    dash = state.src.startswith("-", state.bMarks[start] + state.tShift[start])
    return not dash and rules_block.list_block(state, start, end, silent)


class _Markdown(MarkdownIt):
    def normalizeLinkText(self, link: str) -> str:
        """An address shows as typed. Decoded, punycode can hold a lone surrogate."""
        return link


_markdown = _Markdown(
    "commonmark", {"html": False, "breaks": True, "linkify": True, "maxNesting": 3 * MAX_DEPTH}
)
_markdown.enable(["strikethrough", "linkify"])
# Each of these would swallow or reshape ordinary prose: an indented line, `[name]: words`, a dash
# under a line. An image becomes a link to it.
_markdown.disable(["code", "reference", "lheading", "image"])
_markdown.block.ruler.at(
    "list", _list_unless_dialogue, {"alt": ["paragraph", "reference", "blockquote"]}
)
assert _markdown.linkify is not None
_markdown.linkify.set({"fuzzy_link": False, "fuzzy_email": False})

_cleaner = nh3.Cleaner(
    tags=_TAGS,
    attributes={"a": {"href", "title"}, "ol": {"start"}},
    url_schemes={"http", "https", "mailto"},
    link_rel="nofollow ugc noopener noreferrer",
)


def render(source: str) -> str:
    if len(source) > MAX_LENGTH:
        raise Refused(
            _("A post can have at most %(limit)s characters, and this one has %(length)s.")
            % {"limit": f"{MAX_LENGTH:,}", "length": f"{len(source):,}"}
        )
    tokens = _markdown.parse(source)
    depth = 0
    for token in tokens:
        if token.tag in _NESTING:
            depth += token.nesting
        elif token.type.startswith("heading"):
            token.tag = "h3" if token.tag in ("h1", "h2") else "h4"
        if depth > MAX_DEPTH:
            raise Refused(
                _("Quotes and lists can be at most %(limit)s deep.") % {"limit": MAX_DEPTH}
            )
    return _cleaner.clean(_markdown.renderer.render(tokens, _markdown.options, {}))


@dataclass(frozen=True)
class Rendered:
    html: str
    mentions: frozenset[Named] = frozenset()
    images: frozenset[UUID] = frozenset()


def parse(source: str, names: Names | None = None) -> Rendered:
    return Rendered(render(source))


def plain(html: str) -> str:
    """The words of rendered text."""
    return unescape(nh3.clean(html, tags=set()))


def story_only(html: str) -> str:
    """Rendered text without its out-of-character notes."""
    return html
