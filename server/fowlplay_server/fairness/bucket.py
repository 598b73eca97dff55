"""A token bucket, with a queue of those who wait for it."""

import asyncio
from functools import cache
from math import inf

from fowlplay_server.clock import Clock
from fowlplay_server.fairness.queue import Asker, FairQueue

_ROUNDING = 1e-9
_TIMER_RESOLUTION = 0.001


@cache  # so that the buckets of one kind share two floats
def _seconds(burst: float, per_second: float) -> tuple[float, float]:
    """Returns how long one token takes to come, and how long all of them take."""
    return 1 / per_second, burst / per_second


class Bucket:
    """Holds up to `burst` tokens, and refills at `per_second`. `limit` names it in refusals.

    It is charged afterwards, when the cost is known, so it can go into debt.
    """

    __slots__ = ("_empty_at", "_queue", "_refill_seconds", "_token_seconds", "limit")

    def __init__(self, limit: str, burst: float, per_second: float) -> None:
        self.limit = limit
        self._token_seconds, self._refill_seconds = _seconds(burst, per_second)
        self._empty_at = -inf  # when it would have had no tokens. In debt, that is in the future.
        self._queue: FairQueue[bool] | None = None

    def charge(self, tokens: float, now: float) -> None:
        """Takes tokens out, or puts them back if the number is negative."""
        full = now - self._refill_seconds
        since = self._empty_at if self._empty_at > full else full
        self._empty_at = since + tokens * self._token_seconds

    def is_open(self, now: float) -> bool:
        """Says whether it has a token, and nobody is waiting for one."""
        return self._queue is None and self._empty_at + self._token_seconds - _ROUNDING <= now

    def is_full(self, now: float) -> bool:
        return self._queue is None and self._empty_at + self._refill_seconds <= now

    def spend(self, now: float) -> bool:
        """Takes one token if there is one. It is for buckets that nobody waits for."""
        full = now - self._refill_seconds
        empty_at = (self._empty_at if self._empty_at > full else full) + self._token_seconds
        if has_token := empty_at - _ROUNDING <= now:
            self._empty_at = empty_at
        return has_token

    async def wait(self, asker: Asker, clock: Clock, until: float = inf) -> bool:
        """Waits for a token and for the asker's turn. Returns False if they do not come in time."""
        if self._empty_at + self._token_seconds > until:
            return False
        if self._queue is None:
            self._queue = FairQueue()
            asyncio.get_running_loop().call_soon(self._admit_next, clock)
        ticket = self._queue.join(asker)
        if until == inf:
            return await ticket
        timer = clock.call_at(until, lambda: None if ticket.done() else ticket.set_result(False))
        try:
            return await ticket
        finally:
            timer.cancel()

    def _admit_next(self, clock: Clock) -> None:
        """Lets them in one at a time, so that each has been charged before the next."""
        now = clock.now()
        if (seconds := self._empty_at + self._token_seconds - _ROUNDING - now) > 0:
            clock.call_at(now + max(seconds, _TIMER_RESOLUTION), lambda: self._admit_next(clock))
        elif self._queue and (ticket := self._queue.pop()):
            ticket.add_done_callback(lambda _: self._admit_next(clock))  # after its waiter has run
            ticket.set_result(True)
        else:
            self._queue = None
