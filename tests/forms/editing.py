"""The checks of a form that edits something."""

import re
from dataclasses import dataclass
from functools import cached_property

from tests.forms import kinds, values
from tests.forms.stored import ABSENT
from tests.support.html import parse, words

RECORD = re.compile("|".join(kinds.RECORDS.values()))


@dataclass
class Saved:
    """A change that was accepted: `values` has the field, and any that had to go with it."""

    name: str
    values: dict


class Editing:
    def __init__(self, sender, form, button, report):
        self.sender, self.form, self.button, self.report = sender, form, button, report
        self.edit = kinds.EDITS[button.route]
        self.notes = [each for each in form.shown if self._is_note(each)]

    def _is_note(self, field):
        """A number of the same name is no note."""
        return field.name in self.edit.notes and field.is_blank

    def untouched(self):
        with self.sender.undone():
            reply = self.sender.press(self.form, self.button)
        made = any(map(self._is_first_save, reply.changes))
        replaced = any(c.new is ABSENT for c in reply.changes)
        changes = [each for each in reply.changes if not re.fullmatch(kinds.DRAFTS, each.table)]
        if not reply.is_taken:
            self.report(f"sent untouched, it is refused: {reply}")
        elif changes and (replaced or not made):
            self.report(f"sent untouched, it changes {changes}")
        return reply.is_taken

    def _is_first_save(self, change):
        return change.place == self.edit.first_save and change.old is ABSENT

    def odd(self, name):
        return next((odd for end, odd in self.edit.odd.items() if values.is_named(name, end)), None)

    def _save(self, form, changed):
        noted = {each.name: values.others(each)[0] for each in self.notes}
        return self.sender.press(form.filled(noted | changed), self.button)

    def _reloaded(self):
        page = self.sender.get(self.form.page)
        if page.status >= 500:
            self.report(f"after a save, its page breaks: {page}")
        return page.form_with(self.button)

    def one_changed(self, field):
        """Returns what was saved if the field then holds it, or why every value was refused."""
        reply = None
        for value in values.others(field):
            changed = {field.name: value}
            for _attempt in range(2):
                with self.sender.undone():
                    reply = self._save(self.form, changed)
                    if reply.is_taken:
                        return self._check_saved(field.name, changed, reply)
                if reply.status >= 500 or reply.changes or not reply.alerts:
                    self.report(f"with {changed}, it answers {reply} and changes {reply.changes}")
                    return None
                if not (more := values.asked_for(self.form.filled(changed), reply, self.button)):
                    break
                changed |= more
        return f"no other value of `{field.name}` is accepted: {reply}"

    def _check_saved(self, name, changed, reply):
        odd, after = self.odd(name), self._reloaded()
        if after is None:
            if not self.edit.can_go:
                self.report(f"after a change of `{name}`, the form is gone from its page")
            return None
        wrong = after.differences(self.form.filled(changed))
        row = values.row_of(name)
        if is_new_row := row and self.form.is_blank_row(row):
            wrong = self._outside_new_row(after, changed, wrong, row)
        if odd and odd.shows:
            wrong = {each for each in wrong if not values.is_named(each, odd.shows)}
        if wrong:
            reads = {each: each in after.fields and after.fields[each].values for each in wrong}
            self.report(f"saved with {changed}, it reads {reads}")

        stored = [each for each in reply.changes if not RECORD.fullmatch(each.place)]
        if first := [each for each in stored if self._is_first_save(each)]:
            stored = first
        if odd and odd.stores:
            if stray := [each for each in stored if not re.fullmatch(odd.stores, each.place)]:
                self.report(f"a change of `{name}` also changes {stray}")
        elif len(stored) != 1:
            self.report(f"a change of `{name}` should change one stored value, not {stored}")
        holds = not wrong and not is_new_row and not (odd and odd.shows)
        return Saved(name, changed) if holds else None

    def _outside_new_row(self, after, changed, wrong, row):
        """A row may be renamed as it is saved, and its blank fields may be given defaults."""
        names = {values.row_of(name) for name in after.fields.keys() - self.form.fields.keys()}
        for stored in filter(None, (row, *names)):
            held = {name: after.fields.get(name.replace(row, stored)) for name in changed}
            if all(each and each.values == changed[name] for name, each in held.items()):
                return {name for name in wrong if not name.startswith((row, stored))}
        return wrong

    @cached_property
    def older(self):
        """The same form in another tab."""
        with self.sender.undone():
            return self._reloaded()

    def stale(self, first, second, *, settle):
        """`first` is saved in one tab. Then an older tab saves `second`, or the same field."""
        if (
            not (first.values | (second.values if second else {})).keys()
            <= self.older.fields.keys()
        ):
            return  # a row that was added to this tab alone
        rival = self._rival(first)
        with self.sender.undone():
            self._save(self.form, first.values)
            if second:
                with self.sender.undone():
                    self._other_field(first, second)
            self._same_field(first, rival, settle)

    def _other_field(self, first, second):
        case = f"`{first.name}` was saved in one tab, then `{second.name}` in an older one"
        reply = self._save(self.older, second.values)
        if not reply.is_taken:
            self.report(f"{case}, which is refused: {reply}")
            return
        after, both = self._reloaded(), first.values | second.values
        if lost := after.differences(self.form.filled(both)) & both.keys():
            reads = {name: after.fields[name].values for name in lost if name in after.fields}
            self.report(f"{case}: it reads {reads}, not {both}")

    def _rival(self, first):
        """A third valid value. A tick has none, so both tabs make the same change."""
        for value in values.others(self.form.fields[first.name]):
            if value != first.values[first.name]:
                with self.sender.undone():
                    if self._save(self.form, first.values | {first.name: value}).is_taken:
                        return value
        return first.values[first.name]

    def _same_field(self, first, ours, settle):
        field, theirs = self.form.fields[first.name], first.values[first.name]
        case = f"`{field.name}` was saved as {theirs} in one tab, then as {ours} in an older one"
        reply = self._save(self.older, first.values | {field.name: ours})
        now = self._reloaded().fields[field.name].values if reply.is_taken else theirs
        if ours == theirs:
            if not reply.is_taken or now != ours:
                self.report(f"{case}: it answers {reply}, and reads {now}")
        elif reply.is_taken:
            if not _has_both(field, now, ours, theirs):
                self.report(f"{case}: it reads {now}, and nobody was asked")
        elif written := [c for c in reply.changes if not re.fullmatch(kinds.DRAFTS, c.table)]:
            self.report(f"{case}: it is refused, yet changes {written}")
        elif not (reply.alerts and _shows(reply, field, ours) and _shows(reply, field, theirs)):
            self.report(f"{case}: the answer does not show both: {reply}")
        elif settle and (kept := self._settled(field, reply)) != {ours, theirs}:
            self.report(f"{case}: its sender can end with only {kept}")

    def _settled(self, field, reply):
        """What the field can be made to hold, by the choices that the answer adds to the form."""
        form, kept = reply.form_with(self.button), set()
        for added in [each for each in form.shown if each.name not in self.older.fields]:
            for option in added.options[:2]:
                with self.sender.undone():
                    self._save(form, {added.name: (option,)})
                    kept.add(self._reloaded().fields[field.name].values)
        return kept


def _has_both(field, now, ours, theirs):
    """Whether two changes of one field were merged."""
    if field.kind == "textarea":
        return all(each[0].split()[-1] in now[0] for each in (ours, theirs))
    was = set(field.values)
    return field.kind == "checkbox" and set(now) ^ was == (set(ours) ^ was) | (set(theirs) ^ was)


def _shows(page, field, value):
    """In the field itself, or in words elsewhere than among the field's own options."""
    if any(f.values == value for form in page.forms for f in form.shown if f.name == field.name):
        return True
    soup = parse(page.html).select_one("main")
    for control in soup.select(f'[name="{field.name}"]'):
        (control.find_parent("label") or control).remove()
    text = words(soup)
    wanted = [field.labels[each] for each in value] if field.options else value[0].split()[-1:]
    return all(re.search(rf"(?<!\w){re.escape(each)}(?!\w)", text) for each in wanted)
