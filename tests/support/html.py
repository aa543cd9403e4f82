"""Reads HTML as a browser without JavaScript does, so what is in a <template> is not there."""

from functools import cached_property

from selectolax.lexbor import LexborHTMLParser


def parse(html):
    """The whole document. A fragment is put in its <body>."""
    return Element(LexborHTMLParser(html).root)


def words(element):
    return " ".join(element.get_text(" ").split())


class Element:
    """`element["href"]` is an attribute, and `str(element)` is its HTML."""

    def __init__(self, node):
        self._node = node
        self.name = node.tag

    def __str__(self):
        return self._node.html

    __repr__ = __str__

    def __eq__(self, other):
        return isinstance(other, Element) and self._node.mem_id == other._node.mem_id

    def __hash__(self):
        return self._node.mem_id

    @cached_property
    def attrs(self):
        return {name: value or "" for name, value in self._node.attributes.items()}

    def __getitem__(self, name):
        return self.attrs[name]

    def get(self, name, default=None):
        return self.attrs.get(name, default)

    def has_attr(self, name):
        return name in self.attrs

    def get_text(self, separator=""):
        return self._node.text(separator=separator)

    text = property(get_text)

    def select(self, selector):
        """The elements inside this one that match, in the order of the page."""
        found = {node.mem_id: node for node in self._node.css(selector)}
        found.pop(self._node.mem_id, None)
        return [Element(node) for node in found.values()]

    def select_one(self, selector):
        return next(iter(self.select(selector)), None)

    @property
    def parent(self):
        node = self._node.parent
        return Element(node) if node is not None and node.is_element_node else None

    def find_parent(self, name):
        parent = self.parent
        return parent if parent is None or parent.name == name else parent.find_parent(name)

    def remove(self):
        self._node.decompose(recursive=False)

    def fill(self, html):
        """Replaces what is inside."""
        self._node.inner_html = html
