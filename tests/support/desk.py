"""A GM at the desk, and players at their declarations, through the pages."""

from tests.support.cast import key
from tests.support.declaring import declare_plan


def on_tab(page, action):
    return page.press("Switch", {"action": action})


def free_roll(cast, action=None):
    page = cast.browser("gm").get(cast.url("unprompted", cast.scene))
    return on_tab(page, action) if action else page


def fill(page, action, button, **values):
    """Sends the action's form twice, as a GM does whose choices reshape it before they press."""
    values = {f"{action}-{name}": value for name, value in values.items()}
    path, data = page.filled("Switch", {"action": action})
    page = page.visitor.post(path, data)
    path, data = page.filled("Update odds")
    page = page.visitor.post(path, data | values)
    return page.press(button) if button else page


def orders(*given):
    """The round form's values, from (character, field, value) triples."""
    return {f"round-{key(who)}-{field}": value for who, field, value in given}


def declare(cast, role, move, victim=None, **more):
    if victim:
        more["victim"] = victim if isinstance(victim, str) else key(victim)
    return declare_plan(cast, role, move=move, **more)


def error(page):
    return " ".join(page.texts(".notice.error"))
