"""A flashback, with the forum's own devices: a whisper, a spoiler, a quote and a mention."""

from django.utils.translation import gettext as _

from campaign.play.actions import posting
from campaign.threads.models import Recipients, Scene
from candil.demo.cast import Cast
from candil.demo.writers import SceneWriter


def play(cast: Cast) -> Scene:
    """Celso never answers."""
    stage = SceneWriter(
        cast.gm,
        _("That morning, in the bar"),
        _(
            "Nine hours earlier. The only bar in the new village has a photograph of the old one "
            "over the coffee machine, and nobody sits facing it. The owner dries a glass that is "
            "already dry. “Whoever wants a guide,” she says, “can ask the gentleman in the "
            "corner.”\n\n"
            "[private=Celso]She has put your mother’s cup in front of you, the one with the blue "
            "rim. You left it on the kitchen table in 1968. It is wet on the outside.[/private]\n\n"
            "[ooc]A flashback, so nobody can get hurt. @Celso, there is a part of this post that "
            "only you can read.[/ooc]"
        ),
    )
    stage.say(
        cast.amparo,
        _(
            "[quote=Narrator]Whoever wants a guide can ask the gentleman in the corner.[/quote]\n"
            "“I don’t want a guide. I want a map.” Quiroga looks at the photograph, and then at "
            "the corner. “Can he walk?”\n\n"
            "[spoiler=What Marta suspects]The owner never left the village. Look at her "
            "shoes.[/spoiler]"
        ),
    )
    stage.say(
        cast.ilyas,
        _("Ilyas only came in for a coffee and the toilet. He holds the door for them both."),
    )
    posting.publish(
        cast.dani,
        stage.scene,
        _("On his way out, he takes the photograph off its nail and slips it into his bag."),
        cast.ilyas,
        circle=Recipients.of(),
    )
    return stage.scene
