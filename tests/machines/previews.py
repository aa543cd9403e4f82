"""What a mend's preview promises, and the same things as the pages show them afterwards."""

from dataclasses import dataclass

from tests.support.html import parse, words

HEALTH = ".condition, .wound-label, .wound-text, .figure, p.stat"


def _texts(node, selector):
    return [words(found) for found in node.select(selector)]


def _health(node):
    return sorted(_texts(node, HEALTH))


def _turns(node):
    return _texts(node, ".tracker h3, .tracker .gauge, .tracker li")


@dataclass(frozen=True)
class Preview:
    outcome: str
    sheets: dict  # by the address of each character's page
    notes: list
    turns: list

    @classmethod
    def of(cls, form):
        then = form.node.select_one("#then")
        afterwards = then.select(".side-by-side > div:last-child .brief")
        outcome = [p for p in then.select("p") if words(p).startswith("The outcome will be")]
        return cls(
            outcome=words(outcome[0].select_one("b")) if outcome else "",
            sheets={brief.select_one("h3 a")["href"]: _health(brief) for brief in afterwards},
            notes=_texts(then, ".stage-bar span"),
            turns=_turns(then),
        )


def sheet_on(page):
    """A character's page, in the terms of a preview."""
    main = parse(page.html[page.html.index("<h2>") :].partition('<section class="unprinted">')[0])
    for aside in main.select("small"):
        aside.remove()
    heading = ""
    for part in main.select(":has(> h2) > *"):
        heading = words(part) if part.name == "h2" else heading
        if heading in ("Characteristics and skills", "Healed wounds"):
            part.remove()
    return _health(main)


def table_on(desk):
    """The notes and the turns beside the desk."""
    aside = desk.html.partition('<aside class="reference"')[2].partition('<section class="brief"')
    node = parse(f"<aside {aside[0]}")
    return _texts(node, ".stage-bar span"), _turns(node)


def outcome_on(page, number):
    card = page.html.partition(f'data-entry="{number}"')[2].partition("data-entry=")[0]
    return " ".join(_texts(parse(card), ".outcome")[:1])
