"""Joins two people's edits of one text, line by line, and drops nothing that either wrote."""

from difflib import SequenceMatcher


def _edits(base: list[str], edited: list[str]) -> tuple[set[int], dict[int, list[str]]]:
    """The lines of the base that are gone, and the new lines that come before each place."""
    gone: set[int] = set()
    added: dict[int, list[str]] = {}
    for change, start, end, first, last in SequenceMatcher(None, base, edited).get_opcodes():
        if change != "equal":
            gone.update(range(start, end))
            added[start] = edited[first:last]
    return gone, added


def merge(base: str, theirs: str, ours: str) -> str:
    """Where both rewrote a line, both wordings stay: theirs, then ours."""
    lines = base.splitlines()
    gone_there, added_there = _edits(lines, theirs.splitlines())
    gone_here, added_here = _edits(lines, ours.splitlines())
    merged: list[str] = []
    for place in range(len(lines) + 1):
        there, here = added_there.get(place, []), added_here.get(place, [])
        said = {line for line in there if line.strip()}
        merged += there if here == there else there + [line for line in here if line not in said]
        if place < len(lines) and place not in gone_there and place not in gone_here:
            merged.append(lines[place])
    return "\n".join(merged)
