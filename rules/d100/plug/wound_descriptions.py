"""Default descriptions of wounds."""

from django.utils.translation import gettext_lazy as _

from rules.d100.plug.strings import SEVERITIES
from rules.plug.display import WoundLine

DESCRIPTIONS = {
    ("blunt", "light"): [
        _("A split lip and a bruise that is already darkening."),
        _("A hot, tender lump where the blow landed."),
    ],
    ("blunt", "moderate"): [
        _("A rib has given; every deep breath catches on it."),
        _("The shoulder is wrenched half out of its seat."),
    ],
    ("blunt", "severe"): [
        _("The forearm is broken, and bone shows through the sleeve."),
        _("Something has burst under the ribs, and the belly is going hard."),
    ],
    ("blunt", "mortal"): [
        _("A blow to the temple; the eyes no longer follow anything."),
        _("The chest has caved, and breath comes in sips."),
    ],
    ("blade", "light"): [
        _("A thin red line across the back of the hand."),
        _("A nick along the jaw that stings more than it bleeds."),
    ],
    ("blade", "moderate"): [
        _("A gash in the thigh that gapes at every step."),
        _("The upper arm is laid open to the muscle."),
    ],
    ("blade", "severe"): [
        _("A stab under the ribs, pumping dark blood."),
        _("A cut to the bone that no hand can hold shut."),
    ],
    ("blade", "mortal"): [
        _("The edge found the neck, and the blood comes too fast."),
        _("Run through; the legs have stopped answering."),
    ],
    ("bullet", "light"): [
        _("A scorched furrow along the upper arm."),
        _("The shot clipped an ear and left it ringing."),
    ],
    ("bullet", "moderate"): [
        _("The bullet went in and out through the meat of the shoulder."),
        _("A shot through the calf; the boot is slowly filling."),
    ],
    ("bullet", "severe"): [
        _("A bullet lodged low in the belly, and blood that will not stop."),
        _("The shot smashed the collarbone and tore a wide way out."),
    ],
    ("bullet", "mortal"): [
        _("Shot through the chest; each breath bubbles."),
        _("The bullet opened an artery, and the face is already grey."),
    ],
    ("bite", "light"): [
        _("A ring of tooth marks, barely through the skin."),
        _("Teeth scraped the wrist and took a strip of sleeve."),
    ],
    ("bite", "moderate"): [
        _("A ragged bite, deep in the forearm."),
        _("Jaws closed on the calf and had to be prised off."),
    ],
    ("bite", "severe"): [
        _("A mouthful is gone from the shoulder, and the hole keeps welling."),
        _("The thigh is chewed open down to the tendon."),
    ],
    ("bite", "mortal"): [
        _("The throat is torn, and no word gets past it."),
        _("Mauled in more places than two hands could cover."),
    ],
    ("fire", "light"): [
        _("Singed hair and a red, smarting cheek."),
        _("A row of small blisters across the knuckles."),
    ],
    ("fire", "moderate"): [
        _("Both palms are blistered and too raw to close."),
        _("A weeping burn runs from wrist to elbow."),
    ],
    ("fire", "severe"): [
        _("Cloth has melted into the back, and the skin there feels nothing."),
        _("One leg is charred, cracked and seeping."),
    ],
    ("fire", "mortal"): [
        _("Burned from collar to knee, and shivering with cold."),
        _("The fire got into the lungs; the voice is a whistle."),
    ],
    ("fall", "light"): [
        _("Skinned knees and grit in both palms."),
        _("A turned ankle that complains but holds."),
    ],
    ("fall", "moderate"): [
        _("The wrist took the landing and is swelling fast."),
        _("A knee twisted the wrong way and will not straighten."),
    ],
    ("fall", "severe"): [
        _("The shin has snapped and come through the skin."),
        _("The hip is shattered, and a bruise is spreading far too quickly."),
    ],
    ("fall", "mortal"): [
        _("The back is broken; nothing moves below the shoulders."),
        _("The head struck first, and blood runs from both ears."),
    ],
    ("other", "light"): [_("Sore and shaken, with little to show for it.")],
    ("other", "moderate"): [_("A deep, sickening pain that flares with every movement.")],
    ("other", "severe"): [_("Something vital is damaged, and strength is draining away.")],
    ("other", "mortal"): [_("The body is giving out.")],
}

TREATED = {
    "blunt": _("Set straight and strapped tight; it aches, but it holds."),
    "blade": _("Cleaned, drawn shut and bound."),
    "bullet": _("Packed and bandaged, and no blood is coming through."),
    "bite": _("Washed out and wrapped in clean cloth."),
    "fire": _("Cooled and loosely dressed."),
    "fall": _("Splinted and bound, and easier for it."),
    "other": _("Seen to, and on the mend."),
}

EFFECTS = {
    "light": _("No effect of its own."),
    "moderate": _("Hampers until it heals."),
    "severe": _("Bleeds until it is treated."),
    "mortal": _("Out of action."),
}


def wound_line(
    key: str, severity: str, cause: str, variant: int = 0, *, treated: bool = False
) -> WoundLine:
    # The wound's number and variant pick its description. Its damage or its dice must never do so.
    proposals = DESCRIPTIONS[cause, severity]
    description = proposals[(int(key.removeprefix("w")) + variant) % len(proposals)]
    description, effects = (
        (TREATED[cause], "") if treated else (description, str(EFFECTS[severity]))
    )
    label, dressing = str(SEVERITIES[severity]), str(description) if treated else ""
    return WoundLine(key, severity, label, str(description), effects, treated, dressing)
