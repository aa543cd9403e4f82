from campaign.pace.models.members import Absence, Feed, Preference, StandingOrders
from campaign.pace.models.notices import Notice
from campaign.pace.models.timing import Call, Pace, Timing
from campaign.pace.models.webhooks import Announcement, Webhook

__all__ = [
    "Absence",
    "Announcement",
    "Call",
    "Feed",
    "Notice",
    "Pace",
    "Preference",
    "StandingOrders",
    "Timing",
    "Webhook",
]
