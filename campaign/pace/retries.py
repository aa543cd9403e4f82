from datetime import timedelta

# How long a process has to send what it claimed. If it dies first, another takes over after this.
LEASE = timedelta(minutes=5)
GIVE_UP = timedelta(days=7)


def backoff(attempts: int) -> timedelta:
    """Five seconds after the first failure, then twice as long each time, up to 15 minutes."""
    return timedelta(seconds=min(5 * 2 ** min(attempts, 10), 15 * 60))
