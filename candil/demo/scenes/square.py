"""The third scene: the dead come home. It stops with three intentions in the queue."""

from campaign.play.actions import characters
from candil.demo.cast import Cast
from candil.demo.d100_writers import D100SceneWriter, Shot
from candil.demo.writers import modifier_for
from rules.plug.grammar import gettext as _


def play(cast: Cast) -> None:
    stage = D100SceneWriter(
        cast.gm,
        _("The Stay-Abed"),
        _(
            "Night, and a moon like a paring of cheese. The square of Vegaluenga has a fountain, "
            "the stumps of four acacias, and a white pickup sunk to its doors. On the trailer "
            "behind it, roped upright on two beams, stands the bell: waist high, green, furred "
            "with weed.\n\n"
            "Its clapper has been unpinned, so that it would travel quietly. A big lad of about "
            "twenty sits on the roof of the cab, holding the clapper in his lap like a baby, with "
            "a pistol on top of it. The man in waders is underneath the trailer, digging with his "
            "hands."
        ),
    )
    _procession(stage, cast)
    _baker(stage, cast)
    _left_waiting(stage, cast)


def _procession(stage: D100SceneWriter, cast: Cast) -> None:
    stage.say(
        cast.nephew,
        _(
            "“Don’t come any closer! I’m Chema Robla, from Boñar, I only came to drive!” He "
            "points the pistol at each of you in turn, and then at an empty doorway. “Uncle, "
            "they’ve got a guardia. Uncle, I’m not doing another night. The cab doesn’t lock any "
            "more. They’ve worked out *handles*.”"
        ),
    )
    ruling = stage.resolve()
    ruling.wait([cast.amparo, cast.ilyas, cast.celso], 15, _("following the planks in the dark"))
    count = ruling.total("2d6+9", _("how many have got out from under the slab"))
    alert = ruling.group_check(
        [cast.amparo, cast.ilyas, cast.celso], "notice", modifier_for(-10, _("moonlight"))
    )
    ruling.finish(
        _(
            "They come down the cemetery road in twos, without hurrying, because it is a "
            "procession. There are %(count)s of them. The cold mud has kept them the way a cellar "
            "keeps hams. They are in their best clothes, and water runs out of their cuffs."
        )
        % {"count": count},
        _(
            "It is %(name)s who thinks to look the other way, and gives the warning. One of them "
            "has not come by the road. She is in the door of the old bakery, ten paces behind "
            "you, in a black shawl, and she has just stepped out."
        )
        % {"name": alert[0].name}
        if alert
        else _(
            "You all watch the road. So nobody sees the one who went home early, and has been "
            "standing in the door of the old bakery, in a black shawl, until she has crossed the "
            "street and wound her fingers into Lucía’s hair."
        ),
    )
    characters.introduce(cast.gm, cast.baker)
    stage.aside(
        cast.hugo,
        _("Irene, would Celso know her? I’d like him to. I’d like it to be as bad as possible."),
    )
    stage.aside(
        cast.gm,
        _(
            "He knows every one of them. Benigna Sierra, the baker, died in the winter of 1966. "
            "She used to slip him the burnt ends. You asked."
        ),
    )
    characters.introduce(cast.gm, cast.baker, reveal=True)


