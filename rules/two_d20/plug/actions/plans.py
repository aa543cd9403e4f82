"""The parts of a stored 2d20 declaration, and the tabs that carry each one out."""

from rules.engine import Facts
from rules.plug.declarations import ACTION, MOVE, Declared

_KINDS = {"treat": "care", "stabilise": "care", "quench": "care", "fortune": "spend"}


def kind_of(plan: Facts) -> str:
    """The key of the tab for its main part."""
    what = str(plan.get("what", "")).partition(":")[0]
    return _KINDS.get(what, what)


def parts_of(declared: Declared) -> dict[str, frozenset[str] | None]:
    """The declaration's parts in order, each with the kinds of act that carry it out.

    A plain test or a private declaration counts only once the GM has opened it. Otherwise any roll
    could be mistaken for the test, and a public card would reveal the private one.
    """
    plan, kind = declared.plan, kind_of(declared.plan)
    if not plan:
        return {ACTION: None if declared.opened else frozenset()}
    parts = {MOVE: {MOVE}} if kind == MOVE or plan.get("zone") or plan.get("beside") else {}
    if kind != MOVE:
        # "A test" is the form's default, so it may well stand for an attack or care.
        tests = {"test", "attack", "care"} if declared.opened else set()
        action = {ACTION: tests if kind == "test" else {kind}}
        parts = action | parts if plan.get("move_after") else parts | action
    unseen = declared.private and not declared.opened
    return {name: frozenset(() if unseen else kinds) for name, kinds in parts.items()}


def next_kind(declared: Declared | None) -> str:
    """The key of the tab for the first part that is not done, if it has a plan."""
    if declared is None or not declared.plan:
        return ""
    name = next((name for name in parts_of(declared) if name not in declared.done), ACTION)
    return MOVE if name == MOVE else kind_of(declared.plan)


def move_only(plan: Facts) -> Facts:
    """The plan's move alone. Its spends belong to the action, if there is one."""
    if kind_of(plan) == MOVE:
        return plan
    return {"what": MOVE, **{name: plan.get(name, "") for name in ("words", "zone", "beside")}}
