"""`Payer`, which is charged for a piece of work and waits for its share before the next."""

import types
from collections.abc import Coroutine, Generator
from itertools import islice
from math import exp, inf
from typing import Any, TypeVar

from fowlplay_protocol.errors import Code, Refusal
from fowlplay_server.fairness.accounts import MEMORY_SECONDS, Accounts
from fowlplay_server.fairness.bucket import Bucket

T = TypeVar("T")

WAIT_SECONDS = 5  # less than a client waits for its `hello` to be answered
_LONGEST_STEP_US = 250_000  # a longer one is the machine's doing, such as a laptop's sleep
_PRUNED_AT_ONCE = 2  # of an address's buckets, for each new one
_SMALL_SECONDS = 0.0002
_DEPOSIT_US = 1_000  # held during a bulk read, so that few wait for a database at once

_OVER_SHARE = "You are using more than your share of the server. Wait a moment."
_REASONS = {
    "chat_lines_per_minute": "Slow down: at most {} messages a minute.",
    "room_chat_lines_per_minute": "Too many messages here from your address. Wait a moment.",
    "hints_per_minute": "Too many hints for your address. Wait a moment.",
    "new_players_per_minute": "Too many new players from your address. Wait a minute.",
    "review_pages_per_minute": "Too many reviews for your address. Wait a moment.",
    "seats_per_minute": "Too many rooms opened or joined from your address. Wait a moment.",
    "wrong_codes_per_minute": "Too many wrong room codes from your address. Wait a minute.",
}


class OverLimit(Refusal):
    """A limit a minute is used up. The request has changed nothing, and can wait for `bucket`."""

    def __init__(self, reason: str, limit: str, bucket: Bucket) -> None:
        super().__init__(Code.RATE_LIMITED, reason, limit)
        self.bucket = bucket


