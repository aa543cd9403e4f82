"""Uses the site as a browser without JavaScript does: by reading pages and sending their forms."""

from bs4 import BeautifulSoup
from django.test import Client


def words(node):
    return " ".join(node.get_text(" ").split())


class Page:
    def __init__(self, visitor, response):
        self.visitor = visitor
        self.response = response
        self.status = response.status_code
        self.path = response.request["PATH_INFO"]
        self.html = response.content.decode()
        self.soup = BeautifulSoup(self.html, "html.parser")

    @property
    def text(self):
        return words(self.soup)

    def texts(self, selector):
        return [words(node) for node in self.soup.select(selector)]

    def follow(self, label):
        links = [link for link in self.soup.select("a[href]") if label in words(link)]
        assert links, f"no link {label!r} in: {self.text}"
        href = links[0]["href"]
        return self.visitor.get(self.path + href if href[0] in "?#" else href)

    def filled(self, button, values=None, within="body"):
        """Where the form with that button goes, and what it sends."""
        buttons = [b for b in self.soup.select(f"{within} button") if words(b) == button]
        assert buttons, f"no button {button!r} in: {self.text}"
        form = buttons[0].find_parent("form")
        data = {}
        for field in form.select("input[name], textarea[name], select[name]"):
            data.setdefault(field["name"], []).extend(_sent_by(field))
        unknown = set(values or ()) - set(data)
        assert not unknown, f"no field {unknown} among {list(data)}"
        data |= values or {}
        if buttons[0].get("name"):
            data[buttons[0]["name"]] = buttons[0].get("value", "")
        return form.get("action", "").partition("#")[0] or self.path, data

    def press(self, button, values=None, within="body"):
        return self.visitor.post(*self.filled(button, values, within))


def _sent_by(field):
    if field.name == "textarea":
        return [field.get_text().removeprefix("\n")]
    if field.name == "select":
        options = field.select("option[selected]") or field.select("option")[:1]
        return [option["value"] for option in options]
    if field.get("type") in ("checkbox", "radio"):
        return [field.get("value", "on")] if field.has_attr("checked") else []
    return [field.get("value", "")]


class Visitor:
    def __init__(self, user=None):
        self.client = Client(enforce_csrf_checks=True)
        if user:
            self.client.force_login(user)

    def get(self, where, **extra):
        path = where if isinstance(where, str) else where.get_absolute_url()
        return Page(self, self.client.get(path, follow=True, **extra))

    def post(self, path, data, **extra):
        return Page(self, self.client.post(path, data, follow=True, **extra))
