"""The d100 engine's codes in the reader's language."""

from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from rules.d100.sheet import Sheet

CHARACTERISTICS = {"body": _("Body"), "speed": _("Speed"), "mind": _("Mind"), "soul": _("Soul")}

SKILLS = {
    "athletics": _("Athletics"),
    "fight": pgettext_lazy("skill", "Fight"),
    "drive": _("Drive"),
    "dodge": pgettext_lazy("skill", "Dodge"),
    "knowledge": _("General knowledge"),
    "notice": _("Notice"),
    "lie": _("Lie"),
    "charm": _("Charm"),
    "firearms": _("Firearms"),
    "first_aid": pgettext_lazy("skill", "First aid"),
}

CAUSES = {
    "fall": _("A fall"),
    "fire": _("Fire"),
    "blunt": _("A blow"),
    "blade": _("A blade"),
    "bullet": _("A bullet"),
    "bite": _("A bite"),
    "other": _("Something else"),
}

SEVERITIES = {
    "light": _("Light wound"),
    "moderate": _("Moderate wound"),
    "severe": _("Severe wound"),
    "mortal": _("Mortal wound"),
}

STATES = {
    "awake": _("Conscious"),
    "knocked_out": _("Knocked out"),
    "dying": _("Out of action, close to death"),
    "dead": _("Dead"),
}

MODIFIERS = {
    "wounds": _("wounds"),
    "untrained": _("untrained"),
    "point_blank": _("point blank"),
}

OUTCOMES = {
    "critical": _("Critical success"),
    "success": _("Success"),
    "failure": _("Failure"),
    "fumble": _("Fumble"),
    "automatic_success": _("Success, without a roll"),
    "automatic_failure": _("Failure, without a roll"),
    "unhurt": _("Unhurt"),
}

ATTACK_OUTCOMES = OUTCOMES | {
    "critical": _("Critical hit"),
    "success": _("Hit"),
    "failure": _("Miss"),
}

CHANCES = {
    "success": _("to succeed"),
    "good_doubles": _("success with doubles"),
    "bad_doubles": _("failure with doubles"),
    "automatic_success": _("success: trained and relaxed, so no die is rolled"),
    "automatic_failure": _("failure: untrained and under tension, so no die is rolled"),
    "unhurt": _("Unhurt"),
    **SEVERITIES,
}

QUESTIONS = {
    "mortal": _("%(name)s is mortally wounded. Is this the end?"),
    "critical": _("A critical hit on %(name)s. What does it do?"),
    "fumble": _("%(name)s fumbled. What goes wrong?"),
    "bad_doubles": _("%(name)s missed with doubles. What goes wrong?"),
}

OPTIONS = {
    "dies": _("%(name)s dies"),
    "clings": _("%(name)s clings to life, out of action"),
    "knocked_out": _("%(name)s is knocked out"),
    "ordinary_wound": _("%(name)s takes an ordinary wound"),
    "self_inflicted": _("%(name)s is hurt by their own attack"),
    "stray_bullet": _("The bullet hits %(name)s instead"),
    "dropped": _("%(name)s drops the weapon"),
    "jammed": _("%(name)s’s weapon jams"),
    "broken": _("%(name)s’s weapon is ruined"),
    "narrated": _("Nothing changes on %(name)s’s sheet; the GM tells what happens"),
}

REFUSALS = {
    "dead": _("%(name)s is dead and cannot act."),
    "dying": _("%(name)s is mortally wounded and out of action."),
    "knocked_out": _("%(name)s is knocked out and cannot act."),
    "no_weapon": _("%(name)s does not carry that weapon."),
    "own_target": _("The attacker and the target are the same character. Use Harm for that."),
    "dropped": _("%(name)s dropped that weapon and has to pick it up first."),
    "jammed": _("%(weapon)s is jammed. Clearing it takes a round."),
    "broken": _("%(weapon)s is ruined and cannot fire."),
    "no_ammunition": _(
        "Not enough ammunition: %(weapon)s holds %(loaded)s, and this takes %(needed)s."
    ),
    "harmless": _("That amount can never do any damage. It must be able to reach 1."),
}

RULES = {
    "dead": _("the dead cannot act"),
    "dying": _("the mortally wounded cannot act"),
    "knocked_out": _("the unconscious cannot act"),
    "dropped": _("a dropped weapon must be picked up"),
    "jammed": _("a jammed weapon cannot fire"),
    "broken": _("a ruined weapon cannot fire"),
    "no_ammunition": _("a shot needs ammunition"),
}

CHANGES = {
    "weapon_gained": _("Now carries: %(name)s"),
    "weapon_lost": _("No longer carries: %(name)s"),
    "weapon_changed": _("Weapon changed: %(name)s"),
    "gear": _("Gear changed"),
    "wound_added": _("%(severity)s added"),
    "wound_closed": _("%(severity)s healed"),
    "wound_treated": _("%(severity)s treated"),
    "wound_changed": _("%(severity)s reassessed"),
}


def skill_label(sheet: Sheet, key: str) -> str:
    skill = sheet.skills.get(key)
    return str((skill and skill.name) or SKILLS.get(key, _("Another skill")))
