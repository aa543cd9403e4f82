"""Factories that call the real actions, so that the log, the sheets and the index agree."""

import factory

from campaign.play.actions import campaigns, characters, posting
from campaign.table.actions import members
from campaign.table.models import Character, Member, User
from campaign.threads import actions as threads
from campaign.threads.models import Post, Scene, Voice


class UserFactory(factory.Factory):
    class Meta:
        model = User

    name = factory.Sequence(lambda number: f"User{number}")
    email = factory.LazyAttribute(lambda user: f"{user.name.lower()}@example.org")
    password = "a long password"
    confirmed = True

    @classmethod
    def _create(cls, model_class, email, password, **fields):
        return User.objects.create_user(email, password, **fields)


class GMFactory(factory.Factory):
    """The GM of a new campaign. It also takes any field of `campaigns.Settings`."""

    class Meta:
        model = Member

    user = factory.SubFactory(UserFactory)
    system = "d100"
    name = "The Weir"

    @classmethod
    def _create(cls, model_class, user, system, **settings):
        return campaigns.create_campaign(user, system, campaigns.Settings(**settings))


class MemberFactory(factory.Factory):
    class Meta:
        model = Member

    gm = factory.SubFactory(GMFactory)
    user = factory.SubFactory(UserFactory)
    role = "player"

    @classmethod
    def _create(cls, model_class, gm, user, role):
        return members.join(user, members.invite(gm, role))


class CharacterFactory(factory.Factory):
    """A player character in play. `sheet` must be of the campaign's system."""

    class Meta:
        model = Character

    gm = factory.SubFactory(GMFactory)
    name = factory.Sequence(lambda number: f"Hero {number}")
    player = factory.SubFactory(MemberFactory, gm=factory.SelfAttribute("..gm"))

    @classmethod
    def _create(cls, model_class, gm, name, sheet, player):
        return characters.pregenerate(gm, name, sheet, player)


class NPCFactory(factory.Factory):
    class Meta:
        model = Character

    gm = factory.SubFactory(GMFactory)
    name = factory.Sequence(lambda number: f"Extra {number}")
    alias = ""

    @classmethod
    def _create(cls, model_class, gm, name, sheet, alias):
        return characters.create_npc(gm, name, sheet, alias)


class SceneFactory(factory.Factory):
    class Meta:
        model = Scene

    gm = factory.SubFactory(GMFactory)
    title = factory.Sequence(lambda number: f"Scene {number}")
    opening = "The wheel has stopped."

    @classmethod
    def _create(cls, model_class, gm, title, opening, **options):
        return threads.open_scene(gm, title, opening, **options)


class PostFactory(factory.Factory):
    """Narration, unless `speaker` is a character. It takes `author` and `scene`."""

    class Meta:
        model = Post

    body = factory.Sequence(lambda number: f"Beat {number}.")
    speaker = Voice.NARRATOR

    @classmethod
    def _create(cls, model_class, **fields):
        return posting.publish(**fields)
