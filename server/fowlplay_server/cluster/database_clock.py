"""A node's clock, which takes the date from PostgreSQL.

All nodes stamp and expire the same data, so one machine's wrong date must not reach it.
"""

from collections.abc import Callable

from fowlplay_server.clock import Clock, Timer
from fowlplay_server.storage.postgres.lease import Lease


class DatabaseClock(Clock):
    """Gives the database's date, and leaves durations and timers to the machine's own clock."""

    def __init__(self, own: Clock, lease: Lease) -> None:
        self._own, self._lease = own, lease

    def now(self) -> float:
        return self._own.now()

    def stood(self) -> float:
        return self._own.stood()

    def date(self) -> float:
        return self._lease.date()

    def call_at(self, when: float, callback: Callable[[], None]) -> Timer:
        return self._own.call_at(when, callback)
