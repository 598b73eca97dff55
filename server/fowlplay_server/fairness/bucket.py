"""A token bucket with a priority queue of those who wait for it."""

import asyncio
import heapq
from functools import cache
from itertools import count
from math import inf

from fowlplay_server.clock import Clock

_ROUNDING = 1e-9
_TIMER_RESOLUTION = 0.001
_arrivals = count()


@cache  # so that the buckets of one kind share two floats
def _seconds(burst: float, per_second: float) -> tuple[float, float]:
    """Returns how long one token takes to come, and how long all of them take."""
    return 1 / per_second, burst / per_second


class Bucket:
    """Holds up to `burst` tokens, and refills at `per_second`.

    It is charged afterwards, when the cost is known, so it can go into debt.
    """

    __slots__ = ("_clock", "_empty_at", "_refill_seconds", "_token_seconds", "_waiting")

    def __init__(self, clock: Clock, burst: float, per_second: float) -> None:
        self._clock = clock
        self._token_seconds, self._refill_seconds = _seconds(burst, per_second)
        self._empty_at = -inf  # when it would have had no tokens. In debt, that is in the future.
        self._waiting: list[tuple[float, int, asyncio.Future[bool]]] | None = None

    def charge(self, tokens: float, now: float) -> None:
        """Takes tokens out, or puts them back if the number is negative."""
        full = now - self._refill_seconds
        since = self._empty_at if self._empty_at > full else full
        self._empty_at = since + tokens * self._token_seconds

    def seconds_to_token(self, now: float) -> float:
        return self._empty_at + self._token_seconds - _ROUNDING - now

    def is_open(self, now: float) -> bool:
        """Says whether it has a token, and nobody is waiting for one."""
        return self._waiting is None and self._empty_at + self._token_seconds - _ROUNDING <= now

    def is_full(self, now: float) -> bool:
        return self._waiting is None and self._empty_at + self._refill_seconds <= now

    def spend(self, now: float) -> bool:
        """Takes one token, if it is open."""
        if is_open := self.is_open(now):
            self.charge(1, now)
        return is_open

    async def wait(self, rank: float, seconds: float) -> bool:
        """Waits for a token, behind those of a lower rank. Returns False if none comes in time."""
        clock, loop = self._clock, asyncio.get_running_loop()
        if self.seconds_to_token(now := clock.now()) > seconds:
            return False
        if self._waiting is None:
            self._waiting = []
            loop.call_soon(self._admit_next)
        turn: asyncio.Future[bool] = loop.create_future()
        heapq.heappush(self._waiting, (rank, next(_arrivals), turn))
        if seconds == inf:
            return await turn
        timer = clock.call_at(
            now + seconds, lambda: None if turn.done() else turn.set_result(False)
        )
        try:
            return await turn
        finally:
            timer.cancel()

    def _admit_next(self) -> None:
        """Lets them in one at a time, so that each has been charged before the next."""
        waiting, now = self._waiting, self._clock.now()
        while waiting and waiting[0][2].done():
            heapq.heappop(waiting)
        if not waiting:
            self._waiting = None
        elif (seconds := self.seconds_to_token(now)) > 0:
            self._clock.call_at(now + max(seconds, _TIMER_RESOLUTION), self._admit_next)
        else:
            heapq.heappop(waiting)[2].set_result(True)
            loop = asyncio.get_running_loop()  # a room's timer takes one more pass, for its task
            loop.call_soon(loop.call_soon, self._admit_next)
