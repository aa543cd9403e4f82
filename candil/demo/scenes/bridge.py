"""The fifth scene: a gunfight. It stops with one of three players declared for round two.

Nobody is shot at twice, and no gun here can kill its target with one hit. Nobody shoots at
Eladio, so he is always fit to declare.
"""

from django.utils.translation import gettext as _

from candil.demo.cast import Cast
from candil.demo.d100_writers import D100SceneWriter, Shot, fire_at
from candil.demo.writers import modifier_for, sheet_of


def play(cast: Cast) -> None:
    stage = D100SceneWriter(
        cast.gm,
        _("The gauge on the old bridge"),
        _(
            "The bridge has one arch, and a thread of river under it that a child could step "
            "over. On the far side a breakdown lorry has stopped with its engine running. The man "
            "in waders is up on its step, shouting at the driver.\n\n"
            "On the near side, having come down the mill track because it looked shorter, is the "
            "rest of what León could spare: one patrol car, one guardia in her third week, and "
            "two members of the public who were in the police station making a nuisance of "
            "themselves. The bridge is one vehicle wide."
        ),
    )
    _stand_off(stage, cast)
    _first_round(stage, cast)
    _second_round(stage, cast)


def _stand_off(stage: D100SceneWriter, cast: Cast) -> None:
    stage.say(
        cast.samira,
        _(
            "*Voicemail, 20:08, no signal.*\n\n"
            "Ilyas, it’s me. You have not rung, you have not sent so much as one of your "
            "podcasts, and your van is parked next to a sign that says no bathing. I am in a "
            "police car. I have brought the lentils. If you are with a cow I will be so angry."
        ),
    )
    stage.say(
        cast.eladio,
        _(
            "*Station log, Thursday. Observer: E. Prado, retired, for L. Prado, absent.*\n\n"
            "20:09. Level at the gauge, four centimetres. Wind nil. Two shots from the "
            "direction of the shore. One man on the bridge, in waders. From his top pocket hangs "
            "a telephone cord, green, plaited. I plaited it."
        ),
    )
    stage.say(
        cast.nerea,
        _(
            "Nerea Ordás came top of her year in Use of Force, the written paper. She gets out, "
            "puts on her cap, and stands behind the door as in the diagram.\n\n"
            "“Good evening. Guardia Civil. Would you switch off the engine, and tell this "
            "gentleman where you got that telephone?”"
        ),
    )
    stage.say(
        cast.driver,
        _(
            "“You said a bell. You said a bell and no paperwork.” He is a wide man, on parole, "
            "and he looks at the blue light the way the cows look at the water. Then he leans "
            "over and opens the glovebox."
        ),
    )
    ruling = stage.resolve()
    ruling.initiative(cast.nerea, cast.samira, cast.eladio, cast.dealer, cast.driver)
    ruling.finish(
        _(
            "The rifle comes up on one side of the cab, and something small and nickel-plated on "
            "the other. Everyone has time to think that surely nobody is going to."
        )
    )
    stage.aside(
        cast.gm,
        _(
            "We’re in rounds. Each of you declares with the form under the last post, in any "
            "order, and I play them all out together. You can attack or defend, not both."
        ),
    )


def _first_round(stage: D100SceneWriter, cast: Cast) -> None:
    ruling = stage.resolve(
        stage.order(
            cast.nerea,
            _(
                "Congruence, opportunity, proportionality. She has time for all three, and is "
                "surprised to find that they come out the same as being frightened."
            ),
            "fire:f1:single",
            cast.driver,
        ),
        stage.order(
            cast.samira,
            _(
                "*Voicemail, 20:10, no signal.*\n\n"
                "I’ll have to call you back, I am getting behind a parapet."
            ),
            "dodge",
        ),
        stage.order(
            cast.eladio,
            _("20:10. Asked him where she is. No reading obtained. Left barrel."),
            "fire:f1:single",
            cast.dealer,
        ),
    )
    shots = ruling.round(
        {
            cast.dealer: fire_at(cast.samira, modifier_for(10, _("her phone is lit up"))),
            cast.driver: fire_at(cast.nerea, modifier_for(-10, _("she is behind the car door"))),
        }
    )
    told = {
        cast.nerea: {
            Shot.WOUND: _(
                "Nerea fires once, as taught. The lorry’s windscreen goes white, and the winch "
                "man says “Ow,” in a tone of deep grievance."
            ),
            Shot.MISS: _("Nerea fires once, as taught, and kills the lorry’s wing mirror."),
            Shot.MISHAP: _(
                "The car door swings to on Nerea’s elbow as she fires. The bullet goes into the "
                "river, such as it is."
            ),
            Shot.UNFIRED: _("Nerea means to fire, and finds that her hand is not taking calls."),
        },
        cast.eladio: {
            Shot.WOUND: _(
                "Eladio has shot nothing but cormorants for forty years, and he leads the man in "
                "waders like one. The waders will not keep water out again."
            ),
            Shot.MISS: _("Eladio’s left barrel takes the orange lamp off the lorry’s roof."),
            Shot.MISHAP: _(
                "Eladio’s hands are shaking so badly that the gun goes off on its way up, and "
                "showers him with bridge."
            ),
        },
        cast.dealer: {
            Shot.WOUND: _(
                "The man in waders fires at the only light he can see. Samira, something tugs at "
                "your good coat, and it is a moment before you understand that you are in it."
            ),
            Shot.DODGED: _(
                "The man in waders fires at the only light he can see, and fires well, but Samira "
                "is no longer behind it. The lentils take the bullet."
            ),
            Shot.MISS: _(
                "The man in waders fires at the only light he can see, and chips the parapet a "
                "metre from Samira."
            ),
            Shot.MISHAP: _(
                "The man in waders steps back to aim, having forgotten that he is on a step. The "
                "shot goes straight up."
            ),
            Shot.UNFIRED: _("The rabbit rifle wavers about, and never finds anyone to point at."),
        },
        cast.driver: {
            Shot.WOUND: _(
                "The winch man shoots out of the side window, without looking. Nerea, the diagram "
                "was wrong about car doors."
            ),
            Shot.MISS: _(
                "The winch man shoots out of the side window, without looking, and puts out the "
                "blue light."
            ),
            Shot.MISHAP: _(
                "The winch man has never fired the thing inside a cab before. He hits his own sun "
                "visor, and will not hear properly until Christmas."
            ),
            Shot.UNFIRED: _("The nickel-plated pistol stays in the winch man’s lap, unfired."),
        },
    }
    fighters = (cast.nerea, cast.samira, cast.dealer, cast.driver)
    reeling = _("%(name)s is doubled over, and for the moment is no use to anyone.")
    ruling.finish(
        *(told[who][shot] for who, shot in shots.items()),
        " ".join(reeling % {"name": who.name} for who in fighters if sheet_of(who).stun),
        _(
            "In the quiet afterwards there is a new sound, from under the arch. It is someone "
            "wringing out washing."
        ),
    )


def _second_round(stage: D100SceneWriter, cast: Cast) -> None:
    stage.order(
        cast.eladio,
        _(
            "20:11. Level at the gauge, nine centimetres. That is five in two minutes, with no "
            "rain. I note it for whoever has this book after me.\n\n"
            "Asked him again. Right barrel."
        ),
        "fire:f1:single",
        cast.dealer,
    )
    stage.aside(cast.hugo, _("Mine’s in. No pressure, you two, but the river is coming back."))
