"""Runs the computer's turns and the coach's analyses in other processes, so no room waits."""

import asyncio
import logging
import os
from collections.abc import Callable
from functools import partial
from typing import Protocol, TypeVar

from fowlplay_protocol.errors import Code, Refusal
from fowlplay_server.process_pool import JobFailed, ProcessPool, WorkerLost

log = logging.getLogger(__name__)

T = TypeVar("T")

TURNS_PER_WORKER = 32  # thinking or waiting; any more are answered without thinking
ANALYSES_PER_WORKER = 3  # running or waiting; any more are refused
STUCK_AFTER = 10.0  # seconds of silence, after which a worker counts as dead


class Engine(Protocol):
    """Where heavy thinking is done. Tests put a scripted one in its place."""

    async def choose(self, job: Callable[[float], T]) -> T:
        """Runs a room's `ComputerJob`. There is always an answer, however busy it is."""

    async def analyse(self, job: Callable[[], T]) -> T:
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
        self._players = ProcessPool("thinking", workers)
        self._coaches = ProcessPool("coaching", max(1, workers // 2))
        self._turns = self._analyses = 0
        self._closed = False

    async def choose(self, job: Callable[[float], T]) -> T:
        if self._closed:
            raise RuntimeError("The thinking pool is closed.")
        if self._turns < TURNS_PER_WORKER * self._players.size:
            self._turns += 1
            try:
                loop, threads = asyncio.get_running_loop(), self._players.threads
                return await loop.run_in_executor(threads, self._think, job)
            except WorkerLost as error:
                self._note_loss(error)
            except JobFailed:
                pass  # the server then thinks for itself, and meets the error there
            finally:
                self._turns -= 1
        return job(0)

    async def analyse(self, job: Callable[[], T]) -> T:
        busy = Refusal(Code.UNAVAILABLE, "The coach is busy. Try again in a moment.")
        if (
            self._closed
            or self._analyses >= ANALYSES_PER_WORKER * self._coaches.size
            or 2 * self._turns >= TURNS_PER_WORKER * self._players.size
        ):
            raise busy
        self._analyses += 1
        try:
            loop, pool = asyncio.get_running_loop(), self._coaches
            return await loop.run_in_executor(pool.threads, pool.run, job, STUCK_AFTER)
        except WorkerLost as error:
            self._note_loss(error)
            raise busy from None
        finally:
            self._analyses -= 1

    def close(self) -> None:
        """Ends the workers. Turns that are still waiting are answered without thinking."""
        self._closed = True
        self._players.close()
        self._coaches.close()

    def _think(self, job: Callable[[float], T]) -> T:
        """Runs in a thread. All the turns in the pool share the time that each would get alone."""
        share = 1 / max(1, self._turns / self._players.size)
        return self._players.run(partial(job, share), STUCK_AFTER)

    def _note_loss(self, error: WorkerLost) -> None:
        if not self._closed:
            log.info("A thinking process was lost and will be replaced: %s", error)
