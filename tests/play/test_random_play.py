"""A seeded monkey plays both systems through the real forms, and mends what it rolled."""

import json
import random

import pytest
from django.core.cache import cache

from campaign.ledger import entropy
from campaign.play.models import Recipe
from rules.replay import find_mismatch
from tests.support.desk import error, free_roll, on_tab
from tests.support.html import words

SEEDS = range(1)
STEPS = 18


class Monkey:
    def __init__(self, cast, rng):
        self.cast, self.rng, self.replayed = cast, rng, 0
        self.gm, self.players = cast.browser("gm"), [cast.browser("ana"), cast.browser("ben")]

    def scramble(self, form, chance):
        """Other values for some of the form's fields, among those that it offers."""
        rng, offered, values = self.rng, {}, {}
        for field in form.select("select[name]:not([hidden] *)"):
            offered[field["name"]] = [option["value"] for option in field.select("option")]
        for field in form.select("input[type=radio]:not([name=action]), input[type=checkbox]"):
            offered.setdefault(field["name"], []).append(field.get("value", "on"))
        folded = {field["name"] for field in form.select("details [name]")}
        chosen = {field["name"] for field in form.select("input[checked]")} | {
            option.find_parent("select")["name"]
            for option in form.select("option[selected]")
            if option["value"]
        }
        for name, options in offered.items():
            wanted = name not in chosen | folded and len(options) > 1 and "oppo" not in name
            if options and rng.random() < (0.9 if wanted else chance):
                many = len(form.select(f"[type=checkbox][name='{name}']")) > 1
                pool = [option for option in options if option or not wanted]
                values[name] = rng.sample(pool, rng.randint(2, len(pool)) if many else 1)
        for field in form.select("input[type=number][name]"):
            if rng.random() < chance / 2:
                values[field["name"]] = str(rng.randint(1, 4))
        for field in form.select("input[name$=amount], input[name=harm-dice]"):
            values[field["name"]] = rng.choice(["3", "9", "25"])
        return values

    def click(self, page, button, values=None):
        label = words(button)
        path, data = page.filled(label, values)
        page = page.visitor.post(path, data | {button.get("name", ""): button.get("value", "")})
        assert page.status < 500
        print("  ", label, "->", error(page)[:150])
        return page

    def desk(self):
        page = self.gm.get("/queue/")
        return page if page.soup.select("#desk") else free_roll(self.cast)

    def roll(self):
        page = self.desk()
        if choices := page.soup.select("#desk .choice button"):
            self.click(page, self.rng.choice(choices))
            return
        tabs = [tab["value"] for tab in page.soup.select("[name=action], [name=switch]")]
        ticked = page.soup.select_one("[name=action][checked]")["value"]
        lively = [tab for tab in tabs if tab in ("attack", "fight", "round", "horde")]
        tab = self.rng.choice(self.rng.choice([tabs, tabs, [ticked], lively or tabs]))
        print("tab", tab)
        page = on_tab(page, tab)
        for chance in (0.15, 0.05):
            values = self.scramble(page.soup.select_one("#panel"), chance)
            page = page.press("Update odds", values)
        button = self.rng.choice(page.soup.select("#panel button[value^=roll]"))
        self.click(page, button, {"override": self.rng.choice(["", "", "I say so"])})

    def play(self):
        page = self.rng.choice(self.players).get(self.cast.scene)
        if forms := page.soup.select("#composer, form[action*='/questions/']"):
            form = self.rng.choice(forms)
            button = self.rng.choice([b for b in form.select("button:not([name=do])") if words(b)])
            self.click(page, button, self.scramble(form, 0.2))

    def mend(self):
        recipes = Recipe.objects.filter(entry__mend=None).order_by("-entry__number")
        numbers = list(recipes.values_list("entry__number", flat=True)[:6])
        if not numbers:
            return
        page = self.gm.get(self.cast.url("mend", number := self.rng.choice(numbers)))
        values = self.scramble(page.soup.select_one("form.mend"), 1) | {"reason": "a slip"}
        if page.soup.select("[name=modifier-0-value]"):
            size = self.rng.choice([-1, 1]) * (2 if hasattr(self.cast, "pools") else 40)
            values |= {"modifier-0-value": str(size), "modifier-0-reason": "the dark"}
        print("mend", number, self.cast.entries.get(number=number).kind, values)
        page = page.press("Preview changes", values)
        if confirm := page.soup.select_one("[value=confirm]"):
            assert not error(self.click(page, confirm))

    def finish(self):
        """Whatever has been begun can be finished."""
        for resolution in self.cast.campaign.resolutions.filter(finished_at=None).order_by("pk"):
            page = self.gm.get(resolution)
            while choices := page.soup.select("#desk .choice button"):
                page = self.click(page, self.rng.choice(choices))
                assert not error(page)
            page = self.click(page, page.soup.select_one("#finish"), {"narration": "So."})
            assert not error(page)

    def check(self):
        cast = self.cast
        fresh = list(cast.entries.filter(number__gte=self.replayed))
        for entry in fresh:
            layers = map(json.loads, (entry.summary, entry.detail, entry.effects))
            assert find_mismatch(*layers) is None, (entry.number, entry.type, entry.kind)
        self.replayed += len(fresh)
        pages = ["/", cast.ines.get_absolute_url(), cast.url("log"), cast.url("log_jsonl")]
        for where in [cast.scene.get_absolute_url(), self.rng.choice(pages)] if fresh else []:
            response = self.players[0].client.get(where)
            text = response.getvalue().decode()
            assert response.status_code == 200
            assert "data-gm-only" not in text
            assert "Eusebio" not in text


@pytest.mark.django_db
@pytest.mark.parametrize("table", ["cast", "crew"])
@pytest.mark.parametrize("seed", SEEDS)
def test_random_play_and_mending_never_break_the_table(table, seed, request, monkeypatch):
    rng = random.Random(seed)
    monkeypatch.setattr(entropy, "new_secret", lambda: rng.randbytes(32))
    monkey = Monkey(request.getfixturevalue(table), rng)
    moves = [monkey.roll, monkey.play, monkey.mend, monkey.finish]
    for move in rng.choices(moves, [10, 2, 5, 1], k=STEPS):
        cache.clear()  # the rate limits
        move()
        monkey.check()
    monkey.finish()
    monkey.check()
