"""The second scene: a fall, a survivor and a shot."""

from django.utils.translation import gettext as _

from candil.demo.cast import Cast
from candil.demo.d100_writers import D100SceneWriter, Shot
from candil.demo.writers import modifier_for, sheet_of
from rules.d100.sheet import Cause


def play(cast: Cast) -> None:
    stage = D100SceneWriter(
        cast.gm,
        _("Santa Bárbara, without a roof"),
        _(
            "The sun has left the valley floor by the time you reach the church. Freshwater "
            "mussels cover the walls to the height of the vanished rafters, thousands of them, "
            "all dead and all open. They tick as they cool.\n\n"
            "Someone has been working here. A chain hoist hangs in the tower, and a trail of "
            "planks leads from under it, out of the side door and towards the square. In the "
            "middle of the nave, on the smooth grey silt, lies an orange clipboard."
        ),
    )
    _fall(stage, cast)
    _stitches(stage, cast)
    _shot(stage, cast, forewarned=_overheard(stage, cast))


def _fall(stage: D100SceneWriter, cast: Cast) -> None:
    crossing = stage.declare(
        cast.amparo,
        _(
            "“Lucía Prado! Guardia Civil!”\n\n"
            "The walls hand it back to her. Then, from somewhere low down, three knocks.\n\n"
            "Quiroga is already moving."
        ),
        _("get to where the knocking comes from"),
    )
    stage.clarify(
        crossing,
        _(
            "Straight across the nave, or round by the wall? The wall is slower, and Celso could "
            "tell you what is under that floor, if you stopped to ask."
        ),
        _(
            "Straight across. She has been looking for this woman for two days, and she does not "
            "stop to ask. I know, I know."
        ),
    )
    ruling = stage.resolve(crossing)
    caught = ruling.check(cast.amparo, "athletics", modifier_for(-10, _("at a run, in bad light")))
    ruling.harm(
        cast.amparo,
        "1d6+2" if caught else "2d4+12",
        Cause.FALL,
        _("the floor of the nave gives way"),
    )
    wound = (
        _("The left forearm is skinned from wrist to elbow, and packed with bits of mussel shell.")
        if caught
        else _(
            "The left shin is split along the bone, where it met the corner of a priest’s coffin."
        )
    )
    ruling.finish(
        _(
            "Under the silt is the lid of the crypt, and the lid is chestnut. It goes like wet "
            "bread. You get an arm over a joist, hang for a moment, and slide the rest of the way "
            "down a wall of shells."
        )
        if caught
        else _(
            "Under the silt is the lid of the crypt, and the lid is chestnut. It goes like wet "
            "bread. You snatch at a joist, the joist comes with you, and you fall three metres on "
            "to something with corners."
        ),
        _("For a while you cannot remember how breathing is done.")
        if sheet_of(cast.amparo).stun
        else "",
        _(
            "Your torch rolls away and stops against a boot. Size thirty-eight. Lucía Prado is "
            "sitting with her back against the door to the crypt stairs, a stone in her hand, "
            "alive.\n\n"
            "“Please,” she whispers, “stop *shouting*.”"
        ),
        wounds={cast.amparo: wound},
    )
    stage.aside(cast.marta, _("Deserved. How bad is it, in numbers?"))
    stage.aside(
        cast.gm,
        _(
            "In numbers, I’m not telling. That is why the second card says *dice hidden*: its dice "
            "are the damage. They are in the log all the same, and I can’t change them. What "
            "Amparo knows is on her sheet."
        ),
    )


def _stitches(stage: D100SceneWriter, cast: Cast) -> None:
    treating = stage.declare(
        cast.ilyas,
        _(
            "*Voice note, 19:32, not sent.*\n\n"
            "We have them both up. Calving rope, Samira, I have always said it’s the only tool "
            "one needs. The girl is dehydrated and wants us to turn the lights off. The sergeant "
            "is bleeding and says she isn’t. I have explained that my patients don’t usually get "
            "a say, and that the spray is blue and will stay blue for about a month."
        ),
        _("clean the sergeant’s wound and close it"),
        "first_aid",
    )
    ruling = stage.resolve(treating)
    ruling.wait([cast.amparo, cast.ilyas, cast.celso], 10, _("hauling two people out of a crypt"))
    closed = ruling.treat(
        cast.ilyas,
        cast.amparo,
        modifier_for(10, _("a well-stocked bag")),
        modifier_for(-10, _("the patient keeps standing up")),
    )
    ruling.finish(
        _("It is lovely work, and would not shame a prize heifer.")
        if closed
        else _(
            "The silt is as fine as flour, and every rinse finds more of it. Nothing will hold. "
            "It needs clean water, a table and a patient who sits, and you have none of them."
        ),
        _(
            "Lucía talks while you work, without taking her eyes off the door. Two men lowered "
            "the bell on Monday; she found them on Tuesday, with their trailer sunk to the axle, "
            "and the older one took her phone and shut her in the crypt.\n\n"
            "“I was angry about that until it got dark,” she says. “Then I heard the others come "
            "in. They go to their places. They stand where the pews were, all night, dripping. "
            "Last night there were more.”"
        ),
    )
    stage.say(
        cast.celso,
        _(
            "Women on the left, men on the right. I ask the girl if that is how they stand, and "
            "she says that she could only hear the feet, but yes, two lots, with a gap.\n\n"
            "I light the lamp, Mother, because my hands want something to do. So the river did "
            "ring it. All those years I lay awake in Barakaldo, thinking that I could hear it, "
            "and the doctor gave me drops."
        ),
    )


