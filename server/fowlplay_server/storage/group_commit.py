"""Puts all the writes of one pass of the event loop into one transaction."""

import asyncio
import sqlite3
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar

from fowlplay_server.storage.store import StorageError

T = TypeVar("T")


class GroupCommit:
    """A commit costs far more than a row, so the busier the server, the cheaper each turn."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db
        self._waiting: list[tuple[Callable[[], Any], asyncio.Future[Any]]] = []

    def write(self, job: Callable[[], T]) -> asyncio.Future[T]:
        """Runs `job` in the next transaction. The future is done once that has committed."""
        loop = asyncio.get_running_loop()
        if not self._waiting:
            loop.call_soon(self._commit)
        self._waiting.append((job, future := loop.create_future()))
        return future

    def _commit(self) -> None:
        batch, self._waiting = self._waiting, []
        try:
            self._db.execute("BEGIN IMMEDIATE")
            results = [job() for job, _ in batch]
            self._db.execute("COMMIT")
        except Exception as error:  # whatever it was, nobody may be left waiting
            with suppress(sqlite3.Error):  # after a full disk SQLite has already rolled back
                self._db.execute("ROLLBACK")
            for _, future in batch:
                if not future.done():
                    future.set_exception(StorageError(str(error)))
        else:
            for (_, future), result in zip(batch, results, strict=True):
                if not future.done():
                    future.set_result(result)
