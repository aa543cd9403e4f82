from collections.abc import Iterable
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _


class FilterChoice(forms.ChoiceField):
    """A select that narrows a list, or is left at “Any”."""

    default_error_messages = {
        "invalid_choice": _("That is not one of the choices. Pick one from the list.")
    }

    def __init__(self, label: Any, choices: Iterable[tuple[str, Any]]) -> None:
        super().__init__(label=label, required=False, choices=[("", _("Any")), *choices])
