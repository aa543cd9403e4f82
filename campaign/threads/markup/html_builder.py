"""Writes well-formed HTML from elements that open and close in any order.

An element is written only once it has content. If the end of another element closes it early, it is
reopened, so `[b]` carries across paragraphs and a spoiler keeps hiding.
"""

from dataclasses import dataclass

from campaign.threads.markup import limits


@dataclass(eq=False, slots=True)
class Element:
    tag: str
    start: str
    deepens: bool = False


class HtmlBuilder:
    def __init__(self) -> None:
        self.parts: list[str] = []
        self.size = 0
        self.blocks: list[Element] = []
        self.line: Element | None = None  # the paragraph or heading
        self.marks: dict[str, list[Element]] = {}  # by tag, since nested bold is just bold
        self.written: list[Element] = []
        self.in_line = False
        self.in_sync = True  # whether `written` already suits the next text
        self.gap = ""

    def _add(self, html: str) -> None:
        self.parts.append(html)
        self.size += len(html)
        limits.check_size(self.size, limits.MAX_HTML)

    def _switch_to(self, wanted: list[Element], between: str = "") -> None:
        written, shared = self.written, 0
        for have, want in zip(written, wanted, strict=False):
            if have is not want:
                break
            shared += 1
        html = [_end(element) for element in reversed(written[shared:])]
        self._add("".join([*html, between, *(element.start for element in wanted[shared:])]))
        self.written = wanted

    def end_line(self) -> None:
        self.in_line = self.in_sync = False
        self.gap = ""

    def open_block(self, element: Element) -> None:
        place = len(self.blocks)
        if element.tag == "li":
            while self.blocks[place - 1].tag not in ("ul", "ol"):
                place -= 1
        self.blocks.insert(place, element)
        if element.deepens:
            limits.check_depth(sum(block.deepens for block in self.blocks))
        self.end_line()

    def close_block(self, element: Element) -> None:
        self.blocks.remove(element)
        self.end_line()

    def open_mark(self, element: Element) -> None:
        self.marks.setdefault(element.tag, []).append(element)
        self.in_sync = False

    def close_mark(self, tag: str) -> None:
        self.marks[tag].pop()
        if not self.marks[tag]:
            del self.marks[tag]
        self.in_sync = False

    def block(self, html: str = "") -> None:
        self.end_line()
        self._switch_to(self.blocks.copy())
        self._add(html)

    def space(self, html: str) -> None:
        """Adds a space or line break, written only if more text follows in the paragraph."""
        if self.in_line:
            self.gap += html

    def add_inline(self, html: str) -> None:
        if not self.in_line:
            self.block()
        if self.in_sync:
            self._add(self.gap + html)
        else:
            line = [self.line] if self.line else []
            marks = (same[-1 if tag == "a" else 0] for tag, same in self.marks.items())
            self._switch_to([*self.blocks, *line, *marks], self.gap)
            self._add(html)
        self.in_line = self.in_sync = True
        self.gap = ""

    def finished(self) -> str:
        self._switch_to([])
        return "".join(self.parts)


def _end(element: Element) -> str:
    inline = element.tag in ("strong", "em", "u", "s", "a", "span")
    return f"</{element.tag}>" if inline else f"</{element.tag}>\n"
