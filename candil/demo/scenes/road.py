"""The first scene: three people follow a line of footprints into an empty reservoir."""

from django.utils.translation import gettext as _

from candil.demo.cast import Cast
from candil.demo.d100_writers import D100SceneWriter
from candil.demo.sheets import TRACKING
from candil.demo.writers import modifier_for


def play(cast: Cast) -> None:
    stage = D100SceneWriter(
        cast.gm,
        _("The road that goes under"),
        _(
            "The old road to Vegaluenga runs downhill between chestnuts, passes a sign that "
            "forbids bathing, and goes on into the reservoir. For fifty-four years that was the "
            "end of it. This October it comes out on the other side of the sign, white with dried "
            "silt, and keeps going: two kilometres of cracked mud, and at the bottom a village "
            "with no roofs and one tower.\n\n"
            "A van from the river authority is parked at the sign. Lucía Prado left it there on "
            "Tuesday to read the gauge on the old bridge. Her sandwich is on the dashboard. It is "
            "now Thursday, ten past six, and you have about an hour and a half of light."
        ),
    )
    _arrivals(stage, cast)
    _tracks(stage, cast)
    _cemetery(stage, cast)


def _arrivals(stage: D100SceneWriter, cast: Cast) -> None:
    stage.aside(
        cast.gm,
        _(
            "Welcome, all. Write what your character does, and when it could go wrong, put it "
            "under **What do you try?** You needn’t know the rules: I pick the skill and the "
            "server rolls. You will never see hit points, only what the wound looks like. Pilar "
            "is reading along and has promised not to shout advice."
        ),
    )
    stage.say(
        cast.amparo,
        _(
            "Sergeant Quiroga lays her palm on the bonnet, though it has been two days. Habit. "
            "She writes down the plate, the time and the sandwich.\n\n"
            "She asked the Guardia Civil in León for six officers and a dog. She has been given a "
            "vet who was passing and a pensioner who would not get out of the car.\n\n"
            "“You walk where I walk,” she says. “Señor Barrio, tell me that gun has a licence.”"
        ),
    )
    stage.say(
        cast.celso,
        _(
            "It had one, Mother, in Father’s name. I tell her yes.\n\n"
            "You made me swear I would not come back to look, and I kept it through two droughts. "
            "But they needed someone who knows the streets, and the rest of us are in Bilbao or "
            "in the ground. There is the threshing floor. There is Uncle Nino’s walnut, still "
            "standing, black as a burnt match. It is all so *small*. I have brought the house "
            "key. Don’t laugh."
        ),
    )
    stage.say(
        cast.ilyas,
        _(
            "*Voice note, 18:14, not sent.*\n\n"
            "Samira, it’s me, I’ll be late, I have been sort of deputised. I only stopped to tell "
            "the sergeant about the cows. You remember the Llamas herd, forty head, dying of "
            "thirst next to the only water in the province? They won’t go down to it. Since "
            "Monday night. They stand along the old shoreline with their backs to the hill, all "
            "facing the same way, like people at a bus stop. Anyway she saw my bag and said, can "
            "you do humans. Don’t wait for me to eat."
        ),
    )


def _tracks(stage: D100SceneWriter, cast: Cast) -> None:
    tracking = stage.declare(
        cast.amparo,
        _(
            "Mud is the only witness she has ever liked. She goes thirty paces down the road, "
            "crouches, and lays her cheek almost on the ground, so that the sun comes in flat "
            "across it."
        ),
        _("read the tracks, and learn who has been down this road"),
        TRACKING,
    )
    ruling = stage.resolve(tracking)
    read = ruling.check(
        cast.amparo,
        TRACKING,
        modifier_for(20, _("silt takes a print like wax")),
        modifier_for(-10, _("two days of wind")),
    )
    ruling.finish(
        _(
            "Lucía’s boots go down, size thirty-eight, in no hurry. Under them, so earlier, run "
            "the tyres of a pickup and a trailer. Nothing has come back up.\n\n"
            "And there is a third thing, which you take at first for a heron. It comes from the "
            "direction of the village, circles the van once, and goes back. It is a bare human "
            "foot, with far too little flesh on it."
        )
        if read
        else _(
            "The wind has had the fine detail. You get Lucía’s boots going down, and the ruts of "
            "something heavy with a trailer; which came first, you could not swear. Nothing on "
            "wheels has come back up.\n\n"
            "Around the van the crust is all scuffed, as if someone had walked round it for a "
            "long time, looking in at the windows."
        )
    )
    stage.say(
        cast.amparo,
        _(
            "She photographs the ground with her pen beside it for scale. She looks at the "
            "photograph for longer than she looked at the ground.\n\n"
            "“A vehicle,” she says. “So we have company. Walk.”"
        ),
    )


