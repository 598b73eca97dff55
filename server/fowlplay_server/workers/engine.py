"""Runs the computer's turns, the coach's analyses and exports in other processes."""

import asyncio
import hashlib
import logging
import os
import pickle
from collections import OrderedDict, defaultdict, deque
from collections.abc import Callable
from functools import partial
from importlib import import_module
from itertools import chain
from typing import Literal, Protocol, TypeVar, cast

from fowlplay_protocol.errors import Code, Refusal
from fowlplay_server.fairness.payer import Payer
from fowlplay_server.workers.code_jobs import MOST_ROOMS, Attached
from fowlplay_server.workers.process_pool import JobFailed, WorkerLost
from fowlplay_server.workers.worker_queue import JOB_TIMEOUT, CodeQueue, WorkerQueue

log = logging.getLogger(__name__)

T = TypeVar("T")

Lane = Literal["referee", "bots", "trials"]
"""Each has workers of its own, so that a breed's hooks, which a locked room waits for, go first."""

ANALYSIS_WAIT_SECONDS = 15  # with the job's own time, less than a forwarded request is given
_KEPT_ANALYSES = 512


class Engine(Protocol):
    """Runs jobs that take a lot of CPU time. Tests replace it with a scripted one."""

    async def choose(self, job: Callable[[float], T], payer: Payer | None) -> T:
        """Runs a room's `WorkerJob`. There is always an answer, however busy it is."""

    async def analyse(self, job: Callable[[], T], payer: Payer | None) -> T:
        """Runs a job that a player asked for, or refuses if no worker comes free in time.

        Equal jobs may share one result.
        """

    async def build_file(self, job: Callable[[], T], payer: Payer | None) -> T:
        """Like `analyse`, for a job whose result is too large to keep."""

    async def run_code(
        self, job: Attached, lane: Lane, payer: Payer | None, author: str | None
    ) -> object:
        """Runs users' code, which waits for its author's share. It may raise `WorkerLost`."""

    def forget(self, room: str) -> None:
        """Frees the sandboxes that are kept for a room."""

    def warm_up(self, job: Callable[[], object]) -> None:
        """Starts the workers for users' code with this job, so that the first real one is quick."""

    def start_worker(self, module: str) -> None:
        """Has a worker for turns import a game, so that the computer's first reply is quick."""


class PoolEngine:
    """An `Engine` with at most `workers` processes for turns, and half as many for analyses.

    Files have one more. Each kind has its own queue, so that no turn ever waits behind a review.
    """

    def __init__(self, workers: int | None = None) -> None:
        if workers is None:
            workers = max(1, min(4, (os.cpu_count() or 1) - 1))  # leave the server a core
        if workers < 1:
            raise ValueError(f"A pool needs at least one worker, not {workers}.")
        self._turns = WorkerQueue("computer", workers)
        self._analyses = WorkerQueue("coach", max(1, workers // 2))
        self._files = WorkerQueue("files", 1)
        sandboxes = max(2, workers)  # so that one long turn does not hold up all the others
        self._lanes: dict[Lane, list[CodeQueue]] = {
            "referee": [CodeQueue("referee", 1)],
            "bots": [CodeQueue("bots", 1) for _ in range(sandboxes)],
            "trials": [CodeQueue("trials", sandboxes)],
        }
        self._ended: dict[CodeQueue, deque[str]] = defaultdict(lambda: deque(maxlen=MOST_ROOMS))
        self._is_warm = False
        self._results: OrderedDict[bytes, object] = OrderedDict()  # by the job's hash

    async def choose(self, job: Callable[[float], T], payer: Payer | None) -> T:
        if self._turns.pool.closed:
            raise RuntimeError("The engine is closed.")
        share = await self._turns.acquire(payer)
        try:
            return await self._turns.run(partial(job, share))
        except WorkerLost as error:
            self._log_loss(error)
        except JobFailed:
            pass  # running the job below raises the error in this process
        return job(0)

    async def analyse(self, job: Callable[[], T], payer: Payer | None) -> T:
        key = hashlib.sha256(pickle.dumps(job)).digest()
        if key not in self._results:
            try:
                await self._work_out(key, job, payer)
            except (TimeoutError, WorkerLost) as error:
                if isinstance(error, WorkerLost):
                    self._log_loss(error)
                reason = "The coach is busy. Try again in a moment."
                raise Refusal(Code.UNAVAILABLE, reason) from None
        return cast(T, self._results[key])

    async def build_file(self, job: Callable[[], T], payer: Payer | None) -> T:
        try:
            async with asyncio.timeout(ANALYSIS_WAIT_SECONDS):
                await self._files.acquire(payer)
            return await self._files.run(job)
        except (TimeoutError, WorkerLost):
            reason = "The server is too busy to make that file. Try again in a moment."
            raise Refusal(Code.UNAVAILABLE, reason) from None

    async def run_code(
        self, job: Attached, lane: Lane, payer: Payer | None, author: str | None
    ) -> object:
        queue = self._queue_for(job.room, lane)
        job = job._replace(ended=list(self._ended.pop(queue, ())))
        address, player = payer.asker if payer else (None, None)
        return await queue.run_for((address, author or player), job.__call__)

    def forget(self, room: str) -> None:
        for lane in "referee", "bots":
            self._ended[self._queue_for(room, lane)].append(room)

    def warm_up(self, job: Callable[[], object]) -> None:
        if not self._is_warm:
            self._is_warm = True
            for queue in chain(*self._lanes.values()):
                queue.pool.threads.submit(queue.pool.run, job, JOB_TIMEOUT)

    def start_worker(self, module: str) -> None:
        pool = self._turns.pool
        pool.threads.submit(pool.run, partial(_load, module), JOB_TIMEOUT)

    def _queue_for(self, room: str | None, lane: Lane) -> CodeQueue:
        return self._lanes[lane][hash(room) % len(self._lanes[lane])]

    def close(self) -> None:
        """Ends the workers. Turns that are still waiting get an instant answer."""
        for queue in self._turns, self._analyses, self._files, *chain(*self._lanes.values()):
            queue.pool.close()

    async def _work_out(self, key: bytes, job: Callable[[], object], payer: Payer | None) -> None:
        """Each asker of a job queues by themselves, so that none has to wait in a hog's place."""
        async with asyncio.timeout(ANALYSIS_WAIT_SECONDS):
            await self._analyses.acquire(payer)
        if key in self._results:
            self._analyses.release()
            return
        self._results[key] = await self._analyses.run(job)
        if len(self._results) > _KEPT_ANALYSES:
            self._results.popitem(last=False)

    def _log_loss(self, error: WorkerLost) -> None:
        if not self._turns.pool.closed:
            log.info("A worker process was lost and will be replaced: %s", error)


def _load(module: str) -> None:
    import_module(module)  # and does not return it, since a module cannot be pickled
