"""Changes to sheets, characters and roles, made away from the desk."""

from tests.machines.filling import Filling
from tests.machines.machine import Send, move


class TableMoves(Filling):
    sheet_edits: dict  # by editor and field: values to type, and the parts that they may change

    @move(4)
    def edit_sheet(self):
        actors = [key for key, actor in self.now.actors.items() if actor.status != "draft"]
        near = (self.now.encounter or {}).get("order")
        actor = self.rng.choice(near if near and self.chance(0.8) else actors)
        editor = self.rng.choice([*self.sheet_edits])
        form = self.gm().get(self.table.url(editor, actor)).form('id="editor"')
        edits = self.sheet_edits[editor]
        name = self.rng.choice([name for name in form.fields if name.split("-")[-1] in edits])
        values, touches = edits[name.split("-")[-1]]
        if self.chance(0.8):
            form.set(name, str(self.rng.choice(values))) if values else self.change(form, name)
        edited = dict(form.changed)
        if "reason" in form:
            form.set("reason", "Agreed at the table")
        self.tell(f"{editor} of {actor}")

        def accepted(before):
            was, sheet = before.actors[actor].sheet, self.now.actors[actor].sheet
            changed = {part for part in sheet if sheet[part] != was.get(part)}
            unasked = changed - set(touches if edited else ())
            with self.checking("edits"):
                assert not unasked, f"saving {edited} also changed {unasked}"

        return Send(form, {"do": "save"}, accepted=accepted)

    @move(2)
    def come_or_go(self):
        """Approves the latecomer's sheet, retires someone, brings them back, or hands them over."""
        drafts = [key for key, actor in self.now.actors.items() if actor.status == "draft"]
        actor = self.rng.choice(drafts if drafts and self.chance(0.5) else [*self.now.actors])
        page = self.gm().get(self.table.url("character", actor))
        offered = [
            (form, order)
            for form in page.tabs("/order/")
            for order in form.buttons("do")
            if order in ("approve", "retire", "return", "hand")
        ]
        form, order = offered[0] if actor in drafts else self.rng.choice(offered)
        if order == "hand":
            form.set("player", self.rng.choice(form.fields["player"].options[1:]))
        self.tell(f"{order} {actor}")
        return Send(form, {"do": order})

    @move(2)
    def change_role(self):
        member = self.rng.choice(self.table.members)
        form = self.gm().get(self.table.url("members")).form(f"{member.uuid}/role/")
        self.change(form, "role")
        return Send(form)
