"""The demo's pictures, which are drawn by code and uploaded as a member's would be."""

from campaign.table.models import Member
from campaign.threads.actions import covers, portraits
from candil.demo.art.canvas import Canvas
from candil.demo.art.faces import FACES

_BACKGROUNDS = {
    "teal": "#5fb0ac",
    "rose": "#dd8aa4",
    "blue": "#7ba4db",
    "green": "#7db884",
    "amber": "#e2ad5e",
    "plum": "#bd8abb",
    "rust": "#d98a68",
    "olive": "#adb268",
    "slate": "#8ea3b5",
}


def illustrate(gm: Member, cover: Canvas) -> None:
    covers.change(gm, cover.file())
    for character in gm.campaign.characters.all():
        if face := FACES.get(character.true_name):
            portraits.change(gm, character, face.draw(_BACKGROUNDS[character.hue]).file())
