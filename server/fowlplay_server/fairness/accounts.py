"""The buckets of each player and each address."""

import sys
from collections import OrderedDict
from math import inf
from weakref import WeakValueDictionary

from fowlplay_server.clock import Clock
from fowlplay_server.fairness.bucket import Bucket
from fowlplay_server.limits import Limits

_KEEP_SECONDS = 180  # after its last use, so that reconnecting does not clear an account
_CPU_BURST_US = 10_000  # which is about as long as one client can hold the others up
_READS_BURST_US = 2_000
_SENDING_BURST_SECONDS = 5


class Account:
    """The buckets of one "player" or one "address"."""

    __slots__ = ("__weakref__", "cpu", "disk", "per_minute", "sending")

    def __init__(self, limits: Limits, kind: str) -> None:
        self.cpu = _cpu_bucket(limits, f"cpu_percent_per_{kind}", _CPU_BURST_US)
        self.disk = minute_bucket(limits, f"kib_per_{kind}_minute", unit=2**10)
        self.sending = minute_bucket(
            limits, f"sent_mib_per_{kind}_minute", unit=2**20, seconds=_SENDING_BURST_SECONDS
        )
        self.per_minute: dict[str, Bucket] = {}  # those of the other limits that it has used


def minute_bucket(limits: Limits, limit: str, unit: int = 1, seconds: float = 60) -> Bucket:
    """Returns the bucket of a limit a minute. It holds what comes in that many `seconds`."""
    a_minute = getattr(limits, limit) * unit
    return Bucket(sys.intern(limit), a_minute * seconds / 60, a_minute / 60)


def _cpu_bucket(limits: Limits, limit: str, burst_us: float) -> Bucket:
    """Returns a bucket of microseconds. From 100 percent up it never runs out."""
    percent = getattr(limits, limit)
    return Bucket(sys.intern(limit), burst_us if percent < 100 else inf, percent * 10_000)


class Stopwatch:
    """Times the CPU for tasks that may overlap, and gives each moment to only one of them."""

    def __init__(self, clock: Clock) -> None:
        self._clock, self._tasks, self._since = clock, 0, 0.0

    def start(self) -> None:
        if not self._tasks:
            self._since = self._clock.cpu()
        self._tasks += 1

    def stop(self) -> float:
        """Returns the seconds that no task has been given yet."""
        self._tasks -= 1
        began, self._since = self._since, self._clock.cpu()
        return self._since - began


class Accounts:
    """A server's accounts. Each lasts while a session or a room has it, and a little longer."""

    def __init__(self, limits: Limits, clock: Clock) -> None:
        self.limits, self.clock = limits, clock
        self.bulk_reads = _cpu_bucket(limits, "cpu_percent_for_reads", _READS_BURST_US)
        self.reading_time = Stopwatch(clock)
        self._alive: WeakValueDictionary[str, Account] = WeakValueDictionary()
        self._kept: OrderedDict[Account, float] = OrderedDict()  # until when, the soonest first

    def get(self, kind: str, key: str) -> Account:
        """Returns the account of a player's id or of an address."""
        account = self._alive[key] = self._alive.get(key) or Account(self.limits, kind)
        self.keep(account)
        return account

    def keep(self, account: Account) -> None:
        now, kept = self.clock.now(), self._kept
        kept[account] = now + _KEEP_SECONDS
        kept.move_to_end(account)
        for _ in range(2):  # more than it adds, and never many at once
            if next(iter(kept.values())) < now:
                kept.popitem(last=False)
