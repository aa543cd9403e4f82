"""The real settings, but for the third of a second that each password would take to hash."""

from django.conf import global_settings

from candil.settings import *  # noqa: F403

PASSWORD_HASHERS = [
    "django.contrib.auth.hashers.MD5PasswordHasher",
    *global_settings.PASSWORD_HASHERS,
]
