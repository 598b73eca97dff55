"""Thinking in other processes, so that no duel waits for another's computer."""

import asyncio
import logging
import multiprocessing
import os
import signal
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import TYPE_CHECKING

from fowlplay_protocol.duel import Level, TurnAction
from fowlplay_server.computer.levels import THINKING_TIME, choose
from fowlplay_server.duel import SavedGame

if TYPE_CHECKING:
    from multiprocessing.connection import Connection

log = logging.getLogger(__name__)

TURNS_PER_WORKER = 32  # thinking or waiting; any more are answered at a glance
STUCK_AFTER = 10.0  # seconds of silence, after which a worker counts as dead


class ThinkingPool:
    """At most `workers` processes, each started when it is first needed.

    `ProcessPoolExecutor` will not do: its workers outlive a killed parent, its semaphores are then
    reported as leaked on stderr, and one dead worker fails every waiting turn.
    """

    def __init__(self, workers: int | None = None) -> None:
        if workers is None:
            workers = max(1, min(4, (os.cpu_count() or 1) - 1))  # leave the server a core
        if workers < 1:
            raise ValueError(f"A pool needs at least one worker, not {workers}.")
        self._workers = [_Worker() for _ in range(workers)]
        self._idle = self._workers.copy()  # a stack, so that a quiet server keeps to one process
        # Pipes cannot be awaited on every platform, so a thread waits on each busy worker.
        self._threads = ThreadPoolExecutor(workers, thread_name_prefix="thinking")
        self._turns = 0
        self._closed = False

    async def choose(self, saved: SavedGame, level: Level, seed: int) -> TurnAction:
        if self._closed:
            raise RuntimeError("The thinking pool is closed.")
        if self._turns < TURNS_PER_WORKER * len(self._workers):
            self._turns += 1
            try:
                loop = asyncio.get_running_loop()
                action = await loop.run_in_executor(self._threads, self._ask, saved, level, seed)
            finally:
                self._turns -= 1
            if action is not None:
                return action
        return choose(saved, level, seed, seconds=0)  # about a millisecond

    def close(self) -> None:
        """Ends the workers. Turns that are still waiting are answered at a glance."""
        self._closed = True
        for worker in self._workers:
            worker.kill()
        self._threads.shutdown()
        for worker in self._workers:
            worker.discard()

    def _ask(self, saved: SavedGame, level: Level, seed: int) -> TurnAction | None:
        """Runs in a thread. There are as many workers as threads, so one is always idle."""
        if self._closed:
            return None
        # All the turns in the pool share the time that each would get alone.
        seconds = THINKING_TIME / max(1, self._turns / len(self._workers))
        worker = self._idle.pop()
        try:
            return worker.ask((saved, level, seed, seconds))
        except (OSError, EOFError) as error:
            if not self._closed:
                log.info("A thinking process was lost and will be replaced: %r", error)
            worker.discard()
            return None
        finally:
            self._idle.append(worker)


class _Worker:
    def __init__(self) -> None:
        self._running: tuple[multiprocessing.process.BaseProcess, Connection] | None = None

    def ask(self, question: tuple[SavedGame, Level, int, float]) -> TurnAction | None:
        _, pipe = self._running = self._running or _start()
        pipe.send(question)
        if not pipe.poll(STUCK_AFTER):
            raise TimeoutError
        answer: TurnAction | None = pipe.recv()
        return answer

    def kill(self) -> None:
        if running := self._running:
            running[0].kill()

    def discard(self) -> None:
        if running := self._running:
            self._running = None
            process, pipe = running
            process.kill()
            process.join()
            pipe.close()


def _start() -> "tuple[multiprocessing.process.BaseProcess, Connection]":
    context = multiprocessing.get_context("spawn")
    ours, theirs = context.Pipe()
    process = context.Process(target=_work, args=(theirs,), name="thinking", daemon=True)
    with theirs:
        if sys.platform != "win32":
            # A child inherits this thread's mask, so Ctrl-C cannot catch it still importing.
            # Starting the tracker unblocks the signal, so that has to come first.
            from multiprocessing import resource_tracker

            resource_tracker.ensure_running()
            signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
        process.start()
    return process, ours


def _work(pipe: "Connection") -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the server's to handle
    _lower_priority()
    with suppress(EOFError, OSError):  # the pipe closes when the server goes, however it goes
        while True:
            saved, level, seed, seconds = pipe.recv()
            try:
                action = choose(saved, level, seed, seconds=seconds)
            except Exception:
                action = None  # the server then thinks for itself, and meets the error there
            pipe.send(action)


def _lower_priority() -> None:
    if sys.platform == "win32":
        import ctypes

        this_process, below_normal = ctypes.c_void_p(-1), 0x4000
        ctypes.windll.kernel32.SetPriorityClass(this_process, below_normal)
    else:
        with suppress(OSError):
            os.nice(10)
