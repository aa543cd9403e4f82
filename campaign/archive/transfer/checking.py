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
from campaign.table.models import Campaign
from campaign.table.refusal import Refused
from rules import codec
from rules.plug.system import System
from rules.registry import SYSTEMS


def _system(head: records.Campaign) -> System[Any]:
    rules = head.system
    if rules.key not in SYSTEMS:
        raise Refused(
            _("This site does not have the rule system “%(key)s”, so nothing was imported.")
            % {"key": rules.key}
        )
    if rules.version > SYSTEMS[rules.key].version:
        raise newer()
    with within(CAMPAIGN), by_the_rules("house_rules"):
        return Campaign(system_key=rules.key, house_rules=head.house_rules).system


def _check_house(system: System[Any]) -> None:
    """They must come through the settings page unchanged, in the language of their keys."""
    house = dict(system.house)
    with by_the_rules("house_rules"), translation.override("en"):
        sent = {
            field.html_name: field.value() for field in system.forms.house_form(None, initial=house)
        }
        form = system.forms.house_form(sent, initial=house)
        sound = form.is_valid() and codec.encode(form.cleaned_data) == house
    agrees(sound, "house_rules")


def check(container: Container) -> Census:
    with within(MANIFEST):
        files = {LOG, MARGINS, *(part.name for part in PARTS)}
        agrees(container.manifest.lines.keys() == files, "lines")
    head = container.one(CAMPAIGN, records.Campaign)
    system = _system(head)
    census = Census(container, head, system)
    with within(CAMPAIGN):
        check_times(head)
        _check_house(system)
        agrees((head.armoury is None) == (system.armoury is None), "armoury")
        if head.armoury:
            census.sheet(head.armoury.data, "armoury")
            census.sheet_versions[None] = head.armoury.version
        agrees(system.engine.world_type or head.world is None, "world")
        with by_the_rules("world"):
            census.world = system.engine.world_type and codec.decode(
                head.world or {}, system.engine.world_type
            )
        census.stage({}, "world")
    for part in PARTS:
        part.check_file(census)
    check_log(census)
    census.ids.clear()
    return census
