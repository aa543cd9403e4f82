"""Ready-made NPCs."""

from django.utils.translation import gettext as _

from rules.d100.sheet import KNOWN_SKILLS, Firearm, Melee, Sheet, Skill, free_skills
from rules.engine import Text


def _skills(**values: int) -> dict[str, Skill]:
    return free_skills() | {key: Skill(KNOWN_SKILLS[key], value) for key, value in values.items()}


def npcs() -> dict[str, tuple[str, Sheet]]:
    knife = Melee(Text(_("Knife")), sharp=True)
    pistol = Firearm(Text(_("Pistol")), max_damage=50, capacity=15, loaded=15)
    return {
        "bystander": (_("Bystander"), Sheet(50, 50, 50, 50)),
        "brawler": (
            _("Brawler with a knife"),
            Sheet(60, 50, 40, 40, _skills(fight=45, dodge=25, athletics=30), melee={"m1": knife}),
        ),
        "guard": (
            _("Guard with a pistol"),
            Sheet(
                55, 60, 50, 45, _skills(fight=35, firearms=45, notice=40), firearms={"f1": pistol}
            ),
        ),
    }
