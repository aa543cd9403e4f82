"""Who sits at the table, and who plays whom."""

from django.urls import reverse

from campaign.play.actions import campaigns, characters
from campaign.table.actions import members
from campaign.threads import actions as threads
from tests.machines.tabs import Browser
from tests.support.cast import user

HEROES = {"Amparo": "Ana", "Bo": "Ben", "Celso": "Cleo"}
LATECOMER = "Dalia"
FOES = ("Thug", "Urco", "Viper")


class Table:
    """A campaign and its members, signed in once for all the games of a run."""

    def __init__(self, system):
        self.gm = campaigns.create_campaign(user("Gala"), system, campaigns.Settings("The Weir"))
        self.players = [self._seat(name, "player") for name in HEROES.values()]
        self.members = [self.gm, *self.players, self._seat("Sol", "spectator")]
        self.browsers = {member.pk: Browser(member) for member in self.members}
        self.scene = threads.open_scene(self.gm, "The mill", "The wheel has stopped.")

    def _seat(self, name, role):
        return members.join(user(name), members.invite(self.gm, role))

    def url(self, name, *arguments):
        return reverse(name, args=[self.gm.campaign.slug, *arguments])

    def bring_characters(self, hero_sheet, foe_sheet):
        """The latecomer's sheet waits for approval."""
        for name, player in zip(HEROES, self.players, strict=True):
            characters.pregenerate(self.gm, name, hero_sheet(), player)
        latecomer = characters.draft(self.gm, LATECOMER, hero_sheet())
        characters.hand_to(self.gm, latecomer, self.players[0])
        for name in FOES:
            characters.create_npc(self.gm, name, foe_sheet())
