"""The `[revealed KEY]` mark, which identifies a revealed passage while its post is edited.

The text alone cannot tell a rewording, which keeps the readers, from a new secret in the same
place, which must not. The mark appears only in the editor, and is removed before saving.
"""

import re

from campaign.threads import passages
from campaign.threads.models import Passage, Post

_MARKED = re.compile(r"([^\]]*\]\s*)\[revealed ([0-9a-f]{6})\]")


def key_of(passage: Passage) -> str:
    return passage.uuid.hex[:6]


def _with_pieces(split: passages.Split, typed: list[str]) -> str:
    return "".join(map(str.__add__, split.between, [*typed, ""]))


def add_marks(post: Post) -> str:
    """The post's source for the editor, with a mark in each revealed passage."""
    revealed = list(post.passages.exclude(revealed_at=None)) if post.frame else []
    if not revealed:
        return post.body
    split = passages.split(post.body)
    typed = [piece.typed for piece in split.pieces]
    for each in revealed:
        typed[each.place] = typed[each.place].replace("]", f"][revealed {key_of(each)}]", 1)
    return _with_pieces(split, typed)


def strip_marks(body: str) -> tuple[str, dict[int, str]]:
    """Returns the source without marks, and their keys by passage index. A duplicate is ignored."""
    if "[revealed " not in body:
        return body, {}
    split = passages.split(body)
    typed, keys = [piece.typed for piece in split.pieces], {}
    for place, source in enumerate(typed):
        if mark := _MARKED.match(source):
            typed[place], keys[place] = mark[1] + source[mark.end() :], mark[2]
    used = list(keys.values())
    return _with_pieces(split, typed), {n: key for n, key in keys.items() if used.count(key) == 1}
