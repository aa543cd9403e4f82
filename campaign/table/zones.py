"""Time zones, by the IANA names that browsers report."""

from datetime import UTC, tzinfo
from functools import cache
from zoneinfo import ZoneInfo, available_timezones

REGIONS = [
    "Africa",
    "America",
    "Antarctica",
    "Arctic",
    "Asia",
    "Atlantic",
    "Australia",
    "Europe",
    "Indian",
    "Pacific",
]


@cache
def _names() -> frozenset[str]:
    return frozenset(available_timezones() - {"localtime", "Factory"})


def is_known(name: str) -> bool:
    return bool(name) and name in _names()


def zone_or_utc(name: str) -> tzinfo:
    """Returns the zone for `timezone.override`, or plain `UTC` if the name is unknown."""
    return ZoneInfo(name) if is_known(name) else UTC


def zone_names() -> list[str]:
    return ["UTC", *sorted(name for name in _names() if name.partition("/")[0] in REGIONS)]
