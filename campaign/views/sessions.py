"""The session store and authentication backend."""

from datetime import datetime
from typing import Any

from allauth.account.auth_backends import AuthenticationBackend
from django.contrib.sessions.backends import db
from django.contrib.sessions.models import Session
from django.db.models import QuerySet
from django.utils import timezone

from campaign.table.models import User
from campaign.table.models.accounts import address_is_confirmed


def running(key: str, now: datetime) -> QuerySet[Session]:
    return Session.objects.filter(session_key=key, expire_date__gt=now)


def _active(key: int) -> list[User]:
    """Also fills the cached `is_confirmed`, which every page reads."""
    active = User.objects.filter(pk=key, is_active=True)
    return list(active.annotate(is_confirmed=address_is_confirmed()))  # type: ignore[no-redef]


class SessionStore(db.SessionStore):
    def _get_session_from_db(self) -> Session | None:
        for session in running(self.session_key or "", timezone.now()):
            return session
        self._session_key = None
        return None


class Backend(AuthenticationBackend):  # type: ignore[misc]
    """Sessions name this class by its path, so moving it would sign everyone out."""

    def get_user(self, user_id: Any) -> User | None:
        return next(iter(_active(user_id)), None)