def _baker(stage: D100SceneWriter, cast: Cast) -> None:
    firing = stage.declare(
        cast.celso,
        _(
            "You sewed that shawl, Mother. I held the pins.\n\n"
            "“Señora Benigna,” I say, “it’s Celso, the ringer’s boy. Leave the girl be. It’s "
            "late, go back to bed.” And she turns her face to me, and I see her *try*; I see her "
            "look for me in there, like someone feeling along a shelf in the dark. Then her mouth "
            "opens, and there is wool in it.\n\n"
            "I set the lamp down on the fountain, so as not to break it."
        ),
        _("shoot her before she can bite Lucía"),
        "firearms",
        cast.baker,
    )
    ruling = stage.resolve(firing)
    shot = ruling.shoot(
        cast.celso,
        cast.baker,
        modifier_for(30, _("she makes no move to avoid it")),
        modifier_for(-10, _("she gave him the burnt ends")),
    )
    outcomes = {
        Shot.KILL: _(
            "The gun lights up the whole square. Benigna Sierra sits down against the fountain, "
            "and a great deal of water comes out of her, and then she is only something that was "
            "buried long ago. The shawl settles over most of it. Lucía crawls behind the trailer."
        ),
        Shot.WOUND: _(
            "The gun lights up the whole square. The shot turns her half round and shows you "
            "moonlight through the shawl. She looks down at the hole with a housewife’s "
            "annoyance, and does not fall. But it gives Lucía time to get behind the trailer."
        ),
        Shot.MISS: _(
            "At the last instant your arms, which are still fourteen years old, lift the barrel. "
            "The shot takes the corner off the bakery. She stops to look at the damage to her "
            "wall, and Lucía gets away on hands and knees, behind the trailer."
        ),
        Shot.MISHAP: _(
            "The cartridge is as old as the licence. It hisses, thinks, and goes off just as you "
            "lower the gun to look, and the kick lays you flat in the mud. She turns towards the "
            "noise. By the time you are up, with the gun still in your hands, Lucía has got "
            "behind the trailer."
        ),
    }
    ruling.finish(
        outcomes[shot],
        _(
            "A flake of something, lead or stone, has struck the bell. It hums, hardly a sound at "
            "all. And for as long as it hums, every one of the dead stands still, with one foot "
            "lifted, and their heads begin to droop.\n\n"
            "Then it fades, and the feet come down."
        ),
    )
    stage.say(
        cast.amparo,
        _(
            "Quiroga has seen it. She does not believe it, but she has taken statements that she "
            "did not believe for thirty years, and acted on them.\n\n"
            "“Barrio. That toll of your father’s. How long does it take?”\n\n"
            "She takes the rubber band off the notebook, writes *20:05, bell*, and puts the band "
            "back on."
        ),
    )
    stage.say(
        cast.dealer,
        _(
            "“Nobody touches it.” He has come out from under the trailer, mud to the eyes, and he "
            "has the rifle again. “It has a hairline in the shoulder. Strike it cold and it’s "
            "scrap, it is ninety thousand euros of *scrap*. Chema, if the old man comes near it, "
            "shoot him.”\n\n"
            "Beyond the last houses, headlights swing on to the old bridge. “That’s the winch,” "
            "he says, “two days late,” and he is off down an alley, waders booming."
        ),
    )
    stage.say(
        cast.miller,
        _(
            "The head of the procession has reached the square. He was a very tall man, and they "
            "had to fold him a little to bury him; he has not quite come unfolded. He lays one "
            "hand on the tailboard of the trailer, and the whole thing tilts."
        ),
    )


def _left_waiting(stage: D100SceneWriter, cast: Cast) -> None:
    stage.declare(
        cast.ilyas,
        _(
            "*Voice note, 20:06, not sent.*\n\n"
            "I’m putting you in my pocket now, love, I need both hands.\n\n"
            "Hello, Chema. I’m Ilyas. I think I did your grandmother’s donkey. No, don’t look at "
            "them, look at me, that’s it. That’s a heavy thing you’ve got there. You’ve been "
            "holding it for three nights, haven’t you? There’s a good lad. I’m just going to come "
            "round on your left, where you can see me."
        ),
        _("talk Chema into handing down the clapper"),
        "charm",
    )
    stage.declare(
        cast.amparo,
        _(
            "If the trailer goes over, the bell goes into the mud. That makes it simple.\n\n"
            "Feet apart. Both hands. She says “Halt, Guardia Civil,” because there will be a "
            "report, and she means to be the one who writes it."
        ),
        _("shoot the tall one off the trailer"),
        "firearms",
        cast.miller,
    )
    stage.declare(
        cast.celso,
        _(
            "Three, and one, and three. Let him shoot, Mother; I am sixty-eight, and I am "
            "home.\n\n"
            "I have no clapper. But I have a quarter of a kilo of good Leonese iron in my pocket, "
            "and I have been wondering all day what I brought it for."
        ),
        _("climb on to the trailer and ring the Stay-Abed with the key of our house"),
    )
    stage.aside(cast.dani, _("THE KEY. Irene, I am begging you, go to the queue."))
