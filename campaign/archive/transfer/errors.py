"""The errors for which an archive is refused.

Messages from msgspec, the verifier and the rule systems are only in English. Readers of another
language get a more general message in their own.
"""

import re
from collections.abc import Iterator
from contextlib import contextmanager

import msgspec
from django.utils.translation import get_language, gettext_noop
from django.utils.translation import gettext as _

from campaign.ledger.verify_errors import VerificationError
from campaign.table.errors import ActionError

_KEY = re.compile(r"Object (missing required|contains unknown) field `([^`]*)`")
_PATH = re.compile(r"`\$\.?([^`]+)`\Z")

# Keyed by the verifier's codes, and worded as on the log's page.
_LOG_CAUSES = {
    "number": gettext_noop(
        "Another entry is in its place: entries were removed, repeated or reordered."
    ),
    "hash summary detail effects": gettext_noop("Its contents do not match its fingerprint."),
    "chain": gettext_noop("It does not continue the entry before it."),
    "words": gettext_noop("A name or a reason in it is not the one that was logged."),
    "withheld": gettext_noop("A part of it that you should be able to see has been withheld."),
    "secret salt": gettext_noop("It was not made with the secret that the entry before it fixed."),
    "dice": gettext_noop("Its dice do not follow from its secret."),
    "diceless": gettext_noop("It throws dice, which an entry of its type may not."),
    "mend": gettext_noop("Its visibility differs from that of the entry that it fixes."),
    "reused": gettext_noop("It does not keep the dice of the entry that it corrects."),
    "opens": gettext_noop("It reveals an entry that is still withheld from you."),
    "rules": gettext_noop("Its result does not follow from the rules."),
}


class RecordError(Exception):
    """An invalid record. `errors.located_in` adds the file and the line."""


def _in_english() -> bool:
    return (get_language() or "en").startswith("en")


def decode_error(error: Exception) -> RecordError:
    """For a record that could not be decoded."""
    said = str(error)
    if _in_english():
        return RecordError(said)
    if not isinstance(error, msgspec.ValidationError):
        return RecordError(_("this is not well-formed JSON"))
    if key := _KEY.match(said):
        missing = key[1] == "missing required"
        cause = _("“%(field)s” is missing") if missing else _("“%(field)s” is not a known field")
        return RecordError(cause % {"field": key[2]})
    return bad_value_error(path[1] if (path := _PATH.search(said)) else "$")


def bad_value_error(field: str) -> RecordError:
    return RecordError(_("“%(field)s” has a value that is not allowed") % {"field": field})


def log_error(fault: VerificationError) -> ActionError:
    cause = str(fault)
    if not _in_english():
        known = (said for codes, said in _LOG_CAUSES.items() if fault.code in codes.split())
        cause = _(next(known, gettext_noop("It is not a well-formed entry.")))
        cause = f"#{fault.number or 0}. {cause.removesuffix('.')}"
    return ActionError(
        _("The archive’s roll log does not verify, so nothing was imported: %(cause)s.")
        % {"cause": cause}
    )


def damaged_error(where: str, cause: object) -> ActionError:
    return ActionError(
        _("The archive is damaged, so nothing was imported. %(where)s: %(cause)s")
        % {"where": where, "cause": str(cause)[:300].removesuffix(".") + "."}
    )


def too_new_error() -> ActionError:
    return ActionError(
        _(
            "This archive was made by a newer Candil, so nothing was imported. "
            "Ask whoever runs this site to upgrade it."
        )
    )


def line_of(name: str, number: int) -> str:
    return _("%(file)s, line %(number)s") % {"file": name, "number": number}


@contextmanager
def located_in(name: str, number: int | None = None) -> Iterator[None]:
    try:
        yield
    except RecordError as flaw:
        raise damaged_error(line_of(name, number) if number else name, flaw) from None


def require_consistent(condition: object, field: str) -> None:
    if not condition:
        raise RecordError(
            _("“%(field)s” does not agree with the rest of the archive") % {"field": field}
        )


def duplicate_error(field: str) -> RecordError:
    return RecordError(_("an earlier record has the same “%(field)s”") % {"field": field})


@contextmanager
def catching_rule_errors(field: str) -> Iterator[None]:
    """Turns any error into a `RecordError`, since a rule system does not validate its data."""
    try:
        yield
    except RecordError:
        raise
    except Exception as error:
        cause = _("the rule system cannot read “%(field)s”") % {"field": field}
        raise RecordError(f"{cause} ({str(error)[:150]})" if _in_english() else cause) from None
