from typing import Any

from django import forms

from campaign.table.colours import Colour


class Swatches(forms.RadioSelect):
    template_name = "widgets/swatches.html"


class ColourField(forms.ChoiceField):
    widget = Swatches

    def __init__(self, **options: Any) -> None:
        super().__init__(choices=Colour.choices, **options)
