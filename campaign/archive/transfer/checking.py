"""Reads a whole archive and refuses it for its first fault. It writes nothing."""

from typing import Any

from django.utils import translation
from django.utils.translation import gettext as _

from campaign.archive.transfer import records
from campaign.archive.transfer.container import CAMPAIGN, MANIFEST, Container
from campaign.archive.transfer.faults import agrees, by_the_rules, newer, within
from campaign.archive.transfer.import_index import Census
from campaign.archive.transfer.log_checking import check_log
from campaign.archive.transfer.log_records import LOG, MARGINS
from campaign.archive.transfer.parts import PARTS
from campaign.archive.transfer.parts.base import check_times
from campaign.table.refusal import Refused
from rules import codec
from rules.plug.system import System
from rules.registry import SYSTEMS


def _system(rules: records.Rules) -> System[Any]:
    if rules.key not in SYSTEMS:
        raise Refused(
            _("This site does not have the rule system “%(key)s”, so nothing was imported.")
            % {"key": rules.key}
        )
    if rules.version > SYSTEMS[rules.key].version:
        raise newer()
    return SYSTEMS[rules.key]


def _check_house(system: System[Any], chosen: records.Data) -> None:
    """They must come through the settings page unchanged, in the language of their keys."""
    house = system.house(chosen)
    with by_the_rules("house_rules"), translation.override("en"):
        sent = {field.html_name: field.value() for field in system.house_form(None, initial=house)}
        form = system.house_form(sent, initial=house)
        sound = form.is_valid() and codec.encode(form.cleaned_data) == house
    agrees(sound, "house_rules")


def check(container: Container) -> Census:
    with within(MANIFEST):
        files = {LOG, MARGINS, *(part.name for part in PARTS)}
        agrees(container.manifest.lines.keys() == files, "lines")
    head = container.one(CAMPAIGN, records.Campaign)
    system = _system(head.system)
    census = Census(container, head, system)
    with within(CAMPAIGN):
        check_times(head)
        _check_house(system, head.house_rules)
        census.sheet(head.armoury.data, "armoury")
        agrees(system.world_type or head.world is None, "world")
        with by_the_rules("world"):
            census.world = system.world_type and codec.decode(head.world or {}, system.world_type)
        census.stage({}, "world")
    for part in PARTS:
        part.check_file(census)
    check_log(census)
    census.ids.clear()
    return census