def _overheard(stage: D100SceneWriter, cast: Cast) -> bool:
    ruling = stage.resolve()
    heard = ruling.check(
        cast.dealer, "notice", modifier_for(20, _("all that shouting in the nave")), secret=True
    )
    ruling.finish()
    return heard


def _shot(stage: D100SceneWriter, cast: Cast, *, forewarned: bool) -> None:
    stage.say(
        cast.dealer,
        _(
            "He is in the side door, and from the way he leans on it he has been there for some "
            "time. Sixty, a good haircut, chest waders. A little rifle for rabbits, already at "
            "his shoulder.\n\n"
            "“That bell is of 1611, and it is sold,” he says. His eyes have not been shut since "
            "Monday. “I only need help to push the trailer. Put out that light. They come to "
            "lights.”"
        )
        if forewarned
        else _(
            "He backs in through the side door, watching the street, and turns, and nearly drops "
            "his rifle at the sight of you. Sixty, a good haircut, chest waders. His eyes have "
            "not been shut since Monday.\n\n"
            "“That bell is of 1611, and it is sold,” he says, as if you had been arguing for "
            "hours. “Put out that light. For the love of God, they come to lights.”"
        ),
    )
    ordering = stage.declare(
        cast.amparo,
        _(
            "She gets up. It costs her, and she does not let it show. She leaves the pistol where "
            "it is and uses the voice instead, the one that has emptied bars in three "
            "provinces.\n\n"
            "“Caballero. On the ground, the rifle. Now.”"
        ),
        _("make him lower the rifle"),
        "charm",
        cast.dealer,
    )
    stage.say(
        cast.ilyas,
        _(
            "*Voice note, 19:44, not sent.*\n\n"
            "There’s a man with a, it’s fine, it’s quite a small one. I’m just going to turn off "
            "my head torch as he asks. It’s one of those where you press it and it goes to the "
            "next setting. No, that’s brighter. No, that’s the flashing one, sorry, sorry, hang on"
        ),
    )
    ruling = stage.resolve(ordering)
    cowed = ruling.check(
        cast.amparo, "charm", modifier_for(-10, _("he is more afraid of something else"))
    )
    aim = [modifier_for(20, _("the target is wearing a flashing light"))]
    if cowed:
        aim.append(modifier_for(-20, _("the muzzle was on its way down")))
    if forewarned:
        aim.append(modifier_for(10, _("braced against the door")))
    shot = ruling.shoot(cast.dealer, cast.ilyas, *aim)
    outcomes = {
        Shot.WOUND: _(
            "It makes a noise like a stick breaking. Ilyas, you think that someone has thrown a "
            "stone at you, and you look round to see who, and then you feel the warmth spreading."
        ),
        Shot.MISS: _(
            "It makes a noise like a stick breaking. A hand’s breadth from Ilyas’s ear, a patch "
            "of mussels turns to powder."
        ),
        Shot.MISHAP: _(
            "His heel skids on the silt as he fires. The bullet goes up through where the roof "
            "was, and he sits down hard in the doorway, with the rifle across his knees."
        ),
    }
    ruling.finish(
        _(
            "Forty years of paying fines do their work: the muzzle starts to sink. Then the head "
            "torch begins to flash, and his finger decides without him."
        )
        if cowed
        else _(
            "He does not even hear you. He is staring at the head torch, which is now signalling "
            "to the whole valley, and he does the one thing that he can think of to put it out."
        ),
        outcomes[shot],
        _("Your knees give notice, and you sit down in the aisle.")
        if sheet_of(cast.ilyas).stun
        else "",
        _(
            "“I *told* you,” he says, almost in tears, and scrambles away towards the square. The "
            "echo goes round the valley twice. When it has finished, you hear a long scrape from "
            "up the road, as of concrete on concrete."
        ),
    )
    stage.say(
        cast.ilyas,
        _(
            "*Voice note, 19:47, not sent.*\n\n"
            "Don’t be alarmed. I have been very slightly shot. I’ve had a look, and if I were a "
            "bullock I would not even charge for the visit. I’ll manage. I would like you to know "
            "that I did get the torch off."
        )
        if shot is Shot.WOUND
        else _(
            "*Voice note, 19:47, not sent.*\n\n"
            "He missed. I have counted everything twice. Samira, your brother’s offer, the clinic "
            "in Valladolid, the cats and the little dogs in coats: I was hasty. Ring him."
        ),
    )
