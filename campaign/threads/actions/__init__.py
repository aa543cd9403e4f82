"""Writes to scenes and posts. Each function owns its transaction, unless it says otherwise."""

from campaign.threads.actions.posts import (
    add,
    create_empty,
    edit,
    narrate,
    remove,
    restore,
    share,
    write,
)
from campaign.threads.actions.scenes import open_scene, retitle

__all__ = [
    "add",
    "create_empty",
    "edit",
    "narrate",
    "open_scene",
    "remove",
    "restore",
    "retitle",
    "share",
    "write",
]
