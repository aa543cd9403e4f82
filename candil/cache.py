"""The cache, which counts sign-ins and downloads. See `CACHES` in the settings."""

from typing import Any

from django.core.cache import caches
from django.core.cache.backends.redis import RedisCache
from django.utils.crypto import salted_hmac
from redis import RedisError


def hashed_key(key: str, _prefix: str, version: int) -> str:
    """Keys name IP addresses, which should not be stored."""
    return f"candil:{version}:{salted_hmac('cache', str(key), algorithm='sha256').hexdigest()}"


def _or_database(method: str) -> Any:
    def call(self: RedisCache, *arguments: Any, **options: Any) -> Any:
        try:
            return getattr(RedisCache, method)(self, *arguments, **options)
        except RedisError:
            return getattr(caches["database"], method)(*arguments, **options)

    return call


class RedisOrDatabaseCache(RedisCache):
    """Uses the database's cache while Redis is down, so that signing in works and is limited."""

    add, get, set, delete = map(_or_database, ("add", "get", "set", "delete"))
