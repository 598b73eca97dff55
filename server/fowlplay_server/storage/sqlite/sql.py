"""Runs queries and writes on SQLite, and raises its failures as `StorageError`.

Most queries run on the event loop. They are short index lookups, which cost less than a thread.
"""

import asyncio
import os
import sqlite3
import time
from concurrent.futures import Executor
from contextlib import closing
from pathlib import Path
from typing import Any

from fowlplay_server.storage.sqlite.database_file import open_reader
from fowlplay_server.storage.sqlite.group_commit import GroupCommit
from fowlplay_server.storage.store import StorageError, WriteStats


class SqliteSql:
    def __init__(self, db: sqlite3.Connection, thread: Executor | None = None) -> None:
        self.db = db  # for use inside a job of `write`
        self.stats = WriteStats()
        commits = GroupCommit(db, self.stats, thread)
        self.write, self.wait_for_connection = commits.write, commits.wait_for_connection
        self._next_scan_at = 0.0

    async def change(self, statement: str, *values: object) -> int:
        return await self.write(lambda: self.db.execute(statement, values).rowcount)

    async def rows(self, query: str, *values: object) -> list[Any]:
        await self.wait_for_connection()
        return self.read(query, *values)

    def read(self, query: str, *values: object) -> list[Any]:
        """Like `rows`, inside a job of `write` or straight after `wait_for_connection`."""
        try:
            return self.db.execute(query, values).fetchall()
        except sqlite3.Error as error:
            raise StorageError(str(error)) from error

    async def scan(self, query: str, *values: object) -> list[Any]:
        # As bytes, because a path need not be UTF-8.
        files = await self.rows("SELECT CAST(file AS BLOB) FROM pragma_database_list")
        return await asyncio.to_thread(self._scan, Path(os.fsdecode(files[0][0])), query, values)

    def _scan(self, path: Path, query: str, values: tuple[object, ...]) -> list[Any]:
        """Rests for as long as the last scan took, since the log cannot restart under a reader."""
        time.sleep(max(0, self._next_scan_at - time.monotonic()))
        began = time.monotonic()
        try:
            with closing(open_reader(path)) as db:
                return db.execute(query, values).fetchall()
        except sqlite3.Error as error:
            raise StorageError(str(error)) from error
        finally:
            ended = time.monotonic()
            self._next_scan_at = ended + (ended - began)
