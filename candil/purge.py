"""Removes a campaign for good. Only `candil purge` does this; no page can."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from shutil import rmtree
from typing import Any

from django.apps import apps
from django.conf import settings
from django.core.files.storage import default_storage
from django.db import connection, models, transaction

from campaign.accounts import remnants
from campaign.archive import actions as archives
from campaign.ledger import guard
from campaign.pace import saved_mail
from campaign.table.models import Campaign, User
from campaign.threads.models.images import folder_of

Model = type[models.Model]
Rows = dict[Model, set[Any]]


def _batches(keys: Iterable[Any]) -> Iterator[list[Any]]:
    listed = list(keys)
    return (listed[start : start + 500] for start in range(0, len(listed), 500))


def _having(model: Model, field: str, keys: list[Any]) -> models.QuerySet[Any]:
    return model._base_manager.filter(**{f"{field}__in": keys}).order_by()


def _links() -> list[models.ForeignKey[Any, Any]]:
    found = apps.get_models(include_auto_created=True)
    return [f for m in found for f in m._meta.local_fields if isinstance(f, models.ForeignKey)]


def _can_let_go(link: models.ForeignKey[Any, Any]) -> bool:
    return link.remote_field.on_delete is models.SET_NULL


def rows_of(campaign: Campaign) -> Rows:
    """Found from the models' own links, so that a new model needs no mention here.

    A row goes if it depends on one that goes, or if one that goes has it to itself, as a character
    has its sheet. An account never goes, nor does another campaign.
    """
    rows: Rows = defaultdict(set, {Campaign: {campaign.pk}})
    links, waiting = _links(), [(Campaign._meta.model, [campaign.pk])]

    def add(model: Model, keys: Iterable[Any]) -> None:
        if model not in (User, Campaign) and (new := set(keys) - rows[model] - {None}):
            rows[model] |= new
            waiting.extend((model, batch) for batch in _batches(new))

    while waiting:
        model, keys = waiting.pop()
        for link in links:
            if _can_let_go(link):
                continue
            target: Any = link.related_model
            if target is model:
                dependent = _having(link.model, f"{link.name}__pk", keys)
                add(link.model, dependent.values_list("pk", flat=True))
            if link.model is model and link.one_to_one:
                add(target, _having(model, "pk", keys).values_list(f"{link.name}__pk", flat=True))
    return {model: keys for model, keys in rows.items() if keys}


def _files(rows: Rows) -> Iterator[str]:
    for model, keys in rows.items():
        for field in model._meta.local_fields:
            if isinstance(field, models.FileField):
                for batch in _batches(keys):
                    yield from _having(model, "pk", batch).values_list(field.name, flat=True)


def purge(campaign: Campaign) -> None:
    with transaction.atomic():
        campaign.lock()
        archives.forget(archives.exports_of(campaign))
        rows = rows_of(campaign)
        files = set(filter(None, _files(rows)))
        with guard.lifted(connection):
            # Links are checked at the commit, so the order does not matter.
            for model, keys in rows.items():
                for batch in _batches(keys):
                    _having(model, "pk", batch)._raw_delete(connection.alias)
            for link in filter(_can_let_go, _links()):
                for batch in _batches(rows.get(link.remote_field.model, ())):
                    _having(link.model, link.attname, batch).update(**{link.name: None})
    for name in files:
        default_storage.delete(name)
    with suppress(FileNotFoundError):
        rmtree(Path(settings.MEDIA_ROOT, folder_of(campaign)))
    saved_mail.delete(lambda text: campaign.get_absolute_url() in text)
    remnants.wipe()
