from campaign.threads.models import drafts, images, marks, search
from campaign.threads.models.audiences import EVERYONE, GMS, Audience, Circle
from campaign.threads.models.posts import Mention, Passage, Post, Revision, Voice
from campaign.threads.models.scenes import PAGE_SIZE, Scene

__all__ = [
    "EVERYONE",
    "GMS",
    "PAGE_SIZE",
    "Audience",
    "Circle",
    "Mention",
    "Passage",
    "Post",
    "Revision",
    "Scene",
    "Voice",
    "drafts",
    "images",
    "marks",
    "search",
]
