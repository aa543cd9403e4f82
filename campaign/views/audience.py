"""The field that says whom a post or a scene is for."""

from typing import Any

from django import forms
from django.utils.translation import gettext as _

from campaign.play.board import by_name
from campaign.table.models import Character, Viewer
from campaign.threads.models import EVERYONE, Audience, Circle, Scene


class CircleField(forms.MultipleChoiceField):
    """Cleans to a `Circle`. With nothing ticked, it is everyone."""

    widget = forms.CheckboxSelectMultiple

    def __init__(self, viewer: Viewer, within: Scene | None = None, **options: Any) -> None:
        cast = Character.objects.visible_to(viewer).in_play().filter(is_npc=False)
        if within and within.audience != Audience.EVERYONE:
            cast = cast.filter(pk__in=within.recipients.all())
        self.cast = {str(character.uuid): character for character in by_name(cast)}
        choices = [(key, character.name) for key, character in self.cast.items()]
        super().__init__(
            choices=[*choices, (Audience.GMS.value, _("The GMs"))],
            required=False,
            error_messages={"invalid_choice": _("One of those you chose is no longer here.")},
            **{"label": _("Only for"), **options},
        )

    def clean(self, value: Any) -> Any:
        keys = super().clean(value)
        return Circle.of(*(self.cast[k] for k in keys if k in self.cast)) if keys else EVERYONE
