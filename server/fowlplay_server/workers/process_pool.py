"""A pool of worker processes that run functions for this process.

`ProcessPoolExecutor` will not do: its workers outlive a killed parent, its semaphores are then
reported as leaked on stderr, and one dead worker fails every waiting job. `loky` and `pebble` each
share some of these faults, and `anyio.to_process` discards what a job prints.
"""

import multiprocessing
import os
import signal
import sys
import threading
import traceback
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from multiprocessing import resource_tracker
from typing import TypeVar, cast

if sys.platform == "win32":
    import ctypes
    from multiprocessing.connection import PipeConnection as Connection
else:
    from multiprocessing.connection import Connection

T = TypeVar("T")

SET_UP: list[Callable[[], object]] = []
"""Each worker of every pool runs these once, before its next job. Only ever append to it."""


class WorkerLost(Exception):
    """The worker died or timed out. The next job starts another."""

    @property
    def timed_out(self) -> bool:
        return isinstance(self.__context__, TimeoutError)


class JobFailed(Exception):
    """The job raised an exception. The text is its traceback."""


class ProcessPool:
    """At most `size` workers, which start when needed, have low priority and ignore Ctrl-C."""

    def __init__(self, name: str, size: int) -> None:
        self._name, self.size = name, size
        # Pipes cannot be awaited on every platform, so a thread waits on each busy worker.
        self.threads = ThreadPoolExecutor(size, thread_name_prefix=name)
        self.closed = False
        self._lock = threading.Lock()
        self._workers: set[_Worker] = set()
        self._idle: list[_Worker] = []  # a stack, so that light work keeps to one process

    def run(self, job: Callable[[], T], timeout: float | None = None) -> T:
        """Runs a picklable job. Call it only in `threads`, which limit the number of workers."""
        worker = None
        try:
            with self._lock:
                if self.closed:
                    raise WorkerLost("The pool is closed.")
                worker = self._idle.pop() if self._idle else _Worker(self._name)
                self._workers.add(worker)
            set_up = SET_UP[worker.set_up_count :]
            worker.set_up_count += len(set_up)
            worker.pipe.send((set_up, job))
            if not worker.pipe.poll(timeout):
                raise TimeoutError
            answer, failure = worker.pipe.recv()
        except (OSError, EOFError) as error:
            if worker:
                with self._lock:
                    self._workers.remove(worker)
                worker.stop()
                worker = None
            raise WorkerLost(repr(error)) from None
        finally:
            if worker:
                self._idle.append(worker)
        if failure:
            raise JobFailed(failure)
        return cast(T, answer)

    def close(self) -> None:
        """Ends the workers. Jobs that are running or waiting get `WorkerLost`."""
        with self._lock:
            self.closed = True
            for worker in self._workers:
                worker.process.kill()
        self.threads.shutdown()
        for worker in self._workers:
            worker.stop()


class _Worker:
    def __init__(self, name: str) -> None:
        context = multiprocessing.get_context("spawn")
        self.set_up_count = 0
        self.pipe, theirs = context.Pipe()
        self.process = context.Process(target=_work, args=(theirs,), name=name, daemon=True)
        with theirs:
            if sys.platform != "win32":
                # A child inherits this thread's signal mask, so Ctrl-C cannot interrupt its
                # imports. Starting the tracker unblocks the signal, so that has to come first.
                resource_tracker.ensure_running()
                signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
            self.process.start()

    def stop(self) -> None:
        self.process.kill()
        self.process.join()
        self.pipe.close()


def _work(pipe: "Connection") -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if sys.platform == "win32":
        this_process, below_normal = ctypes.c_void_p(-1), 0x4000
        ctypes.windll.kernel32.SetPriorityClass(this_process, below_normal)
    else:
        with suppress(OSError):
            os.nice(10)
    with suppress(EOFError, OSError):  # the pipe closes when the parent ends, even if it is killed
        while True:
            set_up, job = pipe.recv()
            try:
                for step in set_up:
                    step()
                outcome: tuple[object, str | None] = job(), None
            except Exception:
                outcome = None, traceback.format_exc()
            pipe.send(outcome)
