"""How people fill a form in: as it is offered, or with a few of its other values."""

from tests.machines.machine import Machine

NEEDED = {"dice-notation": "2d6+1", "pools-reason": "A lucky break"}


class Filling(Machine):
    typed = {}  # what someone might type, by field

    def name(self, actor):
        return self.now.actors[actor].name

    def allies(self, one, other):
        return self.now.actors[one].is_npc == self.now.actors[other].is_npc

    def some(self, options, most):
        return self.rng.sample(options, min(len(options), self.rng.randint(1, most)))

    def change(self, form, name):
        """Gives one field another value, of those that it offers."""
        field = form.fields[name]
        if name in self.typed:
            form.set(name, str(self.rng.choice(self.typed[name])))
        elif field.kind == "checkbox":
            toggled = {*field.values} ^ {self.rng.choice(field.options)}
            form.set(name, *(option for option in field.options if option in toggled))
        elif others := [option for option in field.options if option not in field.values]:
            form.set(name, self.rng.choice(others))

    def vary(self, form, prefix):
        """As often as not, leaves all as the page offers it."""
        for _change in range(self.rng.choice([0, 0, 0, 1, 1, 2])):
            names = [
                name
                for name, field in form.fields.items()
                if name.startswith(prefix) and (field.options or name in self.typed)
            ]
            weights = [5 if name.endswith(("move", "victim")) else 1 for name in names]
            for name in self.rng.choices(names, weights) if names else ():
                self.change(form, name)
                self.reshape(form, name)

    def reshape(self, form, name):
        if form.fields[name].node.has_attr("data-reshapes") and form.node.select("#panel"):
            form.redraw("panel")

    def pick(self, form, name, *values):
        offered = [v for v in values if name in form and v in form.fields[name].options]
        if offered and offered != form.values(name):
            form.set(name, *offered)
            self.reshape(form, name)

    def aim(self, form, name, actor):
        """Mostly at a foe."""
        options = [key for key in form.fields[name].options if key in self.now.actors]
        foes = [key for key in options if not self.allies(actor, key)]
        if options:
            self.pick(form, name, self.rng.choice(foes if foes and self.chance(0.9) else options))

    def fill_blanks(self, form, tab):
        """Chooses where the page has chosen nothing and something is needed."""
        for name in [name for name in form.fields if name.startswith(f"{tab}-")]:
            if name not in form or form[name]:
                continue
            if name in NEEDED:
                form.set(name, NEEDED[name])
            elif not (field := form.fields[name]).options:
                continue
            elif name == f"{tab}-victim" and form[f"{tab}-actor"]:
                self.aim(form, name, form[f"{tab}-actor"])
            elif name.endswith(("-actors", "-victims", "-patient")) or not (
                field.kind == "checkbox" or "" in field.options
            ):
                self.pick(form, name, self.rng.choice([each for each in field.options if each]))
