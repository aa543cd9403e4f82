"""A form left open in a browser's tab, which remembers what its user has changed."""

import re
from functools import cached_property

from tests.support import visitor
from tests.support.forms import read_form
from tests.support.html import parse, words

_FORMS = re.compile(r"<form\b.*?</form>", re.DOTALL)
_ERRORS = re.compile(r'role="alert"[^>]*>(.*?)</(?:p|ul|div)>', re.DOTALL)


class Tab:
    def __init__(self, browser, path, html):
        self.browser, self.changed = browser, {}
        [self.node] = parse(html).select("form")
        self.form = read_form(path, self.node, self.node)

    @property
    def fields(self):
        return self.form.fields

    def __contains__(self, name):
        return name in self.fields

    def __getitem__(self, name):
        """The field's one value, or "" if it has none or is not there."""
        return next(iter(self.values(name)), "")

    def values(self, name):
        return list(self.fields[name].values) if name in self else []

    def set(self, name, *values):
        if values != self.fields[name].values:
            self.form, self.changed[name] = self.form.filled({name: values}), list(values)

    def buttons(self, name):
        return {each.value: each.label for each in self.form.buttons if each.name == name}

    def send(self, button, **extra):
        """`button` has the name and value of one of the form's. Empty, it is the first."""
        offered = (b for b in self.form.buttons if not button or button == {b.name: b.value})
        pressed = next(offered, None)
        assert pressed, f"the page has no button {button}"
        return self.browser.post(pressed.url, self.form.data(pressed), **extra)

    def keep_changes(self, changed):
        """A change that the site has since drawn over is no longer the sender's."""
        self.changed = {k: values for k, values in changed.items() if self.values(k) == values}

    def redraw(self, part, **button):
        """Swaps one part for the site's new drawing of it, as htmx does."""
        headers = {"HX-Request": "true", "HX-Target": part}
        page = self.browser.post(self.form.page, self.form.data() | button, headers=headers)
        if page.status == 200:
            self.node.select_one(f"#{part}").fill(page.html)
            self.form = read_form(self.form.page, self.node, self.node)
            self.keep_changes(self.changed)


class Page(visitor.Page):
    def __init__(self, browser, response):
        super().__init__(browser, response)
        assert self.status < 500, f"{self.path} answered {self.status}"

    def tabs(self, holding):
        found = (html for html in _FORMS.findall(self.html) if holding in html)
        return (Tab(self.visitor, self.path, html) for html in found)

    def form(self, holding):
        return next(self.tabs(holding), None)

    @cached_property
    def errors(self):
        return " ".join(words(parse(html)) for html in _ERRORS.findall(self.html))


class Browser(visitor.Visitor):
    """A member's. An error in a view is raised here, with its traceback."""

    def __init__(self, member):
        super().__init__(member.user)
        self.member = member

    def get(self, where):
        return Page(self, super().get(where).response)

    def post(self, path, data, **extra):
        """It follows no redirect, since the next move reads the page that it needs."""
        return Page(self, self.client.post(path, data, **extra))
