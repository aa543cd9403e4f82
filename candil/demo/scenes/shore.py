"""The fourth scene: a position held against a horde. It stops as the second round opens."""

from django.utils.translation import gettext as _

from candil.demo.cast import Cast
from candil.demo.d100_writers import D100SceneWriter, Shot

LEAD = 3  # more than the rounds that are played, so that nobody is bitten


def play(cast: Cast) -> None:
    stage = D100SceneWriter(
        cast.gm,
        _("Forty head"),
        _(
            "Not all of them turned towards the square. Some had fields on this side, and it is "
            "October, and there is work to do.\n\n"
            "The Llamas herd stands along the old shoreline, as it has since Monday. Behind the "
            "cows is a gate, and behind the gate is the lane to New Vegaluenga, where ninety "
            "people are watching the news. A tractor has been parked across the gateway. In its "
            "headlamps, a long way out, the mud has begun to have a hedge on it."
        ),
    )
    _the_gate(stage, cast)
    _first_round(stage, cast)


def _the_gate(stage: D100SceneWriter, cast: Cast) -> None:
    stage.aside(
        cast.gm,
        _(
            "Meanwhile, two short scenes with borrowed characters, because I want you to find out "
            "what it costs if that bell isn’t rung. Marta and Dani, you have the cows."
        ),
    )
    stage.say(
        cast.remedios,
        _(
            "Remedios Llamas counts the cows, as she has every night for sixty years, and gets "
            "forty. Then she counts the other thing, and stops when it passes the cows.\n\n"
            "“That is my mother-in-law,” she says. “Third from the left. She always said I would "
            "let the place go.” She climbs on to the trailer and lays the rifle along a bale."
        ),
    )
    ruling = stage.resolve()
    ruling.hold(cast.remedios, cast.iker, density=2, lead=LEAD)
    ruling.finish(
        _(
            "They are too many to take one by one, and they come on shoulder to shoulder, the way "
            "they used to mow. You have three stretches of open mud between you and them. In any "
            "round when neither of you puts one down, they take a stretch. After the last, they "
            "are at the trailer."
        )
    )


def _first_round(stage: D100SceneWriter, cast: Cast) -> None:
    ruling = stage.resolve(
        stage.order(
            cast.remedios,
            _("She crosses herself, for manners, and starts with the ones who are no relation."),
            "fire:f1:single",
        ),
        stage.order(
            cast.iker,
            _(
                "*To the group “Saturday??”, 20:07, not delivered.*\n\n"
                "lads i might not make saturday\n\n"
                "my gran has given me a gun and told me to aim for the waistcoats"
            ),
            "fire:f1:single",
        ),
    )
    shots = ruling.round()
    hers = {
        Shot.KILL: _(
            "Remedios takes the hat off a man with a scythe, and what was in the hat. He does not "
            "get up, and those behind stop to go round him."
        ),
        Shot.WOUND: _(
            "Remedios knocks a man with a scythe flat on his back. He will get up, but the row "
            "waits for him, as a row should."
        ),
        Shot.TOO_LITTLE: _(
            "Remedios hits a man with a scythe. Water spouts from the hole, and he does not lose "
            "the stroke."
        ),
        Shot.MISS: _("Remedios has a cow’s ear in her sights at the wrong moment, and fires high."),
        Shot.MISHAP: _(
            "The bale rolls under Remedios as she fires. She keeps the rifle, and says a word that "
            "Iker did not know she had."
        ),
    }
    his = {
        Shot.KILL: _(
            "Iker shuts his eyes, and makes the best shot ever seen in the parish. One of them "
            "comes apart like a wet loaf."
        ),
        Shot.WOUND: _("Iker finds a waistcoat. It sits down, and two more fall over it."),
        Shot.TOO_LITTLE: _("Iker peppers a waistcoat. Its owner brushes at it, and comes on."),
        Shot.MISS: _("Iker shoots a good deal of mud."),
        Shot.MISHAP: _(
            "Iker has the butt an inch from his shoulder, and learns why one doesn’t. The shot "
            "goes to the moon."
        ),
    }
    ruling.finish(
        *((hers if who == cast.remedios else his)[shot] for who, shot in shots.items()),
        _("The line sags, and has to dress itself again. It has gained no ground.")
        if stage.lead == LEAD
        else _("The line has not even slowed. You can make out buttons now."),
        _("One after another, without any fuss, the cows are turning round to face the gate."),
    )
