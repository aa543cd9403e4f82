import secrets
from typing import Any, ClassVar, Self
from uuid import uuid4

from django.contrib.auth.models import (
    AbstractBaseUser,
    AnonymousUser,
    BaseUserManager,
    PermissionsMixin,
)
from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from rules.plug.system import System
from rules.registry import SYSTEMS
from sheets.models import Sheet


class UserManager(BaseUserManager["User"]):
    def get_by_natural_key(self, username: str | None) -> "User":
        return self.get(email=(username or "").strip().lower())

    def create_user(self, email: str, password: str | None = None, **fields: Any) -> "User":
        user = self.model(email=email.strip().lower(), **fields)
        user.set_password(password)
        user.save()
        return user

    def create_superuser(self, email: str, password: str | None = None, **fields: Any) -> "User":
        return self.create_user(email, password, is_staff=True, is_superuser=True, **fields)


class User(AbstractBaseUser, PermissionsMixin):
    email = models.EmailField(_("email"), unique=True)
    name = models.CharField(_("name"), max_length=60)
    language = models.CharField(max_length=10, blank=True)  # blank to follow the browser
    is_active = models.BooleanField(default=True)
    is_staff = models.BooleanField(default=False)
    date_joined = models.DateTimeField(default=timezone.now)

    objects: ClassVar[UserManager] = UserManager()

    USERNAME_FIELD = "email"
    REQUIRED_FIELDS = ["name"]

    def __str__(self) -> str:
        return self.name


class SetupToken(models.Model):
    """The hash of the one-time link that makes the first administrator."""

    digest = models.CharField(max_length=64, unique=True)

    def __str__(self) -> str:
        return "Setup token"


class Submission(models.Model):
    """A form that was acted on, and where it led."""

    digest = models.CharField(max_length=64, unique=True)
    user = models.ForeignKey(User, models.CASCADE, related_name="+")
    location = models.TextField()
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.digest


class CampaignQuerySet(models.QuerySet["Campaign"]):
    def readable_by(self, user: User | AnonymousUser) -> Self:
        joined = Member.objects.filter(user__pk=user.pk) if user.pk else Member.objects.none()
        return self.filter(Q(is_public=True) | Q(pk__in=joined.values("campaign")))


class Campaign(models.Model):
    uuid = models.UUIDField(default=uuid4, unique=True)
    slug = models.SlugField(max_length=70, unique=True)
    name = models.CharField(max_length=120)
    description = models.TextField(blank=True)
    system_key = models.CharField(max_length=30)
    house_rules = models.JSONField(default=dict)
    open_dice = models.BooleanField(default=False)
    is_public = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=timezone.now)

    objects = CampaignQuerySet.as_manager()

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("campaign", args=[self.slug])

    @property
    def system(self) -> System[Any]:
        return SYSTEMS[self.system_key]

    @property
    def house(self) -> dict[str, Any]:
        return self.system.house(self.house_rules)

    def lock(self) -> None:
        """Makes the campaign's other writers wait for this transaction, and rereads it.

        On SQLite every transaction already holds the database's one write lock.
        """
        self.refresh_from_db(from_queryset=Campaign.objects.select_for_update(no_key=True))


class Role(models.TextChoices):
    GM = "gm", _("GM")
    PLAYER = "player", _("Player")
    SPECTATOR = "spectator", _("Spectator")


class Member(models.Model):
    uuid = models.UUIDField(default=uuid4, unique=True)
    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="members")
    user = models.ForeignKey(User, models.PROTECT, related_name="memberships")
    role = models.CharField(max_length=10, choices=Role)
    joined_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["campaign", "user"], name="one_seat_a_campaign"),
            models.CheckConstraint(condition=Q(role__in=Role.values), name="member_role_known"),
        ]

    def __str__(self) -> str:
        return self.user.name

    @property
    def is_gm(self) -> bool:
        return self.role == Role.GM


def new_token() -> str:
    return secrets.token_urlsafe(18)


class InvitationQuerySet(models.QuerySet["Invitation"]):
    def usable(self) -> Self:
        return self.filter(revoked_at=None, spent_at=None, expires_at__gt=timezone.now())


