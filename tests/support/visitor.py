"""Uses the site as a browser without JavaScript does: by reading pages and sending their forms."""

from functools import cached_property

from django.test import Client

from tests.support.forms import forms_in, read_form
from tests.support.html import parse, words


class Page:
    def __init__(self, visitor, response):
        self.visitor = visitor
        self.response = response
        self.status = response.status_code
        self.path = response.request["PATH_INFO"]

    @cached_property
    def html(self):
        return self.response.content.decode()

    @cached_property
    def soup(self):
        return parse(self.html)

    @cached_property
    def forms(self):
        return forms_in(self.path, self.html)

    @property
    def text(self):
        return words(self.soup)

    def texts(self, selector):
        return [words(node) for node in self.soup.select(selector)]

    def with_cards(self):
        """The page with each post's roll lines opened, and their cards in the log's order."""
        html = str(self.soup)
        for rolls in self.soup.select(".rolls"):
            pages = (self.visitor.get(link["href"]) for link in rolls.select("[data-loaded] > a"))
            cards = [card for page in pages for card in page.soup.select("#cards > .card")]
            cards.sort(key=lambda card: int(card["data-entry"]))
            kept = rolls.select(".answers, .question-note")
            html = html.replace(str(rolls), "".join(map(str, [*cards, *kept])))
        opened = Page(self.visitor, self.response)
        opened.html = html
        return opened

    def follow(self, label):
        links = [link for link in self.soup.select("a[href]") if label in words(link)]
        assert links, f"no link {label!r} in: {self.text}"
        href = links[0]["href"]
        return self.visitor.get(self.path + href if href[0] in "?#" else href)

    def filled(self, button, values=None, within="body"):
        """Where the form with that button goes, and what it sends."""
        buttons = [b for b in self.soup.select(f"{within} button") if words(b) == button]
        assert buttons, f"no button {button!r} in: {self.text}"
        form = read_form(self.path, self.soup, buttons[0].find_parent("form"))
        data = {name: list(field.values) for name, field in form.fields.items()}
        unknown = set(values or ()) - set(data)
        assert not unknown, f"no field {unknown} among {list(data)}"
        data |= values or {}
        if buttons[0].get("name"):
            data[buttons[0]["name"]] = buttons[0].get("value", "")
        return form.action, data

    def press(self, button, values=None, within="body"):
        return self.visitor.post(*self.filled(button, values, within))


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
