"""The authentication backend."""

from typing import Any

from allauth.account.auth_backends import AuthenticationBackend
from django.db.models import Exists, OuterRef

from campaign.table.models import Member, Role, User

_USERS = User.objects.filter(is_active=True).annotate(  # type: ignore[no-redef]
    runs_a_campaign=Exists(Member.objects.filter(user=OuterRef("pk"), role=Role.GM))
)


class Backend(AuthenticationBackend):  # type: ignore[misc]
    """Stored sessions name this class by its path, so moving it would sign everyone out."""

    def get_user(self, user_id: Any) -> User | None:
        """Also fills the cached `runs_a_campaign`, which every page reads."""
        return next(iter(_USERS.filter(pk=user_id)), None)
