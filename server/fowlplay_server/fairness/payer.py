"""`Payer`, which is charged for a piece of work and waits for its share before the next.

Work on the event loop has a price in microseconds, since most of it costs about the same every
time. Only bulk reads are timed.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from math import inf

from fowlplay_protocol.errors import Code, Refusal
from fowlplay_server.fairness.accounts import Account, Accounts, minute_bucket
from fowlplay_server.fairness.bucket import Bucket
from fowlplay_server.fairness.queue import Asker

_US_PER_BYTE = 0.05  # to parse, build or store it
_LEAST_READ_US = 250  # paid first, so that few bulk reads wait for a database at once
_MOST_READ_US = 20_000  # the time of a read that has waited includes other people's work
_MANY_BUCKETS = 50

_OVER_SHARE = "You are using more than your share of the server. Wait a moment."
_REASONS = {
    "chat_lines_per_minute": "Slow down: at most {} messages a minute.",
    "room_chat_lines_per_minute": "Too many messages here from your address. Wait a moment.",
    "hints_per_minute": "Too many hints for your address. Wait a moment.",
    "new_players_per_minute": "Too many new players from your address. Wait a minute.",
    "review_pages_per_minute": "Too many reviews for your address. Wait a moment.",
    "seats_per_minute": "Too many rooms opened or joined from your address. Wait a moment.",
    "wrong_codes_per_minute": "Too many wrong codes from your address. Wait a minute.",
}


class OverLimit(Refusal):
    """A bucket is empty. The request has changed nothing, and can wait for it."""

    def __init__(self, bucket: Bucket) -> None:
        super().__init__(Code.RATE_LIMITED, _REASONS.get(bucket.limit, _OVER_SHARE), bucket.limit)
        self.bucket = bucket


class Payer:
    """A player at an address. Each session has one, and so has each room, for its own work."""

    __slots__ = ("_accounts", "_admitted", "_clock", "_spent", "address", "asker", "player")

    def __init__(self, accounts: Accounts, address: str, player: str = "") -> None:
        self._accounts, self._clock = accounts, accounts.clock
        self.address = accounts.get("address", address)
        # Strangers wait in line as one, or each new connection would get a turn of its own.
        self.asker: Asker = self.address, player
        self.player = (
            accounts.get("player", player) if player else Account(accounts.limits, "player")
        )
        self._admitted: tuple[Bucket, ...] = ()  # the buckets that this request has waited for
        self._spent: tuple[Bucket, ...] = ()  # and those that it has taken a token from

    def identify(self, player: str) -> None:
        self.player, self.asker = self._accounts.get("player", player), (self.address, player)

    def close(self) -> None:
        self._accounts.keep(self.address)
        self._accounts.keep(self.player)

    # Shares of the event loop, the disk and the network

    def charge_cpu(self, us: float, size: int, now: float) -> None:
        """Charges a price, and more for the `size` in bytes of what was worked on."""
        us += size * _US_PER_BYTE
        self.address.cpu.charge(us, now)
        self.player.cpu.charge(us, now)

    def charge_disk(self, size: int, now: float) -> None:
        self.address.disk.charge(size, now)
        self.player.disk.charge(size, now)

    def charge_sending(self, size: int, now: float) -> None:
        self.address.sending.charge(size, now)
        self.player.sending.charge(size, now)

    def has_cpu(self, now: float) -> bool:
        return self.player.cpu.is_open(now) and self.address.cpu.is_open(now)

    def require_shares(self, writes: bool, now: float) -> None:
        player, address = self.player, self.address
        if writes:
            self._require(now, player.cpu, address.cpu, player.disk, address.disk)
        else:
            self._require(now, player.cpu, address.cpu)

    def require_sending(self) -> None:
        self._require(self._clock.now(), self.player.sending, self.address.sending)

    async def wait_for_shares(self, writes: bool = False) -> None:
        """Waits as long as it takes. That is for work that no request asked for."""
        disks = (self.player.disk, self.address.disk) if writes else ()
        for bucket in *disks, self.player.cpu, self.address.cpu:
            if not bucket.is_open(self._clock.now()):
                await bucket.wait(self.asker, self._clock)

    @contextmanager
    def bulk_read(self, is_timed: bool) -> Iterator[None]:
        """Charges the block to the one share that all bulk reads have between them."""
        reads, clock = self._accounts.bulk_reads, self._clock
        self._require(clock.now(), reads)
        reads.charge(_LEAST_READ_US, clock.now())
        if is_timed:
            self._accounts.reading_time.start()
        try:
            yield
        finally:
            us = min(self._accounts.reading_time.stop() * 1e6, _MOST_READ_US) if is_timed else 0
            reads.charge(max(0, us - _LEAST_READ_US), clock.now())

    # Limits a minute

    def spend(self, limit: str, room: str = "") -> None:
        """Takes one from the address's limit, or raises `OverLimit`. A refusal gives it back.

        With a `room`, the address has the limit anew in each room.
        """
        bucket = self.require(limit, room)
        bucket.charge(1, self._clock.now())
        self._spent += (bucket,)

    def require(self, limit: str, room: str = "") -> Bucket:
        self._require(self._clock.now(), bucket := self._bucket(self.address, limit, room))
        return bucket

    def charge(self, limit: str) -> None:
        """Takes one from the address's limit for good."""
        self._bucket(self.address, limit).charge(1, self._clock.now())

    def spend_own(self, limit: str) -> None:
        """Like `spend`, for a limit on one player. It refuses at once, since nobody shares it."""
        if not (bucket := self._bucket(self.player, limit)).spend(self._clock.now()):
            reason = _REASONS[limit].format(getattr(self._accounts.limits, limit))
            raise Refusal(Code.RATE_LIMITED, reason, limit)
        self._spent += (bucket,)

    def _bucket(self, account: Account, limit: str, room: str = "") -> Bucket:
        buckets, now = account.per_minute, self._clock.now()
        if limit + room not in buckets:
            if len(buckets) % _MANY_BUCKETS == 0:  # a full bucket is as good as none
                buckets = {key: each for key, each in buckets.items() if not each.is_full(now)}
            buckets[limit + room] = minute_bucket(self._accounts.limits, limit)
            account.per_minute = buckets
        return buckets[limit + room]

    # A request's attempts

    def _require(self, now: float, *buckets: Bucket) -> None:
        for bucket in buckets:
            if not bucket.is_open(now) and bucket not in self._admitted:
                raise OverLimit(bucket)

    def refund(self) -> None:
        """Gives back what an attempt that failed has taken from the limits a minute."""
        for bucket in self._spent:
            bucket.charge(-1, self._clock.now())
        self._spent = ()

    async def wait_out(self, over: OverLimit, until: float = inf) -> bool:
        """Waits until the request can be attempted again. Returns False if that takes too long."""
        self._admitted += (over.bucket,)
        return await over.bucket.wait(self.asker, self._clock, until)

    def end_request(self) -> None:
        self._admitted = self._spent = ()
