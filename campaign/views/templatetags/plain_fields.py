"""Draws a form field as `components/field.html` does, without a template for each option.

It is for pages that are read far more often than they are sent, such as a scene.
"""

from html import escape
from typing import Any

from django import forms, template
from django.utils.safestring import SafeString
from django.utils.translation import gettext as _

register = template.Library()


def _text(value: object) -> str:
    return escape(str(value))


def _attributes(given: dict[str, Any]) -> str:
    return "".join(
        f" {name}" if value is True else f' {name}="{_text(value)}"'
        for name, value in given.items()
        if value is not False
    )


def _options(widget: forms.Select, value: object) -> str:
    """A value that is no longer on offer stays chosen, or the first would be sent in its place."""
    chosen = str(value or "")
    choices = {str(key): label for key, label in widget.choices}
    if chosen and chosen not in choices:
        choices = {chosen: _("A choice that is no longer offered")} | choices
    return "".join(
        f'<option value="{escape(key)}"{" selected" * (key == chosen)}>{_text(label)}</option>'
        for key, label in choices.items()
    )


def _chips(name: str, widget: forms.CheckboxSelectMultiple, value: object) -> str:
    ticked = set(map(str, value if isinstance(value, list) else [value]))
    return "".join(
        f'<label class="chip"><input type="checkbox" name="{name}" value="{_text(key)}"'
        f"{' checked' * (str(key) in ticked)}><span>{_text(label)}</span></label>"
        for key, label in widget.choices
    )


def _control(field: forms.BoundField, described_by: list[str]) -> str:
    widget, value, label = field.field.widget, field.value(), _text(field.label)
    aria = {"aria-describedby": " ".join(described_by) or False}
    if isinstance(widget, forms.CheckboxSelectMultiple):
        chips = f'<div class="chips">{_chips(field.html_name, widget, value)}</div>'
        return f"<fieldset{_attributes(aria)}><legend>{label}</legend>{chips}</fieldset>"
    aria["aria-invalid"] = bool(field.errors) and "true"
    given = _attributes({"name": field.html_name, "id": field.auto_id} | widget.attrs | aria)
    if isinstance(widget, forms.CheckboxInput):
        box = f'<input type="checkbox"{given}{" checked" * bool(value)}>'
        return f'<label class="tick">{box} {label}</label>'
    heading = f'<label for="{field.auto_id}">{label}</label>'
    if isinstance(widget, forms.Select):
        return f"{heading}<select{given}>{_options(widget, value)}</select>"
    text = _text("" if value is None else value)
    if isinstance(widget, forms.Textarea):
        return f"{heading}<textarea{given}>\n{text}</textarea>"
    return f'{heading}<input type="text"{given} value="{text}">'


@register.filter
def plain(field: forms.BoundField) -> SafeString:
    """For a text, a text area, a checkbox, a flat list of options, or chips to tick."""
    notes = {}
    if field.help_text:
        notes[f"{field.auto_id}_helptext"] = 'class="help"', field.help_text
    if field.errors and not getattr(field.form, "quiet", False):
        notes[f"{field.auto_id}_error"] = (
            'class="fault" role="alert"',
            " ".join(map(str, field.errors)),
        )
    below = "".join(
        f'<div id="{key}" {kind}>{_text(text)}</div>' for key, (kind, text) in notes.items()
    )
    return SafeString(f'<div class="field">{_control(field, list(notes))}{below}</div>')


@register.filter
def plain_if_simple(field: forms.BoundField) -> str:
    """For any field: those that `plain` would not draw alike go through their templates."""
    widget = field.field.widget
    if type(widget) is forms.Select:
        is_flat = not any(isinstance(label, list | tuple) for _value, label in widget.choices)
        is_simple = is_flat and str(field.value() or "") in (
            str(key) for key, _label in widget.choices
        )
    else:
        is_simple = type(widget) in (forms.CheckboxInput, forms.TextInput)
    return plain(field) if is_simple else field.as_field_group()
