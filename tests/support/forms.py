"""Reads the forms in some HTML, and works out what a browser without JavaScript would send."""

import re
from collections import defaultdict
from dataclasses import dataclass, field, replace
from functools import cached_property
from urllib.parse import urldefrag, urljoin, urlsplit

from django.urls import resolve

from tests.support.html import parse, words

CONTROLS = "input, select, textarea, button"
TICKED = ("checkbox", "radio")
UUID = r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}"


def pattern(name):
    """The same for the names that repeat with each row, wound or character."""
    return re.sub(rf"{UUID}|(?<![^-])(?:[a-z]|own)?\d+(?![^-])", "*", name)


@dataclass(frozen=True)
class Field:
    """The controls of one name. `values` is what they send, and `labels` names each option."""

    name: str
    kind: str
    values: tuple
    labels: dict
    node: object = field(compare=False, repr=False)

    @property
    def options(self):
        return tuple(self.labels)

    @property
    def is_typed(self):
        return self.kind not in (*TICKED, "select", "hidden", "file")

    @property
    def is_blank(self):
        return not any(self.values)


@dataclass(frozen=True)
class Button:
    label: str
    name: str
    value: str
    url: str
    is_primary: bool

    @property
    def key(self):
        return pattern(f"{self.name}={self.value}") if self.name else ""

    @cached_property
    def match(self):
        return resolve(urlsplit(self.url).path)

    @property
    def route(self):
        return self.match.view_name


@dataclass(frozen=True)
class Form:
    page: str
    id: str
    method: str
    multipart: bool
    fields: dict
    buttons: tuple
    clashes: tuple  # names that two controls share without being one group
    action: str
    node: object = field(compare=False, repr=False)

    @cached_property
    def shown(self):
        return [each for each in self.fields.values() if each.kind != "hidden"]

    def differences(self, other):
        """The fields that read otherwise in the two. One that is missing reads as blank."""
        ours, theirs = (
            {f.name: f.values for f in form.shown if not f.is_blank} for form in (self, other)
        )
        return {name for name in ours | theirs if ours.get(name) != theirs.get(name)}

    def is_blank_row(self, row):
        return all(f.is_blank for f in self.shown if f.name.startswith(row) and f.is_typed)

    def filled(self, values):
        changed = {name: replace(self.fields[name], values=value) for name, value in values.items()}
        return replace(self, fields=self.fields | changed)

    def data(self, button=None):
        data = {name: [_sent(v) for v in each.values] for name, each in self.fields.items()}
        if button and button.name:
            data.setdefault(button.name, []).append(button.value)
        return data


def _sent(value):
    """A file is given as the function that opens it, since sending one uses it up."""
    return value() if callable(value) else value.replace("\n", "\r\n")


def _kind(node):
    return node.get("type", "text") if node.name == "input" else node.name


def _offered(node):
    """Each value of a control that can be chosen, its label, and whether it is."""
    if node.name != "select":
        return [(node.get("value", "on"), words(node.parent), node.has_attr("checked"))]
    options = node.select("option:not([disabled])")
    chosen = [each for each in options if each.has_attr("selected")]
    if not node.has_attr("multiple"):
        chosen = chosen[-1:] or options[:1]
    return [(o.get("value", words(o)), words(o), o in chosen) for o in options]


def _field(name, nodes, out_of_sight):
    seen = [node for node in nodes if _kind(node) != "hidden" and node not in out_of_sight]
    shown = (seen or nodes)[0]
    values, labels = [], {}
    for node in nodes:
        if _kind(node) in (*TICKED, "select"):
            offered = _offered(node)
            labels |= {value: label for value, label, _chosen in offered}
            values += [value for value, _label, chosen in offered if chosen]
        elif node.name == "textarea":
            values.append(node.text)
        elif _kind(node) != "file":
            values.append(node.get("value", ""))
    if _kind(shown) == "radio":
        values = values[-1:]
    return Field(name, _kind(shown) if seen else "hidden", tuple(values), labels, shown)


def _is_one_group(nodes):
    """Radios, or ticks and hidden inputs that make a list. No two have the same value."""
    kinds, values = {_kind(node) for node in nodes}, {node.get("value") for node in nodes}
    return (kinds == {"radio"} or kinds <= {"checkbox", "hidden"}) and len(values) == len(nodes)


def _under(form, attribute):
    """The form's elements that have the attribute, and the controls inside those."""
    marked = [form] if form.has_attr(attribute) else form.select(f"[{attribute}]")
    return {*marked, *(control for each in marked for control in each.select(CONTROLS))}


def read_form(url, document, node):
    def address(action):
        return urldefrag(urljoin(url, action)).url

    controls = node.select(CONTROLS)
    owned = {control for control in controls if not control.has_attr("form")}
    if node.has_attr("id") and (tied := document.select(f'[form="{node["id"]}"]:not([disabled])')):
        controls = document.select(CONTROLS)
        owned.update(tied)
    owned -= _under(node, "disabled")
    out_of_sight = _under(node, "hidden") | {each for each in owned if each.has_attr("hidden")}

    named, buttons = defaultdict(list), []
    for control in (each for each in controls if each in owned):
        if control.name == "button" or _kind(control) == "submit":
            if control.get("type", "submit") == "submit" and control not in out_of_sight:
                label = words(control) or control.get("aria-label", "Enter")
                goes = address(control.get("formaction", node.get("action", "")))
                name, value = control.get("name", ""), control.get("value", "")
                buttons.append(
                    Button(label, name, value, goes, "primary" in control.get("class", "").split())
                )
        elif control.get("name"):
            named[control["name"]].append(control)
    clashes = {name for name, nodes in named.items() if len(nodes) > 1 and not _is_one_group(nodes)}
    return Form(
        url,
        node.get("id", ""),
        node.get("method", "get").lower(),
        node.get("enctype") == "multipart/form-data",
        {name: _field(name, nodes, out_of_sight) for name, nodes in named.items()},
        tuple(buttons),
        tuple(sorted(clashes | {button.name for button in buttons} & named.keys())),
        address(node.get("action", "")),
        node,
    )


def forms_in(url, html):
    document = parse(html)
    return [read_form(url, document, node) for node in document.select("form")]
