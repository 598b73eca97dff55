"""The queue for a pool's workers, which takes turns among those who ask."""

import asyncio
import time
from collections.abc import Callable
from typing import TypeVar

from fowlplay_server.fairness.payer import Payer
from fowlplay_server.fairness.queue import Asker, FairQueue
from fowlplay_server.workers.process_pool import ProcessPool, WorkerLost

T = TypeVar("T")

JOB_TIMEOUT = 10.0  # seconds of silence, after which a worker counts as dead
_CODE_TIMEOUT = 120.0  # users' code is limited by fuel, however crowded the machine is
_TURN_SECONDS = 0.02


class WorkerQueue:
    """Gives out a pool's free workers, and shortens the jobs of whoever has many waiting."""

    def __init__(self, name: str, size: int) -> None:
        self.pool = ProcessPool(name, size)
        self._free = size
        self._queue: FairQueue[float] = FairQueue()

    async def acquire(self, payer: Payer | None) -> float:
        """Waits for a worker, which the caller has to pass on by `run` or `release`.

        Returns the share of its usual time that the job should take, so that the queue moves.
        """
        return await self._wait(payer.asker if payer else (None, None))

    async def _wait(self, asker: Asker) -> float:
        ticket = self._queue.join(asker)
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

    async def run(self, job: Callable[[], T], timeout: float | None = None) -> T:
        """Runs the job on the acquired worker, which stays busy even if the caller is cancelled."""
        pool, loop = self.pool, asyncio.get_running_loop()
        if pool.closed:
            self.release()
            raise WorkerLost("The pool is closed.")
        running = loop.run_in_executor(pool.threads, pool.run, job, timeout or JOB_TIMEOUT)
        # A pass later, so that the caller has the result before the next job starts.
        running.add_done_callback(lambda _: loop.call_soon(self.release))
        return await asyncio.shield(running)

    def _admit(self) -> None:
        while self._free:
            share = min(1, self.pool.size / self._queue.crowding())
            if (ticket := self._queue.pop()) is None:
                return
            ticket.set_result(share)
            self._free -= 1


class CodeQueue(WorkerQueue):
    """A queue for users' code, which shares out time: an author sits out turns for a long job."""

    async def run_for(self, asker: Asker, job: Callable[[], T]) -> T:
        await self._wait(asker)
        began = time.monotonic()
        try:
            return await self.run(job, _CODE_TIMEOUT)
        finally:
            self._queue.pass_over(asker, min(100, int((time.monotonic() - began) / _TURN_SECONDS)))
