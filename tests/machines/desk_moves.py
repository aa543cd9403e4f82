"""The GM's moves at the desk."""

from functools import partial

from tests.machines.filling import Filling
from tests.machines.machine import Send, calm, fighting, move


class DeskMoves(Filling):
    start_tab: str

    def ordered(self, form, before):
        """The GM's form was accepted."""
        raise NotImplementedError

    def desk(self, path=None):
        return self.gm().get(path or self._some_desk()).form('id="desk"')

    def _some_desk(self):
        url, unfinished = self.table.url, self.now.unfinished
        pending = [key for key, each in self.now.intentions.items() if each["state"] == "pending"]
        if unfinished and self.chance(0.5 if pending else 0.9):
            return url("resolution", unfinished[-1]["uuid"])
        if pending and self.chance(0.85):
            return url("intention", self.rng.choice(pending))
        return url("unprompted", self.table.scene.uuid)

    def roll(self, tab=None, prepare=None, *, button="roll", path=None):
        """The GM's form for one action, or for the one that the desk opens at."""
        form = self.desk(path)
        if not form or "action" not in form:
            return None
        if tab:
            if tab in form.buttons("switch"):
                form.redraw("panel", switch=tab)
            self.pick(form, "action", tab)
            if form["action"] != tab:
                return None
        elif (turns := [*form.buttons("turn")]) and not prepare and self.chance(0.2):
            form.redraw("panel", turn=self.rng.choice(turns))
        tab = form["action"]
        if prepare:
            prepare(form)
        else:
            self.vary(form, f"{tab}-")
        self.fill_blanks(form, tab)
        if "secret" in form and form.fields["secret"].options and self.chance(0.03):
            form.set("secret", "on")
        if form.node.select(".objection") and self.chance(0.5):
            form.set("override", "The story needs it")
        return self._roll(form, button)

    def _roll(self, form, button):
        self.reached[
            "a roll as offered" if form.changed.keys() <= {"action"} else "a changed roll"
        ] += 1

        def refused(page):
            again = page.form('id="desk"')
            if not again or "action" not in again:
                return None
            again.keep_changes(form.changed)
            return self._roll(again, button) if self.overcome(again, page) else None

        return Send(form, {"do": button}, accepted=partial(self.ordered, form), refused=refused)

    def overcome(self, form, page):
        """Does what the refusal asks, if the GM cares to. Returns whether to send it again."""
        changed = dict(form.changed)
        self.fill_blanks(form, form["action"])
        if "fault objection" in page.html and self.chance(0.6):
            form.set("override", "The story needs it")
        return form.changed != changed or "again" in page.errors or "since you" in page.errors

    @move(60, lambda self: calm(self) and not self.now.encounter and self.now.in_play(npcs=True))
    def start(self):
        def prepare(form):
            foes = self.some(self.now.in_play(npcs=True), 2)
            self.pick(form, f"{self.start_tab}-actors", *self.now.in_play(npcs=False), *foes)
            self.set_out(form)

        return self.roll(self.start_tab, prepare)

    def set_out(self, form):
        self.vary(form, f"{self.start_tab}-")

    def outsiders(self):
        inside = self.now.encounter["order"]
        return [
            key for key, actor in self.now.actors.items() if actor.in_play and key not in inside
        ]

    @move(2, lambda self: fighting(self) and self.outsiders())
    def latecomer(self):
        def prepare(form):
            name = f"{self.start_tab}-actors"
            self.pick(form, name, *form.values(name), self.rng.choice(self.outsiders()))

        return self.roll(self.start_tab, prepare)

    @move(2, fighting)
    def end(self):
        return self.roll("end")

    def is_won(self):
        return len({self.now.actors[key].is_npc for key in self.fighters()}) < 2

    @move(30, lambda self: fighting(self) and self.is_won())
    def end_when_won(self):
        return self.roll("end")

    @move(4, calm)
    def any_action(self):
        path = self._some_desk()
        form = self.desk(path)
        shown = form and "action" in form
        tabs = [*form.fields["action"].options, *form.buttons("switch")] if shown else []
        return self.roll(self.rng.choice(tabs), path=path) if tabs else None

    @move(45, lambda self: self.now.halted)
    def choose(self):
        halted = self.rng.choice(self.now.halted)
        form = self.desk(self.table.url("resolution", halted["uuid"]))
        options, choice = form.buttons("option"), halted["agenda"][0]["task"]
        assert options, "the desk does not show the choice that halts it"
        option = next(iter(options)) if self.chance(0.4) else self.rng.choice([*options])
        self.tell(f"{choice.get('choice')}: {options[option]}")
        return Send(form, {"option": option}, accepted=lambda before: self.chose(choice))

    def chose(self, choice):
        pass

    @move(9, lambda self: calm(self) and self.now.unfinished)
    def finish(self):
        form = self.desk(self.table.url("resolution", self.now.unfinished[0]["uuid"]))
        if self.chance(0.5):
            form.set("narration", "So it goes.")
        if "close" in form and self.chance(0.3):
            self.change(form, "close")
        return Send(form, {"do": "finish"})
