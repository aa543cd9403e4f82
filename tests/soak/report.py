"""A run's summary."""

from statistics import median

from tests.soak.checks import CHECKS, hidden_figures
from tests.soak.evidence import Evidence

SHOWN = 5  # faults, of each check


def report(evidence: Evidence) -> tuple[list[str], bool]:
    """Its lines, and whether every check passed."""
    seen = evidence.seen
    posts = sum(mark.startswith("post") for mark in seen.acknowledged)
    unanswered = sum(failure.status is None for failure in seen.failures)
    faults = ", ".join(f"{kind} ×{count}" for kind, count in sorted(evidence.faults.items()))
    lines = [
        f"Requests: {len(seen.requests)} answered (median {median(seen.requests) * 1e3:.0f} ms), "
        f"{len(seen.failures) - unanswered} of them 5xx; {unanswered} unanswered; "
        f"{len(seen.sent_again)} forms sent again",
        f"Play:     {posts} posts, {len(seen.acknowledged) - posts} rolls and {evidence.mail} "
        f"mails in {len(evidence.tables)} campaigns; "
        f"{len(hidden_figures(evidence))} hidden figures watched",
        f"Faults:   {faults or 'none'}",
    ]
    passed = True
    for check, promise in CHECKS.items():
        found = list(check(evidence))
        passed &= not found
        lines.append(f"{'FAILED' if found else 'ok':<9} {promise}")
        lines += [f"          - {fault}" for fault in found[:SHOWN]]
        if len(found) > SHOWN:
            lines.append(f"          - and {len(found) - SHOWN} more")
    return lines, passed
