"""Default names of injuries."""

from django.utils.translation import gettext_lazy as _

from rules.plug.display import WoundLine

# Each as it is dealt, and once treated.
PHYSICAL = [
    (_("Cracked ribs"), _("Strapped ribs")),
    (_("A torn shoulder"), _("A shoulder in a sling")),
    (_("A deep gash"), _("A stitched gash")),
]
MENTAL = [
    (_("Hands that will not stop shaking"), _("Steadier hands, as long as they are busy")),
    (_("A dread of what is just out of sight"), _("A dread that has been talked down")),
    (_("Thoughts that skip and stall"), _("Thoughts held together by routine")),
]
BY_LOCATION = {
    "head": (_("A ringing blow to the head"), _("A bandaged head")),
    "torso": (_("A wound in the side"), _("A dressed wound in the side")),
    "left_arm": (_("A mangled left arm"), _("The left arm, splinted")),
    "right_arm": (_("A mangled right arm"), _("The right arm, splinted")),
    "left_leg": (_("A left leg that will not bear weight"), _("The left leg, splinted")),
    "right_leg": (_("A right leg that will not bear weight"), _("The right leg, splinted")),
}


def injury_line(key: str, *, mental: bool, location: str, treated: bool = False) -> WoundLine:
    # The injury's number picks its name. Its damage must never do so.
    names = (MENTAL if mental else PHYSICAL)[(int(key.removeprefix("w")) - 1) % len(PHYSICAL)]
    names = names if mental else BY_LOCATION.get(location, names)
    label = _("Mental injury") if mental else _("Physical injury")
    severity = "light" if treated else "moderate" if mental else "severe"
    return WoundLine(key, severity, str(label), str(names[treated]), treated=treated)
