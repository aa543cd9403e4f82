"""What must hold after a run. Each check yields what it finds wrong."""

import json
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from copy import deepcopy
from typing import Any

from campaign.ledger.verify import verify
from campaign.ledger.verify_errors import VerificationError
from tests.soak.evidence import MARK, Evidence, figures_in

_ABSENT = object()


def _entries(evidence: Evidence) -> Iterator[dict[str, Any]]:
    """Every campaign's, in order, as its GM downloads them."""
    for table in evidence.tables:
        yield from map(json.loads, evidence.logs[table.name, "gm"])


def _once_each(evidence: Evidence, kind: str, texts: Iterable[str]) -> Iterator[str]:
    kept = Counter(mark for text in texts for mark in MARK.findall(text))
    acknowledged = {mark for mark in evidence.seen.acknowledged if mark.startswith(kind)}
    if not acknowledged:
        yield f"no {kind} was acknowledged, so this proves nothing"
    for mark in sorted(acknowledged | kept.keys()):
        if kept[mark] != 1:
            yield f"{mark} is there {kept[mark]} times"


def posts(evidence: Evidence) -> Iterator[str]:
    return _once_each(evidence, "post", evidence.posts)


def rolls(evidence: Evidence) -> Iterator[str]:
    thrown = (entry for entry in _entries(evidence) if entry["header"]["type"] == "roll")
    return _once_each(evidence, "roll", (json.dumps(e["summary"]["words"]) for e in thrown))


def logs(evidence: Evidence) -> Iterator[str]:
    for (table, role), lines in evidence.logs.items():
        try:
            verify(lines)
        except VerificationError as fault:
            yield f"{table}, as its {role} has it: {fault}"
    held = {entry["hash"] for entry in _entries(evidence)}
    for table, head in sorted(set(evidence.seen.heads)):
        if head not in held:
            yield f"{table} has lost the entry {head}, which a member had downloaded"


def _worded(value: Any, words: dict[str, Any]) -> Any:
    """Logged data as a sheet stores it, with each text in place of its hash."""
    if isinstance(value, dict):
        if value.keys() == {"words"}:
            return {"text": words[value["words"]]["text"]}
        return {key: _worded(item, words) for key, item in value.items()}
    return [_worded(item, words) for item in value] if isinstance(value, list) else value


def sheets(evidence: Evidence) -> Iterator[str]:
    replayed = {key: deepcopy(npc) for t in evidence.tables for key, npc in t.npcs.items()}
    for entry in _entries(evidence):
        effects = entry["effects"]
        for change in _worded(effects["content"]["changes"], effects["words"]):
            if change["of"] != "sheet":
                continue
            holder, path = replayed, [change["id"], *change["path"]]
            key = path.pop()
            for parent in path:
                holder = holder[parent] if isinstance(holder.get(parent), dict) else {}
            if holder.pop(key, _ABSENT) != change.get("before", _ABSENT):
                number = entry["header"]["number"]
                yield f"entry #{number} starts from a sheet that {change['id']} never had"
            if "after" in change:
                holder[key] = change["after"]
    for key in sorted(replayed.keys() | evidence.sheets.keys()):
        if replayed.get(key) != evidence.sheets.get(key):
            yield f"the sheet of {key} is not what its entries give"


def hidden_figures(evidence: Evidence) -> set[int]:
    """Hit points, Stress and damage, at every moment of the run."""
    effects = [entry["effects"]["content"] for entry in _entries(evidence)]
    figures = figures_in(json.dumps([effects, [table.npcs for table in evidence.tables]]))
    return figures.difference(*(table.public_figures for table in evidence.tables))


def secrecy(evidence: Evidence) -> Iterator[str]:
    hidden, seen = hidden_figures(evidence), evidence.seen
    if not hidden & seen.gm_figures:
        yield "no GM's page showed a planted figure, so this proves nothing"
    for figure in sorted(hidden & seen.player_figures.keys()):
        yield f"{figure} was in {seen.player_figures[figure]}"
    for where in sorted(seen.gm_only_parts):
        yield f"a GM-only part was in {where}"


def background(evidence: Evidence) -> Iterator[str]:
    for what, count in evidence.backlog.items():
        yield f"{what} left: {count}"
    if not evidence.mail:
        yield "no mail arrived"


def errors(evidence: Evidence) -> Iterator[str]:
    for failure in evidence.seen.failures:
        if failure.status is None:
            if not evidence.faults:
                yield f"{failure.request} got no answer"
        elif not any(
            down <= failure.ended and failure.began <= up for down, up in evidence.outages
        ):
            yield f"{failure.request} gave {failure.status}"
    if locked := evidence.output.count("database is locked"):
        yield f'the site logged "database is locked" {locked} times'


def play(evidence: Evidence) -> Iterator[str]:
    yield from evidence.seen.surprises
    for table in evidence.tables:
        if table.name not in evidence.seen.resolved_at:
            yield f"nothing was resolved at {table.name}"


CHECKS: dict[Callable[[Evidence], Iterator[str]], str] = {
    posts: "Every acknowledged post is there exactly once",
    rolls: "Every acknowledged roll is there exactly once",
    logs: "Every log verifies, and holds each head that a member noted",
    sheets: "Every sheet equals the replay of its history",
    secrecy: "No player or spectator was sent a GM-only figure",
    background: "No event is left unhandled, and no mail is left waiting",
    errors: 'No 5xx while the database was up, and no "database is locked"',
    play: "Every table played, and no member was refused",
}
