"""Why an archive is refused."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.utils.translation import gettext as _

from campaign.table.refusal import Refused


class Flaw(Exception):
    """Something wrong in a record. Whoever is reading its file says where."""


def damaged(where: str, cause: object) -> Refused:
    return Refused(
        _("The archive is damaged, so nothing was imported. %(where)s: %(cause)s")
        % {"where": where, "cause": str(cause)[:300].removesuffix(".") + "."}
    )


def newer() -> Refused:
    return Refused(
        _(
            "This archive was made by a newer Candil, so nothing was imported. "
            "Ask whoever runs this site to upgrade it."
        )
    )


def line_of(name: str, number: int) -> str:
    return _("%(file)s, line %(number)s") % {"file": name, "number": number}


@contextmanager
def within(name: str, number: int | None = None) -> Iterator[None]:
    try:
        yield
    except Flaw as flaw:
        raise damaged(line_of(name, number) if number else name, flaw) from None


def agrees(condition: object, field: str) -> None:
    if not condition:
        raise Flaw(_("“%(field)s” does not agree with the rest of the archive") % {"field": field})


def repeated(field: str) -> Flaw:
    return Flaw(_("an earlier record has the same “%(field)s”") % {"field": field})


@contextmanager
def by_the_rules(field: str) -> Iterator[None]:
    """A rule system trusts what it stored, so it may fail in any way on anything else."""
    try:
        yield
    except Flaw:
        raise
    except Exception as error:
        cause = _("the rule system cannot read “%(field)s” (%(error)s)")
        raise Flaw(cause % {"field": field, "error": str(error)[:150]}) from None
