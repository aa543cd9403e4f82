"""The checks of a form that creates something or acts."""

import re

from tests.forms import kinds, values


def redraws(button):
    return bool(re.fullmatch(kinds.REDRAWS, button.key or button.route))


def _lost(form, changed, reply):
    """The typed fields whose text is nowhere on the page that came back."""
    typed = [form.fields[name] for name in changed]
    kept = {(f.name, f.values) for each in reply.forms for f in each.fields.values()}
    return [
        each.name
        for each in typed
        if each.is_typed and each.kind != "password"
        if (each.name, changed[each.name]) not in kept
        if changed[each.name][0] not in reply.soup.get_text()
    ]


def _is_sent(field, button):
    """Whether it is a text that this button should store."""
    unsent = field.name in kinds.UNSENT and re.fullmatch(kinds.UNSENT[field.name], button.key)
    return field.kind == "textarea" and not unsent and button.key not in kinds.DISCARDS


def _is_stored(text, changes):
    return any(text.split()[-1] in repr(each.new) for each in changes)


def check(form, button, changed, reply):
    """Yields what is wrong with the answer to a form that was sent with those values."""
    if reply.status >= 500 or reply.status in (400, 403, 404, 405):
        yield f"it answers {reply}"
    elif form.method == "get":
        return
    elif reply.is_taken:
        for name, value in changed.items():
            if _is_sent(form.fields[name], button) and not _is_stored(value[0], reply.changes):
                yield f"it is taken, and the text of `{name}` is not stored"
    elif not reply.alerts and not redraws(button):
        if not reply.changes:
            yield "nothing happens, and nothing says why"
    else:
        if lost := _lost(form, changed, reply):
            yield f"it comes back ({reply}) without what was typed in {lost}"
        if written := [c for c in reply.changes if not re.fullmatch(kinds.DRAFTS, c.table)]:
            yield f"it is not taken ({reply}), yet changes {written}"


def needed(form):
    """Values for what a browser would not send blank, and for each text."""
    wanted = [f for f in form.shown if f.node.has_attr("required") or f.kind == "textarea"]
    return {f.name: values.others(f)[0] for f in wanted if f.is_blank and values.others(f)}
