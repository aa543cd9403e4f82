"""Which rows are a campaign's."""

from collections import defaultdict

from django.apps import apps
from django.db import models

from campaign.table.models import Campaign, User


def rows_of(campaign):
    """The keys of each model, found from the models' own links.

    A row counts if it depends on one that does, or if such a row has it to itself, as a character
    has its sheet. An account never counts, nor does another campaign.
    """
    rows, waiting = defaultdict(set, {Campaign: {campaign.pk}}), [(Campaign, {campaign.pk})]
    links = [
        field
        for model in apps.get_models(include_auto_created=True)
        for field in model._meta.local_fields
        if field.is_relation and field.remote_field.on_delete is not models.SET_NULL
    ]

    def add(model, keys):
        if model not in (User, Campaign) and (new := set(keys) - rows[model] - {None}):
            rows[model] |= new
            waiting.append((model, new))

    while waiting:
        model, keys = waiting.pop()
        for link in links:
            if link.related_model is model:
                dependent = link.model._base_manager.filter(**{f"{link.name}__pk__in": keys})
                add(link.model, dependent.values_list("pk", flat=True))
            if link.model is model and link.one_to_one:
                owners = model._base_manager.filter(pk__in=keys)
                add(link.related_model, owners.values_list(f"{link.name}__pk", flat=True))
    return {model: keys for model, keys in rows.items() if keys}
