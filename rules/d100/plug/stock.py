"""The weapons and the NPCs that a new campaign starts with."""

from django.utils.translation import gettext as _

from rules.d100.sheet import KNOWN_SKILLS, Firearm, Melee, Sheet, Skill, free_skills
from rules.engine import Text


def armoury() -> Sheet:
    firearms = {
        "f1": Firearm(Text(_("Pistol")), 50, 15, 15),
        "f2": Firearm(Text(_("Revolver")), 60, 6, 6),
        "f3": Firearm(Text(_("Shotgun")), 80, 2, 2, rate=2),
        "f4": Firearm(Text(_("Hunting rifle")), 70, 5, 5, rate=1),
        "f5": Firearm(Text(_("Submachine gun")), 50, 21, 21, burst=True, automatic=True),
        "f6": Firearm(Text(_("Assault rifle")), 65, 30, 30, burst=True, automatic=True),
    }
    melee = {
        "m1": Melee(Text(_("Knife")), sharp=True),
        "m2": Melee(Text(_("Crowbar")), heavy=True),
        "m3": Melee(Text(_("Machete")), heavy=True, sharp=True),
        "m4": Melee(Text(_("Fire axe")), big=True, heavy=True, sharp=True),
    }
    return Sheet(50, 50, 50, 50, firearms=firearms, melee=melee)


def trained(**values: int) -> dict[str, Skill]:
    """The free skills, with these raised or added."""
    return free_skills() | {key: Skill(KNOWN_SKILLS[key], value) for key, value in values.items()}


def npcs() -> dict[str, tuple[str, Sheet]]:
    weapons = armoury()
    knife, pistol, rifle = weapons.melee["m1"], weapons.firearms["f1"], weapons.firearms["f6"]
    teeth = Melee(Text(_("Teeth")), bites=True, sharp=True)
    return {
        "bystander": (_("Bystander"), Sheet(50, 50, 50, 50)),
        "brawler": (
            _("Brawler with a knife"),
            Sheet(60, 50, 40, 40, trained(fight=45, dodge=25, athletics=30), melee={"m1": knife}),
        ),
        "guard": (
            _("Guard with a pistol"),
            Sheet(
                55, 60, 50, 45, trained(fight=35, firearms=45, notice=40), firearms={"f1": pistol}
            ),
        ),
        "soldier": (
            _("Soldier with a rifle"),
            Sheet(70, 65, 50, 50, trained(fight=50, firearms=55, dodge=35), firearms={"f1": rifle}),
        ),
        "dog": (
            _("Feral dog"),
            Sheet(30, 70, 20, 20, trained(fight=45, dodge=35, notice=60), melee={"m1": teeth}),
        ),
        "zombie": (
            _("Lone zombie"),
            Sheet(50, 10, 5, 5, trained(fight=30, dodge=1), melee={"m1": teeth}),
        ),
    }
