"""Reads form fields as the strings that a browser sends, and as text for people."""

from collections.abc import Iterator, Mapping

from django import forms
from django.utils.translation import gettext as _

from rules.plug.editors import Editor
from rules.plug.fields import Rows
from rules.plug.rows import Row

Value = list[str]  # empty for a blank field or a box that is not ticked
TICKED = ["on"]


def forms_in(parts: object) -> Iterator[forms.BaseForm]:
    """The forms in a form, an editor, or any nesting of these."""
    if isinstance(parts, forms.BaseForm):
        yield parts
    elif isinstance(parts, Editor):
        yield from forms_in(vars(parts))
    elif isinstance(parts, Mapping | Rows | tuple):
        for part in parts.values() if isinstance(parts, Mapping) else parts:
            yield from forms_in(part)


def is_valid(parts: object) -> bool:
    if isinstance(parts, tuple):
        return all(map(is_valid, parts))
    if isinstance(parts, Editor):
        return not parts.faults()
    assert isinstance(parts, forms.BaseForm)
    return parts.is_valid()


def fields_in(parts: object) -> dict[str, forms.BoundField]:
    """The fields by HTML name, except those of new rows, which match nothing stored."""
    stored = (form for form in forms_in(parts) if not isinstance(form, Row) or form.key)
    return {field.html_name: field for form in stored for field in form}


def normalized(strings: list[str]) -> Value:
    return [tidy for text in strings if (tidy := text.replace("\r\n", "\n").strip())]


def is_checkbox(field: forms.BoundField) -> bool:
    """Whether it is a checkbox, for which a browser sends nothing when unticked."""
    widget = field.field.widget
    return isinstance(widget, forms.CheckboxInput | forms.CheckboxSelectMultiple)


def is_textarea(field: forms.BoundField) -> bool:
    return isinstance(field.field.widget, forms.Textarea)


def same(one: Value, other: Value) -> bool:
    return sorted(one) == sorted(other)


def _options(field: forms.BoundField) -> dict[str, str]:
    return {str(option.data["value"]): str(option.choice_label) for option in field.subwidgets}


def initial_value(field: forms.BoundField) -> Value:
    """What a browser sends for a field of an unbound form if nobody touches it."""
    widget = field.field.widget
    if isinstance(widget, forms.CheckboxInput):
        return TICKED if field.value() else []
    if not isinstance(widget, forms.Select | forms.RadioSelect):
        return normalized([widget.format_value(field.value()) or ""])
    chosen = [str(option.data["value"]) for option in field.subwidgets if option.data["selected"]]
    if not chosen and isinstance(widget, forms.Select):
        chosen = list(_options(field))[:1]
    return normalized(chosen)


def display_value(field: forms.BoundField, value: Value) -> str:
    widget = field.field.widget
    if isinstance(widget, forms.CheckboxInput):
        return _("Yes") if value else _("No")
    if isinstance(widget, forms.Select | forms.RadioSelect):
        labels = _options(field)
        gone = _("A choice that is no longer offered")
        return ", ".join(labels.get(key, gone) for key in value) or labels.get("", "—")
    return "\n".join(value) or "—"


def label_of(field: forms.BoundField) -> str:
    """The field's label, prefixed with the row or wound that it belongs to."""
    owner = field.form["name"].value() if isinstance(field.form, Row) else None
    owner = owner or getattr(field.form, "title", None)
    return f"{owner} · {field.label}" if owner else str(field.label)
