"""The `candil verify` command and its output."""

import sys
from collections.abc import Iterator
from pathlib import Path

from campaign.ledger.verify import Report, verify
from campaign.ledger.verify_errors import VerificationError
from campaign.ledger.verify_records import lines_of


def run(path: str, head: str | None) -> int:
    """Returns 0 for a valid log, 1 for any other file, and 2 if the file cannot be read."""
    try:
        with Path(path).open("rb") as file:
            report = verify(lines_of(file), head)
    except OSError as error:
        print(f"Cannot read {path}: {error.strerror}.", file=sys.stderr)
        return 2
    except VerificationError as fault:
        print(f"FAILED: {fault}", file=sys.stderr)
        return 1
    # In one write, which a pipe into `head` cannot break.
    sys.stdout.write("".join(f"{line}\n" for line in _report_lines(report)))
    return 0


def _report_lines(report: Report) -> Iterator[str]:
    yield f"OK: entries #0 to #{report.entries - 1} form one unbroken chain."
    counts = {
        "Entries checked for numbering, chain and commitments": report.entries,
        "Entries whose secret and dice were checked, and the rules replayed": report.disclosed,
        "Dice that follow from a secret committed beforehand": report.dice,
        "Entries with their Effects, which only a GM gets": report.effects,
        "Still sealed (outcome shown, dice not checked)": report.sealed,
        "Still secret or private (header only)": report.hidden,
        "Voids, corrections and overrides": report.mended,
        "Names and reasons struck out or withheld": report.struck,
    }
    for label, count in counts.items():
        yield f"  {count:>{len(str(max(counts.values())))}}  {label}"
    yield f"Chain: {report.name}"
    yield f"Head:  {report.head}"
    if report.known_head is None:
        yield "Pass this head as --head next time: only that shows a log cut short or rewritten."
    else:
        yield f"The log still holds the head that you gave, as entry #{report.known_head}."
    for number in report.rekeys:
        yield (
            f"WARNING: entry #{number} is a rekey. The log was imported or restored there, "
            f"so entries made after #{number - 1} may have been dropped."
        )
