"""Extracts text from rendered HTML, which is balanced and escaped, so regexes can read it."""

import re
from html import unescape

_TAG = re.compile(r'<(/?)(\w+)(?:"[^"]*"|[^">])*+>')
_ALT = re.compile(r' alt="([^"]*)"')
_EMPTY = re.compile(r"<(p|li|ul|ol|blockquote|h3|h4|strong|em|u|s)>(?:\s|<br>)*+</\1>\n?")
_SEAM = re.compile(r" \0(?=[ .,;:!?]|</p>)|\0")  # a cut, with any space that it leaves over
_INLINE = {"strong", "em", "u", "s", "a", "span", "code", "cite", "small"}


def plain(html: str) -> str:
    """The plain text of rendered HTML, one line for each paragraph."""

    def replace(tag: re.Match[str]) -> str:
        if tag[2] == "img" and (alt := _ALT.search(tag[0])):
            return f" {alt[1]} "
        return "" if tag[2] in _INLINE else "\n"

    lines = unescape(_TAG.sub(replace, html)).split("\n")
    return "\n".join(filter(None, map(str.strip, lines)))


def story_only(html: str) -> str:
    """Rendered text without its out-of-character notes."""
    marked = ' class="ooc-note"'
    if marked not in html:
        return html
    kept, position, name, depth = [], 0, "", 0
    for tag in _TAG.finditer(html):
        if depth and tag[2] == name:
            depth += -1 if tag[1] else 1
            position = tag.end()
        elif not depth and tag[0].startswith(marked, len(tag[2]) + 1):
            kept.append(html[position : tag.start()])
            name, depth = tag[2], 1
    html, emptied = _SEAM.sub("", "\0".join([*kept, html[position:]])), 1
    while emptied:
        html, emptied = _EMPTY.subn("", html)
    return html.strip()
