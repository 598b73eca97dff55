"""Puts all the writes of one pass of the event loop into one transaction."""

import asyncio
import sqlite3
import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import Executor
from contextlib import suppress
from typing import Any, NamedTuple, TypeVar

from fowlplay_server.storage.store import StorageError, WriteStats

T = TypeVar("T")
_Write = tuple[Callable[[], Any], asyncio.Future[Any]]

_RETRY_SECONDS = 0.001
_QUICK_SECONDS = 0.002
_FEW_WRITES = 2
_STUCK_SECONDS = 3  # for which another process may hold the write lock and commit nothing


class _Blocked(NamedTuple):
    """A wait for the write lock. SQLite's `data_version` changes when another process commits."""

    data_version: int | None
    since: float


class GroupCommit:
    """Shares one commit among many writes, because a commit costs far more than a row.

    While the drive is slow or the server is busy, it commits in the `thread`, so that the loop does
    not wait. A quick commit of a few writes is done on the loop, since handing it over would cost
    as much as a whole turn.

    While another process has the write lock, it tries again every millisecond. SQLite's own waiting
    would block the loop, and backs off to ten tries a second, which miss the short gaps between a
    busy server's commits.
    """

    def __init__(self, db: sqlite3.Connection, stats: WriteStats, thread: Executor | None) -> None:
        self._db, self._stats, self._thread = db, stats, thread
        self._waiting: list[_Write] = []
        self._to_retry: deque[_Write] = deque()  # each in a transaction of its own
        self._is_active = False  # whether a transaction is planned or under way
        self._began = 0.0
        self._was_quick = False  # the last commit
        self._returned: asyncio.Event | None = None  # while the thread has the connection
        self._blocked: _Blocked | None = None

    def write(self, job: Callable[[], T]) -> asyncio.Future[T]:
        """Runs `job` in the next transaction. The future is done once that has committed."""
        loop = asyncio.get_running_loop()
        if not self._is_active:
            self._is_active = True
            loop.call_soon(self._transact)
        self._waiting.append((job, future := loop.create_future()))
        return future

    async def wait_for_connection(self) -> None:
        """Waits until the connection is free. It stays so until the caller's next `await`."""
        while self._returned:
            await self._returned.wait()

    def _transact(self) -> None:
        self._began = time.perf_counter()
        try:
            self._db.execute("BEGIN IMMEDIATE")
        except sqlite3.Error as error:
            if self._is_worth_waiting(error):
                asyncio.get_running_loop().call_later(_RETRY_SECONDS, self._transact)
            else:
                self._finish(self._take_batch(), error)
            return
        batch = self._take_batch()
        try:
            results = [job() for job, _ in batch]
            if self._thread and (len(batch) > _FEW_WRITES or not self._was_quick):
                commit = self._thread.submit(self._commit)
                asyncio.wrap_future(commit).add_done_callback(
                    lambda commit: self._finish(batch, commit.exception() or results)
                )
                self._returned = asyncio.Event()
                return
            self._commit()
        except Exception as error:  # every caller needs an answer, whatever failed
            self._finish(batch, error)
        else:
            self._finish(batch, results)

    def _commit(self) -> None:
        began = time.perf_counter()
        self._db.execute("COMMIT")
        self._was_quick = time.perf_counter() - began < _QUICK_SECONDS

    def _is_worth_waiting(self, error: sqlite3.Error) -> bool:
        """Says whether the error is the write lock, held by a process that is not stuck."""
        if not getattr(error, "sqlite_errorname", "").startswith("SQLITE_BUSY"):
            return False
        version = None
        with suppress(sqlite3.Error):  # the other process may be keeping readers out too
            (version,) = self._db.execute("PRAGMA data_version").fetchone()
        if self._blocked is None or self._blocked.data_version != version:
            self._blocked = _Blocked(version, self._began)
        return self._began - self._blocked.since < _STUCK_SECONDS

    def _take_batch(self) -> list[_Write]:
        self._blocked = None
        if self._to_retry:
            return [self._to_retry.popleft()]
        batch, self._waiting = self._waiting, []
        return batch

    def _finish(self, batch: list[_Write], outcome: list[Any] | BaseException) -> None:
        """Answers the writers and wakes the readers. Both run before the next transaction."""
        if isinstance(outcome, list):
            self._stats.commits += 1
            for (_, future), result in zip(batch, outcome, strict=True):
                if not future.done():
                    future.set_result(result)
        else:
            self._fail(batch, outcome)
        self._stats.commit_seconds += time.perf_counter() - self._began
        if self._returned:
            self._returned.set()
            self._returned = None
        self._is_active = bool(self._waiting or self._to_retry)
        if self._is_active:
            asyncio.get_running_loop().call_soon(self._transact)

    def _fail(self, batch: list[_Write], error: BaseException) -> None:
        self._stats.failed_commits += 1
        with suppress(sqlite3.Error):  # after a full disk SQLite has already rolled back
            self._db.execute("ROLLBACK")
        if len(batch) > 1 and not isinstance(error, sqlite3.OperationalError):
            # The fault is one job's and not the disk's, so the others need not fail with it.
            self._to_retry += batch
            return
        for _, future in batch:
            if not future.done():
                future.set_exception(StorageError(str(error)))
