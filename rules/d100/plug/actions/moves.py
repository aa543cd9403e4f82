"""Everything that a character can do in a round, as one list to choose from."""

from dataclasses import replace

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from rules.d100.orders import Action, Mode, Order
from rules.d100.plug.strings import MODES, skill_label
from rules.d100.sheet import Firearm, Sheet
from rules.d100.stage import SetPiece, stage_of
from rules.engine import Table

Moves = dict[str, tuple[str, Order]]  # by form value: a label, and the order without its target


def ways_to_fire(gun: Firearm) -> dict[str, tuple[str, Mode, int]]:
    ways = {"single": (str(MODES[Mode.SINGLE]), Mode.SINGLE, 1)}
    for shots in range(2, gun.rate + 1):
        label = ngettext("%(shots)s shot", "%(shots)s shots", shots) % {"shots": shots}
        ways[f"shots{shots}"] = (label, Mode.SINGLE, shots)
    for mode in Mode:
        if gun.automatic if mode.thirds else gun.burst and mode is Mode.BURST:
            ways[mode.value] = (str(MODES[mode]), mode, 1)
    return ways


def readying_moves(sheet: Sheet) -> Moves:
    moves: Moves = {}
    for key, weapon in sheet.weapons.items():
        gun = isinstance(weapon, Firearm) and weapon
        needed = [
            (Action.PICK_UP, _("Pick up %(weapon)s"), weapon.dropped),
            (Action.UNJAM, _("Clear the jam in %(weapon)s"), gun and gun.jammed),
            (Action.RELOAD, _("Reload %(weapon)s"), gun and gun.loaded < gun.capacity),
        ]
        for action, label, wanted in needed:
            if wanted:
                moves[f"{action}:{key}"] = (
                    label % {"weapon": weapon.name},
                    Order(action, weapon=key),
                )
    return moves


def moves(table: Table[Sheet], actor: str) -> Moves:
    sheet, attack = table[actor].sheet, Order(Action.ATTACK)
    offered: Moves = {}
    for key, weapon in sheet.weapons.items():
        if isinstance(weapon, Firearm):
            for way, (how, mode, shots) in ways_to_fire(weapon).items():
                label = _("Fire %(weapon)s: %(how)s") % {"weapon": weapon.name, "how": how}
                offered[f"fire:{key}:{way}"] = (
                    label,
                    replace(attack, weapon=key, mode=mode, shots=shots),
                )
        else:
            label = _("Strike with %(weapon)s") % {"weapon": weapon.name}
            offered[f"strike:{key}"] = (label, replace(attack, weapon=key))
    offered["unarmed"] = (_("Strike unarmed"), attack)
    offered["dodge"] = (_("Defend: dodge"), Order(Action.DEFEND, skill="dodge"))
    block = _("Defend: block with %(skill)s") % {"skill": skill_label(sheet, "fight")}
    offered["block"] = (block, Order(Action.DEFEND, skill="fight"))
    encounter = stage_of(table).encounter
    if encounter and encounter.horde and encounter.horde.piece is SetPiece.CLEAR:
        for key, gun in sheet.firearms.items():
            label = _("Finish off the fallen with %(weapon)s") % {"weapon": gun.name}
            offered[f"finish_off:{key}"] = (label, Order(Action.FINISH_OFF, weapon=key))
    offered |= readying_moves(sheet)
    offered["other"] = (_("Something else"), Order(Action.OTHER))
    offered["wait"] = (_("Do nothing"), Order(Action.WAIT))
    return offered


def move_key(sheet: Sheet, order: Order) -> str:
    """The key that `moves` has for an order, or would have if it were on offer."""
    match order.action:
        case Action.ATTACK if order.weapon is None:
            return "unarmed"
        case Action.ATTACK if order.weapon in sheet.melee:
            return f"strike:{order.weapon}"
        case Action.ATTACK:
            return f"fire:{order.weapon}:{f'shots{order.shots}' if order.shots > 1 else order.mode}"
        case Action.DEFEND:
            return "dodge" if order.skill in (None, "dodge") else "block"
        case Action.OTHER | Action.WAIT:
            return order.action.value
    return f"{order.action}:{order.weapon}"
