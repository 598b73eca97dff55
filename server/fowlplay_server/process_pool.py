"""Processes that run functions for this one.

`ProcessPoolExecutor` will not do: its workers outlive a killed parent, its semaphores are then
reported as leaked on stderr, and one dead worker fails every waiting job.
"""

import multiprocessing
import os
import signal
import sys
import traceback
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import TYPE_CHECKING, TypeVar, cast

if TYPE_CHECKING:
    if sys.platform == "win32":
        from multiprocessing.connection import PipeConnection as Connection
    else:
        from multiprocessing.connection import Connection

T = TypeVar("T")


class WorkerLost(Exception):
    """The process died or fell silent. The next job starts another."""


class JobFailed(Exception):
    """The job raised an exception. The text is its traceback."""


class ProcessPool:
    """At most `size` processes. Each starts when it is first needed, runs at low priority, and
    leaves Ctrl-C to its parent."""

    def __init__(self, name: str, size: int) -> None:
        self.size = size
        # Pipes cannot be awaited on every platform, so a thread waits on each busy worker.
        self.threads = ThreadPoolExecutor(size, thread_name_prefix=name)
        self._workers = [_Worker(name) for _ in range(size)]
        self._idle = self._workers.copy()  # a stack, so that light work keeps to one process

    def run(self, job: Callable[[], T], patience: float | None = None) -> T:
        """Only for `threads`, so that a worker is always idle. Job and answer are pickled."""
        worker = self._idle.pop()
        try:
            return worker.run(job, patience)
        finally:
            self._idle.append(worker)

    def close(self) -> None:
        """Ends the workers. Jobs in hand or waiting get `WorkerLost`."""
        for worker in self._workers:
            worker.retire()
        self.threads.shutdown()
        for worker in self._workers:
            worker.discard()


class _Worker:
    def __init__(self, name: str) -> None:
        self._name = name
        self._running: tuple[multiprocessing.process.BaseProcess, Connection] | None = None
        self._retired = False

    def run(self, job: Callable[[], T], patience: float | None) -> T:
        try:
            if not self._retired:
                self._running = self._running or _start(self._name)
            if self._retired or not self._running:  # again, as `retire` may have come meanwhile
                raise EOFError
            pipe = self._running[1]
            pipe.send(job)
            if not pipe.poll(patience):
                raise TimeoutError
            answer, failure = pipe.recv()
        except (OSError, EOFError) as error:
            self.discard()
            raise WorkerLost(repr(error)) from None
        if failure:
            raise JobFailed(failure)
        return cast(T, answer)

    def retire(self) -> None:
        """Fails the job in hand and all later ones. Any thread may call it."""
        self._retired = True
        if running := self._running:
            running[0].kill()

    def discard(self) -> None:
        """Ends the process and waits for it. Not while another thread is in `run`."""
        if running := self._running:
            self._running = None
            process, pipe = running
            process.kill()
            process.join()
            pipe.close()


def _start(name: str) -> "tuple[multiprocessing.process.BaseProcess, Connection]":
    context = multiprocessing.get_context("spawn")
    ours, theirs = context.Pipe()
    process = context.Process(target=_work, args=(theirs,), name=name, daemon=True)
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
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    _lower_priority()
    with suppress(EOFError, OSError):  # the pipe closes when the parent goes, however it goes
        while True:
            job = pipe.recv()
            try:
                outcome: tuple[object, str | None] = job(), None
            except Exception:
                outcome = None, traceback.format_exc()
            pipe.send(outcome)


def _lower_priority() -> None:
    if sys.platform == "win32":
        import ctypes

        this_process, below_normal = ctypes.c_void_p(-1), 0x4000
        ctypes.windll.kernel32.SetPriorityClass(this_process, below_normal)
    else:
        with suppress(OSError):
            os.nice(10)
