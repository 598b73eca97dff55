"""Puts all the writes of one pass of the event loop into one transaction."""

import asyncio
import sqlite3
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar

from fowlplay_server.storage.store import StorageError, WriteStats

T = TypeVar("T")
_Write = tuple[Callable[[], Any], asyncio.Future[Any]]


class GroupCommit:
    """Shares one commit among many writes, because a commit costs far more than a row."""

    def __init__(self, db: sqlite3.Connection, stats: WriteStats) -> None:
        self._db = db
        self._stats = stats
        self._waiting: list[_Write] = []

    def write(self, job: Callable[[], T]) -> asyncio.Future[T]:
        """Runs `job` in the next transaction. The future is done once that has committed."""
        loop = asyncio.get_running_loop()
        if not self._waiting:
            loop.call_soon(self._flush)
        self._waiting.append((job, future := loop.create_future()))
        return future

    def _flush(self) -> None:
        batch, self._waiting = self._waiting, []
        began = time.perf_counter()
        self._commit(batch)
        self._stats.commit_seconds += time.perf_counter() - began

    def _commit(self, batch: list[_Write]) -> None:
        try:
            self._db.execute("BEGIN IMMEDIATE")
            results = [job() for job, _ in batch]
            self._db.execute("COMMIT")
        except Exception as error:  # every caller needs an answer, whatever failed
            self._stats.failed_commits += 1
            with suppress(sqlite3.Error):  # after a full disk SQLite has already rolled back
                self._db.execute("ROLLBACK")
            if len(batch) > 1 and not isinstance(error, sqlite3.OperationalError):
                # The fault is one job's and not the disk's, so the others need not fail with it.
                for write in batch:
                    self._commit([write])
                return
            for _, future in batch:
                if not future.done():
                    future.set_exception(StorageError(str(error)))
        else:
            self._stats.commits += 1
            for (_, future), result in zip(batch, results, strict=True):
                if not future.done():
                    future.set_result(result)
