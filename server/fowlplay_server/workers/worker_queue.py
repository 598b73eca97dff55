"""The queue for a pool's workers, which takes turns among those who ask."""

import asyncio
from collections.abc import Callable
from typing import TypeVar

from fowlplay_server.fairness.payer import Payer
from fowlplay_server.fairness.queue import FairQueue
from fowlplay_server.workers.process_pool import ProcessPool, WorkerLost

T = TypeVar("T")

JOB_TIMEOUT = 10.0  # seconds of silence, after which a worker counts as dead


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
        ticket = self._queue.join(payer.asker if payer else (None, None))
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

    async def run(self, job: Callable[[], T]) -> T:
        """Runs the job on the acquired worker, which stays busy even if the caller is cancelled."""
        pool, loop = self.pool, asyncio.get_running_loop()
        if pool.closed:
            self.release()
            raise WorkerLost("The pool is closed.")
        running = loop.run_in_executor(pool.threads, pool.run, job, JOB_TIMEOUT)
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