def _cemetery(stage: D100SceneWriter, cast: Cast) -> None:
    stage.narrate(
        _(
            "The cemetery comes before the village, as it always did. The company did not move "
            "the dead in 1968; it was cheaper to pour forty centimetres of concrete over them, "
            "wall to wall. The slab lies beside the road like the floor of a warehouse that "
            "nobody built.\n\n"
            "A crack runs across it from corner to corner, wide enough for a shoulder. A ewe is "
            "lying next to the crack. Some of a ewe."
        )
    )
    examining = stage.declare(
        cast.ilyas,
        _(
            "*Voice note, 18:51, not sent.*\n\n"
            "Right, good, a dead sheep, finally something I’m qualified for. Gloves. Adult "
            "female, Churra, about a day. It’ll be dogs, Samira. It is always dogs, and the "
            "farmer always wants it to be wolves, because wolves are subsidised."
        ),
        _("work out what killed the ewe"),
    )
    recalling = stage.declare(
        cast.celso,
        _(
            "I take off my cap. Third row, by the wall, that is Father; the crack does not reach "
            "him.\n\n"
            "Every dusk of his life he climbed the tower and rang a toll that no other village "
            "had. Three, and one, and three. I carried the lamp for him from the age of six. He "
            "told me once what it was for, the night before the lorries came, and I was fourteen "
            "and thinking about the lorries."
        ),
        _("remember what my father said about the evening toll"),
        "knowledge",
    )
    ruling = stage.resolve(examining, recalling)
    diagnosed = ruling.check(
        cast.ilyas, "first_aid", modifier_for(10, _("he has seen a hundred of these"))
    )
    recalled = ruling.check(cast.celso, "knowledge", modifier_for(-10, _("fifty-four years ago")))
    ruling.finish(
        _(
            "Ilyas: it is not dogs. Dogs tear, and these are neat half-moons, made by flat teeth "
            "in a short jaw. From the shoulder you work loose something that the biter left "
            "behind. It is a molar, brown as a chestnut, with a gold crown."
        )
        if diagnosed
        else _(
            "Ilyas: the crows have been at the edges, and you cannot get one clean bite to "
            "measure. It could be dogs. You would be happier about dogs if the wool were not "
            "soaking wet, in a valley where it has not rained since March."
        ),
        _(
            "Celso: it comes back whole, with the smell of his tobacco. *It’s called the "
            "Stay-Abed, and it is not for the living.* And when you asked who would ring it under "
            "the water: *The river will. I have left her hanging loose.*"
        )
        if recalled
        else _(
            "Celso: you have his hands, the lamp, the smell of his tobacco, and his mouth moving. "
            "The words are gone. You know only that he went up the tower that last night with a "
            "can of grease, and that he would not let the company take the bell."
        ),
    )
    stage.aside(
        cast.dani,
        _(
            "For the record, I wanted to play the one about the haunted cheese factory. Also, "
            "Hugo, the house key. How dare you."
        ),
    )
    stage.say(
        cast.celso,
        _(
            "It is the hour, so I look up at the tower, the way a dog looks at a door.\n\n"
            "I can see the sky through the arch.\n\n"
            "“Sergeant,” I say. “Somebody has taken down the bell.”"
        ),
    )