class Payer:
    """A player at an address. Each session has one, and so has each room, for its own work."""

    __slots__ = (
        "_accounts",
        "_admitted",
        "_is_reading",
        "_owed",
        "_ranked",
        "_spent",
        "address",
        "clock",
        "player",
    )

    def __init__(self, accounts: Accounts, address: str, player: str = "") -> None:
        self._accounts, self.clock = accounts, accounts.clock
        self.address, self.player = accounts.of_address(address), accounts.of_player(player)
        # Strangers wait in line as one, or each new connection would go ahead of every player.
        self._ranked = self.player if player else self.address
        self._is_reading = False  # whether the request in hand is a bulk read
        self._owed = 0.0  # seconds of CPU that have yet to be charged
        self._admitted: tuple[Bucket, ...] = ()  # the buckets that this request has waited for
        self._spent: tuple[Bucket, ...] = ()  # and those that it has taken a token from

    def identify(self, player: str, is_new: bool) -> None:
        self.player = self._ranked = self._accounts.of_player(player)
        if is_new:
            self.player.created_at = self.clock.now()

    def close(self) -> None:
        self._accounts.keep(self.address)
        self._accounts.keep(self.player)

    # The event loop and the disk

    @types.coroutine
    def metered(self, work: Coroutine[Any, Any, T]) -> Generator[Any, Any, T]:
        """Awaits the work, and charges for the time that it runs but not the time that it waits."""
        read_cpu, error = self.clock.cpu, None
        try:
            while True:
                began = read_cpu()
                try:
                    awaited = work.send(None) if error is None else work.throw(error)
                except StopIteration as done:
                    result: T = done.value
                    return result
                finally:
                    error = None
                    self.note_cpu(read_cpu() - began)
                try:
                    yield awaited
                except BaseException as thrown:
                    error = thrown
        finally:
            self._charge_cpu()
            if self._is_reading:
                self._is_reading = False
                self._accounts.bulk_reads.charge(-_DEPOSIT_US, self.clock.now())

    def note_cpu(self, seconds: float) -> None:
        """Adds to what it owes. The few small steps of a turn are charged together at its end."""
        self._owed += seconds
        if self._owed > _SMALL_SECONDS:
            self._charge_cpu()

    def _charge_cpu(self) -> None:
        now, us = self.clock.now(), min(self._owed * 1e6, _LONGEST_STEP_US)
        self._owed = 0.0
        self.address.cpu.charge(us, now)
        self.player.cpu.charge(us, now)
        self._ranked.add_usage("cpu", us, now)
        if self._is_reading:
            self._accounts.bulk_reads.charge(us, now)

    def charge_disk(self, size: int, now: float) -> None:
        self.address.disk.charge(size, now)
        self.player.disk.charge(size, now)
        self.player.add_usage("disk", size, now)

    def charge_sending(self, size: int) -> None:
        now = self.clock.now()
        self.address.sent.charge(size, now)
        self.player.sent.charge(size, now)
        self.player.add_usage("sent", size, now)

    def require_sending(self) -> None:
        """Raises `OverLimit` if it has lately made rooms send more than its share."""
        now, player, address = self.clock.now(), self.player.sent, self.address.sent
        if player not in self._admitted and not player.is_open(now):
            raise OverLimit(_OVER_SHARE, "sent_mib_per_player_minute", player)
        if address not in self._admitted and not address.is_open(now):
            raise OverLimit(_OVER_SHARE, "sent_mib_per_address_minute", address)

    def is_over_cpu(self) -> bool:
        now = self.clock.now()
        return not (self.player.cpu.is_open(now) and self.address.cpu.is_open(now))

    def is_over_disk(self) -> bool:
        now = self.clock.now()
        return not (self.player.disk.is_open(now) and self.address.disk.is_open(now))

    async def wait_for_cpu(self, seconds: float = inf) -> str | None:
        """Waits for a turn on the event loop. If none comes in time, returns the limit's name."""
        buckets = {
            "cpu_percent_per_player": self.player.cpu,
            "cpu_percent_per_address": self.address.cpu,
        }
        return await self._wait_for(buckets, "cpu", seconds)

    async def wait_to_read(self, seconds: float) -> str | None:
        """Like `wait_for_cpu`, for the share that all bulk reads have between them."""
        limit = await self._wait_for(
            {"cpu_percent_for_reads": self._accounts.bulk_reads}, "cpu", seconds
        )
        if limit is None and not self._is_reading:
            self._is_reading = True
            self._accounts.bulk_reads.charge(_DEPOSIT_US, self.clock.now())
        return limit

    async def wait_for_disk(self, seconds: float = inf) -> str | None:
        """Like `wait_for_cpu`, before something is stored."""
        buckets = {
            "kib_per_player_minute": self.player.disk,
            "kib_per_address_minute": self.address.disk,
        }
        return await self._wait_for(buckets, "disk", seconds)

    async def _wait_for(
        self, buckets: dict[str, Bucket], resource: str, seconds: float
    ) -> str | None:
        give_up_at = self.clock.now() + seconds
        for limit, bucket in buckets.items():
            now = self.clock.now()
            rank = self._ranked.usage(resource, now)
            if not (bucket.is_open(now) or await bucket.wait(rank, give_up_at - now)):
                return limit
        return None

    # Limits a minute

    def spend(self, limit: str, room: str = "") -> None:
        """Takes one from the address's limit, or raises `OverLimit`. A refusal gives it back.

        With a `room`, the address has the limit anew in each room.
        """
        self.require(limit, room)
        self._spent += (self.charge(limit, room),)

    def require(self, limit: str, room: str = "") -> None:
        bucket = self._bucket(limit, room)
        if bucket not in self._admitted and not bucket.is_open(self.clock.now()):
            raise OverLimit(self._reason(limit), limit, bucket)

    def charge(self, limit: str, room: str = "") -> Bucket:
        """Takes one from the address's limit for good."""
        now, bucket = self.clock.now(), self._bucket(limit, room)
        bucket.charge(1, now)
        self.player.add_usage(limit, 1, now)
        return bucket

    def spend_own(self, limit: str) -> None:
        """Like `spend`, for a limit on one player. It refuses at once, since nobody shares it."""
        most = getattr(self._accounts.limits, limit)
        bucket = self.player.per_minute.setdefault(limit, Bucket(self.clock, most, most / 60))
        if not bucket.spend(self.clock.now()):
            raise Refusal(Code.RATE_LIMITED, self._reason(limit), limit)
        self._spent += (bucket,)

    def end_attempt(self, refund: bool) -> None:
        for bucket in self._spent if refund else ():
            bucket.charge(-1, self.clock.now())
        self._admitted = self._spent = ()

    async def wait_out(self, over: OverLimit) -> bool:
        """Waits for the limit to allow another attempt. A player waits a few seconds a minute.

        A new player starts as if they had used a third of the limit, so that nobody can get ahead
        of their classmates by registering again.
        """
        clock, player, limit = self.clock, self.player, over.limit or ""
        now, most = clock.now(), getattr(self._accounts.limits, limit)
        if over.bucket in (player.sent, self.address.sent):  # a share is waited for every time
            self._admitted += (over.bucket,)
            return await over.bucket.wait(player.usage("sent", now), WAIT_SECONDS)
        rank = player.usage(limit, now) + most / 3 * exp((player.created_at - now) / MEMORY_SECONDS)
        if is_admitted := await over.bucket.wait(rank, WAIT_SECONDS - player.usage("waited", now)):
            self._admitted += (over.bucket,)
        player.add_usage("waited", clock.now() - now, clock.now())
        return is_admitted

    def _bucket(self, limit: str, room: str) -> Bucket:
        buckets, key = self.address.per_minute, limit + room
        if key not in buckets:
            now, most = self.clock.now(), getattr(self._accounts.limits, limit)
            for oldest in list(islice(buckets, _PRUNED_AT_ONCE)):  # a full one is as good as none
                if not (bucket := buckets.pop(oldest)).is_full(now):
                    buckets[oldest] = bucket
            buckets[key] = Bucket(self.clock, most, most / 60)
        return buckets[key]

    def _reason(self, limit: str) -> str:
        return _REASONS[limit].format(getattr(self._accounts.limits, limit))


def over_share(limit: str) -> Refusal:
    return Refusal(Code.RATE_LIMITED, _OVER_SHARE, limit)
