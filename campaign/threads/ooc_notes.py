"""The out-of-character note that goes beside a post's story, stored as its last block."""

import re

_TAG = re.compile(r"\[/?ooc\]", re.IGNORECASE)


def join(story: str, note: str) -> str:
    note = _TAG.sub("", note).strip()
    return f"{story}\n\n[ooc]{note}[/ooc]".lstrip() if note else story


def split(body: str) -> tuple[str, str]:
    """Splits off the note only if rejoining gives the same text, so a no-op edit stays one."""
    story, _tag, rest = body.rpartition("[ooc]")
    parts = story.rstrip(), rest.removesuffix("[/ooc]")
    return parts if join(*parts) == body else (body, "")
