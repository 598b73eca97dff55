"""The queue for a pool's workers, in which whoever has used them least goes first."""

import asyncio
from collections import deque
from collections.abc import Callable
from functools import partial
from typing import TypeVar

from fowlplay_server.clock import Clock
from fowlplay_server.fairness.accounts import Account
from fowlplay_server.fairness.payer import Payer
from fowlplay_server.workers.process_pool import ProcessPool, WorkerLost

T = TypeVar("T")

JOB_TIMEOUT = 10.0  # seconds of silence, after which a worker counts as dead

_Tickets = deque[asyncio.Future[float]]


class WorkerQueue:
    """Gives a free worker to the least-used address, and there to the least-used player."""

    def __init__(self, name: str, size: int) -> None:
        self.pool = ProcessPool(name, size)
        self._name, self._free = name, size
        self._clock = Clock()  # until a payer brings the one by which accounts fade
        self._waiting: dict[Account | None, dict[Account | None, _Tickets]] = {}

    async def acquire(self, payer: Payer | None) -> float:
        """Waits for a worker, which the caller has to pass on by `run` or `release`.

        Returns the share of its usual time that the job should take, so that the queue moves.
        """
        address, player = (payer.address, payer.player) if payer else (None, None)
        self._clock = payer.clock if payer else self._clock
        ticket: asyncio.Future[float] = asyncio.get_running_loop().create_future()
        self._waiting.setdefault(address, {}).setdefault(player, deque()).append(ticket)
        self._admit()
        try:
            return await ticket
        except asyncio.CancelledError:
            if not ticket.cancelled():
                self.release()
            raise

    def release(self) -> None:
        self._free += 1
        self._admit()

    async def run(self, job: Callable[[], T], payer: Payer | None) -> T:
        """Runs the job on the acquired worker. It is paid for even if the caller is cancelled."""
        pool, loop, began = self.pool, asyncio.get_running_loop(), self._clock.now()
        if pool.closed:
            self.release()
            raise WorkerLost("The pool is closed.")
        running = loop.run_in_executor(pool.threads, pool.run, job, JOB_TIMEOUT)
        running.add_done_callback(partial(self._finish, payer, began))
        return await asyncio.shield(running)

    def _finish(self, payer: Payer | None, began: float, _: object) -> None:
        now = self._clock.now()
        for account in (payer.address, payer.player) if payer else ():
            account.add_usage(self._name, now - began, now)
        # A pass later, so that the caller has the result before the next job starts.
        asyncio.get_running_loop().call_soon(self.release)

    def _admit(self) -> None:
        def usage(account: Account | None) -> float:
            return account.usage(self._name, now) if account else 0

        now, addresses = self._clock.now(), self._waiting
        while self._free and addresses:
            players = addresses[address := min(addresses, key=usage)]
            tickets = players[player := min(players, key=usage)]
            # Time is divided by address, then by player, then by job. One rival is left out at
            # each of the first two levels, so that a lone hog costs the others no thinking time.
            parts = max(1, len(addresses) - 1) * max(1, len(players) - 1) * len(tickets)
            if not (ticket := tickets.popleft()).cancelled():
                ticket.set_result(min(1, self.pool.size / parts))
                self._free -= 1
            if not tickets:
                del players[player]
            if not players:
                del addresses[address]
