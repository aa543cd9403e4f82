"""The weapons and the NPCs that a new campaign starts with."""

from django.utils.translation import gettext as _

from rules.engine import Text
from rules.two_d20.sheet import ATTRIBUTES, SKILLS, Distance, Sheet, Skill, Weapon


def armoury() -> Sheet:
    weapons = [
        Weapon(Text(_("Knife")), 3, piercing=1),
        Weapon(Text(_("Club")), 3, stun=True),
        Weapon(Text(_("Sledgehammer")), 5, breaking=True),
        Weapon(Text(_("Pistol")), 4, Distance.CLOSE, ammunition=8),
        Weapon(Text(_("Rifle")), 5, Distance.MEDIUM, ammunition=5, vicious=True),
        Weapon(Text(_("Shotgun")), 5, Distance.CLOSE, ammunition=2, spread=True),
        Weapon(Text(_("Submachine gun")), 4, Distance.CLOSE, ammunition=10, burst=True),
        Weapon(
            Text(_("Firebomb")),
            3,
            Distance.CLOSE,
            ammunition=1,
            persistent=True,
            persists_as=Text(_("fire")),
        ),
    ]
    return Sheet(weapons={f"a{number}": weapon for number, weapon in enumerate(weapons, 1)})


def _npc(attribute: int, skill: int, slots: int, *weapons: Weapon, resistance: int = 0) -> Sheet:
    return Sheet(
        dict.fromkeys(ATTRIBUTES, attribute),
        dict.fromkeys(SKILLS, Skill(skill)),
        weapons={f"a{number}": weapon for number, weapon in enumerate(weapons, 1)},
        resistance=resistance,
        slots=slots,
    )


def npcs() -> dict[str, tuple[str, Sheet]]:
    knife, club, _hammer, pistol, rifle, *_rest = armoury().weapons.values()
    claws = Weapon(Text(_("Claws")), 4, vicious=True)
    dread = Weapon(Text(_("Dreadful presence")), 3, Distance.CLOSE, mental=True, stun=True)
    return {
        "bystander": (_("Bystander"), _npc(7, 1, 1)),
        "thug": (_("Thug with a club"), _npc(8, 1, 1, club)),
        "guard": (_("Guard with a pistol"), _npc(8, 2, 2, pistol, resistance=1)),
        "nemesis": (_("Nemesis with a rifle"), _npc(10, 3, 3, rifle, knife, resistance=2)),
        "horror": (_("Horror"), _npc(10, 2, 3, claws, dread, resistance=2)),
    }
