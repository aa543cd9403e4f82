from campaign.table.models import applications, dossiers
from campaign.table.models.accounts import SetupToken, Submission, User
from campaign.table.models.campaigns import Campaign, Invitation, Member, Role
from campaign.table.models.characters import Character
from campaign.table.models.viewer import Viewer

__all__ = [
    "Campaign",
    "Character",
    "Invitation",
    "Member",
    "Role",
    "SetupToken",
    "Submission",
    "User",
    "Viewer",
    "applications",
    "dossiers",
]
