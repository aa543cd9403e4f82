"""The first scene: tests, spends, and an injury that no dice can spare Baptiste."""

from django.utils.translation import gettext as _

from candil.demo.false_light.crew import Crew
from candil.demo.false_light.two_d20_writers import TwoD20SceneWriter, as_declared
from candil.demo.writers import key
from rules.engine import Text
from rules.two_d20.aims import Aim, Purpose
from rules.two_d20.damage import Damage, Strike
from rules.two_d20.interludes import EndScene
from rules.two_d20.sheet import Weapon
from rules.two_d20.skill_tests import SkillTest


def play(crew: Crew) -> None:
    stage = TwoD20SceneWriter(
        crew.gm,
        _("Two miles out of place"),
        _(
            "Nine hours out of Dakar, with eleven sacks of mail and twenty minutes of petrol, you "
            "raise the light of Ilha das Viúvas exactly when you should. Two flashes, a pause, "
            "two flashes.\n\n"
            "Then the moon comes out. The lighthouse is on the north cape, where it has always "
            "been, and it is dark. The light is on the south cape. Anyone who keeps it to "
            "starboard, as the book says, will meet the reef that named the island, and the "
            "*Princesa do Sul* is due by at midnight with six hundred aboard."
        ),
    )
    stage.aside(
        crew.gm,
        _(
            "New system, so: two d20s, low is good, and spare successes go into Momentum, which "
            "you all share. Put what you want to spend in your declaration and I needn’t come "
            "back to ask. No Momentum yet? You can always pay me in Threat. I’m very reasonable."
        ),
    )
    _landing(stage, crew)
    _tower(stage, crew)
    _weight(stage, crew)
    _splint(stage, crew)


def _landing(stage: TwoD20SceneWriter, crew: Crew) -> None:
    landing = stage.plan(
        crew.leonor,
        _(
            "Leonor looks from one cape to the other, and takes it personally.\n\n"
            "“Gentlemen, there is a cove under the real lighthouse. It is somewhat shorter than "
            "we need, so I shall be switching off the engines early. Mr Pruitt, you may sit on "
            "the mail if it comforts you.”"
        ),
        words=_("glide into the cove with no lights"),
        what="test",
        attribute="coordination",
        focus="f1",
        bought="1",
        threat="on",
    )
    ruling = stage.resolve(landing)
    landed = ruling.test(SkillTest(as_declared(landing), 1))
    ruling.finish(
        _(
            "The *Perpetua* comes in with no more noise than a page turning, and stops with her "
            "nose a yard from the landing steps. A cormorant on the bottom step does not wake."
        )
        if landed.passed
        else _(
            "The *Perpetua* touches the cove three times, the third of them on shingle. She "
            "will float again, and so will most of the mail, but it was heard all over the island."
        ),
        _(
            "The lighthouse door is chained from outside, with a note pinned to it. Somewhere "
            "inside, a chain is paying out: tick, tick, tick."
        ),
    )


def _tower(stage: TwoD20SceneWriter, crew: Crew) -> None:
    note = stage.plan(
        crew.anselm,
        _(
            "Thirty-one years in the Dead Letter Office have left Inspector Pruitt unable to pass "
            "a piece of paper. *Closed for repairs*, it says. He holds it up to the moon.\n\n"
            "“I have seen that capital C before,” he says, “and quite lately.”"
        ),
        words=_("place the handwriting"),
        what="test",
        attribute="reason",
        focus="f1",
    )
    climb = stage.plan(
        crew.baptiste,
        _(
            "Baptiste is listening to the ticking. It is the weight that turns the lens, a "
            "quarter of a ton of it, coming down the middle of the tower. And under the ticking "
            "someone is swearing through a gag.\n\n"
            "There is a window thirty feet up. He takes off his boots."
        ),
        words=_("go up the lightning conductor, fast"),
        what="test",
        attribute="agility",
        focus="f1",
        reroll="if_failed",
    )
    ruling = stage.resolve(note, climb)
    read = ruling.test(SkillTest(as_declared(note), 1))
    climbed = ruling.test(SkillTest(as_declared(climb), 3))
    ruling.finish(
        _(
            "Inspector, it is in your own breast pocket. The registered letter, to a salvage "
            "company care of the old whaling station, has a reply slip in the same hand. Someone "
            "has insured a cargo that she does not own yet."
        )
        if read.passed
        else _(
            "Inspector, it will come to you, probably at three in the morning. For now all you "
            "can swear to is a good school, and paper that smells of whale."
        ),
        _("Baptiste, ten feet up a staple pulls out, and you swing by one hand and try another.")
        * climbed.rerolled,
        _("You go in at the window like a parcel, and down the stairs with seconds in hand.")
        if climbed.passed
        else _(
            "The conductor peels off the wall and sets Baptiste down where he began. In the end "
            "it is the spanner that opens the door, and by then there is no time at all."
        ),
        _(
            "At the bottom of the shaft an old woman is tied to a kitchen chair. The weight is "
            "just touching her hair."
        ),
    )


def _weight(stage: TwoD20SceneWriter, crew: Crew) -> None:
    lift = stage.declare(
        crew.baptiste,
        _(
            "He knows eleven ways to stop a clockwork, and ten of them need a ladder. He gets "
            "his shoulder under it and kicks the chair across the room."
        ),
        _("take the weight, whatever it costs"),
    )
    ruling = stage.resolve(lift)
    # The fixed 5 makes the injury certain, and two dice more cannot empty his track.
    weight = Strike(key(crew.baptiste), Weapon(dice=2), bonus=5, reason=Text(_("the clock weight")))
    ruling.do(Damage(weight))
    ruling.finish(
        _(
            "No test for that: it works. The chair skates clear with the keeper in it, Baptiste "
            "rolls the other way, and the weight goes through the floor into the cistern. "
            "Everyone heard two cracks, and only one of them was the floor."
        ),
        wounds={crew.baptiste: _("A broken collarbone")},
    )
    stage.say(
        crew.keeper,
        _(
            "“Forty years I have wound that thing,” she says, when the gag is out, “and I always "
            "knew it disliked me.\n\n"
            "“Two of them. A woman in white, very civil, and a long Norwegian with a rifle. They "
            "took my burner to the whaling station and hoisted it up the derrick. Put theirs out "
            "by midnight, and I will have a fire going up here if I have to burn the piano.”"
        ),
    )


def _splint(stage: TwoD20SceneWriter, crew: Crew) -> None:
    care = stage.plan(
        crew.anselm,
        _(
            "“Hold still, Mr Ndour. I have sent a stuffed heron to Valparaíso without the loss "
            "of a feather.” He has already got out the string."
        ),
        words=_("do the shoulder up as a fragile parcel"),
        what="treat",
        target=key(crew.baptiste),
        attribute="coordination",
        skill="survive",
        bought="1",
        threat="on",
        reroll="if_failed",
    )
    ruling = stage.resolve(care)
    aim = Aim(Purpose.TREAT, key(crew.baptiste), injury="w1")
    treated = ruling.test(SkillTest(as_declared(care), aim=aim)).passed
    ruling.do(EndScene())
    ruling.finish(
        _("It is a beautiful piece of work, and only habit makes him stamp it. The arm will serve.")
        if treated
        else _(
            "The knots are perfect, but a heron keeps stiller. By the door the whole thing has "
            "slid down to the elbow, and the shoulder is no better than it was."
        ),
        _("It is ten past eleven, and two miles by the goat path."),
        wounds={crew.baptiste: _("A collarbone done up in post-office string")} if treated else {},
    )