class Invitation(models.Model):
    uuid = models.UUIDField(default=uuid4, unique=True)
    token = models.CharField(max_length=40, unique=True, default=new_token)
    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="invitations")
    role = models.CharField(max_length=10, choices=Role)
    single_use = models.BooleanField(default=False)
    created_by = models.ForeignKey(Member, models.CASCADE, related_name="+")
    expires_at = models.DateTimeField()
    revoked_at = models.DateTimeField(null=True)
    spent_at = models.DateTimeField(null=True)

    objects = InvitationQuerySet.as_manager()

    def __str__(self) -> str:
        return f"Invitation to {self.campaign} as {self.role}"

    def get_absolute_url(self) -> str:
        return reverse("join", args=[self.token])


class CharacterQuerySet(models.QuerySet["Character"]):
    def visible_to(self, viewer: "Viewer") -> Self:
        """The table knows of a draft once it is approved, and of an NPC once it has appeared."""
        characters = self.filter(campaign=viewer.campaign)
        if viewer.is_gm:
            return characters
        known = Q(is_npc=False, status__in=Character.APPROVED) | Q(is_npc=True, introduced=True)
        return characters.filter(known | Q(player=viewer.member) if viewer.member else known)

    def in_play(self) -> Self:
        return self.filter(status=Character.Status.ACTIVE)

    def voiced_by(self, member: Member) -> Self:
        characters = self.in_play().filter(campaign=member.campaign_id)
        if member.role == Role.SPECTATOR:
            return characters.none()
        return characters if member.is_gm else characters.filter(player=member)


class Character(models.Model):
    class Status(models.TextChoices):
        DRAFT = "draft", _("Draft")
        SUBMITTED = "submitted", _("Awaiting approval")
        ACTIVE = "active", _("In play")
        RETIRED = "retired", _("Retired")

    APPROVED = (Status.ACTIVE, Status.RETIRED)

    uuid = models.UUIDField(default=uuid4, unique=True)
    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="characters")
    true_name = models.CharField(max_length=80)
    alias = models.CharField(max_length=80, blank=True)
    revealed = models.BooleanField(default=False)
    is_npc = models.BooleanField(default=False)
    introduced = models.BooleanField(default=False)
    player = models.ForeignKey(Member, models.PROTECT, null=True, related_name="characters")
    status = models.CharField(max_length=10, choices=Status)
    review_note = models.TextField(blank=True)
    sheet = models.OneToOneField(Sheet, models.PROTECT, related_name="character")
    created_at = models.DateTimeField(default=timezone.now)

    objects = CharacterQuerySet.as_manager()

    class Meta:
        constraints = [
            models.CheckConstraint(
                condition=Q(is_npc=True, player=None) | Q(is_npc=False, alias=""),
                name="npcs_have_no_player_and_only_npcs_an_alias",
            )
        ]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("character", args=[self.campaign.slug, self.uuid])

    @property
    def name(self) -> str:
        """What the table calls the character. Anything a player can read uses this, order too."""
        return self.alias if self.masked else self.true_name

    @property
    def masked(self) -> bool:
        return bool(self.alias) and not self.revealed

    @property
    def gm_name(self) -> str:
        return f"{self.alias} ({self.true_name})" if self.masked else self.true_name

    @property
    def approved(self) -> bool:
        return self.status in self.APPROVED


class Viewer:
    """Who is reading a campaign. Every rule about what may be seen takes one."""

    def __init__(self, campaign: Campaign, member: Member | None) -> None:
        self.campaign = campaign
        self.member = member
        self.is_gm = member is not None and member.is_gm
        self.can_post = member is not None and member.role != Role.SPECTATOR

    @classmethod
    def of(cls, member: Member) -> "Viewer":
        return cls(member.campaign, member)

    def reads_sheet_of(self, character: Character) -> bool:
        return self.is_gm or not character.is_npc

    def name_of(self, character: Character) -> str:
        return character.gm_name if self.is_gm else character.name
