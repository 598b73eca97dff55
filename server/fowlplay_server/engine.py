"""Runs the computer's turns and the coach's analyses in other processes, so no room waits."""

import asyncio
import logging
import os
from collections.abc import Callable
from functools import partial
from typing import Protocol, TypeVar

from fowlplay_protocol.errors import Code, Refusal
from fowlplay_server.fairness.payer import Payer
from fowlplay_server.process_pool import JobFailed, ProcessPool, WorkerLost

log = logging.getLogger(__name__)

T = TypeVar("T")

TURNS_PER_WORKER = 32  # running or waiting; any more get an instant answer in this process
ANALYSES_PER_WORKER = 3  # running or waiting; any more are refused
JOB_TIMEOUT = 10.0  # seconds of silence, after which a worker counts as dead


class Engine(Protocol):
    """Runs jobs that take a lot of CPU time. Tests replace it with a scripted one."""

    async def choose(self, job: Callable[[float], T], payer: Payer | None) -> T:
        """Runs a room's `ComputerJob`. There is always an answer, however busy it is."""

    async def analyse(self, job: Callable[[], T], payer: Payer | None) -> T:
        """Runs a job that a player asked for, or refuses at once if it is busy."""


class PoolEngine:
    """An `Engine` with at most `workers` processes for turns, and half as many for analyses.

    The two have separate queues, so that no turn ever waits behind a review.
    """

    def __init__(self, workers: int | None = None) -> None:
        if workers is None:
            workers = max(1, min(4, (os.cpu_count() or 1) - 1))  # leave the server a core
        if workers < 1:
            raise ValueError(f"A pool needs at least one worker, not {workers}.")
        self._turn_pool = ProcessPool("computer", workers)
        self._analysis_pool = ProcessPool("coach", max(1, workers // 2))
        self._turns = self._analyses = 0

    async def choose(self, job: Callable[[float], T], payer: Payer | None) -> T:
        if self._turn_pool.closed:
            raise RuntimeError("The engine is closed.")
        if self._turns < TURNS_PER_WORKER * self._turn_pool.size:
            self._turns += 1
            try:
                loop, threads = asyncio.get_running_loop(), self._turn_pool.threads
                return await loop.run_in_executor(threads, self._run_turn, job)
            except WorkerLost as error:
                self._log_loss(error)
            except JobFailed:
                pass  # running the job below raises the error in this process
            finally:
                self._turns -= 1
        return job(0)

    async def analyse(self, job: Callable[[], T], payer: Payer | None) -> T:
        busy = Refusal(Code.UNAVAILABLE, "The coach is busy. Try again in a moment.")
        if (
            self._turn_pool.closed
            or self._analyses >= ANALYSES_PER_WORKER * self._analysis_pool.size
            or 2 * self._turns >= TURNS_PER_WORKER * self._turn_pool.size
        ):
            raise busy
        self._analyses += 1
        try:
            loop, pool = asyncio.get_running_loop(), self._analysis_pool
            return await loop.run_in_executor(pool.threads, pool.run, job, JOB_TIMEOUT)
        except WorkerLost as error:
            self._log_loss(error)
            raise busy from None
        finally:
            self._analyses -= 1

    def close(self) -> None:
        """Ends the workers. Turns that are still waiting get an instant answer."""
        self._turn_pool.close()
        self._analysis_pool.close()

    def _run_turn(self, job: Callable[[float], T]) -> T:
        """Runs a turn from a pool thread. The more turns wait, the smaller its share of time."""
        share = 1 / max(1, self._turns / self._turn_pool.size)
        return self._turn_pool.run(partial(job, share), JOB_TIMEOUT)

    def _log_loss(self, error: WorkerLost) -> None:
        if not self._turn_pool.closed:
            log.info("A worker process was lost and will be replaced: %s", error)
