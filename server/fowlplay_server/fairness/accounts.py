"""What each player and each address has lately used, and may still use."""

from collections import OrderedDict
from math import exp, inf
from weakref import WeakValueDictionary

from fowlplay_server.clock import Clock
from fowlplay_server.fairness.bucket import Bucket
from fowlplay_server.limits import Limits

MEMORY_SECONDS = 60  # in which past usage fades to about a third
_KEEP_SECONDS = 180  # after its last use, so that reconnecting does not clear an account
_CPU_BURST_US = 10_000  # which is about as long as one client can hold the others up


class Account:
    """The buckets and the recent usage of one player or one address."""

    __slots__ = (
        "__weakref__", "_faded_at", "_usage", "cpu", "created_at", "disk", "per_minute", "sent",
    )  # fmt: skip

    def __init__(self, clock: Clock, cpu_percent: int, kib_per_minute: int, sent_mib: int) -> None:
        self.sent = Bucket(clock, sent_mib * 2**20 / 12, sent_mib * 2**20 / 60)
        self.cpu = cpu_bucket(clock, cpu_percent)
        self.disk = Bucket(clock, kib_per_minute * 1024, kib_per_minute * 1024 / 60)
        self.per_minute: dict[str, Bucket] = {}
        self.created_at = -inf  # set for a player who has just registered
        self._usage: dict[str, float] = {}
        self._faded_at = clock.now()

    def add_usage(self, resource: str, amount: float, now: float) -> None:
        if now - self._faded_at > 1:
            fading = exp((self._faded_at - now) / MEMORY_SECONDS)
            self._usage = {name: used * fading for name, used in self._usage.items()}
            self._faded_at = now
        self._usage[resource] = self._usage.get(resource, 0) + amount

    def usage(self, resource: str, now: float) -> float:
        return self._usage.get(resource, 0) * exp((self._faded_at - now) / MEMORY_SECONDS)


def cpu_bucket(clock: Clock, percent: int, burst_us: float = _CPU_BURST_US) -> Bucket:
    """Returns a bucket of microseconds. From 100 percent up it never runs out."""
    return Bucket(clock, burst_us if percent < 100 else inf, percent * 10_000)


class Accounts:
    """A server's accounts. Each lasts while a session or a room has it, and a little longer."""

    def __init__(self, limits: Limits, clock: Clock) -> None:
        self.limits, self.clock = limits, clock
        self.bulk_reads = cpu_bucket(clock, limits.cpu_percent_for_reads, burst_us=2_000)
        self._alive: WeakValueDictionary[str, Account] = WeakValueDictionary()
        self._kept: OrderedDict[Account, float] = OrderedDict()  # until when, the soonest first

    def of_player(self, id: str) -> Account:
        """Returns a player's account. Before `hello` the id is empty, and the account is new."""
        limits = self.limits
        return self._get(
            id,
            limits.cpu_percent_per_player,
            limits.kib_per_player_minute,
            limits.sent_mib_per_player_minute,
        )

    def of_address(self, address: str) -> Account:
        limits = self.limits
        return self._get(
            address,
            limits.cpu_percent_per_address,
            limits.kib_per_address_minute,
            limits.sent_mib_per_address_minute,
        )

    def keep(self, account: Account) -> None:
        now, kept = self.clock.now(), self._kept
        kept[account] = now + _KEEP_SECONDS
        kept.move_to_end(account)
        for _ in range(2):  # more than it adds, and never many at once
            if next(iter(kept.values())) < now:
                kept.popitem(last=False)

    def _get(self, key: str, *shares: int) -> Account:
        account = self._alive.get(key) or Account(self.clock, *shares)
        if key:
            self._alive[key] = account
            self.keep(account)
        return account
