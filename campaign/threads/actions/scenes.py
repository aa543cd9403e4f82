from django.db import transaction

from campaign.table.actions.members import take_chair
from campaign.table.models import Member
from campaign.threads.actions.posts import write
from campaign.threads.models import EVERYONE, Circle, Scene, Voice


@transaction.atomic
def open_scene(gm: Member, title: str, opening: str = "", circle: Circle = EVERYONE) -> Scene:
    take_chair(gm)
    scene = gm.campaign.scenes.create(title=title, audience=circle.audience)
    scene.recipients.set(circle.recipients)
    if opening:
        write(gm, scene, opening, Voice.NARRATOR)
    return scene


@transaction.atomic
def retitle(gm: Member, scene: Scene, title: str) -> None:
    take_chair(gm)
    scene.title = title
    scene.save(update_fields=["title"])
